// Dice as they fell.

import { h } from "../lib/dom.js";

/** @type {(face: number, sides?: number, fate?: string) => HTMLElement} */
export function die(face, sides = 6, fate = "") {
  const label = [face, sides !== 6 && `on a D${sides}`, fate && `(${fate})`].filter(Boolean).join(" ");
  const attributes = { role: "img", "aria-label": label, title: label, class: fate || null };
  return sides === 6 ? h("span.die", { ...attributes, "data-pips": face }) : h("span.die", attributes, h("b", face));
}

/**
 * A throw. `values` are its step's, which say what became of each die.
 * @type {(faces: number[], values?: JsonObject) => HTMLElement}
 */
export function dice(faces, { sides, needed, rollUnder, dropped, rerolled } = {}) {
  /** @type {(face: number, index: number) => string} */
  const fate = (face, index) => {
    if (Array.isArray(dropped) && dropped.includes(index)) return "dropped";
    if (Array.isArray(rerolled) && rerolled.includes(index)) return "re-rolled";
    return needed && !rollUnder && face < needed ? "failed" : "";
  };
  return h("span.dice", ...faces.map((face, index) => die(face, sides, fate(face, index))));
}

/**
 * A command roll in order, with the dice that are `spent` dimmed.
 * @type {(roll: number[], spent: number[]) => HTMLElement}
 */
export function commandRoll(roll, spent) {
  const sorted = roll.toSorted((low, high) => low - high);
  /** @type {(face: number, index: number) => boolean} */
  const isSpent = (face, index) => index - sorted.indexOf(face) < spent.filter((each) => each === face).length;
  return h("span.dice.command", ...sorted.map((face, index) => die(face, 6, isSpent(face, index) ? "spent" : "")));
}

/**
 * What is left of some dice once others are taken out, or null if they are not there.
 * @type {(held: number[], taken: number[]) => number[] | null}
 */
export function without(held, taken) {
  const left = [...held];
  for (const face of taken) {
    if (!left.includes(face)) return null;
    left.splice(left.indexOf(face), 1);
  }
  return left;
}
