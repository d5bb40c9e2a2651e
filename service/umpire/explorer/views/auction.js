// An auction on one phone. The bids so far are all that it keeps: the server says what stands and what is legal.

import { formOf, partsOf, submitButton } from "../forms/form.js";
import { valueControl } from "../forms/values.js";
import { forbidden, resolve, sameDice } from "../lib/api.js";
import { button, fill, h, joined, panel } from "../lib/dom.js";
import { keep, recall } from "../lib/storage.js";
import { finder } from "../parts/finder.js";
import { chosenBook, heading } from "../parts/heading.js";
import { stamp, trouble } from "../parts/notices.js";
import { receiptButtons } from "../parts/play.js";
import { recordLink } from "../parts/record-link.js";
import { trail } from "../parts/trail.js";
import { lotOnSale } from "./auction/lot.js";
import { setUp } from "./auction/set-up.js";

/** @typedef {(action: JsonObject) => Promise<void>} Act */

/** @param {Route} route */
export async function show(route) {
  const { book, picker } = await chosenBook(route, "bid");
  const [holder, key] = [h("div.stack"), `auction:${book.name}`];

  /** @type {(input: Json, dice?: Json) => Promise<void>} */
  async function play(input, dice) {
    const resolution = await resolve("bid", book.name, input, dice);
    if (!resolution.outcome) throw forbidden(resolution.violations);
    keep(key, { input, dice: sameDice(resolution) });
    /** @param {Json[]} actions */
    const replay = (actions) => play({ ...input, actions }, sameDice(resolution));
    fill(holder, floor(book, resolution, input.actions ?? [], replay, restart));
    scrollTo(0, 0);
  }

  async function restart() {
    fill(holder, await setUp(book, play));
    keep(key, null);
  }

  const kept = recall(key);
  if (!kept) await restart();
  else await play(kept.input, kept.dice).catch((error) => fill(holder, trouble(error), button("New auction", restart)));
  return [heading("Auction", "Bid for stratagems on one phone.", picker), holder];
}

/**
 * @type {(book: Book, resolution: Api["Resolution"], actions: Json[], replay: (actions: Json[]) => Promise<void>,
 *   restart: () => unknown) => Child}
 */
function floor(book, resolution, actions, replay, restart) {
  const outcome = /** @type {Api["BidOutcome"]} */ (resolution.outcome);
  const { players, lot, next } = outcome;
  const notice = h("div");
  /** @param {unknown} error */
  const report = (error) => fill(notice, trouble(error));
  /** @type {Act} */
  const act = (action) => replay([...actions, { player: next?.player, ...action }]);
  const undo = button("Undo", () => replay(actions.slice(0, -1)).catch(report), { disabled: !actions.length });
  const again = () => (!next || !actions.length || confirm("Give up this auction?")) && restart();
  const latest = resolution.trail.findLast((step) => step.kind === "SALE" || step.faces.length);
  return [
    h("div.sides", ...players.map((player) => bidder(book, player, player.name === next?.player))),
    h(
      "div.columns",
      h(
        "div.stack",
        !lot && latest && h("p.notice", { role: "status" }, latest.text),
        !next && stamp(true, "Sold", h("p", "The auction is over.")),
        next && (lot ? bidding(book, lot, next, act) : nominating(book, outcome.unsold, next, act, report)),
        notice,
        h("div.cluster", undo, button("New auction", again)),
      ),
      panel("So far", trail(book, resolution.trail), receiptButtons(resolution)),
    ),
  ];
}

/** @type {(book: Book, player: Api["BidderStanding"], acting: boolean) => Child} */
const bidder = (book, { name, pool, stratagems }, acting) =>
  h(
    "section.side",
    { class: acting ? "acting" : null },
    h("h2", name),
    h("p", h("strong.figure", pool), " points"),
    h("p", joined(stratagems.map((id) => recordLink(book, id)))),
  );

/** @type {(book: Book, unsold: string[], next: Api["NextBid"], act: Act, report: (error: unknown) => void) => Child} */
function nominating(book, unsold, next, act, report) {
  const lots = unsold.map((id) => {
    const record = book.records.get(id) ?? { name: id };
    const nominate = () => act({ type: "NOMINATE", stratagem: id }).catch(report);
    const attributes = { type: "button", onclick: nominate, "aria-label": `Nominate ${record.name}` };
    return h("div.lot", h("button.whole", attributes, record.name), h("p.hint", record.summary));
  });
  return panel(`${next.player} nominates, at ${next.minBid}`, finder("Find a stratagem", lots), h("div.lots", lots));
}

/** @type {(book: Book, lot: Api["Lot"], next: Api["NextBid"], act: Act) => Child} */
function bidding(book, lot, { player, actions, minBid, maxBid }, act) {
  const description = `From ${minBid} to ${maxBid}.`;
  const schema = { type: "integer", minimum: minBid, maximum: maxBid, description, stepped: true };
  const amount = valueControl({ label: `${player}'s bid`, schema, root: {}, book, required: true, value: minBid });
  /** @param {JsonObject} action */
  const send = (action) => act(action).catch(form.refuse);
  /** @param {number} bid */
  const raise = (bid) => send({ type: "RAISE", amount: bid });
  // Shortcuts only: any amount in range can be typed.
  const round = [10, 50, 100].map((step) => Math.ceil(minBid / step) * step);
  const shortcuts = [...new Set([...round, maxBid])].filter((bid) => bid > minBid && bid <= maxBid);
  const quick = shortcuts.map((bid) =>
    button(bid, () => raise(bid), { class: "small", "aria-label": `Raise to ${bid}` }),
  );
  const form = formOf(
    partsOf(h("div.stack", h("div.actions", quick), amount.node), amount.read, () => amount),
    () => raise(amount.read()),
    [
      actions.includes("PASS") && button("Pass", () => send({ type: "PASS" })),
      actions.includes("RAISE") && submitButton("Raise"),
    ],
  );
  form.node.classList.add("docked");
  return [h("div.tray", lotOnSale(book, lot)), h("div.panel", form.node)];
}
