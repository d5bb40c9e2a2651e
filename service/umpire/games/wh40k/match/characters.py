"""Independent characters joining units, and leaving them."""

from collections.abc import Iterator

from umpire.games.wh40k.joining import JoinOutcome, join
from umpire.games.wh40k.match.lookup import grouped, ids, unit_in_play, units_left
from umpire.games.wh40k.match.offering import UnitOffer
from umpire.games.wh40k.match.participants import OwnUnit, Units
from umpire.games.wh40k.match.per_model_unit import PerModelUnit
from umpire.games.wh40k.match.play import UnitPlay
from umpire.games.wh40k.match.state import ArmySeat, MatchUnit, remembers
from umpire.games.wh40k.match.tracked_unit import TrackedUnit
from umpire.matches.action import AnyAction
from umpire.matches.errors import Conflict
from umpire.matches.move import Move
from umpire.matches.seat import AnySeat
from umpire.matches.state import MatchOffer
from umpire.rulebook.vocabulary import Permission
from umpire.wire.documents import JsonObject
from umpire.wire.errors import Malformed
from umpire.wire.model import Model, Name


class CharacterAndUnit(OwnUnit):
    """A character of a registered army, and the unit that he joins."""

    joins_unit_id: Name | None = None
    """The id of the seat's own unit that he joins."""


class Join(UnitPlay):
    operation = join
    input = CharacterAndUnit
    acts = True
    on_table = None

    def check_units(self, action: AnyAction, units: Units) -> None:
        id = units.named_as(CharacterAndUnit).joins_unit_id
        if bool(id) != bool(units.unit):
            missing = "unitId" if id else "joinsUnitId"
            raise Malformed.at(f"/input/{missing}", "MISSING_FIELD", "Name both the character and the unit.")
        if id and units.unit:
            unit = unit_in_play(action, action.side, id, "/joinsUnitId", units.unit.state.deployed)
            self.check_pair(action, units.unit, unit)
            units.allies = [unit]
            units.assumed |= _joining(units.unit, unit)

    def check_pair(self, seat: AnySeat, character: TrackedUnit, unit: TrackedUnit) -> None:
        state, at = unit.state, "/joinsUnitId"
        unit.check_unattached(at)
        if not _is_independent(character) or len(character.with_characters) > 1:
            character.forbid("joining-units", "NOT_INDEPENDENT", "is not an independent character on his own.")
        if state is character.state or state.broken or state.locked_with or not isinstance(unit, PerModelUnit):
            unit.forbid("joining-units", "CANNOT_BE_JOINED", "cannot be joined just now.", at)

    def worth_offering(self, unit: TrackedUnit) -> bool:
        return _is_independent(unit)

    def unit_offers(self, seat: AnySeat, units: list[TrackedUnit]) -> Iterator[UnitOffer]:
        others = [each for each in units_left(seat, seat.side) if not each.has_armour]

        def may_join(character: TrackedUnit, unit: TrackedUnit) -> bool:
            near = unit.state.deployed == character.state.deployed
            allowed = near and seat.allows(lambda _: self.check_pair(seat, character, unit))
            return allowed and character.accepted_by(join, unit.registered, lambda: _joining(character, unit))

        for joinable, alike in grouped(units, lambda he: ids(each for each in others if may_join(he, each))).items():
            if joinable:
                yield UnitOffer(alike, (self.choice("/joinsUnitId", joinable),))

    def affect(self, action: AnyAction, units: Units, outcome: JoinOutcome) -> None:
        if units.unit:
            unit, his = units.allies[0].state, units.unit.state
            had = units.allies[0].traits("specialRules").get("specialRules", ())
            his.joined_to, his.shared_rules = unit.id, tuple(name for name in outcome.special_rules if name not in had)
            # A unit that a character joins after his move stays where it is, but he has moved.
            unit.rate = unit.rate or his.rate

    def unit_phrase(self, units: Units, outcome: JoinOutcome) -> str:
        return f"joins {units.allies[0].name}"


def _is_independent(unit: TrackedUnit) -> bool:
    """Many army lists mark a lone character only as a character."""
    if not isinstance(unit, PerModelUnit) or unit.has_armour or unit.state.starting_models > 1:
        return False
    return unit.always_has(Permission.JOIN_UNITS) or any(line.leader for line in unit.survivors.unit.stat_lines)


def _joining(character: TrackedUnit, unit: TrackedUnit) -> JsonObject:
    his: JsonObject = character.kind() | {"leadership": character.leadership}
    theirs = unit.kind() | {"leadership": unit.leadership}
    if not character.always_has(Permission.JOIN_UNITS):
        his["specialRules"] = [*his.get("specialRules", ()), "Independent Character"]
    return {"character": his, "unit": theirs}


class LeaveUnitInput(Model):
    """The character who leaves a unit."""

    unit_id: Name
    """His id."""


class LeaveUnit(Move):
    """Have a character leave the unit that he has joined, to act on his own."""

    name = "leave-unit"
    input = LeaveUnitInput

    def check(self, seat: AnySeat) -> None:
        if not remembers(seat):
            raise Conflict("NOT_JOINED", "Under these rules no character joins a unit.")

    def offers(self, seat: AnySeat) -> Iterator[MatchOffer]:
        if free := tuple(each.id for each in seat.side.units if _may_leave(seat, each)):
            yield self.offer(seat, self.choice("/unitId", free))

    def play(self, action: AnyAction) -> None:
        character = action.side.unit(action.read(LeaveUnitInput).unit_id, "/unitId")
        if not _may_leave(action, character):
            message = f"{character.name} is in no unit that he can leave just now."
            action.forbid("joining-units", "CANNOT_LEAVE", message, "/unitId")
        unit = action.side.unit(character.joined_to or "")
        character.joined_to, character.rate = None, unit.rate
        action.text = f"{action.player}'s {character.name} leaves {unit.name}."


def _may_leave(seat: ArmySeat, character: MatchUnit) -> bool:
    if not (character.models and character.joined_to) or character.embarked_in:
        return False
    unit = seat.side.unit(character.joined_to)
    owes_a_test = any(due.binding and due.input.get("unitId") == unit.id for due in seat.board.due)
    return not (unit.locked_with or unit.broken or unit.pinned or owes_a_test)
