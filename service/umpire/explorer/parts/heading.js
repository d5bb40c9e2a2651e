// A view's title, with the choice of ruleset.

import { h } from "../lib/dom.js";
import { href } from "../lib/router.js";
import { openBook, playable } from "../lib/rulesets.js";
import { keep, recall } from "../lib/storage.js";

/** @type {(title: string, lead: Child, aside?: Child) => HTMLElement} */
export const heading = (title, lead, aside) => h("div.heading", h("h1", title), aside, lead && h("p.lead", lead));

/**
 * The book that the address names, or else the one last used, and a list from which to choose another.
 * @param {Route} route
 * @param {string} [operation] What the view cannot do without.
 */
export async function chosenBook(route, operation) {
  const rulesets = await playable(operation);
  if (!rulesets.length) throw new Error(`No ruleset on this server offers "${operation}".`);
  const usual = rulesets.find((each) => each.id === recall("ruleset")) ?? rulesets[rulesets.length - 1];
  const book = await openBook(route.parts[0] || usual.id);
  keep("ruleset", book.name);
  const names = new Map(rulesets.map((each) => [each.id, each.name]));
  if (!names.has(book.name)) names.set(book.name, `${book.ruleset.name} ${book.ruleset.version}`);
  const options = [...names].map(([value, name]) => h("option", { value, selected: value === book.name }, name));
  const picker = h("select.ruleset", { "aria-label": "Ruleset" }, options);
  picker.addEventListener("change", () => location.assign(href([route.view, picker.value])));
  return { book, picker: names.size > 1 ? picker : h("p.eyebrow", book.ruleset.name) };
}
