// What a replay showed.

import { h } from "../lib/dom.js";
import { counted, place, plainly } from "../lib/words.js";
import { stamp } from "./notices.js";

/** @param {Api["Verdict"]} verdict */
export function verdictStamp({ valid, problems, rewordings, result }) {
  const reworded = rewordings.length > 0 && [
    h(
      "p",
      h("strong", `The wording differs from the replay's in ${counted(rewordings.length, "place")}. `),
      "Trust only the replay.",
    ),
    h(
      "p.hint",
      rewordings
        .slice(0, 5)
        .map(({ pointer }) => place(pointer))
        .join("; "),
    ),
  ];
  if (!valid) {
    const found = problems.map(({ pointer, detail }) =>
      h("p", pointer && h("strong", `${place(pointer)}: `), plainly(detail)),
    );
    return stamp("bad", "Not valid", found, reworded);
  }
  const agreed = reworded ? "the dice and the result agree" : "everything agrees";
  return stamp(
    reworded ? "warn" : "good",
    "Valid",
    h("p", `Umpire played it again with the same dice, and ${agreed}.`),
    result && h("p", h("strong", result.winner ? `${result.winner} won.` : "Nobody won.")),
    reworded,
  );
}
