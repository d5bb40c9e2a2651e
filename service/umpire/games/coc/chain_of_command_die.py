"""Spending a Chain of Command die. Each use is a rule whose id has the prefix below, so a club can add one."""

from typing import Annotated

from pydantic import AfterValidator, Field, ValidationInfo

from umpire.engine.documents import Due
from umpire.engine.operation import operation
from umpire.engine.table import Table
from umpire.games.wh40k.rank import OrderKind, Rank
from umpire.rulebook.rules import Rule
from umpire.rulebook.ruleset import Ruleset
from umpire.wire.errors import quoted
from umpire.wire.model import Inches, Model, Name, invalid

USE_PREFIX = "command-die-"


def uses(ruleset: Ruleset) -> list[Rule]:
    return [rule for rule in ruleset.all(Rule) if rule.id.startswith(USE_PREFIX)]


def _use_id(name: str, info: ValidationInfo) -> str:
    ruleset = info.context
    if not isinstance(ruleset, Ruleset):
        return name
    for rule in (ruleset.named(name, Rule), ruleset.named(USE_PREFIX + name, Rule)):
        if rule and rule.id.startswith(USE_PREFIX):
            return rule.id
    known = ", ".join(rule.id for rule in uses(ruleset))
    raise invalid("UNKNOWN_RECORD", f"A Chain of Command die has no use {quoted(name)}. Its uses are {known}.")


class CommandDieInput(Model):
    """A use of a Chain of Command die."""

    use: Annotated[Name, AfterValidator(_use_id)]
    """One of the rules whose ids begin `command-die-`, such as `command-die-end-turn`. The prefix can be left off."""
    held: Annotated[int, Field(ge=0, le=10_000)] = 1
    """The whole Chain of Command dice that the player has."""
    own_phase: bool = False
    """Whether it is the player's own phase."""
    kind: OrderKind | None = None
    """For a use that brings a unit on, what that unit is."""
    deployed: bool = False
    """Whether that unit is on the table already."""
    distance: Inches | None = None
    """For a use that moves something, how far."""

    @property
    def rank(self) -> Rank | None:
        return Rank(self.kind) if self.kind else None


class CommandDieOutcome(Model):
    """What a Chain of Command die bought."""

    held: int
    """The dice that the player has left."""
    interrupts: bool
    """True if one of the player's units acts in the opponent's phase."""
    deploys: bool
    """True if a team comes on to the table."""
    turn_ends: bool
    """True if the turn ends."""
    skips_morale_roll: bool
    """True if one force morale roll is not made."""
    max_distance: int | None
    """How far a jump-off point may move."""
    due: tuple[Due, ...]
    """The turn's end."""


@operation("command-die", offered_with="chain-of-command-dice", rolls=False)
def command_die(request: CommandDieInput, table: Table) -> CommandDieOutcome:
    """Spend a Chain of Command die."""
    dice, use = table.ruleset.rule("chain-of-command-dice"), table.ruleset.rule(request.use)
    does = {name for name, on in use.switches.items() if on}
    reach = use.numbers.get("inches")
    if not request.held:
        table.flag(dice, "NO_COMMAND_DIE", "The player has no whole Chain of Command die.", "/held")
    if "interrupts" in does and request.own_phase:
        table.flag(use, "OWN_PHASE", "Only the opponent's phase can be interrupted.", "/ownPhase")
    if "deploysTeam" in does and request.rank not in (None, Rank.TEAM):
        table.flag(use, "NOT_A_TEAM", "Only a team can be brought on like this.", "/kind")
    if "deploysTeam" in does and request.deployed:
        table.flag(use, "ALREADY_DEPLOYED", "The team has to be one that has not deployed.", "/deployed")
    if reach is not None and (request.distance or 0) > reach:
        table.flag(use, "TOO_FAR", f'The move can be at most {reach}".', "/distance")
    table.stop_if_flagged()

    left = request.held - 1
    table.cite(dice, f"A Chain of Command die is spent, which leaves {left}.", before=request.held, after=left)
    table.cite(use, use.summary)
    ends = "endsTurn" in does
    return CommandDieOutcome(
        held=left,
        interrupts="interrupts" in does,
        deploys="deploysTeam" in does,
        turn_ends=ends,
        skips_morale_roll="skipsMoraleRoll" in does,
        max_distance=reach,
        due=(Due.of("turn-end", use),) if ends else (),
    )
