// The form for what an offer leaves to the player.

import { formOf, submitButton } from "../../forms/form.js";
import { optionCounts } from "../../forms/option-counts.js";
import { pointerFields } from "../../forms/pointer-fields.js";
import { valueControl } from "../../forms/values.js";
import { fill, h, singly } from "../../lib/dom.js";
import { isSame, schemaAt, steps } from "../../lib/schema.js";
import { unitNames, words } from "../../lib/words.js";
import { ATTACKS } from "../../parts/attack/screen.js";
import { choice } from "../../parts/choice.js";
import { dicePad } from "../../parts/dice-pad.js";
import { identityOf, labelOf, pauseFor, unitName } from "./offers.js";

/** @typedef {import("./session.js").Session} Session */
/** @typedef {import("../../forms/pointer-fields.js").Place} Place */
/** @typedef {Api["MatchOffer"]} Offer */

const FEW = 8;
/** Where a field's own name would mislead. @type {Record<string, string>} */
const LABELS = {
  "hold-in-reserve/unitIds": "Held in reserve",
  "declare-reserves/unitIds": "Held in reserve",
  "scenario/agreed": "Or propose one, by its number",
  "report-objectives/objectives/0/unitIds": "Objective 1: units",
};
/** What only the table shows of each unit that a stratagem strikes. */
const FOR_A_TARGET = ["zone", "coverSave"];

/** What is typed for a move is kept until the move is made. @type {(session: Session, offer: Offer) => Draft} */
export const draftFor = (session, offer) =>
  session.draft(
    JSON.stringify([identityOf(session.state, offer), offer.input, offer.fields.map(({ minimum }) => minimum)]),
  );

/** With `bare`, the form has no button of its own. @type {(session: Session, offer: Offer, sent?: () => void, bare?: boolean) => HTMLElement} */
export function offerForm(session, offer, sent, bare) {
  const typed = draftFor(session, offer);
  const done = () => {
    typed.set(null);
    sent?.();
  };
  const pause = pauseFor(session.state, offer);
  if (pause) return prompt(session, pause, typed, (request) => session.send(offer, request, done));
  const parts = offerParts(session, offer, typed);
  async function submit() {
    if (offer.operation === "concede" && !confirm("Concede the match? It cannot be reopened.")) return;
    await session.send(offer, { input: parts.read() }, done).catch(form.refuse);
  }
  const form = formOf(parts, singly(submit), !bare && submitButton(labelOf(session.state, offer)));
  return form.node;
}

/** What a paused action waits for. @type {(session: Session, pause: Api["MatchPause"], typed: Draft, send: (request: JsonObject) => Promise<void>) => HTMLElement} */
function prompt({ seat }, { pending }, typed, send) {
  const { field } = pending;
  if (field)
    return choice(seat.shared ? `${seat.name} chooses` : "Your choice", pending, (option) =>
      send({ input: { [field]: option } }),
    );
  return dicePad(pending, { faces: typed.get() ?? [], keep: typed.set, send: (faces) => send({ dice: { faces } }) });
}

/** Where several units are attacked at once, each that is ticked gets its own fields. @type {(session: Session, offer: Offer, typed: Draft) => Parts} */
function offerParts(session, offer, typed) {
  const places = placesOf(session, offer);
  const { inputSchema } = session.operation(offer.operation);
  const strikes = "targetUnitIds" in offer.input || places.some(({ pointer }) => pointer === "/targetUnitIds");
  const [each, rest] = [true, false].map((is) =>
    places.filter(({ pointer }) => (strikes && steps(pointer)[0] === "targets") === is),
  );
  const own = pointerFields(session.book, inputSchema, offer.input, rest, typed);
  if (!each.length) return own;
  const enemy = session.state.sides.find(({ name }) => name !== session.state.seat)?.name ?? null;
  const holder = h("div");
  /** @type {string[]} */
  let targets = [];
  /** @param {string[]} ids */
  const partsFor = (ids) => {
    const repeated = ids.flatMap((id, index) =>
      FOR_A_TARGET.map((name) => {
        const label = `${unitName(session.state, enemy, id)}: ${words(name).toLowerCase()}`;
        return {
          pointer: `/targets/${index}/${name}`,
          key: `${id}/${name}`,
          label,
          front: true,
          schema: { description: "" },
        };
      }),
    );
    return pointerFields(session.book, inputSchema, { targets: ids.map(() => ({})) }, repeated, typed);
  };
  let theirs = partsFor(targets);
  function follow() {
    const ticked = own.read().targetUnitIds ?? [];
    if (isSame(ticked, targets)) return;
    targets = ticked;
    theirs = partsFor(targets);
    fill(holder, theirs.node);
  }
  own.node.addEventListener("input", follow);
  follow();
  return {
    node: h("div.stack", own.node, holder),
    read: () => ({ ...own.read(), ...(targets.length > 0 && theirs.read()) }),
    blame: (path, message) => theirs.blame(path, message) || own.blame(path, message),
  };
}

/** @type {(session: Session, offer: Offer) => Place[]} */
export const placesOf = (session, offer) =>
  offer.fields.map((field) => {
    const { pointer, required, options, minimum } = field;
    // A distance has to be measured, so it never starts at its least.
    const start = required && !field.isList && !/distance/i.test(pointer) ? (minimum ?? undefined) : undefined;
    const schema = schemaAt(session.operation(offer.operation).inputSchema, pointer);
    const { items, properties, type } = schema;
    // What takes one tap is in sight, and an optional list or group is folded away.
    const front =
      options || (type === "boolean" && offer.fields.length <= FEW && !(offer.operation in ATTACKS))
        ? true
        : !required && (items || properties)
          ? false
          : undefined;
    const make =
      pointer === "/modelsCovered" ? modelsCovered : pointer === "/casualties" && options ? optionCounts : undefined;
    return {
      pointer,
      required,
      options,
      start,
      make,
      front,
      label: LABELS[offer.operation + pointer] ?? fieldLabel(field, offer),
      schema: narrowed(session, field, schema),
    };
  });

/**
 * A field inside another is called after both, unless the offer itself set up the outer one.
 * @type {(field: Api["OfferField"], offer: Offer) => string}
 */
function fieldLabel({ pointer }, offer) {
  const path = steps(pointer.replace(/(Id|Name)(s?)$/, "$2"));
  const listed = /** @type {Json} */ (offer.input[path[0]]);
  if (Array.isArray(listed) && listed.length > 1 && path.length > 1) {
    return words([`${path[0].replace(/s$/, "")} ${Number(path[1]) + 1}`, ...path.slice(2)].join(": "));
  }
  const named = path.filter((step) => !/^\d+$/.test(step));
  return words((named.length > 1 && Array.isArray(listed) ? named.slice(1) : named).join(": "));
}

/** How the moment narrows a field's schema. @type {(session: Session, field: Api["OfferField"], usual: JsonObject) => JsonObject} */
function narrowed({ state, events }, { pointer, options, labels, minimum, maximum }, usual) {
  /** @type {JsonObject} */
  const schema = {};
  if (minimum !== null) Object.assign(schema, { minimum, stepped: true, nullable: false });
  if (maximum !== null) schema.maximum = maximum;
  if (minimum !== null && maximum !== null && maximum !== usual.maximum)
    schema.description = `${usual.description ?? ""} From ${minimum} to ${maximum}.`;
  if (pointer.endsWith("/team")) schema.blank = "Whole squad";
  if (!options) return schema;
  if (labels) return { ...schema, optionNames: new Map(options.map((option, index) => [option, labels[index]])) };
  if (pointer === "/sequence") return { optionNames: events };
  if (!/unit|transport/i.test(pointer)) return schema;
  // Two armies may use the same ids, so the side that the field is about is tried first.
  const ownFirst = state.sides.toSorted(
    (one, other) => Number(other.name === state.seat) - Number(one.name === state.seat),
  );
  const sides = (/target/i.test(pointer) ? ownFirst.reverse() : ownFirst).map((side) => unitNames(side.units));
  const side = sides.find((names) => options.every((id) => names.has(String(id))));
  return { optionNames: side ?? new Map(sides.reverse().flatMap((names) => [...names])), description: "" };
}

/** One number stands for every blast marker and template. @type {(field: Field) => Control} */
function modelsCovered(field) {
  const schema = { type: "integer", minimum: 0, maximum: 100 };
  const count = valueControl({
    ...field,
    label: "Models under each marker",
    schema,
    value: field.value?.[0] ?? (field.required ? 1 : undefined),
  });
  return { ...count, read: () => (count.read() === undefined ? undefined : [count.read()]) };
}
