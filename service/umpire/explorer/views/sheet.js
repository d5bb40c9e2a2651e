// A game's reference sheet: what a player looks up in every turn, to keep open or to print.

import { button, h, panel } from "../lib/dom.js";
import { conversions } from "../lib/rulesets.js";
import { DICE_KEY, grounds, movementTable, vehicleTable, weaponTable } from "../parts/conversions.js";
import { chosenBook, heading } from "../parts/heading.js";
import { chart, timingTags } from "../parts/record.js";
import { recordLink } from "../parts/record-link.js";

/** @param {Route} route */
export async function show(route) {
  const { book, picker } = await chosenBook(route);
  const worked = await conversions(book.name);
  const { stratagems = [], tables = [] } = book.lists;
  const rolled = worked.movement.some(({ roll }) => roll?.includes("D"));
  const ploys = stratagems.map((record) =>
    h("p.brief", h("strong", recordLink(book, record.id)), " ", timingTags(record), " ", record.summary),
  );
  return [
    heading("Reference sheet", "", picker),
    h("h2.printed", `${book.ruleset.name} ${book.ruleset.version}: reference sheet`),
    h(
      "div.cluster",
      button("Print", () => print(), { class: "small" }),
    ),
    h(
      "div.charts.reference",
      panel("Movement", movementTable(book, worked), rolled && h("p.hint", DICE_KEY)),
      panel("Weapons", weaponTable(book, worked)),
      grounds(worked).map((ground) => panel("Vehicles", vehicleTable(book, worked, ground))),
      tables.map((record) => panel(recordLink(book, record.id), chart(record))),
      ploys.length > 0 && h("section.panel.long", h("h2", "Stratagems"), ploys),
    ),
  ];
}
