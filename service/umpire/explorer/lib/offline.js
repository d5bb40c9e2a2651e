// Keeping the page and the rules for when there is no signal. A browser allows this only over HTTPS or on localhost.

import { all, get, path } from "./api.js";

const WORKER = "service-worker.js";

export async function prepareForOffline() {
  const workers = navigator.serviceWorker;
  if (!workers) return;
  const installed = workers.controller !== null;
  // After a new release the page starts again, so that it never runs the modules of two releases together.
  workers.addEventListener("controllerchange", () => (installed ? location.reload() : fetchRules().catch(() => null)));
  // The page's policy takes no script's address as a plain string.
  const { trustedTypes } = /** @type {Json} */ (window);
  const policy = trustedTypes?.createPolicy("service-worker", { createScriptURL: () => WORKER });
  const registration = await workers.register(policy?.createScriptURL("") ?? WORKER);
  // By itself, a browser looks for a new release only when it sees fit.
  if (installed) await Promise.all([registration.update(), fetchRules()]);
}

/** The service worker keeps whatever passes through it. */
async function fetchRules() {
  for (const { id } of (await all("v1/rulesets")).filter((each) => each.playable)) {
    await get(path`v1/rulesets/${id}/bundle`);
    await all(path`v1/rulesets/${id}/operations`);
    await get(path`v1/rulesets/${id}/conversions`).catch(() => null);
  }
}
