"""An army's reference sheet for Chain of Command."""

from typing import Self

from pydantic import model_validator

from umpire.engine.operation import operation
from umpire.engine.table import Table
from umpire.games.armies.checking import hovers
from umpire.games.armies.corrections import UnitCorrection, WithArmy
from umpire.games.armies.firepower import ConvertedWeapon, GunneryAtRate, convert_weapons, gunnery
from umpire.games.armies.organising import is_fixture, organise
from umpire.games.coc.command_dice import activating_dice, as_sum
from umpire.games.coc.deployment import DeploymentMethod, ways_to_deploy
from umpire.games.coc.moving.assault_move import assault_move_type
from umpire.games.coc.moving.planning import pace
from umpire.games.coc.moving.route import rate_rule
from umpire.games.inputs import Vehicle
from umpire.games.wh40k.army import ArmyUnit, Role
from umpire.games.wh40k.rank import ForceElement, OrderKind, Rank
from umpire.games.wh40k.unit_types import UnitType
from umpire.rulebook.movement import Drive, Rate, Speed
from umpire.wire.model import Model, invalid

MAX_ROWS = 1000


class ConvertArmyInput(WithArmy):
    """An army to convert."""

    @model_validator(mode="after")
    def _fits_a_sheet(self) -> Self:
        if sum(1 + len(unit.weapons) for unit in self.army.units) > MAX_ROWS:
            detail = f"A sheet has room for {MAX_ROWS:,} units and weapons. Convert the army in parts."
            raise invalid("TOO_LONG", detail, "army", "units")
        return self


class ActivatingDice(Model):
    """One kind of order that a unit, or a part of it, can be given."""

    kind: OrderKind
    """The order's `kind` in `activation`."""
    dice: tuple[tuple[int, ...], ...]
    """Each set of faces that will do, a single die first."""


class MoveAtRate(Model):
    """A unit's move in open ground, with no shock."""

    rate: Rate
    """How fast it moves."""
    roll: str | None
    """The inches, in dice notation. Null if it cannot move at this rate."""


class ConvertedUnit(Model):
    """How one unit plays."""

    unit_id: str
    """The unit's id in the army."""
    name: str
    """The unit's name."""
    kind: ForceElement
    """What it becomes."""
    teams: tuple[int, ...]
    """The models in each of its teams, a junior leader counted in the first."""
    junior_leader: str | None
    """The name of its junior leader."""
    activation: tuple[ActivatingDice, ...]
    """The dice for the whole unit, and then for its teams and its leader. Empty if nothing activates it."""
    movement: tuple[MoveAtRate, ...]
    """Its move at each rate. Empty if it cannot move."""
    turbo_boost: str | None
    """Its roll if it turbo boosts."""
    assault_move: str | None
    """Its roll for an assault move."""
    deployment: tuple[DeploymentMethod, ...]
    """Its ways to deploy."""
    deploys_with: str | None
    """For a transport, the id of the unit that it comes on with."""
    weapons: tuple[ConvertedWeapon, ...]
    """Its ranged weapons."""
    gunnery: tuple[GunneryAtRate, ...]
    """For an armed vehicle, how many weapons fire at full skill. The others fire snap shots, if they can."""


class ConvertArmyOutcome(Model):
    """An army as Chain of Command plays it."""

    units: tuple[ConvertedUnit, ...]
    """Its units, in the army's order."""


@operation("convert-army", offered_with="unit-conversion", rolls=False)
def convert_army(request: ConvertArmyInput, table: Table) -> ConvertArmyOutcome:
    """Turn each unit into leaders, squads, teams or support, with its activation, movement, deployment and shots."""
    stated = {correction.unit_id: correction for correction in request.corrections}
    units = request.corrected_units(table.ruleset)
    table.cite(table.ruleset.rule("unit-conversion"), f"Units to convert: {len(units)}.", units=len(units))
    adding = table.ruleset.rule("adding-command-dice")
    table.cite(adding, f"Command dice may {'' if adding.switch('allowed') else 'not '}be added together.")
    converted = (_convert(unit, stated.get(unit.id) or UnitCorrection(unit_id=unit.id), table) for unit in units)
    return ConvertArmyOutcome(units=tuple(converted))


def _convert(unit: ArmyUnit, stated: UnitCorrection, table: Table) -> ConvertedUnit:
    organisation = organise(unit, stated, table)
    plays = True
    if unit.is_a(UnitType.FLYER):
        unit, plays = _grounded(unit, table)
    comes_on = plays and not is_fixture(unit)
    moves = comes_on and not unit.is_a(UnitType.IMMOBILE)
    if moves and unit.vehicle and not stated.vehicle:
        text = f"{unit.name} counts as {unit.vehicle.drive.words}, and of {unit.vehicle.speed.words} speed."
        table.cite(table.ruleset.ruling("vehicle-drive"), text, unitId=unit.id, **unit.vehicle.as_json())
    return ConvertedUnit(
        unit_id=unit.id,
        name=unit.name,
        kind=ForceElement.of(organisation.rank),
        teams=organisation.teams,
        junior_leader=organisation.junior_leader,
        activation=tuple(_activation(unit, rank, table) for rank in organisation.activates_as if plays),
        movement=_movement(unit, table) if moves else (),
        turbo_boost=_turbo_boost(unit, table) if moves else None,
        assault_move=_assault_move(unit, table) if moves else None,
        deployment=_deployment(unit, table) if comes_on else (),
        deploys_with=_passengers(unit, table) if comes_on else None,
        weapons=convert_weapons(unit, table) if plays else (),
        gunnery=gunnery(unit, table) if plays else (),
    )


def _grounded(flyer: ArmyUnit, table: Table) -> tuple[ArmyUnit, bool]:
    """A flyer as it is played, and whether it can be."""
    if not hovers(flyer, table):
        text = f"{flyer.name} is a flyer. The game has no rules for it, so it has no dice, moves or shots."
        table.cite(table.ruleset.ruling("not-in-source"), text, unitId=flyer.id)
        return flyer, False
    table.cite(table.ruleset.ruling("hovering-flyers"), f"{flyer.name} hovers, as a skimmer.", unitId=flyer.id)
    speed = flyer.vehicle.speed if flyer.vehicle else Speed.FAST
    return flyer.model_copy(update={"vehicle": Vehicle(drive=Drive.SKIMMER, speed=speed)}), True


def _activation(unit: ArmyUnit, rank: Rank, table: Table) -> ActivatingDice:
    dice = activating_dice(table.ruleset, rank)
    text = f"A {rank.words} is activated by {' or '.join(map(as_sum, dice)) or 'no die'}."
    table.note(table.ruleset.chart("command-dice"), "CONVERSION", text, unitId=unit.id, orderKind=rank)
    return ActivatingDice(kind=OrderKind(rank), dice=tuple(dice))


def _movement(unit: ArmyUnit, table: Table) -> tuple[MoveAtRate, ...]:
    paces = {
        rate: pace(table.ruleset, rate, unit.movement_types, unit.vehicle)
        for rate in Rate
        if rate is not Rate.STATIONARY
    }
    cited = set()
    for rate, found in paces.items():
        # A move rests on its rate's own record, and a ban on the rule that makes it.
        rule = rate_rule(table.ruleset, rate) if found.notation else found.records[0]
        moves = f'moves {found.notation}"' if found.notation else "cannot move so"
        text = f"{rate.words.capitalize()}: {unit.name} {moves}."
        table.note(rule, "CONVERSION", text, unitId=unit.id, rate=rate, roll=found.notation)
        cited.add(rule.id)
        for record in (record for record in found.records if record.id not in cited):
            cited.add(record.id)
            table.cite(record, f"{record.name}: {record.summary}", unitId=unit.id)
    return tuple(MoveAtRate(rate=rate, roll=found.notation) for rate, found in paces.items())


def _turbo_boost(unit: ArmyUnit, table: Table) -> str | None:
    roll = pace(table.ruleset, Rate.AT_THE_DOUBLE, unit.movement_types, unit.vehicle, turbo_boost=True).notation
    if roll:
        text = f'It can turbo boost {roll}".'
        table.note(table.ruleset.rule("turbo-boost"), "CONVERSION", text, unitId=unit.id, roll=roll)
    return roll


def _assault_move(unit: ArmyUnit, table: Table) -> str | None:
    mover = assault_move_type(table.ruleset, unit.movement_types)
    if mover is None:
        return None
    text = f'After acting it may make an assault move of {mover.assault_move}".'
    table.note(mover, "CONVERSION", text, unitId=unit.id, roll=mover.assault_move)
    return mover.assault_move


def _deployment(unit: ArmyUnit, table: Table) -> tuple[DeploymentMethod, ...]:
    ways = ways_to_deploy(table.ruleset, unit.special_rules)
    for method, record in ways.items():
        table.note(record, "CONVERSION", f"It may deploy by {method.words}.", unitId=unit.id, method=method)
    return tuple(ways)


def _passengers(unit: ArmyUnit, table: Table) -> str | None:
    if unit.role is not Role.DEDICATED_TRANSPORT or not unit.parent_id:
        return None
    text = f"{unit.name} comes on with the unit that it carries."
    table.cite(table.ruleset.ruling("vehicle-activation"), text, unitId=unit.id, deploysWith=unit.parent_id)
    return unit.parent_id
