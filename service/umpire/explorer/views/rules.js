// The rulebook: searching it, and reading each of its lists.

import { all, isOffline, path } from "../lib/api.js";
import { button, debounced, fill, h } from "../lib/dom.js";
import { href, track } from "../lib/router.js";
import { counted, words } from "../lib/words.js";
import { chosenBook, heading } from "../parts/heading.js";
import { trouble } from "../parts/notices.js";
import { cards, recordList } from "./rules/record-lists.js";

/** The fields by which a list can be narrowed. Their values come from its records. @type {Record<string, string[]>} */
const FILTERS = { stratagems: ["phase", "usage", "turn"] };

/** @param {Route} route */
export async function show(route) {
  const { book, picker } = await chosenBook(route);
  const lists = Object.keys(book.lists).filter((name) => book.lists[name].length);
  let asked = Object.fromEntries(route.query);
  if (!lists.includes(asked.list)) asked.list = lists[0];
  const [filters, results, count] = [h("div.filters"), h("div.stack"), h("p.hint", { role: "status" })];
  const search = h("input", {
    type: "search",
    "aria-label": "Search",
    placeholder: "Search the rules",
    maxlength: 200,
    value: asked.q,
  });

  /** @param {Record<string, string>} wanted */
  async function browse(wanted) {
    asked = wanted;
    track(route, href(["rules", book.name], wanted));
    for (const [index, tab] of tabs.entries()) {
      tab.setAttribute("aria-pressed", String(!wanted.q && lists[index] === wanted.list));
    }
    filters.hidden = Boolean(wanted.q);
    try {
      const records = wanted.q ? await found(book, wanted.q) : narrowed(book.lists[wanted.list], wanted);
      const drawn = wanted.q ? cards(book, records) : await recordList(book, wanted.list, records);
      if (wanted !== asked) return;
      fill(count, records.length ? counted(records.length, "record") : "Nothing matches.");
      fill(results, drawn);
    } catch (error) {
      fill(results, trouble(error));
    }
  }

  /** @param {Record<string, string>} wanted */
  function open(wanted) {
    search.value = wanted.q ?? "";
    const selects = (FILTERS[wanted.list] ?? []).map((name) =>
      filter(name, book.lists[wanted.list], wanted[name], (value) => browse({ ...asked, [name]: value })),
    );
    fill(filters, selects);
    return browse(wanted);
  }

  const tabs = lists.map((list) => button(words(list), () => open({ list }), { class: "chip" }));
  search.addEventListener(
    "input",
    debounced(() => browse({ ...asked, q: search.value.trim() })),
  );
  await open(asked);
  return [
    heading("Rules", book.ruleset.summary, picker),
    h("div.stack.unprinted", search, h("div.cluster", { role: "group", "aria-label": "Lists" }, tabs), filters),
    h(
      "div.spread.unprinted",
      count,
      h(
        "div.cluster",
        h("a.button.small", { href: href(["sheet", book.name]) }, "Reference sheet"),
        button("Print", () => print(), { class: "small" }),
      ),
    ),
    results,
  ];
}

/** @type {(book: Book, text: string) => Promise<JsonObject[]>} */
async function found(book, text) {
  try {
    const hits = await all(path`v1/search?ruleset=${book.name}&q=${text}`);
    return hits.flatMap((hit) => book.records.get(hit.id) ?? []);
  } catch (error) {
    if (!isOffline(error)) throw error;
    // The server ranks. With no connection, the records that have every word will do, those so named first.
    const wanted = text.toLowerCase().split(/\s+/);
    /** @param {string} within */
    const has = (within) => wanted.every((word) => within.toLowerCase().includes(word));
    const matching = [...book.records.values()].filter(({ name, summary }) => has(`${name} ${summary}`));
    return matching.sort((one, other) => Number(has(other.name)) - Number(has(one.name)));
  }
}

/** @type {(records: JsonObject[], wanted: Record<string, string>) => JsonObject[]} */
const narrowed = (records, wanted) =>
  records.filter((record) =>
    (FILTERS[wanted.list] ?? []).every((name) => !wanted[name] || record[name] === wanted[name]),
  );

/** @type {(name: string, records: JsonObject[], chosen: string, choose: (value: string) => unknown) => HTMLElement} */
function filter(name, records, chosen, choose) {
  const values = [...new Set(records.map((record) => record[name]))].sort();
  const options = values.map((value) => h("option", { value, selected: value === chosen }, words(value)));
  const select = h("select", { onchange: () => choose(select.value) }, h("option", { value: "" }, "All"), options);
  return h("label.field", h("span", words(name)), select);
}
