// Attacks between two saved armies, or typed profiles, with no match.

import { submitButton } from "../forms/form.js";
import { armyPicker, rosterZone } from "../forms/roster.js";
import { valueControl } from "../forms/values.js";
import { volleyControl } from "../forms/volley.js";
import { odds } from "../lib/api.js";
import { addArmy, pairing, readingOf, savedArmies } from "../lib/armies.js";
import { button, fill, folded, h } from "../lib/dom.js";
import { advance } from "../lib/router.js";
import { operations, optionalRules } from "../lib/rulesets.js";
import { isComplete, isPlayed, plain, schemaAt } from "../lib/schema.js";
import { draft, keep, recall, watch } from "../lib/storage.js";
import { unitNames, words } from "../lib/words.js";
import { attackForm } from "../parts/attack/attack-form.js";
import { ATTACKS, attackScreen, beginStep, TYPED, TYPED_ROW } from "../parts/attack/screen.js";
import { unitRows } from "../parts/attack/units.js";
import { chosenBook, heading } from "../parts/heading.js";
import { trouble } from "../parts/notices.js";
import { REAL_DICE, stage } from "../parts/play.js";
import { after, afterOverheating, asItStands, rowOf, UNHARMED } from "./attack/losses.js";

/** @typedef {import("./attack/losses.js").Losses} Losses */
/** @typedef {import("../forms/pointer-fields.js").Place} Place */
/** @typedef {{ key: string, unit?: Api["ArmyUnit"], row: import("../parts/attack/units.js").UnitRow, lost: Losses }} Side */

const FACINGS = ["FRONT", "SIDE", "REAR"];

/** @param {Route} route */
export async function show(route) {
  const { book, picker } = await chosenBook(route, "shooting");
  const offered = (await operations(book.name)).filter(({ name }) => name in ATTACKS);
  const [node, notice] = [h("div.stack.attacking"), h("div")];
  const name = `losses:${book.name}`;
  /** Each army's units, in the order of the pairing. @type {Api["ArmyUnit"][][]} */
  let armies = [[], []];

  /** Each unit's losses by its key, and how they stood before the last change. @type {() => { now: Record<string, Losses>, before?: Record<string, Losses> }} */
  const ledger = () => recall(name) ?? { now: {} };
  /** Which of the pairing is attacking. */
  const acting = () => recall("attacking") ?? 0;

  /** @param {Record<string, Losses>} changes */
  const record = (changes) => keep(name, { now: { ...ledger().now, ...changes }, before: ledger().now });

  /** The two may be the same army, so a key holds the side too. @type {(side: number) => Side[]} */
  function sidesOf(side) {
    const [names, [id], { now }] = [unitNames(armies[side]), pairing().slice(side), ledger()];
    const known = armies[side].map((unit) => {
      const key = `${side}/${id}/${unit.id}`;
      const lost = now[key] ?? UNHARMED;
      return { key, unit, lost, row: rowOf(unit, names.get(unit.id) ?? unit.name, lost) };
    });
    return [...known, { key: TYPED, row: TYPED_ROW, lost: UNHARMED }];
  }

  /** @param {() => Promise<string[]> | string[]} choose */
  async function pair(choose) {
    try {
      const ids = await choose();
      armies = await Promise.all(ids.map(async (id) => (id ? (await readingOf(book, id)).army.units : [])));
      // Once both are chosen, saving a third army does not change them.
      if (ids.every(Boolean) || String(ids) !== String(pairing())) keep("pairing", ids);
      fill(notice);
    } catch (error) {
      fill(notice, trouble(error));
    }
    draw();
  }

  /** @param {Side[]} own */
  function units(own) {
    const side = acting();
    /** @type {(label: string, which: number) => HTMLElement} */
    const pick = (label, which) =>
      armyPicker(label, pairing()[which], (id) => pair(() => pairing().with(which, id)), "No army");
    const swap = () => {
      keep("attacking", 1 - side);
      draw();
    };
    const empty = [side, 1 - side].find((each) => !pairing()[each]);
    /** @param {File} file */
    const add = (file) => pair(async () => pairing().with(empty ?? 0, (await addArmy(book, file)).id));
    const { now, before } = ledger();
    /** @param {Json} changed */
    const setLedger = (changed) => {
      keep(name, changed);
      draw();
    };
    const restart = () =>
      confirm("Begin a new game? Every loss that is recorded here will be erased.") &&
      setLedger({ now: {}, before: now });
    return [
      heading(
        "Attack",
        !savedArmies().length && "Tap your unit, tap its target and give the distance. Start with your roster.",
        picker,
      ),
      savedArmies().length > 0 &&
        h(
          "div.armies",
          pick("Attacking army", side),
          button("⇄", swap, { "aria-label": "Swap the armies" }),
          pick("Target army", 1 - side),
        ),
      notice,
      unitRows(
        "Your units",
        own.map(({ row }) => row),
        (unit) => advance(route, { unit }),
      ),
      empty !== undefined && rosterZone(add),
      h(
        "div.cluster",
        before && button("Undo the last losses", () => setLedger({ now: before }), { class: "small" }),
        Object.keys(now).length > 0 && button("New game", restart, { class: "small" }),
      ),
    ];
  }

  function draw() {
    const [own, enemy] = [sidesOf(acting()), sidesOf(1 - acting())];
    const attacker = own.find(({ row }) => row.id === route.query.get("unit"));
    if (!attacker) return fill(node, units(own));
    /** @param {string} id */
    const targetOf = (id) => enemy.find(({ row }) => row.id === id) ?? enemy[0];
    /** @type {(changes: Record<string, Losses>) => void} */
    const done = (changes) => {
      record(changes);
      advance(route, {});
    };
    const screen = attackScreen(route, {
      unit: attacker.row,
      targets: enemy.map(({ row }) => ({ ...row, idle: row.models === 0 })),
      attacks: (id) =>
        Object.fromEntries(Object.entries(ATTACKS).filter(([name]) => canAttack(name, attacker, targetOf(id)))),
      bench: (id, name) =>
        bench(book, offered.find((each) => each.name === name) ?? offered[0], attacker, targetOf(id), done),
    });
    const correction = !route.query.get("target") && attacker.unit && lossesForm(book, attacker, record, draw);
    fill(node, h("h1.unseen", "Attack"), screen, correction);
  }

  route.onQuery = () => {
    draw();
    beginStep(node);
  };
  for (const shared of [name, "pairing", "attacking"]) watch(shared, route.signal, () => pair(pairing));
  await pair(pairing);
  return node;
}

/** @type {(operation: string, attacker: Side, target: Side) => boolean} */
function canAttack(operation, attacker, target) {
  /** @type {(side: Side, form: "firer" | "target" | "combatant") => boolean} */
  const has = ({ unit, row }, form) => !unit || Boolean(row.models && unit.ready?.[form]);
  if (operation !== "shooting") return has(attacker, "combatant") && has(target, "combatant");
  return has(attacker, "firer") && has(target, "target") && attacker.unit?.weapons.length !== 0;
}

/** @type {(book: Book, operation: Api["Operation"], attacker: Side, target: Side, done: (changes: Record<string, Losses>) => void) => Child} */
function bench(book, operation, attacker, target, done) {
  const root = /** @type {JsonObject} */ (operation.inputSchema);
  const listed = schemaAt(root, operation.name === "shooting" ? "/target/states" : "/defender/states");
  const states = isPlayed(book, listed) ? plain(listed.items, root).enum : [];
  const [own, theirs] = [attacker, target].map(({ unit, lost, row }) => {
    const ready = unit ? asItStands(unit, lost, states) : {};
    for (const form of [ready.target, ready.combatant]) if (form) form.name = row.name;
    return ready;
  });
  const shoots = operation.name === "shooting";
  const input = shoots
    ? { firer: own.firer, weapons: own.weapons, target: theirs.target }
    : { attacker: own.combatant, defender: theirs.combatant, charged: true };
  const hull = shoots && theirs.target?.armour && target.unit?.statLines.find((line) => line.front);
  const carried = attacker.unit?.weapons;

  /** @type {Place[]} */
  const places = Object.keys(root.properties).map((name) => {
    const required = root.required.includes(name);
    const place = { pointer: `/${name}`, label: words(name), required };
    if (name === "weapons" && carried)
      return { ...place, make: (/** @type {Field} */ field) => volleyControl(field, carried) };
    // A saved unit's profile is there to be corrected, and so is folded away.
    return name in input && required ? { ...place, front: !(/** @type {JsonObject} */ (input)[name]) } : place;
  });
  const inner = [
    shoots && own.firer && "/firer/movement",
    shoots && theirs.target && `/target/${book.records.has("hard-cover") ? "cover" : "coverSave"}`,
    !shoots && theirs.combatant?.vehicle && "/defender/vehicle/moved",
  ];
  places.push(...inner.filter(Boolean).map((pointer) => ({ pointer, label: "" })));
  for (const [side, profile] of Object.entries(input).reverse()) {
    const options =
      ["firer", "target", "attacker", "defender"].includes(side) && profile
        ? optionalRules(book, Object(profile)).map(({ id }) => id)
        : [];
    if (options.length)
      places.unshift({ pointer: `/${side}/chosen`, label: `${words(side)} uses`, options, front: false });
  }
  if (hull) places.push({ pointer: "/target/facing", label: "", schema: { enum: FACINGS, default: FACINGS[0] } });

  /** @param {JsonObject} read */
  function finish(read) {
    const armour = hull && /** @type {JsonObject} */ (hull)[read.target.facing?.toLowerCase()];
    return armour ? { ...read, target: { ...read.target, armour } } : read;
  }

  const name = ["attack", book.name, operation.name, attacker.key, target.key].join(":");
  const typed = draft(name);
  /** @param {Json} [dice] */
  const roll = (dice) => played.play(form.read(), dice);
  const form = attackForm(book, {
    operation,
    input,
    places,
    byVehicle: Boolean(own.firer?.vehicle),
    draft: typed,
    finish,
    isReady: (read) => isComplete(read, root),
    count: (read) => odds(operation.name, book.name, read),
    roll,
    buttons: [button("Use real dice", () => roll(REAL_DICE)), submitButton("Roll")],
  });

  /** @param {Api["Resolution"]} resolution */
  function next(resolution) {
    const keepLosses = () => {
      const overheated = Number(resolution.outcome?.firerWounds ?? 0);
      const before =
        attacker.unit && overheated ? afterOverheating(attacker.unit, attacker.lost, overheated) : attacker.lost;
      const [ownLosses, theirLosses] = after(resolution, before, target.lost);
      // A typed profile is kept for its next attack.
      if (attacker.unit && target.unit) typed.set(null);
      played.clear();
      done({ ...(attacker.unit && { [attacker.key]: ownLosses }), ...(target.unit && { [target.key]: theirLosses }) });
    };
    return (target.unit || (attacker.unit && !shoots)) && button("Record the losses, and go on", keepLosses);
  }

  const played = stage(book, operation, draft(`${name}:played`), { refuse: form.refuse, next });
  played.resume(form.read());
  form.node.addEventListener("input", () => played.follow(form.read()));
  return h("div.columns.bench", played.node, h("div.panel", form.node));
}

/** For what happens on the table and not here. @type {(book: Book, side: Side, record: (changes: Record<string, Losses>) => void, redraw: () => void) => Child} */
function lossesForm(book, { key, unit, lost }, record, redraw) {
  /** @type {(label: string, schema: JsonObject, value: Json) => Control} */
  const ask = (label, schema, value) => valueControl({ label, schema, root: {}, book, required: true, value });
  /** @type {(label: string, maximum: number, value: number) => Control} */
  const count = (label, maximum, value) => ask(label, { type: "integer", minimum: 0, maximum }, value);
  /** @type {(label: string, value: boolean) => Control} */
  const flag = (label, value) => ask(label, { type: "boolean" }, value);
  const controls = Object.entries({
    models: count("Models lost", unit?.models ?? 0, lost.models),
    wounds: count(unit?.vehicle ? "Hull points lost" : "Wounds lost", 99, lost.wounds),
    ...(book.records.has("shock-and-fire") && {
      shock: count("Shock", 99, lost.shock),
      pinned: flag("Pinned", lost.pinned),
    }),
  });
  const ticks = [...new Set(lost.damage)].map((code) => ({ code, control: flag(words(code), true) }));
  const fields = h(
    "div.fields.pairs",
    controls.map(([, control]) => control.node),
    ticks.map(({ control }) => control.node),
  );
  fields.addEventListener("input", () => {
    const read = controls.map(([name, control]) => [name, control.read()]);
    const valid = Object.fromEntries(read.filter(([, value]) => typeof value === "boolean" || value >= 0));
    const damage = ticks.filter(({ control }) => control.read()).map(({ code }) => code);
    record({ [key]: { ...lost, ...valid, damage, ...(valid.models === 0 && { leaderKilled: false }) } });
  });
  return folded("Correct this unit's losses", h("div.stack", fields, button("Done", redraw, { class: "small" })));
}
