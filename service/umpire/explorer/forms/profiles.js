// How profiles are laid out: as the stat rows of a codex, by the titles of their schemas.

import { UNLIMITED } from "../lib/words.js";
import { readNumber } from "./numbers.js";

/**
 * @typedef {object} Kind One side of the switch between infantry and vehicle.
 * @property {string[]} own The fields that only this kind has. The first cannot be left out.
 * @property {string[]} [shares] Those of the other kind's that it may have too.
 */
/**
 * @typedef {object} Layout
 * @property {string[]} row The fields of the stat row.
 * @property {string[]} [front] Those that stand under it. The rest are folded, unless they are filled in.
 * @property {Record<string, Kind>} [kinds]
 * @property {(value: JsonObject) => JsonObject} [finish] Turns what a codex prints into what the API takes.
 */

const BODY = ["toughness", "wounds", "save", "invulnerableSave"];
const LIVING = [
  "toughness",
  "models",
  "wounds",
  "woundsLost",
  "save",
  "feelNoPain",
  "groups",
  "leader",
  "leadership",
  "guns",
];
const ON_FOOT = ["shock", "pinned", "tactical", "goneToGround", "earlierCasualties", "supportingModels"];

/** @type {Record<string, Layout>} */
export const LAYOUTS = {
  Firer: { row: ["ballisticSkill", "movement"] },
  FiredWeapon: { row: ["count", "range", "strength", "ap", "type"], finish: withRange },
  TargetUnit: {
    row: ["models", "armour", "hullPoints", ...BODY, "leadership"],
    front: ["coverSave", "cover", "facing"],
    kinds: {
      Infantry: { own: [...LIVING, ...ON_FOOT] },
      Vehicle: { own: ["armour", "hullPoints", "openTopped", "building", "structurePoints", "facing", "sideArmour"] },
    },
  },
  ModelGroup: { row: ["models", ...BODY] },
  TargetLeader: { row: BODY },
  Combatant: {
    row: [],
    front: ["vehicle", "groups", "leadership"],
    kinds: { Infantry: { own: ["groups", "leadership"] }, Vehicle: { own: ["vehicle"], shares: ["groups"] } },
  },
  Fighters: { row: ["models", "weaponSkill", "strength", "toughness", "wounds", "initiative", "attacks", "save"] },
  MeleeWeapon: { row: ["strength", "ap"], front: ["specialRules"] },
  CheckArmyInput: { row: [], front: ["points"] },
  Hull: { row: ["armour", "hullPoints", "moved"] },
};

/** The heads of a stat row. Any other field goes by its label. @type {Record<string, string>} */
export const HEADS = {
  ballisticSkill: "BS",
  weaponSkill: "WS",
  strength: "S",
  toughness: "T",
  wounds: "W",
  initiative: "I",
  attacks: "A",
  leadership: "Ld",
  save: "Sv",
  invulnerableSave: "Inv",
  hullPoints: "HP",
  models: "No.",
};

/** How a form shows a range that a link or an example leaves open. */
export const ANY_RANGE = "Any";
/** The length of each template. @type {Record<string, number>} */
const TEMPLATES = { template: 8, flamer: 8, hellstorm: 16 };

/** A range may be printed as a word or a span. What a number cannot say goes among the type's rules. @param {JsonObject} weapon */
function withRange(weapon) {
  if (typeof weapon.range !== "string") return weapon;
  const printed = weapon.range.trim().toLowerCase();
  /** @type {(range: Json, rule: string) => JsonObject} */
  const ruled = (range, rule) => {
    const has = !weapon.type || weapon.type.toLowerCase().includes(rule.toLowerCase());
    return { ...weapon, range, type: has ? weapon.type : `${weapon.type}, ${rule}` };
  };
  if (Object.hasOwn(TEMPLATES, printed)) return weapon.type ? ruled(TEMPLATES[printed], "Template") : weapon;
  if (printed === ANY_RANGE.toLowerCase()) return { ...weapon, range: null };
  if (/^(unlimited|infinite|∞)$/.test(printed)) return { ...weapon, range: UNLIMITED };
  const [least, most] = printed.split(/[-–]/).map((each) => readNumber(each, { schema: {} }).value);
  return least && most && weapon.type ? ruled(most, `Minimum Range ${least}"`) : weapon;
}
