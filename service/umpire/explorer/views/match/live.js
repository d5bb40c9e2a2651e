// Listening to a match. EventSource cannot send a token in a header, so the stream is read by hand.

import { Problem, path, request } from "../../lib/api.js";
import { bearer } from "./seats.js";

// The server sends a heartbeat well within this. A phone that slept may never be told that its connection died.
const SILENCE_MS = 40_000;
const RETRY_MS = 2000;

/**
 * @typedef {object} Listener
 * @property {(event: Api["MatchEvent"]) => void} event
 * @property {(state: Api["MatchState"]) => void} state
 * @property {(error: unknown) => void} trouble Null once the connection is back.
 */

/**
 * Follow a match with no gap and no repeat, until it ends or `leaving` is aborted.
 * @type {(seat: import("./seats.js").Seat, after: number, listener: Listener, leaving: AbortSignal) => Promise<void>}
 */
export async function follow(seat, after, listener, leaving) {
  let finished = false;
  /** @type {(name: string, data: Json) => void} */
  const hear = (name, data) => {
    if (name === "state") {
      finished = data.status === "FINISHED";
      listener.trouble(null);
      listener.state(data);
    } else {
      after = data.sequence;
      listener.event(data);
    }
  };
  while (!finished && !leaving.aborted) {
    try {
      await listen(path`v1/matches/${seat.id}/live?state=true&after=${after}`, seat.token, hear, leaving);
    } catch (error) {
      const lasting = error instanceof Problem && [401, 403, 404].includes(error.status);
      listener.trouble(lasting ? error : "The connection is lost. Trying again…");
      if (lasting) return;
    }
    await new Promise((resume) => setTimeout(resume, RETRY_MS));
  }
}

/**
 * @type {(address: string, token: string, hear: (name: string, data: Json) => void, leaving: AbortSignal) =>
 *   Promise<void>}
 */
async function listen(address, token, hear, leaving) {
  const connection = new AbortController();
  const { signal } = connection;
  const hangUp = () => connection.abort();
  leaving.addEventListener("abort", hangUp, { signal });
  document.addEventListener("visibilitychange", () => document.hidden || hangUp(), { signal });
  let timer = setTimeout(hangUp, SILENCE_MS);
  try {
    const { body } = await request(address, { headers: bearer(token), signal });
    const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
    let unfinished = "";
    for (let piece = await reader?.read(); piece?.value; piece = await reader?.read()) {
      clearTimeout(timer);
      timer = setTimeout(hangUp, SILENCE_MS);
      const messages = (unfinished + piece.value).split("\n\n");
      unfinished = messages.pop() ?? "";
      for (const message of messages) {
        const fields = new Map(
          message.split("\n").map((line) => [line.split(":")[0], line.slice(line.indexOf(":") + 2)]),
        );
        if (fields.has("data")) hear(fields.get("event") ?? "", JSON.parse(fields.get("data") ?? ""));
      }
    }
  } catch (error) {
    if (!signal.aborted) throw error;
  } finally {
    clearTimeout(timer);
    hangUp();
  }
}
