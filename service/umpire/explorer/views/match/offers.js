// What a seat may do now. The server lists it, with the fields that each move needs.

import { arranged, control } from "../../forms/controls.js";
import { formOf, submitButton } from "../../forms/form.js";
import { button, fill, folded, h, reveal, singly } from "../../lib/dom.js";
import { schemaAt, steps, valueAt, withValue } from "../../lib/schema.js";
import { prose, unitNames, words } from "../../lib/words.js";
import { dicePad } from "../../parts/dice.js";
import { finder } from "../../parts/finder.js";
import { trouble } from "../../parts/notices.js";

/** @typedef {(operation: string, request: JsonObject) => Promise<void>} Send */
/** @typedef {Api["MatchOffer"]} Offer */

/**
 * @param {Book} book
 * @param {Api["MatchOperation"][]} operations
 * @param {Map<number, string>} eventNames
 * @param {Send} send
 */
export function offersOf(book, operations, eventNames, send) {
  const [expected, opened, others] = [h("div.stack"), h("div"), h("div.stack")];
  const more = folded("Other actions", others);
  const node = h("section.panel.offers", { "aria-label": "Your move" }, expected, opened, more);
  /** Controls outlive a change of state, so that the opponent's move never wipes a half-filled form. @type {Map<string, HTMLElement>} */
  let drawn = new Map();
  let [openedKey, othersKey] = ["", ""];
  /** @type {Api["MatchState"]} */
  let state;

  /** @param {Offer} offer */
  const operationOf = (offer) => operations.find((each) => each.name === offer.operation);
  /** @param {Offer} offer */
  const throwFor = (offer) =>
    offer.expected &&
    state.paused.find(
      ({ operation, pending }) => operation === offer.operation && pending.count && pending.purpose === offer.label,
    );
  /** @param {Offer} offer */
  const keyOf = (offer) => JSON.stringify([offer, throwFor(offer)]);

  /** @type {(offer: Offer, done?: () => void) => HTMLElement} */
  function draw(offer, done) {
    const pause = throwFor(offer);
    if (pause) return realDice(pause.pending, (faces) => send(offer.operation, { dice: { faces } }));
    const names = { events: eventNames, units: state.sides.map((side) => unitNames(side.units)) };
    const parts = offerParts(book, offer, operationOf(offer)?.inputSchema ?? {}, names);
    const submit = () => send(offer.operation, { input: parts.read() }).then(done, form.refuse);
    const form = formOf(parts, singly(submit), submitButton(offer.label));
    return form.node;
  }

  function close() {
    openedKey = "";
    fill(opened);
  }

  /** @param {Offer} offer */
  function open(offer) {
    openedKey = keyOf(offer);
    const cancel = button("×", close, { class: "remove", "aria-label": "Cancel" });
    const title = h("h2", { tabindex: -1 }, offer.label);
    const about = h("p.hint", prose(operationOf(offer)?.description));
    fill(opened, h("div.due.stack", h("div.spread", title, cancel), about, draw(offer, close)));
    more.open = false;
    title.focus();
    reveal(opened);
  }

  /** @param {Api["MatchState"]} latest */
  function update(latest) {
    state = latest;
    const [first, rest] = [state.offers.filter((each) => each.expected), state.offers.filter((each) => !each.expected)];
    const keys = first.map(keyOf);
    if (String(keys) !== String([...drawn.keys()])) {
      drawn = new Map(first.map((offer, index) => [keys[index], drawn.get(keys[index]) ?? draw(offer)]));
      fill(expected, [...drawn.values()]);
    }
    if (!rest.some((offer) => keyOf(offer) === openedKey)) close();
    if (othersKey !== JSON.stringify(rest)) {
      othersKey = JSON.stringify(rest);
      const buttons = rest.map((offer) => button(offer.label, () => open(offer), { class: "small" }));
      fill(others, buttons.length > 12 && finder("Find an action", buttons), h("div.cluster", buttons));
    }
    node.hidden = !state.offers.length;
  }

  return { node, update };
}

/** @type {(pending: Api["Pending"], send: (faces: number[]) => Promise<void>) => HTMLElement} */
function realDice(pending, send) {
  const notice = h("div");
  /** @param {number[]} faces */
  const done = (faces) => send(faces).catch((error) => fill(notice, trouble(error)));
  return h("div.stack", dicePad(pending, done, { confirm: true }), notice);
}

/** @typedef {{ events: Map<number, string>, units: Map<string, string>[] }} Names */

/** @type {(book: Book, offer: Offer, root: JsonObject, names: Names) => import("../../forms/controls.js").Parts} */
function offerParts(book, offer, root, names) {
  const fields = offer.fields.map(({ pointer, required, options, minimum, maximum }) => {
    const [path, value] = [steps(pointer), valueAt(offer.input, pointer)];
    const name = path.findLast((step) => !/^\d+$/.test(step)) ?? "";
    const schema = { ...schemaAt(root, pointer), optionNames: optionNames(name, options ?? [], names) };
    if (minimum !== null) Object.assign(schema, { minimum, stepped: true });
    if (maximum !== null) Object.assign(schema, { maximum });
    if (minimum !== null && maximum !== null) Object.assign(schema, { description: `From ${minimum} to ${maximum}.` });
    const label = words(name.replace(/Id(s?)$/, "$1"));
    const field = {
      label,
      schema,
      root,
      book,
      required,
      options,
      value: value ?? (required ? minimum : null) ?? undefined,
    };
    return { path, required, filled: value !== undefined, control: control(field) };
  });
  return {
    node: arranged(fields),
    read: () =>
      fields.reduce((input, { path, control }) => {
        const value = control.read();
        return value === undefined && valueAt(input, `/${path.join("/")}`) === undefined
          ? input
          : withValue(input, path, value);
      }, offer.input),
    blame(at, message) {
      const found = fields.find(({ path }) => path.every((step, index) => step === at[index]));
      found?.control.blame(at.slice(found.path.length), message);
      return Boolean(found);
    },
  };
}

/** Events and units are offered by their ids. @type {(field: string, options: Json[], names: Names) => Map<Json, string> | undefined} */
function optionNames(field, options, { events, units }) {
  return field === "sequence" ? events : units.find((side) => options.every((option) => side.has(option)));
}
