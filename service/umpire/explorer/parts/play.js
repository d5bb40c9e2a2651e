// Playing a request to its end: real dice throw by throw, choices as they come, and whatever is then due.

import { formOf, inputParts, submitButton } from "../forms/form.js";
import { forbidden, resolve, sameDice } from "../lib/api.js";
import { operationNamed } from "../lib/books.js";
import { button, fill, h, reveal } from "../lib/dom.js";
import { isComplete } from "../lib/schema.js";
import { copyButton, download } from "../lib/sharing.js";
import { words } from "../lib/words.js";
import { choice } from "./choice.js";
import { dicePad } from "./dice.js";
import { outcomeOf } from "./facts.js";
import { stamp, trouble } from "./notices.js";
import { recordLink } from "./record.js";
import { trail } from "./trail.js";

/** Real dice start with no faces, so that the server asks for each throw. */
export const REAL_DICE = { faces: [] };

/** At a table, each choice is put to its player. @type {(operation: Api["Operation"], input: Json) => Json} */
export const asking = ({ inputSchema }, input) =>
  /** @type {JsonObject} */ (inputSchema).properties?.ask ? { ...input, ask: true } : input;

/**
 * A place in which one operation is played, any number of times.
 * @param {Book} book
 * @param {string} operation
 * @param {{ refuse: (error: unknown) => void, done?: (resolution: Api["Resolution"]) => void }} handlers
 *   With `done`, the view draws the result itself.
 */
export function stage(book, operation, { refuse, done }) {
  const node = h("div.stage.stack", { tabindex: -1 });
  let latest = 0;

  /** @type {(input: Json, dice?: Json) => Promise<void>} */
  async function play(input, dice) {
    const turn = ++latest;
    try {
      const resolution = await resolve(operation, book.name, input, dice);
      if (turn === latest) show(input, resolution);
    } catch (error) {
      if (turn !== latest) return;
      fill(node);
      refuse(error);
    }
  }

  /** @type {(input: Json, resolution: Api["Resolution"]) => void} */
  function show(input, resolution) {
    const { status, pending, violations, dice } = resolution;
    if (status === "RESOLVED" && done) {
      fill(node);
      done(resolution);
      return;
    }
    const faces = dice.faces;
    const prompt =
      pending &&
      (status === "AWAITING_CHOICE"
        ? choice(pending.side === "OPPONENT" ? "The opponent chooses" : "Your choice", pending, (option) =>
            play({ ...input, [String(pending.field)]: option }, sameDice(resolution)),
          )
        : dicePad(pending, (thrown) => play(input, { faces: [...faces, ...thrown] }), {
            back: faces.length ? () => play(input, { faces: faces.slice(0, -1) }) : undefined,
          }));
    fill(node, prompt ? [prompt, trail(book, resolution.trail)] : result(book, resolution));
    node.scrollIntoView({ block: "start" });
    (prompt ?? node).focus({ preventScroll: true });
    if (violations.length) refuse(forbidden(violations));
  }

  return { node, play };
}

/** @type {(book: Book, resolution: Api["Resolution"]) => Child} */
function result(book, resolution) {
  const { outcome, violations } = resolution;
  const offences = violations.map((each) => h("p", each.message, " ", recordLink(book, each.rule, "cite")));
  return [
    outcome ? outcomeOf(book, outcome) : stamp(false, "Not allowed", offences),
    trail(book, resolution.trail),
    dueList(book, resolution),
    receiptButtons(resolution),
  ];
}

/** @param {Api["Resolution"]} resolution */
export function receiptButtons(resolution) {
  const text = () => JSON.stringify(resolution, null, 2);
  const save = () => download(`${resolution.operation}-receipt.json`, new Blob([text()]));
  return h("div.cluster.receipt", copyButton("Copy the receipt", text), button("Save it", save));
}

/** @type {(book: Book, resolution: Api["Resolution"]) => Child} */
export function dueList(book, resolution) {
  /** @type {Api["Due"][]} */
  const due = /** @type {Json} */ (resolution.outcome)?.due ?? [];
  const dice = resolution.dice.seed === null ? REAL_DICE : undefined;
  return due.length > 0 && h("div.stack", h("p.eyebrow", "Now due"), ...due.map((each) => dueEntry(book, each, dice)));
}

/**
 * One tap plays it, or opens its form if the rules need to know more.
 * @type {(book: Book, due: Api["Due"], dice: Json) => HTMLElement}
 */
function dueEntry(book, due, dice) {
  const holder = h("div.stack");
  const whose = due.side === "OPPONENT" ? " (opponent)" : "";
  const open = async () => {
    const operation = await operationNamed(book.name, due.operation);
    const parts = inputParts(book, operation.inputSchema, due.input, ["ask"]);
    const form = formOf(parts, () => played.play(asking(operation, form.read()), dice), submitButton("Play it"));
    /** @param {unknown} error */
    const refuse = (error) => {
      form.node.hidden = false;
      form.refuse(error);
    };
    const played = stage(book, due.operation, { refuse });
    form.node.hidden = isComplete(due.input, operation.inputSchema);
    fill(holder, h("p", h("strong", words(due.operation) + whose)), form.node, played.node);
    if (form.node.hidden) await played.play(asking(operation, due.input), dice);
    else reveal(holder);
  };
  const start = () => open().catch((error) => holder.append(trouble(error)));
  const label = `Play ${words(due.operation).toLowerCase()}${whose}`;
  fill(holder, h("div.cluster", button(label, start, { class: "primary" }), recordLink(book, due.rule, "cite")));
  return h("div.due", holder);
}
