// A request, written out for a developer to take away.

import { absolute } from "./api.js";
import { plain } from "./schema.js";

/** @param {string} text */
const shellQuoted = (text) => `'${text.replaceAll("'", "'\\''")}'`;

/** @type {(address: string, body: Json) => string} */
export const asCurl = (address, body) =>
  [
    `curl ${shellQuoted(absolute(address))}`,
    "-H 'Content-Type: application/json'",
    `-d ${shellQuoted(JSON.stringify(body))}`,
  ].join(" \\\n  ");

/** @type {(operation: Api["Operation"], request: JsonObject) => string} */
export function asGraphql({ name, inputSchema, outcomeSchema }, request) {
  const field = `resolve-${name}`.replace(/-(.)/g, (_, letter) => letter.toUpperCase());
  const given = members(request, { properties: { input: inputSchema } }, inputSchema);
  return `mutation {
  ${field}(${given}) {
    status
    outcome${selection(outcomeSchema, outcomeSchema)}
    violations { code message path }
    trail { rule text faces }
    digest
  }
}`;
}

/** @param {string} query */
export const graphiql = (query) => `graphql?q=${encodeURIComponent(query)}`;

/** @type {(value: JsonObject, schema: JsonObject, root: JsonObject) => string} */
const members = (value, schema, root) =>
  Object.entries(value)
    .filter(([, inner]) => inner !== undefined)
    .map(([name, inner]) => `${name}: ${literal(inner, schema.properties?.[name] ?? {}, root)}`)
    .join(", ");

/**
 * GraphQL quotes neither keys nor the values of enums.
 * @type {(value: Json, schema: JsonObject, root: JsonObject) => string}
 */
function literal(value, schema, root) {
  const shape = plain(schema, root);
  if (Array.isArray(value)) return `[${value.map((item) => literal(item, shape.items ?? {}, root)).join(", ")}]`;
  if (value !== null && typeof value === "object") return `{${members(value, shape, root)}}`;
  return shape.enum ? String(value) : JSON.stringify(value);
}

/** @type {(schema: JsonObject, root: JsonObject) => string} */
function selection(schema, root) {
  const { items, properties } = plain(schema, root);
  if (items) return selection(items, root);
  if (!properties) return "";
  const fields = Object.entries(properties).map(([name, inner]) => name + selection(inner, root));
  return ` { ${fields.join(" ")} }`;
}
