// An army's sheet: a card for each unit, to keep beside the table. A game that converts units adds what they become.

import { h, lazilyFolded, notedTable, table } from "../../lib/dom.js";
import { counted, rangeText, unitNames, words } from "../../lib/words.js";
import { dice } from "../../parts/dice.js";
import { tag } from "../../parts/notices.js";
import { trail } from "../../parts/trail.js";

const KEY =
  "Shots are for one weapon; 2/1 is at short and at long range. A weapon marked + can fire beyond its range, at a penalty.";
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

/** @type {(book: Book, army: Api["Army"], conversion?: Api["Resolution"]) => Child} */
export function sheet(book, army, conversion) {
  const converted = /** @type {Api["ConvertArmyOutcome"] | undefined} */ (conversion?.outcome)?.units;
  const names = unitNames(army.units);
  const cards = army.units.map((unit) => {
    const becomes = converted?.find(({ unitId }) => unitId === unit.id);
    const kind = `${words(becomes?.kind ?? unit.role)} · ${counted(unit.points, "pt")}`;
    return h(
      "article.panel.unit",
      h("div.spread", h("h3", names.get(unit.id)), tag(kind)),
      becomes && orders(becomes, names),
      statLines(unit),
      weapons({ gunnery: [], ...(becomes ?? unit), name: names.get(unit.id) }),
      meleeWeapons(unit, names.get(unit.id)),
      specialRules(unit),
      warnings(army.warnings.filter(({ unitId }) => unitId === unit.id)),
    );
  });
  return h(
    "section.stack.reference",
    h("h2", `Army sheet for ${book.ruleset.name}`),
    warnings(army.warnings.filter(({ unitId }) => !names.has(unitId ?? ""))),
    h("div.charts", cards),
    conversion && h("p.hint", KEY),
    conversion &&
      h(
        "div.unprinted",
        lazilyFolded("How each unit was converted", () => trail(book, conversion.trail)),
      ),
  );
}

/** What the file left unclear. @param {Api["Army"]["warnings"]} found */
function warnings(found) {
  const items = found.map(({ unit, message }) => h("li", message.replace(`${unit}: `, "")));
  return items.length > 0 && h("ul.warnings", { "aria-label": "Warnings" }, items);
}

/** @type {(unit: Api["ConvertedUnit"], names: Map<string, string>) => Child} */
function orders(unit, names) {
  const { teams, juniorLeader, deploysWith, deployment } = unit;
  const activation = unit.activation.map((way) => h("span.cluster", dice(way.dice[0] ?? []), words(way.kind)));
  const notes = [
    teams.length > 0 && `Models: ${teams.join(" + ")}`,
    juniorLeader && `Led by ${juniorLeader}`,
    deploysWith
      ? `Deploys with ${names.get(deploysWith)}`
      : deployment.length > 0 && `Deploys: ${deployment.map(words).join(", ").toLowerCase()}`,
  ];
  return [h("div.cluster", activation), h("p.hint", notes.filter(Boolean).join(" · ")), moves(unit)];
}

/** @param {Api["ArmyUnit"]} unit */
function statLines({ name, statLines }) {
  const lines = /** @type {JsonObject[]} */ (statLines);
  const columns = Object.entries(STATS).filter(([, field]) => lines.some((line) => line[field] !== null));
  /** @type {(line: JsonObject, field: string) => string} */
  const cell = (line, field) => (line[field] === null ? "–" : `${line[field]}${/save/i.test(field) ? "+" : ""}`);
  const rows = lines.map((line) => [`${line.count} × ${line.name}`, ...columns.map(([, field]) => cell(line, field))]);
  return rows.length > 0 && table(`Models of ${name}`, ["Model", ...columns.map(([head]) => head)], rows);
}

/** @type {(unit: Api["ArmyUnit"], name?: string) => Child} */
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

/** @param {Api["ArmyUnit"]} unit */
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

/** @param {Api["ConvertedUnit"]} unit */
function moves({ movement, turboBoost, assaultMove }) {
  const rolls = [...movement, { rate: "turboBoost", roll: turboBoost }, { rate: "assaultMove", roll: assaultMove }];
  const items = rolls
    .filter(({ roll }) => roll && roll !== "0")
    .map(({ rate, roll }) => h("div", h("dt", words(rate)), h("dd", `${roll}″`)));
  return items.length > 0 && h("dl.moves", items);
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
