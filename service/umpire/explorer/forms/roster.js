// An army is one of those saved on this device, or a roster file. It is never typed in.

import { addArmy, armyLabel, readingOf, savedArmies } from "../lib/armies.js";
import { fill, h } from "../lib/dom.js";
import { counted } from "../lib/words.js";
import { dropZone } from "../parts/drop-zone.js";
import { trouble } from "../parts/notices.js";
import { changed, grouped } from "./frame.js";

/** @param {(file: File) => unknown} take */
export const rosterZone = (take) =>
  dropZone("Choose a roster", "or drop one here: BattleScribe (.ros, .rosz) or New Recruit (.json)", take);

/**
 * A list of the saved armies. With `none`, that is the first option, whose id is empty.
 * @type {(label: string, chosen: string, choose: (id: string) => unknown, none?: string) => HTMLElement}
 */
export function armyPicker(label, chosen, choose, none) {
  const options = savedArmies().map((saved) =>
    h("option", { value: saved.id, selected: saved.id === chosen }, armyLabel(saved)),
  );
  const select = h("select", { "aria-label": label }, none && h("option", { value: "" }, none), options);
  select.addEventListener("change", () => choose(select.value));
  return h("label.field", h("span", label), select);
}

/** @type {(field: Field) => Control} */
export function rosterControl(field) {
  let army = field.value;
  const described = () => army && h("p", h("strong", army.name), `: ${counted(army.units?.length, "unit")}`);
  const status = h("div", { role: "status" }, described());
  /** @param {string | Promise<string>} id */
  async function take(id) {
    try {
      ({ army } = await readingOf(field.book, await id));
      fill(status, described());
      changed(status);
    } catch (error) {
      fill(status, trouble(error), described());
    }
  }
  const saved = savedArmies().length > 0 && armyPicker("Saved army", "", (id) => id && take(id), "Choose…");
  const zone = rosterZone((file) => take(addArmy(field.book, file).then(({ id }) => id)));
  return grouped(field, h("div.stack", saved, status, zone), () => army);
}
