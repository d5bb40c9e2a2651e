// What this browser remembers. Where storage is barred or full, it is remembered until the page closes.

const FORMAT = 1;

/** @type {Map<string, string>} */
const unsaved = new Map();

/** @param {string} name */
const key = (name) => `umpire:${FORMAT}:${location.pathname}:${name}`;

/** @type {(name: string) => Json} */
export function recall(name) {
  try {
    return JSON.parse(unsaved.get(name) ?? localStorage.getItem(key(name)) ?? "null");
  } catch {
    return null;
  }
}

/** @type {(name: string, value: Json) => void} */
export function keep(name, value) {
  try {
    localStorage.setItem(key(name), JSON.stringify(value));
    unsaved.delete(name);
  } catch {
    unsaved.set(name, JSON.stringify(value));
  }
}
