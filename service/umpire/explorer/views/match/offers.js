// Reading the offers in a match's state: which belong to a unit, and what to call them.

import { steps, withValue } from "../../lib/schema.js";
import { unitNames, words } from "../../lib/words.js";
import { dueName } from "../../parts/answer.js";

/** @typedef {Api["MatchOffer"]} Offer */
/** @typedef {Api["MatchState"]} State */

const NO_UNIT = /, with no unit named$/;
const ACTOR = /^\/(unitId|orders\/0\/unit)$/;

/** The field that names the unit that acts. @param {Offer} offer */
export const actorField = (offer) =>
  offer.fields.find(({ pointer, options, required }) => required && options && ACTOR.test(pointer));

/** @param {Offer} offer */
export const targetField = (offer) =>
  offer.fields.find(({ pointer, options, required }) => required && options && pointer === "/targetUnitId");

/** The offer with one field filled in, if that is among its options. @type {(offer: Offer, field: Api["OfferField"] | undefined, id: string) => Offer[]} */
export function settled(offer, field, id) {
  if (!field?.options?.includes(id)) return [];
  return [
    {
      ...offer,
      input: withValue(offer.input, steps(field.pointer), id),
      fields: offer.fields.filter((each) => each !== field),
    },
  ];
}

/** Whether a move starts from a unit's row. One that the game waits for does not. @type {(state: State, offer: Offer) => boolean} */
export const isForUnit = (state, offer) =>
  Boolean(actorField(offer) || (offer.input.unitId && !dueFor(state, offer) && !pauseFor(state, offer)));

/** What one of the seat's units can do, the expected first. @type {(state: State, id: string) => Offer[]} */
export const offersFor = (state, id) =>
  state.offers
    .filter((offer) => isForUnit(state, offer))
    .flatMap((offer) => (offer.input.unitId === id ? offer : settled(offer, actorField(offer), id)))
    .sort((one, other) => Number(other.expected) - Number(one.expected));

/** The paused action that an offer answers. @type {(state: State, offer: Offer) => Api["MatchPause"] | undefined} */
export const pauseFor = (state, offer) =>
  state.paused.find(({ operation, pending }) => operation === offer.operation && pending.purpose === offer.label);

/** What tells a move from every other, whichever of its fields are filled in. @type {(state: State, offer: Offer) => string} */
export function identityOf(state, offer) {
  const pause = pauseFor(state, offer);
  return [offer.operation, offer.label, state.turn, pause?.sequence, pause?.faces.length].join("|");
}

/** @type {(state: State, player: string | null, id: Json) => string | undefined} */
export const unitName = ({ sides }, player, id) =>
  unitNames(sides.find(({ name }) => name === player)?.units ?? []).get(id);

/** Such as "morale test for Tactical Squad". @type {(state: State, due: Api["MatchDue"]) => string} */
export function dueText(state, due) {
  const unit = unitName(state, due.player, due.input.unitId);
  const name = typeof due.input.stratagem === "string" ? words(due.input.stratagem) : dueName(due).toLowerCase();
  return name + (unit ? ` for ${unit}` : "");
}

/** The roll that an offer makes, if it is one that is due. @type {(state: State, offer: Offer) => Api["MatchDue"] | undefined} */
export const dueFor = ({ due, seat }, { operation, input, expected }) =>
  due.find(
    (each) =>
      expected &&
      each.player === seat &&
      each.operation === operation &&
      each.input.unitId === input.unitId &&
      each.input.test === input.test,
  );

/** A move has one name, with or without a unit. A roll that is due names its unit. @type {(state: State, offer: Offer) => string} */
export function labelOf(state, offer) {
  const due = !pauseFor(state, offer) && dueFor(state, offer);
  const unit = due && unitName(state, due.player, due.input.unitId);
  if (unit && due.input.test) return `${dueName(due)}: ${unit}`;
  return !unit || offer.label.includes(unit) ? offer.label.replace(NO_UNIT, "") : `${offer.label}: ${unit}`;
}

/** For beside a sentence that names the unit already. @type {(state: State, offer: Offer) => string} */
export function shortLabel(state, offer) {
  const due = dueFor(state, offer);
  return due && !due.input.stratagem && !pauseFor(state, offer) && !("targetUnitIds" in offer.input)
    ? dueName(due)
    : labelOf(state, offer);
}
