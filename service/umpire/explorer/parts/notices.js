// Things that the page has to say.

import { Problem } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { place, plainly } from "../lib/words.js";

/** A ruling is worded for players already. @type {(problem: Problem, fault: { detail: string }) => string} */
export const faultText = ({ status }, { detail }) => (status < 400 ? detail : plainly(detail));

/** @param {unknown} error */
function messageOf(error) {
  if (!(error instanceof Problem)) return error instanceof Error ? error.message : String(error);
  if (error.status < 400 || !error.errors.length) return faultText(error, { detail: error.message });
  return error.errors.map((each) => [place(each.pointer), faultText(error, each)].filter(Boolean).join(": ")).join(" ");
}

/** @param {unknown} error */
export const trouble = (error) => h("p.notice.bad", { role: "alert" }, messageOf(error));

/** The rules that an answer leaves out, which a player has to see. @param {string[] | null} [rules] */
export const notApplied = (rules) =>
  !!rules?.length && h("p.notice.left-out", h("strong", "Not applied: "), rules.join(", "));

/** @type {(text: Child, tone?: "good" | "bad" | "warn") => HTMLElement} */
export const tag = (text, tone) => h("span.tag", { class: tone }, text);

/** @type {(tone: "good" | "bad" | "warn", title: string, ...detail: Child[]) => HTMLElement} */
export const stamp = (tone, title, ...detail) =>
  h("div.verdict", { class: tone, role: "status" }, h("strong.stamp", title), h("div", detail));
