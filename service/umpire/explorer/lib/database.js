// What is too large for localStorage, such as roster files. Where it cannot be saved, it lasts until the page closes.

import { storageKey, warnUnsaved } from "./storage.js";

const STORE = "values";

/** @type {Map<string, Json>} */
const unsaved = new Map();
/** @type {Promise<IDBDatabase> | undefined} */
let opened;

/** @type {(mode: IDBTransactionMode, work: (store: IDBObjectStore) => IDBRequest) => Promise<Json>} */
async function transact(mode, work) {
  opened ??= new Promise((resolve, reject) => {
    const request = indexedDB.open("umpire");
    request.onupgradeneeded = () => request.result.createObjectStore(STORE);
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
  const transaction = (await opened).transaction(STORE, mode);
  const request = work(transaction.objectStore(STORE));
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(request.result);
    transaction.onabort = () => reject(transaction.error);
  });
}

/** @type {(name: string) => Promise<Json>} */
export const load = async (name) =>
  unsaved.get(name) ?? transact("readonly", (store) => store.get(storageKey(name))).catch(() => null);

/** Null erases it. @type {(name: string, value: Json) => Promise<void>} */
export async function save(name, value) {
  const key = storageKey(name);
  try {
    await transact("readwrite", (store) => (value === null ? store.delete(key) : store.put(value, key)));
    unsaved.delete(name);
  } catch {
    warnUnsaved();
    unsaved.set(name, value);
  }
}
