// The worked conversions, as tables.

import { h, notedTable, table } from "../lib/dom.js";
import { rounded, words } from "../lib/words.js";
import { recordLink } from "./record-link.js";

/** @typedef {Api["Conversions"]} Conversions */

export const DICE_KEY = "Under each roll is its average. “dl1” drops the lowest die, and “kh1” keeps only the highest.";

/** @type {<Row>(rows: Row[], key: (row: Row) => string) => string[]} */
const distinct = (rows, key) => [...new Set(rows.map(key))];

/** @param {{ roll: string | null, mean: number | null } | null} [move] */
function moveCell(move) {
  if (!move?.roll) return "–";
  const roll = move.roll
    .replace(/^\((\w+)\)/, "$1")
    .replace("*", "×")
    .replace(/(?<=d?[lh]\d)\+/, "\u200b+");
  return [h("b", `${roll}″`), /D/.test(roll) && h("small", ` ${rounded(move.mean ?? 0)}″`)];
}

/** With `noted`, each type has its rule under it. @type {(book: Book, worked: Conversions, noted?: boolean) => Child} */
export function movementTable(book, { movement }, noted) {
  const rates = distinct(movement, (row) => row.rate);
  const boosts = movement.some((row) => row.turboBoost);
  const rows = distinct(movement, (row) => row.movementType).map((id) => {
    const own = movement.filter((row) => row.movementType === id);
    const cells = rates.map((rate) => moveCell(own.find((row) => row.rate === rate)));
    const boost = boosts ? [moveCell(own.find((row) => row.turboBoost)?.turboBoost)] : [];
    return { cells: [recordLink(book, id), ...cells, ...boost], note: noted && book.records.get(id)?.summary };
  });
  const heads = ["Type", ...rates.map((rate) => rateName(book, rate)), ...(boosts ? ["Turbo boost"] : [])];
  return h("div.worked", notedTable("Movement", heads, rows));
}

/** A game with no rates of movement has only a move, and a move with a run. @type {(book: Book, rate: string) => string} */
const rateName = (book, rate) =>
  book.records.has("move-and-fire")
    ? words(rate)
    : ({ NORMAL: "Move", AT_THE_DOUBLE: "Move and run" }[rate] ?? words(rate));

/** @type {(book: Book, worked: Conversions, ground: string) => Child} */
export function vehicleTable(book, { vehicles }, ground) {
  const here = vehicles.filter((row) => row.ground === ground);
  const rates = distinct(
    here.filter((row) => row.roll),
    (row) => row.rate,
  );
  /** @param {Conversions["vehicles"][0]} row */
  const kindOf = (row) => `${words(row.drive)}, ${words(row.speed).toLowerCase()}`;
  const rows = distinct(here, kindOf).map((kind) => [
    kind,
    ...rates.map((rate) => moveCell(here.find((row) => kindOf(row) === kind && row.rate === rate))),
  ]);
  const heads = [words(ground), ...rates.map((rate) => rateName(book, rate))];
  return rates.length > 0 && h("div.worked", table(`Vehicles: ${words(ground).toLowerCase()}`, heads, rows));
}

/** @param {Conversions} worked */
export const grounds = ({ vehicles }) => distinct(vehicles, (row) => row.ground);

/** @type {(book: Book, worked: Conversions) => Child} */
export function weaponTable(book, { weapons }) {
  const [rates, distances] = [distinct(weapons, (row) => row.rate), distinct(weapons, (row) => String(row.distance))];
  const rows = distinct(weapons, (row) => row.category).map((id) => {
    const own = weapons.filter((row) => row.category === id);
    /** @param {string} rate */
    const shots = (rate) =>
      own
        .filter((row) => row.rate === rate)
        .map(({ shots, hitModifier }) => (shots ? `${shots}${hitModifier ? "*" : ""}` : "–"))
        .join("/");
    return [[recordLink(book, id), h("small", ` ${own[0].type}, ${own[0].range}″`)], ...rates.map(shots)];
  });
  const key = `Shots at ${distances.join("″ / ")}″.${weapons.some((row) => row.shots && row.hitModifier) ? " A * is at a penalty to hit." : ""}`;
  return [
    h("div.worked", table("Weapons", ["Weapon", ...rates.map((rate) => rateName(book, rate))], rows)),
    h("p.hint", key),
  ];
}
