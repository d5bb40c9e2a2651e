// A match's units, as rows and as profiles.

import { h } from "../../lib/dom.js";
import { counted, unitNames, words } from "../../lib/words.js";
import { outOf } from "../../parts/attack/units.js";
import { profileTables } from "../../parts/profile.js";

/** @typedef {import("../../parts/attack/units.js").UnitRow} UnitRow */

/** @type {(state: Api["MatchState"], side: Api["MatchSide"]) => UnitRow[]} */
export function rowsOf(state, side) {
  const names = unitNames(side.units);
  return side.units.map((unit) => {
    const { id, models, startingModels, shock, embarkedIn, joinedTo, deployed } = unit;
    const harm = [
      shock > 0 && `${shock} shock`,
      unit.pinned && (state.mayhem ? "Gone to ground" : "Pinned"),
      unit.broken && (unit.rallied ? "Rallied" : state.mayhem ? "Falling back" : "Broken"),
      unit.immobilised && "Immobilised",
      unit.leaderLost ? "Leader lost" : unit.leaderWoundsLost > 0 && "Leader wounded",
      unit.lockedWith.length > 0 && "Locked",
      ...unit.conditions.map(({ code }) => words(code)),
      ...unit.weaponsLost.map((name) => `${name} lost`),
    ];
    const notes = [
      wounds(unit),
      embarkedIn && `In ${names.get(embarkedIn)}`,
      joinedTo && `With ${names.get(joinedTo)}`,
      !deployed && state.turn > 0 && "Off table",
    ];
    return {
      id,
      name: names.get(id) ?? id,
      models,
      startingModels,
      teams: unit.teams.map((team) => team.models),
      harm: present(harm),
      notes: present(notes),
    };
  });
}

/** @param {(string | false | null)[]} items */
const present = (items) => [...new Set(items)].flatMap((item) => item || []);

/** A unit of several models shows its wounds only once one is hurt. @param {Api["MatchUnit"]} unit */
function wounds({ profile, woundsLost, startingModels }) {
  if (!profile) return woundsLost > 0 && `${counted(woundsLost, "wound")} lost`;
  const { hullPoints, statLines } = profile;
  if (hullPoints) return outOf(hullPoints, hullPoints + woundsLost, "hull point");
  const most = Math.max(...statLines.map((line) => line.wounds ?? 1));
  return most > 1 && (startingModels === 1 || woundsLost > 0) && outOf(most - woundsLost, most, "wound");
}

/** @param {Api["MatchUnit"]} unit */
export const profileOf = ({ name, profile }) =>
  h(
    "div.stack.unit",
    profile ? profileTables(name, profile) : h("p.hint", "This version of the rules keeps no profile."),
  );
