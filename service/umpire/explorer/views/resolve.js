// Any operation: its form, its odds, and its roll.

import { formOf, inputParts, submitButton } from "../forms/form.js";
import { odds, path, sameDice } from "../lib/api.js";
import { button, debounced, fill, folded, h, panel } from "../lib/dom.js";
import { href, track } from "../lib/router.js";
import { operationNamed, operations } from "../lib/rulesets.js";
import { isComplete, isSame } from "../lib/schema.js";
import { copyButton } from "../lib/sharing.js";
import { asCurl, asGraphql } from "../lib/snippets.js";
import { draft, keep, recall } from "../lib/storage.js";
import { plainly, words } from "../lib/words.js";
import { ATTACKS } from "../parts/attack/screen.js";
import { filterBox } from "../parts/filter-box.js";
import { chosenBook, heading } from "../parts/heading.js";
import { liveOdds } from "../parts/live-odds.js";
import { oddsCharts } from "../parts/odds.js";
import { REAL_DICE, stage } from "../parts/play.js";

const MOST_LATELY = 6;
const UNFINISHED = "Fill in the form to see the odds.";

/** @type {() => string[]} */
const lately = () => recall("lately") ?? [];

/** @param {Route} route */
export async function show(route) {
  const { book, picker } = await chosenBook(route);
  if (!route.parts[1]) {
    const lead = "Pick what happens next. See its odds, then roll, or tap in your own dice.";
    return [heading("Resolve", lead, picker), catalogue(book, await operations(book.name))];
  }
  const operation = await operationNamed(book.name, route.parts[1]);
  keep("lately", [...new Set([operation.name, ...lately()])].slice(0, MOST_LATELY));
  const others = h("a.button.small", { href: href(["resolve", book.name]) }, `‹ ${book.ruleset.name}`);
  return [heading(words(operation.name), plainly(operation.description), others), bench(route, book, operation)];
}

/** @type {(book: Book, offered: Api["Operation"][]) => Child} */
function catalogue(book, offered) {
  const cards = offered.map(({ name, description }) => {
    const link = h("a.whole", { href: href(["resolve", book.name, name]) }, words(name));
    return h("article.card", h("h2", link), h("p", plainly(description.split("\n\n")[0])));
  });
  const again = lately()
    .filter((name) => offered.some((each) => each.name === name))
    .map((name) => h("a.button.chip", { href: href(["resolve", book.name, name]) }, words(name)));
  return [
    filterBox("Find an operation", cards),
    again.length > 0 && h("div.cluster", h("span.eyebrow", "Lately"), again),
    h("div.cards.compact", cards),
  ];
}

/** @type {(route: Route, name: string) => Json} */
function fromAddress(route, name) {
  try {
    return JSON.parse(route.query.get(name) ?? "null");
  } catch {
    throw new Error(`The ${name} in this link cannot be read. Part of the link may have been cut off.`);
  }
}

/** @type {(route: Route, book: Book, operation: Api["Operation"]) => Child} */
function bench(route, book, operation) {
  const [holder, request] = [h("div"), h("div.stack")];
  const name = `resolve:${book.name}:${operation.name}`;
  /** What was typed, and the address that the page then had, which lags behind it. */
  const typed = draft(name);
  /** @type {Form} */
  let form;
  const played = stage(book, operation, draft(`${name}:played`), {
    refuse: (error) => form.refuse(error),
    changed: showRequest,
  });
  const chances = liveOdds(
    () => form,
    (input) => (isComplete(input, operation.inputSchema) ? odds(operation.name, book.name, input) : UNFINISHED),
    (counted) => oddsCharts(counted, operation.outcomeSchema),
  );

  /** @type {(dice?: Json, input?: Json) => unknown} */
  function play(dice, input) {
    form.clear();
    return played.play(form.read(), dice, input);
  }

  /** With its dice, a copied request gives the result that is shown. */
  function showRequest() {
    const { input = form.read(), resolution } = played.played() ?? {};
    const dice = resolution && operation.hasOdds ? sameDice(resolution) : undefined;
    fill(request, snippets(operation, { ruleset: book.name, input, dice }));
  }

  function recount() {
    showRequest();
    if (operation.hasOdds) chances.recount();
  }

  const follow = () =>
    track(route, href(["resolve", book.name, operation.name], { input: JSON.stringify(form.read()) }));

  /** @param {Json} input */
  function start(input) {
    const buttons = operation.hasOdds
      ? [button("Use real dice", () => play(REAL_DICE)), submitButton("Roll")]
      : submitButton("Resolve");
    form = formOf(inputParts(book, operation.inputSchema, input, { without: ["ask"] }), play, buttons);
    form.node.classList.add("docked");
    fill(holder, form.node);
    played.resume(form.read());
    recount();
  }

  const [linked, faces, kept] = [fromAddress(route, "input"), fromAddress(route, "faces"), typed.get()];
  const resumed = kept && (!linked || (!faces && kept.address === location.hash));
  start(resumed ? kept.input : (linked ?? operation.examples[0]?.input));
  if (linked && faces) play({ faces }, linked);
  const settle = debounced(() => {
    follow();
    recount();
  });
  holder.addEventListener("input", () => {
    form.clear();
    typed.set({ input: form.read(), address: location.hash });
    played.follow(form.read());
    chances.outdate();
    settle();
  });
  const examples = examplePicker(operation, resumed ? "What you typed" : linked && "This link", (input) => {
    const erases = played.hasDice() || isSame(typed.get()?.input, form.read());
    if (erases && !confirm("Replace what you have entered?")) return false;
    typed.set(null);
    played.clear();
    start(input);
    follow();
    return true;
  });
  const attacks =
    operation.name in ATTACKS && h("a", { href: href(["attack", book.name]) }, "Or start from an army's unit");
  return h(
    "div.columns",
    h("section.panel", { "aria-label": "The request" }, examples, attacks, holder),
    h(
      "div.stack",
      played.node,
      operation.hasOdds && panel("Odds", chances.node),
      h("div.panel", folded("Copy as curl or GraphQL", request)),
    ),
  );
}

/** @type {(operation: Api["Operation"], origin: string | null, start: (input: Json) => boolean) => Child} */
function examplePicker({ examples }, origin, start) {
  const select = h(
    "select",
    origin && h("option", { disabled: true, selected: true }, origin),
    examples.map((example, index) => h("option", { value: index }, `Example: ${example.name}`)),
    h("option", { value: -1 }, "An empty form"),
  );
  let chosen = 0;
  select.addEventListener("change", () => {
    if (start(examples[Number(select.value)]?.input)) chosen = select.selectedIndex;
    else select.selectedIndex = chosen;
  });
  return h("label.field", h("span", "Start from"), select);
}

/** @type {(operation: Api["Operation"], request: JsonObject) => Child} */
function snippets(operation, request) {
  const [curl, graphql] = [asCurl(path`v1/resolve/${operation.name}`, request), asGraphql(operation, request)];
  const open = h("a.button", { href: href(["api"], { query: graphql }) }, "Open in the query box");
  return [
    h("pre.curl", curl),
    h(
      "div.cluster",
      copyButton("Copy as curl", () => curl),
    ),
    h("pre.graphql", graphql),
    h(
      "div.cluster",
      copyButton("Copy as GraphQL", () => graphql),
      open,
    ),
  ];
}
