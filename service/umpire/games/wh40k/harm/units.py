"""The models of a unit, which of them takes the next wound, and what it does to them."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from math import prod
from typing import NamedTuple

from umpire.engine.table import Table
from umpire.games.wh40k.harm.targets import GroupLosses, Resilience

UNLIMITED = 10**6
"""The models in a unit whose size was not given."""

Lost = tuple[int, ...]
"""The wounds that each group has lost. For a vehicle, the hits that it has suffered and whether it is a wreck."""


class State(NamedTuple):
    """A target part of the way through an attack, when the odds are counted."""

    lost: Lost
    turn: int = 0
    """How far the wounds have been dealt round the unit."""
    tally: int = 0
    """Whatever else is being counted."""


@dataclass
class Toll:
    """What has been done to a target so far, when the dice are thrown."""

    lost: Lost
    turn: int = 0
    attacks: int = 0
    hits: int = 0
    wounds: int = 0
    unsaved: int = 0
    saves: int = 0
    armour_saves: int = 0
    glancing: int = 0
    penetrating: int = 0
    damage: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Models:
    name: str
    count: int
    toughness: int
    profile: Resilience

    def dead(self, lost: int) -> int:
        return lost // self.profile.wounds

    def endurance(self, lost: int, instant: bool) -> int:
        """The unsaved wounds that it takes to remove them all."""
        return self.count - self.dead(lost) if instant else self.count * self.profile.wounds - lost


@dataclass(frozen=True)
class Unit:
    groups: tuple[Models, ...]
    nearest_first: bool
    """Wounds go to the first group until it is gone. Otherwise they are dealt round, one to a model."""
    leader: Models | None = None
    """He stands apart from the groups, and comes after them in a `Lost`."""

    @classmethod
    def of(cls, table: Table, name: str, groups: Iterable[Models], leader: Models | None = None) -> "Unit":
        unit = cls(tuple(groups), table.ruleset.rule("wound-allocation").switch("nearestFirst"), leader)
        if len({models.toughness for models in unit.groups}) > 1:
            text = f"The models of {name} differ, and are wounded against their commonest Toughness, {unit.toughness}."
            table.cite(table.ruleset.rule("mixed-units"), text, toughness=unit.toughness)
        return unit

    @cached_property
    def everyone(self) -> tuple[Models, ...]:
        return (*self.groups, self.leader) if self.leader else self.groups

    @cached_property
    def fresh(self) -> Lost:
        return tuple(models.profile.wounds_lost if models.count else 0 for models in self.everyone)

    @cached_property
    def size(self) -> int:
        return sum(models.count for models in self.everyone)

    @cached_property
    def toughness(self) -> int:
        return commonest((models.toughness, models.count) for models in self.groups)

    def living(self, lost: Lost) -> tuple[int, ...]:
        return tuple(models.count - models.dead(each) for models, each in zip(self.everyone, lost, strict=True))

    def casualties(self, lost: Lost) -> int:
        return self.size - sum(self.living(lost))

    def wounds_lost(self, lost: Lost) -> int:
        return sum(lost) - sum(self.fresh)

    def destroyed(self, lost: Lost) -> bool:
        return not any(self.living(lost))

    def losses(self, lost: Lost) -> tuple[GroupLosses, ...]:
        split = (divmod(each, models.profile.wounds) for models, each in zip(self.everyone, lost, strict=True))
        return tuple(GroupLosses(casualties=dead, wounds_lost=hurt) for dead, hurt in split)

    def leader_wounds(self, lost: Lost) -> int:
        return lost[-1] - self.fresh[-1] if self.leader else 0

    def leader_killed(self, lost: Lost) -> bool:
        return bool(self.leader and self.leader.dead(lost[-1]))

    def reach(self, wounds: int) -> int:
        """About how many states so many wounds can leave it in."""
        room = [models.endurance(lost, False) for models, lost in zip(self.groups, self.fresh, strict=False)]
        if not (queue := self.queue(self.fresh)):
            return min(wounds, sum(room)) + 1
        rounds, rest = divmod(wounds, len(queue))
        extra = Counter(queue[:rest])
        return prod(min(rounds * each.count + extra[index], room[index]) + 1 for index, each in enumerate(self.groups))

    def queue(self, lost: Lost) -> tuple[int, ...]:
        """The group of each model that was living at `lost`, if wounds are dealt round."""
        if self.nearest_first or len(self.groups) == 1:
            return ()
        living = self.living(lost)
        return tuple(index for index in range(len(self.groups)) for _ in range(living[index]))

    def next_group(self, lost: Lost, queue: tuple[int, ...], turn: int) -> int:
        if queue:
            return queue[turn % len(queue)]
        last = len(self.groups) - 1
        return next((index for index in range(last) if self.groups[index].endurance(lost[index], False)), last)

    def suffer(self, lost: Lost, index: int, wounds: int, instant: tuple[bool, ...]) -> Lost:
        """After unsaved wounds on one group. `instant` says for each group whether they bring instant death."""
        models, before = self.everyone[index], lost[index]
        each = models.profile.wounds
        if not instant[index] or not wounds:
            after = before + wounds
        else:
            # The nearest model is the one that is hurt already; an owner who may choose has to remove whole ones.
            after = (before - before % each if self.nearest_first else before) + wounds * each
        lost = (*lost[:index], min(after, models.count * each), *lost[index + 1 :])
        spare = wounds - models.endurance(before, instant[index])
        if spare > 0 and self.leader and index == len(self.groups) - 1:
            return self.suffer(lost, index + 1, spare, instant)
        return lost


def commonest(values: Iterable[tuple[int, int]]) -> int:
    """The value that most models have, given each value with its number of models. The higher wins a tie."""
    counts: Counter[int] = Counter()
    for value, models in values:
        counts[value] += models
    return max(counts, key=lambda value: (counts[value], value))
