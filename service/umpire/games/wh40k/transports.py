"""Getting into a transport, and out of it."""

from typing import Annotated, NamedTuple

from pydantic import Field

from umpire.engine.operation import operation
from umpire.engine.table import Table
from umpire.games.effects import Effects, NotApplied
from umpire.games.inputs import ModelCount, SpecialRules, WithStratagems
from umpire.games.subject import Subject
from umpire.games.wh40k.harm.checks import plural
from umpire.games.wh40k.unit_kind import KindOfUnit
from umpire.rulebook.rules import Rule, Ruling
from umpire.rulebook.vocabulary import Fact, Permission, Value
from umpire.wire.model import Inches, Model, Name

Places = Annotated[int, Field(ge=0, le=1000)]


class Passengers(KindOfUnit):
    """A unit or a character that gets into a transport."""

    name: Name | None = None
    """What the trail calls it."""
    models: ModelCount = 1
    """How many models it has."""


class TransportEntered(Model):
    """The transport that a unit gets into."""

    capacity: Places | None = None
    """The places in it. Left out, the room is not checked."""
    occupied: bool = False
    """True if it carries a unit already."""
    flat_out: bool = False
    """True if it moves flat out in this turn."""


class EmbarkInput(WithStratagems):
    """A unit that gets into a transport."""

    unit: Passengers = Passengers()
    """The unit, without the characters who have joined it."""
    characters: Annotated[tuple[Passengers, ...], Field(max_length=20)] = ()
    """The characters who have joined it."""
    transport: TransportEntered = TransportEntered()
    """The transport."""
    distance: Inches | None = None
    """How far its furthest model is from an access point. Left out, that is not checked."""
    disembarked: bool = False
    """True if it has got out of a transport in this turn."""


class EmbarkOutcome(Model):
    """The room that the unit takes."""

    places: int
    """The places that it and its characters take."""
    places_left: int | None
    """The places that are still free. Null if the capacity was not given."""
    not_applied: NotApplied


@operation("embark", offered_with="embarking", rolls=False, reads=[Value.TRANSPORT_PLACES])
def embark(request: EmbarkInput, table: Table) -> EmbarkOutcome:
    """Check that a unit and its characters may get into a transport, and count the places that they take."""
    rule, transport = table.ruleset.rule("embarking"), request.transport
    party = {"/unit": request.unit} | {f"/characters/{index}": each for index, each in enumerate(request.characters)}
    for path, each in party.items():
        if not each.subject(table.ruleset).facts[Fact.INFANTRY]:
            table.flag(rule, "NOT_INFANTRY", "Only infantry can get into a transport.", path)
    if transport.occupied:
        table.flag(rule, "OCCUPIED", "A transport carries one unit at a time.", "/transport/occupied")
    if request.distance is not None and request.distance > (reach := rule.number("inches")):
        table.flag(rule, "TOO_FAR", f'Every model has to be within {reach}" of an access point.', "/distance")
    _check_turn(table, rule, transport.flat_out, "/disembarked" if request.disembarked else None)

    rules = [name for each in party.values() for name in each.special_rules]
    with Effects(table, request, rules) as effects:
        places = sum(places_taken(effects, each) for each in party.values())
        left = None if transport.capacity is None else transport.capacity - places
        if left is not None and left < 0:
            text = f"The transport has {plural(transport.capacity or 0, 'place')}, and this takes {places}."
            table.forbid(rule, "NO_ROOM", text, "/transport/capacity")
        table.cite(rule, f"The unit gets in, and takes {plural(places, 'place')}.", places=places)
    return EmbarkOutcome(places=places, places_left=left, not_applied=effects.not_applied())


def places_taken(effects: Effects, passengers: Passengers) -> int:
    """Of several rules that make a model bulkier, only the bulkiest counts."""
    offers = effects.offers(Value.TRANSPORT_PLACES, passengers.subject(effects.table.ruleset))
    bulkiest = max(offers, key=lambda offer: offer.modified(1), default=None)
    if bulkiest is None:
        return passengers.models
    for offer in offers:
        effects.explain(offer.source, f"adds nothing to {bulkiest.record.name}")
    each = max(bulkiest.modified(1), 0)
    effects.apply(bulkiest, f"each model of {passengers.name or 'the unit'} takes {plural(each, 'place')}", places=each)
    return each * passengers.models


class TransportLeft(Model):
    """The transport that a unit gets out of."""

    moved: bool = False
    """True if it has moved in this turn, or in Chain of Command 40k in this phase."""
    flat_out: bool = False
    """True if it moved flat out."""
    open_topped: bool = False
    """True if it is open-topped."""
    special_rules: SpecialRules = ()
    """Its special rules, such as Assault Vehicle."""


class DisembarkInput(WithStratagems):
    """A unit that gets out of its transport."""

    transport: TransportLeft = TransportLeft()
    """The transport."""
    embarked: bool = False
    """True if the unit got in during this turn."""


class DisembarkOutcome(Model):
    """What the unit may still do. It may always fire, as a unit that has moved."""

    may_move: bool
    """True if it may make a move once it is out."""
    may_charge: bool
    """True if it may charge."""
    most_dice: int | None
    """In Chain of Command 40k, the most D6 that it may roll for that move."""
    not_applied: NotApplied


@operation("disembark", offered_with="disembarking", rolls=False, reads=[Permission.CHARGE_AFTER_DISEMBARKING])
def disembark(request: DisembarkInput, table: Table) -> DisembarkOutcome:
    """Check that a unit may get out of its transport, and say what it may then do."""
    rule, transport = table.ruleset.rule("disembarking"), request.transport
    embarking = table.ruleset.rule("embarking")
    _check_turn(table, embarking, transport.flat_out, "/embarked" if request.embarked else None)
    moved = transport.moved or transport.flat_out
    with Effects(table, request, transport.special_rules) as effects:
        table.cite(rule, f'The unit gets out within {embarking.number("inches")}" of an access point.')
        if "assault-ramps" in table.ruleset:
            may_move, may_charge = True, True
            limit = move_limit(table, moved, transport.open_topped or _has_ramp(effects, transport))
            table.cite(limit.rule, limit.reason, dice=limit.dice)
        else:
            may_move, may_charge, limit = not moved, may_charge_from(effects, transport), None
            deeds = "move, fire and charge" if may_move else "fire and charge" if may_charge else "only fire"
            text = f"The transport {'has' if moved else 'has not'} moved, so the unit may {deeds}."
            table.cite(rule, text, mayMove=may_move, mayCharge=may_charge)
    return DisembarkOutcome(
        may_move=may_move,
        may_charge=may_charge,
        most_dice=limit.dice if limit else None,
        not_applied=effects.not_applied(),
    )


def may_charge_from(effects: Effects, transport: TransportLeft) -> bool:
    if not (transport.moved or transport.flat_out):
        return True
    if transport.open_topped:
        effects.table.cite(effects.table.ruleset.rule("disembarking"), "Troops may charge from an open-topped vehicle.")
        return True
    return _has_ramp(effects, transport)


def _has_ramp(effects: Effects, transport: TransportLeft) -> bool:
    vehicle = Subject(facts={Fact.VEHICLE: True}, special_rules=transport.special_rules)
    return bool(effects.first(Permission.CHARGE_AFTER_DISEMBARKING, vehicle, "troops leave it ready to charge"))


class MoveLimit(NamedTuple):
    """In Chain of Command 40k, the fastest move with which troops leave a transport."""

    rule: Rule | Ruling
    dice: int
    reason: str


def move_limit(table: Table, moved: bool, quick: bool) -> MoveLimit:
    """`quick` is for a transport that has an assault ramp or is open-topped."""
    rule = table.ruleset.rule("assault-ramps") if quick else table.ruleset.ruling("closed-transports")
    most = rule.number("diceIfMoved" if moved else "diceIfStationary")
    state = "has moved" if moved else "stood still"
    return MoveLimit(rule, most, f"The transport {state}, so troops leave it with a move of at most {most}D6.")


def _check_turn(table: Table, rule: Rule, flat_out: bool, both_ways: str | None) -> None:
    """`both_ways` is the path of the field which says that the unit has gone the other way in this turn."""
    if flat_out and not rule.switch("atFlatOut"):
        table.flag(rule, "FLAT_OUT", "Nobody gets in or out of a transport that moves flat out.", "/transport/flatOut")
    if both_ways:
        table.flag(rule, "IN_AND_OUT", "A unit cannot get both in and out in one turn.", both_ways)
    table.stop_if_flagged()
