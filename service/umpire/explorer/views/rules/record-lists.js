// How each list of records is laid out: as cards, or as the table that it is in the rulebook.

import { h, notedTable } from "../../lib/dom.js";
import { conversions } from "../../lib/rulesets.js";
import { words } from "../../lib/words.js";
import { DICE_KEY, grounds, movementTable, vehicleTable } from "../../parts/conversions.js";
import { chart, houseRule, timingTags } from "../../parts/record.js";
import { recordLink } from "../../parts/record-link.js";

/** @type {(book: Book, list: string, records: JsonObject[]) => Promise<Child>} */
export async function recordList(book, list, records) {
  const title = h("h2.printed", `${book.ruleset.name}: ${words(list).toLowerCase()}`);
  return [title, await (LAYOUTS[list] ?? cards)(book, records)];
}

/** @type {Record<string, (book: Book, records: Json[]) => Child | Promise<Child>>} */
const LAYOUTS = {
  tables: (book, records) => h("div.charts", ...records.map((record) => chartCard(book, record))),
  "movement-types": async (book) =>
    h("div.panel.records", movementTable(book, await conversions(book.name), true), h("p.hint", DICE_KEY)),
  async "vehicle-movements"(book, records) {
    const worked = await conversions(book.name);
    const tables = grounds(worked).map((ground) => h("div.panel", vehicleTable(book, worked, ground)));
    return [h("div.charts", tables), h("p.hint", DICE_KEY), cards(book, records)];
  },
  "weapon-categories": weaponCategories,
};

/** @type {(book: Book, records: Api["WeaponCategory"][]) => Child} */
function weaponCategories(book, records) {
  const rates = records[0].rates.map(({ rate }) => rate);
  const rows = records.map((record) => {
    const shots = rates.map((rate) => record.rates.find((each) => each.rate === rate)?.shots ?? "NONE");
    const name = [recordLink(book, record.id), " ", houseRule(record)];
    return { cells: [name, ...shots.map((each) => (each === "NONE" ? "–" : words(each)))], note: record.summary };
  });
  return h("div.panel.records", notedTable("Weapon categories", ["Type", ...rates.map(words)], rows));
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
