// The rulesets, each fetched once and whole.

import { all, get, path } from "./api.js";
import { valueAt } from "./schema.js";

/**
 * @typedef {object} Book
 * @property {string} name What the API calls it: its id, with a version unless it is the newest.
 * @property {Api["Ruleset"]} ruleset
 * @property {Record<string, JsonObject[]>} lists Its records, under the names of the API's lists.
 * @property {Map<string, JsonObject>} records The same, by id.
 */

/** @type {Map<string, Promise<Json>>} */
const fetched = new Map();

/** @type {(address: string, load: (address: string) => Promise<Json>) => Promise<Json>} */
function once(address, load) {
  const answer = fetched.get(address) ?? load(address);
  fetched.set(address, answer);
  answer.catch(() => fetched.delete(address));
  return answer;
}

/** @type {() => Promise<Api["Ruleset"][]>} */
const rulesets = () => once("v1/rulesets", all);

/**
 * A list of operations. Each field that needs a record is marked so in its own schema, where a form looks for it.
 * @type {(address: string, headers?: Record<string, string>) => Promise<Json[]>}
 */
export async function operationsAt(address, headers) {
  const found = await all(address, headers);
  for (const { needs = {}, inputSchema } of found) {
    for (const [pointer, id] of Object.entries(needs)) valueAt(inputSchema, pointer)["x-needs"] = id;
  }
  return found;
}

/** @type {(ruleset: string) => Promise<Api["Operation"][]>} */
export const operations = (ruleset) => once(path`v1/rulesets/${ruleset}/operations`, operationsAt);

/** @type {(ruleset: string) => Promise<Api["Conversions"]>} */
export const conversions = (ruleset) => once(path`v1/rulesets/${ruleset}/conversions`, get);

/** @type {(ruleset: string, name: string) => Promise<Api["Operation"]>} */
export async function operationNamed(ruleset, name) {
  const found = (await operations(ruleset)).find((each) => each.name === name);
  if (!found) throw new Error(`${ruleset} has no operation "${name}".`);
  return found;
}

/** The rulesets that can be played, or only those that offer an operation. @param {string} [operation] */
export async function playable(operation) {
  const found = (await rulesets()).filter((each) => each.playable);
  if (!operation) return found;
  const offered = await Promise.all(found.map((each) => operations(each.id)));
  return found.filter((_, index) => offered[index].some((each) => each.name === operation));
}

/** @type {(name: string) => Promise<Book>} */
export const openBook = (name) =>
  once(path`v1/rulesets/${name}/bundle`, async (address) => {
    const { ruleset, bases: _, ...rest } = await get(address);
    const listed = Object.entries(rest).filter(([, records]) => Array.isArray(records));
    const lists = Object.fromEntries(listed.map(([list, records]) => [kebab(list), records]));
    const records = new Map(listed.flatMap(([, each]) => each).map((record) => [record.id, record]));
    return { name, ruleset, lists, records };
  });

/** The book that a receipt or a match was played by. @param {{ id: string, version: string }} stamp */
export async function bookOf({ id, version }) {
  const newest = (await rulesets()).some((each) => each.id === id && each.version === version);
  return openBook(newest ? id : `${id}@${version}`);
}

/** @param {string} name */
const kebab = (name) => name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);

/**
 * The rules that a player may use or not, such as Jink: those with an effect that asks whether it was chosen.
 * With a `profile`, only those that it names, or that come with something that it names.
 * @type {(book: Book, profile?: JsonObject) => JsonObject[]}
 */
export function optionalRules(book, profile) {
  const optional = (book.lists.rules ?? []).filter(({ effects }) => JSON.stringify(effects).includes('"CHOSEN"'));
  if (!profile) return optional;
  const text = JSON.stringify(profile).toLowerCase();
  const named = [...book.records.values()].filter(({ id, name, aliases }) =>
    [id, name, ...aliases].some((each) => text.includes(`"${each.toLowerCase()}"`)),
  );
  const held = named.flatMap(({ id, specialRules = [] }) => [id, ...specialRules]);
  return optional.filter(({ id }) => held.includes(id));
}
