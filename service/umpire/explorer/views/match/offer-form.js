// The controls for the fields that an offer leaves to the seat.

import { arranged, control } from "../../forms/controls.js";
import { schemaAt, steps, valueAt, withValue } from "../../lib/schema.js";
import { words } from "../../lib/words.js";

/** @typedef {{ events: Map<number, string>, units: Map<string, string>[] }} Names */

/**
 * @type {(book: Book, offer: Api["MatchOffer"], root: JsonObject, names: Names) =>
 *   import("../../forms/controls.js").Parts}
 */
export function offerParts(book, offer, root, names) {
  const fields = offer.fields.map((offered) => {
    const { pointer, required, options, minimum } = offered;
    const given = valueAt(offer.input, pointer);
    const [label, schema] = [labelOf(offered, offer), narrowed(offered, root, names)];
    const value = given ?? (required && minimum !== null ? minimum : undefined);
    const field = { label, schema, root, book, required, options, value };
    return { path: steps(pointer), required, filled: given !== undefined, control: control(field) };
  });
  return {
    node: arranged(fields),
    read: () =>
      fields.reduce((input, { path, filled, control }) => {
        const value = control.read();
        return value !== undefined || filled ? withValue(input, path, value) : input;
      }, offer.input),
    blame(at, message) {
      // A fault in a bid or an order as a whole goes to the first field inside it.
      const found =
        fields.find(({ path }) => path.every((step, index) => step === at[index])) ??
        fields.find(({ path, required }) => required && path[0] === at[0]);
      found?.control.blame(at.slice(found.path.length), message);
      return Boolean(found);
    },
  };
}

/**
 * A field inside another is called after both, unless the offer itself set up the outer one.
 * @type {(field: Api["OfferField"], offer: Api["MatchOffer"]) => string}
 */
function labelOf({ pointer }, offer) {
  const named = steps(pointer).filter((step) => !/^\d+$/.test(step));
  const shown = /\/\d+\//.test(pointer) && named[0] in offer.input ? named.slice(1) : named;
  return words(shown.join(": ").replace(/Id(s?)$/, "$1"));
}

/**
 * The field's schema as the moment narrows it.
 * @type {(field: Api["OfferField"], root: JsonObject, names: Names) => JsonObject}
 */
function narrowed({ pointer, options, minimum, maximum }, root, { events, units }) {
  const schema = { ...schemaAt(root, pointer) };
  if (minimum !== null) Object.assign(schema, { minimum, stepped: true });
  if (maximum !== null) schema.maximum = maximum;
  if (minimum !== null && maximum !== null) schema.description = `From ${minimum} to ${maximum}.`;
  // Events and units are offered by their ids.
  if (options && pointer === "/sequence") schema.optionNames = events;
  if (options && /unit/i.test(pointer)) {
    const side = units.find((each) => options.every((id) => each.has(String(id))));
    Object.assign(schema, { optionNames: side ?? new Map(units.flatMap((each) => [...each])), description: "" });
  }
  return schema;
}
