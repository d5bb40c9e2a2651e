"""Which of a seat's units can make a move, and how it is offered to them."""

from collections.abc import Iterator
from functools import cached_property
from typing import ClassVar, NamedTuple

from umpire.games.wh40k.match.lookup import ids, units_left, units_on_table
from umpire.games.wh40k.match.participants import NAMING, OwnUnit, StruckUnits, UnitAndTarget
from umpire.games.wh40k.match.state import ArmySeat, ConditionCode, remembers
from umpire.games.wh40k.match.tracked_unit import TrackedUnit
from umpire.matches.board import MatchDue
from umpire.matches.move import Play
from umpire.matches.seat import AnySeat, Forbidden
from umpire.matches.state import MatchOffer, OfferField
from umpire.rulebook.vocabulary import Fact
from umpire.wire.documents import JsonObject
from umpire.wire.model import Model


class UnitOffer(NamedTuple):
    """One offer: any of these units can make the move with any of these fields' options."""

    units: list[TrackedUnit]
    fields: tuple[OfferField, ...] = ()
    label: str | None = None


class OfferedPlay(Play):
    """The half of `UnitPlay` that comes before a request. A move overrides `check_unit` and the two that follow it."""

    acts = False
    """True if it is the unit's own doing, of which it has only so much in a phase."""
    moves_the_unit = False
    """True if the unit moves, so that one which is immobilised, or a lone stunned vehicle, cannot make it."""
    only_when_due = False
    """True if it can touch the opponent's unit only when an outcome has called for it."""
    on_table: bool | None = True
    """Where the unit has to be. None is either."""
    from_transports = False
    """True if a passenger can make it."""
    optional_fields: tuple[str, ...] = ()
    """Pointers to the optional fields that an offer shows, if the match `remembers` its units."""

    # A match that does not remember its units offers every field that they do not fill.
    fills: ClassVar[dict[str, tuple[str, ...]]] = {}
    """The input fields that the unit fills, each with its parts that only the table can tell."""
    target_fills: ClassVar[dict[str, tuple[str, ...]]] = {}
    replaceable: tuple[str, ...] = ()
    """Those of the unit's fields that are offered all the same."""

    def check_unit(self, seat: AnySeat, unit: TrackedUnit) -> None:
        """Raise Forbidden unless the unit can act of its own accord."""

    def worth_offering(self, unit: TrackedUnit) -> bool:
        """False for a unit that may make the move, but that would gain nothing or be refused by the operation."""
        return True

    def unit_offers(self, seat: AnySeat, units: list[TrackedUnit]) -> Iterator[UnitOffer]:
        """The offers for the remembered units that can make the move."""
        yield UnitOffer(units)

    def extra_fields(self, seat: AnySeat) -> list[OfferField]:
        return [self.field(pointer) for pointer in self.optional_fields]

    def check_able(self, seat: ArmySeat, unit: TrackedUnit, *, freely: bool) -> None:
        """Raise Forbidden unless the unit can make the move, `freely` or because it is due."""
        state = unit.state
        unit.check_in_play("/unitId", self.on_table)
        if self.acts and freely:
            unit.check_unattached("/unitId", may_be_embarked=self.from_transports)
            self.check_unit(seat, unit)
            for due in seat.board.due if remembers(seat) else ():
                if due.binding and (due.player, due.input.get("unitId")) == (seat.player, state.id):
                    unit.forbid(due.rule_id, "ROLL_DUE", f"has yet to resolve {due.operation}.")
        if self.moves_the_unit and state.immobilised:
            unit.forbid("vehicle-damage", "IMMOBILISED", "is immobilised.")
        if self.moves_the_unit and state.models == 1 and state.has(ConditionCode.STUNNED):
            unit.forbid("vehicle-damage", "STUNNED", "is stunned, and cannot move.")

    def check_times(self, unit: TrackedUnit, rule: str, most: int) -> None:
        if unit.state.done_this_phase.count(self.name) >= most:
            unit.forbid(rule, "ALREADY_ACTED", "has done that in this phase.")

    def takes(self, model: type[Model]) -> bool:
        return issubclass(self.input or Model, model)

    @cached_property
    def own_fields(self) -> list[str]:
        """The names of the fields that the move reads itself."""
        return [each.alias or "" for each in self.input.model_fields.values()] if self.input else []

    def able(self, seat: ArmySeat, *, freely: bool) -> list[TrackedUnit]:
        able = []
        for unit in units_left(seat, seat.side):
            try:
                self.check_able(seat, unit, freely=freely)
            except Forbidden:
                continue
            if self.worth_offering(unit):
                able.append(unit)
        return able

    def offers(self, seat: AnySeat) -> Iterator[MatchOffer]:
        if not remembers(seat):
            yield from filter(None, [self.offer_with_units(seat)])
        elif self.takes(OwnUnit) and not self.only_when_due and (able := self.able(seat, freely=True)):
            yield from (self.remembered_offer(seat, group) for group in self.unit_offers(seat, able) if group.units)
        if not (seat.guided and self.input):
            yield self._offer_with_no_unit(seat)

    def due_offers(self, seat: AnySeat, due: MatchDue) -> Iterator[MatchOffer]:
        yield self.due_offer(seat, due)

    def due_offer(self, seat: AnySeat, due: MatchDue, *first: OfferField) -> MatchOffer:
        """The offer of a due roll, with some fields before its usual ones."""
        why, input = seat.ruleset.records[due.rule_id].name, due.input
        if remembers(seat) and "unitId" in input:
            offer = self.remembered_offer(seat, UnitOffer([]), input)
            why = f"{seat.side.unit(input['unitId']).name}: {why}"
        else:
            with_units = self.offer_with_units(seat, due)
            offer = with_units or self.offer(seat, without=[*input, *NAMING])
            # If the seat is yet to name its unit, that unit's own values take the place of the attacker's word.
            if with_units and "unitId" not in input:
                input = {name: value for name, value in input.items() if name not in self.fills}
        return self.expected_offer(f"{self.label} ({why})", *first, *offer.fields, input=input)

    def remembered_offer(self, seat: AnySeat, group: UnitOffer, input: JsonObject | None = None) -> MatchOffer:
        """An offer with remembered units, which has only what the table shows."""
        named = [self.choice("/unitId", ids(group.units))] if group.units else []
        fields = {each.pointer: each for each in (*named, *group.fields)}
        input = dict(input or {})
        for each in self.extra_fields(seat):
            if each.pointer not in fields and each.pointer[1:] not in input and each.options != ():
                fields[each.pointer] = each
        for pointer in (each.pointer for each in group.fields if each.required and each.pointer.count("/") == 2):
            input.setdefault(pointer.split("/")[1], {})
        label, expected = group.label or self.label, self.expected(seat)
        return MatchOffer(operation=self.name, label=label, expected=expected, input=input, fields=(*fields.values(),))

    def unit_options(self, role: str, options: tuple[tuple[str, ...], ...]) -> tuple[OfferField, ...]:
        named = zip(("chosen", "limitsMet"), options, strict=True)
        return tuple(self.field(f"{role}/{name}", options=each) for name, each in named if each)

    def offer_with_units(self, seat: ArmySeat, due: MatchDue | None = None) -> MatchOffer | None:
        """The offer with registered units in it, if there are any to name."""
        if self.input is None or (self.only_when_due and due is None):
            return None
        given = due.input if due else {}
        own = ids(self.able(seat, freely=due is None)) if self.takes(OwnUnit) else ()
        enemies = ids(units_on_table(seat, seat.other))
        if not (own or "unitId" in given or (enemies and self.takes(StruckUnits))):
            return None
        fills = self.fills | (self.target_fills if enemies else {})
        names = [name for name in self.own_fields if name not in given]
        options = {"unitId": own, "targetUnitId": enemies, "targetUnitIds": enemies}
        required = self.on_table is not None
        fields = [
            *(self.field(f"/{name}", required=required, options=options[name]) for name in names if name in options),
            *(self.field(f"/{name}/{each}") for name in fills for each in fills[name]),
            *(self.field(f"/{name}") for name in self.replaceable if name not in given),
        ]
        return self.offer(seat, *fields, without=[*fills, *given, *names])

    def _offer_with_no_unit(self, seat: ArmySeat) -> MatchOffer:
        attacks = self.acts and self.takes(UnitAndTarget) and not seat.side.units
        target = self.field("/targetUnitId", options=ids(units_on_table(seat, seat.other) if attacks else ()))
        offer = self.offer(seat, target, without=self.own_fields)
        if seat.side.units and self.input:
            return offer.model_copy(update={"label": f"{self.label}, with no unit named", "expected": False})
        return offer


def options_of(unit: TrackedUnit, *, in_combat: bool = False) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The rules whose option it can take in an attack of its own, and the foes or terrain that any are limited to."""
    key = ("options", in_combat)
    if key not in unit.cache:
        asking = (each for each in unit.rules.offers if any(one.fact is Fact.CHOSEN for one in each.effect.conditions))
        chosen = {each.record.id for each in asking if in_combat} - {"jink", "force"}
        limits = {held.limit for ways in unit.rules.by_id.values() for held in ways if held.limit}
        unit.cache[key] = tuple(sorted(chosen)), tuple(sorted(limits))
    options: tuple[tuple[str, ...], tuple[str, ...]] = unit.cache[key]
    return options
