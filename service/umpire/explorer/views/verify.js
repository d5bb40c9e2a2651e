// Replaying a receipt or an exported match.

import { formOf, submitButton } from "../forms/form.js";
import { labelled } from "../forms/frame.js";
import { verify } from "../lib/api.js";
import { fill, h, panel } from "../lib/dom.js";
import { bookOf } from "../lib/rulesets.js";
import { draft } from "../lib/storage.js";
import { counted, plainly, words } from "../lib/words.js";
import { dropZone } from "../parts/drop-zone.js";
import { outcomeOf } from "../parts/facts.js";
import { heading } from "../parts/heading.js";
import { trouble } from "../parts/notices.js";
import { trail } from "../parts/trail.js";
import { verdictStamp } from "../parts/verdict.js";

export async function show() {
  const typed = draft("verify");
  const area = h(
    "textarea",
    { rows: 6, spellcheck: "false", placeholder: '{"format": 1, "operation": …}' },
    typed.get(),
  );
  const pasted = labelled({ label: "Or paste it", schema: {} }, area, () => area.value);
  const result = h("div.stage.stack");
  let latest = 0;
  area.addEventListener("input", () => {
    typed.set(area.value || null);
    latest++;
    fill(result);
  });

  /**
   * The server is sent the very bytes, so that it judges what was given and not what this page made of it.
   * @param {Blob} file
   */
  async function check(file) {
    form.clear();
    fill(result);
    const turn = ++latest;
    try {
      const verdict = await verify(file);
      const replayed = verdict.trail.length > 0 && (await replay(verdict, file).catch(trouble));
      if (turn !== latest) return;
      fill(result, verdictStamp(verdict), replayed);
      result.scrollIntoView({ block: "start" });
    } catch (error) {
      if (file instanceof File) form.refuse(error);
      else pasted.blame([], plainly(/** @type {Error} */ (error).message));
    }
  }

  const form = formOf({ ...pasted, blame: () => false }, () => check(new Blob([area.value])), submitButton("Verify"));
  const zone = dropZone("Choose a receipt or a match export", "or drop it here", check);
  return [
    heading("Verify", "Umpire plays a receipt or a whole match again, and names the first place that differs."),
    h("div.columns", h("div.panel", zone, form.node), result),
  ];
}

/** Unlike `Blob.text`, a FileReader also reads the UTF-16 that some shells save. @type {(file: Blob) => Promise<string>} */
const textOf = (file) =>
  new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(reader.error);
    reader.readAsText(file);
  });

/** @type {(verdict: Api["Verdict"], file: Blob) => Promise<Child>} */
async function replay(verdict, file) {
  const document = JSON.parse(await textOf(file));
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
