// What a result means at the table, in a sentence or two.

import { h } from "../lib/dom.js";
import { counted, sentence, words } from "../lib/words.js";
import { outcomeOf } from "./facts.js";
import { notApplied } from "./notices.js";

/** @param {Pick<Api["Due"], "operation" | "input" | "rule">} due */
export function dueName({ operation, input, rule }) {
  if (operation === "rule-roll") return `${words(rule.replace(/.*\//, ""))} roll`;
  if (operation === "force-morale") return "Force morale roll";
  const { test } = /** @type {JsonObject} */ (input);
  return operation === "leadership" && test ? `${words(test)} test` : words(operation);
}

/** What there is to do `next` comes before the figures. @type {(book: Book, resolution: Api["Resolution"], next: Child) => Child} */
export function answer(book, resolution, next) {
  const { operation, input, outcome } = /** @type {JsonObject} */ (resolution);
  // A vehicle is damaged, and is never a casualty.
  const { casualties: _, ...ofVehicle } = outcome;
  const shown = operation === "shooting" && input.target.armour ? ofVehicle : outcome;
  return [
    h("p.answer", { role: "status" }, headline(resolution)),
    notApplied(outcome.notApplied),
    next,
    outcomeOf(book, { ...shown, notApplied: null }),
  ];
}

/** @param {Api["Resolution"]} resolution */
export function headline(resolution) {
  const { operation, input, outcome, trail } = /** @type {JsonObject} */ (resolution);
  const said = SAYINGS[operation]?.(input, outcome) ?? [trail.findLast(isConclusion)?.text];
  /** @type {Api["Due"][]} */
  const due = outcome.due ?? [];
  return [...said, ...new Set(due.map((each) => `${dueName(each)} ${each.optional ? "allowed" : "due"}.`))]
    .filter(Boolean)
    .join(" ");
}

/** @param {Api["Step"]} step */
const isConclusion = ({ kind }) => !["DUE", "NOT_APPLIED", "NOT_CHECKED"].includes(kind);

/** @type {Record<string, (input: JsonObject, outcome: Json) => (string | false)[]>} */
const SAYINGS = {
  shooting: (input, outcome) => [...volley(input, outcome), ...aftermath(outcome)],
  "close-combat": combat,
};

/** Whether an operation's headline is more than a line of its trail. @param {string} operation */
export const isSaid = (operation) => operation in SAYINGS;

/** @type {(input: JsonObject, outcome: Api["ShootingOutcome"]) => (string | false)[]} */
function volley({ target }, outcome) {
  const { shots, casualties, losses, destroyed, shock, pinned, leaderKilled, leaderWounds, hullPointsLost } = outcome;
  if (!shots) return ["Nothing can fire."];
  if (target.armour) {
    if (destroyed) return [outcome.damage.includes("EXPLODES") ? "Destroyed: it explodes." : "Destroyed."];
    const harm = [damageOf(outcome.damage), hullPointsLost > 0 && `${counted(hullPointsLost, "hull point")} lost.`];
    return harm.some(Boolean) ? harm : ["No damage."];
  }
  const wounded = losses.some((group, index) => group.woundsLost > 0 && index < (target.groups?.length || 1));
  return [
    casualties ? `Remove ${counted(casualties, "model")}${byGroup(target.groups, losses)}.` : "No casualties.",
    destroyed && "The unit is wiped out.",
    !destroyed && leaderKilled && "The leader is among them.",
    !leaderKilled && leaderWounds > 0 && `The leader loses ${counted(leaderWounds, "wound")}.`,
    wounded &&
      outcome.unsavedWounds > 0 &&
      `One model has lost ${counted(Math.max(...losses.map((each) => each.woundsLost)), "wound")}.`,
    !destroyed && shock > 0 && `Add ${shock} shock.`,
    !destroyed && pinned && "It is pinned.",
  ];
}

/** @type {(input: JsonObject, outcome: Json) => (string | false)[]} */
function combat(input, outcome) {
  const [attacker, defender] = ["attacker", "defender"].map((side) => input[side].name ?? `the ${side}`);
  const winner = outcome.attackerWins ? attacker : outcome.defenderWins && defender;
  /** @type {(side: string, name: string, blows: Api["BlowsTaken"]) => (string | false)[]} */
  const harm = (side, name, { losses, damage }) => {
    const [lost, wounds, shock] = ["Casualties", "WoundsLost", "Shock"].map((each) => outcome[side + each]);
    const done = [
      outcome[`${side}Destroyed`]
        ? "destroyed"
        : lost && `remove ${counted(lost, "model")}${byGroup(input[side].groups, losses)}`,
      !lost && wounds && !input[side].vehicle && `${counted(wounds, "wound")} lost`,
      !lost && damage.map(words).join(", ").toLowerCase(),
      shock && `add ${shock} shock`,
    ].filter(Boolean);
    return [done.length > 0 && `${sentence(name)}: ${done.join(", ")}.`];
  };
  return [
    winner ? `Won by ${winner}${outcome.margin ? `, by ${outcome.margin}` : ""}.` : "A draw.",
    ...harm("defender", defender, outcome.onDefender),
    ...harm("attacker", attacker, outcome.onAttacker),
    outcome.loserBreaks && "The loser breaks.",
    outcome.fallBack > 0 && `${winner ? "The loser falls" : "Both fall"} back ${outcome.fallBack}″.`,
  ];
}

/** @type {(outcome: Api["ShootingOutcome"]) => (string | false)[]} */
const aftermath = ({ inflicted = [], destroyed, gunsLost, firerWounds }) => [
  !destroyed && damageOf(inflicted.filter((state) => state !== "PENETRATED")),
  gunsLost ? `${counted(gunsLost, "gun")} destroyed.` : false,
  firerWounds ? `Overheating costs the firer ${counted(firerWounds, "wound")}.` : false,
];

/** @param {string[]} damage */
const damageOf = (damage) => damage.map((code) => `${words(code)}.`).join(" ");

/** Which models, where a unit has several kinds. @type {(groups: Json, losses: Api["GroupLosses"][]) => string} */
function byGroup(groups, losses) {
  if (!(groups?.length > 1)) return "";
  const named = losses
    .slice(0, groups.length)
    .flatMap(({ casualties }, index) =>
      casualties ? `${casualties} × ${groups[index].name ?? `group ${index + 1}`}` : [],
    );
  return named.length ? ` (${named.join(", ")})` : "";
}
