// Where a match stands.

import { folded, h, joined } from "../../lib/dom.js";
import { words } from "../../lib/words.js";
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
      mayhem && mayhemSide(book, { ...mayhem, pool: state.turn ? null : mayhem.pool }),
      coc && cocSide(book, coc, state.turn),
    ),
  );

/** @type {(book: Book, side: Api["MayhemSide"]) => Child} */
function mayhemSide(book, { pool, stratagems, secrets }) {
  const held = stratagems.map(({ id, inForce, spent }) => [
    recordLink(book, id),
    (!inForce || spent) && [" ", tag(inForce ? "Spent" : "Not in force")],
  ]);
  const noted = secrets.map(({ terrain, turn }) =>
    terrain ? folded("What is noted", h("p", `${terrain}, turn ${turn}`)) : h("p.hint", "A secret is noted."),
  );
  return [pool !== null && h("p", h("strong.figure", pool), " points"), h("p", joined(held)), noted];
}

/** @type {(book: Book, side: Api["CocSide"], turn: number) => Child} */
function cocSide(book, side, turn) {
  const { forceMorale, commandDice, commandDiceLost, pips, chainOfCommandDice, castingPool, dispelPool } = side;
  const { supportPoints, freeMarkers, jumpOffPoints } = side;
  const counts = turn ? { chainOfCommandDice, castingPool, dispelPool } : { supportPoints, freeMarkers, jumpOffPoints };
  const held = Object.fromEntries(Object.entries(counts).filter(([, count]) => count));
  return [
    forceMorale !== null && h("p", h("strong.figure", forceMorale), " morale"),
    facts(book, { commandDice: commandDice - commandDiceLost, pips, ...held }),
  ];
}

/** What lies on the baize. @type {(book: Book, state: Api["MatchState"], worth: import("../auction/lot.js").Worth) => Child} */
export function baize(book, { mayhem, coc, proposal }, worth) {
  const lot = mayhem?.auction?.lot;
  return [
    proposal && h("p.notice.warn", proposal.text),
    lot && h("div.tray", lotOnSale(book, lot, worth)),
    coc &&
      coc.commandRoll.length > 0 &&
      h("div.tray.slim", commandRoll(coc.commandRoll, without(coc.commandRoll, coc.unspentDice) ?? [])),
  ];
}

/** @type {(book: Book, state: Api["MatchState"]) => Child} */
export function mission(book, { mayhem, coc }) {
  const id = mayhem?.mission?.mission;
  const name = mayhem?.mission
    ? id
      ? recordLink(book, id.toLowerCase().replaceAll("_", "-"))
      : mayhem.mission.name
    : coc?.scenario && words(coc.scenario);
  return name && h("p", h("strong", mayhem ? "Mission: " : "Scenario: "), name);
}
