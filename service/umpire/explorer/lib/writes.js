// A request that changes something on the server. However often it has to be sent, it takes effect once.

import { Problem, post, randomText } from "./api.js";
import { isSame } from "./schema.js";
import { keep, recall } from "./storage.js";

/**
 * Until an answer comes, the request is kept under `name`. A call with the same `intent` sends that one again.
 * @type {(name: string, intent: Json, address: string, body: Json, headers?: Record<string, string>) => Promise<Json>}
 */
export async function write(name, intent, address, body, headers) {
  const earlier = unanswered(name);
  const sent = earlier && isSame(earlier.intent, intent) ? earlier : { intent, body, key: randomText() };
  keep(`unanswered:${name}`, sent);
  try {
    const answer = await post(address, sent.body, { ...headers, "Idempotency-Key": sent.key });
    abandon(name);
    return answer;
  } catch (error) {
    // Only a refusal proves that nothing was written.
    if (error instanceof Problem && error.status >= 400 && error.status < 500 && error.status !== 429) abandon(name);
    throw error;
  }
}

/** @type {(name: string) => { intent: Json, body: Json, key: string } | null} */
export const unanswered = (name) => recall(`unanswered:${name}`);

/** @param {string} name */
export const abandon = (name) => keep(`unanswered:${name}`, null);
