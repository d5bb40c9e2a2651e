"""What a unit has left to lose: its models' wounds, or a vehicle's hull points."""

from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from math import prod
from operator import floordiv
from typing import Literal, NamedTuple

from umpire.engine.table import Table
from umpire.games.subject import Subject
from umpire.games.wh40k.harm.targets import GroupLosses
from umpire.rulebook.vocabulary import UnitState

UNLIMITED = 10**6
"""The models in a unit whose size was not given."""

Lost = tuple[int, ...]
"""The wounds that each group has lost. For a vehicle: its hull points, 1 if it is a wreck, and its `DAMAGE_BITS`."""

DAMAGE_BITS = {UnitState.IMMOBILISED: 1, UnitState.STUNNED: 2, UnitState.PENETRATED: 4}
"""What can happen to a vehicle in an attack, and change the rest of it."""


class State(NamedTuple):
    """A target part of the way through an attack, when the odds are counted."""

    lost: Lost
    turn: int = 0
    """How far the wounds have been dealt round the unit."""
    counted: int = 0
    """Whatever else is being counted."""
    owed: int = 0
    """The further hits that unsaved wounds have earned."""


Measure = Literal["hits", "wounds", "unsaved", "armour_saved", "glancing", "penetrating"]


class Tracking(NamedTuple):
    """What a count keeps in its states. Each measure is counted by itself, since together they cost far more."""

    losses: bool = False
    measure: Measure | None = None
    damage: bool = True
    """False if nothing follows on which a vehicle's `DAMAGE_BITS` could bear."""
    turn: bool = True
    """False if no wounds follow that are dealt on from where these end."""


@dataclass
class Totals:
    """What has been done to a target so far, when the dice are thrown."""

    lost: Lost
    turn: int = 0
    """How far the wounds have been dealt round the unit. It is not the game's turn."""
    attacks: int = 0
    hits: int = 0
    wounds: int = 0
    unsaved: int = 0
    saves: int = 0
    armour_saves: int = 0
    glancing: int = 0
    penetrating: int = 0
    damage: list[str] = field(default_factory=list)

    def so_far(self) -> "Totals":
        """A note of where the hits and wounds stand now."""
        return Totals(self.lost, hits=self.hits, wounds=self.wounds, unsaved=self.unsaved)


class Models(NamedTuple):
    """Models with the same profile and the same rules."""

    name: str
    subject: Subject
    number: int = 1
    toughness: int = 1
    wounds: int = 1
    wounds_lost: int = 0
    save: int | None = None
    invulnerable_save: int | None = None
    feel_no_pain: int | None = None

    def dead(self, lost: int) -> int:
        return lost // self.wounds

    def endurance(self, lost: int, instant: bool) -> int:
        """The unsaved wounds that it takes to remove them all."""
        return self.number - self.dead(lost) if instant else self.number * self.wounds - lost


class WoundTrack:
    """A unit's models, which of them takes the next wound, and what it does to them."""

    def __init__(self, table: Table, name: str, groups: Iterable[Models], leader: Models | None = None) -> None:
        self.groups = tuple(groups)
        self.leader = leader
        """He stands apart from the groups, and comes after them in a `Lost`."""
        self.nearest_first = table.ruleset.rule("wound-allocation").switch("nearestFirst")
        """Wounds go to the first group until it is gone. Otherwise they are dealt round, one to a model."""
        self.everyone = (*self.groups, leader) if leader else self.groups
        self.fresh: Lost = tuple(models.wounds_lost if models.number else 0 for models in self.everyone)
        self.size = sum(models.number for models in self.everyone)
        self._wounds = [models.wounds for models in self.everyone]
        self.toughness = self.groups[0].toughness
        if any(models.toughness != self.toughness for models in self.groups):
            self.toughness = commonest((models.toughness, models.number) for models in self.groups)
            text = f"The models of {name} differ, and are wounded against their commonest Toughness, {self.toughness}."
            table.cite(table.ruleset.rule("mixed-units"), text, toughness=self.toughness)

    @cached_property
    def key(self) -> Hashable:
        """All that the odds depend on."""
        return *((models.number, models.wounds) for models in self.everyone), len(self.groups), self.nearest_first

    def living(self, lost: Lost) -> tuple[int, ...]:
        return tuple(models.number - models.dead(each) for models, each in zip(self.everyone, lost, strict=True))

    def casualties(self, lost: Lost) -> int:
        return sum(map(floordiv, lost, self._wounds))

    def wounds_lost(self, lost: Lost) -> int:
        return sum(lost) - sum(self.fresh)

    def destroyed(self, lost: Lost) -> bool:
        return self.casualties(lost) == self.size

    def losses(self, lost: Lost) -> tuple[GroupLosses, ...]:
        split = (divmod(each, models.wounds) for models, each in zip(self.everyone, lost, strict=True))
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
        dealt = (rounds * each.number + queue[:rest].count(index) for index, each in enumerate(self.groups))
        return prod(min(each) + 1 for each in zip(dealt, room, strict=True))

    def queue(self, lost: Lost) -> tuple[int, ...]:
        """The group of each model that was living at `lost`, if wounds are dealt round."""
        if self.nearest_first or len(self.groups) == 1:
            return ()
        living = self.living(lost)
        return tuple(chain.from_iterable([index] * living[index] for index in range(len(self.groups))))

    def next_group(self, lost: Lost, queue: tuple[int, ...], turn: int) -> int:
        if queue:
            return queue[turn % len(queue)]
        last = len(self.groups) - 1
        return next((index for index in range(last) if self.groups[index].endurance(lost[index], False)), last)

    def suffer(self, lost: Lost, index: int, wounds: int, instant: tuple[bool, ...]) -> Lost:
        """After unsaved wounds on one group. `instant` says for each group whether they bring instant death."""
        models, before = self.everyone[index], lost[index]
        each = models.wounds
        if not instant[index] or not wounds:
            after = before + wounds
        else:
            # The nearest model is the one that is hurt already; an owner who may choose has to remove whole ones.
            after = (before - before % each if self.nearest_first else before) + wounds * each
        lost = (*lost[:index], min(after, models.number * each), *lost[index + 1 :])
        spare = wounds - models.endurance(before, instant[index])
        if spare > 0 and self.leader and index == len(self.groups) - 1:
            return self.suffer(lost, index + 1, spare, instant)
        return lost

    def victim(self, lost: Lost, index: int) -> int:
        """Who really takes a wound that is meant for a group: the leader, once nobody else is left."""
        last = self.leader and index == len(self.groups) - 1
        return index + 1 if last and not self.groups[index].endurance(lost[index], False) else index


class DamageTrack:
    """A vehicle or a building."""

    def __init__(
        self,
        table: Table,
        model: Models,
        armour: int,
        hull_points: int | None,
        open_topped: bool,
        other_armour: int | None = None,
        damage: int = 0,
    ) -> None:
        if hull_points and "hull-points" not in table.ruleset:
            table.note(table.ruleset.rule("vehicle-hits"), "NOT_APPLIED", "This edition has no hull points.")
            hull_points = None
        self.model = model
        self.armour = armour
        self.hull_points = hull_points
        """Null if they were not given, or if the edition has none."""
        self.open_topped = open_topped
        self.other_armour = other_armour
        """What a rule may have struck instead: its side armour under fire, or its rear in close combat."""
        self.fresh: Lost = (0, 0, damage)

    def wounds_lost(self, lost: Lost) -> int:
        return min(lost[0], self.hull_points or lost[0])

    def destroyed(self, lost: Lost) -> bool:
        return bool(lost[1]) or (self.hull_points is not None and lost[0] >= self.hull_points)

    def casualties(self, lost: Lost) -> int:
        return int(self.destroyed(lost))

    def new_damage(self, lost: Lost) -> int:
        """The `DAMAGE_BITS` that this attack has set."""
        return lost[2] & ~self.fresh[2]

    def reach(self, hits: int) -> int:
        """About how many states so many hits can leave it in."""
        return min(hits, self.hull_points or hits) + 1

    def living(self, lost: Lost) -> tuple[int, ...]:
        return (1 - self.casualties(lost),)


def damage_states(damage: int) -> list[UnitState]:
    return [state for state, bit in DAMAGE_BITS.items() if damage & bit]


def commonest(values: Iterable[tuple[int, int]]) -> int:
    """The value that most models have, given each value with its number of models. The higher wins a tie."""
    counts: Counter[int] = Counter()
    for value, models in values:
        counts[value] += models
    return max(counts, key=lambda value: (counts[value], value))
