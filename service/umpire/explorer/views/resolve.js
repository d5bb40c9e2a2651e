// Any operation: its form, its odds, and its roll.

import { formOf, inputParts, submitButton } from "../forms/form.js";
import { forbidden, odds, path } from "../lib/api.js";
import { operationNamed, operations } from "../lib/books.js";
import { button, debounced, fill, folded, h, panel } from "../lib/dom.js";
import { href, track } from "../lib/router.js";
import { isComplete } from "../lib/schema.js";
import { copyButton } from "../lib/sharing.js";
import { asCurl, asGraphql, graphiql } from "../lib/snippets.js";
import { keep, recall } from "../lib/storage.js";
import { prose, words } from "../lib/words.js";
import { finder } from "../parts/finder.js";
import { chosenBook, heading } from "../parts/heading.js";
import { trouble } from "../parts/notices.js";
import { oddsCharts } from "../parts/odds.js";
import { asking, REAL_DICE, stage } from "../parts/play.js";

const MOST_LATELY = 6;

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
  return [heading(words(operation.name), prose(operation.description), others), bench(route, book, operation)];
}

/** @type {(book: Book, offered: Api["Operation"][]) => Child} */
function catalogue(book, offered) {
  const cards = offered.map(({ name, description }) => {
    const link = h("a.whole", { href: href(["resolve", book.name, name]) }, words(name));
    return h("article.card", h("h2", link), h("p", prose(description.split("\n\n")[0])));
  });
  const again = lately()
    .filter((name) => offered.some((each) => each.name === name))
    .map((name) => h("a.button.chip", { href: href(["resolve", book.name, name]) }, words(name)));
  return [
    finder("Find an operation", cards),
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
  const [holder, chances, request] = [h("div"), h("div.stack"), h("div.stack")];
  const played = stage(book, operation.name, { refuse: (error) => form.refuse(error) });
  /** @type {import("../forms/form.js").Form} */
  let form;
  let latest = 0;

  /** @param {Json} [dice] */
  function play(dice) {
    form.clear();
    return played.play(asking(operation, form.read()), dice);
  }

  async function recount() {
    const [input, turn] = [form.read(), ++latest];
    fill(request, snippets(operation, { ruleset: book.name, input }));
    if (!operation.hasOdds) return;
    if (!isComplete(input, operation.inputSchema))
      return fill(chances, h("p.hint", "Fill in the form to see the odds."));
    try {
      const counted = await odds(operation.name, book.name, input);
      if (counted.violations.length) throw forbidden(counted.violations);
      if (turn === latest) fill(chances, oddsCharts(counted, operation.outcomeSchema));
    } catch (error) {
      if (turn === latest) fill(chances, form.mark(error) ? h("p.hint", "See the marked field.") : trouble(error));
    }
  }

  const follow = () =>
    track(route, href(["resolve", book.name, operation.name], { input: JSON.stringify(form.read()) }));

  /** @param {Json} input */
  function start(input) {
    const buttons = operation.hasOdds
      ? [button("Use real dice", () => play(REAL_DICE)), submitButton("Roll")]
      : submitButton("Resolve");
    form = formOf(inputParts(book, operation.inputSchema, input, ["ask"]), play, buttons);
    form.node.classList.add("docked");
    fill(holder, form.node);
    fill(played.node);
    recount();
  }

  const [linked, faces] = [fromAddress(route, "input"), fromAddress(route, "faces")];
  start(linked ?? operation.examples[0]?.input);
  if (linked && faces) played.play(linked, { faces });
  holder.addEventListener("input", () => form.clear());
  holder.addEventListener(
    "input",
    debounced(() => {
      follow();
      recount();
    }),
  );
  const examples = examplePicker(operation, Boolean(linked), (input) => {
    start(input);
    follow();
  });
  return h(
    "div.columns",
    h("section.panel", { "aria-label": "The request" }, examples, holder),
    h(
      "div.stack",
      played.node,
      operation.hasOdds && panel("Odds", chances),
      h("div.panel", folded("Copy as curl or GraphQL", request)),
    ),
  );
}

/** @type {(operation: Api["Operation"], linked: boolean, start: (input: Json) => void) => Child} */
function examplePicker({ examples }, linked, start) {
  const select = h(
    "select",
    { onchange: () => start(examples[Number(select.value)]?.input) },
    linked && h("option", { disabled: true, selected: true }, "This link"),
    examples.map((example, index) => h("option", { value: index }, `Example: ${example.name}`)),
    h("option", { value: -1 }, "An empty form"),
  );
  return h("label.field", h("span", "Start from"), select);
}

/** @type {(operation: Api["Operation"], request: JsonObject) => Child} */
function snippets(operation, request) {
  const [curl, graphql] = [asCurl(path`v1/resolve/${operation.name}`, request), asGraphql(operation, request)];
  const open = h("a.button", { href: graphiql(graphql), target: "_blank" }, "Open in GraphiQL");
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
