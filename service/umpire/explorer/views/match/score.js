// How a match ended.

import { button, h, panel, table } from "../../lib/dom.js";
import { words } from "../../lib/words.js";
import { stamp } from "../../parts/notices.js";
import { trail } from "../../parts/trail.js";

/** `scoring` is the resolution that gave the score, if one did. @type {(book: Book, state: Api["MatchState"], scoring?: Api["Resolution"] | null) => Child} */
export function scoreSheet(book, { result, sides, turn, seed, points }, scoring) {
  if (!result) return null;
  const scores = result.scores ?? [];
  /** @type {(label: string, figure: (side: Api["MatchSide"]) => Child) => Child[][]} */
  const row = (label, figure) =>
    sides.some((side) => figure(side) != null) ? [[label, ...sides.map((side) => figure(side) ?? "–")]] : [];
  /** @type {(label: string, count: (unit: Api["MatchUnit"]) => number[]) => Child[][]} */
  const losses = (label, count) =>
    row(label, ({ units }) => {
      const [lost, had] = [0, 1].map((index) => units.reduce((sum, unit) => sum + count(unit)[index], 0));
      return units.length ? `${lost} of ${had}` : null;
    });
  const rows = [
    ...row(
      "Score",
      ({ name }) => scores.filter(({ player }) => player === name).map(({ score }) => h("b.figure", score))[0],
    ),
    ...row("Army", ({ army }) => army),
    ...row("Force morale", ({ coc }) => coc?.forceMorale),
    ...losses("Units lost", ({ models, startingModels }) => [Number(startingModels > 0 && !models), 1]),
    ...losses("Models lost", ({ models, startingModels }) => [startingModels - models, startingModels]),
  ];
  return panel(
    "Score sheet",
    stamp(
      "good",
      result.winner ? `${result.winner} wins` : scores.length ? "A draw" : "No winner",
      h("p", `${book.ruleset.name}, ${points} points. Ended in turn ${turn}: ${words(result.ending).toLowerCase()}.`),
    ),
    rows.length > 0 && table("Score sheet", ["Player", ...sides.map(({ name }) => name)], rows),
    scoring && trail(book, scoring.trail),
    seed && h("p.hint", "The seed was ", h("code", seed)),
    h(
      "div.cluster",
      button("Print", () => print(), { class: "small" }),
    ),
  );
}
