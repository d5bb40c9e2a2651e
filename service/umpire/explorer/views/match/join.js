// Following a link: an invitation, a seat from another device, or a spectator's pass.

import { get, path } from "../../lib/api.js";
import { button, fill, h, singly } from "../../lib/dom.js";
import { heading } from "../../parts/heading.js";
import { trouble } from "../../parts/notices.js";
import { bearer, join, playersSeats, seatAddress, sit, titleOf } from "./seats.js";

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
  const held = playersSeats(id);
  const accept = singly(() =>
    join(id, query.get("invitation") ?? "", {}).then(
      (address) => location.replace(address),
      (error) => fill(notice, trouble(error)),
    ),
  );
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
