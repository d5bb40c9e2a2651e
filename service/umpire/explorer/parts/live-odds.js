// Odds that follow a form as it is typed in.

import { forbidden } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { trouble } from "./notices.js";

/**
 * @param {() => Form} form
 * @param {(input: Json) => Promise<Api["Odds"]> | string} count It may say instead what has to be filled in first.
 * @param {(odds: Api["Odds"]) => Child | Promise<Child>} draw
 */
export function liveOdds(form, count, draw) {
  const node = h("div.stack.odds");
  let latest = 0;

  /** Until the new odds come, the old ones are dimmed. */
  function outdate() {
    node.setAttribute("aria-busy", "true");
    return ++latest;
  }

  async function recount() {
    const turn = outdate();
    try {
      const counted = await count(form().read());
      if (typeof counted !== "string" && counted.violations.length) throw forbidden(counted.violations);
      const drawn = typeof counted === "string" ? h("p.hint", counted) : await draw(counted);
      if (turn === latest) fill(node, drawn);
    } catch (error) {
      if (turn === latest) fill(node, form().mark(error) ? h("p.hint", "See the marked field.") : trouble(error));
    }
    if (turn === latest) node.removeAttribute("aria-busy");
  }

  return { node, outdate, recount };
}
