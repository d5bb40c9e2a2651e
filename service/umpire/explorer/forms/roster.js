// An army is given as a roster file, never typed in.

import { path, post } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { counted } from "../lib/words.js";
import { dropZone } from "../parts/drop.js";
import { trouble } from "../parts/notices.js";
import { changed, grouped } from "./frame.js";

/** @type {(book: Book, file: Blob) => Promise<Json>} */
export const importRoster = (book, file) =>
  post(path`v1/rosters?ruleset=${book.name}`, file, { "Content-Type": "application/octet-stream" });

/** @param {(file: File) => unknown} take */
export const rosterZone = (take) =>
  dropZone("Choose a roster", "or drop one here: BattleScribe (.ros, .rosz) or New Recruit (.json)", take);

/** @type {(field: Field) => Control} */
export function rosterControl(field) {
  let army = field.value;
  const described = () => army && h("p", h("strong", army.name), `: ${counted(army.units?.length, "unit")}`);
  const status = h("div", { role: "status" }, described());
  const zone = rosterZone(async (file) => {
    try {
      army = await importRoster(field.book, file);
      fill(status, described());
      changed(status);
    } catch (error) {
      fill(status, trouble(error), described());
    }
  });
  return grouped(field, h("div.stack", status, zone), () => army);
}
