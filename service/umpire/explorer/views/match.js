// Starting a match, and coming back to one.

import { formOf, partsOf, submitButton } from "../forms/form.js";
import { valueControl } from "../forms/values.js";
import { post } from "../lib/api.js";
import { button, h, panel, singly } from "../lib/dom.js";
import { chosenBook, heading } from "../parts/heading.js";
import { entropy, forget, seatAddress, seats, sit } from "./match/seats.js";

const ROLLERS = new Map([
  ["SERVER", "Umpire rolls"],
  ["TABLE", "Real dice"],
]);

/** @param {Route} route */
export async function show(route) {
  const { book, picker } = await chosenBook(route);
  const held = seats().map((seat) => {
    const drop = () => {
      if (!confirm(`Forget ${seat.title} on this device? Without its link, the seat cannot be had back.`)) return;
      forget(seat);
      row.remove();
    };
    const remove = button("×", drop, { class: "remove", "aria-label": `Forget ${seat.title}` });
    const link = h("a", { href: seatAddress(seat) }, seat.title);
    const row = h("p.spread", h("span", link, seat.name ? `, as ${seat.name}` : ", watching"), remove);
    return row;
  });
  return [
    heading("Match", "Two phones share one log, with dice that neither player can choose.", picker),
    h("div.columns", held.length > 0 && panel("On this device", held), panel("A new match", creation(book))),
  ];
}

/** @param {Book} book */
function creation(book) {
  /** @type {(label: string, schema: JsonObject) => Control} */
  const ask = (label, schema) => valueControl({ label, schema, root: {}, book, required: true });
  const names = [ask("Your name", {}), ask("Your opponent", {})];
  const points = ask("Points", { type: "integer", minimum: 0, description: "The size of each army." });
  const dice = ask("Dice", { enum: [...ROLLERS.keys()], optionNames: ROLLERS, default: "SERVER" });
  const read = () => ({
    ruleset: book.name,
    players: names.map((name) => ({ name: name.read() })),
    points: points.read(),
    dice: dice.read(),
    entropy: entropy(),
  });
  async function create() {
    /** @type {Api["CreatedMatch"]} */
    const { id, seat, invitation } = await post("v1/matches", read());
    location.assign(sit({ id, ...seat, invitation, title: names.map((name) => name.read()).join(" against ") }));
  }
  const node = h("div.fields.pairs", ...[...names, points, dice].map((control) => control.node));
  const find = (/** @type {string[]} */ [field, index]) => ({ points, players: names[Number(index)] })[field];
  const form = formOf(
    partsOf(node, read, find),
    singly(() => create().catch(form.refuse)),
    submitButton("Create the match"),
  );
  return form.node;
}
