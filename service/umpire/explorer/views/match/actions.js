// The moves that do not start from a unit's row: those that the game expects, and all the others.

import { button, fill, folded, h } from "../../lib/dom.js";
import { advance } from "../../lib/router.js";
import { plainly } from "../../lib/words.js";
import { ATTACKS, TYPED } from "../../parts/attack/screen.js";
import { unitRows } from "../../parts/attack/units.js";
import { filterBox } from "../../parts/filter-box.js";
import { trouble } from "../../parts/notices.js";
import { lotList } from "../auction/lot.js";
import { offerForm } from "./offer-form.js";
import { actorField, isForUnit, labelOf, pauseFor, settled } from "./offers.js";
import { attackOffer } from "./unit-screen.js";
import { rowsOf } from "./units.js";

const MANY = 12;

/** @typedef {import("./session.js").Session} Session */
/** @typedef {Api["MatchOffer"]} Offer */

/** The first is how the game goes on. @type {(state: Api["MatchState"]) => Offer[]} */
export function expectedOffers(state) {
  /** @param {Offer} offer */
  const urgency = (offer) =>
    ["accept", "decline"].includes(offer.operation) ? 2 : Number(Boolean(pauseFor(state, offer)));
  return state.offers
    .filter((offer) => offer.expected && !isForUnit(state, offer))
    .sort((one, other) => urgency(other) - urgency(one));
}

/** The field of a nomination. @param {Offer} offer */
const lotField = (offer) =>
  offer.fields.find(({ pointer }) => offer.operation === "bid" && pointer.endsWith("/stratagem"));

/** Whether one button can send an offer's form. @type {(state: Api["MatchState"], offer: Offer) => boolean} */
export const hasButton = (state, offer) => !pauseFor(state, offer) && !lotField(offer);

/**
 * The first lies open, and its button is in the bar.
 * @type {(session: Session, route: Route, sent: () => void, worth: import("../auction/lot.js").Worth) => Child}
 */
export function expectedMoves(session, route, sent, worth) {
  const [first, ...rest] = expectedOffers(session.state);
  if (!first) return null;
  const notice = h("div");
  const lots = lotField(first);
  /** @param {string} id */
  const nominate = (id) =>
    session
      .send(first, { input: settled(first, lots, id)[0].input }, sent)
      .catch((error) => fill(notice, trouble(error)));
  const others = rest.map((offer) =>
    offer.fields.length || pauseFor(session.state, offer)
      ? opener(route, labelOf(session.state, offer))
      : offerForm(session, offer, sent),
  );
  const lead = lots
    ? lotList(session.book, lots.options?.map(String) ?? [], worth, nominate)
    : offerForm(session, first, sent, !first.fields.length);
  const framed = first.fields.length > 0 && !pauseFor(session.state, first);
  return [
    notice,
    h("div.lead-move", { class: framed ? "panel" : null }, lead),
    others.length > 0 && h("div.cluster.choices", others),
  ];
}

/** @type {(route: Route, label: string, style?: string) => HTMLElement} */
const opener = (route, label, style) => button(label, () => advance(route, { do: label }), { class: style });

/** The choices that follow an attack lapse soon, so they are not folded away. @param {Offer} offer */
const isPick = (offer) => offer.operation.startsWith("pick-");

/** @type {(state: Api["MatchState"], route: Route) => Child} */
export function otherMoves(state, route) {
  const allowed = state.offers.filter((offer) => !offer.expected);
  /** @param {Offer[]} offers */
  const openers = (offers) =>
    [...new Set(offers.map((offer) => labelOf(state, offer)))].map((label) => opener(route, label, "small"));
  const buttons = openers(allowed.filter((offer) => !isPick(offer)));
  return [
    h("div.cluster", openers(allowed.filter(isPick))),
    buttons.length > 0 &&
      folded(
        "Other actions",
        h("div.stack", buttons.length > MANY && filterBox("Find an action", buttons), h("div.cluster", buttons)),
      ),
  ];
}

/** @type {(state: Api["MatchState"], label: string | null) => Offer[]} */
export const offersCalled = (state, label) => state.offers.filter((offer) => labelOf(state, offer) === label);

/** A move that was chosen by its name. If units can make it, it asks which. @type {(session: Session, route: Route, sent: () => void) => Child} */
export function namedMove(session, route, sent) {
  const { state } = session;
  const label = route.query.get("do") ?? "";
  const offers = offersCalled(state, label);
  const able = offers.flatMap((offer) => actorField(offer)?.options ?? []);
  const plain = offers.find((offer) => !actorField(offer));
  const rows = state.sides
    .flatMap((side) => (side.name === state.seat ? rowsOf(state, side) : []))
    .filter(({ id }) => able.includes(id));
  if (plain) rows.push({ id: TYPED, name: "No unit", notes: ["Type what it needs"] });
  const form =
    plain &&
    (!able.length || route.query.get("unit") === TYPED) &&
    (plain.operation in ATTACKS && !pauseFor(state, plain) ? attackOffer : offerForm)(session, plain, sent);
  return h(
    "section.panel",
    h(
      "div.spread",
      h("h2", label),
      button("×", () => advance(route, {}), { class: "remove", "aria-label": "Cancel" }),
    ),
    h("p.hint", plainly(session.operation(offers[0].operation).description.split("\n\n")[0])),
    form || unitRows("Units", rows, (unit) => advance(route, { unit, do: label })),
  );
}
