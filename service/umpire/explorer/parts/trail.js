// The working: every step with its dice and its rule.

import { h } from "../lib/dom.js";
import { dice } from "./dice.js";
import { recordLink } from "./record.js";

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
