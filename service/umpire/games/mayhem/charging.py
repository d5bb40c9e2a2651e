"""Whether a unit may charge, and whether it gets there."""

from typing import Annotated

from pydantic import Field
from pydantic.alias_generators import to_camel

from umpire.engine.naming import WeaponCategoryId
from umpire.engine.operation import operation
from umpire.engine.table import Table
from umpire.games.effects import Effects, NotApplied
from umpire.games.inputs import WithStratagems
from umpire.games.mayhem.difficult_terrain import difficult_roll, is_slowed, laboured_roll
from umpire.games.subject import Subject
from umpire.games.wh40k.rulings import read_out
from umpire.games.wh40k.transports import TransportLeft, may_charge_from
from umpire.games.wh40k.unit_kind import KindOfUnit
from umpire.rulebook.rules import Rule
from umpire.rulebook.stratagems import Stratagem
from umpire.rulebook.vocabulary import Fact, Permission, Restriction, Throw, UnitState, Value
from umpire.wire.model import Inches, Model


class ChargeInput(KindOfUnit, WithStratagems):
    """A unit that declares a charge."""

    distance: Inches
    """How far it is from the nearest model of the unit that it charges."""
    difficult: bool = False
    """True if it charges through difficult terrain."""
    ran: bool = False
    """True if it has run in this turn."""
    fired: Annotated[tuple[WeaponCategoryId, ...], Field(max_length=20)] = ()
    """The categories of the weapons that it has fired in this turn."""
    shot_another_unit: bool = False
    """True if it has fired in this turn at a unit other than the one that it charges."""
    broken: bool = False
    """True if it is falling back."""
    left_transport: TransportLeft | None = None
    """The transport that it has got out of in this turn."""


class ChargeOutcome(Model):
    """Whether the charge gets there. A unit that falls short stays where it is."""

    reaches: bool
    """True if the unit reaches the enemy."""
    charge_range: int
    """How far it could charge, in inches."""
    not_applied: NotApplied


_BARRING_STATES = {
    UnitState.GONE_TO_GROUND: "has gone to ground",
    UnitState.TURBO_BOOSTED: "has used turbo-boosters",
    UnitState.LOCKED: "is already in close combat",
    UnitState.STUNNED: "is stunned",
    UnitState.IMMOBILISED: "is immobilised",
}
_READS = (
    Value.CHARGE_DISTANCE,
    Throw.CHARGE_DIE,
    Permission.CHARGE_AFTER_RUNNING,
    Permission.CHARGE_AFTER_DISEMBARKING,
    Permission.FIRE_AS_STATIONARY,
    Permission.IGNORE_TERRAIN,
    Restriction.ALWAYS_IN_DIFFICULT_TERRAIN,
    Restriction.LABOURED_MOVE,
)


@operation("charge", offered_with="charging", reads=_READS)
def charge(request: ChargeInput, table: Table) -> ChargeOutcome:
    """Check that a unit may charge, and find whether it reaches the enemy."""
    rule = table.ruleset.rule("charging")
    unit = request.subject(table.ruleset)
    unit = unit.having({Fact.CHARGING: True, Fact.INSIDE_TERRAIN: request.difficult})
    with Effects(table, request, request.special_rules) as effects:
        _check(request, effects, unit, rule)
        inches = _charge_range(request, effects, unit, rule)
        reaches = request.distance <= inches
        result = "gets there" if reaches else "falls short, and stays where it is"
        text = f'The unit can charge {inches}" and the enemy is {request.distance:g}" away: it {result}.'
        table.note(rule, "TEST", text, chargeRange=inches, reaches=reaches)
    return ChargeOutcome(reaches=reaches, charge_range=inches, not_applied=effects.not_applied())


def _check(request: ChargeInput, effects: Effects, unit: Subject, rule: Rule) -> None:
    table = effects.table
    if not request.on_foot:
        table.flag(rule, "CANNOT_CHARGE", "Of all vehicles, only a walker can charge.", "/vehicle")
    if request.broken:
        table.flag(rule, "BROKEN", "A unit that is falling back cannot charge.", "/broken")
    for index, state in enumerate(request.states):
        if state in _BARRING_STATES:
            table.flag(rule, state, f"A unit that {_BARRING_STATES[state]} cannot charge.", f"/states/{index}")
    if request.shot_another_unit:
        table.flag(rule, "SHOT_ANOTHER_UNIT", "A unit can charge only the unit that it shot at.", "/shotAnotherUnit")
    if request.ran and not effects.first(Permission.CHARGE_AFTER_RUNNING, unit, "the unit may charge after running"):
        table.flag(rule, "RAN", "A unit that has run cannot charge.", "/ran")
    barring = [id for id in request.fired if not rule.switches.get(to_camel(f"after_{id.replace('-', '_')}"), True)]
    if barring and not request.vehicle:
        fire = f"after firing {table.ruleset.records[barring[0]].name} weapons"
        if not effects.first(Permission.FIRE_AS_STATIONARY, unit, f"the unit may charge {fire}"):
            table.flag(rule, "FIRED", f"A unit cannot charge {fire}.", f"/fired/{request.fired.index(barring[0])}")
    if request.left_transport and not may_charge_from(effects, request.left_transport):
        text = "A unit cannot charge after leaving a transport that has moved."
        table.flag(table.ruleset.rule("disembarking"), "DISEMBARKED", text, "/leftTransport")
    table.stop_if_flagged()


def _charge_range(request: ChargeInput, effects: Effects, unit: Subject, rule: Rule) -> int:
    table = effects.table
    difficult = request.difficult and not effects.first(Permission.IGNORE_TERRAIN, unit, "the unit ignores the terrain")
    slowed = is_slowed(effects, unit, difficult)
    roll = difficult_roll(effects, unit, effects.movement_types(unit)) if slowed else laboured_roll(effects, unit)
    if roll and isinstance(roll.record, Stratagem):
        read_out(table, "weather-and-charges")
    multiplier = rule.number("beastMultiplier") if unit.facts[Fact.BEAST] else 1
    bonuses = effects.offers(Value.CHARGE_DISTANCE, unit)

    def falls_short(rolled: int) -> bool:
        inches = rolled * multiplier
        for bonus in bonuses:
            inches = bonus.modified(inches)
        return inches < request.distance

    inches = rule.number("inches") if roll is None else roll.throw(table)
    for offer in effects.offers(Throw.CHARGE_DIE, unit)[:1]:
        if roll and falls_short(inches):
            effects.apply(offer, "the lowest die is rolled again")
            inches = max(inches, table.roll(offer.record, "D6", "The charge, re-roll"))
        else:
            effects.explain(offer.source, "is not needed")
    if multiplier != 1:
        text = f'Beasts and cavalry charge {multiplier} times as far: {inches}" becomes {inches * multiplier}".'
        table.note(rule, "MODIFIER", text, before=inches, after=inches * multiplier)
    return max(effects.modified(Value.CHARGE_DISTANCE, inches * multiplier, unit, "the charge"), 0)
