// Links to records. A plain tap asks for the record over the page, so that no game in progress is left.

import { h } from "../lib/dom.js";
import { href } from "../lib/router.js";

/** @type {(book: Book, id: string) => string} */
export const addressOf = (book, id) => href(["record", book.name, id]);

/** @type {(book: Book, idOrRef: string, style?: string) => Child} */
export function recordLink(book, idOrRef, style) {
  const record = book.records.get(idOrRef.replace(/.*\//, ""));
  if (!record) return h("span", { class: style }, idOrRef);
  /** @param {MouseEvent} event */
  const onclick = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    dispatchEvent(new CustomEvent("open-record", { detail: { book, record } }));
  };
  const link = h("a", { href: addressOf(book, record.id), class: style, onclick }, record.name);
  return [link, !record.provenance.confirmed && [" ", unconfirmed()]];
}

export const unconfirmed = () =>
  h("span.tag.warn", { title: "A base-game fact that no document at hand confirmed." }, "Unconfirmed");
