// Controls for one value: a number, some text, a flag or a choice.

import { button, h } from "../lib/dom.js";
import { playedValues } from "../lib/schema.js";
import { spoken } from "../lib/words.js";
import { changed, labelled } from "./frame.js";
import { readNumber } from "./numbers.js";
import { ANY_RANGE } from "./profiles.js";

const MOST_TO_STEP = 1000;

/** @param {Field} field */
export function valueControl(field) {
  const { schema, book } = field;
  const options =
    field.options ?? playedValues(book, schema) ?? book.lists[schema["x-records"]]?.map((record) => record.id);
  if (options) return choice(field, options);
  if (schema.type === "boolean") return schema.nullable ? choice(field, [true, false]) : flag(field);
  if (schema.type !== "integer" && schema.type !== "number") return text(field);
  return field.name === "range" && field.head ? range(field) : number(field);
}

/** @type {(field: Field, option: Json) => string} */
export function optionName({ book, schema }, option) {
  if (schema.optionNames?.has(option)) return schema.optionNames.get(option);
  if (schema["x-records"]) return book.records.get(option)?.name ?? option;
  return schema.enum || typeof option === "boolean" ? spoken(option) : String(option);
}

/** What an empty control stands for. @param {Field} field */
const blank = ({ schema, required, value }) => (schema.nullable && (required || value === null) ? null : undefined);

/** @type {(field: Field, value: Json) => Json} */
const unlessDefault = (field, value) =>
  !field.required && !field.explicit && value === field.schema.default ? undefined : value;

/** @type {(field: Field, listed: Json[]) => Control} */
function choice(field, listed) {
  const start = field.value ?? field.schema.default ?? (field.required && listed.length === 1 ? listed[0] : null);
  // An example may give a record by its name or alias, which the list lacks.
  const options = field.value == null || listed.includes(start) ? listed : [start, ...listed];
  const select = h(
    "select",
    (field.schema.default == null || !options.includes(start)) &&
      h("option", { value: "" }, field.required ? "Choose…" : (field.schema.blank ?? "—")),
    options.map((option, index) =>
      h("option", { value: index, selected: option === start }, optionName(field, option)),
    ),
  );
  return labelled(field, select, () =>
    select.value ? unlessDefault(field, options[Number(select.value)]) : blank(field),
  );
}

/** @param {Field} field */
function flag(field) {
  const box = h("input", { type: "checkbox", checked: Boolean(field.value ?? field.schema.default) });
  const control = labelled(field, box, () => unlessDefault(field, box.checked));
  control.node.classList.add("flag");
  return control;
}

/** @param {Field} field */
function text(field) {
  const input = h("input", { value: field.value, placeholder: field.schema.default, autocomplete: "off" });
  return labelled(field, input, () => (input.value.trim() ? input.value : blank(field)));
}

/** A weapon's range is asked for, since rules such as Melta turn on it. It may be a word. @param {Field} field */
function range(field) {
  const schema = { ...field.schema, nullable: false, minimum: -Infinity, complaint: "Give inches, or Template." };
  const control = number({ ...field, schema, value: field.value === null ? ANY_RANGE : field.value });
  if (field.value === null) {
    const warning = h("p.hint", "With no range, Rapid Fire and Melta count as at long range.");
    control.node.append(warning);
    control.node.addEventListener("input", () => warning.remove());
  }
  return control;
}

/** @param {Field} field */
function number(field) {
  const { type, minimum = -Infinity, maximum = Infinity, default: usual, stepped, nullable } = field.schema;
  // A phone's number pad has no minus sign, and so no dash.
  const needsDash = minimum < 0 || (nullable && field.required);
  const inputmode = needsDash ? null : type === "integer" ? "numeric" : "decimal";
  const value = field.value === null && field.required ? "–" : field.value;
  const placeholder = usual ?? (field.head && !field.required ? "–" : null);
  const input = h("input", {
    name: field.name,
    value,
    placeholder,
    inputmode,
    "aria-required": field.required && "true",
    autocomplete: "off",
  });
  input.addEventListener("focus", () => input.select());
  const read = () => {
    const typed = input.value.trim();
    if (!typed) return field.required ? undefined : blank(field);
    // What is no number goes as it is, so that it is kept in a draft and the server refuses it.
    const { value, complaint } = readNumber(typed, field);
    return complaint ? typed : value;
  };
  /** @type {(sign: string, name: string, by: number) => HTMLElement} */
  const stepper = (sign, name, by) => {
    const step = () => {
      input.value = String(Math.min(maximum, Math.max(minimum, (Number(read() ?? usual) || 0) + by)));
      changed(input);
    };
    return button(sign, step, { class: "repeats", "aria-label": `${name} ${field.label.toLowerCase()}`, tabindex: -1 });
  };
  const steps = type === "integer" && !field.head && (stepped || maximum <= MOST_TO_STEP);
  const around = steps ? h("div.stepper", stepper("−", "Lower", -1), input, stepper("+", "Raise", 1)) : input;
  const control = labelled(field, input, read, around);
  /** @type {Control["blame"]} */
  const blame = (path, message) => {
    const typed = input.value.trim();
    const complaint = typed && readNumber(typed, field).complaint;
    const missing = !typed && field.required && `This field is required.${nullable ? " Type - for none." : ""}`;
    control.blame(path, (complaint && (field.schema.complaint ?? complaint)) || missing || message);
  };
  return { ...control, blame };
}
