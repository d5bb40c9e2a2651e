// An army's sheet: a card for each unit, to keep beside the table. A game that converts units adds what they become.

import { h, lazilyFolded } from "../../lib/dom.js";
import { counted, unitNames, words } from "../../lib/words.js";
import { dice } from "../../parts/dice.js";
import { tag } from "../../parts/notices.js";
import { profileTables } from "../../parts/profile.js";
import { trail } from "../../parts/trail.js";

const KEY =
  "Shots are for one weapon; 2/1 is at short and at long range. A weapon marked + can fire beyond its range, at a penalty.";
/** @typedef {{ unitId: string, reminders: string[], unknown: string[] }} RuleCoverage */

/** @type {(book: Book, army: Api["Army"], coverage: RuleCoverage[], conversion?: Api["Resolution"]) => Child} */
export function sheet(book, army, coverage, conversion) {
  const converted = /** @type {Api["ConvertArmyOutcome"] | undefined} */ (conversion?.outcome)?.units;
  const names = unitNames(army.units);
  const cards = army.units.map((unit) => {
    const becomes = converted?.find(({ unitId }) => unitId === unit.id);
    const kind = `${words(becomes?.kind ?? unit.role)} · ${counted(unit.points, "pt")}`;
    return h(
      "article.panel.unit",
      h("div.spread", h("h3", names.get(unit.id)), tag(kind)),
      becomes && orders(becomes, names),
      profileTables(names.get(unit.id) ?? unit.name, unit, becomes),
      coverage.filter(({ unitId }) => unitId === unit.id).map(unplayed),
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

/** @param {RuleCoverage} rules */
const unplayed = ({ reminders, unknown }) => [
  reminders.length > 0 && h("p.hint", h("strong", "Left to the players: "), reminders.join(", ")),
  unknown.length > 0 && h("p.hint", h("strong", "Unknown to Umpire: "), unknown.join(", ")),
];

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

/** @param {Api["ConvertedUnit"]} unit */
function moves({ movement, turboBoost, assaultMove }) {
  const rolls = [...movement, { rate: "turboBoost", roll: turboBoost }, { rate: "assaultMove", roll: assaultMove }];
  const items = rolls
    .filter(({ roll }) => roll && roll !== "0")
    .map(({ rate, roll }) => h("div", h("dt", words(rate)), h("dd", `${roll}″`)));
  return items.length > 0 && h("dl.moves", items);
}
