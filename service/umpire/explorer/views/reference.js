// The REST reference, drawn from the OpenAPI document.

import { submitButton } from "../forms/form.js";
import { get, post } from "../lib/api.js";
import { fill, h, lazilyFolded, panel, singly } from "../lib/dom.js";
import { playable } from "../lib/rulesets.js";
import { plain } from "../lib/schema.js";
import { asCurl, graphiql } from "../lib/snippets.js";
import { draft } from "../lib/storage.js";
import { prose } from "../lib/words.js";
import { filterBox } from "../parts/filter-box.js";
import { heading } from "../parts/heading.js";
import { tag, trouble } from "../parts/notices.js";

async function sampleQuery() {
  const [ruleset] = await playable();
  return `{
  ruleset(id: "${ruleset.id}") {
    name
    rules(first: 5) { totalCount nodes { name summary provenance { document section } } }
  }
  oddsRoll(ruleset: "${ruleset.id}", input: {expression: "2d6"}) {
    measures { name mean chances { value fraction } }
  }
}`;
}

export const documentLinks = () => [
  h("a.button", { href: "openapi.json" }, "OpenAPI document"),
  h("a.button", { href: "schema.graphql" }, "GraphQL schema"),
];

/** @param {string | null} linked */
async function queryBox(linked) {
  const typed = draft("query");
  const kept = typed.get();
  const query = kept && (!linked || kept.linked === linked) ? kept.query : (linked ?? (await sampleQuery()));
  const area = h("textarea", { rows: 10, spellcheck: "false", autocapitalize: "off" }, query);
  const [answer, ide] = [h("div", { role: "status" }), h("a", { href: graphiql(query) }, "Try a query in GraphiQL")];
  area.addEventListener("input", () => {
    typed.set({ query: area.value, linked });
    ide.href = graphiql(area.value);
    fill(answer);
  });
  const run = singly(async () => {
    const shown = post("graphql", { query: area.value }).then((body) =>
      h("pre.answered", JSON.stringify(body, null, 2)),
    );
    fill(answer, await shown.catch(trouble));
  });
  /** @param {Event} event */
  const onsubmit = (event) => {
    event.preventDefault();
    run();
  };
  return panel(
    "GraphQL",
    h(
      "form.stack",
      { onsubmit },
      h("label.field", h("span", "Query"), area),
      h("div.cluster", submitButton("Run the query")),
    ),
    answer,
    h("p.hint", "This box needs only this server. ", ide, " for completion and docs, but GraphiQL needs the internet."),
  );
}

/** @param {Route} route */
export async function show({ query }) {
  const root = await get("openapi.json");
  const routes = Object.entries(root.paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, route]) => ({ ...route, path, method: method.toUpperCase() })),
  );
  const folds = routes.map((route) => routeFold(route, root));
  const groups = root.tags.map((/** @type {JsonObject} */ { name, description }) => {
    const own = folds.filter((_, index) => routes[index].tags.includes(name));
    return panel(name, h("p", prose(description)), h("div.routes", own));
  });
  const lead = prose(root.info.description);
  const box = await queryBox(query.get("query"));
  return [
    heading("API reference", lead),
    h("div.cluster", documentLinks()),
    box,
    filterBox("Find a route", folds),
    groups,
  ];
}

/** @type {(route: JsonObject, root: JsonObject) => HTMLElement} */
function routeFold(route, root) {
  const { method, path, summary, description } = route;
  const title = [tag(method, method === "GET" ? "good" : "warn"), " ", h("code", path)];
  return lazilyFolded(h("span", title, h("span.hint", prose(description ?? summary))), () => routeBody(route, root));
}

/** @type {(route: JsonObject, root: JsonObject) => Child} */
function routeBody({ path, parameters = [], requestBody, responses, security }, root) {
  const body = requestBody && Object.values(requestBody.content)[0];
  const given = parameters.map((/** @type {JsonObject} */ each) =>
    fieldRow(`${each.name} (${each.in})`, { description: each.description, ...each.schema }, each.required, root),
  );
  const answers = Object.entries(responses).map(([status, answer]) => {
    const { description, content = {} } = plain(answer, root);
    const [media] = Object.values(content);
    const shown = Number(status) < 300 && media;
    const example = shown?.example && lazilyFolded("Example", () => h("pre", JSON.stringify(media.example, null, 2)));
    return [h("p", tag(status), " ", prose(description)), shown && fields(media.schema ?? {}, root), example];
  });
  return h(
    "div.stack",
    security?.length > 0 && h("p", "Needs ", h("code", "Authorization: Bearer"), " and a seat's token."),
    given.length > 0 && [h("h3", "Parameters"), h("ul.schema", given)],
    body && [h("h3", "Body"), fields(body.schema ?? {}, root) || h("p", "A file's bytes.")],
    body?.example && h("pre", asCurl(path.slice(1), body.example)),
    h("h3", "Answers"),
    answers,
  );
}

/** @type {(schema: JsonObject, root: JsonObject) => Child} */
function fields(schema, root) {
  const { properties, required = [] } = plain(schema, root);
  const rows = Object.entries(properties ?? {}).map(([name, each]) =>
    fieldRow(name, each, required.includes(name), root),
  );
  return rows.length > 0 && h("ul.schema", rows);
}

/** @type {(name: string, schema: JsonObject, required: boolean, root: JsonObject) => HTMLElement} */
function fieldRow(name, schema, required, root) {
  const outer = plain(schema, root);
  const inner = outer.items ? plain(outer.items, root) : outer;
  const type = [
    (outer.items ? "list of " : "") + (inner.enum?.join(" | ") ?? inner.title ?? inner.type ?? "any"),
    inner.maximum !== undefined && `${inner.minimum ?? "up"} to ${inner.maximum}`,
    outer.nullable && "or null",
    !required && (outer.default == null ? "optional" : `by default ${JSON.stringify(outer.default)}`),
  ];
  return h(
    "li",
    h("p", h("code", name), " ", h("span.hint", type.filter(Boolean).join(", "))),
    h("p", prose(outer.description)),
    inner.properties && lazilyFolded("Fields", () => fields(inner, root)),
  );
}
