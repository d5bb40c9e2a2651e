// Controls for one value: a number, some text, a flag or a choice.

import { button, h } from "../lib/dom.js";
import { spoken } from "../lib/words.js";
import { changed, labelled } from "./frame.js";

const MOST_TO_STEP = 1000;

/** @param {Field} field */
export function valueControl(field) {
  const { schema } = field;
  const records = field.book.lists[schema["x-records"]];
  const options = field.options ?? schema.enum ?? records?.map((record) => record.id);
  if (options) return choice(field, options);
  if (schema.type === "boolean") return schema.nullable ? choice(field, [true, false]) : flag(field);
  return schema.type === "integer" || schema.type === "number" ? number(field) : text(field);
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
const unlessDefault = (field, value) => (!field.required && value === field.schema.default ? undefined : value);

/** @type {(field: Field, listed: Json[]) => Control} */
function choice(field, listed) {
  const start = field.value ?? field.schema.default ?? (field.required && listed.length === 1 ? listed[0] : null);
  // An example may give a record by its name or alias, which the list lacks.
  const options = field.value == null || listed.includes(start) ? listed : [start, ...listed];
  const select = h(
    "select",
    (field.schema.default == null || !options.includes(start)) &&
      h("option", { value: "" }, field.required ? "Choose…" : "—"),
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

/** @param {Field} field */
function number(field) {
  const { type, minimum = -Infinity, maximum = Infinity, default: usual, stepped } = field.schema;
  // A phone's number pad has no minus sign.
  const inputmode = minimum < 0 ? null : type === "integer" ? "numeric" : "decimal";
  const input = h("input", { value: field.value, placeholder: usual, inputmode, autocomplete: "off" });
  input.addEventListener("focus", () => input.select());
  const read = () => {
    const typed = input.value.trim();
    if (!typed) return blank(field);
    // A player writes a save as 3+ and a distance as 12". What is no number goes as it is, for the server to name.
    const digits = typed.replace("−", "-").match(/^([-+]?\d*\.?\d+)\s*[+"″”]?$/);
    return digits ? Number(digits[1]) : typed;
  };
  if (type !== "integer" || !(stepped || maximum <= MOST_TO_STEP)) return labelled(field, input, read);
  /** @type {(sign: string, name: string, by: number) => HTMLElement} */
  const stepper = (sign, name, by) => {
    const step = () => {
      input.value = String(Math.min(maximum, Math.max(minimum, (Number(read() ?? usual) || 0) + by)));
      changed(input);
    };
    return button(sign, step, { "aria-label": `${name} ${field.label.toLowerCase()}`, tabindex: -1 });
  };
  return labelled(field, input, read, h("div.stepper", stepper("−", "Lower", -1), input, stepper("+", "Raise", 1)));
}
