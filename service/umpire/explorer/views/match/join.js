// Following a link: an invitation, a seat from another device, or a spectator's pass.

import { get, path, post } from "../../lib/api.js";
import { button, fill, h, singly } from "../../lib/dom.js";
import { heading } from "../../parts/heading.js";
import { trouble } from "../../parts/notices.js";
import { bearer, entropy, seatAddress, seats, sit, titleOf } from "./seats.js";

/** @param {Route} route */
export async function show({ parts: [id = ""], query }) {
  const token = query.get("token");
  // Each of these replaces the address, so the secret does not stay in the address bar.
  if (token) {
    /** @type {Api["MatchState"]} */
    const state = await get(path`v1/matches/${id}`, bearer(token));
    location.replace(sit({ id, name: state.seat ?? "", token, title: titleOf(state) }));
    return heading("Match", "Taking the seat…");
  }
  const notice = h("div");
  async function join() {
    const request = { invitation: query.get("invitation"), entropy: entropy() };
    /** @type {Api["JoinedMatch"]} */
    const { seat } = await post(path`v1/matches/${id}/join`, request);
    location.replace(sit({ id, ...seat, title: "A match" }));
  }
  const held = seats().filter((seat) => seat.id === id && seat.name);
  const accept = singly(() => join().catch((error) => fill(notice, trouble(error))));
  return [
    heading("You are invited", "The invitation works once, and this device then keeps your seat."),
    h(
      "div.panel.narrow",
      held.map((seat) => h("a.button.primary", { href: seatAddress(seat) }, `Go back to your seat as ${seat.name}`)),
      button("Take the seat", accept, { class: held.length ? null : "primary" }),
      notice,
    ),
  ];
}
