// The log of a match, the newest event first, and the last thing that happened.

import { button, fill, h, lazilyFolded, panel, singly } from "../../lib/dom.js";
import { headline, isSaid } from "../../parts/answer.js";
import { dice } from "../../parts/dice.js";
import { outcomeOf } from "../../parts/facts.js";
import { notApplied, trouble } from "../../parts/notices.js";
import { trail } from "../../parts/trail.js";

const PAGE = 30;
const MOST_DICE = 8;

/** @param {import("./session.js").Session} session */
export function logOf(session) {
  const { book, events } = session;
  const [list, latest] = [h("ol.log"), h("div.latest", { role: "log" })];
  let after = Math.max(0, session.state.sequence - PAGE);
  /** @type {Api["Resolution"] | null} */
  let scoring = null;

  /** @param {Api["Resolution"]} resolution */
  const working = ({ outcome, trail: steps }) => h("div.stack", outcomeOf(book, outcome ?? {}), trail(book, steps));

  /** @param {Api["MatchEvent"]} event */
  function entry({ sequence, text, resolution }) {
    events.set(sequence, `${sequence}. ${text}`);
    return h("li", { value: sequence }, resolution ? lazilyFolded(text, () => working(resolution)) : h("p", text));
  }

  /** @param {Api["MatchEvent"]} event */
  function add(event) {
    list.prepend(entry(event));
    const { text, resolution, operation, faces } = event;
    const outcome = /** @type {JsonObject | undefined} */ (resolution?.outcome);
    if (operation === "score") scoring = resolution;
    const said = resolution && outcome && isSaid(operation);
    // The board shows the command dice, for as long as they last.
    const few = !said && operation !== "activation" && faces.length > 0 && faces.length <= MOST_DICE;
    const thrown =
      few &&
      resolution?.trail
        .filter((step) => step.faces.length)
        .slice(-2)
        .map((step) => dice(step.faces, step.values));
    fill(
      latest,
      said && h("p.answer", headline(resolution)),
      h("div.cluster", thrown, h("p", text)),
      notApplied(outcome?.notApplied),
      resolution && faces.length > 0 && lazilyFolded("The working", () => working(resolution)),
    );
  }

  async function earlier() {
    const from = Math.max(0, after - PAGE);
    const page = await session.get(`/events?after=${from}&limit=${after - from}`);
    list.append(...page.items.reverse().map(entry));
    after = from;
    more.hidden = !after;
  }

  const load = singly(() => earlier().catch((error) => more.after(trouble(error))));
  const more = button("Show earlier events", load, { class: "small", hidden: !after });
  return {
    node: panel("The log", list, h("p.hint", "Nothing has happened yet."), more),
    latest,
    after,
    add,
    scoring: () => scoring,
  };
}
