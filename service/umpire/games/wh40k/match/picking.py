"""Choosing which models and weapons were lost. The match has made the usual choice already, so these are optional."""

from collections import Counter
from collections.abc import Iterator
from typing import Annotated

from pydantic import Field

from umpire.games.wh40k.match import damage
from umpire.games.wh40k.match.lookup import track
from umpire.games.wh40k.match.per_model_unit import PerModelUnit
from umpire.games.wh40k.match.state import MEMORY, ArmyAction, ArmySeat, MatchUnit, remembers
from umpire.games.wh40k.match.tracked_unit import TrackedUnit
from umpire.matches.errors import Conflict
from umpire.matches.move import Move
from umpire.matches.state import MatchOffer
from umpire.wire.errors import Malformed, quoted
from umpire.wire.model import Model, Name


class Pick(Move):
    in_any_step = True

    def check(self, seat: ArmySeat) -> None:
        if not remembers(seat):
            raise Conflict("NOTHING_TO_PICK", "Under these rules a match only counts a unit's losses.")


class PickCasualtiesInput(Model):
    """Which models a unit has just lost."""

    unit_id: Name
    """The seat's own unit."""
    casualties: Annotated[tuple[Annotated[int, Field(ge=0, le=1000)], ...], Field(max_length=1000)]
    """The stat line of each, counting from 0 as the unit was registered. These replace the unit's `casualties`."""


class PickCasualties(Pick):
    """Remove other models than the plainest, from among those that the attack treated alike."""

    name = "pick-casualties"
    input = PickCasualtiesInput

    def offers(self, seat: ArmySeat) -> Iterator[MatchOffer]:
        for state in (each for each in seat.side.units if each.casualties and each.models):
            unit, standing = PerModelUnit(seat, seat.side, state), _before(state)
            alike = [[at for at in lines if standing[at]] for lines in _hit(unit)]
            if any(len(lines) > 1 for lines in alike):
                options = tuple(at for lines in alike for at in lines)
                labels = tuple(_described(unit, at) for at in options)
                field = self.field("/casualties", options=options, labels=labels, minimum=None, maximum=None)
                input = {"unitId": unit.id, "casualties": list(unit.state.casualties)}
                label = f"Pick the casualties of {unit.name}"
                yield MatchOffer(operation=self.name, label=label, input=input, fields=(field,))

    def play(self, action: ArmyAction) -> None:
        request = action.read(PickCasualtiesInput)
        state = action.side.unit(request.unit_id, "/unitId")
        if not (state.casualties and state.models):
            action.forbid(MEMORY, "NOTHING_TO_PICK", f"{state.name} has no casualties to pick just now.", "/unitId")
        unit, picked, standing = PerModelUnit(action, action.side, state), Counter(request.casualties), _before(state)
        as_many = all(sum(picked[at] - state.casualties.count(at) for at in lines) == 0 for lines in _hit(unit))
        were_there = all(at < len(standing) and picked[at] <= standing[at] for at in picked)
        if not (as_many and were_there and picked.total() == len(state.casualties)):
            message = "Pick as many models as were lost, each from those that the attack could not tell apart."
            action.forbid("wound-allocation", "WRONG_CASUALTIES", message, "/casualties")
        left, taken = [models - picked[at] for at, models in enumerate(standing)], list(state.wounds_taken)
        for lines in _hit(unit):
            wounds = max(taken[at] for at in lines)
            for at in lines:
                taken[at], wounds = (wounds, 0) if left[at] else (0, wounds)
        unit.set_lines(left, taken)
        state.casualties = request.casualties
        names = ", ".join(f"{count} {_described(unit, at)}" for at, count in picked.items())
        action.text = f"{action.player} removes from {state.name}: {names}."


def _before(state: MatchUnit) -> list[int]:
    return [left + state.casualties.count(at) for at, left in enumerate(state.models_left)]


def _hit(unit: PerModelUnit) -> list[tuple[int, ...]]:
    """The lines of each group that has just lost models."""
    groups = (*unit.at_full_strength.groups, *filter(None, [unit.at_full_strength.leader]))
    return [each.lines for each in groups if set(each.lines) & set(unit.state.casualties)]


def _described(unit: PerModelUnit, at: int) -> str:
    line = unit.stat_line(at)
    return f"{line.name} ({', '.join(dict.fromkeys(line.weapons))})" if line.weapons else line.name


class PickWeaponInput(Model):
    """Which weapon a vehicle has just lost."""

    target_unit_id: Name
    """The opponent's vehicle."""
    weapon: Name
    """The weapon's name."""


class PickWeapon(Pick):
    """Destroy another weapon of an enemy vehicle than its strongest: the attacker's choice, or that of a die."""

    name = "pick-weapon"
    input = PickWeaponInput

    def offers(self, seat: ArmySeat) -> Iterator[MatchOffer]:
        for state in (each for each in seat.other.units if each.weapons_to_pick):
            if len(options := _could_have_lost(track(seat, seat.other, state))) > 1:
                label, fields = f"Pick the weapon that {state.name} loses", (self.choice("/weapon", options),)
                yield MatchOffer(operation=self.name, label=label, input={"targetUnitId": state.id}, fields=fields)

    def play(self, action: ArmyAction) -> None:
        request = action.read(PickWeaponInput)
        state = action.other.unit(request.target_unit_id, "/targetUnitId")
        if not state.weapons_to_pick:
            action.forbid(MEMORY, "NOTHING_TO_PICK", f"{state.name} has not just lost a weapon.", "/targetUnitId")
        if request.weapon not in _could_have_lost(track(action, action.other, state)):
            detail = f"{state.name} has no {quoted(request.weapon)} to lose."
            raise Malformed.at("/input/weapon", "UNKNOWN_WEAPON", detail)
        lost = list(state.weapons_lost)
        lost[-state.weapons_to_pick] = request.weapon
        state.weapons_lost, state.weapons_to_pick = tuple(lost), state.weapons_to_pick - 1
        action.text = f"{action.player} picks the {request.weapon} for {state.name} to lose."


def _could_have_lost(vehicle: TrackedUnit) -> tuple[str, ...]:
    return tuple(dict.fromkeys((vehicle.state.weapons_lost[-vehicle.state.weapons_to_pick], *damage.guns(vehicle))))
