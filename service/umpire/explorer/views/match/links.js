// The links that carry a match to another device, and the file that outlives it.

import { absolute, path, randomText, request } from "../../lib/api.js";
import { button, fill, h, panel } from "../../lib/dom.js";
import { href } from "../../lib/router.js";
import { copyButton, download } from "../../lib/sharing.js";
import { write } from "../../lib/writes.js";
import { trouble } from "../../parts/notices.js";
import { qrCode } from "../../parts/qr-code.js";
import { bearer, forget, playersSeats } from "./seats.js";

const ONLY_HERE = /^(localhost|127\.|\[::1\])/;

/** @type {(label: string, hint: string, id: string, secret: Record<string, string>) => HTMLElement} */
function link(label, hint, id, secret) {
  const url = absolute(href(["join", id], secret));
  const input = h("input", { readonly: true, value: url, onfocus: () => input.select() });
  // Closing the share sheet rejects, and needs no answer.
  const share = "share" in navigator && button("Share", () => navigator.share({ url }).catch(() => null));
  return h(
    "div.stack",
    qrCode(`${label} as a QR code`, url),
    h("label.field", h("span", label), input),
    h("p.hint", hint),
    ONLY_HERE.test(location.hostname) &&
      h(
        "p.notice",
        "This address works only on this computer. For a phone to follow it, open this page by the computer's address on the network.",
      ),
    h(
      "div.actions",
      copyButton("Copy the link", () => url),
      share,
    ),
  );
}

/** @type {(id: string, secret: string) => HTMLElement} */
export const invitation = (id, secret) =>
  panel(
    "Invite your opponent",
    link("Invitation link", "Have them scan the code, or send the link. It works once.", id, { invitation: secret }),
  );

/** @type {(seat: import("./seats.js").Seat, state: Api["MatchState"]) => HTMLElement} */
export function keeping(seat, { seedCommitment, strictness }) {
  const { id, name, token } = seat;
  const [address, headers, shown] = [path`v1/matches/${id}`, bearer(token), h("div")];
  /** @type {(label: string, work: () => Promise<Child>) => HTMLElement} */
  const action = (label, work) =>
    button(label, async () => fill(shown, await work().catch(trouble)), { class: "small" });

  const move = async () =>
    link("Seat link", "Open it on the other device. Whoever has it can play as you.", id, { token });
  async function admit() {
    const pass = await write(`spectators:${id}`, name, `${address}/spectators`, undefined, headers);
    return link("Spectators' link", "It can only watch, and replaces the last one that you made.", id, pass);
  }
  async function save() {
    download(`match-${id}.json`, await (await request(`${address}/export`, { headers })).blob());
    return h("p", "Anyone can check that file under ", h("a", { href: "#/verify" }, "Verify"), ".");
  }
  async function remove() {
    const question =
      strictness === "GUIDED" && !seat.shared
        ? "Delete this match for you? If it is unfinished, you concede it."
        : "Delete this match for both players? It cannot be had back.";
    if (!confirm(question)) return null;
    const leaving = seat.shared && strictness === "GUIDED" ? playersSeats(id) : [seat];
    for (const { token } of leaving)
      await request(address, { method: "DELETE", headers: { ...bearer(token), "Idempotency-Key": randomText() } });
    forget(seat);
    location.replace("#/match");
  }

  const own = name !== "" && [
    action("Move my seat", move),
    action("Let others watch", admit),
    action("Delete", remove),
  ];
  return panel(
    "Keep and share",
    h("div.cluster", action("Export", save), own),
    shown,
    h("p.hint", "The server committed to its seed before the first die: ", h("code", seedCommitment)),
  );
}
