// Any JSON from the API, laid out for reading. A field that the page has never met is shown like the others.

import { h, joined, lazilyFolded, table } from "../lib/dom.js";
import { spoken, words } from "../lib/words.js";
import { dice } from "./dice.js";
import { notApplied } from "./notices.js";
import { recordLink } from "./record-link.js";

// These hold what a person typed, which is never an id or a code, whatever it looks like.
const TYPED = /^(name|unit|target|player|players|leader|winner|text|summary|terrain)$|(Winner|First)$|^firstTurn$/;
const ROW_OF_TILES = 4;
// A player looks for these even when they are zero.
const LOOKED_FOR = /^(shots|hits|casualties|\w+Casualties)$/;
const THROWN = /^(dice|commandRoll|unusedDice|unspentDice|faces)$/;

/** @param {Json} value */
export const isEmpty = (value) => value == null || (typeof value === "object" && !Object.keys(value).length);

/** @param {Json} value */
const isNested = (value) => value !== null && typeof value === "object";

/** @type {(book: Book, name: string, value: Json) => Child} */
function fact(book, name, value) {
  if (isEmpty(value)) return "–";
  if (Array.isArray(value)) {
    if (THROWN.test(name) && value.every(Number.isInteger)) return dice(value);
    return value.some(isNested) ? rows(book, name, value) : joined(value.map((item) => fact(book, name, item)));
  }
  if (isNested(value)) return facts(book, value);
  if (TYPED.test(name) && typeof value === "string") return name === "terrain" ? spoken(value) : value;
  return book.records.has(String(value).replace(/^[a-z0-9-]+\//, "")) ? recordLink(book, value) : spoken(value);
}

/** @type {(book: Book, object: JsonObject) => Child} */
export function facts(book, object) {
  const shown = Object.entries(object).filter(([, value]) => !isEmpty(value));
  const items = shown.map(([name, value]) => h("div", h("dt", words(name)), h("dd", fact(book, name, value))));
  return items.length > 0 && h("dl.facts", items);
}

/** @type {(book: Book, name: string, items: JsonObject[]) => Child} */
function rows(book, name, items) {
  if (items.some(Array.isArray))
    return joined(
      items.map((item) => fact(book, name, item)),
      "; ",
    );
  const names = [...new Set(items.flatMap(Object.keys))].filter((key) => items.some((item) => !isEmpty(item[key])));
  const cells = items.map((item) => names.map((key) => fact(book, key, item[key])));
  return table(words(name), names.map(words), cells);
}

/** @type {(value: Json) => boolean} */
const happened = (value) => (isNested(value) ? Object.values(value).some(happened) : Boolean(value));

/**
 * The first field and whatever happened stand out. What came to nothing is folded away.
 * @type {(book: Book, outcome: JsonObject) => Child}
 */
export function outcomeOf(book, outcome) {
  const entries = Object.entries(outcome).filter(
    ([name, value]) => !["due", "notApplied"].includes(name) && !isEmpty(value),
  );
  // Beside a row of tiles, a table only breaks them down.
  const tiled = entries.filter(([, value]) => !isNested(value) && value).length >= ROW_OF_TILES;
  /** @param {Json} value */
  const isBreakdown = (value) => tiled && isNested(value) && (!Array.isArray(value) || value.some(isNested));
  const loud = entries
    .filter(([name, value], index) => !index || LOOKED_FOR.test(name) || (happened(value) && !isBreakdown(value)))
    .sort(([one], [other]) => Number(other === "shots") - Number(one === "shots"));
  const quiet = Object.fromEntries(entries.filter((entry) => !loud.includes(entry)));
  const tiles = loud
    .filter(([, value]) => !isNested(value))
    .map(([name, value]) => h("div", h("dt", words(name)), h("dd", fact(book, name, value))));
  return [
    tiles.length > 0 && h("dl.tiles", tiles),
    notApplied(outcome.notApplied),
    facts(book, Object.fromEntries(loud.filter(([, value]) => isNested(value)))),
    !isEmpty(quiet) && lazilyFolded("The rest of the outcome", () => facts(book, quiet)),
  ];
}
