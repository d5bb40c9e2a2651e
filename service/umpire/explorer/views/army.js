// A roster: whether it is legal, and how it plays.

import { formOf, inputParts, submitButton } from "../forms/form.js";
import { importRoster, rosterZone } from "../forms/roster.js";
import { forbidden, resolve } from "../lib/api.js";
import { operationNamed, operations } from "../lib/books.js";
import { fill, folded, h, lazilyFolded, panel, table } from "../lib/dom.js";
import { keep, recall } from "../lib/storage.js";
import { counted, unitNames, words } from "../lib/words.js";
import { outcomeOf } from "../parts/facts.js";
import { chosenBook, heading } from "../parts/heading.js";
import { stamp, tag, trouble } from "../parts/notices.js";
import { recordLink } from "../parts/record-link.js";
import { trail } from "../parts/trail.js";
import { sheet } from "./army/sheet.js";

/** @type {Record<string, "bad" | "warn">} */
const TONES = { ERROR: "bad", WARNING: "warn" };

/**
 * The file last given, which another ruleset has to read for itself.
 * @type {{ file: File, readBy: Set<string> } | undefined}
 */
let given;

/** @param {Route} route */
export async function show(route) {
  const { book, picker } = await chosenBook(route, "check-army");
  const { inputSchema } = await operationNamed(book.name, "check-army");
  const converts = (await operations(book.name)).some((each) => each.name === "convert-army");
  const [notice, settings, report, reference] = [h("div"), h("div.unprinted"), h("div.columns"), h("div")];
  const key = `army:${book.name}`;

  /** @param {JsonObject} input */
  async function check(input) {
    const { army, corrections } = input;
    const [checked, converted] = await Promise.all([
      resolve("check-army", book.name, input),
      converts && resolve("convert-army", book.name, { army, corrections }),
    ]);
    if (!checked.outcome) throw forbidden(checked.violations);
    keep(key, input);
    fill(report, findings(book, army, checked, settings));
    fill(
      reference,
      converted && (converted.outcome ? sheet(book, army, converted) : trouble(forbidden(converted.violations))),
    );
  }

  /** @param {JsonObject} input */
  async function open(input) {
    const { army } = input;
    const parts = inputParts(book, withUnits(inputSchema, army), { points: army.pointsLimit, ...input }, ["army"]);
    const form = formOf(parts, () => check({ ...form.read(), army }).catch(form.refuse), submitButton("Check again"));
    await check(input);
    fill(settings, folded("Change the points, or correct the roster", form.node));
  }

  /** @param {File} file */
  async function take(file) {
    await open({ army: await importRoster(book, file) });
    given = { file, readBy: new Set(given?.file === file ? given.readBy : []).add(book.name) };
  }

  /** @param {Promise<void>} work */
  const reporting = (work) => work.then(() => null, trouble).then((failure) => fill(notice, failure));
  if (given && !given.readBy.has(book.name)) await reporting(take(given.file));
  else if (recall(key)) await reporting(open(recall(key)));
  const zone = rosterZone((file) => reporting(take(file)));
  return [
    heading("Army", "Check a roster against the rules, and see how each unit plays.", picker),
    zone,
    notice,
    h("div", { class: converts ? "unprinted" : null }, report),
    reference,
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

/** @type {(book: Book, army: Api["Army"], resolution: Api["Resolution"], settings: Child) => Child} */
function findings(book, army, resolution, settings) {
  const { legal, findings, slots, notChecked, ...totals } = /** @type {Api["CheckArmyOutcome"]} */ (resolution.outcome);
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
  const warnings = army.warnings.map((warning) => h("p", warning.message));
  const verdict = panel(
    army.name,
    stamp(
      legal,
      legal ? "Legal" : "Not legal",
      h("p", `${counted(army.units.length, "unit")}, ${counted(found.length, "finding")}.`),
    ),
    found,
    outcomeOf(book, totals),
    h(
      "div",
      settings,
      warnings.length > 0 && folded(`What the file left unclear (${warnings.length})`, h("div.stack", warnings)),
      notChecked.length > 0 && folded(`Not checked (${notChecked.length})`, trail(book, unchecked)),
      lazilyFolded("The working", () => trail(book, resolution.trail)),
    ),
  );
  return [verdict, panel("Force organisation", table("Slots", ["Slot", "Used", "Allowed"], chart))];
}
