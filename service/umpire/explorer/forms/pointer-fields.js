// A form that fills in chosen places of an input, such as those that a match's offer leaves to the player.

import { isPlayed, schemaAt, steps, valueAt, withValue } from "../lib/schema.js";
import { arranged, control, isFilled } from "./controls.js";
import { remembered } from "./form.js";

/**
 * @typedef {object} Place
 * @property {string} pointer
 * @property {string} label
 * @property {string} [key] What its draft is kept under, if not its pointer.
 * @property {boolean} [required]
 * @property {boolean} [front] True if it is shown though it is empty, and false if it is folded though it is not.
 * @property {Json[] | null} [options]
 * @property {JsonObject} [schema] What to add to the schema that the pointer leads to.
 * @property {Json} [start] What it starts with, if the input has nothing there.
 * @property {(field: Field) => Control} [make]
 */

/**
 * A place may lie inside another, whose control then leaves it out.
 * @type {(book: Book, root: JsonObject, input: JsonObject, places: Place[], draft: Draft) => Parts}
 */
export function pointerFields(book, root, input, places, draft) {
  const fields = places.flatMap(
    ({ pointer, key = pointer, label, required = false, front, options, schema: extra, start, make }) => {
      const [path, given] = [steps(pointer), valueAt(input, pointer)];
      const schema = { ...schemaAt(root, pointer), ...extra };
      if (!required && !isPlayed(book, schema)) return [];
      if (schema.properties) {
        const own = Object.keys(schema.properties).filter(
          (name) => !places.some((each) => each.pointer === `${pointer}/${name}`),
        );
        schema.properties = Object.fromEntries(own.map((name) => [name, schema.properties[name]]));
      }
      const field = { name: path.at(-1), label, schema, root, book, required, options, value: given ?? start };
      const made = remembered(draft, key, { ...field, explicit: given !== undefined }, make ?? control);
      const filled = isFilled({ ...field, value: made.read() });
      return {
        path,
        given,
        required: front ?? required,
        filled: front === undefined && filled,
        folded: front === false,
        control: made,
      };
    },
  );
  const outerFirst = fields.toSorted((one, other) => one.path.length - other.path.length);
  /** @type {(path: string[], start: string[]) => boolean} */
  const begins = (path, start) => start.every((step, index) => step === path[index]);
  return {
    node: arranged(fields),
    read: () =>
      outerFirst.reduce((whole, { path, given, control }) => {
        const value = control.read();
        return value !== undefined || given !== undefined ? withValue(whole, path, value) : whole;
      }, input),
    blame(at, message) {
      const around = outerFirst.findLast(({ path }) => begins(at, path));
      around?.control.blame(at.slice(around.path.length), message);
      if (around || !at.length) return Boolean(around);
      // A fault in something as a whole goes to the fields inside it that are empty, or else to the first.
      const near = fields.filter(({ path, required }) => required && path[0] === at[0]);
      const empty = near.filter((each) => each.control.read() === undefined);
      for (const each of empty.length ? empty : near.slice(0, 1)) each.control.blame([], message);
      return near.length > 0;
    },
  };
}
