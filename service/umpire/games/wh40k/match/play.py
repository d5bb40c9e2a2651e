"""A move that plays an operation with the units that it names, in its moment or because it is due."""

from collections.abc import Iterable, Iterator
from typing import Annotated, ClassVar

from pydantic import Field

from umpire.engine.documents import Due, Side
from umpire.engine.operation import Input, Outcome
from umpire.games.wh40k.match.state import ArmyAction, ArmySeat, ArmySide
from umpire.games.wh40k.match.units import TrackedUnit, Units
from umpire.matches import dues
from umpire.matches.action import AnyAction, overlaid
from umpire.matches.board import MatchDue
from umpire.matches.move import Play
from umpire.matches.seat import AnySeat, Forbidden
from umpire.matches.state import MatchOffer, OfferField
from umpire.wire.documents import JsonObject
from umpire.wire.errors import Malformed
from umpire.wire.model import Model, Name

NAMING = ("unitId", "targetUnitId", "targetUnitIds")


class OwnUnit(Model):
    """The unit of a registered army that acts."""

    unit_id: Name | None = None
    """The id of one of the seat's own units. The match fills in its profile and state, and tracks it."""


class UnitAndTarget(OwnUnit):
    """The units of registered armies that attack and are attacked."""

    target_unit_id: Name | None = None
    """The id of the opponent's unit that is attacked."""


class StruckUnits(Model):
    """The units of a registered army that a stratagem strikes."""

    target_unit_ids: Annotated[tuple[Name, ...], Field(max_length=40)] = ()
    """The unit for each of the first `targets`. It is the opponent's, unless the target's `side` is ACTING."""


class UnitPlay(Play[Input, Outcome]):
    """Fills an operation's input from the match's units, and applies its outcome to them.

    To have units named, set `input` to one of the three models above. Then `describe` adds them to the operation's
    input, and `affect` changes them.
    """

    acts = False
    """True if it is the unit's own doing, of which it has only so much in a phase."""
    moves = False
    only_when_due = False
    """True if it can touch the opponent's unit only when an outcome has called for it."""
    on_table: bool | None = True
    """Where the unit has to be. None is either."""
    fills: ClassVar[dict[str, tuple[str, ...]]] = {}
    """The input fields that the unit fills, each with its parts that only the table can tell."""
    target_fills: ClassVar[dict[str, tuple[str, ...]]] = {}
    replaceable: tuple[str, ...] = ()
    """Those of the unit's fields that are offered all the same."""
    stale: tuple[str, ...] = ("stratagems", "opponentStratagems", "moment", "usedThisTurn", "usedThisGame", "noted")
    """The fields of a due roll that the match knows better by the time that the roll is made."""

    def check_moment(self, seat: AnySeat) -> None:
        """Raise Forbidden unless the move can be made now of the player's own accord."""

    def check_unit(self, seat: AnySeat, unit: TrackedUnit) -> None:
        """Raise Forbidden unless the unit can act of its own accord."""

    def suits(self, unit: TrackedUnit) -> bool:
        """Whether the unit is worth offering for it."""
        return True

    def enter(self, action: AnyAction) -> None:
        """Move the game on to the moment of a move that was not due."""

    def describe(self, unit: TrackedUnit, units: Units) -> None:
        """Add the acting unit to the input."""

    def describe_target(self, target: TrackedUnit, units: Units) -> None:
        """Add a unit that is attacked to the input."""

    def affect(self, action: AnyAction, units: Units, outcome: Outcome) -> None:
        """Change the units as the outcome says."""

    def binds(self, seat: AnySeat, input: JsonObject) -> bool:
        """Whether a player could gain by letting this roll lapse when it is due."""
        return False

    def makes(self, due: MatchDue, sent: JsonObject) -> bool:
        """Whether a request is this due roll: it is if it does not contradict it."""
        return all(sent.get(name) in (None, value) for name, value in due.input.items())

    # Playing

    def play(self, action: AnyAction) -> None:
        due = self.claim(action)
        if due is None:
            self.check_moment(action)
            self.enter(action)
        units = self._units(action, due)
        outcome = self.resolve(action, units, due)
        self.affect(action, units, outcome)
        if units.unit and self.acts:
            units.unit.state.acted += (self.name,)
        for unit in units.everyone:
            unit.pin_if_shocked()
        self.apply(action, outcome)
        self.follow_up(action, units, outcome)
        action.text = action.text or f"{action.player} {self.deed(outcome)}."

    def claim(self, action: AnyAction) -> MatchDue | None:
        due = next((due for due in dues.owed(action, self.name) if self.makes(due, action.input)), None)
        if due:
            dues.settle(action.board, due)
        return due

    def resolve(self, action: AnyAction, units: Units, due: MatchDue | None) -> Outcome:
        outcome: Outcome = action.resolve(self.operation, self.known(action) | units.known, units.assumed)
        return outcome

    def follow_up(self, action: AnyAction, units: Units, outcome: Outcome) -> None:
        owe(action, getattr(outcome, "due", ()), units.unit, units.target)

    def takes(self, model: type[Model]) -> bool:
        return issubclass(self.input or Model, model)

    def check_times(self, seat: AnySeat, unit: TrackedUnit, rule: str, most: int) -> None:
        if unit.state.acted.count(self.name) >= most:
            seat.forbid(rule, "ALREADY_ACTED", f"{unit.state.name} has done that in this phase.", "/unitId")

    def _units(self, action: ArmyAction, due: MatchDue | None) -> Units:
        units, owed = Units(action.input), dict(due.input) if due else {}
        if self.input:
            action.input = action.input | {name: owed.pop(name) for name in NAMING if name in owed}
            named = action.take(self.input)
            if isinstance(named, OwnUnit) and named.unit_id:
                units.unit = _fielded(action, action.side, named.unit_id, "/unitId", self.on_table)
                self._check_able(action, units.unit, freely=due is None)
                self.describe(units.unit, units)
            for side, id, at in _targets(action, named):
                units.targets.append(_fielded(action, side, id, at, True))
                self.describe_target(units.targets[-1], units)
            if units.target and due is None:
                self._check_attacker(action, units)
        units.assumed = overlaid(units.assumed, owed)
        return units

    def _check_able(self, seat: ArmySeat, unit: TrackedUnit, *, freely: bool) -> None:
        if self.acts and freely:
            self.check_unit(seat, unit)
        if self.moves and unit.state.immobilised:
            seat.forbid("vehicle-damage", "IMMOBILISED", f"{unit.state.name} is immobilised.", "/unitId")

    def _check_attacker(self, action: ArmyAction, units: Units) -> None:
        """An attack on a tracked unit has to count against something, or it could be made until it succeeded."""
        if self.only_when_due:
            action.forbid(self.name, "NOT_DUE", "No close combat has called for this.", "/targetUnitId")
        if self.acts and action.side.units and units.unit is None:
            detail = "This field is required, since the seat has registered an army and names a target."
            raise Malformed.at("/input/unitId", "MISSING_FIELD", detail)

    # Offering

    def offers(self, seat: AnySeat) -> Iterator[MatchOffer]:
        for due in dues.owed(seat, self.name):
            yield self._due_offer(seat, due)
        if seat.allows(self.check_moment):
            yield from self.own_offers(seat)

    def own_offers(self, seat: AnySeat) -> Iterator[MatchOffer]:
        """The ways to make the move of the player's own accord."""
        if tracked := self.tracked_offer(seat):
            yield tracked
        untracked = self.offer(seat, without=NAMING)
        if seat.side.units and self.input:
            untracked = untracked.model_copy(update={"label": f"{self.label}, with no unit named", "expected": False})
        yield untracked

    def tracked_offer(self, seat: ArmySeat, due: MatchDue | None = None) -> MatchOffer | None:
        """The offer with registered units in it, if there are any to name."""
        if self.input is None or (self.only_when_due and due is None):
            return None
        given = due.input if due else {}
        own = tuple(self._able(seat, freely=due is None)) if self.takes(OwnUnit) else ()
        enemies = tuple(unit.id for unit in seat.other.units if unit.models and unit.deployed)
        if not (own or "unitId" in given or (enemies and self.takes(StruckUnits))):
            return None
        fills = self.fills | (self.target_fills if enemies else {})
        names = (field.alias for field in self.input.model_fields.values() if field.alias not in given)
        needed = self.on_table is not None
        fields = [
            *(OfferField(pointer=f"/{n}", required=needed, options=own if n == "unitId" else enemies) for n in names),
            *(OfferField(pointer=f"/{name}/{each}", required=False) for name in fills for each in fills[name]),
            *(OfferField(pointer=f"/{name}", required=False) for name in self.replaceable if name not in given),
        ]
        return self.offer(seat, *fields, without=[*fills, *given])

    def _able(self, seat: ArmySeat, *, freely: bool) -> Iterator[str]:
        for state in seat.side.units:
            try:
                unit = _fielded(seat, seat.side, state.id, "", self.on_table)
                self._check_able(seat, unit, freely=freely)
            except Forbidden:
                continue
            if self.suits(unit):
                yield state.id

    def _due_offer(self, seat: ArmySeat, due: MatchDue) -> MatchOffer:
        tracked = self.tracked_offer(seat, due)
        offer = tracked or self.offer(seat, without=[*due.input, *NAMING])
        # If the seat is yet to name its unit, that unit's own values take the place of the attacker's word.
        replaced = self.fills if tracked and "unitId" not in due.input else {}
        input = {name: value for name, value in due.input.items() if name not in replaced}
        why = seat.ruleset.records[due.rule.partition("/")[2]].name
        return offer.model_copy(update={"label": f"{self.label} ({why})", "expected": True, "input": input})


def owe(
    action: ArmyAction, called_for: Iterable[Due], unit: TrackedUnit | None = None, target: TrackedUnit | None = None
) -> None:
    """Add an outcome's `due`, each with the tracked unit whose roll it is."""
    owed = []
    for due in called_for:
        move = action.moves.get(due.operation)
        if not isinstance(move, UnitPlay):
            continue
        own, enemy = (unit, target) if due.side is Side.ACTING else (target, unit)
        stale = (*move.stale, "shock") if own else move.stale
        input = {name: value for name, value in due.as_json()["input"].items() if name not in stale}
        if own and move.takes(OwnUnit):
            input["unitId"] = own.state.id
        if enemy and move.takes(UnitAndTarget):
            input["targetUnitId"] = enemy.state.id
        player, binding = action.named(due.side), move.binds(action, input)
        owed.append(MatchDue(player=player, operation=move.name, rule=due.rule, input=input, binding=binding))
    dues.add(action.board, *owed)


def _targets(action: ArmyAction, named: Model) -> Iterator[tuple[ArmySide, str, str]]:
    if isinstance(named, UnitAndTarget) and named.target_unit_id:
        yield action.other, named.target_unit_id, "/targetUnitId"
    sent, seen = action.input.get("targets"), set()
    for index, id in enumerate(named.target_unit_ids if isinstance(named, StruckUnits) else ()):
        target = sent[index] if isinstance(sent, list) and index < len(sent) else None
        side = action.side if isinstance(target, dict) and target.get("side") == Side.ACTING else action.other
        if (side.name, id) in seen:
            raise Malformed.at(f"/input/targetUnitIds/{index}", "DUPLICATE_ID", "This unit is named twice.")
        seen.add((side.name, id))
        yield side, id, f"/targetUnitIds/{index}"


def _fielded(seat: ArmySeat, side: ArmySide, id: str, at: str, on_table: bool | None) -> TrackedUnit:
    unit = TrackedUnit(seat, side, side.unit(id, at))
    if not unit.state.models:
        seat.forbid("casualties", "UNIT_DESTROYED", f"Nothing is left of {unit.state.name}.", at)
    if on_table is True and not unit.state.deployed:
        seat.forbid("reserves", "NOT_DEPLOYED", f"{unit.state.name} is not on the table.", at)
    if on_table is False and unit.state.deployed:
        seat.forbid("reserves", "ALREADY_DEPLOYED", f"{unit.state.name} is on the table already.", at)
    return unit
