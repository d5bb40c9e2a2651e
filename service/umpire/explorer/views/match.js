// Starting a match, and coming back to one.

import { formOf, partsOf, remembered, submitButton } from "../forms/form.js";
import { button, h, panel, singly } from "../lib/dom.js";
import { draft } from "../lib/storage.js";
import { write } from "../lib/writes.js";
import { chosenBook, heading } from "../parts/heading.js";
import { entropy, forget, seatAddress, seats, sit } from "./match/seats.js";

const ROLLERS = new Map([
  ["SERVER", "Umpire rolls"],
  ["TABLE", "Real dice"],
]);
const PHONES = new Map([
  [false, "One each"],
  [true, "One, shared"],
]);
const ORDERS = new Map([
  [true, "Guided"],
  [false, "Free"],
]);

/** @param {Route} route */
export async function show(route) {
  const { book, picker } = await chosenBook(route);
  const listed = seats().filter(
    (seat, index, all) => !seat.shared || all.findIndex(({ id }) => id === seat.id) === index,
  );
  const held = listed.map((seat) => {
    const drop = () => {
      if (!confirm(`Forget ${seat.title} on this device? Without its link, the seat cannot be had back.`)) return;
      forget(seat);
      row.remove();
    };
    const remove = button("×", drop, { class: "remove", "aria-label": `Forget ${seat.title}` });
    const link = h("a", { href: seatAddress(seat) }, seat.title);
    const row = h(
      "p.spread",
      h("span", link, seat.shared ? ", on one phone" : seat.name ? `, as ${seat.name}` : ", watching"),
      remove,
    );
    return row;
  });
  return [
    heading("Match", "A whole game on two phones or on one, with dice that neither player can choose.", picker),
    h("div.columns", held.length > 0 && panel("On this device", held), panel("A new match", creation(book))),
  ];
}

/** @param {Book} book */
function creation(book) {
  const typed = draft("new-match");
  /** @type {(label: string, schema: JsonObject) => Control} */
  const ask = (label, schema) => remembered(typed, label, { label, schema, root: {}, book, required: true });
  /** @type {(label: string, options: Map<Json, string>, description?: string) => Control} */
  const choose = (label, options, description) =>
    ask(label, { enum: [...options.keys()], optionNames: options, default: [...options.keys()][0], description });
  const names = [ask("Your name", {}), ask("Your opponent", {})];
  const points = ask("Points", { type: "integer", minimum: 0, description: "The size of each army." });
  const [dice, shared] = [choose("Dice", ROLLERS), choose("Phones", PHONES)];
  const guided = choose("Order of play", ORDERS, "A guided match leads you from the armies to the score.");
  const read = () => ({
    ruleset: book.name,
    players: names.map((name) => ({ name: name.read() })),
    points: points.read(),
    dice: dice.read(),
    guided: guided.read(),
  });
  async function create() {
    /** @type {Api["CreatedMatch"]} */
    const { id, seat, invitation } = await write("new-match", read(), "v1/matches", { ...read(), entropy: entropy() });
    const title = names.map((name) => name.read()).join(" against ");
    location.assign(sit({ id, ...seat, invitation, title, shared: shared.read() }));
  }
  const node = h("div.fields.pairs", ...[...names, points, dice, shared, guided].map((control) => control.node));
  const find = (/** @type {string[]} */ [field, index]) =>
    ({ points, guided, players: names[Number(index ?? 1)] })[field];
  const form = formOf(
    partsOf(node, read, find),
    singly(() => create().catch(form.refuse)),
    submitButton("Create the match"),
  );
  return form.node;
}
