"""Finding a side's units."""

from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

from umpire.games.wh40k.match.per_model_unit import PerModelUnit
from umpire.games.wh40k.match.state import ArmySeat, ArmySide, MatchUnit
from umpire.games.wh40k.match.tracked_unit import TrackedUnit

Key = TypeVar("Key", bound=Hashable)


def track(seat: ArmySeat, side: ArmySide, state: MatchUnit) -> TrackedUnit:
    return (PerModelUnit if state.models_left else TrackedUnit)(seat, side, state)


def unit_by_id(seat: ArmySeat, side: ArmySide, id: str, at: str = "") -> TrackedUnit:
    """The unit that was named at this pointer into an input."""
    return track(seat, side, side.unit(id, at))


def units_left(seat: ArmySeat, side: ArmySide) -> list[TrackedUnit]:
    """A side's units that have models left."""
    return [track(seat, side, unit) for unit in side.units if unit.models]


def units_on_table(seat: ArmySeat, side: ArmySide) -> list[TrackedUnit]:
    """A side's units that stand on the table by themselves."""
    standing = (unit for unit in side.units if unit.models and unit.deployed)
    return [track(seat, side, unit) for unit in standing if not unit.attached_to]


def unit_in_play(seat: ArmySeat, side: ArmySide, id: str, at: str, on_table: bool | None = True) -> TrackedUnit:
    """The unit that a field names, if it is still in the game and where it has to be. None is anywhere."""
    unit = unit_by_id(seat, side, id, at)
    unit.check_in_play(at, on_table)
    return unit


def ids(units: Iterable[TrackedUnit]) -> tuple[str, ...]:
    return tuple(unit.state.id for unit in units)


def grouped(units: Iterable[TrackedUnit], key: Callable[[TrackedUnit], Key]) -> dict[Key, list[TrackedUnit]]:
    groups: dict[Key, list[TrackedUnit]] = {}
    for unit in units:
        groups.setdefault(key(unit), []).append(unit)
    return groups
