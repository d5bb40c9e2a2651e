// What a seat may do now. The server lists it, with the fields that each move needs.

import { formOf, submitButton } from "../../forms/form.js";
import { button, fill, folded, h, reveal, singly } from "../../lib/dom.js";
import { prose, unitNames } from "../../lib/words.js";
import { choice } from "../../parts/choice.js";
import { finder } from "../../parts/finder.js";
import { trouble } from "../../parts/notices.js";
import { dicePad } from "../../parts/pad.js";
import { offerParts } from "./offer-form.js";

const MANY = 12;

/** @typedef {(operation: string, request: JsonObject) => Promise<void>} Send */
/** @typedef {Api["MatchOffer"]} Offer */

/**
 * @param {Book} book
 * @param {Api["MatchOperation"][]} operations
 * @param {Map<number, string>} eventNames
 * @param {Send} send
 */
export function offersOf(book, operations, eventNames, send) {
  const [expected, opened, others] = [h("div.stack.expected"), h("div"), h("div.stack")];
  const more = folded("Other actions", others);
  const node = h("section.panel.offers", { "aria-label": "Your move" }, expected, opened, more);
  /**
   * Controls outlive a change of state, so that the opponent's move never wipes a half-filled form.
   * @type {Map<string, HTMLElement>}
   */
  let drawn = new Map();
  let [openedKey, othersKey] = ["", ""];
  /** @type {Api["MatchState"]} */
  let state;

  /** @param {Offer} offer */
  const operationOf = (offer) => operations.find((each) => each.name === offer.operation);
  /** @param {Offer} offer */
  const pauseFor = (offer) =>
    state.paused.find(({ operation, pending }) => operation === offer.operation && pending.purpose === offer.label);
  /** @param {Offer} offer */
  const keyOf = (offer) => JSON.stringify([offer, pauseFor(offer)]);

  /** @type {(offer: Offer, done?: () => void) => HTMLElement} */
  function draw(offer, done) {
    const pause = pauseFor(offer);
    if (pause) return prompt(pause.pending, (request) => send(offer.operation, request));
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
    // A form lies open only if it comes first and alone. Otherwise each waits behind a button.
    const crowded = first.slice(1).some((offer) => offer.fields.length);
    /** @param {Offer} offer */
    const shown = (offer) =>
      crowded && offer.fields.length && !pauseFor(offer) ? button(offer.label, () => open(offer)) : draw(offer);
    const keys = first.map((offer) => keyOf(offer) + crowded);
    if (String(keys) !== String([...drawn.keys()])) {
      drawn = new Map(first.map((offer, index) => [keys[index], drawn.get(keys[index]) ?? shown(offer)]));
      fill(expected, [...drawn.values()]);
    }
    if (!state.offers.some((offer) => keyOf(offer) === openedKey)) close();
    if (othersKey !== JSON.stringify(rest)) {
      othersKey = JSON.stringify(rest);
      const buttons = rest.map((offer) => button(offer.label, () => open(offer), { class: "small" }));
      fill(others, buttons.length > MANY && finder("Find an action", buttons), h("div.cluster", buttons));
    }
    node.hidden = !state.offers.length;
  }

  return { node, update };
}

/**
 * What a paused action waits for.
 * @type {(pending: Api["Pending"], send: (request: JsonObject) => Promise<void>) => HTMLElement}
 */
function prompt(pending, send) {
  const notice = h("div");
  /** @param {JsonObject} request */
  const answer = (request) => send(request).catch((error) => fill(notice, trouble(error)));
  const { field } = pending;
  const asked = field
    ? choice("Your choice", pending, (option) => answer({ input: { [field]: option } }))
    : dicePad(pending, { faces: [], keep: () => null, send: (faces) => answer({ dice: { faces } }) });
  return h("div.stack", asked, notice);
}
