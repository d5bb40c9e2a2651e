"""The units of registered armies, as an action sees and changes them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from umpire.games.inputs import MAX_SHOCK
from umpire.games.wh40k.harm.targets import GroupLosses
from umpire.games.wh40k.leadership import is_pinned
from umpire.games.wh40k.match.profiles import RegisteredUnit, read_unit
from umpire.games.wh40k.match.state import ArmySeat, ArmySide, MatchUnit
from umpire.games.wh40k.shooting.volley import Harm
from umpire.wire.documents import JsonObject


@dataclass
class TrackedUnit:
    seat: ArmySeat
    side: ArmySide
    state: MatchUnit

    @cached_property
    def profile(self) -> RegisteredUnit:
        return read_unit(self.seat.snapshot.registered_by(self.side.name)[self.state.id])

    @property
    def has_armour(self) -> bool:
        return "armour" in self.profile.ready.get("target", {})

    def shock_state(self, *names: str) -> JsonObject:
        """Some of its state, which only a game with shock asks for."""
        return {name: getattr(self.state, name) for name in names if self.seat.board.has_shock}

    def traits(self, *names: str) -> JsonObject:
        return {name: value for name, value in self.profile.moves.items() if name in names}

    def standing(self) -> JsonObject:
        return {"standing": self.profile.standing.value} if self.profile.standing else {}

    def as_target(self) -> tuple[JsonObject, JsonObject]:
        """What is known of it under attack, and what a seat may put otherwise."""
        assumed = self.profile.target(self.state) | self.standing()
        known = {"models": assumed["models"]} if "models" in assumed else {}
        if self.state.pinned and not self.seat.board.has_shock:
            known["goneToGround"] = True
        return known | self.shock_state("shock", "pinned"), assumed | {"earlierCasualties": self.state.lost_this_phase}

    def lose(self, models: int) -> None:
        models = min(models, self.state.models)
        self.state.models -= models
        self.state.lost_this_phase += models

    def destroy(self) -> None:
        self.lose(self.state.models)

    def immobilise(self, happened: bool) -> None:
        """The rest of a squadron drives on, so only a lone vehicle is held."""
        self.state.immobilised |= happened and self.state.models == 1

    def gain_shock(self, shock: int) -> None:
        self.state.shock = min(self.state.shock + shock, MAX_SHOCK)
        if shock:
            self.state.unpinned = False

    def pin_if_shocked(self) -> None:
        state, leadership = self.state, self.profile.leadership
        if leadership and is_pinned(self.seat.scratch_table(), leadership, state.shock, unpinned=state.unpinned):
            state.pinned = True

    def suffer(self, harm: Harm) -> None:
        """Take the outcome of a volley."""
        state = self.state
        if self.has_armour:
            self.take_damage(harm.destroyed, harm.hull_points_lost, harm.damage)
        else:
            leader_last = "leader" in self.profile.target(state) and len(harm.losses) > 1
            self.take_losses(harm.casualties, harm.losses[:-1] if leader_last else harm.losses)
        state.pinned |= harm.pinned and self.seat.board.has_shock
        state.leader_wounds_lost += harm.leader_wounds
        state.leader_lost |= harm.leader_killed
        self.gain_shock(harm.shock)

    def take_losses(self, casualties: int, groups: Sequence[GroupLosses]) -> None:
        self.state.wounds_lost = max((group.wounds_lost for group in groups), default=0)
        self.lose(casualties)

    def take_damage(self, destroyed: bool, hull_points: int, results: Sequence[str]) -> None:
        if destroyed:
            self.lose(1)
            self.state.wounds_lost = 0
        else:
            self.state.wounds_lost += hull_points
            self.immobilise("IMMOBILISED" in results)


def tracked(seat: ArmySeat, side: ArmySide) -> list[TrackedUnit]:
    """A side's units that have models left."""
    return [TrackedUnit(seat, side, unit) for unit in side.units if unit.models]


@dataclass
class Units:
    """The tracked units of one action, and what they add to its input."""

    sent: JsonObject
    unit: TrackedUnit | None = None
    targets: list[TrackedUnit] = field(default_factory=list)
    known: JsonObject = field(default_factory=dict)
    """What the seat cannot contradict."""
    assumed: JsonObject = field(default_factory=dict)
    """What holds unless the seat says otherwise."""

    @property
    def target(self) -> TrackedUnit | None:
        return self.targets[0] if self.targets else None

    @property
    def everyone(self) -> list[TrackedUnit]:
        return [self.unit, *self.targets] if self.unit else self.targets
