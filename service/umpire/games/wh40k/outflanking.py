"""The table edge that an outflanking unit comes on at."""

from typing import Annotated

from umpire.engine.choices import CHOICE
from umpire.engine.needs import Needs
from umpire.games.effects import Effects
from umpire.games.subject import Subject
from umpire.rulebook.rules import Chart
from umpire.rulebook.ruleset import GENERAL_RULE
from umpire.rulebook.vocabulary import Throw
from umpire.wire.model import Model


class WithEdgeChoice(Model):
    """An input for a unit that may outflank."""

    reroll_edge: Annotated[bool | None, CHOICE, Needs(GENERAL_RULE)] = None
    """Whether an outflanking unit that may roll for its edge again does so. By default it does not."""
    ask: Annotated[bool, Needs(GENERAL_RULE)] = False
    """Pause with AWAITING_CHOICE if `rerollEdge` is left open, instead of taking its default."""


def roll_edge(effects: Effects, unit: Subject, chart: Chart, purpose: str, reroll: bool | None) -> str:
    """The code of the edge. A unit that may roll again does so only if its player says so."""
    table = effects.table
    edge = table.roll_on(chart, purpose)[1].result
    for offer in effects.offers(Throw.OUTFLANK_EDGE, unit)[:1]:
        question = f"Roll for the edge again, with {offer.record.name}?"
        if edge == "CHOICE":
            effects.explain(offer.source, "is not needed")
        elif table.choose(offer.record, "rerollEdge", reroll, (False, True), question):
            effects.apply(offer, "the edge is rolled again, and the second roll stands")
            edge = table.roll_on(chart, f"{purpose}, re-roll")[1].result
        else:
            effects.explain(offer.source, "was not used")
    return edge
