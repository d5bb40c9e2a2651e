"""A unit of a registered army, as an action sees and changes it."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NoReturn

from umpire.engine.documents import Side
from umpire.engine.operation import AnyOperation
from umpire.engine.stops import Illegal, Waiting
from umpire.games.held_rules import HeldRules, held_rules
from umpire.games.inputs import MAX_SHOCK
from umpire.games.wh40k.harm.targets import GroupLosses
from umpire.games.wh40k.leadership import is_pinned
from umpire.games.wh40k.match import damage
from umpire.games.wh40k.match.registered_unit import RegisteredUnit, read_unit
from umpire.games.wh40k.match.state import (
    MEMORY,
    ArmySeat,
    ArmySide,
    ConditionCode,
    MatchUnit,
    UnitCondition,
    remembers,
)
from umpire.games.wh40k.shooting.volley import Harm
from umpire.games.wh40k.unit_types import UnitType
from umpire.rulebook.vocabulary import Target, UnitState
from umpire.wire.documents import JsonObject
from umpire.wire.errors import Malformed

_CHOSEN = {ConditionCode.JINKING: "jink", ConditionCode.FORCE: "force"}


@dataclass
class TrackedUnit:
    """One whose models are counted. `PerModelUnit` knows which they are, and `track` gives the right one."""

    seat: ArmySeat
    side: ArmySide
    state: MatchUnit

    @property
    def id(self) -> str:
        return self.state.id

    @property
    def name(self) -> str:
        return self.state.name

    @cached_property
    def registered(self) -> str:
        return self.seat.snapshot.registered_by(self.side.name)[self.state.id]

    @cached_property
    def profile(self) -> RegisteredUnit:
        return read_unit(self.registered)

    @property
    def ready(self) -> JsonObject:
        return self.profile.ready

    @property
    def has_armour(self) -> bool:
        return "armour" in self.profile.ready.get("target", {})

    @property
    def is_building(self) -> bool:
        return self.has_armour and "vehicle" not in self.profile.traits

    @property
    def leadership(self) -> int | None:
        return self.profile.leadership

    @property
    def hull_points(self) -> int | None:
        """Those that a vehicle has left, in an edition that has them."""
        return self.target().get("hullPoints") if self.has_armour and "hull-points" in self.seat.ruleset else None

    @property
    def with_characters(self) -> list["TrackedUnit"]:
        """The unit, and the characters who have joined it."""
        return [self]

    @property
    def all_models(self) -> int:
        """Its own models and its characters."""
        return sum(each.state.models for each in self.with_characters)

    @property
    def passengers(self) -> list[MatchUnit]:
        return [each for each in self.side.units if each.embarked_in == self.state.id and each.models]

    @property
    def everyone_with_it(self) -> list[MatchUnit]:
        """The unit, and all who go where it goes."""
        return [*(each.state for each in self.with_characters), *self.passengers]

    def is_a(self, *types: UnitType) -> bool:
        return bool(self.profile.unit and self.profile.unit.is_a(*types))

    def switch(self, name: str) -> bool:
        return self.seat.ruleset.rule(MEMORY).switch(name)

    # Refusals

    def forbid(self, rule: str, code: str, reason: str, at: str = "/unitId") -> NoReturn:
        """Refuse an action, in a sentence that starts with the unit's name."""
        self.seat.forbid(rule, code, f"{self.name} {reason}", at)

    def check_in_play(self, at: str, on_table: bool | None = True) -> None:
        """It has to have models left, and to be on the table or off it. None is either."""
        if not self.state.models:
            self.seat.forbid("casualties", "UNIT_DESTROYED", f"Nothing is left of {self.name}.", at)
        if on_table is True and not self.state.deployed:
            self.forbid("reserves", "NOT_DEPLOYED", "is not on the table.", at)
        if on_table is False and self.state.deployed:
            self.forbid("reserves", "ALREADY_DEPLOYED", "is on the table already.", at)

    def check_unattached(self, at: str, *, may_be_embarked: bool = False) -> None:
        """A character in a unit, or a unit in a transport, neither acts nor is attacked by itself."""
        if id := self.state.joined_to:
            self.forbid("joining-units", "JOINED", f"has joined {self.side.unit(id).name}. Name that unit.", at)
        if (id := self.state.embarked_in) and not may_be_embarked:
            self.forbid("embarking", "EMBARKED", f"is inside {self.side.unit(id).name}.", at)

    # As the input of an operation

    def shock_state(self, *names: str) -> JsonObject:
        """Some of its state, which only a game with shock asks for."""
        return {name: getattr(self.state, name) for name in names if self.seat.board.has_shock}

    def traits(self, *names: str) -> JsonObject:
        """Any of its `movementTypes`, `vehicle` and `specialRules`."""
        return {name: value for name, value in self.profile.traits.items() if name in names}

    def kind(self) -> JsonObject:
        """All that an operation asks of it which needs no characteristic."""
        return self.traits("movementTypes", "vehicle", "specialRules") | self.states()

    def states(self) -> JsonObject:
        """Its `states`, and the rules that it has `chosen`."""
        state, ruleset = self.state, self.seat.ruleset
        if not (remembers(self.seat) and (state.conditions or state.immobilised or state.pinned)):
            return {}
        codes = [each.code for each in state.conditions]
        states = [code.value for code in codes if code in UnitState.__members__]
        states += [UnitState.IMMOBILISED.value] * state.immobilised
        states += [UnitState.GONE_TO_GROUND.value] * (state.pinned and not self.seat.board.has_shock)
        chosen = [_CHOSEN[code] for code in codes if _CHOSEN.get(code, "") in ruleset]
        return {name: value for name, value in (("states", states), ("chosen", chosen)) if value}

    def standing(self) -> JsonObject:
        return {"standing": self.profile.rank.value} if self.profile.rank else {}

    def firer(self) -> JsonObject:
        firer: JsonObject = self.ready.get("firer", {})
        return firer | self.states()

    def weapons(self, names: Sequence[str] = ()) -> list[JsonObject]:
        """Its usual volley, or the weapons of these names."""
        weapons, lost = self.profile.weapons(self.state), self.state.weapons_lost
        weapons = [each | {"count": each["count"] - lost.count(each.get("name", ""))} for each in weapons]
        return [each for each in weapons if each["count"] > 0 and (not names or each.get("name") in names)]

    def check_carries(self, names: Sequence[str]) -> None:
        """Raise Malformed for the name of a weapon that it is known not to have."""

    def target(self) -> JsonObject:
        return self.profile.target(self.state)

    def next_to_be_wounded(self) -> JsonObject:
        """The models that take the next wound."""
        target = self.target()
        first: JsonObject = target.get("groups", [target])[0]
        return first

    def combatant(self) -> JsonObject:
        return self.profile.combatant(self.state)

    def facings(self) -> dict[str, int]:
        return {}

    def as_target(self, sent: object = None) -> tuple[JsonObject, JsonObject]:
        """What is known of it under attack, and what a seat may put otherwise. `sent` may name a facing."""
        assumed = self.target() | self.standing() | self.states()
        known = {"models": assumed["models"]} if "models" in assumed else {}
        if self.state.pinned and not self.seat.board.has_shock:
            known["goneToGround"] = True
        if isinstance(sent, dict):
            named = (each for each in self.facings().items() if sent.get("facing", sent.get("armour")) in each)
            for facing, armour in reversed(list(named)):
                assumed |= {"facing": facing, "armour": armour}
        lost = sum(each.state.lost_this_phase for each in self.with_characters)
        return known | self.shock_state("shock", "pinned"), assumed | {"earlierCasualties": lost}

    # What it can do

    def rule_names(self) -> tuple[str, ...]:
        return tuple(name for names in self.traits("specialRules", "movementTypes").values() for name in names)

    @cached_property
    def rules(self) -> HeldRules:
        return held_rules(self.seat.ruleset, Side.ACTING, self.rule_names())

    def always_has(self, target: Target) -> bool:
        """Whether its rules give it a permission or a restriction, whatever the moment."""
        offers = (each for each in self.rules.offers if each.held and each.held.certain)
        return any(each.effect.target is target and not each.effect.conditions for each in offers)

    @cached_property
    def cache(self) -> dict[Hashable, Any]:
        return {}

    def accepted_by(self, operation: AnyOperation, role: Hashable, input: Callable[[], JsonObject]) -> bool:
        """Whether an operation takes the unit as far as its first die. `role` has all that the input varies by."""
        key = (operation.name, role)
        if key not in self.cache:
            try:
                operation.play(operation.input.read(input(), context=self.seat.ruleset), self.seat.scratch_table())
                self.cache[key] = True
            except (Waiting, Illegal, Malformed) as stop:
                self.cache[key] = isinstance(stop, Waiting)
        return bool(self.cache[key])

    # What befalls it

    def gain(self, code: ConditionCode, until: str | None = None, turns: int = 1) -> None:
        self.state.remove_condition(code)
        self.state.conditions += (UnitCondition(code=code, until=until, turns=turns),)

    def gain_through_next_turn(self, code: ConditionCode) -> None:
        self.gain(code, self.side.name, 1 + (self.seat.board.active_player == self.side.name))

    def gain_until_next_turn(self, code: ConditionCode) -> None:
        self.gain(code, self.seat.board.opponent(self.side.name).name)

    def lose(self, models: int) -> None:
        models = min(models, self.state.models)
        self.state.models -= models
        self.state.lost_this_phase += models

    def wound(self, wounds: int, *, leader: bool = False) -> None:
        """Take wounds that have not been saved, one model after another."""
        each = self.next_to_be_wounded().get("wounds", 1)
        dead, self.state.wounds_lost = divmod(self.state.wounds_lost + wounds, each)
        self.lose(dead)

    def heal(self, wounds: int) -> None:
        self.state.wounds_lost = max(self.state.wounds_lost - wounds, 0)

    def set_models(self, models: int) -> None:
        self.state.models = models

    def destroy(self) -> None:
        for each in self.with_characters:
            each.lose(each.state.models)

    def immobilise(self, happened: bool) -> None:
        """The rest of a squadron drives on, so only a lone vehicle is held."""
        self.state.immobilised |= happened and self.state.models == 1

    def gain_shock(self, shock: int) -> None:
        self.state.shock = min(self.state.shock + shock, MAX_SHOCK)
        if shock:
            self.state.unpinned = False

    def pin_if_shocked(self) -> None:
        state, leadership = self.state, self.state.shock and self.leadership
        if leadership and is_pinned(self.seat.scratch_table(), leadership, state.shock, unpinned=state.unpinned):
            state.pinned = True

    def suffer(self, harm: Harm) -> None:
        """Take the outcome of a volley."""
        if self.has_armour:
            self.take_damage(harm.destroyed, harm.hull_points_lost, harm.damage)
        else:
            self.take_fire(harm)
        self.state.pinned |= harm.pinned and self.seat.board.has_shock
        self.gain_shock(harm.shock)
        self.gain_states(() if harm.destroyed else harm.inflicted, by_blows=False)

    def gain_states(self, states: Iterable[UnitState], *, by_blows: bool) -> None:
        board = self.seat.board
        for code in (ConditionCode(state) for state in states if self.state.models):
            if code in (ConditionCode.PENETRATED, ConditionCode.ABLAZE):
                self.gain(code)
            elif code is ConditionCode.CONCUSSED:  # Through the next assault phase.
                active = board.active_player or self.seat.player
                self.gain(code, board.opponent(active).name if by_blows else active)
            else:
                self.gain_through_next_turn(code)

    def take_fire(self, harm: Harm) -> None:
        state = self.state
        leader_last = "leader" in self.profile.target(state) and len(harm.losses) > 1
        self.take_blows(harm.casualties, harm.losses[:-1] if leader_last else harm.losses)
        state.leader_wounds_lost += harm.leader_wounds
        state.leader_lost |= harm.leader_killed

    def take_blows(self, casualties: int, groups: Sequence[GroupLosses]) -> None:
        self.state.wounds_lost = max((group.wounds_lost for group in groups), default=0)
        self.lose(casualties)

    def take_damage(self, destroyed: bool, hull_points: int, results: Iterable[str]) -> None:
        if remembers(self.seat):
            damage.take(self, destroyed, hull_points, tuple(results))
        elif destroyed:
            self.lose(1)
            self.state.wounds_lost = 0
        else:
            self.state.wounds_lost += hull_points
            self.immobilise("IMMOBILISED" in results)
