// The bar that stays in sight: who does what now, with the button that does it, and the reminders under it.

import { folded, h, joined } from "../../lib/dom.js";
import { words } from "../../lib/words.js";
import { recordLink } from "../../parts/record-link.js";
import { dueText, unitName } from "./offers.js";
import { awaited } from "./session.js";

/** @param {Api["MatchState"]} state */
function task(state) {
  const { status, proposal, paused, due, step, summary, seat, result } = state;
  if (status === "AWAITING_OPPONENT" || result) return summary;
  if (proposal) return `${awaited(state)}: accept or decline.`;
  if (paused.length) return `${paused[0].waitingFor}: ${paused[0].pending.field ? "choose" : "roll the dice"}.`;
  const owed = due.filter(({ player, binding }) => (step ? step.players.includes(player) : binding || player === seat));
  const next = owed.find(({ player }) => player === seat) ?? owed[0];
  return next ? `${next.player}: ${dueText(state, next)}.` : (step?.text.replace(/^Turn \d+: /, "") ?? summary);
}

/** @type {(state: Api["MatchState"], action: Child) => Child} */
export function bar(state, action) {
  const { turn, step, mayhem, seat, result } = state;
  const players = awaited(state);
  const stage = result
    ? "Game over"
    : (step?.name.replace(/ phase$/, "") ?? (turn > 0 && mayhem && words(mayhem.phase)));
  const who =
    !result &&
    (seat === null
      ? "Watching"
      : players.length > 0 && !players.includes(seat)
        ? `Waiting for ${players.join(" and ")}`
        : seat);
  const place = [who, turn > 0 ? `Turn ${turn}` : !stage && "Set-up", stage].filter(Boolean).join(" · ");
  return [h("div", h("h1", place), h("p", { role: "status" }, task(state))), action];
}

/** @type {(book: Book, state: Api["MatchState"]) => Child} */
export function reminders(book, state) {
  const items = state.reminders.map(({ rule, text, unitIds }) => {
    const units = unitIds.map((id) => unitName(state, state.seat, id));
    return h("li", h("strong", recordLink(book, rule)), units.length > 0 && [" (", joined(units), ")"], ": ", text);
  });
  const names = [...new Set(state.reminders.map(({ name }) => name))].join(", ");
  return items.length > 0 && folded(`Remember: ${names}`, h("ul", items));
}
