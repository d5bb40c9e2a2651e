// The API's names and codes, as a person would say them.

import { h } from "./dom.js";
import { steps } from "./schema.js";

/** `fallBack`, `FALL_BACK` and `fall-back` all give "Fall back". @param {string} name */
export function words(name) {
  const spaced = name.replace(/([a-z])([A-Z])/g, "$1 $2").replace(/[-_]/g, " ");
  return spaced
    .toLowerCase()
    .replace(/\b(ap|hq|d\d+)\b|^./g, (letters) => letters.toUpperCase())
    .replace(/chain of command/i, "Chain of Command");
}

/** @param {Json} value */
export function spoken(value) {
  if (typeof value === "boolean") return value ? "Yes" : "No";
  return /^[A-Z][A-Z0-9_]+$/.test(value) ? words(value) : String(value);
}

/** @type {(count: number, noun: string, plural?: string) => string} */
export const counted = (count, noun, plural = `${noun}s`) => `${count} ${count === 1 ? noun : plural}`;

/** Rounding never makes a chance look impossible or certain. @param {number} chance */
export function percent(chance) {
  if (chance > 0 && chance < 0.001) return "<0.1%";
  if (chance > 0.999 && chance < 1 - 1e-12) return ">99.9%";
  return `${Number((chance * 100).toFixed(1))}%`;
}

/** A description from a schema, whose backticks mark code. */
export const prose = (text = "") => text.split("`").map((part, index) => (index % 2 ? h("code", part) : part));

/**
 * A sentence meant for programmers, with the fields and codes in it named as a form names them.
 * @param {string} text
 */
export const plainly = (text) =>
  text
    .replace(/`([a-z][\w.]*|[A-Z][A-Z_]+)`/g, (_, name) => `“${words(name.split(".").at(-1))}”`)
    .replace(/"([a-z]+(?:[A-Z][a-z]+)*|[A-Z][A-Z_]{2,})"/g, (_, name) => `“${words(name)}”`)
    .replace(/\b(?!JSON|HTTP)[A-Z]{4,}(_[A-Z]+)*\b|\b[A-Z]+(_[A-Z]+)+\b/g, (code) => `“${words(code)}”`)
    .replace(/(?<=^|\s)(\/[a-z][\w/]*)/g, (pointer) => place(pointer))
    .replaceAll("`", "");

/** `/input/weapons/0/range` gives "Weapons 1, range". @param {string} pointer */
export const place = (pointer) =>
  words(
    steps(pointer.replace(/^\/(input|outcome)(?=\/)/, ""))
      .map((step) => (/^\d+$/.test(step) ? ` ${Number(step) + 1}` : `, ${step.replace(/Id(s?)$/, "$1")}`))
      .join("")
      .replace(/^,? /, ""),
  );

/** To two figures, or one decimal place. @param {number} mean */
export const rounded = (mean) => String(Number(mean.toFixed(mean < 1 ? 2 : 1)));

/** Each unit's name by its id, numbered as the server numbers those that share one. @param {{ id: string, name: string }[]} units */
export function unitNames(units) {
  return new Map(
    units.map((unit) => {
      const alike = units.filter((other) => other.name === unit.name);
      return [unit.id, alike[0] === unit ? unit.name : `${unit.name} #${alike.indexOf(unit) + 1}`];
    }),
  );
}

/** How the API writes a range with no limit. */
export const UNLIMITED = 10_000;

/** @param {number | null} range */
export const rangeText = (range) => (range === null ? "–" : range === UNLIMITED ? "Any" : `${range}″`);

/** @param {string} text */
export const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);
