// The form of an attack: what the table shows comes first, then the odds, and one button rolls.

import { formOf } from "../../forms/form.js";
import { pointerFields } from "../../forms/pointer-fields.js";
import { debounced } from "../../lib/dom.js";
import { operationNamed } from "../../lib/rulesets.js";
import { liveOdds } from "../live-odds.js";
import { attackOdds } from "../odds.js";

/** @typedef {import("../../forms/pointer-fields.js").Place} Place */

const SAVES = new Map([2, 3, 4, 5, 6].map((save) => [save, `${save}+`]));
const VEHICLE_RATES = new Map([
  ["STATIONARY", "Stationary"],
  ["MOVE_AND_FIRE", "Combat speed"],
  ["NORMAL", "Cruising"],
  ["AT_THE_DOUBLE", "Flat out"],
]);
const PLAIN_RATES = new Map([
  ["STATIONARY", "Stationary"],
  ["NORMAL", "Moved"],
  ["AT_THE_DOUBLE", "Ran"],
]);

/**
 * A place as the attack's form shows it, if it is one of the few that only the table can say.
 * @type {(book: Book, place: Place, byVehicle: boolean) => Place}
 */
function fromTheTable(book, place, byVehicle) {
  /** @type {(label: string, schema?: JsonObject, names?: Map<Json, string>) => Place} */
  const front = (label, schema, names) => ({
    ...place,
    label,
    front: true,
    options: names ? [...names.keys()].filter((each) => place.options?.includes(each) ?? true) : place.options,
    schema: { ...place.schema, description: "", optionNames: names, ...schema },
  });
  // Chain of Command has rates of movement and kinds of cover. Otherwise a unit has moved or not, and cover is a save.
  const [rates, kinds] = [book.records.has("move-and-fire"), book.records.has("hard-cover")];
  switch (place.pointer) {
    case "/distance":
      return { ...front("Distance", { stepped: false, default: "inches" }), required: true, start: undefined };
    case "/firer/movement":
      return front("Movement", {}, byVehicle ? VEHICLE_RATES : rates ? undefined : PLAIN_RATES);
    case "/target/cover":
      return kinds ? front("Cover", { blank: "None" }) : place;
    case "/target/coverSave":
      return kinds ? place : front("Cover save", { blank: "None" }, SAVES);
    case "/target/facing":
      return front("Facing");
    case "/defender/vehicle/moved":
      return front("Target's speed");
    case "/firer/zone":
    case "/attacker/zone":
      return { ...place, label: "Unit's zone" };
    case "/target/zone":
    case "/defender/zone":
      return { ...place, label: "Target's zone" };
    case "/charged":
    case "/throughCover":
      return front(place.label);
    default:
      return place;
  }
}

/**
 * @typedef {object} Attack
 * @property {Api["Operation"] | Api["MatchOperation"]} operation
 * @property {JsonObject} input What is known already.
 * @property {Place[]} places What the player can add or change.
 * @property {boolean} byVehicle
 * @property {Draft} draft
 * @property {(input: JsonObject) => Promise<Api["Odds"]>} count
 * @property {() => unknown} roll
 * @property {Child} buttons
 * @property {(input: JsonObject) => JsonObject} [finish] A last change to what the form holds.
 * @property {(input: JsonObject) => boolean} [isReady] Whether enough is typed to ask for the odds.
 */

/** @type {(book: Book, attack: Attack) => Form} */
export function attackForm(book, attack) {
  const { operation, input, draft, count, finish = (read) => read, isReady = () => true } = attack;
  const root = operation.inputSchema;
  const places = attack.places
    .map((place) => fromTheTable(book, place, attack.byVehicle))
    .sort((one, other) => rank(one) - rank(other));
  const parts = pointerFields(book, root, input, places, draft);
  /** @param {JsonObject} read */
  const counted = (read) => {
    if (operation.name === "shooting" && read.distance === undefined) return "Give the distance to see the odds.";
    return isReady(read) ? count(read) : "Fill in the profile to see the odds.";
  };
  const odds = liveOdds(
    () => form,
    counted,
    async (answer) => attackOdds(answer, (await operationNamed(book.name, operation.name)).outcomeSchema),
  );
  const form = formOf({ ...parts, read: () => finish(parts.read()) }, attack.roll, attack.buttons);
  parts.node.querySelector(".fields")?.after(odds.node);
  form.node.classList.add("docked", "attack");
  const settle = debounced(odds.recount);
  form.node.addEventListener("input", () => {
    form.clear();
    odds.outdate();
    settle();
  });
  // A phone's Go key closes the keyboard, so that the odds are seen before the dice are rolled.
  form.node.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !(event.target instanceof HTMLInputElement)) return;
    event.preventDefault();
    /** @type {HTMLElement | null} */ (form.node.querySelector(":scope > .actions .primary"))?.focus();
  });
  odds.recount();
  return form;
}

const LAST = ["/stratagems", "/firer", "/weaponNames", "/weapons", "/target", "/attacker", "/defender"];

/** The distance comes first, and lists and whole profiles last. @param {Place} place */
const rank = ({ pointer }) => (pointer === "/distance" ? 0 : LAST.indexOf(pointer) + 2);
