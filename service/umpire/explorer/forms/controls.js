// A control for any schema, with objects and lists to any depth.

import { button, fill, folded, h } from "../lib/dom.js";
import { plain } from "../lib/schema.js";
import { words } from "../lib/words.js";
import { die } from "../parts/dice.js";
import { changed, grouped } from "./frame.js";
import { rosterControl } from "./roster.js";
import { optionName, valueControl } from "./values.js";

const FEW = 3;

/** @type {(field: Field) => Control} */
export function control(field) {
  const { schema } = field;
  if (schema.title === "Army") return rosterControl(field);
  if (schema.items) return field.options ? ticks(field, field.options) : list(field);
  if (schema.properties) return field.required ? object(field) : optionalObject(field);
  return valueControl(field);
}

/**
 * An object's fields: first those that are required or filled in, then the others, folded away.
 * @param {Field} field
 * @returns {Parts}
 * @typedef {{ node: HTMLElement, read: () => JsonObject, blame: (path: string[], message: string) => boolean }} Parts
 */
export function members({ label, schema, root, book, value }) {
  const fields = Object.entries(schema.properties ?? {}).map(([name, inner]) => {
    const required = Boolean(schema.required?.includes(name));
    const field = { label: words(name), schema: plain(inner, root), root, book, required, value: value?.[name] };
    return { name, required, filled: field.value != null && field.value.length !== 0, control: control(field) };
  });
  return {
    node: arranged(fields, label),
    read: () =>
      Object.fromEntries(fields.map((each) => [each.name, each.control.read()]).filter(([, v]) => v !== undefined)),
    blame([name, ...rest], message) {
      const found = fields.find((each) => each.name === name);
      found?.control.blame(rest, message);
      return Boolean(found);
    },
  };
}

/** @type {(fields: { required: boolean, filled: boolean, control: Control }[], of?: string) => HTMLElement} */
export function arranged(fields, of) {
  const required = fields.filter((each) => each.required);
  const filled = fields.filter((each) => !each.required && each.filled);
  const others = fields.filter((each) => !each.required && !each.filled);
  // A small form folds nothing, and a group is never only a fold.
  const bare = others.length === fields.length && of;
  const lifted = others.splice(0, fields.length <= FEW || bare ? FEW : 0);
  /** @param {typeof fields} some */
  const grid = (some) => some.length > 0 && h("div.fields", ...some.map((each) => each.control.node));
  const more = others.length > 0 && folded(of ? `${of}: more` : "More options", grid(others));
  return h("div", grid([...required, ...filled, ...lifted]), more);
}

/** @type {(field: Field) => Control} */
function object(field) {
  const inner = members(field);
  const outer = grouped({ ...field, schema: {} }, inner.node, inner.read);
  return { ...outer, blame: (path, message) => inner.blame(path, message) || outer.blame(path, message) };
}

/** @type {(field: Field) => Control} */
function optionalObject(field) {
  /** @type {Parts | null} */
  let inner = null;
  const holder = h("div.stack");
  /** @param {boolean} present */
  const show = (present) => {
    inner = present ? members(field) : null;
    const toggle = () => {
      show(!present);
      changed(holder);
    };
    fill(holder, inner?.node, adder(`${present ? "Remove" : "Add"} ${field.label.toLowerCase()}`, toggle));
  };
  show(field.value != null);
  const outer = grouped(field, holder, () => inner?.read());
  return { ...outer, blame: (path, message) => inner?.blame(path, message) || outer.blame(path, message) };
}

/** @type {(label: string, add: () => void) => HTMLButtonElement} */
const adder = (label, add) => button(label, add, { class: "small" });

/** @type {(field: Field) => Control} */
function list(field) {
  const { minItems = 0, maxItems = Infinity } = field.schema;
  const schema = plain(field.schema.items, field.root);
  const noun = field.label.replace(/ies$/, "y").replace(/(?<!s)s$/, "");
  const rows = h("div.rows");
  /** @type {Control[]} */
  let items = [];
  /** @type {(value: Json, index: number) => Control} */
  const item = (value, index) =>
    control({ ...field, label: `${noun} ${index + 1}`, schema: { ...schema, description: "" }, required: true, value });
  const values = () => items.map((each) => each.read());
  /** @param {Json[]} changedValues */
  const change = (changedValues) => {
    show(changedValues);
    changed(rows);
  };
  const add = adder(`Add ${noun.toLowerCase()}`, () => {
    change([...values(), undefined]);
    /** @type {HTMLElement | null | undefined} */ (items.at(-1)?.node.querySelector("input, select"))?.focus();
  });
  /** @param {number} index */
  const remover = (index) =>
    button("×", () => change(values().toSpliced(index, 1)), {
      class: "remove",
      "aria-label": `Remove ${noun.toLowerCase()} ${index + 1}`,
    });
  /** @param {Json[]} shown */
  const show = (shown) => {
    items = shown.map(item);
    fill(rows, ...items.map((each, index) => h("div.row", each.node, items.length > minItems && remover(index))));
    add.hidden = items.length >= maxItems;
  };
  const given = Array.isArray(field.value) ? field.value : [];
  const missing = field.required || given.length ? Math.max(0, minItems - given.length) : 0;
  show([...given, ...Array(missing).fill(undefined)]);
  const filled = () => items.filter((each) => each.read() !== undefined);
  const outer = grouped(field, [rows, add], () =>
    filled().length || field.required ? filled().map((each) => each.read()) : undefined,
  );
  return { ...outer, blame: ([index, ...rest], message) => (filled()[Number(index)] ?? outer).blame(rest, message) };
}

/** A list that is picked from a few options. @type {(field: Field, options: Json[]) => Control} */
function ticks(field, options) {
  const item = {
    ...field,
    schema: { ...plain(field.schema.items, field.root), optionNames: field.schema.optionNames },
  };
  const unticked = [...(field.value ?? [])];
  const boxes = options.map((option) => {
    const checked = unticked.includes(option);
    if (checked) unticked.splice(unticked.indexOf(option), 1);
    return h("input", { type: "checkbox", checked });
  });
  /** @param {Json} option */
  const shown = (option) => (/dice$/i.test(field.label) ? die(option) : optionName(item, option));
  const labels = boxes.map((box, index) => h("label.tick", box, shown(options[index])));
  return grouped(field, h("div.cluster", labels), () => {
    const ticked = options.filter((_, index) => boxes[index].checked);
    return ticked.length || field.required || field.value ? ticked : undefined;
  });
}
