"""The dice that each side has for casting and dispelling."""

from typing import Annotated

from pydantic import Field

from umpire.engine.operation import operation
from umpire.engine.table import Table
from umpire.games.wh40k.harm.checks import plural
from umpire.wire.model import Model

PoolDice = Annotated[int, Field(ge=0, le=200)]
MasteryLevels = Annotated[int, Field(ge=0, le=100)]
Pips = Annotated[int, Field(ge=0, le=100)]


class PsychicPoolInput(Model):
    """The psykers on the table as a turn starts."""

    mastery_levels: MasteryLevels = 0
    """The acting player's mastery levels, added up."""
    opponent_mastery_levels: MasteryLevels = 0
    """The opponent's."""


class PsychicPoolOutcome(Model):
    """The four pools, which last until the turn ends."""

    casting: int
    """The acting player's dice for casting."""
    dispel: int
    """The acting player's dice for dispelling."""
    opponent_casting: int
    """The opponent's dice for casting."""
    opponent_dispel: int
    """The opponent's dice for dispelling."""


@operation("psychic-pool", offered_with="psychic-pool")
def psychic_pool(request: PsychicPoolInput, table: Table) -> PsychicPoolOutcome:
    """Roll both sides' psychic pools for a new turn."""
    charge = table.ruleset.rule("warp-charge")
    shared = table.roll(charge, charge.roll("shared"), "Psychic dice for both sides")
    own, other = (
        shared + levels * charge.number("perMasteryLevel")
        for levels in (request.mastery_levels, request.opponent_mastery_levels)
    )
    text = f"With their mastery levels, the acting player has {own} and the opponent has {other}."
    table.note(charge, "MODIFIER", text, acting=own, opponent=other)
    table.cite(table.ruleset.ruling("two-psychic-pools"), "Each has that many dice for casting, and as many to dispel.")
    table.cite(table.ruleset.rule("psychic-pool"), "The pools last until the turn ends.")
    return PsychicPoolOutcome(casting=own, dispel=own, opponent_casting=other, opponent_dispel=other)


class ChangePsychicPoolInput(Model):
    """A change to one player's pools during a turn."""

    casting: PoolDice
    """The dice left for casting."""
    dispel: PoolDice
    """The dice left for dispelling."""
    mastery_levels_gained: Annotated[int, Field(ge=-100, le=100)] = 0
    """The mastery levels of psykers who have arrived, less those of psykers who have been removed."""
    pips: Pips = 0
    """The Chain of Command pips that the player has."""
    pips_for_casting: Pips = 0
    """How many of them to spend on casting dice."""
    pips_for_dispel: Pips = 0
    """How many of them to spend on dispel dice."""


class ChangePsychicPoolOutcome(Model):
    """The player's pools and pips afterwards."""

    casting: int
    """The dice for casting."""
    dispel: int
    """The dice for dispelling."""
    pips: int
    """The pips left."""


@operation("change-psychic-pool", offered_with="psychic-pool", rolls=False)
def change_psychic_pool(request: ChangePsychicPoolInput, table: Table) -> ChangePsychicPoolOutcome:
    """Spend pips on psychic dice, or allow for psykers who have arrived or gone."""
    trade = table.ruleset.rule("pips-for-psychic-dice")
    spent = request.pips_for_casting + request.pips_for_dispel
    if spent > request.pips:
        path = "/pipsForCasting" if request.pips_for_casting > request.pips else "/pipsForDispel"
        table.forbid(trade, "NOT_ENOUGH_PIPS", f"The player has {plural(request.pips, 'pip')}, not {spent}.", path)

    casting, dispel = request.casting, request.dispel
    if request.mastery_levels_gained:
        charge = table.ruleset.rule("warp-charge")
        change = request.mastery_levels_gained * charge.number("perMasteryLevel")
        table.note(charge, "MODIFIER", f"Psykers arriving and leaving: {change:+} to each pool.", amount=change)
        casting, dispel = max(0, casting + change), max(0, dispel + change)
    if spent:
        each = trade.number("dicePerPip")
        text = f"Giving up {plural(spent, 'pip')} adds {spent * each} to the player's psychic dice."
        table.note(trade, "MODIFIER", text, pips=spent, dice=spent * each)
        casting, dispel = casting + request.pips_for_casting * each, dispel + request.pips_for_dispel * each
    text = f"The pools stand at {casting} for casting and {dispel} for dispelling."
    table.cite(table.ruleset.rule("psychic-pool"), text, casting=casting, dispel=dispel)
    return ChangePsychicPoolOutcome(casting=casting, dispel=dispel, pips=request.pips - spent)
