// A phase of command dice: the roll, the ways to spend it, and the orders.

import { formOf, inputParts, submitButton } from "../forms/form.js";
import { forbidden, resolve, sameDice } from "../lib/api.js";
import { operationNamed } from "../lib/books.js";
import { button, fill, h, panel, reveal } from "../lib/dom.js";
import { schemaAt } from "../lib/schema.js";
import { keep, recall } from "../lib/storage.js";
import { counted, words } from "../lib/words.js";
import { commandRoll, dice, without } from "../parts/dice.js";
import { chosenBook, heading } from "../parts/heading.js";
import { tag, trouble } from "../parts/notices.js";
import { dueList, REAL_DICE, receiptButtons, stage } from "../parts/play.js";
import { trail } from "../parts/trail.js";

/** @typedef {(orders: Json[]) => Promise<void>} Give */

/** @param {Route} route */
export async function show(route) {
  const { book, picker } = await chosenBook(route, "activation");
  const operation = await operationNamed(book.name, "activation");
  const [spending, working, next] = [h("div.stack"), h("div"), h("section.panel")];
  const key = `command:${book.name}`;
  /** @type {import("../forms/form.js").Form} */
  let form;

  /** @param {Api["Resolution"]} resolution */
  function done(resolution) {
    if (!resolution.outcome) throw forbidden(resolution.violations);
    const { input, outcome } = resolution;
    keep(key, { input, dice: sameDice(resolution) });
    /** @type {Give} */
    const give = async (orders) =>
      done(await resolve("activation", book.name, { ...input, orders }, sameDice(resolution)));
    fill(spending, phaseOf(book, operation, resolution, give));
    const steps = [dueList(book, resolution), trail(book, resolution.trail), receiptButtons(resolution)];
    fill(working, panel("The working", steps));
    offerRoll("Next phase", { commandDice: resolution.dice.faces.length, pips: outcome.pips });
    scrollTo(0, 0);
  }

  /** @type {(title: string, input: Json) => void} */
  function offerRoll(title, input) {
    const parts = inputParts(book, operation.inputSchema, input, ["orders"]);
    const buttons = [button("Use real dice", () => rolled.play(form.read(), REAL_DICE)), submitButton("Roll")];
    form = formOf(parts, () => rolled.play(form.read()), buttons);
    fill(next, h("h2", title), form.node, rolled.node);
  }

  const rolled = stage(book, "activation", { done, refuse: (error) => form.refuse(error) });
  offerRoll("Roll for the phase", {});

  const kept = recall(key);
  if (kept) await rolled.play(kept.input, kept.dice);
  return [
    heading("Command dice", "Roll, then tap a way to spend the dice.", picker),
    h("div", h("div.columns", h("div.stack", spending, next), working)),
  ];
}

/** @type {(book: Book, operation: Api["Operation"], resolution: Api["Resolution"], give: Give) => Child} */
function phaseOf(book, operation, resolution, give) {
  const outcome = /** @type {Api["ActivationOutcome"]} */ (resolution.outcome);
  const orders = /** @type {JsonObject[]} */ (resolution.input.orders ?? []);
  const editor = h("div");
  const options = outcome.options.filter((option) => without(outcome.unusedDice, option.dice));
  const ways = [...new Set(options.map((option) => option.kind))].map((kind) => {
    const buttons = options
      .filter((option) => option.kind === kind)
      .map((option) => {
        const choose = () => {
          fill(editor, orderForm(book, operation, option, orders, give));
          // Not the name's field: that would raise a phone's keyboard, and the name is often not needed.
          /** @type {HTMLElement | null} */ (editor.querySelector(".primary"))?.focus();
          reveal(editor);
        };
        return button(dice(option.dice), choose, { "aria-label": `${words(kind)} with ${option.dice.join(" and ")}` });
      });
    return h("div.way", h("strong", words(kind)), h("div.cluster", buttons));
  });
  const given = orders.map((order, index) => {
    const withdraw = () => give(orders.toSpliced(index, 1)).catch((error) => fill(editor, trouble(error)));
    const remove = button("×", withdraw, { class: "remove", "aria-label": `Take back the order to ${order.unit}` });
    return h("li.spread", dice(order.dice), h("span", h("strong", order.unit), " ", tag(words(order.kind))), remove);
  });
  return [
    tray(outcome, orders),
    panel("Ways to spend them", ways.length ? ways : h("p.hint", "No die is left to spend."), editor),
    given.length > 0 && panel("Orders", h("ul.orders", given)),
  ];
}

/** @type {(outcome: Api["ActivationOutcome"], orders: JsonObject[]) => Child} */
function tray(
  { commandRoll: roll, pips, chainOfCommandDiceGained: gained, keepsPhase, turnEnds, randomEvent },
  orders,
) {
  const spent = orders.flatMap((order) => order.dice);
  return h(
    "div.tray.phase",
    commandRoll(roll, spent),
    h(
      "div.cluster",
      { role: "status" },
      tag(counted(pips, "pip")),
      gained > 0 && tag(`+${counted(gained, "Chain of Command die", "Chain of Command dice")}`, "good"),
      keepsPhase ? tag("You keep the phase", "good") : tag("Opponent is next"),
      turnEnds && tag("The turn ends", "warn"),
      randomEvent && tag("Random event", "warn"),
    ),
  );
}

/**
 * @type {(book: Book, operation: Api["Operation"], option: Api["ActivationOption"], orders: Json[], give: Give) =>
 *   Child}
 */
function orderForm(book, { inputSchema }, option, orders, give) {
  const schema = { ...schemaAt(inputSchema, "/orders/0"), $defs: inputSchema.$defs };
  if (option.kind.endsWith("LEADER")) Object.assign(schema, { required: ["unit", "actions"] });
  const unit = `${words(option.kind)} ${orders.length + 1}`;
  const parts = inputParts(book, schema, { unit }, ["kind", "dice"]);
  const form = formOf(
    { ...parts, blame: (path, message) => path[1] === String(orders.length) && parts.blame(path.slice(2), message) },
    () => give([...orders, { ...form.read(), ...option }]).catch(form.refuse),
    submitButton("Give the order"),
  );

  return h("div.due.stack", h("div.cluster", dice(option.dice), h("strong", words(option.kind))), form.node);
}
