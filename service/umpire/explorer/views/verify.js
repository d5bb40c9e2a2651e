// Replaying a receipt or an exported match.

import { formOf, submitButton } from "../forms/form.js";
import { labelled } from "../forms/frame.js";
import { verify } from "../lib/api.js";
import { bookOf } from "../lib/books.js";
import { fill, h, panel } from "../lib/dom.js";
import { counted, words } from "../lib/words.js";
import { dropZone } from "../parts/drop.js";
import { outcomeOf } from "../parts/facts.js";
import { heading } from "../parts/heading.js";
import { trail } from "../parts/trail.js";
import { verdictStamp } from "../parts/verdict.js";

export async function show() {
  const area = h("textarea", { rows: 6, spellcheck: "false", placeholder: '{"format": 1, "operation": …}' });
  const pasted = labelled({ label: "Or paste it", schema: {} }, area, () => area.value);
  const result = h("div.stage.stack");

  /**
   * The server is sent the very bytes, so that it judges what was given and not what this page made of it.
   * @param {Blob} file
   */
  async function check(file) {
    form.clear();
    fill(result);
    try {
      const verdict = await verify(file);
      fill(result, verdictStamp(verdict), verdict.trail.length > 0 && (await replay(verdict, await read(file))));
      result.scrollIntoView({ block: "start" });
    } catch (error) {
      if (file instanceof File) form.refuse(error);
      else pasted.blame([], /** @type {Error} */ (error).message);
    }
  }

  const form = formOf({ ...pasted, blame: () => false }, () => check(new Blob([area.value])), submitButton("Verify"));
  const zone = dropZone("Choose a receipt or a match export", "or drop it here", check);
  return [
    heading("Verify", "Umpire plays a receipt or a whole match again, and names the first place that differs."),
    h("div.columns", h("div.panel", zone, form.node), result),
  ];
}

/** Some editors and shells save JSON as UTF-16, which the server reads too. @param {Blob} file */
async function read(file) {
  const bytes = new Uint8Array(await file.arrayBuffer());
  const encoding = bytes[0] === 0xff || bytes[1] === 0 ? "utf-16le" : bytes[0] % 0xfe === 0 ? "utf-16be" : "utf-8";
  return JSON.parse(new TextDecoder(encoding).decode(bytes));
}

/** @type {(verdict: Api["Verdict"], document: Json) => Promise<Child>} */
async function replay(verdict, document) {
  const { match, events, operation, outcome } = document;
  const book = await bookOf((match ?? document).ruleset);
  const what = match ? `${match.players.join(" against ")}, ${counted(events.length, "event")}` : words(operation);
  return panel(
    "The replay",
    h("p", `${what}, in ${book.ruleset.name} ${book.ruleset.version}.`),
    verdict.valid && outcome && outcomeOf(book, outcome),
    trail(book, verdict.trail),
  );
}
