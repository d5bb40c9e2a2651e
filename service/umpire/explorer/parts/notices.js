// Things that the page has to say.

import { h } from "../lib/dom.js";

/** @param {unknown} error */
export const trouble = (error) =>
  h("p.notice.bad", { role: "alert" }, error instanceof Error ? error.message : String(error));

/** @type {(text: Child, tone?: "good" | "bad" | "warn") => HTMLElement} */
export const tag = (text, tone) => h("span.tag", { class: tone }, text);

/** @type {(good: boolean, title: string, ...detail: Child[]) => HTMLElement} */
export const stamp = (good, title, ...detail) =>
  h("div.verdict", { class: good ? "good" : "bad", role: "status" }, h("strong.stamp", title), h("div", detail));
