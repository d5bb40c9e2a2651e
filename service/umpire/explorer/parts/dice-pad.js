// The pad on which every throw of real dice is entered. Nothing is sent until the throw is confirmed.

import { button, fill, h, singly } from "../lib/dom.js";
import { counted } from "../lib/words.js";
import { dice, die } from "./dice.js";
import { trouble } from "./notices.js";

const MOST_KEYS = 100;
// A larger throw is entered as a count for each face.
const MOST_TO_TAP = 6;

/**
 * @typedef {object} PadOptions
 * @property {number[]} faces Those entered so far.
 * @property {(faces: number[]) => void} keep Hears of every change, so that a reload can bring it back.
 * @property {(faces: number[]) => Promise<unknown>} send If it fails, the dice stay on the pad.
 * @property {() => unknown} [back] Returns to the throw before.
 */

/** @type {(pending: Api["Pending"], options: PadOptions) => HTMLElement} */
export function dicePad(pending, { faces: entered, keep, send, back }) {
  const [count, sides] = [pending.count ?? 0, pending.sides ?? 6];
  const { needed, rollUnder } = pending;
  const large = count > MOST_TO_TAP && sides <= 10;
  let faces = entered;
  const [slots, notice] = [h("div.slots", { role: "status" }), h("div")];
  const enter = singly(() => send(faces).catch((error) => fill(notice, trouble(error))));
  const confirming = button("Enter these dice", enter, { class: "primary" });
  const undo = button("", () => (faces.length ? change(faces.slice(0, -1)) : back?.()), { class: "repeats" });

  function show() {
    const left = count - faces.length;
    const empty = Array.from({ length: Math.max(0, left) }, () => h("span.die.empty"));
    const tally = h("span.tally", left < 0 ? `${-left} too many` : `${faces.length} of ${count}`);
    fill(slots, large ? tally : [dice(faces, { sides, needed, rollUnder }), empty]);
    for (const [index, input] of counts.entries()) {
      if (input !== document.activeElement)
        input.value = String(faces.filter((face) => face === index + 1).length || "");
    }
    confirming.disabled = left !== 0;
    undo.disabled = !faces.length && !back;
    undo.textContent = faces.length || !back ? "Take back a die" : "Back a throw";
  }

  /** @param {number[]} changed */
  function change(changed) {
    faces = changed;
    keep(faces);
    fill(notice);
    show();
  }

  /** @param {number} face */
  function tap(face) {
    if (faces.length < count && Number.isInteger(face) && face >= 1 && face <= sides) change([...faces, face]);
  }

  /** @param {number} face */
  function counter(face) {
    const input = h("input", { inputmode: "numeric", placeholder: 0, maxlength: 3, "aria-label": `How many ${face}s` });
    input.addEventListener("focus", () => input.select());
    input.addEventListener("input", () => {
      input.value = input.value.normalize("NFKC").replace(/\D/g, "");
      change([...faces.filter((each) => each !== face), ...Array(Number(input.value)).fill(face)]);
    });
    input.addEventListener("keydown", (event) => {
      if (event.key !== "Enter") return;
      event.preventDefault();
      (faces.length === count ? confirming : counts[face])?.focus();
    });
    return input;
  }

  /** @param {KeyboardEvent} event */
  function onkeydown({ key, target }) {
    if (target instanceof HTMLInputElement) return;
    if (key === "Backspace") change(faces.slice(0, -1));
    else if (key === "Enter" && target === pad) confirming.click();
    else if (sides < 10) tap(Number(key));
  }

  const all = Array.from({ length: Math.min(sides, MOST_KEYS) }, (_, index) => index + 1);
  const counts = large ? all.map(counter) : [];
  // By keyboard a large throw is typed into the counts, so its keys are not in the way.
  const keys = all.map((face) =>
    h(
      "div",
      h("button.repeats", { type: "button", tabindex: large && -1, onclick: () => tap(face) }, die(face, sides)),
      counts[face - 1],
    ),
  );
  const needs = needed === null ? "" : rollUnder ? `, for a total of ${needed} or less` : `, needing ${needed}+`;
  const pad = h(
    "div.tray.prompt",
    { role: "group", "aria-label": "Real dice", tabindex: -1, onkeydown },
    h("p", h("strong", `Roll ${sides === 6 ? counted(count, "die", "dice") : `${count} D${sides}`}${needs}`)),
    h("p", pending.purpose),
    slots,
    sides <= MOST_KEYS ? h("div.keys", keys) : typed(sides, tap),
    notice,
    h("div.actions", undo, confirming),
  );
  show();
  return pad;
}

/** @type {(sides: number, tap: (face: number) => void) => HTMLElement} */
function typed(sides, tap) {
  const input = h("input", { type: "number", min: 1, max: sides, "aria-label": "Face" });
  const add = button("Add the die", () => input.reportValidity() && tap(input.valueAsNumber));
  return h("div.cluster", input, add);
}
