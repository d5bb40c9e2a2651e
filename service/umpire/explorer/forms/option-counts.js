// A list in which an option can stand several times, asked as a count for each.

import { h } from "../lib/dom.js";
import { grouped } from "./frame.js";
import { optionName, valueControl } from "./values.js";

const MOST = 1000;

/** @type {(field: Field) => Control} */
export function optionCounts(field) {
  const options = field.options ?? [];
  const schema = { type: "integer", minimum: 0, maximum: MOST };
  const counts = options.map((option) => {
    const value = field.value?.filter((/** @type {Json} */ each) => each === option).length ?? 0;
    return valueControl({
      label: optionName(field, option),
      schema,
      root: {},
      book: field.book,
      required: true,
      value,
    });
  });
  /** @param {Control} count */
  const times = (count) => Math.min(MOST, Math.max(0, Number(count.read()) || 0));
  const read = () => options.flatMap((option, index) => Array(times(counts[index])).fill(option));
  return grouped(
    { ...field, schema: {} },
    h(
      "div.fields.pairs",
      counts.map(({ node }) => node),
    ),
    read,
  );
}
