// A match as this device takes part in it: its state, which seat is acting, and the requests that it sends.

import { forbidden, get, Problem, path, post } from "../../lib/api.js";
import { bookOf, operationsAt } from "../../lib/rulesets.js";
import { draft } from "../../lib/storage.js";
import { abandon, unanswered, write } from "../../lib/writes.js";
import { identityOf } from "./offers.js";
import { bearer, join, playersSeats, sit, titleOf } from "./seats.js";

/** @typedef {import("./seats.js").Seat} Seat */
/** @typedef {Awaited<ReturnType<typeof openSession>>} Session */

/** The players whom the game waits for, if the state names any. @type {(state: Api["MatchState"]) => string[]} */
export function awaited({ paused, proposal, sides, step, due }) {
  if (proposal) return sides.map(({ name }) => name).filter((name) => name !== proposal.player);
  if (paused.length) return paused.map(({ waitingFor }) => waitingFor);
  return step?.players ?? due.filter(({ binding }) => binding).map(({ player }) => player);
}

/** `changed` hears of every new state. @param {Seat} first @param {() => void} changed */
export async function openSession(first, changed) {
  const { id, shared, invitation } = first;
  const address = path`v1/matches/${id}`;
  /** @type {(seat: Seat) => Promise<Api["MatchState"]>} */
  const stateFor = (seat) => get(address, bearer(seat.token));
  if (shared && invitation && playersSeats(id).length < 2) await join(id, invitation, { shared, title: first.title });
  const state = await stateFor(first);
  const [book, operations] = await Promise.all([
    bookOf(state.ruleset),
    operationsAt(`${address}/operations`, bearer(first.token)),
  ]);
  sit({ ...first, title: titleOf(state) });
  const outbox = () => `match:${id}:${session.seat.name}`;

  /** @type {(seat: Seat, state: Api["MatchState"]) => void} */
  function adopt(seat, state) {
    if (state.sequence < session.state.sequence) return;
    Object.assign(session, { seat, state });
    // Once its offer has gone, the same request would be a new move.
    const waiting = unanswered(outbox())?.intent.offer;
    if (waiting && !state.offers.some((offer) => identityOf(state, offer) === waiting)) abandon(outbox());
    changed();
  }

  /** On a shared phone, the seat passes to whoever has to act. @type {(seat: Seat, state: Api["MatchState"]) => Promise<void>} */
  async function pass(seat, state) {
    const other = shared && playersSeats(id).find(({ name }) => name !== seat.name);
    const players = awaited(state);
    /** @param {Api["MatchState"]} seen */
    const isExpected = (seen) => seen.offers.some((offer) => offer.expected);
    if (!other || state.result || (players.length ? players.includes(seat.name) : isExpected(state)))
      return adopt(seat, state);
    const theirs = await stateFor(other);
    return players.length || isExpected(theirs) ? adopt(other, theirs) : adopt(seat, state);
  }

  const session = {
    id,
    book,
    seat: first,
    state,
    /** Each event in words, by its sequence. @type {Map<number, string>} */
    events: new Map(),

    /** @type {(name: string) => Api["MatchOperation"]} */
    operation: (name) => operations.find((each) => each.name === name),

    /** @type {(name: string) => Draft} */
    draft: (name) => draft(`${outbox()}:${name}`),

    /** @type {(route: string) => Promise<Json>} */
    get: (route) => get(address + route, bearer(session.seat.token)),

    /** @type {(operation: string, input: Json) => Promise<Api["Odds"]>} */
    odds: (operation, input) => post(address + path`/odds/${operation}`, { input }, bearer(session.seat.token)),

    /** A state that the server has sent of its own accord, as the first seat sees it. @param {Api["MatchState"]} latest */
    async hear(latest) {
      if (!shared) return adopt(first, latest);
      if (latest.sequence > session.state.sequence) await session.refresh();
    },

    /** @type {() => Promise<void>} */
    async refresh() {
      const { seat } = session;
      await pass(seat, await stateFor(seat));
    },

    /** @param {Seat} seat */
    actAs: async (seat) => adopt(seat, await stateFor(seat)),

    /**
     * `after` has the server refuse a move that was made from a stale screen.
     * @type {(offer: Api["MatchOffer"], request: JsonObject, sent?: () => void) => Promise<void>}
     */
    async send(offer, request, sent) {
      const intent = { offer: identityOf(session.state, offer), request };
      const [route, body] = [
        address + path`/resolve/${offer.operation}`,
        { ...request, after: session.state.sequence },
      ];
      try {
        const answer = await write(outbox(), intent, route, body, bearer(session.seat.token));
        if (answer.sequence === null) throw forbidden(answer.resolution.violations);
      } catch (error) {
        if (!(error instanceof Problem && error.code === "STALE")) throw error;
        await session.refresh();
        throw new Error("The game had moved on. Look again, and send it once more if it still fits.");
      }
      await session.refresh().catch(() => null);
      sent?.();
    },
  };
  await pass(first, state);
  return session;
}
