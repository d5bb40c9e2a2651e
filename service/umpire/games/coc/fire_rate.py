"""The weapon table: one weapon's shots, by how its bearer moved and how far off the target is."""

from umpire.dice import counting
from umpire.dice.notation import parse
from umpire.engine.operation import Counted, operation
from umpire.engine.table import Table
from umpire.games.wh40k import weapon_fire
from umpire.games.wh40k.weapon_fire import Band, Gun, TypeText
from umpire.games.wh40k.weapon_types import read_weapon_type
from umpire.rulebook.movement import Rate
from umpire.wire.model import Inches, Model


class FireRateInput(Model):
    """One weapon in the hands of infantry."""

    type: TypeText
    """Its type as a codex prints it, such as `Heavy 3, Rending`."""
    range: Inches
    """Its printed range. For a template weapon, the template's length."""
    distance: Inches
    """The distance to the target."""
    movement: Rate
    """How the firer moved."""


class FireRateOutcome(Model):
    """What the weapon may fire."""

    category: str
    """The id of its category."""
    shots: int
    """Its shots, or 0 if it cannot fire."""
    band: Band
    """The band of range that the target is in."""
    hit_modifier: int
    """What is added to each die to hit. A blast throws none, and scatters further instead."""


def _look_up(request: FireRateInput, table: Table) -> tuple[Gun, str, int]:
    """The weapon, its shots in dice notation, and its modifier to hit."""
    gun = Gun.of(table.ruleset, read_weapon_type(request.type), request.range)
    if gun is None:
        raise weapon_fire.no_category(table.ruleset, request.type, "/input/type")
    name = f"The {gun.category.name} weapon"
    table.cite(table.ruleset.rule("weapon-table"), f"{name} is looked up against the firer's rate of movement.")
    moved, distance = request.movement, request.distance
    shots = weapon_fire.cite_shots(table, gun, f"{name}, {weapon_fire.MOVED[moved]}", moved, distance)
    weapon_fire.cite_table(table, gun, moved, distance)
    return gun, shots, weapon_fire.hit_modifier(table, gun, "the weapon", distance)


def _count(request: FireRateInput, table: Table) -> Counted:
    _, shots, modifier = _look_up(request, table)
    return {"shots": counting.distribution(parse(shots)), "hit_modifier": modifier}


@operation("fire-rate", offered_with="weapon-table", count=_count)
def fire_rate(request: FireRateInput, table: Table) -> FireRateOutcome:
    """Find how many shots a weapon has after a move, and whether the target is at close or effective range."""
    gun, shots, modifier = _look_up(request, table)
    return FireRateOutcome(
        category=gun.category.id,
        shots=table.roll(gun.category, shots, "Number of shots"),
        band=gun.band(request.distance),
        hit_modifier=modifier,
    )
