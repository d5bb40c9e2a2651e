// The working: every step with its dice and its rule.

import { folded, h } from "../lib/dom.js";
import { dice } from "./dice.js";
import { recordLink } from "./record-link.js";

/** @type {(book: Book, steps: Api["Step"][]) => Child} */
export function trail(book, steps) {
  const items = steps.map((step) =>
    h(
      "li",
      { "data-kind": step.kind, class: step.faces.length ? "thrown" : null },
      h("p", step.text, " ", recordLink(book, step.rule, "cite")),
      step.faces.length > 0 && dice(step.faces, step.values),
    ),
  );
  return items.length > 0 && h("ol.trail", { "aria-label": "The working" }, items);
}

/** The same, folded under the answer. @type {(book: Book, steps: Api["Step"][]) => Child} */
export const working = (book, steps) => steps.length > 0 && folded("The working", trail(book, steps));
