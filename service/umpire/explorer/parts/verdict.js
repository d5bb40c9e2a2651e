// What a replay showed.

import { h } from "../lib/dom.js";
import { stamp } from "./notices.js";

/** @param {Api["Verdict"]} verdict */
export function verdictStamp({ valid, problems }) {
  if (valid) return stamp(true, "Valid", h("p", "Umpire played it again with the same dice, and everything agrees."));
  const found = problems.map(({ pointer, detail }) => h("p", detail, pointer && [" At ", h("code", pointer), "."]));
  return stamp(false, "Not valid", found);
}
