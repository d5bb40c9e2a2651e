// The stratagem on sale, with its standing bid.

import { h } from "../../lib/dom.js";
import { card } from "../rules/shelves.js";

/** @type {(book: Book, lot: Api["Lot"]) => Child} */
export function lotOnSale(book, { stratagem, amount, leader }) {
  const record = book.records.get(stratagem);
  return [h("p", { role: "status" }, h("strong.figure", amount), ` bid by ${leader}`), record && card(book, record)];
}
