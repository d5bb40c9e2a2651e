// A form that shows each of the server's errors beside its field.

import { Problem } from "../lib/api.js";
import { fill, h, reveal } from "../lib/dom.js";
import { steps } from "../lib/schema.js";
import { trouble } from "../parts/notices.js";
import { members } from "./controls.js";

/** @typedef {ReturnType<typeof formOf>} Form */

/**
 * @param {import("./controls.js").Parts} parts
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
    const placed = faults.filter((each) => parts.blame(steps(each.pointer.replace(/^\/input\b/, "")), each.detail));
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
 * @param {string[]} [without] The fields that the view sets itself.
 */
export function inputParts(book, root, value, without = []) {
  const properties = Object.entries(root.properties ?? {}).filter(([name]) => !without.includes(name));
  const schema = { ...root, properties: Object.fromEntries(properties) };
  return members({ label: "", schema, root, book, required: true, value });
}

/**
 * The parts of a form that a view lays out itself.
 * @param {HTMLElement} node
 * @param {() => JsonObject} read
 * @param {(path: string[]) => Control | undefined} find The control to which an error belongs.
 * @returns {import("./controls.js").Parts}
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
