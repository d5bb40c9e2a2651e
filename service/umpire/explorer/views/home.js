// The front page: one real roll, counted, explained and checked.

import { odds, resolve, verify } from "../lib/api.js";
import { button, fill, h, one, panel } from "../lib/dom.js";
import { href } from "../lib/router.js";
import { openBook, operationNamed, playable } from "../lib/rulesets.js";

import { dice } from "../parts/dice.js";
import { outcomeOf } from "../parts/facts.js";
import { trouble } from "../parts/notices.js";
import { oddsCharts } from "../parts/odds.js";
import { trail } from "../parts/trail.js";
import { verdictStamp } from "../parts/verdict.js";
import { documentLinks } from "./reference.js";

const FIRERS = 3;
const DOORS = [
  ["attack", "Attack", "Tap your unit, tap its target, see the odds and roll."],
  ["match", "Match", "A whole game, step by step, on two phones or on one."],
  ["rules", "Rules", "Look up a stratagem, a table or a ruling, and see where it comes from."],
  ["resolve", "Resolve", "See the odds of anything, then roll it, or tap in your own dice."],
  ["auction", "Auction", "Bid for stratagems, passing one phone across the table."],
  ["command", "Command dice", "Roll for the phase, and see every way to spend it."],
  ["army", "Army", "Save a roster on this device, check it, and print its sheet."],
  ["compare", "Compare", "See what in your list kills what in theirs."],
  ["verify", "Verify", "Replay a receipt or a whole match that somebody sent you."],
];

export async function show() {
  const rulesets = await playable();
  const thrown = h("div.thrown-dice", { "aria-hidden": "true" });
  const demonstration = h("div.demonstration");
  demonstrate(rulesets[0].id, thrown, demonstration).catch((error) => fill(demonstration, trouble(error)));
  return [
    h(
      "section.hero.tray",
      h(
        "div.stack",
        h("h1", "Plays the rules. ", h("br"), "Shows its working. ", h("br"), h("em", "Proves it.")),
        h("p", "A referee for your tabletop, which knows every die and modifier and the rule behind it."),
        h("div.cluster", ...rulesets.map(({ id, name }) => h("a.button", { href: href(["rules", id]) }, name))),
      ),
      thrown,
    ),
    h("h2", "At the table"),
    h("div.cards.doors", DOORS.map(door)),
    demonstration,
    panel(
      "For developers",
      h("p", "This page uses only the public API, in REST or GraphQL."),
      h("div.cluster", h("a.button", { href: "#/api" }, "REST reference and GraphQL"), documentLinks()),
    ),
  ];
}

/** @param {string[]} door */
function door([view, title, text]) {
  const icon = one("header").querySelector(`[href="#/${view}"] svg`)?.cloneNode(true);
  return h("article.card", icon, h("h3", h("a.whole", { href: href([view]) }, title)), h("p", text));
}

/** @type {(ruleset: string, thrown: HTMLElement, holder: HTMLElement) => Promise<void>} */
async function demonstrate(ruleset, thrown, holder) {
  const [book, operation] = await Promise.all([openBook(ruleset), operationNamed(ruleset, "shooting")]);
  const example = /** @type {Json} */ (operation.examples[0].input);
  const weapon = { ...example.weapons[0], count: FIRERS };
  const input = { ...example, weapons: [weapon] };
  const [working, proof] = [h("div.stack"), h("div.stack")];

  async function roll() {
    const receipt = await resolve(operation.name, ruleset, input);
    fill(thrown, dice(receipt.dice.faces.slice(0, 5)));
    fill(working, outcomeOf(book, receipt.outcome ?? {}), trail(book, receipt.trail));
    fill(proof, proofOf(receipt));
  }

  const [counted] = await Promise.all([odds(operation.name, ruleset, input), roll()]);
  const again = () => roll().catch((error) => fill(working, trouble(error)));
  const own = href(["resolve", ruleset, operation.name], { input: JSON.stringify(input) });
  const about = `${FIRERS} models open fire (${weapon.type}) in ${book.ruleset.name}. Each chance is exact. `;
  fill(
    holder,
    panel(
      "1 · The odds",
      h("p", about, h("a", { href: own }, "Try your own")),
      oddsCharts(counted, operation.outcomeSchema),
    ),
    h(
      "section.panel",
      h("div.spread", h("h2", "2 · The roll"), button("Roll again", again, { class: "primary" })),
      working,
    ),
    panel("3 · The proof", proof),
  );
}

/** @param {Api["Resolution"]} receipt */
function proofOf(receipt) {
  const verdict = h("div");
  /** @param {Json} document */
  const check = async (document) => fill(verdict, await verify(document).then(verdictStamp, trouble));
  const forged = { ...receipt, outcome: { ...receipt.outcome, casualties: Number(receipt.outcome?.casualties) + 1 } };
  return [
    h("p", "Every answer is a receipt, which anyone can play again. A forged one fails."),
    h("code.digest", receipt.digest),
    h(
      "div.cluster",
      button("Check it", () => check(receipt)),
      button("Claim an extra casualty", () => check(forged)),
    ),
    verdict,
  ];
}
