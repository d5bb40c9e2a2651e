// What one unit can do in a match: its own moves, and an attack on each of its targets.

import { control } from "../../forms/controls.js";
import { submitButton } from "../../forms/form.js";
import { button, fill, folded, h, lazilyFolded, singly } from "../../lib/dom.js";
import { advance } from "../../lib/router.js";
import { isComplete, schemaAt, valueAt } from "../../lib/schema.js";
import { rangeText, sentence } from "../../lib/words.js";
import { attackForm } from "../../parts/attack/attack-form.js";
import { ATTACKS, attackScreen } from "../../parts/attack/screen.js";
import { draftFor, offerForm, placesOf } from "./offer-form.js";
import { offersFor, settled, targetField } from "./offers.js";
import { profileOf, rowsOf } from "./units.js";

/** @typedef {import("./session.js").Session} Session */
/** @typedef {Api["MatchOffer"]} Offer */

/** What the odds of an attack need when the unit cannot make it now. @type {Record<string, string[]>} */
const ONLY_ODDS = {
  shooting: ["/distance", "/firer/movement", "/target/coverSave", "/target/cover"],
  "close-combat": ["/charged"],
};

/** @type {(session: Session, route: Route, unit: Api["MatchUnit"], sent: () => void) => Child} */
export function unitScreen(session, route, unit, sent) {
  const { state } = session;
  const [own, enemy] = [true, false].map(
    (mine) => state.sides.find(({ name }) => (name === state.seat) === mine) ?? state.sides[0],
  );
  const offers = offersFor(state, unit.id);
  const [aimed, moves] = [offers.filter(targetField), offers.filter((offer) => !targetField(offer))];
  /** @param {string} id */
  const against = (id) => aimed.flatMap((offer) => settled(offer, targetField(offer), id));
  const attacks = aimed.some((offer) => offer.expected);
  const asked = moves.find(({ label }) => label === route.query.get("do"));
  const open =
    asked ??
    (!attacks && !aimed.some(({ label }) => label === route.query.get("do")) && moves.find((offer) => offer.expected));

  /** One tap makes a move that needs nothing more. @param {Offer} offer */
  const moveButton = (offer) =>
    offer.expected && !offer.fields.length
      ? offerForm(session, offer, sent)
      : button(
          sentence(offer.label.replace(`${unit.name}: `, "")),
          () => advance(route, { unit: unit.id, do: offer.label }),
          {
            class: offer.expected ? null : "small",
          },
        );
  const rest = moves.filter((offer) => offer !== open);
  const [usual, rare] = [rest.filter((offer) => offer.expected), rest.filter((offer) => !offer.expected)];

  /** @type {(target: string, operation: string) => Child} */
  function bench(target, operation) {
    const offer = against(target).find((each) => each.operation === operation);
    if (offer)
      return h("div.panel", operation in ATTACKS ? attackOffer(session, offer, sent) : offerForm(session, offer, sent));
    const fields = ONLY_ODDS[operation].map((pointer) => ({
      pointer,
      required: false,
      options: null,
      minimum: null,
      maximum: null,
    }));
    const input = { unitId: unit.id, targetUnitId: target };
    return h("div.panel", attackOffer(session, { operation, label: "", expected: false, input, fields }));
  }

  const targets = rowsOf(state, enemy).filter(({ models }) => models);
  const screen = attackScreen(route, {
    unit: rowsOf(state, own)[own.units.indexOf(unit)],
    targets: targets
      .map((row) => ({ ...row, idle: attacks && !against(row.id).length }))
      .sort((one, other) => Number(one.idle) - Number(other.idle)),
    prompt: aimed.length ? undefined : "Tap a target for the odds",
    attacks: (id) =>
      against(id).length
        ? Object.fromEntries(against(id).map(({ operation, label }) => [operation, ATTACKS[operation] ?? label]))
        : ATTACKS,
    bench,
    others: [
      open && h("div.panel", offerForm(session, open, sent)),
      usual.length > 0 && h("div.cluster.choices", usual.map(moveButton)),
      !attacks && h("div.cluster", rare.map(moveButton)),
    ],
  });
  const more = !route.query.get("target") && [
    attacks && h("div.cluster", rare.map(moveButton)),
    lazilyFolded("Its profile", () => profileOf(unit)),
  ];
  return [screen, more];
}

/** With no `sent`, it gives only the odds. @type {(session: Session, offer: Offer, sent?: () => void) => HTMLElement} */
export function attackOffer(session, offer, sent) {
  const { book, state } = session;
  const operation = session.operation(offer.operation);
  const typed = draftFor(session, offer);
  const unit = state.sides.find(({ name }) => name === state.seat)?.units.find(({ id }) => id === offer.input.unitId);
  const done = () => {
    typed.set(null);
    sent?.();
  };
  const roll = singly(() => sent && session.send(offer, { input: form.read() }, done).catch(form.refuse));
  const form = attackForm(book, {
    operation,
    input: offer.input,
    places: placesOf(session, offer).map((place) =>
      place.pointer === "/weaponNames" && unit?.profile ? weaponChoice(place, unit.profile.weapons) : place,
    ),
    byVehicle: Boolean(unit?.profile?.statLines.some((line) => line.front)),
    draft: typed,
    count: (input) => session.odds(offer.operation, input),
    isReady: (input) =>
      offer.fields.every(
        ({ pointer, required }) =>
          !required ||
          isComplete(valueAt(input, pointer), schemaAt(operation.inputSchema, pointer), operation.inputSchema),
      ),
    roll,
    buttons: sent ? submitButton("Roll") : h("p.hint", "Only the odds: it cannot make this attack now."),
  });
  return form.node;
}

/** @type {(place: import("../../forms/pointer-fields.js").Place, carried: Api["ArmyWeapon"][]) => import("../../forms/pointer-fields.js").Place} */
function weaponChoice(place, carried) {
  const optionNames = new Map(
    carried.map(({ name, count, range, type }) => [name, `${count} × ${name} (${rangeText(range)}, ${type})`]),
  );
  /** @param {Field} field */
  function make(field) {
    const [ticks, summary] = [control(field), h("span")];
    const describe = () => fill(summary, ticks.read()?.join(", ") || "Fires its usual weapons");
    ticks.node.addEventListener("input", describe);
    ticks.node.classList.add("volley");
    describe();
    return { ...ticks, node: h("div.group.volley", folded(summary, ticks.node)) };
  }
  return {
    ...place,
    front: true,
    options: [...optionNames.keys()],
    schema: { optionNames, description: "Tick some to fire only those." },
    make,
  };
}
