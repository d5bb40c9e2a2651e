// Units as rows that show what is left of each.

import { h, joined } from "../../lib/dom.js";
import { counted } from "../../lib/words.js";

// More than fit on a phone in two columns.
const MANY = 16;

/**
 * @typedef {object} UnitRow
 * @property {string} id
 * @property {string} name
 * @property {number} [models] Those that are left. A profile that is yet to be typed has none.
 * @property {number} [startingModels]
 * @property {number[]} [teams] The models in each, if it has teams.
 * @property {string[]} [notes] Such as "2/3 wounds".
 * @property {string[]} [harm] Such as "2 shock" and "Immobilised".
 * @property {boolean} [resting] True if it has nothing to do now, while others have.
 * @property {boolean} [idle] True if it cannot be chosen now.
 */

/** @type {(left: number, most: number, noun: string) => string} */
export const outOf = (left, most, noun) => (left === most ? counted(most, noun) : `${left}/${counted(most, noun)}`);

/** @param {UnitRow} unit */
function status({ models, startingModels = 0, teams = [], notes = [], harm = [] }) {
  if (startingModels && !models) return h("b", "Destroyed");
  const count =
    models !== undefined &&
    (startingModels > 1 || !notes.length) &&
    outOf(models, startingModels, "model") + (teams.length > 1 ? ` (${teams.join("+")})` : "");
  return joined([count, ...harm.map((each) => h("b", each)), ...notes].filter(Boolean), " · ");
}

/** @type {(unit: UnitRow, choose?: (id: string) => unknown) => HTMLElement} */
export function unitRow(unit, choose) {
  const content = [h("strong", unit.name), " ", h("small", status(unit))];
  if (!choose) return h("div.unit-row", content);
  return h(
    "button.unit-row",
    { type: "button", class: unit.resting ? "resting" : null, disabled: unit.idle, onclick: () => choose(unit.id) },
    content,
  );
}

/** @type {(label: string, units: UnitRow[], choose?: (id: string) => unknown) => HTMLElement} */
export const unitRows = (label, units, choose) =>
  h(
    "div.unit-rows",
    { role: "group", "aria-label": label, class: units.length > MANY ? "many" : null },
    units.map((unit) => unitRow(unit, choose)),
  );
