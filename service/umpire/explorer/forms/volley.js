// Which of a unit's own weapons fire.

import { fill, folded, h } from "../lib/dom.js";
import { rangeText } from "../lib/words.js";
import { grouped } from "./frame.js";
import { valueControl } from "./values.js";

const COVERS = /blast|template|barrage/i;

/**
 * Until it is changed, it reads as its field's value, which in a match is nothing: the match knows the usual volley.
 * @param {Field} field
 * @param {Api["ArmyWeapon"][]} carried
 * @param {Promise<JsonObject[]>} [usual] What to show, if the field has no value.
 * @returns {Control}
 */
export function volleyControl(field, carried, usual) {
  const [summary, rows] = [h("span"), h("div.stack")];
  const fold = folded(summary, rows);
  let read = () => field.value;

  /** @param {JsonObject[]} firing */
  function show(firing) {
    const spare = carried.filter(({ name }) => !firing.some((each) => each.name === name));
    const lines = [...firing, ...spare.map((weapon) => ({ ...weapon, count: 0 }))].map((weapon) => line(field, weapon));
    const current = () => lines.map((each) => each.read()).filter((weapon) => weapon.count !== 0);
    const describe = () =>
      fill(
        summary,
        current()
          .map(({ count, name }) => `${count} × ${name}`)
          .join(", ") || "No weapon fires",
      );
    fill(
      rows,
      lines.map((each) => each.node),
    );
    rows.oninput = () => {
      read = current;
      describe();
    };
    describe();
    // How many models a marker covers is for the player to count.
    fold.open = firing.some(({ type }) => COVERS.test(type));
  }

  if (field.value || !usual) show(field.value ?? []);
  else {
    fill(summary, "The usual weapons");
    usual.then(show, () => show([]));
  }
  const control = grouped({ label: "Weapons", schema: {} }, fold, () => read());
  control.node.classList.add("volley");
  return control;
}

/** @type {(field: Field, weapon: JsonObject) => { node: HTMLElement, read: () => JsonObject }} */
function line({ book }, weapon) {
  const { name, type, range = null, strength = null, ap, count = 1, category, ballisticSkill, modelsCovered } = weapon;
  /** @type {(label: string, value: number, maximum: number) => Control} */
  const ask = (label, value, maximum) =>
    valueControl({ label, schema: { type: "integer", minimum: 0, maximum }, root: {}, book, required: false, value });
  const [firing, covered] = [
    ask(name, count, 1000),
    COVERS.test(type) ? ask(`Models under each ${name}`, modelsCovered?.[0] ?? 1, 100) : undefined,
  ];
  const profile = h("p.hint", `${rangeText(range)} · S ${strength ?? "–"} · AP ${ap ?? "–"} · ${type}`);
  return {
    node: h("div", h("div.fields.pairs", firing.node, covered?.node), profile),
    read: () => ({
      ...{ name, type, range, strength, ap, category, ballisticSkill },
      count: firing.read() ?? 0,
      modelsCovered: covered ? [covered.read() ?? 0] : undefined,
    }),
  };
}
