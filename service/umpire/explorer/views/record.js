// A record at an address of its own.

import { absolute } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { href } from "../lib/router.js";
import { openBook } from "../lib/rulesets.js";
import { copyButton } from "../lib/sharing.js";
import { words } from "../lib/words.js";
import { recordBody } from "../parts/record.js";

/** @param {Route} route */
export async function show({ parts: [ruleset = "", id = ""] }) {
  const book = await openBook(ruleset);
  const record = book.records.get(id);
  if (!record) throw new Error(`${book.ruleset.name} has no record "${id}".`);
  const back = h("a.button", { href: href(["rules", ruleset]) }, `All of ${book.ruleset.name}`);
  const copy = copyButton("Copy the link", () => absolute(location.hash));
  return h(
    "article.panel.narrow",
    h("p.eyebrow", words(record.kind)),
    h("h1", record.name),
    recordBody(book, record),
    h("div.cluster", back, copy),
  );
}
