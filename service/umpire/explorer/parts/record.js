// One record in full, on a page of its own or in a sheet over the page.

import { folded, h, joined, notedTable, table } from "../lib/dom.js";
import { href } from "../lib/router.js";
import { words } from "../lib/words.js";
import { openDialog } from "./dialog.js";
import { facts } from "./facts.js";
import { tag } from "./notices.js";
import { addressOf, recordLink, unconfirmed } from "./record-link.js";

// A table with more is turned on its side.
const MOST_COLUMNS = 4;

/** @type {(book: Book, record: JsonObject) => void} */
export function openRecord(book, record) {
  const link = h("a.button", { href: addressOf(book, record.id) }, "Open as a page");
  openDialog(words(record.kind), record.name, recordBody(book, record), link);
}

/** @param {JsonObject} record */
export const houseRule = (record) => record.provenance.origin === "HOUSE_RULE" && tag("House rule", "good");

/** When a stratagem can be used, and how often. @param {JsonObject} record */
export function timingTags({ timing, phase, usage }) {
  if (!timing) return null;
  const when = { SET_UP: timing, END_OF_TURN: phase }[String(phase)] ?? `${phase} phase`;
  return [tag(words(when)), tag(words(usage))];
}

/** @type {(book: Book, record: JsonObject) => Child} */
export function recordBody(book, record) {
  const { id, ref, kind, name, summary, provenance, rulings, examples, ...details } = record;
  const { question, reason, unplayed, rows, by, numbers, switches, rolls, effects, conditions, ...rest } = details;
  const flagged = Object.entries(rest).filter(([field, value]) => value && field !== "phase" && field !== "usage");
  return [
    h("div.cluster", timingTags(record), houseRule(record), !provenance.confirmed && unconfirmed()),
    question && h("p.question", question),
    h("p.rule-text", summary),
    reason && h("p", h("strong", "Why: "), reason),
    rows && chart(record),
    unplayed && h("p.notice", h("strong", "Left to the players: "), unplayed),
    facts(book, { ...numbers, ...switches, ...rolls, ...Object.fromEntries(flagged) }),
    effects?.length > 0 && folded("As data", facts(book, { conditions, effects: effects.map(essentials) })),
    h(
      "p.source",
      h("strong", `${words(provenance.origin)}: `),
      h("cite", provenance.document),
      `, ${provenance.section}`,
    ),
    rulings.length > 0 &&
      h("div.stack", h("p.eyebrow", "Rulings"), ...rulings.map((/** @type {string} */ each) => ruling(book, each))),
    examples.length > 0 && h("p", h("strong", "Try it: "), joined(examples.map(exampleLink.bind(null, book)))),
  ];
}

/** An effect without the fields that change nothing. @param {JsonObject} effect */
const essentials = (effect) =>
  Object.fromEntries(
    Object.entries(effect).filter(
      ([name, value]) => name === "set" || (value && !(value === 1 && /multiply|divide/.test(name))),
    ),
  );

/** @type {(book: Book, id: string) => Child} */
const ruling = (book, id) => h("p.ruling", recordLink(book, id), h("br"), book.records.get(id)?.summary);

/** @type {(book: Book, example: Api["Example"], index: number) => Child} */
function exampleLink(book, { operation, input, faces }, index) {
  const query = { input: JSON.stringify(input), faces: JSON.stringify(faces) };
  return h(
    "a",
    { href: href(["resolve", book.name, operation], query) },
    `example ${index + 1} (${words(operation).toLowerCase()})`,
  );
}

/** A table that is rolled on or looked up. @param {JsonObject} record */
export function chart(record) {
  /** @type {Api["Row"][]} */
  const rows = record.rows;
  const columns = [...new Set(rows.flatMap((row) => Object.keys(row.numbers)))];
  if (columns.length > MOST_COLUMNS) {
    const turned = columns.map((name) => [words(name), ...rows.map((row) => row.numbers[name] ?? "–")]);
    return table(record.name, [record.by, ...rows.map(span)], turned);
  }
  if (!columns.length)
    return table(
      record.name,
      [record.by, "Result"],
      rows.map((row) => [span(row), row.summary]),
    );
  const noted = rows.map((row) => ({
    cells: [span(row), ...columns.map((name) => row.numbers[name] ?? "–")],
    note: row.summary,
  }));
  return notedTable(record.name, [record.by, ...columns.map(words)], noted);
}

/** @param {Api["Row"]} row */
function span({ min, max }) {
  if (min === null) return max === null ? "Any" : `≤${max}`;
  if (max === null) return `${min}+`;
  return min === max ? min : `${min}\u00a0to\u00a0${max}`;
}
