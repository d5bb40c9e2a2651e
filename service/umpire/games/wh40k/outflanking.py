"""The table edge that an outflanking unit comes on at."""

from umpire.games.effects import Effects
from umpire.games.subject import Subject
from umpire.rulebook.rules import Chart
from umpire.rulebook.vocabulary import Throw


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
