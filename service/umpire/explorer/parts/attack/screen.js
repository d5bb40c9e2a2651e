// From a unit to its target to the attack, inside a match or outside one. Each step has an address, so Back works.

import { button, fill, h, segmented } from "../../lib/dom.js";
import { advance, href, track } from "../../lib/router.js";
import { trouble } from "../notices.js";
import { unitRow, unitRows } from "./units.js";

/** @typedef {import("./units.js").UnitRow} UnitRow */

/** @type {Record<string, string>} */
export const ATTACKS = { shooting: "Shoot", "close-combat": "Close combat" };

/** The id of a side that is no saved unit. */
export const TYPED = "-";
/** @type {UnitRow} */
export const TYPED_ROW = { id: TYPED, name: "Type a profile", notes: ["No saved unit"] };

/**
 * @typedef {object} Forces
 * @property {UnitRow} unit The one that attacks.
 * @property {UnitRow[]} targets
 * @property {(target: string) => Record<string, string>} attacks The operations by which it can attack a target, with their labels.
 * @property {string} [prompt]
 * @property {(target: string, operation: string) => Child} bench
 * @property {Child} [others] What else the unit can do.
 */

/** What follows the choice of a unit. @type {(route: Route, forces: Forces) => Child} */
export function attackScreen(route, { unit, targets, attacks, bench, others, prompt = "Tap the target" }) {
  const target = targets.find((each) => each.id === route.query.get("target"));
  const toUnits = () => advance(route, {});
  if (!target) {
    const back = button("‹ Units", toUnits, { class: "small" });
    const choose = (/** @type {string} */ id) => advance(route, { unit: unit.id, target: id });
    return [
      h("div.pair", unitRow(unit, toUnits), back),
      others,
      targets.length > 0 && [h("h2", prompt), unitRows("Targets", targets, choose)],
    ];
  }
  const holder = h("div.stack");
  const offered = Object.keys(attacks(target.id));
  const chosen = Math.max(0, offered.indexOf(route.query.get("by") ?? ""));
  /** @param {number} index */
  const show = (index) =>
    fill(
      holder,
      offered.length ? bench(target.id, offered[index]) : trouble(`${unit.name} cannot attack ${target.name}.`),
    );
  /** @param {number} index */
  const change = (index) => {
    const query = { unit: unit.id, target: target.id, by: offered[index] };
    route.query = new URLSearchParams(query);
    track(route, href([route.view, ...route.parts], query));
    show(index);
  };
  show(chosen);
  const labels = Object.values(attacks(target.id));
  const toTargets = () => advance(route, { unit: unit.id });
  return [
    h(
      "div.pair",
      unitRow({ ...unit, idle: false }, toUnits),
      h("span", { role: "img", "aria-label": "attacks" }, "›"),
      unitRow({ ...target, idle: false }, toTargets),
    ),
    offered.length > 1 && segmented("Attack", labels, chosen, change),
    holder,
  ];
}

/** A step begins at its top, with the keyboard in the distance if that is still to be given. @param {HTMLElement} node */
export function beginStep(node) {
  scrollTo(0, 0);
  /** @type {HTMLInputElement | null} */
  const distance = node.querySelector("input[name=distance][aria-required]");
  node.tabIndex = -1;
  const prompt = /** @type {HTMLElement | null} */ (node.querySelector(".prompt"));
  (prompt ?? (distance?.value === "" ? distance : node)).focus({ preventScroll: true });
}
