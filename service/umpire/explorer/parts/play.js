// Playing a request to its end: real dice throw by throw, choices as they come, and whatever is then due.

import { formOf, inputParts, submitButton } from "../forms/form.js";
import { forbidden, resolve, sameDice } from "../lib/api.js";
import { button, fill, h, reveal, singly } from "../lib/dom.js";
import { operationNamed } from "../lib/rulesets.js";
import { isComplete, isSame } from "../lib/schema.js";
import { copyButton, download } from "../lib/sharing.js";
import { draft } from "../lib/storage.js";
import { answer, dueName } from "./answer.js";
import { choice } from "./choice.js";
import { dicePad } from "./dice-pad.js";
import { stamp, trouble } from "./notices.js";
import { recordLink } from "./record-link.js";
import { trail, working } from "./trail.js";

/** Real dice start with no faces, so that the server asks for each throw. */
export const REAL_DICE = { faces: [] };

/** At a table, each choice is put to its player. @type {(operation: Api["Operation"], input: Json) => Json} */
export const asking = ({ inputSchema }, input) =>
  /** @type {JsonObject} */ (inputSchema).properties?.ask ? { ...input, ask: true } : input;

/** @typedef {{ input: Json, resolution: Api["Resolution"], faces: number[] }} Step One answer, and the dice on its pad. */

/**
 * @typedef {object} StageHandlers
 * @property {(error: unknown) => void} refuse
 * @property {(resolution: Api["Resolution"]) => void} [done] With this, the view draws the result itself.
 * @property {(resolution: Api["Resolution"]) => Child} [next] What the view offers under a result.
 * @property {() => void} [changed]
 */

/**
 * A place in which one operation is played, any number of times. It comes back as it was left.
 * @param {Book} book
 * @param {Api["Operation"]} operation
 * @param {Draft} memory
 * @param {StageHandlers} handlers
 */
export function stage(book, operation, memory, { refuse, done, next, changed }) {
  const [banner, content] = [h("div"), h("div.stack")];
  const node = h("div.stage.stack", { tabindex: -1 }, banner, content);
  /** `asked` is what the form held. @type {{ asked?: Json, steps: Step[] }} */
  let { asked, steps } = memory.get() ?? { steps: [] };
  let old = false;

  const last = () => steps.at(-1);
  const hasDice = () => Boolean(last()?.resolution.pending && steps.some((step) => step.faces.length));

  /** @param {Step[]} changedSteps */
  function remember(changedSteps) {
    steps = changedSteps;
    memory.set(steps.length ? { asked, steps } : null);
  }

  /** @param {Step[]} changedSteps */
  function go(changedSteps) {
    const { status, violations } = changedSteps[changedSteps.length - 1].resolution;
    const handedOver = status === "RESOLVED" && done;
    remember(handedOver ? [] : changedSteps);
    draw();
    changed?.();
    if (handedOver) return done(changedSteps[changedSteps.length - 1].resolution);
    if (violations.length) return refuse(forbidden(violations));
    node.scrollIntoView({ block: "nearest" });
    /** @type {HTMLElement} */ (content.querySelector(":scope > .prompt") ?? node).focus({ preventScroll: true });
  }

  /** @type {(input: Json, dice: Json) => Promise<Step>} */
  const step = async (input, dice) => ({
    input,
    resolution: await resolve(operation.name, book.name, input, dice),
    faces: [],
  });

  /** `input` is what is sent, if that is not just what the form holds. */
  const play = singly(
    async (/** @type {Json} */ held, /** @type {Json} */ dice = undefined, input = asking(operation, held)) => {
      if (hasDice() && !confirm("Start again? The dice that you have entered will be erased.")) return;
      try {
        const first = await step(input, dice);
        [asked, old] = [held, false];
        go([first]);
      } catch (error) {
        refuse(error);
      }
    },
  );

  /** @type {(current: Step, pending: Api["Pending"], back?: () => void) => Child} */
  function prompt({ input, resolution, faces }, pending, back) {
    if (resolution.status === "AWAITING_CHOICE") {
      const title = pending.side === "OPPONENT" ? "The opponent chooses" : "Your choice";
      /** @param {Json} option */
      const choose = async (option) =>
        go([...steps, await step({ ...input, [String(pending.field)]: option }, sameDice(resolution))]);
      return choice(title, pending, choose, back);
    }
    return dicePad(pending, {
      faces,
      back,
      keep: (faces) => remember([...steps.slice(0, -1), { input, resolution, faces }]),
      send: async (thrown) => go([...steps, await step(input, { faces: [...resolution.dice.faces, ...thrown] })]),
    });
  }

  function draw() {
    const current = last();
    node.hidden = !current;
    mark();
    if (!current) return fill(content);
    const { resolution } = current;
    const back = steps.length > 1 && resolution.dice.seed === null ? () => go(steps.slice(0, -1)) : undefined;
    if (resolution.pending)
      return fill(content, prompt(current, resolution.pending, back), trail(book, resolution.trail));
    const offences = resolution.violations.map((each) =>
      h("p", each.message, " ", recordLink(book, each.rule, "cite")),
    );
    fill(
      content,
      resolution.outcome
        ? answer(book, resolution, [dueList(book, resolution, memory.name), next?.(resolution)])
        : stamp("bad", "Not allowed", offences),
      working(book, resolution.trail),
      receiptButtons(resolution, back && button("Back a throw", back)),
    );
  }

  function mark() {
    const pending = last()?.resolution.pending;
    const what = pending
      ? "These dice are for the form as it was. Put it back, or start again."
      : "The form has changed since.";
    fill(banner, old && h("p.notice", { role: "status" }, h("strong", pending ? "Old throw. " : "Old result. "), what));
    node.classList.toggle("old", old);
    content.inert = old;
  }

  /** Mark the result as old while the form holds something else. @param {Json} held */
  function follow(held) {
    old = !isSame(held, asked);
    mark();
  }

  function clear() {
    remember([]);
    draw();
  }

  /** Come back to a form. A finished result of another one is of no more use. @param {Json} held */
  function resume(held) {
    follow(held);
    if (old && !hasDice()) steps = [];
    draw();
  }

  draw();
  return { node, play, follow, resume, clear, hasDice, played: () => (old ? undefined : last()) };
}

/** @type {(resolution: Api["Resolution"], ...others: Child[]) => HTMLElement} */
export function receiptButtons(resolution, ...others) {
  const text = () => JSON.stringify(resolution, null, 2);
  const save = () => download(`${resolution.operation}-receipt.json`, new Blob([text()]));
  return h("div.cluster.receipt", copyButton("Copy the receipt", text), button("Save it", save), others);
}

/** @param {Api["Resolution"]} resolution */
export const diceLike = (resolution) => (resolution.dice.seed === null ? REAL_DICE : undefined);

/** @type {(book: Book, resolution: Api["Resolution"], name: string) => Child} */
function dueList(book, resolution, name) {
  /** @type {Api["Due"][]} */
  const due = /** @type {Json} */ (resolution.outcome)?.due ?? [];
  const id = resolution.digest.slice(-8);
  return due.map((each, index) => dueEntry(book, each, diceLike(resolution), draft(`${name}:${id}:${index}`)));
}

/**
 * One tap plays it, or opens its form if the rules need to know more. Once played, it cannot be rolled again.
 * @type {(book: Book, due: Api["Due"], dice: Json, memory: Draft, whose?: string) => HTMLElement}
 */
export function dueEntry(book, due, dice, memory, whose = due.side === "OPPONENT" ? "opponent" : "") {
  const holder = h("div.stack");
  const name = dueName(due) + (whose && ` (${whose})`);
  const typed = draft(`${memory.name}:form`);
  async function open() {
    const operation = await operationNamed(book.name, due.operation);
    const parts = inputParts(book, operation.inputSchema, due.input, { without: ["ask"], draft: typed });
    const form = formOf(parts, () => played.play(form.read(), dice), submitButton("Play it"));
    /** @param {unknown} error */
    const refuse = (error) => {
      form.node.hidden = false;
      form.refuse(error);
    };
    const played = stage(book, operation, memory, { refuse, changed: () => (form.node.hidden = true) });
    const begun = played.played()?.resolution.violations.length === 0;
    form.node.hidden = begun || isComplete(due.input, operation.inputSchema);
    fill(holder, h("p.eyebrow", name), form.node, played.node);
    if (begun) return;
    if (form.node.hidden) await played.play(due.input, dice);
    else reveal(holder);
  }
  const start = singly(() => open().catch((error) => holder.append(trouble(error))));
  const label = `Play ${name[0].toLowerCase()}${name.slice(1)}`;
  fill(holder, h("div.cluster", button(label, start, { class: "primary" }), recordLink(book, due.rule, "cite")));
  if (memory.get() || typed.get()) start();
  return h("div.due", holder);
}
