"""Where a deep strike lands, and what happens if it cannot."""

from enum import auto

from umpire.engine.operation import operation
from umpire.engine.table import Table
from umpire.games.effects import Effects
from umpire.games.inputs import WithStratagems
from umpire.games.subject import Subject
from umpire.games.wh40k.scatter import Scatter, scatter_from
from umpire.rulebook.vocabulary import Fact, Restriction
from umpire.wire.model import Code, Model


class DeepStrikeInput(WithStratagems):
    """A unit that has arrived from reserve, with its first model on the chosen spot."""


class DeepStrikeOutcome(Scatter):
    """Where the unit lands. If there is no room for it there, `deep-strike-mishap` follows."""


@operation("deep-strike", offered_with="base-game")
def deep_strike(request: DeepStrikeInput, table: Table) -> DeepStrikeOutcome:
    """Scatter a unit that arrives by deep strike."""
    with Effects(table, request):
        return DeepStrikeOutcome(**vars(scatter_from(table, table.ruleset.rule("deep-strike"), "Deep strike")))


class Mishap(Code):
    """What becomes of a unit that cannot land: it is lost, the opponent places it, or it goes back to reserve."""

    DESTROYED = auto()
    MISPLACED = auto()
    DELAYED = auto()


class DeepStrikeMishapInput(WithStratagems):
    """A unit that would land off the table, in impassable terrain, or on or beside other models."""


class DeepStrikeMishapOutcome(Model):
    """What becomes of the unit."""

    result: Mishap
    """The mishap."""
    destroyed: bool
    """True if the unit is lost."""


@operation("deep-strike-mishap", offered_with="base-game", reads=[Restriction.DESTROYED_BY_MISHAP])
def deep_strike_mishap(request: DeepStrikeMishapInput, table: Table) -> DeepStrikeMishapOutcome:
    """Roll for a deep strike that has gone wrong."""
    unit = Subject(facts={Fact.FROM_RESERVE: True})
    with Effects(table, request) as effects:
        if effects.first(Restriction.DESTROYED_BY_MISHAP, unit, "the unit is destroyed, with no roll"):
            result = Mishap.DESTROYED
        else:
            result = Mishap(table.roll_on(table.ruleset.chart("deep-strike-mishap"), "Mishap")[1].result)
    return DeepStrikeMishapOutcome(result=result, destroyed=result is Mishap.DESTROYED)
