// A box that hides whatever lacks its text.

import { h } from "../lib/dom.js";

/** @type {(label: string, items: HTMLElement[]) => HTMLElement} */
export function filterBox(label, items) {
  const texts = items.map((item) => item.textContent.toLowerCase());
  const search = h("input", { type: "search", "aria-label": label, placeholder: label });
  search.addEventListener("input", () => {
    const wanted = search.value.trim().toLowerCase();
    for (const [index, item] of items.entries()) item.hidden = !texts[index].includes(wanted);
  });
  return search;
}
