// What every control has: a label, a hint, and a place for its error.

import { h, newId } from "../lib/dom.js";
import { prose } from "../lib/words.js";

/**
 * @typedef {object} Field What a control is to ask for.
 * @property {string} label
 * @property {JsonObject} schema With its reference followed.
 * @property {JsonObject} root The schema that holds its definitions.
 * @property {Book} book
 * @property {boolean} required
 * @property {Json} [value] What it starts with.
 * @property {Json[] | null} [options] The only values that it, or each of its items, can take.
 */

/**
 * @typedef {object} Control
 * @property {HTMLElement} node
 * @property {() => Json} read Undefined if the field is to be left out.
 * @property {(path: string[], message: string) => void} blame Show an error as near to the path's end as can be.
 */

/**
 * @type {(field: Pick<Field, "label" | "schema">, input: HTMLElement, read: () => Json, around?: HTMLElement) =>
 *   Control}
 */
export function labelled(field, input, read, around = input) {
  input.id = newId();
  const [notes, blame] = notesFor(field, input);
  return { node: h("div.field", h("label", { for: input.id }, field.label), around, notes), read, blame };
}

/** @type {(field: Pick<Field, "label" | "schema">, content: Child, read: () => Json) => Control} */
export function grouped(field, content, read) {
  const node = h("fieldset.group", h("legend", field.label), content);
  const [notes, blame] = notesFor(field, node);
  node.append(...notes);
  return { node, read, blame };
}

/** @type {(field: Pick<Field, "label" | "schema">, described: HTMLElement) => [HTMLElement[], Control["blame"]]} */
function notesFor(field, described) {
  const error = h("p.error", { id: newId() });
  const hint = h("p.hint", { id: newId() }, prose(hintFor(field)));
  described.setAttribute("aria-describedby", `${error.id} ${hint.id}`);
  return [
    [error, hint],
    (_, message) => {
      error.append(`${message} `);
      if (described.tagName !== "FIELDSET") described.setAttribute("aria-invalid", "true");
      for (let fold = error.closest("details"); fold; fold = fold.parentElement?.closest("details") ?? null) {
        fold.open = true;
      }
    },
  ];
}

/**
 * The description, unless it only repeats the label. On a form, null is a blank.
 * @param {Pick<Field, "label" | "schema">} field
 */
function hintFor({ label, schema: { description = "" } }) {
  const repeats = description.toLowerCase().includes(label.toLowerCase()) && description.length < label.length + 20;
  return repeats ? "" : description.replace(/\bNull\b/g, "Blank").replace(/\bTrue if\b/g, "Tick if");
}

/** @param {HTMLElement} element */
export const changed = (element) => element.dispatchEvent(new Event("input", { bubbles: true }));
