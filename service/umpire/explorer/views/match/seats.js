// The seats that this browser holds. A token is kept here, and travels only in a header or a link's fragment.

import { path } from "../../lib/api.js";
import { href } from "../../lib/router.js";
import { keep, recall } from "../../lib/storage.js";
import { write } from "../../lib/writes.js";

/**
 * @typedef {object} Seat
 * @property {string} id The match's.
 * @property {string} name Empty for a spectator.
 * @property {string} token
 * @property {string} title
 * @property {boolean} [shared] True if both players use this device.
 * @property {string} [invitation] For the creator, what to send to the opponent.
 */

/** @type {() => Seat[]} */
export const seats = () => recall("seats") ?? [];

/** @param {Seat} seat */
const others = (seat) => seats().filter((each) => each.id !== seat.id || each.name !== seat.name);

/** @param {Seat} seat */
export const seatAddress = (seat) => href(["seat", seat.id, seat.name]);

/** Hold a seat, and say where it is played. @param {Seat} seat */
export function sit(seat) {
  const held = seats().find((each) => each.token === seat.token);
  keep("seats", [{ ...held, ...seat }, ...others(seat)]);
  return seatAddress(seat);
}

/** A device that two players share forgets both. @param {Seat} seat */
export const forget = (seat) =>
  keep(
    "seats",
    others(seat).filter((each) => !seat.shared || each.id !== seat.id),
  );

/** @param {string} id */
export const playersSeats = (id) => seats().filter((seat) => seat.id === id && seat.name);

/** Take the seat that an invitation is for. @type {(id: string, invitation: string, known: Partial<Seat>) => Promise<string>} */
export async function join(id, invitation, known) {
  /** @type {Api["JoinedMatch"]} */
  const { seat } = await write(`join:${id}`, invitation, path`v1/matches/${id}/join`, {
    invitation,
    entropy: entropy(),
  });
  return sit({ id, title: "A match", ...known, ...seat });
}

/** @param {string} token */
export const bearer = (token) => ({ Authorization: `Bearer ${token}` });

/** This player's share in the dice, so that the server alone does not fix them. */
export const entropy = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/** @param {Api["MatchState"]} state */
export const titleOf = (state) => state.sides.map((side) => side.name).join(" against ");
