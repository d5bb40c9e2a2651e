// What saved armies have suffered in a game that is played without a match. This only keeps the books.

import { words } from "../../lib/words.js";
import { outOf } from "../../parts/attack/units.js";

/**
 * @typedef {object} Losses
 * @property {number} models
 * @property {number} wounds Those that one of the survivors has lost, or a vehicle's hull points.
 * @property {number} leaderWounds
 * @property {boolean} leaderKilled
 * @property {number} shock
 * @property {boolean} pinned
 * @property {string[]} damage Its damage results and states, which hold until the player clears them.
 */

/** @type {Losses} */
export const UNHARMED = {
  models: 0,
  wounds: 0,
  leaderWounds: 0,
  leaderKilled: false,
  shock: 0,
  pinned: false,
  damage: [],
};

/** @type {(unit: Api["ArmyUnit"], name: string, lost: Losses) => import("../../parts/attack/units.js").UnitRow} */
export function rowOf(unit, name, lost) {
  const [{ id, models }, most, hullPoints] = [unit, mostWounds(unit), unit.ready?.target?.hullPoints];
  return {
    id,
    name,
    models: Math.max(0, models - lost.models),
    startingModels: models,
    notes: most > 1 ? [outOf(most - lost.wounds, most, hullPoints ? "hull point" : "wound")] : [],
    harm: [
      lost.shock > 0 && `${lost.shock} shock`,
      lost.pinned && "Pinned",
      lost.leaderKilled ? "Leader lost" : lost.leaderWounds > 0 && "Leader wounded",
      ...new Set(lost.damage.map(words)),
    ].filter((each) => each !== false),
  };
}

/** Casualties come off the first groups, which are the commonest. @type {(groups: Json[], count: number, wounds: number) => Json[]} */
function thinned(groups, count, wounds) {
  let owed = count;
  const left = groups.flatMap((group) => {
    const taken = Math.min(owed, group.models);
    owed -= taken;
    return taken < group.models ? { ...group, models: group.models - taken } : [];
  });
  const hurt = left.findIndex((group) => group.wounds > wounds);
  return left.map((group, index) => (index === hurt ? { ...group, woundsLost: wounds } : group));
}

/** A unit's ready inputs, less what it has lost. `played` are the states that the rules know. @type {(unit: Api["ArmyUnit"], lost: Losses, played: string[]) => JsonObject} */
export function asItStands(unit, lost, played) {
  const held = played.filter((state) => lost.damage.includes(state));
  const states = held.length ? held : undefined;
  const { firer, weapons = [], target, combatant } = /** @type {JsonObject} */ (unit.ready ?? {});
  const { shock, pinned } = lost;
  return {
    firer: firer && {
      ...firer,
      states,
      shock,
      pinned,
      models: firer.models && Math.max(1, firer.models - lost.models),
    },
    weapons: survivorsWeapons(unit, weapons, lost.models),
    target: target && {
      ...(target.armour ? damaged(target, lost) : { ...survivors(target, lost), shock, pinned }),
      states,
    },
    combatant: combatant && { ...fighters(combatant, lost), states },
  };
}

/** The fallen are taken to have carried the commonest weapon. @type {(unit: Api["ArmyUnit"], weapons: Json[], fallen: number) => Json[]} */
function survivorsWeapons({ models, vehicle }, weapons, fallen) {
  const commonest = weapons.reduce((most, each) => (each.count > most.count ? each : most), weapons[0]);
  /** @param {Json} weapon */
  const left = (weapon) =>
    vehicle || weapon.count > models
      ? Math.ceil((weapon.count * (models - fallen)) / models)
      : Math.min(models - fallen, weapon.count - (weapon === commonest ? fallen : 0));
  return weapons.map((weapon) => ({ ...weapon, count: left(weapon) })).filter(({ count }) => count > 0);
}

/** @type {(hull: JsonObject, lost: Losses) => JsonObject} */
const damaged = (hull, { wounds }) => ({
  ...hull,
  hullPoints: hull.hullPoints && Math.max(1, hull.hullPoints - wounds),
});

/** @type {(target: JsonObject, lost: Losses) => JsonObject} */
function survivors(target, lost) {
  const leader = target.leader && !lost.leaderKilled ? { ...target.leader, woundsLost: lost.leaderWounds } : null;
  const groups = thinned(target.groups, lost.models - Number(lost.leaderKilled), lost.wounds);
  if (groups.length) return { ...target, groups, leader };
  if (leader && (target.groups.length || target.models - lost.models === 1)) {
    const { toughness, wounds, woundsLost, save, invulnerableSave } = leader;
    return { ...target, toughness, wounds, woundsLost, save, invulnerableSave, models: 1, groups, leader: null };
  }
  return {
    ...target,
    models: target.models - lost.models,
    woundsLost: Math.min(lost.wounds, target.wounds - 1),
    leader,
  };
}

/** @type {(combatant: JsonObject, lost: Losses) => JsonObject} */
function fighters(combatant, lost) {
  if (combatant.vehicle) return { ...combatant, vehicle: damaged(combatant.vehicle, lost) };
  // A unit's leader is its last model.
  const led = lost.leaderKilled ? thinned(combatant.groups.toReversed(), 1, 0).reverse() : combatant.groups;
  return {
    ...combatant,
    shock: lost.shock,
    groups: thinned(led, lost.models - Number(lost.leaderKilled), lost.wounds),
  };
}

/** Each side's losses after an attack. @type {(resolution: Json, attacker: Losses, target: Losses) => Losses[]} */
export function after({ operation, input, outcome }, attacker, target) {
  if (operation !== "shooting") {
    return [afterBlows(input, outcome, "attacker", attacker), afterBlows(input, outcome, "defender", target)];
  }
  if (input.target.armour)
    return [
      attacker,
      afterHits(target, outcome.destroyed, outcome.hullPointsLost, [...outcome.damage, ...(outcome.inflicted ?? [])]),
    ];
  const hit = {
    ...target,
    models: target.models + outcome.casualties,
    wounds: outcome.unsavedWounds
      ? mostLost(input.target.leader ? outcome.losses.slice(0, -1) : outcome.losses)
      : target.wounds,
    leaderWounds: target.leaderWounds + outcome.leaderWounds,
    leaderKilled: target.leaderKilled || outcome.leaderKilled,
    shock: target.shock + outcome.shock,
    pinned: target.pinned || outcome.pinned,
    damage: [...target.damage, ...(outcome.inflicted ?? [])],
  };
  return [attacker, hit];
}

/** @param {Api["GroupLosses"][]} groups */
const mostLost = (groups) => Math.max(0, ...groups.map((group) => group.woundsLost));

/** @type {(before: Losses, destroyed: boolean, hullPoints: number, damage: string[]) => Losses} */
const afterHits = (before, destroyed, hullPoints, damage) =>
  destroyed
    ? { ...UNHARMED, models: before.models + 1 }
    : { ...before, wounds: before.wounds + hullPoints, damage: [...before.damage, ...damage] };

/** @type {(input: JsonObject, outcome: JsonObject, side: string, before: Losses) => Losses} */
function afterBlows(input, outcome, side, before) {
  const { losses, damage, pinned, inflicted = [] } = side === "attacker" ? outcome.onAttacker : outcome.onDefender;
  const [casualties, wounds] = [outcome[`${side}Casualties`], outcome[`${side}WoundsLost`]];
  if (input[side].vehicle)
    return afterHits(before, casualties > 0, input[side].vehicle.hullPoints ? wounds : 0, [...damage, ...inflicted]);
  return {
    ...before,
    models: before.models + casualties,
    wounds: wounds ? mostLost(losses) : before.wounds,
    shock: before.shock + outcome[`${side}Shock`],
    pinned: before.pinned || Boolean(pinned),
    damage: [...before.damage, ...inflicted],
  };
}

/** What a weapon that Gets Hot costs its own unit. @type {(unit: Api["ArmyUnit"], before: Losses, wounds: number) => Losses} */
export function afterOverheating(unit, before, wounds) {
  const each = mostWounds(unit);
  return {
    ...before,
    models: before.models + Math.floor((before.wounds + wounds) / each),
    wounds: (before.wounds + wounds) % each,
  };
}

/** A model's wounds, or a vehicle's hull points. @param {Api["ArmyUnit"]} unit */
function mostWounds({ ready }) {
  const { hullPoints, wounds = 1, groups = [] } = ready?.target ?? {};
  return hullPoints ?? groups[0]?.wounds ?? wounds;
}
