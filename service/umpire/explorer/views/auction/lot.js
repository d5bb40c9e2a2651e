// Stratagems as lots: those that can be nominated, and the one on sale.

import { h } from "../../lib/dom.js";
import { filterBox } from "../../parts/filter-box.js";
import { card } from "../rules/record-lists.js";
import { worthLine } from "./worth.js";

/** @typedef {Promise<import("./worth.js").Worth> | undefined} Worth */

/** @type {(book: Book, lot: Api["Lot"], worth: Worth) => Child} */
export function lotOnSale(book, { stratagem, amount, leader }, worth) {
  const record = book.records.get(stratagem);
  const shown = record && card(book, record);
  shown?.append(worthLine(worth, stratagem, true));
  return [h("p", { role: "status" }, h("strong.figure", amount), ` bid by ${leader}`), shown];
}

/** @type {(book: Book, unsold: string[], worth: Worth, nominate: (id: string) => unknown) => Child} */
export function lotList(book, unsold, worth, nominate) {
  const lots = unsold.map((id) => {
    const record = book.records.get(id) ?? { name: id };
    const attributes = { type: "button", onclick: () => nominate(id), "aria-label": `Nominate ${record.name}` };
    return h(
      "div.lot",
      h("button.button.whole", attributes, record.name),
      worthLine(worth, id),
      h("p.hint", record.summary),
    );
  });
  return [filterBox("Find a stratagem", lots), h("div.lots", lots)];
}
