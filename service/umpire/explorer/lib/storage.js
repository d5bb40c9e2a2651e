// What this browser remembers. Where storage is barred or full, it is remembered until the page closes.

import { toast } from "./sharing.js";

const FORMAT = 1;
const MOST_DRAFTS = 60;

/** @type {Map<string, string>} */
const unsaved = new Map();

/** @param {string} name */
export const storageKey = (name) => `umpire:${FORMAT}:${location.pathname}:${name}`;

/** @param {() => Json} work */
function unlessBarred(work) {
  try {
    return work();
  } catch {
    return null;
  }
}

/** @type {(name: string) => Json} */
export const recall = (name) =>
  unlessBarred(() => JSON.parse(unsaved.get(name) ?? localStorage.getItem(storageKey(name)) ?? "null"));

/** Null forgets it. @type {(name: string, value: Json) => void} */
export function keep(name, value) {
  try {
    if (value === null) localStorage.removeItem(storageKey(name));
    else localStorage.setItem(storageKey(name), JSON.stringify(value));
    unsaved.delete(name);
  } catch {
    if (!unsaved.size) warnUnsaved();
    unsaved.set(name, JSON.stringify(value));
  }
}

export const warnUnsaved = () => toast("This browser cannot save. What you enter lasts until the page is closed.");

/** The names that are kept and begin so. @type {(start: string) => string[]} */
export const namesFrom = (start) =>
  (unlessBarred(() => Object.keys(localStorage)) ?? [])
    .filter((/** @type {string} */ key) => key.startsWith(storageKey(start)))
    .map((/** @type {string} */ key) => key.slice(storageKey("").length));

/** Hear when another tab changes something. @type {(name: string, signal: AbortSignal, hear: () => unknown) => void} */
export const watch = (name, signal, hear) =>
  addEventListener("storage", (event) => event.key === storageKey(name) && hear(), { signal });

/** @typedef {{ name: string, get: () => Json, set: (value: Json) => void }} Draft */

/**
 * A place for what is being typed or thrown. Each tab has its own, and a new tab starts from the last one written.
 * @type {(name: string) => Draft}
 */
export const draft = (name) => ({
  name,
  get: () => unlessBarred(() => JSON.parse(sessionStorage[storageKey(`draft:${name}`)])) ?? recall(`draft:${name}`),
  set(value) {
    /** @type {string[]} */
    const names = [name, ...(recall("drafts") ?? []).filter((/** @type {string} */ each) => each !== name)];
    for (const oldest of names.splice(MOST_DRAFTS)) writeDraft(oldest, null);
    keep("drafts", value === null ? names.slice(1) : names);
    writeDraft(name, value);
  },
});

/** @type {(name: string, value: Json) => void} */
function writeDraft(name, value) {
  keep(`draft:${name}`, value);
  const key = storageKey(`draft:${name}`);
  unlessBarred(() => {
    sessionStorage.removeItem(key);
    if (value !== null) sessionStorage.setItem(key, JSON.stringify(value));
  });
}
