// A unit's models, weapons and rules, as a codex lays them out.

import { h, notedTable, table } from "../lib/dom.js";
import { rangeText, words } from "../lib/words.js";

/** @typedef {Pick<Api["ArmyUnit"], "statLines" | "weapons" | "meleeWeapons" | "unitTypes" | "specialRules">} Profile */

/** The columns of a stat line, by their heads. */
const STATS = {
  WS: "weaponSkill",
  BS: "ballisticSkill",
  S: "strength",
  T: "toughness",
  W: "wounds",
  I: "initiative",
  A: "attacks",
  Ld: "leadership",
  Sv: "save",
  Inv: "invulnerableSave",
  Front: "front",
  Side: "side",
  Rear: "rear",
  HP: "hullPoints",
};

/** A game that converts units adds each weapon's shots. @type {(name: string, unit: Profile, converted?: Api["ConvertedUnit"]) => Child} */
export const profileTables = (name, unit, converted) => [
  statLines(unit, name),
  weapons({ gunnery: [], ...(converted ?? unit), name }),
  meleeWeapons(unit, name),
  specialRules(unit),
];

/** @type {(unit: Profile, name: string) => Child} */
function statLines({ statLines }, name) {
  const lines = /** @type {JsonObject[]} */ (statLines);
  const columns = Object.entries(STATS).filter(([, field]) => lines.some((line) => line[field] !== null));
  /** @type {(line: JsonObject, field: string) => string} */
  const cell = (line, field) => (line[field] === null ? "–" : `${line[field]}${/save/i.test(field) ? "+" : ""}`);
  const rows = lines.map((line) => [`${line.count} × ${line.name}`, ...columns.map(([, field]) => cell(line, field))]);
  return rows.length > 0 && table(`Models of ${name}`, ["Model", ...columns.map(([head]) => head)], rows);
}

/** @type {(unit: Profile, name?: string) => Child} */
function meleeWeapons({ meleeWeapons }, name) {
  const rows = meleeWeapons.map(
    ({ name, count, strength, strengthMultiplier: times, strengthBonus: plus, ap, specialRules }) => {
      const change = `${times > 1 ? `×${times}` : ""}${plus > 0 ? "+" : ""}${plus || ""}`;
      return {
        cells: [`${count} × ${name}`, strength ?? (change || "User"), ap ?? "–"],
        note: specialRules.join(", "),
      };
    },
  );
  return rows.length > 0 && notedTable(`Melee weapons of ${name}`, ["Melee weapon", "S", "AP"], rows);
}

/** @param {Profile} unit */
function specialRules({ unitTypes, specialRules, statLines }) {
  const own = statLines.flatMap((line) => line.specialRules.map((rule) => `${rule} (${line.name})`));
  const rules = [...specialRules, ...own];
  return h(
    "p.hint",
    h("strong", unitTypes.map(words).join(", ")),
    unitTypes.length > 0 && rules.length > 0 && " · ",
    rules.join(", "),
  );
}

/** @typedef {Api["ArmyWeapon"] & Partial<Api["ConvertedWeapon"]>} Weapon */

/** @param {{ name?: string, weapons: Weapon[], gunnery: Api["GunneryAtRate"][] }} unit */
function weapons({ name, weapons, gunnery }) {
  const firing = weapons.flatMap((weapon) => weapon.shots ?? []).filter((each) => each.shortRangeShots !== "0");
  const rates = [...new Set(firing.map((each) => each.rate))];
  const rows = weapons.map((weapon) => ({
    cells: [
      `${weapon.count} × ${weapon.name}`,
      rangeText(weapon.range) + (weapon.effectiveRange ? "\u2060+" : ""),
      weapon.strength ?? "–",
      weapon.ap ?? "–",
      ...rates.map((rate) => shots(weapon.shots?.find((each) => each.rate === rate))),
    ],
    note: weapon.type,
  }));
  const atFullSkill = rates.map((rate) => gunnery.find((each) => each.rate === rate)?.weaponsAtFullSkill ?? "All");
  if (gunnery.length) rows.push({ cells: ["Weapons at full skill", "", "", "", ...atFullSkill], note: "" });
  const heads = ["Weapon", "Range", "S", "AP", ...rates.map(words)];
  return weapons.length > 0 && notedTable(`Weapons of ${name}`, heads, rows);
}

/** @param {Api["ShotsAtRate"] | undefined} fire */
function shots(fire) {
  if (!fire) return "?";
  const [near, far] = [fire.shortRangeShots, fire.shots].map((count) => (count === "0" ? "–" : count));
  return (near === far ? far : `${near}/${far}`) + (fire.snapShots ? " snap" : "");
}
