// The log of a match, the newest event first.

import { get, path } from "../../lib/api.js";
import { button, fill, h, lazilyFolded, panel, singly } from "../../lib/dom.js";
import { dice } from "../../parts/dice.js";
import { outcomeOf } from "../../parts/facts.js";
import { trouble } from "../../parts/notices.js";
import { trail } from "../../parts/trail.js";
import { bearer } from "./seats.js";

const PAGE = 50;
const MOST_THROWS = 4;

/** @type {(book: Book, seat: import("./seats.js").Seat, sequence: number) => Log} */
export function logOf(book, seat, sequence) {
  const [list, latest] = [h("ol.log"), h("div.latest", { role: "log" })];
  /** @type {Map<number, string>} */
  const names = new Map();
  let after = Math.max(0, sequence - PAGE);

  /** @param {Api["MatchEvent"]} event */
  function entry({ sequence, text, resolution }) {
    names.set(sequence, `${sequence}. ${text}`);
    const working = () =>
      resolution && h("div.stack", outcomeOf(book, resolution.outcome ?? {}), trail(book, resolution.trail));
    return h("li", { value: sequence }, resolution ? lazilyFolded(text, working) : h("p", text));
  }

  /** @param {Api["MatchEvent"]} event */
  function add(event) {
    list.prepend(entry(event));
    // The board shows the command dice, for as long as they last.
    const throws =
      event.faces.length && event.operation !== "activation"
        ? (event.resolution?.trail ?? []).filter((step) => step.faces.length)
        : [];
    const lines = throws
      .slice(-MOST_THROWS)
      .map((step) => h("div", dice(step.faces, step.values), h("small", step.text)));
    fill(latest, h("p", event.text), lines);
  }

  async function earlier() {
    const from = Math.max(0, after - PAGE);
    const page = await get(path`v1/matches/${seat.id}/events?after=${from}&limit=${after - from}`, bearer(seat.token));
    list.append(...page.items.reverse().map(entry));
    after = from;
    more.hidden = !after;
  }

  const load = singly(() => earlier().catch((error) => more.after(trouble(error))));
  const more = button("Show earlier events", load, { class: "small", hidden: !after });
  return { node: panel("The log", list, h("p.hint", "Nothing has happened yet."), more), latest, names, after, add };
}

/**
 * @typedef {object} Log
 * @property {HTMLElement} node
 * @property {HTMLElement} latest The last event, with its dice.
 * @property {Map<number, string>} names Each event in words, by its sequence.
 * @property {number} after Where to start listening.
 * @property {(event: Api["MatchEvent"]) => void} add
 */
