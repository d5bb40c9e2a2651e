// A control for any schema, with objects and lists to any depth.

import { button, fill, folded, h, segmented } from "../lib/dom.js";
import { optionalRules } from "../lib/rulesets.js";
import { isPlayed, plain } from "../lib/schema.js";
import { words } from "../lib/words.js";
import { die } from "../parts/dice.js";
import { changed, grouped } from "./frame.js";
import { HEADS, LAYOUTS } from "./profiles.js";
import { rosterControl } from "./roster.js";
import { optionName, valueControl } from "./values.js";

const FEW = 3;

/** @typedef {{ node: HTMLElement, read: () => JsonObject, blame: (path: string[], message: string) => boolean }} Parts */

/** @type {(field: Field) => Control} */
export function control(field) {
  const { schema } = field;
  if (schema.title === "Army") return rosterControl(field);
  if (field.name === "chosen" && schema.items) return ruleOptions(field);
  if (schema.items) return field.options ? ticks(field, field.options) : list(field);
  if (schema.properties) return field.required ? object(field) : optionalObject(field);
  return valueControl(field);
}

/** @param {Pick<Field, "value" | "schema">} field */
export const isFilled = ({ value, schema }) => value != null && value.length !== 0 && value !== schema.default;

/** An object's fields, under a switch if it is a profile of either infantry or a vehicle. @type {(field: Field) => Parts} */
export function members(field) {
  const kinds = Object.entries(LAYOUTS[field.schema.title]?.kinds ?? {}).filter(
    ([, { own }]) => own[0] in field.schema.properties,
  );
  if (kinds.length < 2) return fieldsOf(field);
  const holder = h("div");
  /** What each side of the switch held when it was left. @type {JsonObject[]} */
  const held = [];
  let chosen = field.value?.[kinds[1][1].own[0]] == null ? 0 : 1;

  /** @param {JsonObject} value */
  function draw(value) {
    const [{ own, shares = [] }, other] = [kinds[chosen][1], kinds[1 - chosen][1]];
    const lacks = other.own.filter((name) => !shares.includes(name));
    // Where each group of models has a profile, the unit has none.
    const grouping = own[0] !== "groups" && own.includes("groups") && value.groups?.length > 0;
    const required = [...(field.schema.required ?? []), grouping ? "groups" : own[0]];
    const aside = grouping ? ["models", "toughness", "wounds", "save", "invulnerableSave"] : [];
    const parts = fieldsOf({ ...field, schema: { ...field.schema, required }, value }, [...lacks, ...aside]);
    fill(holder, parts.node);
    return parts;
  }

  let inner = draw(field.value ?? {});
  /** @param {number} index */
  function choose(index) {
    held[chosen] = inner.read();
    const shared = Object.entries(held[chosen]).filter(([name]) => !kinds[chosen][1].own.includes(name));
    chosen = index;
    inner = draw({ ...held[index], ...Object.fromEntries(shared) });
    changed(holder);
  }
  const names = kinds.map(([name]) => name);
  return {
    node: h("div.stack.kinds", segmented(`${field.label}: kind`, names, chosen, choose), holder),
    read: () => inner.read(),
    blame: (path, message) => inner.blame(path, message) || inner.blame([kinds[chosen][1].own[0]], message),
  };
}

/**
 * First a profile's stat row, then the fields that are required or filled in, then the others, folded away.
 * @type {(field: Field, unlessFilled?: string[]) => Parts}
 */
function fieldsOf({ label, schema, root, book, value }, unlessFilled = []) {
  const layout = LAYOUTS[schema.title];
  const [row, front] = [layout?.row ?? [], layout?.front ?? []];
  /** What this game has no use for is not shown, and goes back as it came. @type {JsonObject} */
  const unplayed = {};
  const fields = Object.entries(schema.properties ?? {}).flatMap(([name, inner]) => {
    const required = Boolean(schema.required?.includes(name));
    const field = { name, label: words(name), schema: plain(inner, root), root, book, required, value: value?.[name] };
    const filled = isFilled(field);
    if (!isPlayed(book, field.schema) || (unlessFilled.includes(name) && !filled)) {
      if (filled) unplayed[name] = field.value;
      return [];
    }
    if (front.includes(name)) {
      const needed = required && inner.default !== undefined;
      field.schema = { ...field.schema, description: "", ...(needed && { minItems: 1 }) };
    }
    const head = row.includes(name) ? (HEADS[name] ?? field.label) : undefined;
    return { name, required: required || front.includes(name), filled, control: control({ ...field, head }) };
  });
  const cells = row.flatMap((name) => fields.find((each) => each.name === name)?.control.node ?? []);
  const rest = fields
    .filter((each) => !row.includes(each.name))
    .sort((one, other) => front.indexOf(one.name) - front.indexOf(other.name));
  const finish = layout?.finish ?? ((/** @type {JsonObject} */ read) => read);
  return {
    node: h("div.members", cells.length > 0 && h("div.stats", cells), arranged(rest, label, Boolean(layout))),
    read() {
      const read = fields.map((each) => [each.name, each.control.read()]).filter(([, value]) => value !== undefined);
      return finish({ ...Object.fromEntries(read), ...unplayed });
    },
    blame([name, ...rest], message) {
      // Where the object as a whole is missing, the fault lies with its empty fields.
      const empty = fields.filter((each) => schema.required?.includes(each.name) && each.control.read() === undefined);
      const found = name === undefined && label ? empty : fields.filter((each) => each.name === name);
      for (const each of found) each.control.blame(rest, message);
      return found.length > 0;
    },
  };
}

/**
 * @type {(fields: { required: boolean, filled: boolean, folded?: boolean, control: Control }[], of?: string, underRow?: boolean) =>
 *   HTMLElement}
 */
export function arranged(fields, of, underRow) {
  const required = fields.filter((each) => each.required);
  const filled = fields.filter((each) => !each.required && each.filled);
  const others = fields.filter((each) => !each.required && !each.filled);
  // A small form folds nothing, and a group is never only a fold.
  const bare = others.length === fields.length && of;
  const lifts = !underRow && (fields.length <= FEW || bare) && !others.some((each) => each.folded);
  const lifted = others.splice(0, lifts ? FEW : 0);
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
  return grouped(field, h("div.cluster.ticks", labels), () => {
    const ticked = options.filter((_, index) => boxes[index].checked);
    return ticked.length || field.required || field.value ? ticked : undefined;
  });
}

/** @param {Field} field */
function ruleOptions(field) {
  const optionNames = new Map(optionalRules(field.book).map(({ id, name }) => [id, name]));
  const options = field.options ?? [...new Set([...(field.value ?? []), ...optionNames.keys()])];
  return ticks(
    {
      ...field,
      label: field.options ? field.label : "Options taken",
      schema: { ...field.schema, optionNames, description: "" },
    },
    options,
  );
}
