// Before the first bid: the players, and the pool that the rules give each.

import { formOf, partsOf, remembered, submitButton } from "../../forms/form.js";
import { grouped } from "../../forms/frame.js";
import { forbidden, resolve } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { operationNamed } from "../../lib/rulesets.js";
import { draft } from "../../lib/storage.js";

const PLACES = ["First player", "Second player"];

/** @type {(book: Book, start: (input: Json) => Promise<void>) => Promise<Child>} */
export async function setUp(book, start) {
  const budget = await operationNamed(book.name, "budget");
  const typed = draft("auction:set-up");
  let asked = 0;
  /** @type {(label: string, schema: JsonObject, value?: Json) => Control} */
  const ask = (label, schema, value) =>
    remembered(typed, String(asked++), { label, schema, root: {}, book, required: false, value });
  const whole = { type: "integer", minimum: 0 };
  const points = ask("Points", { ...whole, description: "The size of each army." }, budget.examples[0]?.input.points);
  const first = ask("First to nominate", { enum: ["Roll off", ...PLACES], default: "Roll off" });
  const players = PLACES.map((label, index) => {
    const name = ask("Name", { default: `Player ${index + 1}` });
    const cost = ask("Formations' cost", { ...whole, default: 0 });
    const { node } = grouped({ label, schema: {} }, h("div.fields.pairs", name.node, cost.node), () => null);
    return { node, name, cost, named: () => name.read() ?? `Player ${index + 1}` };
  });
  let budgeting = players[0];

  async function begin() {
    const bidders = [];
    for (budgeting of players) {
      const cost = budgeting.cost.read();
      const input = { points: points.read(), formationCosts: cost ? [cost] : [] };
      const { outcome, violations } = await resolve("budget", book.name, input);
      if (!outcome) throw forbidden(violations);
      bidders.push({ name: budgeting.named(), pool: outcome.pool });
    }
    await start({ players: bidders, firstNominator: bidders[PLACES.indexOf(first.read())]?.name });
  }

  /** @param {string[]} path */
  const find = ([field, index]) =>
    ({ points, formationCosts: budgeting.cost, players: players[Number(index ?? 1)].name })[field];
  const node = h("div.fields.pairs", points.node, first.node, ...players.map((player) => player.node));
  const form = formOf(
    partsOf(node, () => ({}), find),
    () => begin().catch(form.refuse),
    submitButton("Start the auction"),
  );
  return h("div.panel.narrow", form.node);
}
