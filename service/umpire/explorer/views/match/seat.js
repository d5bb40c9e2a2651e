// A match, as one seat or a spectator sees it. It draws the state, and a control for each offer in it.

import { all, forbidden, get, path, post } from "../../lib/api.js";
import { bookOf } from "../../lib/books.js";
import { fill, h, reveal } from "../../lib/dom.js";
import { heading } from "../../parts/heading.js";
import { tag, trouble } from "../../parts/notices.js";
import { board, sides, units } from "./board.js";
import { invitation, keeping } from "./links.js";
import { follow } from "./live.js";
import { logOf } from "./log.js";
import { offersOf } from "./offers.js";
import { bearer, seats, sit, titleOf } from "./seats.js";

/** @param {Route} route */
export async function show({ parts: [id, name = ""], signal }) {
  const seat = seats().find((each) => each.id === id && each.name === name);
  if (!seat)
    throw new Error("This device does not hold that seat. Open its invitation, or the link that moves it here.");
  const [address, headers] = [path`v1/matches/${id}`, bearer(seat.token)];
  /** @type {Api["MatchState"]} */
  let state = await get(address, headers);
  const [book, operations] = await Promise.all([bookOf(state.ruleset), all(`${address}/operations`, headers)]);
  sit({ ...seat, title: titleOf(state) });

  /**
   * `after` has the server refuse a second tap, or a move made from a stale screen.
   * @type {import("./offers.js").Send}
   */
  async function send(operation, request) {
    const body = { ...request, after: state.sequence };
    const answer = await post(address + path`/resolve/${operation}`, body, headers);
    if (answer.sequence === null) throw forbidden(answer.resolution.violations);
    await get(address, headers).then(update, () => null);
    const prompt = /** @type {HTMLElement | null} */ (offers.node.querySelector(".prompt"));
    prompt?.focus({ preventScroll: true });
    reveal(prompt ?? summary);
  }

  const log = logOf(book, seat, state.sequence);
  const offers = offersOf(book, operations, log.names, send);
  const [connection, standing, table, invite, armies] = [
    h("div"),
    h("div.sides"),
    h("div.stack"),
    h("div"),
    h("div.stack"),
  ];
  const summary = h("p.summary", { role: "status" });

  /** @param {Api["MatchState"]} latest */
  function update(latest) {
    if (latest.sequence < state.sequence) return;
    state = latest;
    fill(summary, state.summary);
    fill(standing, sides(book, state));
    fill(table, board(book, state));
    fill(armies, units(state));
    invite.hidden = state.status !== "AWAITING_OPPONENT";
    offers.update(state);
  }

  fill(invite, seat.invitation && invitation(id, seat.invitation));
  update(state);
  /** @param {unknown} error */
  const report = (error) => fill(connection, error !== null && trouble(error));
  follow(seat, log.after, { event: log.add, state: update, trouble: report }, signal);
  const dice = state.dice === "TABLE" ? "real dice" : "Umpire rolls";
  return [
    heading("Match", `${book.ruleset.name}, ${state.points} points, ${dice}.`, !state.seat && tag("Watching")),
    connection,
    standing,
    h(
      "div.columns",
      h("div.stack", h("div.tray", summary, log.latest, table), invite, offers.node, armies),
      h("div.stack", log.node, keeping(seat, state.seedCommitment)),
    ),
  ];
}
