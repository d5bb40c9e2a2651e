// Two players' command dice: each phase's roll, the ways to spend it, and what carries over.

import { formOf, inputParts, submitButton } from "../forms/form.js";
import { forbidden, resolve, sameDice } from "../lib/api.js";
import { button, fill, h, panel, reveal, segmented } from "../lib/dom.js";
import { operationNamed } from "../lib/rulesets.js";
import { schemaAt } from "../lib/schema.js";
import { draft, keep, recall, watch } from "../lib/storage.js";
import { counted, words } from "../lib/words.js";
import { commandRoll, dice, without } from "../parts/dice.js";
import { chosenBook, heading } from "../parts/heading.js";
import { tag, trouble } from "../parts/notices.js";
import { dueEntry, REAL_DICE, receiptButtons, stage } from "../parts/play.js";
import { working } from "../parts/trail.js";
import { afterOrders, afterRoll, ledgerOf, NEW_GAME } from "./command/ledger.js";

/** @typedef {(orders: Json[]) => Promise<void>} Give */
/** @typedef {import("./command/ledger.js").Game} Game */

/** @param {Route} route */
export async function show(route) {
  const { book, picker } = await chosenBook(route, "activation");
  const operation = await operationNamed(book.name, "activation");
  const name = `command-dice:${book.name}`;
  const ledger = ledgerOf(name);
  const [node, typed, thrown] = [h("div.stack"), draft(`${name}:form`), draft(`${name}:throw`)];
  /** @param {string} id */
  const dueMemory = (id) => draft(`${name}:due:${id}`);

  /** @param {() => void} change */
  function after(change) {
    change();
    draw();
  }

  /** @type {Give} */
  async function give(orders) {
    const phase = /** @type {Api["Resolution"]} */ (ledger.game().phase?.resolution);
    const resolution = await resolve("activation", book.name, { ...phase.input, orders }, sameDice(phase));
    if (!resolution.outcome) throw forbidden(resolution.violations);
    if (ledger.game().phase?.resolution.digest === phase.digest) ledger.amend(afterOrders(ledger.game(), resolution));
    draw();
  }

  /** @param {Api["Resolution"]} resolution */
  function done(resolution) {
    /** @param {string} id */
    const isPlayed = (id) => dueMemory(id).get()?.steps.at(-1).resolution.status === "RESOLVED";
    typed.set(null);
    after(() => ledger.change(afterRoll(ledger.game(), resolution, isPlayed)));
    scrollTo(0, 0);
  }

  /** @param {Game} game */
  function nextRoll({ players, phase, next }) {
    const { commandDice, pips } = players[next];
    const parts = inputParts(book, operation.inputSchema, { commandDice, pips }, { without: ["orders"], draft: typed });
    const buttons = [button("Use real dice", () => rolled.play(form.read(), REAL_DICE)), submitButton("Roll")];
    const form = formOf(parts, () => rolled.play(form.read()), buttons);
    const rolled = stage(book, operation, thrown, { done, refuse: form.refuse });
    rolled.resume(form.read());
    form.node.addEventListener("input", () => rolled.follow(form.read()));
    /** @param {number} player */
    const choose = (player) => {
      typed.set(null);
      after(() => ledger.amend({ ...ledger.game(), next: player }));
    };
    const who = segmented(
      "Who rolls",
      players.map((player) => player.name),
      next,
      choose,
    );
    return panel(phase ? "Next phase" : "Roll for the phase", who, form.node, rolled.node);
  }

  /** @type {(game: Game, index: number) => Child} */
  function side({ players, phase }, index) {
    const { name, pips, held } = players[index];
    /** @param {Partial<Game["players"][0]>} changes */
    const changed = (changes) => {
      const game = ledger.game();
      return { ...game, players: game.players.with(index, { ...game.players[index], ...changes }) };
    };
    const input = h("input.name", { value: name, maxlength: 40, "aria-label": `Name of player ${index + 1}` });
    input.addEventListener("input", () => ledger.amend(changed({ name: input.value.trim() || `Player ${index + 1}` })));
    input.addEventListener("change", drawBelow);
    const spend = () => after(() => ledger.change(changed({ held: held - 1 })));
    return h(
      "section.side",
      { class: index === phase?.player ? "acting" : null },
      input,
      h("p", h("strong.figure", pips), pips === 1 ? " pip" : " pips"),
      held > 0 && h("p", h("strong", counted(held, "Chain of Command die", "Chain of Command dice"))),
      held > 0 && button("Spend one", spend, { class: "small" }),
    );
  }

  const below = h("div.columns");
  function drawBelow() {
    const game = ledger.game();
    const resolution = game.phase?.resolution;
    const due = game.due.map(({ id, player, due, real }) =>
      dueEntry(book, due, real ? REAL_DICE : undefined, dueMemory(id), game.players[player].name),
    );
    const restart = () =>
      confirm("Start a new game? Both players' pips and dice will be erased.") && after(ledger.restart);
    const undo = () => {
      typed.set(null);
      after(ledger.undo);
    };
    const corrections = h(
      "div.cluster",
      button("Undo", undo, { disabled: !ledger.canUndo() }),
      resolution && button("New game", restart),
    );
    fill(
      below,
      h("div.stack", resolution && phaseOf(book, operation, resolution, give), due.length > 0 && panel("Due", due)),
      h(
        "div.stack",
        nextRoll(game),
        corrections,
        resolution && h("div.panel", working(book, resolution.trail), receiptButtons(resolution)),
      ),
    );
  }

  function draw() {
    drawBelow();
    fill(node, h("div.sides", side(ledger.game(), 0), side(ledger.game(), 1)), below);
  }

  // Earlier releases kept only the last roll, which becomes the first player's.
  const earlier = recall(`command:${book.name}`);
  if (earlier) {
    const resolution = await resolve("activation", book.name, earlier.input, earlier.dice);
    if (resolution.outcome) ledger.change(afterRoll(NEW_GAME, resolution, () => false));
    keep(`command:${book.name}`, null);
  }
  watch(name, route.signal, draw);
  draw();
  return [heading("Command dice", "Roll, then tap a way to spend the dice.", picker), node];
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
function tray({ commandRoll: roll, chainOfCommandDiceGained: gained, keepsPhase, turnEnds, randomEvent }, orders) {
  const spent = orders.flatMap((order) => order.dice);
  return h(
    "div.tray.phase",
    commandRoll(roll, spent),
    h(
      "div.cluster",
      { role: "status" },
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
  const typed = draft(`command-dice:order:${orders.length}:${option.kind}`);
  const parts = inputParts(book, schema, { unit }, { without: ["kind", "dice"], draft: typed });
  const form = formOf(
    { ...parts, blame: (path, message) => path[1] === String(orders.length) && parts.blame(path.slice(2), message) },
    () => give([...orders, { ...form.read(), ...option }]).then(() => typed.set(null), form.refuse),
    submitButton("Give the order"),
  );

  return h("div.due.stack", h("div.cluster", dice(option.dice), h("strong", words(option.kind))), form.node);
}
