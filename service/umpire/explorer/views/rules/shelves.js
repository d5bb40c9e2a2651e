// How each list of records is laid out: as cards, or as the table that it is in the rulebook.

import { h, notedTable } from "../../lib/dom.js";
import { words } from "../../lib/words.js";
import { fact } from "../../parts/facts.js";
import { chart, houseRule, timingTags } from "../../parts/record.js";
import { recordLink } from "../../parts/record-link.js";

/** @type {(book: Book, list: string, records: JsonObject[]) => Child} */
export function shelf(book, list, records) {
  const title = h("h2.printed", `${book.ruleset.name}: ${words(list).toLowerCase()}`);
  if (list === "tables") return [title, h("div.charts", ...records.map((record) => chartCard(book, record)))];
  const columns = COLUMNS[list];
  return [title, columns ? recordTable(book, list, records, columns) : cards(book, records)];
}

/** The cells of a record's row, by their headings. @type {Record<string, (record: Json) => JsonObject>} */
const COLUMNS = {
  "movement-types": (/** @type {Api["MovementType"]} */ record) => ({
    Move: record.inches && `${record.inches}″`,
    "Per die": bonus(record.bonusPerDie),
    "Extra dice": record.extraDice || null,
    "Also has": [...record.actsAs, ...record.specialRules],
  }),
  "vehicle-movements": (/** @type {Api["VehicleMovement"]} */ record) =>
    Object.fromEntries(
      Object.entries(record.bonusPerDie).map(([speed, inches]) => [`${words(speed)}, per die`, bonus(inches) ?? "0″"]),
    ),
  "weapon-categories": (/** @type {Api["WeaponCategory"]} */ record) =>
    Object.fromEntries(record.rates.map(({ rate, shots }) => [words(rate), shots === "NONE" ? "–" : shots])),
};

/** @param {number} inches */
const bonus = (inches) => (inches ? `${inches > 0 ? "+" : ""}${inches}″` : null);

/** @type {(book: Book, list: string, records: JsonObject[], cellsOf: (record: Json) => JsonObject) => Child} */
function recordTable(book, list, records, cellsOf) {
  const cells = records.map(cellsOf);
  const heads = Object.keys(cells[0]).filter((head) => cells.some((row) => String(row[head] ?? "")));
  const rows = records.map((record, index) => {
    const name = [recordLink(book, record.id), " ", houseRule(record)];
    return { cells: [name, ...heads.map((head) => fact(book, head, cells[index][head]))], note: record.summary };
  });
  return h("div.panel.records", notedTable(words(list), ["Type", ...heads], rows));
}

/** @type {(book: Book, record: JsonObject) => Child} */
const chartCard = (book, record) =>
  h(
    "article.panel",
    h("h2", recordLink(book, record.id), " ", houseRule(record)),
    h("p", record.summary),
    chart(record),
  );

/** @type {(book: Book, records: JsonObject[]) => Child} */
export const cards = (book, records) => h("div.cards", ...records.map((record) => card(book, record)));

/** @type {(book: Book, record: JsonObject) => HTMLElement} */
export const card = (book, record) =>
  h(
    "article.card",
    { "data-phase": record.phase },
    h("h2", recordLink(book, record.id, "whole")),
    record.question && h("p.question", record.question),
    h("p.rule-text", record.summary),
    h("div.cluster", timingTags(record) ?? h("span.tag", words(record.kind)), houseRule(record)),
  );
