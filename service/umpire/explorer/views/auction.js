// An auction on one phone. The bids so far are all that it keeps: the server says what stands and what is legal.

import { formOf, partsOf, remembered, submitButton } from "../forms/form.js";
import { armyPicker } from "../forms/roster.js";
import { forbidden, resolve, sameDice } from "../lib/api.js";
import { pairing, readingOf, savedArmies } from "../lib/armies.js";
import { button, fill, h, joined, panel, singly } from "../lib/dom.js";
import { isSame } from "../lib/schema.js";
import { toast } from "../lib/sharing.js";
import { draft, keep, recall, watch } from "../lib/storage.js";
import { chosenBook, heading } from "../parts/heading.js";
import { stamp, trouble } from "../parts/notices.js";
import { receiptButtons } from "../parts/play.js";
import { recordLink } from "../parts/record-link.js";
import { trail } from "../parts/trail.js";
import { lotList, lotOnSale } from "./auction/lot.js";
import { setUp } from "./auction/set-up.js";
import { worthOf } from "./auction/worth.js";

/** @typedef {(action: JsonObject) => Promise<void>} Act */

/** @param {Route} route */
export async function show(route) {
  const { book, picker } = await chosenBook(route, "bid");
  const [holder, key] = [h("div.stack"), `auction:${book.name}`];
  /** The request that this tab shows. Another tab may have kept a later one. @type {Json} */
  let shown = null;
  /** @type {import("./auction/lot.js").Worth} */
  let worth;

  /** @type {(input: Json, dice?: Json) => Promise<Api["Resolution"]>} */
  async function resolved(input, dice) {
    const resolution = await resolve("bid", book.name, input, dice);
    if (!resolution.outcome) throw forbidden(resolution.violations);
    return resolution;
  }

  const play = singly(async (/** @type {Json} */ input, /** @type {Json} */ dice = undefined) => {
    const before = shown;
    const resolution = await resolved(input, dice);
    if (!isSame(recall(key), before)) {
      toast("The auction had moved on in another tab. This is how it stands.");
      return catchUp();
    }
    keep(key, { input, dice: sameDice(resolution) });
    draw(recall(key), resolution);
    scrollTo(0, 0);
  });

  /** @type {(kept: Json, resolution: Api["Resolution"]) => void} */
  function draw(kept, resolution) {
    const { input, dice } = kept;
    shown = kept;
    const players = input.players.map((/** @type {JsonObject} */ { name }) => name);
    const ids = pairing();
    const armies = () => Promise.all(ids.map(async (id) => (await readingOf(book, id)).army));
    worth ??= ids.every(Boolean) ? worthOf(book, players, String(ids), armies) : undefined;
    /** @type {(side: number, id: string) => void} */
    const pair = (side, id) => {
      keep("pairing", ids.with(side, id));
      worth = undefined;
      draw(kept, resolution);
    };
    /** @param {Json[]} actions */
    const replay = (actions) => play({ ...input, actions }, dice);
    fill(
      holder,
      floor(book, resolution, input.actions ?? [], { replay, restart, worth, armies: armyChoice(players, pair) }),
    );
  }

  function restart() {
    if (!confirm("Start a new auction? This one will be erased.")) return;
    keep(key, null);
    return catchUp();
  }

  async function catchUp() {
    const kept = recall(key);
    try {
      if (kept) return draw(kept, await resolved(kept.input, kept.dice));
      [shown, worth] = [null, undefined];
      fill(holder, await setUp(book, play));
    } catch (error) {
      fill(
        holder,
        trouble(error),
        h("div.cluster", button("Try again", catchUp), kept && button("New auction", restart)),
      );
    }
  }

  watch(key, route.signal, catchUp);
  await catchUp();
  return [heading("Auction", "Bid for stratagems on one phone.", picker), holder];
}

/** @type {(players: string[], pair: (side: number, id: string) => void) => Child} */
function armyChoice(players, pair) {
  const pickers = players.map((name, side) =>
    armyPicker(`${name}'s army`, pairing()[side], (id) => pair(side, id), "No army"),
  );
  return panel(
    "What each lot is worth",
    h(
      "p.hint",
      "With both ",
      h("a", { href: "#/army" }, "armies saved"),
      ", a lot shows the points that one use destroys or saves, at best.",
    ),
    savedArmies().length > 0 && h("div.fields.pairs", pickers),
  );
}

/**
 * @typedef {object} Auctioneer
 * @property {(actions: Json[]) => Promise<void>} replay
 * @property {() => unknown} restart
 * @property {import("./auction/lot.js").Worth} worth
 * @property {Child} armies
 */

/** @type {(book: Book, resolution: Api["Resolution"], actions: Json[], auctioneer: Auctioneer) => Child} */
function floor(book, resolution, actions, { replay, restart, worth, armies }) {
  const outcome = /** @type {Api["BidOutcome"]} */ (resolution.outcome);
  const { players, lot, next } = outcome;
  const notice = h("div");
  /** @param {unknown} error */
  const report = (error) => fill(notice, trouble(error));
  /** @type {Act} */
  const act = (action) => replay([...actions, { player: next?.player, ...action }]);
  /** @param {string} stratagem */
  const nominate = (stratagem) => act({ type: "NOMINATE", stratagem }).catch(report);
  const undo = button("Undo", () => replay(actions.slice(0, -1)).catch(report), { disabled: !actions.length });
  const latest = resolution.trail.findLast((step) => step.kind === "SALE" || step.faces.length);
  return [
    h("div.sides", ...players.map((player) => bidder(book, player, player.name === next?.player))),
    h(
      "div.columns",
      h(
        "div.stack",
        !lot && latest && h("p.notice", { role: "status" }, latest.text),
        !next && stamp("good", "Sold", h("p", "The auction is over.")),
        next && lot && [h("div.tray", lotOnSale(book, lot, worth)), bidding(book, resolution.digest, next, act)],
        next &&
          !lot &&
          panel(`${next.player} nominates, at ${next.minBid}`, lotList(book, outcome.unsold, worth, nominate)),
        notice,
        h("div.cluster", undo, button("New auction", restart)),
        next && armies,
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

/** `moment` tells this bid from every other. @type {(book: Book, moment: string, next: Api["NextBid"], act: Act) => Child} */
function bidding(book, moment, { player, actions, minBid, maxBid }, act) {
  const description = `From ${minBid} to ${maxBid}.`;
  const schema = { type: "integer", minimum: minBid, maximum: maxBid, description, stepped: true };
  const typed = draft("auction:bid");
  const amount = remembered(typed, moment, {
    label: `${player}'s bid`,
    schema,
    root: {},
    book,
    required: true,
    value: minBid,
  });
  /** @param {JsonObject} action */
  const send = (action) => act(action).then(() => typed.set(null), form.refuse);
  /** @param {number} bid */
  const raise = (bid) => send({ type: "RAISE", amount: bid });
  // Shortcuts only: any amount in range can be typed.
  const round = [10, 50, 100].map((step) => Math.ceil(minBid / step) * step);
  const shortcuts = [...new Set([...round, maxBid])].filter((bid) => bid > minBid && bid <= maxBid);
  const quick = shortcuts.map((bid) =>
    button(bid, () => raise(bid), { class: "small", "aria-label": `${player}: raise to ${bid}` }),
  );
  const form = formOf(
    partsOf(h("div.stack", h("div.actions", quick), amount.node), amount.read, () => amount),
    () => raise(amount.read()),
    [
      actions.includes("PASS") && button(`${player}: pass`, () => send({ type: "PASS" })),
      actions.includes("RAISE") && submitButton(`${player}: raise`),
    ],
  );
  form.node.classList.add("docked");
  return h("div.panel", form.node);
}
