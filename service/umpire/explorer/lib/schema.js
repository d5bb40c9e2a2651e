// Reading JSON Schemas and JSON pointers.

/**
 * A schema with its reference followed, and "or null" turned into the flag `nullable`.
 * @type {(schema: JsonObject, root: JsonObject) => JsonObject}
 */
export function plain(schema, root) {
  const { $ref, anyOf, ...own } = schema;
  if ($ref) return { ...plain(valueAt(root, $ref.slice(1)), root), ...own };
  if (!anyOf) return schema;
  /** @type {JsonObject[]} */
  const others = anyOf.filter((/** @type {JsonObject} */ each) => each.type !== "null");
  return { ...plain(others[0], root), nullable: others.length < anyOf.length, ...own };
}

/** @param {string} pointer */
export const steps = (pointer) =>
  pointer
    .split("/")
    .slice(1)
    .map((step) => step.replaceAll("~1", "/").replaceAll("~0", "~"));

/** @type {(document: Json, pointer: string) => Json} */
export const valueAt = (document, pointer) => steps(pointer).reduce((inner, step) => inner?.[step], document);

/** The schema of the value that a pointer leads to. @type {(root: JsonObject, pointer: string) => JsonObject} */
export const schemaAt = (root, pointer) =>
  steps(pointer).reduce(
    (schema, step) => plain(schema.items ?? schema.properties[step] ?? {}, root),
    plain(root, root),
  );

/**
 * Whether a field can matter in a ruleset. One that cannot needs a record that the ruleset lacks, or is chosen from a
 * list that is empty in it.
 * @type {(book: Book, schema: JsonObject) => boolean}
 */
export function isPlayed(book, schema) {
  const [needs, list] = [schema["x-needs"], (schema.items ?? schema)["x-records"]];
  return (!needs || book.records.has(needs)) && book.lists[list]?.length !== 0;
}

/** An enum's values, less those that need a record that the ruleset lacks. @type {(book: Book, schema: JsonObject) => Json[] | undefined} */
export const playedValues = (book, schema) =>
  schema.enum?.filter((/** @type {string} */ value) =>
    isPlayed(book, { "x-needs": schema["x-needs-by-value"]?.[value] }),
  );

/** @type {(one: Json, other: Json) => boolean} */
export const isSame = (one, other) => JSON.stringify(one) === JSON.stringify(other);

/** A copy of a document with one value set. @type {(document: Json, path: string[], value: Json) => Json} */
export function withValue(document, [step, ...rest], value) {
  if (step === undefined) return value;
  const outer = document ?? (/^\d+$/.test(step) ? [] : {});
  const inner = withValue(outer[step], rest, value);
  return Array.isArray(outer) ? Object.assign([...outer], { [step]: inner }) : { ...outer, [step]: inner };
}

/**
 * Whether a value has every field that its schema requires.
 * @type {(value: Json, schema: JsonObject, root?: JsonObject) => boolean}
 */
export function isComplete(value, schema, root = schema) {
  const { items, minItems = 0, properties, required = [] } = plain(schema, root);
  if (value === null || typeof value !== "object") return value !== undefined;
  if (Array.isArray(value)) return value.length >= minItems && value.every((item) => isComplete(item, items, root));
  const names = Object.keys(properties ?? {}).filter((name) => required.includes(name) || value[name] !== undefined);
  return names.every((name) => isComplete(value[name], properties[name], root));
}
