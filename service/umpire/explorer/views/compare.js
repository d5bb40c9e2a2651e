// Every unit of one army against every unit of another, as a heat map.

import { remembered } from "../forms/form.js";
import { armyPicker, rosterZone } from "../forms/roster.js";
import { odds, post } from "../lib/api.js";
import { addArmy, pairing, readingOf, savedArmies } from "../lib/armies.js";
import { button, debounced, fill, h, segmented, table } from "../lib/dom.js";
import { href } from "../lib/router.js";
import { operationNamed } from "../lib/rulesets.js";
import { draft, keep } from "../lib/storage.js";
import { percent, rounded } from "../lib/words.js";
import { ATTACKS } from "../parts/attack/screen.js";
import { openDialog } from "../parts/dialog.js";
import { chosenBook, heading } from "../parts/heading.js";
import { notApplied, trouble } from "../parts/notices.js";
import { attackOdds } from "../parts/odds.js";

/** @typedef {Api["Comparison"]["cells"][0]} Cell */

const MEASURES = new Map([
  ["pointsDestroyed", "Points destroyed"],
  ["pointsPer100", "Points for each 100"],
  ["casualties", "Casualties"],
  ["destroyChance", "Chance to destroy"],
]);
const SHADES = 4;

/** @param {Route} route */
export async function show(route) {
  const { book, picker } = await chosenBook(route, "shooting");
  const [pickers, result, typed] = [h("div.stack"), h("div.stack.odds"), draft("compare")];
  /** @type {(name: string, label: string, schema: JsonObject, value: Json) => Control} */
  const ask = (name, label, schema, value) =>
    remembered(typed, name, { label, schema, root: {}, book, required: true, value });
  const distance = ask("distance", "Distance", { type: "number", minimum: 0 }, 12);
  const measure = ask(
    "measure",
    "Show",
    { enum: [...MEASURES.keys()], optionNames: MEASURES, default: "pointsDestroyed" },
    undefined,
  );
  const names = Object.keys(ATTACKS);
  /** @type {{ operation?: number, swapped?: boolean }} */
  const choices = typed.get()?.choices ?? {};
  /** @type {Api["Comparison"] | undefined} */
  let compared;
  let latest = 0;

  /** @param {typeof choices} changes */
  function choose(changes) {
    typed.set({ ...typed.get(), choices: Object.assign(choices, changes) });
    compare();
  }

  /** @type {(side: number, id: string) => void} */
  function pair(side, id) {
    keep("pairing", pairing().with(side, id));
    compare();
  }

  async function compare() {
    const [turn, side, operation] = [++latest, choices.swapped ? 1 : 0, names[choices.operation ?? 0]];
    const ids = [pairing()[side], pairing()[1 - side]];
    const swap = button("⇄", () => choose({ swapped: !side }), { "aria-label": "Swap the armies" });
    /** @param {File} file */
    const add = (file) =>
      addArmy(book, file).then(
        ({ id }) => pair(ids[0] ? 1 - side : side, id),
        (error) => fill(result, trouble(error)),
      );
    fill(
      pickers,
      savedArmies().length > 0 &&
        h(
          "div.armies",
          armyPicker("Attacking army", ids[0], (id) => pair(side, id), "Choose…"),
          swap,
          armyPicker("Target army", ids[1], (id) => pair(1 - side, id), "Standard targets"),
        ),
    );
    fill(more, savedArmies().length < 2 && rosterZone(add));
    distance.node.hidden = operation !== "shooting";
    settings.hidden = !ids[0];
    if (!ids[0]) return fill(result, h("p.hint", "Choose the attacking army."));
    result.setAttribute("aria-busy", "true");
    if (!compared) fill(result, h("p.hint", "Working out every pair…"));
    try {
      const [attacker, defender] = await Promise.all(
        ids.map(async (id) => (id ? (await readingOf(book, id)).army : undefined)),
      );
      const range = operation === "shooting" ? (distance.read() ?? null) : undefined;
      if (range === null) throw new Error("Give the distance.");
      const answer = await post("v1/compare", { ruleset: book.name, attacker, defender, operation, distance: range });
      if (turn !== latest) return;
      compared = answer;
      draw();
    } catch (error) {
      if (turn !== latest) return;
      compared = undefined;
      fill(result, trouble(error));
    }
    result.removeAttribute("aria-busy");
  }

  const draw = () => compared && fill(result, heatMap(book, compared, measure.read()));
  const kinds = segmented("Attack", Object.values(ATTACKS), choices.operation ?? 0, (operation) =>
    choose({ operation }),
  );
  const [settings, more] = [
    h("div.stack.unprinted", kinds, h("div.fields.pairs", measure.node, distance.node)),
    h("div"),
  ];
  distance.node.addEventListener("input", debounced(compare));
  measure.node.addEventListener("input", draw);
  compare();
  return [heading("Compare", "", picker), pickers, settings, result, more];
}

/** The number says it all. The shade, from light to dark, only helps the eye. @type {(book: Book, compared: Api["Comparison"], measure: string) => Child} */
function heatMap(book, { attackers, targets, cells, operation }, measure) {
  /** @type {(cell: JsonObject) => number | null} */
  const figureOf = (cell) => cell[measure];
  const most = Math.max(...cells.map((cell) => figureOf(cell) ?? 0));
  /** @param {number} figure */
  const shown = (figure) =>
    measure === "destroyChance"
      ? `${Math.round(figure * 100)}%`
      : measure === "casualties"
        ? figure.toFixed(1)
        : Math.round(figure);
  const rows = attackers.map((attacker, row) => [
    h("span", attacker.name),
    ...targets.map((target, column) => {
      const cell = cells[row * targets.length + column];
      const [figure, title] = [figureOf(cell), `${attacker.name} against ${target.name}`];
      const text = figure === null ? "–" : `${shown(figure)}${cell.notApplied.length ? "*" : ""}`;
      const shade = figure ? Math.round((figure / most) * SHADES) : 0;
      const onclick = () => openCell(book, operation, title, cell);
      return h("button", { type: "button", "data-shade": shade, "aria-label": `${text}: ${title}`, onclick }, text);
    }),
  ]);
  const heads = [MEASURES.get(measure), ...targets.map(({ name }) => h("span", name))];
  const situation =
    operation === "shooting"
      ? "The attacker stands still, and the target is in the open."
      : "The attacker has charged.";
  const starred = cells.some((cell) => cell.notApplied.length) && " A * means that some rules were not applied.";
  return [
    h("div.heat", table("Attackers against targets", heads, rows)),
    h("p.hint", `Averages for one attack. Darker is more. ${situation}`, starred, " Tap a cell for its odds."),
  ];
}

/** @type {(book: Book, operation: string, title: string, cell: Cell) => Promise<void>} */
async function openCell(book, operation, title, { input, reason, pointsDestroyed, destroyChance, notApplied: left }) {
  if (!input) return openDialog(ATTACKS[operation], title, h("p", reason));
  const chances = h("div.stack", notApplied(left));
  const summary = h(
    "p",
    `${rounded(pointsDestroyed ?? 0)} points destroyed on average, with a ${percent(destroyChance ?? 0)} chance to destroy it.`,
  );
  const link = h(
    "a.button",
    { href: href(["resolve", book.name, operation], { input: JSON.stringify(input) }) },
    "Change or roll it",
  );
  openDialog(ATTACKS[operation], title, [summary, chances], link);
  try {
    const [counted, { outcomeSchema }] = await Promise.all([
      odds(operation, book.name, input),
      operationNamed(book.name, operation),
    ]);
    fill(chances, attackOdds(counted, outcomeSchema));
  } catch (error) {
    chances.append(trouble(error));
  }
}
