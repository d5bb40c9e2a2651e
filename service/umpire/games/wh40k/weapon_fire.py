"""How many shots a weapon has, by its category, the distance and how the firer moved."""

import re
from dataclasses import dataclass
from enum import auto
from typing import Annotated

from pydantic import AfterValidator, Field, ValidationInfo

from umpire.engine.documents import Side
from umpire.engine.table import Table
from umpire.games.held_rules import held_rules
from umpire.games.inputs import check_parameter
from umpire.games.wh40k.harm.checks import plural
from umpire.games.wh40k.rulings import read_out
from umpire.games.wh40k.spelling import MAX_TEXT, ProfileError
from umpire.games.wh40k.weapon_types import WeaponType, read_weapon_type
from umpire.rulebook.movement import Rate
from umpire.rulebook.ruleset import Ruleset
from umpire.rulebook.weapons import Volume, WeaponCategory
from umpire.wire.errors import Malformed, quoted
from umpire.wire.model import Code, invalid

NO_SHOTS = "0"


def _readable(text: str, info: ValidationInfo) -> str:
    try:
        type = read_weapon_type(text)
    except ProfileError as error:
        raise invalid("UNREADABLE_PROFILE", str(error)) from None
    for name in type.special_rules:
        check_parameter(name, info)
    return text


TypeText = Annotated[str, Field(min_length=1, max_length=MAX_TEXT), AfterValidator(_readable)]


class Band(Code):
    """Where a target stands: within the printed range, past it but still in reach, or out of reach."""

    CLOSE = auto()
    EFFECTIVE = auto()
    OUT_OF_RANGE = auto()


@dataclass(frozen=True)
class Gun:
    """A weapon's type and range, with its row of the weapon table."""

    category: WeaponCategory
    type: WeaponType
    range: float
    blast: bool
    template: bool

    @classmethod
    def of(cls, ruleset: Ruleset, type: WeaponType, range: float) -> "Gun | None":
        """None if the type has no row in the weapon table."""
        category = ruleset.named(type.category or "", WeaponCategory)
        rules = held_rules(ruleset, Side.ACTING, (), type.special_rules).certain
        return cls(category, type, range, "blast" in rules, "template" in rules) if category else None

    def band(self, distance: float) -> Band:
        if distance <= self.range:
            return Band.CLOSE
        return Band.EFFECTIVE if self.category.effective_range and not self.template else Band.OUT_OF_RANGE

    def shots(self, rate: Rate, distance: float) -> str:
        """The shots of one such weapon, in dice notation."""
        volume = self.category.volume(rate)
        printed = self.type.shots or "1"
        short = self.category.short_range
        if volume is Volume.NONE or self.band(distance) is Band.OUT_OF_RANGE:
            return NO_SHOTS
        if volume is Volume.ONE:
            return "1"
        if volume is Volume.REDUCED:
            return str(self.type.moving_shots or printed)
        if short and distance <= (short.inches or self.range / short.range_divisor):
            return times(printed, short.multiplier)
        return NO_SHOTS if volume is Volume.SHORT_RANGE else printed


def no_category(ruleset: Ruleset, text: str, pointer: str) -> Malformed:
    known = ", ".join(category.name for category in ruleset.all(WeaponCategory))
    return Malformed.at(pointer, "UNKNOWN_RECORD", f"{quoted(text)} names no category of ranged weapon: {known}.")


def times(shots: str, count: int) -> str:
    """The shots of several weapons as one roll: three of `D6+1` are `3D6+3`."""
    if shots.isdigit():
        return str(int(shots) * count)
    dice, sides, bonus = re.split(r"D(\d+)", shots.upper())
    total = int(dice or 1) * count
    return f"{total if total > 1 else ''}D{sides}{f'{int(bonus) * count:+}' if bonus else ''}" if count else NO_SHOTS


def allows_fire(ruleset: Ruleset, rate: Rate) -> bool:
    """Whether infantry can fire anything at all after such a move."""
    return any(category.volume(rate) is not Volume.NONE for category in ruleset.all(WeaponCategory))


def cite_shots(table: Table, gun: Gun, heading: str, rate: Rate, distance: float, count: int = 1) -> str:
    """The shots of one of `count` weapons, with the steps that explain them."""
    shots, band = gun.shots(rate, distance), gun.band(distance)
    if band is Band.OUT_OF_RANGE:
        text = f'no shots, as the range is {gun.range:g}" and the target is {distance:g}" away'
    elif gun.category.volume(rate) is Volume.NONE:
        text = "no shots"
    else:
        text = f'{plural(shots, "shot")} at {distance:g}"'
        text += f" from each of {count}" if count > 1 and shots != NO_SHOTS else ""
    table.note(gun.category, "SHOTS", f"{heading}: {text}.", rate=rate, shots=shots, weapons=count, band=band)
    if band is Band.OUT_OF_RANGE and gun.template:
        read_out(table, "template-range")
    return shots


def cite_table(table: Table, gun: Gun, moved: Rate, distance: float) -> None:
    """The rulings on infantry's weapon table, if it was the weapon's own row that gave the answer."""
    if gun.band(distance) is Band.OUT_OF_RANGE or not allows_fire(table.ruleset, moved):
        return
    for id in gun.category.rulings:
        read_out(table, id)
    if moved is not Rate.STATIONARY:
        read_out(table, "table-replaces-penalties")


def hit_modifier(table: Table, gun: Gun, name: str, distance: float) -> int:
    """What the distance adds to the die to hit."""
    if distance == gun.range and gun.band(distance + 1) is Band.EFFECTIVE:
        ruling = table.ruleset.ruling("effective-range-modifier")
        table.cite(ruling, f'A target at exactly {gun.range:g}" is still at close range for {name}.')
    if gun.band(distance) is not Band.EFFECTIVE:
        return 0
    table.cite(table.ruleset.rule("range-bands"), f'A target past {gun.range:g}" is at effective range for {name}.')
    ruling = table.ruleset.ruling("effective-range-modifier")
    if gun.blast:
        inches = ruling.number("blastScatter")
        table.cite(ruling, f'A blast rolls no die to hit, and scatters {inches}" further.', blastScatter=inches)
        return 0
    modifier = ruling.number("toHit")
    table.note(ruling, "MODIFIER", f"Effective range: {modifier:+} to hit.", before=0, after=modifier)
    return modifier


MOVED = {
    Rate.STATIONARY: "from a standstill",
    Rate.TACTICAL: "after a tactical move",
    Rate.MOVE_AND_FIRE: "after a short move",
    Rate.NORMAL: "after a normal move",
    Rate.AT_THE_DOUBLE: "after moving at the double",
}
