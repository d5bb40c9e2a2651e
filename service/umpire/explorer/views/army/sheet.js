// The reference sheet: a card for each converted unit, to keep beside the table.

import { button, h, lazilyFolded, notedTable } from "../../lib/dom.js";
import { unitNames, words } from "../../lib/words.js";
import { dice } from "../../parts/dice.js";
import { tag } from "../../parts/notices.js";
import { trail } from "../../parts/trail.js";

// How the API writes a range with no limit.
const UNLIMITED = 10_000;
const KEY =
  "Shots are for one weapon; 2/1 is at short and at long range. A weapon marked + can fire beyond its range, at a penalty.";

/** @type {(book: Book, army: Api["Army"], resolution: Api["Resolution"]) => Child} */
export function sheet(book, army, resolution) {
  const { units } = /** @type {Api["ConvertArmyOutcome"]} */ (resolution.outcome);
  const names = unitNames(army.units);
  return h(
    "section.stack.reference",
    h(
      "div.spread",
      h("h2", `${army.name}: reference sheet`),
      button("Print", () => print(), { class: "primary" }),
    ),
    h("div.charts", ...units.map((unit) => unitCard(unit, names))),
    h("p.hint", KEY),
    h(
      "div.unprinted",
      lazilyFolded("How each unit was converted", () => trail(book, resolution.trail)),
    ),
  );
}

/** @type {(unit: Api["ConvertedUnit"], names: Map<string, string>) => Child} */
function unitCard(unit, names) {
  const { teams, juniorLeader, deploysWith, deployment } = unit;
  const activation = unit.activation.map((way) => h("span.cluster", dice(way.dice[0] ?? []), words(way.kind)));
  const notes = [
    teams.length > 0 && `Models: ${teams.join(" + ")}`,
    juniorLeader && `Led by ${juniorLeader}`,
    deploysWith
      ? `Deploys with ${names.get(deploysWith)}`
      : deployment.length > 0 && `Deploys: ${deployment.map(words).join(", ").toLowerCase()}`,
  ];
  return h(
    "article.panel.unit",
    h("div.spread", h("h3", names.get(unit.unitId)), tag(words(unit.kind))),
    h("div.cluster", activation),
    h("p.hint", notes.filter(Boolean).join(" · ")),
    moves(unit),
    weapons(unit),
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

/** @param {Api["ConvertedUnit"]} unit */
function weapons({ name, weapons, gunnery }) {
  const firing = weapons.flatMap((weapon) => weapon.shots).filter((each) => each.shortRangeShots !== "0");
  const rates = [...new Set(firing.map((each) => each.rate))];
  const rows = weapons.map((weapon) => ({
    cells: [
      `${weapon.count} × ${weapon.name}`,
      range(weapon),
      weapon.strength ?? "–",
      weapon.ap ?? "–",
      ...rates.map((rate) => shots(weapon.shots.find((each) => each.rate === rate))),
    ],
    note: weapon.type,
  }));
  const atFullSkill = rates.map((rate) => gunnery.find((each) => each.rate === rate)?.weaponsAtFullSkill ?? "All");
  if (gunnery.length) rows.push({ cells: ["Weapons at full skill", "", "", "", ...atFullSkill], note: "" });
  const heads = ["Weapon", "Range", "S", "AP", ...rates.map(words)];
  return weapons.length > 0 && notedTable(`Weapons of ${name}`, heads, rows);
}

/** @param {Api["ConvertedWeapon"]} weapon */
function range({ range, effectiveRange }) {
  if (range === null) return "–";
  return range === UNLIMITED ? "Any" : `${range}″${effectiveRange ? "\u2060+" : ""}`;
}

/** @param {Api["ShotsAtRate"] | undefined} fire */
function shots(fire) {
  if (!fire) return "?";
  const [near, far] = [fire.shortRangeShots, fire.shots].map((count) => (count === "0" ? "–" : count));
  return (near === far ? far : `${near}/${far}`) + (fire.snapShots ? " snap" : "");
}
