// A form that shows each of the server's errors beside its field.

import { Problem } from "../lib/api.js";
import { fill, h, reveal } from "../lib/dom.js";
import { steps } from "../lib/schema.js";
import { faultText, trouble } from "../parts/notices.js";
import { control, members } from "./controls.js";

/** @typedef {ReturnType<typeof formOf>} Form */

/**
 * @param {Parts} parts
 * @param {() => unknown} submit
 * @param {Child} buttons
 */
export function formOf(parts, submit, buttons) {
  const general = h("div");
  /** @param {Event} event */
  const onsubmit = (event) => {
    event.preventDefault();
    clear();
    submit();
  };
  const node = h("form.stack", { novalidate: true, onsubmit }, parts.node, general, h("div.actions", buttons));

  function clear() {
    fill(general);
    for (const error of node.querySelectorAll(".error")) error.replaceChildren();
    for (const input of node.querySelectorAll("[aria-invalid]")) input.removeAttribute("aria-invalid");
  }

  /** Mark the fields at fault, and say whether each fault found its field. @param {unknown} error */
  function mark(error) {
    clear();
    const faults = error instanceof Problem ? error.errors : [];
    const placed = faults.filter((each) =>
      parts.blame(steps(each.pointer.replace(/^\/input\b/, "")), faultText(/** @type {Problem} */ (error), each)),
    );
    return placed.length > 0 && placed.length === faults.length;
  }

  /** Mark them, and go to the first. @param {unknown} error */
  function refuse(error) {
    if (!mark(error)) fill(general, trouble(error));
    /** @type {HTMLElement | null} */ (node.querySelector("[aria-invalid]"))?.focus();
    reveal(node.querySelector(".error:not(:empty)") ?? general);
  }

  return { node, read: parts.read, clear, mark, refuse };
}

/**
 * The controls for a whole input.
 * @param {Book} book
 * @param {JsonObject} root Its schema.
 * @param {Json} value
 * @param {{ without?: string[], draft?: Draft }} options `without` are the fields that the view sets itself.
 */
export function inputParts(book, root, value, { without = [], draft } = {}) {
  const properties = Object.entries(root.properties ?? {}).filter(([name]) => !without.includes(name));
  const schema = { ...root, properties: Object.fromEntries(properties) };
  const parts = members({ label: "", schema, root, book, required: true, value: draft?.get() ?? value });
  parts.node.addEventListener("input", () => draft?.set(parts.read()));
  return parts;
}

/**
 * A control that starts with whatever was last typed into it. Several can share a draft, each under its own name.
 * @type {(draft: Draft, name: string, field: Field, make?: (field: Field) => Control) => Control}
 */
export function remembered(draft, name, field, make = control) {
  const kept = draft.get()?.[name];
  const made = make(kept ? { ...field, value: kept.value } : field);
  made.node.addEventListener("input", () => draft.set({ ...draft.get(), [name]: { value: made.read() } }));
  return made;
}

/**
 * The parts of a form that a view lays out itself.
 * @param {HTMLElement} node
 * @param {() => JsonObject} read
 * @param {(path: string[]) => Control | undefined} find The control to which an error belongs.
 * @returns {Parts}
 */
export function partsOf(node, read, find) {
  /** @type {(path: string[], message: string) => boolean} */
  const blame = (path, message) => {
    find(path)?.blame([], message);
    return find(path) !== undefined;
  };
  return { node, read, blame };
}

/** @param {Child} label */
export const submitButton = (label) => h("button.button.primary", label);
