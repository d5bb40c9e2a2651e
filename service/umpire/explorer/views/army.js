// The saved armies: whether each is legal, and how it plays.

import { formOf, inputParts, submitButton } from "../forms/form.js";
import { armyPicker, rosterZone } from "../forms/roster.js";
import { forbidden, isOffline, resolve } from "../lib/api.js";
import {
  addArmy,
  armyLabel,
  keepReading,
  pairing,
  putFirst,
  readingOf,
  removeArmy,
  savedArmies,
} from "../lib/armies.js";
import { button, fill, folded, h, lazilyFolded, panel, table } from "../lib/dom.js";
import { href } from "../lib/router.js";
import { operationNamed, operations } from "../lib/rulesets.js";
import { draft, keep, recall } from "../lib/storage.js";
import { counted, unitNames, words } from "../lib/words.js";
import { outcomeOf } from "../parts/facts.js";
import { chosenBook, heading } from "../parts/heading.js";
import { stamp, tag, trouble } from "../parts/notices.js";
import { recordLink } from "../parts/record-link.js";
import { trail } from "../parts/trail.js";
import { sheet } from "./army/sheet.js";

/** @typedef {import("../lib/armies.js").SavedArmy} SavedArmy */

/** @type {Record<string, "bad" | "warn">} */
const TONES = { ERROR: "bad", WARNING: "warn" };

/** @param {Route} route */
export async function show(route) {
  const { book, picker } = await chosenBook(route, "check-army");
  const { inputSchema } = await operationNamed(book.name, "check-army");
  const converts = (await operations(book.name)).some((each) => each.name === "convert-army");
  const [shelf, notice, shown] = [h("div.unprinted"), h("div"), h("div.stack")];

  /** @type {(army: Api["Army"], settings: JsonObject) => Promise<JsonObject>} */
  async function reportOn(army, settings) {
    const [checked, converted] = await Promise.all([
      resolve("check-army", book.name, { ...settings, army }),
      converts && resolve("convert-army", book.name, { army, corrections: settings.corrections }),
    ]);
    if (!checked.outcome) throw forbidden(checked.violations);
    return { checked, converted };
  }

  /** With no new `settings` and no connection, the last report is shown. @type {(saved: SavedArmy, settings?: JsonObject) => Promise<void>} */
  async function open(saved, settings) {
    const reading = await readingOf(book, saved.id);
    const { army } = reading;
    try {
      Object.assign(
        reading,
        { report: await reportOn(army, settings ?? reading.settings ?? {}) },
        settings && { settings },
      );
      await keepReading(book, saved.id, reading);
      fill(notice);
    } catch (error) {
      if (settings) throw error;
      const kept = isOffline(error) && reading.report;
      fill(
        notice,
        kept
          ? h("p.notice.unprinted", "There is no connection. This is the army as it was last checked.")
          : trouble(error),
      );
    }
    const typed = draft(`army:${book.name}:${saved.id}`);
    const start = { points: army.pointsLimit, ...reading.settings };
    const parts = inputParts(book, withUnits(inputSchema, army), start, { without: ["army"], draft: typed });
    const again = () => open(saved, form.read()).then(() => typed.set(null), form.refuse);
    const form = formOf(parts, again, submitButton("Check again"));
    const { checked, converted } = reading.report ?? {};
    fill(
      shown,
      checked && h("div.columns", findings(book, saved, army, checked, form.node)),
      converted && !converted.outcome && trouble(forbidden(converted.violations)),
      sheet(book, army, checked?.outcome.rules ?? [], converted?.outcome ? converted : undefined),
    );
  }

  /** Show the army that was used last, once `work` is done. @param {() => unknown} work */
  async function after(work) {
    try {
      await work();
      const [saved] = savedArmies();
      fill(shelf, saved && choices(saved));
      if (saved) await open(saved);
      else fill(shown);
    } catch (error) {
      fill(notice, trouble(error));
    }
  }

  /** @param {SavedArmy} saved */
  function choices(saved) {
    /** @param {string} id */
    const choose = (id) => after(() => putFirst(savedArmies().find((each) => each.id === id) ?? saved));
    const remove = () => confirm(`Remove ${armyLabel(saved)} from this device?`) && after(() => removeArmy(saved));
    const lead = () => {
      const ids = pairing();
      if (ids.includes(saved.id)) keep("attacking", ids.indexOf(saved.id));
      else keep("pairing", ids.with(recall("attacking") ?? 0, saved.id));
    };
    return h(
      "div.stack",
      armyPicker("Saved army", saved.id, choose),
      h(
        "div.cluster",
        h("a.button.small", { href: href(["attack", book.name]), onclick: lead }, "Attack with it"),
        h("a.button.small", { href: href(["compare", book.name]), onclick: lead }, "Compare it"),
        button("Print", () => print(), { class: "small" }),
        button("Remove", remove, { class: "small" }),
      ),
    );
  }

  await after(() => null);
  return [
    heading("Army", "Armies are saved on this device. Check one, and print its sheet.", picker),
    rosterZone((file) => after(() => addArmy(book, file))),
    shelf,
    notice,
    shown,
  ];
}

/**
 * A schema in which a unit is picked by its name instead of typed as an id.
 * @type {(schema: JsonObject, army: Api["Army"]) => JsonObject}
 */
function withUnits(schema, army) {
  const copy = structuredClone(schema);
  const optionNames = unitNames(army.units);
  for (const { properties } of Object.values(/** @type {JsonObject} */ (copy.$defs))) {
    Object.assign(properties?.unitId ?? properties?.unitIds?.items ?? {}, {
      enum: [...optionNames.keys()],
      optionNames,
    });
  }
  return copy;
}

/** @type {(book: Book, saved: SavedArmy, army: Api["Army"], resolution: Api["Resolution"], form: Child) => Child} */
function findings(book, saved, army, resolution, form) {
  const {
    legal,
    findings,
    slots,
    notChecked,
    rules: _,
    ...totals
  } = /** @type {Api["CheckArmyOutcome"]} */ (resolution.outcome);
  const found = findings.map(({ severity, rule, step }) =>
    h(
      "p",
      tag(words(severity), TONES[severity]),
      " ",
      resolution.trail[step].text,
      " ",
      recordLink(book, rule, "cite"),
    ),
  );
  const chart = slots.map(({ detachmentId, role, used, min, max }) => {
    const detachment = army.detachments.length > 1 && army.detachments.find((each) => each.id === detachmentId);
    return [[words(role), detachment && ` (${detachment.name})`], used, `${min} to ${max}`];
  });
  const unchecked = resolution.trail.filter((step) => step.kind === "NOT_CHECKED");
  const noLimit = notChecked.includes("POINTS_LIMIT");
  const counts = [
    counted(army.units.length, "unit"),
    counted(found.length, "finding"),
    counted(army.warnings.length, "warning"),
  ];
  const verdict = panel(
    armyLabel(saved),
    stamp(
      legal ? (noLimit ? "warn" : "good") : "bad",
      legal ? (noLimit ? "No limit set" : "Legal") : "Not legal",
      noLimit &&
        h("p", h("strong", "No points were agreed, so its size is not checked."), legal && " The rest is legal."),
      h("p", `${counts.join(", ")}.`),
    ),
    noLimit && h("div.unprinted", form),
    found,
    outcomeOf(book, totals),
    h(
      "div.unprinted",
      !noLimit && folded("Change the points, or correct the roster", form),
      unchecked.length > 0 && folded(`Not checked (${unchecked.length})`, trail(book, unchecked)),
      lazilyFolded("The working", () => trail(book, resolution.trail)),
    ),
  );
  return [verdict, h("div.unprinted", panel("Force organisation", table("Slots", ["Slot", "Used", "Allowed"], chart)))];
}
