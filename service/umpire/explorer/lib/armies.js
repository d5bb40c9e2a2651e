// The armies saved on this device. Each keeps its roster file, since every ruleset reads a file for itself.

import { isOffline, path, post, randomText } from "./api.js";
import { load, save } from "./database.js";
import { keep, namesFrom, recall } from "./storage.js";

/** @typedef {{ id: string, name: string, file: string }} SavedArmy */
/**
 * @typedef {object} Reading An army as one ruleset has read it.
 * @property {Api["Army"]} army
 * @property {string} [digest] The ruleset's.
 * @property {JsonObject} [settings] The rest of the input of `check-army`: the points and any corrections.
 * @property {JsonObject} [report] What the Army view last showed, for when there is no connection.
 */
/** @typedef {{ bytes?: ArrayBuffer, readings: Record<string, Reading> }} Stored */

// Earlier releases kept one army for each ruleset, with no file, under such a name.
const EARLIER = "army:";

/** The last one used comes first. @type {() => SavedArmy[]} */
export function savedArmies() {
  /** @type {SavedArmy[]} */
  const listed = recall("armies") ?? [];
  const earlier = namesFrom(EARLIER).filter((id) => recall(id)?.army && !listed.some((each) => each.id === id));
  return [...listed, ...earlier.map((id) => ({ id, name: recall(id).army.name, file: "" }))];
}

/** Many rosters are called "New Roster", so the file's name leads. @param {SavedArmy} saved */
export const armyLabel = ({ name, file }) => (file ? `${file} (${name})` : name);

/** @param {string} id */
const others = (id) => savedArmies().filter((each) => each.id !== id);

/** @param {SavedArmy} saved */
export const putFirst = (saved) => keep("armies", [saved, ...others(saved.id)]);

/** @type {(book: Book, file: Blob) => Promise<Api["Army"]>} */
const imported = (book, file) =>
  post(path`v1/rosters?ruleset=${book.name}`, file, { "Content-Type": "application/octet-stream" });

/** @type {(book: Book, file: File) => Promise<SavedArmy>} */
export async function addArmy(book, file) {
  const [army, bytes] = await Promise.all([imported(book, file), file.arrayBuffer()]);
  const namesake = savedArmies().find((each) => each.file === file.name);
  const before = namesake && (await stored(namesake.id)).bytes;
  if (namesake && before && String(new Uint8Array(before)) === String(new Uint8Array(bytes))) {
    putFirst(namesake);
    return namesake;
  }
  const replaces = namesake && confirm(`Replace the saved ${file.name} with this one? Cancel keeps both.`);
  const name = namesake && !replaces ? `${file.name}, ${new Date().toLocaleString()}` : file.name;
  const saved = { id: randomText(), name: army.name, file: name };
  await save(saved.id, { bytes, readings: { [book.name]: { army, digest: book.ruleset.digest } } });
  putFirst(saved);
  // The new id leaves behind the losses and the figures that were worked out for the old list.
  if (replaces) {
    keep(
      "pairing",
      pairing().map((id) => (id === namesake.id ? saved.id : id)),
    );
    await removeArmy(namesake);
  }
  return saved;
}

/** @param {SavedArmy} saved */
export async function removeArmy({ id }) {
  keep("armies", others(id));
  keep(id, null);
  await save(id, null);
}

/** @type {(id: string) => Promise<Stored>} */
async function stored(id) {
  const { army, ...settings } = recall(id) ?? {};
  return (await load(id)) ?? { readings: army ? { [id.slice(EARLIER.length)]: { army, settings } } : {} };
}

/** @type {(book: Book, id: string) => Promise<Reading>} */
export async function readingOf(book, id) {
  const { bytes, readings } = await stored(id);
  const [own, any] = [readings[book.name], Object.values(readings)[0]];
  if (!any) throw new Error("This device no longer has that army. Choose its roster again.");
  if (!bytes || own?.digest === book.ruleset.digest) return own ?? { army: any.army };
  try {
    const reading = { ...own, army: await imported(book, new Blob([bytes])), digest: book.ruleset.digest };
    await keepReading(book, id, reading);
    return reading;
  } catch (error) {
    if (isOffline(error)) return own ?? { army: any.army };
    throw error;
  }
}

/** @type {(book: Book, id: string, reading: Reading) => Promise<void>} */
export async function keepReading(book, id, reading) {
  const before = await stored(id);
  await save(id, { ...before, readings: { ...before.readings, [book.name]: reading } });
}

/**
 * The two armies on the table: those last chosen, or else the two last used. An empty id is no army.
 * @type {() => string[]}
 */
export function pairing() {
  const ids = savedArmies().map((each) => each.id);
  /** @type {string[]} */
  const chosen = recall("pairing") ?? [];
  const spare = ids
    .filter((id) => !chosen.includes(id))
    .slice(0, 2)
    .reverse();
  return [0, 1].map((side) =>
    chosen[side] === "" || ids.includes(chosen[side]) ? chosen[side] : (spare.shift() ?? ""),
  );
}
