// Dice: as they fell, and as keys for tapping real ones in.

import { button, fill, h } from "../lib/dom.js";
import { counted } from "../lib/words.js";

const MOST_KEYS = 100;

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

/**
 * Keys for one throw of real dice.
 * @param {Api["Pending"]} pending
 * @param {(faces: number[]) => unknown} done
 * @param {{ back?: () => unknown, confirm?: boolean }} options `back` takes back a die of an earlier throw.
 */
export function dicePad(pending, done, { back, confirm }) {
  const [count, sides] = [pending.count ?? 0, pending.sides ?? 6];
  const { needed, rollUnder } = pending;
  /** @type {number[]} */
  const faces = [];
  const slots = h("div.slots", { role: "status" });
  const send = button("Enter these dice", () => done(faces), { class: "primary", hidden: !confirm });
  const undo = button("Take back a die", () => (faces.pop() ? show() : back?.()));
  const show = () => {
    const empty = Array.from({ length: count - faces.length }, () => h("span.die.empty"));
    fill(slots, dice(faces, { sides, needed, rollUnder }), empty);
    send.disabled = faces.length < count;
    undo.disabled = !faces.length && !back;
  };
  /** @param {number} face */
  const tap = (face) => {
    if (faces.length === count || !Number.isInteger(face) || face < 1 || face > sides) return;
    faces.push(face);
    show();
    if (faces.length === count && !confirm) done(faces);
  };
  /** @param {KeyboardEvent} event */
  const onkeydown = (event) => sides < 10 && tap(Number(event.key));
  show();
  const needs = needed === null ? "" : rollUnder ? `, for a total of ${needed} or less` : `, needing ${needed}+`;
  return h(
    "div.tray.prompt",
    { role: "group", "aria-label": "Real dice", tabindex: -1, onkeydown },
    h("p", h("strong", `Roll ${sides === 6 ? counted(count, "die", "dice") : `${count} D${sides}`}${needs}`)),
    h("p", pending.purpose),
    slots,
    sides <= MOST_KEYS ? keys(sides, tap) : typed(sides, tap),
    h("div.actions", undo, send),
  );
}

/** @type {(sides: number, tap: (face: number) => void) => HTMLElement} */
function keys(sides, tap) {
  const faces = Array.from({ length: sides }, (_, index) => index + 1);
  /** @param {number} face */
  const key = (face) => h("button", { type: "button", onclick: () => tap(face) }, die(face, sides));
  return h("div.keys", faces.map(key));
}

/** @type {(sides: number, tap: (face: number) => void) => HTMLElement} */
function typed(sides, tap) {
  const input = h("input", { type: "number", min: 1, max: sides, "aria-label": "Face" });
  const add = button("Add the die", () => input.reportValidity() && tap(input.valueAsNumber));
  return h("div.cluster", input, add);
}
