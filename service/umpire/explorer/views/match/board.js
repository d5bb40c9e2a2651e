// Where a match stands.

import { h, joined, panel, table } from "../../lib/dom.js";
import { unitNames, words } from "../../lib/words.js";
import { commandRoll, without } from "../../parts/dice.js";
import { facts } from "../../parts/facts.js";
import { tag } from "../../parts/notices.js";
import { recordLink } from "../../parts/record-link.js";
import { lotOnSale } from "../auction/lot.js";

/** @type {(book: Book, state: Api["MatchState"]) => Child} */
export const sides = (book, state) =>
  state.sides.map(({ name, army, mayhem, coc }) =>
    h(
      "section.side",
      { class: name === state.activePlayer ? "acting" : null },
      h("h2", name, " ", name === state.seat && tag("You", "good")),
      army && h("p.hint", army),
      mayhem && mayhemSide(book, mayhem),
      coc && cocSide(book, coc),
    ),
  );

/** @type {(book: Book, side: Api["MayhemSide"]) => Child} */
function mayhemSide(book, { pool, stratagems, secrets }) {
  const held = stratagems.map(({ id, inForce, spent }) => [
    recordLink(book, id),
    (!inForce || spent) && [" ", tag(inForce ? "Spent" : "Not in force")],
  ]);
  const noted = secrets.map(({ terrain, turn }) =>
    h("p.hint", terrain ? `Noted: ${terrain}, turn ${turn}` : "A secret is noted."),
  );
  return [pool !== null && h("p", h("strong.figure", pool), " points"), h("p", joined(held)), noted];
}

/** @type {(book: Book, side: Api["CocSide"]) => Child} */
function cocSide(book, { forceMorale, commandDice, commandDiceLost, pips, ...rest }) {
  const held = Object.fromEntries(Object.entries(rest).filter(([, count]) => count));
  return [
    forceMorale !== null && h("p", h("strong.figure", forceMorale), " morale"),
    facts(book, { commandDice: commandDice - commandDiceLost, pips, ...held }),
  ];
}

/** What lies on the baize. @type {(book: Book, state: Api["MatchState"]) => Child} */
export function board(book, { mayhem, coc, proposal, seed }) {
  const lot = mayhem?.auction?.lot;
  return [
    lot && lotOnSale(book, lot, undefined),
    coc && coc.commandRoll.length > 0 && commandRoll(coc.commandRoll, without(coc.commandRoll, coc.unspentDice) ?? []),
    proposal && h("p.notice.warn", proposal.text),
    seed && h("p", "The seed was ", h("code", seed)),
  ];
}

/** @param {Api["MatchState"]} state */
export function units({ sides }) {
  return sides
    .filter((side) => side.units.length)
    .map((side) => {
      const names = unitNames(side.units);
      const rows = side.units.map((unit) => [
        names.get(unit.id),
        `${unit.models}/${unit.startingModels}`,
        unit.shock,
        condition(unit),
      ]);
      return panel(`${side.name}'s units`, table(`${side.name}'s units`, ["Unit", "Models", "Shock", "State"], rows));
    });
}

/** @param {Api["MatchUnit"]} unit */
function condition({ models, startingModels, deployed, pinned, broken, rallied, acted }) {
  if (startingModels && !models) return tag("Lost", "bad");
  return h(
    "span.cluster",
    !deployed && tag("Off table"),
    pinned && tag("Pinned", "warn"),
    broken && tag(rallied ? "Rallied" : "Broken", "bad"),
    acted.map((operation) => tag(words(operation), "good")),
  );
}
