"""Close combat between tracked units."""

from collections.abc import Sequence
from typing import NamedTuple

from umpire.engine.documents import Side
from umpire.games.wh40k.combat.inputs import Pace
from umpire.games.wh40k.combat.operation import BlowsTaken, CloseCombatOutcome, close_combat
from umpire.games.wh40k.match import wording
from umpire.games.wh40k.match.lookup import units_on_table
from umpire.games.wh40k.match.participants import UnitAndTarget, Units
from umpire.games.wh40k.match.play import UnitPlay, add_dues
from umpire.games.wh40k.match.state import ArmySeat, remembers
from umpire.games.wh40k.match.tracked_unit import TrackedUnit
from umpire.matches import dues
from umpire.matches.action import AnyAction
from umpire.rulebook.movement import Rate
from umpire.wire.documents import JsonObject

_PACES = {Rate.MOVE_AND_FIRE: Pace.COMBAT_SPEED, Rate.NORMAL: Pace.CRUISING, Rate.AT_THE_DOUBLE: Pace.FLAT_OUT}
_ANY_FOE = {"groups": [{"weaponSkill": 3, "strength": 3, "toughness": 3}]}


class CloseCombat(UnitPlay):
    operation = close_combat
    input = UnitAndTarget
    acts = True
    fills = {"attacker": ("zone",)}
    target_fills = {"defender": ("zone",)}

    def worth_offering(self, unit: TrackedUnit) -> bool:
        return not remembers(unit.seat) or can_attack(unit)

    def describe(self, unit: TrackedUnit, units: Units, role: str = "attacker") -> None:
        own, foes = _sides(units)[:: 1 if role == "attacker" else -1]
        first, *allies = (_engaged(each, foes) for each in own)
        units.known[role], units.assumed[role] = unit.shock_state("shock"), first
        if allies:
            units.assumed[f"{role}Allies"] = [
                each | ally.shock_state("shock") for each, ally in zip(allies, own[1:], strict=True)
            ]
        if remembers(unit.seat):
            units.assumed["turn"] = unit.seat.board.turn or None

    def describe_target(self, target: TrackedUnit, units: Units) -> None:
        self.describe(target, units, "defender")

    def affect(self, action: AnyAction, units: Units, outcome: CloseCombatOutcome) -> None:
        attackers, defenders = _sides(units)
        for role, side, loses in (
            ("attacker", attackers, outcome.defender_wins),
            ("defender", defenders, outcome.attacker_wins),
        ):
            taken = (getattr(outcome, f"on_{role}"), *getattr(outcome, f"on_{role}_allies"))
            total = _Lost(*(getattr(outcome, f"{role}_{name}") for name in _Lost._fields))
            for unit, blows, lost in zip(side, taken, _shares(taken, total), strict=False):
                if unit.has_armour:
                    unit.take_damage(lost.destroyed, lost.wounds_lost, blows.damage)
                else:
                    unit.take_blows(lost.casualties, blows.losses)
                unit.gain_shock(lost.shock)
                unit.gain_states(blows.inflicted, by_blows=True)
                unit.state.broken |= outcome.loser_breaks and loses

    def follow_up(self, action: AnyAction, units: Units, outcome: CloseCombatOutcome) -> None:
        sides = dict(zip((Side.ACTING, Side.OPPONENT), _sides(units), strict=True))
        dues.add(action.board)  # A unit that has fallen owes nothing more.
        for due in outcome.due:
            places = {due.side: due.unit or 0, due.side.other: due.target or 0}
            add_dues(action, [due], *(next(iter(sides[side][places[side] :]), None) for side in sides))

    def phrase(self, outcome: CloseCombatOutcome) -> str:
        losses = f"{wording.lost(outcome.attacker_casualties)} to {outcome.defender_casualties}"
        return f"{_verb(outcome)} a close combat, with {losses}"

    def unit_phrase(self, units: Units, outcome: CloseCombatOutcome) -> str:
        if units.target is None:
            return self.phrase(outcome)
        return f"fights {units.target.name}, and {_verb(outcome)}{f' by {outcome.margin}' * bool(outcome.margin)}"


class _Lost(NamedTuple):
    destroyed: bool
    wounds_lost: int
    casualties: int
    shock: int


def _shares(taken: Sequence[BlowsTaken], side: _Lost) -> list[_Lost]:
    """What each unit of a side lost."""
    if len(taken) == 1:
        return [side]
    casualties = (sum(group.casualties for group in each.losses) for each in taken)
    pairs = zip(taken, casualties, strict=True)
    return [_Lost(bool(each.destroyed), each.wounds_lost or 0, models, each.shock or 0) for each, models in pairs]


def _sides(units: Units) -> tuple[list[TrackedUnit], list[TrackedUnit]]:
    """The attacker and the defender, each with its allies."""
    attackers, defenders = (
        [first, *(each for each in units.allies if each.side is first.side)] if first else []
        for first in (units.unit, units.target)
    )
    return attackers, defenders


def _engaged(unit: TrackedUnit, foes: Sequence[TrackedUnit]) -> JsonObject:
    """Against several foes, it strikes only those that it is locked with."""
    whole = unit.combatant() | unit.standing() | unit.states()
    if "vehicle" in whole and unit.state.rate in _PACES and remembers(unit.seat):
        whole["vehicle"] = whole["vehicle"] | {"moved": _PACES[unit.state.rate].value}
    places = [at for at, foe in enumerate(foes) if foe.id in unit.state.locked_with]
    if "groups" in whole and 0 < len(places) < len(foes):
        whole["groups"] = [group | {"strikes": places} for group in whole["groups"]]
    return whole


def can_attack(unit: TrackedUnit) -> bool:
    return unit.accepted_by(close_combat, "attacks", lambda: {"attacker": unit.combatant(), "defender": _ANY_FOE})


def attackable(seat: ArmySeat) -> list[TrackedUnit]:
    """The enemy's units that can be attacked."""
    return list(filter(can_be_attacked, units_on_table(seat, seat.other)))


def can_be_attacked(unit: TrackedUnit) -> bool:
    return unit.accepted_by(close_combat, "defends", lambda: {"attacker": _ANY_FOE, "defender": unit.combatant()})


def _verb(outcome: CloseCombatOutcome) -> str:
    return "wins" if outcome.attacker_wins else "loses" if outcome.defender_wins else "draws"
