"""Force morale: where it starts, and how it falls."""

from enum import auto
from typing import Annotated

from pydantic import Field
from pydantic.alias_generators import to_camel

from umpire.engine.operation import operation
from umpire.engine.table import Table
from umpire.games.coc.quality import ForceQuality, quality_rule
from umpire.games.coc.rulings import note_base_table
from umpire.games.wh40k.harm.checks import plural
from umpire.wire.model import Code, Model

Morale = Annotated[int, Field(ge=0, le=100)]


class Setback(Code):
    """Something that calls for a roll on the Bad Things Happen table."""

    TEAM_WIPED_OUT = auto()
    TEAM_BREAKS = auto()
    SQUAD_WIPED_OUT = auto()
    SQUAD_BREAKS = auto()
    JUNIOR_LEADER_WOUNDED = auto()
    JUNIOR_LEADER_KILLED = auto()
    JUNIOR_LEADER_ROUTS = auto()
    SENIOR_LEADER_WOUNDED = auto()
    SENIOR_LEADER_KILLED = auto()
    SENIOR_LEADER_ROUTS = auto()
    SUPPORT_UNIT_KILLED = auto()
    SUPPORT_UNIT_ROUTS = auto()
    JUMP_OFF_POINT_LOST = auto()


class StartingMoraleInput(Model):
    """A force before the game."""

    quality: ForceQuality = ForceQuality.REGULAR
    """How well trained it is."""
    fewer_command_dice: bool = False
    """For a green force, whether it is one of those that roll fewer command dice."""


class StartingMoraleOutcome(Model):
    """What a force starts with."""

    morale: int
    """Its force morale."""
    command_dice: int
    """The command dice that it rolls in each phase."""


@operation("starting-morale", offered_with="starting-force-morale")
def starting_morale(request: StartingMoraleInput, table: Table) -> StartingMoraleOutcome:
    """Roll for a force's starting morale."""
    ruleset, quality = table.ruleset, request.quality
    note_base_table(table)
    modifiers = ruleset.rule("morale-by-quality")
    if modifier := modifiers.numbers.get(quality.words, 0):
        table.note(modifiers, "MODIFIER", f"The force is {quality.words}: {modifier:+} to the die.", modifier=modifier)
    _, row = table.roll_on(ruleset.chart("starting-force-morale"), "Starting force morale", modifier)

    rule = quality_rule(ruleset, quality)
    dice = rule.number("commandDice")
    if request.fewer_command_dice and "fewerCommandDice" in rule.numbers:
        dice = rule.number("fewerCommandDice")
    elif request.fewer_command_dice:
        table.note(rule, "NOT_APPLIED", f"No {quality.words} force starts with fewer command dice.")
    table.cite(rule, f"The force rolls {dice} command dice.", commandDice=dice)
    return StartingMoraleOutcome(morale=row.number("morale"), command_dice=dice)


class ForceMoraleInput(Model):
    """A force that has had a setback."""

    morale: Morale
    """Its force morale before the roll."""
    setback: Setback
    """What has happened."""


class ForceMoraleOutcome(Model):
    """What a setback cost."""

    lost: int
    """The points that the table takes, even if the force has fewer."""
    morale: int
    """Its force morale now."""
    command_dice_lost: int
    """How many fewer command dice it has than it began with."""
    jump_off_points_lost: int
    """The jump-off points that the opponent now removes. No roll is made for them."""
    routed: bool
    """True if the force routs, which ends the game."""


@operation("force-morale", offered_with="bad-things-happen")
def force_morale(request: ForceMoraleInput, table: Table) -> ForceMoraleOutcome:
    """Roll on the Bad Things Happen table, and see what the force has left."""
    note_base_table(table)
    chart, effects = table.ruleset.chart("bad-things-happen"), table.ruleset.chart("force-morale-effects")
    setback = request.setback.words.capitalize().replace("Jump off", "Jump-off")
    total = table.roll(chart, chart.roll or "D6", setback)
    lost = chart.row(total).number(to_camel(request.setback.lower()))
    morale = max(request.morale - lost, 0)
    change = f"falls from {request.morale} to {morale}" if morale != request.morale else f"stays at {morale}"
    text = f"{setback}: a {total} costs {lost or 'nothing'}, so force morale {change}."
    table.note(chart, "TABLE", text, total=total, lost=lost, before=request.morale, after=morale)

    before, now = effects.row(request.morale), effects.row(morale)
    dice = now.numbers.get("commandDiceLost", 0)
    table.note(effects, "TABLE", f"Force morale {morale}: {now.summary}", result=now.result, commandDiceLost=dice)
    routed = now.result == "ROUT"
    points = max(now.numbers.get("jumpOffPointsLost", 0) - before.numbers.get("jumpOffPointsLost", 0), 0)
    if points:
        text = f"The opponent now removes {plural(points, 'jump-off point')}, and no roll is made for that loss."
        table.cite(effects, text, jumpOffPointsLost=points)
    return ForceMoraleOutcome(
        lost=lost, morale=morale, command_dice_lost=dice, jump_off_points_lost=points, routed=routed
    )
