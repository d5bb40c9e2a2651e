// A sheet over the page, for a look at something without leaving the game.

import { button, fill, h, one } from "../lib/dom.js";

/** @type {(kind: Child, title: string, content: Child, action?: Child) => void} */
export function openDialog(kind, title, content, action) {
  const dialog = one("dialog");
  const close = button("Close", () => dialog.close(), { class: "primary" });
  const head = h("h2", { tabindex: -1 }, title);
  dialog.setAttribute("aria-label", title);
  fill(dialog, h("article.stack", h("p.eyebrow", kind), head, content, h("div.actions", action, close)));
  dialog.onclick = (event) => {
    if (event.target === dialog) dialog.close();
  };
  if (!dialog.open) dialog.showModal();
  head.focus();
  dialog.scrollTo(0, 0);
}
