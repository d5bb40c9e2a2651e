"""Close combat between tracked units."""

from umpire.games.wh40k.combat.inputs import CloseCombatInput, Pace
from umpire.games.wh40k.combat.operation import CloseCombatOutcome, close_combat
from umpire.games.wh40k.match import wording
from umpire.games.wh40k.match.involved import UnitAndTarget, Units
from umpire.games.wh40k.match.play import UnitPlay
from umpire.games.wh40k.match.state import remembers
from umpire.games.wh40k.match.units import TrackedUnit
from umpire.matches.action import AnyAction
from umpire.rulebook.movement import Rate
from umpire.wire.documents import JsonObject

_PACES = {Rate.MOVE_AND_FIRE: Pace.COMBAT_SPEED, Rate.NORMAL: Pace.CRUISING, Rate.AT_THE_DOUBLE: Pace.FLAT_OUT}
_ANY_FOE = {"groups": [{"weaponSkill": 3, "strength": 3, "toughness": 3}]}


class CloseCombat(UnitPlay[CloseCombatInput, CloseCombatOutcome]):
    operation = close_combat
    input = UnitAndTarget
    acts = True
    fills = {"attacker": ("zone",)}
    target_fills = {"defender": ("zone",)}

    def describe(self, unit: TrackedUnit, units: Units, role: str = "attacker") -> None:
        units.known[role] = unit.shock_state("shock")
        units.assumed[role] = combatant(unit)

    def describe_target(self, target: TrackedUnit, units: Units) -> None:
        self.describe(target, units, "defender")

    def affect(self, action: AnyAction, units: Units, outcome: CloseCombatOutcome) -> None:
        if unit := units.unit:
            if unit.has_armour:
                unit.take_damage(outcome.attacker_destroyed, outcome.attacker_wounds_lost, outcome.on_attacker.damage)
            else:
                unit.take_blows(outcome.attacker_casualties, outcome.on_attacker.losses)
            unit.gain_shock(outcome.attacker_shock)
            unit.state.broken |= outcome.loser_breaks and outcome.defender_wins
        if unit := units.target:
            if unit.has_armour:
                unit.take_damage(outcome.defender_destroyed, outcome.defender_wounds_lost, outcome.on_defender.damage)
            else:
                unit.take_blows(outcome.defender_casualties, outcome.on_defender.losses)
            unit.gain_shock(outcome.defender_shock)
            unit.state.broken |= outcome.loser_breaks and outcome.attacker_wins

    def deed(self, outcome: CloseCombatOutcome) -> str:
        losses = f"{wording.lost(outcome.attacker_casualties)} to {outcome.defender_casualties}"
        return f"{_verb(outcome)} a close combat, with {losses}"

    def unit_deed(self, units: Units, outcome: CloseCombatOutcome) -> str:
        if units.target is None:
            return self.deed(outcome)
        return f"fights {units.target.state.name}, and {_verb(outcome)}{f' by {outcome.margin}' * bool(outcome.margin)}"


def combatant(unit: TrackedUnit) -> JsonObject:
    whole = unit.combatant() | unit.standing() | unit.states()
    if "vehicle" in whole and unit.state.rate in _PACES and remembers(unit.seat):
        whole["vehicle"] = whole["vehicle"] | {"moved": _PACES[unit.state.rate].value}
    return whole


def can_attack(unit: TrackedUnit) -> bool:
    return unit.fits(close_combat, "attacks", lambda: {"attacker": unit.combatant(), "defender": _ANY_FOE})


def can_be_attacked(unit: TrackedUnit) -> bool:
    return unit.fits(close_combat, "defends", lambda: {"attacker": _ANY_FOE, "defender": unit.combatant()})


def _verb(outcome: CloseCombatOutcome) -> str:
    return "wins" if outcome.attacker_wins else "loses" if outcome.defender_wins else "draws"
