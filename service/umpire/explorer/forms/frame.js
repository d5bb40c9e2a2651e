// What every control has: a label, a hint, and a place for its error.

import { h, newId } from "../lib/dom.js";
import { plainly } from "../lib/words.js";

/**
 * @typedef {object} Field What a control is to ask for.
 * @property {string} label
 * @property {string} [name] Its name in the API.
 * @property {string} [head] Its heading, if it is a cell of a stat row.
 * @property {JsonObject} schema With its reference followed.
 * @property {JsonObject} root The schema that holds its definitions.
 * @property {Book} book
 * @property {boolean} required
 * @property {boolean} [explicit] True if it is sent even when it has its default value.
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
 * @type {(field: Pick<Field, "label" | "schema" | "head">, input: HTMLElement, read: () => Json, around?: HTMLElement) =>
 *   Control}
 */
export function labelled(field, input, read, around = input) {
  input.id = newId();
  const [notes, blame] = notesFor(field, input);
  if (!field.head)
    return { node: h("div.field", h("label", { for: input.id }, field.label), around, notes), read, blame };
  // A cell has no room for an error, which goes under the row and so has to name its field.
  input.setAttribute("aria-label", field.label);
  input.setAttribute("aria-describedby", notes[0].id);
  const narrow = field.schema.type === "integer" || field.schema.type === "number";
  const cell = h("label.cell", { title: field.label, class: narrow ? null : "wide" }, h("span", field.head), input);
  return { node: h("div.stat", cell, notes[0]), read, blame: (path, text) => blame(path, `${field.label}: ${text}`) };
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
  const hint = h("p.hint", { id: newId() }, plainly(hintFor(field)));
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
  return repeats
    ? ""
    : description
        .replace(/\bnull\b/gi, (/** @type {string} */ word) => (word === "null" ? "blank" : "Blank"))
        .replace(/\bTrue (?=if|for|to|once)/g, "Tick ");
}

/** @param {HTMLElement} element */
export const changed = (element) => element.dispatchEvent(new Event("input", { bubbles: true }));
