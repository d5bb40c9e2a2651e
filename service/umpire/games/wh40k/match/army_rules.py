"""What the rules of a match have in common, in any game between two armies."""

from collections.abc import Collection, Iterator

from umpire.games.wh40k.match.lookup import units_left
from umpire.games.wh40k.match.per_model_unit import PerModelUnit
from umpire.games.wh40k.match.state import MEMORY, ArmyAction, ArmySide, ConditionCode, MatchUnit, remembers
from umpire.matches import dues
from umpire.matches.action import AnyAction
from umpire.matches.rules import MatchRules
from umpire.matches.seat import AnySeat
from umpire.matches.state import MatchReminder
from umpire.rulebook.rules import Rule, RuleMoment
from umpire.rulebook.ruleset import Ruleset
from umpire.wire.documents import JsonObject


class ArmyRules(MatchRules):
    def can_guide(self, ruleset: Ruleset) -> bool:
        return MEMORY in ruleset

    def moments(self, seat: AnySeat) -> Collection[RuleMoment]:
        """The moments for special rules that the seat is now in."""
        return ()

    def reminders(self, seat: AnySeat) -> Iterator[MatchReminder]:
        moments = self.moments(seat) if remembers(seat) else ()
        holders: dict[str, list[str]] = {}
        for unit in units_left(seat, seat.side) if moments else ():
            if isinstance(unit, PerModelUnit) and (unit.state.deployed or RuleMoment.DEPLOYMENT in moments):
                for rule in (each for each in unit.survivors.reminders if each.reminder in moments):
                    holders.setdefault(rule.id, []).append(unit.id)
        for id, units in holders.items():
            rule = seat.ruleset.get(id, Rule)
            yield MatchReminder(rule=rule.ref, name=rule.name, text=rule.summary, unit_ids=tuple(units))

    def show(self, seat: AnySeat, state: JsonObject) -> None:
        for side, shown in zip(seat.board.sides, state["sides"], strict=True):
            for unit, each in zip(side.units, shown["units"], strict=True):
                if unit.models and unit.models_left:
                    modelled = PerModelUnit(seat, side, unit)
                    each["profile"] = modelled.survivors.shown | {"hullPoints": modelled.hull_points}

    def after_move(self, action: AnyAction) -> None:
        """Nobody stays joined to, inside of or locked with a unit that is gone."""
        if not remembers(action):
            return
        board = action.board
        for side in board.sides:
            for unit in side.units:
                if unit.joined_to or unit.embarked_in:
                    _detach_from_destroyed(action, side, unit)
        for side in board.sides:
            enemy = board.opponent(side.name)
            for unit in (each for each in side.units if each.locked_with or each.conditions):
                foes = (enemy.unit(id) for id in unit.locked_with if _fights(unit))
                unit.locked_with = tuple(foe.id for foe in foes if _fights(foe) and unit.id in foe.locked_with)
                if not unit.locked_with:
                    unit.remove_condition(ConditionCode.LOCKED)
        dues.add(board)


def _fights(unit: MatchUnit) -> bool:
    return bool(unit.models and unit.deployed)


def _detach_from_destroyed(action: ArmyAction, side: ArmySide, unit: MatchUnit) -> None:
    if unit.joined_to and not (left := side.unit(unit.joined_to)).models and unit.models:
        # He takes its place in a combat, and in flight.
        unit.joined_to, unit.locked_with, unit.broken, unit.pinned = None, left.locked_with, left.broken, left.pinned
        for foe in map(action.board.opponent(side.name).unit, left.locked_with):
            foe.locked_with += (unit.id,)
        for due in action.board.due:
            if (due.player, due.input.get("unitId")) == (side.name, left.id):
                due.input = due.input | {"unitId": unit.id}
    waiting = [due.input.get("unitId") for due in action.board.due if due.operation == "destroyed-transport"]
    if unit.embarked_in and not side.unit(unit.embarked_in).models and unit.embarked_in not in waiting:
        unit.embarked_in = None
    if not unit.models:
        unit.joined_to = unit.embarked_in = None
