// Exact odds as charts.

import { button, fill, h, lazilyFolded, table } from "../lib/dom.js";
import { plain } from "../lib/schema.js";
import { percent, rounded, spoken, words } from "../lib/words.js";
import { notApplied } from "./notices.js";

const MOST_COLUMNS = 40;
const MOST_LABELS = 13;
const TOO_RARE_TO_DRAW = 0.0005;

/** The measure to chart first: the one last looked at. */
let preferred = "casualties";

/** @type {(odds: Api["Odds"], outcomeSchema: JsonObject) => Child} */
export const oddsCharts = (odds, outcomeSchema) => [notApplied(odds.notApplied), allMeasures(odds, outcomeSchema)];

/**
 * The odds of an attack in a few lines, with the rest folded under them.
 * @type {(odds: Api["Odds"], outcomeSchema: JsonObject) => Child}
 */
export function attackOdds(odds, outcomeSchema) {
  const measures = Object.fromEntries(odds.measures.map((each) => [each.name, each]));
  /** @type {(name: string, label: string, shown: (mean: number) => string) => Child} */
  const figure = (name, label, shown) =>
    measures[name] && h("div", h("dt", label), h("dd", shown(measures[name].mean)));
  /** @type {typeof figure} */
  const ifAny = (name, label, shown) => measures[name]?.mean > 0 && figure(name, label, shown);
  const atArmour = measures.glancingHits?.mean > 0 || measures.penetratingHits?.mean > 0;
  const figures = [
    figure("shots", "Shots", rounded),
    !atArmour && figure("casualties", "Casualties", rounded),
    ifAny("shock", "Shock", rounded),
    ifAny("penetratingHits", "Penetrating", rounded),
    ifAny("glancingHits", "Glancing", rounded),
    measures.destroyed?.mean >= TOO_RARE_TO_DRAW && figure("destroyed", "Destroyed", percent),
    figure("attackerWins", "Wins", percent),
    figure("defenderWins", "Loses", percent),
    figure("defenderCasualties", "Kills", rounded),
    figure("attackerCasualties", "Losses", rounded),
  ];
  const charted = measures.casualties ?? measures.defenderCasualties;
  return [
    h("dl.averages", figures),
    charted?.chances.length > 1 && histogram(charted),
    notApplied(odds.notApplied),
    lazilyFolded("All the odds", () => h("div.stack", allMeasures(odds, outcomeSchema))),
  ];
}

/** @type {(odds: Api["Odds"], outcomeSchema: JsonObject) => Child} */
function allMeasures({ measures }, outcomeSchema) {
  /** @param {Api["Measure"]} measure */
  const isFlag = ({ name }) => plain(outcomeSchema.properties[name] ?? {}, outcomeSchema).type === "boolean";
  const open = measures.filter((each) => each.chances.length > 1);
  const numbers = open.filter((each) => !isFlag(each));
  const certain = measures
    .filter((each) => each.chances.length === 1 && (each.mean || !open.length))
    .map((each) => `${words(each.name).toLowerCase()} ${spoken(isFlag(each) ? Boolean(each.mean) : each.mean)}`);
  return [
    numbers.length > 0 && numberCharts(numbers),
    open.filter(isFlag).map(meter),
    certain.length > 0 && h("p.hint", `Certain: ${certain.join(", ").toLowerCase()}.`),
    !measures.length && h("p.hint", "Nothing in this outcome can be counted."),
  ];
}

/** @param {Api["Measure"]} measure */
const meter = ({ name, mean, chances }) =>
  h("p.meter", { "--share": mean, title: chances[1].fraction }, h("span", words(name)), h("strong", percent(mean)));

/** @param {Api["Measure"][]} measures */
function numberCharts(measures) {
  const holder = h("div.stack");
  /** @param {Api["Measure"]} shown */
  const show = (shown) => {
    for (const [index, tab] of tabs.entries()) tab.setAttribute("aria-pressed", String(measures[index] === shown));
    fill(
      holder,
      histogram(shown),
      lazilyFolded("Exact chances", () => exactChances(shown)),
    );
  };
  const tabs = measures.map((measure) => {
    const choose = () => {
      preferred = measure.name;
      show(measure);
    };
    return button([words(measure.name), " ", h("b", `avg ${Number(measure.mean.toFixed(2))}`)], choose, {
      class: "chip",
    });
  });
  show(measures.find((each) => each.name === preferred) ?? measures[0]);
  return [h("div.cluster", { role: "group", "aria-label": "Averages" }, tabs), holder];
}

/** The likely values, with neighbours put together if there are too many to draw. @param {Api["Chance"][]} chances */
function columnsOf(chances) {
  const peak = chances.reduce((most, each) => Math.max(most, each.probability), 0);
  /** @param {Api["Chance"]} chance */
  const visible = (chance) => chance.probability >= Math.min(TOO_RARE_TO_DRAW, peak / 100);
  const likely = chances.slice(chances.findIndex(visible), chances.findLastIndex(visible) + 1);
  const width = Math.ceil(likely.length / MOST_COLUMNS);
  return Array.from({ length: Math.ceil(likely.length / width) }, (_, index) => {
    const some = likely.slice(index * width, (index + 1) * width);
    return { value: some[0].value, chance: some.reduce((sum, each) => sum + each.probability, 0) };
  });
}

/** @param {Api["Measure"]} measure */
function histogram({ name, mean, chances }) {
  const columns = columnsOf(chances);
  const peak = Math.max(...columns.map((each) => each.chance));
  const every = Math.ceil(columns.length / MOST_LABELS);
  const bars = columns.map(({ value, chance }, index) =>
    h(
      "div",
      { "--share": chance / peak, title: `${value}: ${percent(chance)}`, class: chance === peak ? "peak" : null },
      h("small", every === 1 && (chance < 0.005 ? "<1%" : `${Math.min(99, Math.round(chance * 100))}%`)),
      h("i"),
      h("span", index % every === 0 && value),
    ),
  );
  const label = `Chart of ${words(name).toLowerCase()}, averaging ${mean.toFixed(2)}`;
  return h("div.histogram", { role: "img", "aria-label": label }, bars);
}

/** @param {Api["Measure"]} measure */
function exactChances({ name, chances }) {
  let atLeast = 0;
  const rows = chances.toReversed().map(({ value, probability, fraction }) => {
    atLeast += probability;
    return [value, percent(probability), percent(atLeast), h("code", fraction)];
  });
  return table("Exact chances", [words(name), "Chance", "At least", "Fraction"], rows.reverse());
}
