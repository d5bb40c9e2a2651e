// What each stratagem is worth to each of two armies.

import { post } from "../../lib/api.js";
import { fill, folded, h, joined } from "../../lib/dom.js";
import { draft } from "../../lib/storage.js";

/** @typedef {{ player: string, items: Record<string, { points: number | null, basis: string }> }[]} Worth */

/**
 * The server takes some seconds over it, so the answer is kept under `key`, which stands for the two armies.
 * @type {(book: Book, players: string[], key: string, armies: () => Promise<Json[]>) => Promise<Worth>}
 */
export async function worthOf(book, players, key, armies) {
  const kept = draft(`worth:${book.ruleset.digest}:${key}`);
  if (!kept.get()) {
    const both = await armies();
    const found = [];
    for (const [army, opponent] of [both, both.toReversed()]) {
      /** @type {{ items: JsonObject[] }} */
      const { items } = await post("v1/stratagem-worth", { ruleset: book.name, army, opponent });
      found.push(
        Object.fromEntries(items.map((item) => [item.stratagem, { points: item.pointsPerUse, basis: item.basis }])),
      );
    }
    kept.set(found);
  }
  return players.map((player, index) => ({ player, items: kept.get()[index] }));
}

/**
 * A line that fills itself in. `explained` adds how each figure was reached, or why there is none.
 * @type {(worth: Promise<Worth> | undefined, id: string, explained?: boolean) => HTMLElement}
 */
export function worthLine(worth, id, explained) {
  const node = h("div.worth", worth && explained && h("p.hint", "Working out its worth…"));
  /** @param {Worth} sides */
  function show(sides) {
    const figures = sides.flatMap(({ player, items }) =>
      items[id]?.points == null ? [] : h("span", h("b", Math.round(items[id].points)), ` to ${player}`),
    );
    const line = figures.length ? ["Points a use: ", joined(figures)] : explained && "No figure for its worth";
    const reasons = sides.map(({ player, items }) => h("p.hint", h("strong", `${player}: `), items[id]?.basis));
    fill(node, explained ? folded(line, h("div.stack", reasons)) : line);
  }
  worth?.then(show, (error) => fill(node, explained && h("p.hint", `Its worth is not known. ${error.message}`)));
  return node;
}
