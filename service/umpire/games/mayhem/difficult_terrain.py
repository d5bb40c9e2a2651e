"""The dice that a unit rolls for a move or a charge when the going is hard."""

from collections.abc import Iterable
from typing import NamedTuple

from umpire.engine.table import Table
from umpire.games.effects import Effects
from umpire.games.subject import Subject
from umpire.rulebook.movement import MovementType
from umpire.rulebook.record import Record, RulesetFault
from umpire.rulebook.vocabulary import Restriction


class DistanceRoll(NamedTuple):
    record: Record
    dice: str

    def throw(self, table: Table) -> int:
        return table.roll(self.record, self.dice, self.record.name)


def is_slowed(effects: Effects, unit: Subject, difficult: bool) -> bool:
    """Whether the unit rolls as for difficult terrain, by the ground or by a rule of its own."""
    if not difficult:
        text = "the unit moves as if in difficult terrain"
        return bool(effects.first(Restriction.ALWAYS_IN_DIFFICULT_TERRAIN, unit, text))
    for offer in effects.offers(Restriction.ALWAYS_IN_DIFFICULT_TERRAIN, unit):
        effects.explain(offer.source, "adds nothing to difficult terrain")
    return True


def difficult_roll(effects: Effects, unit: Subject, types: Iterable[MovementType]) -> DistanceRoll:
    table = effects.table
    rule = table.ruleset.rule("difficult-terrain")
    for offer in effects.offers(Restriction.LABOURED_MOVE, unit):
        effects.explain(offer.source, "adds nothing to difficult terrain")
    sure_footed = next((each for each in types if each.id == "move-through-cover"), None)
    dice = rule.roll("moveThroughCover" if sure_footed else "distance")
    if sure_footed:
        if held := effects.held(sure_footed.id, unit):
            effects.use(held)
        table.cite(sure_footed, f"{sure_footed.name} improves the roll for difficult terrain.", roll=dice)
    return DistanceRoll(rule, dice)


def laboured_roll(effects: Effects, unit: Subject) -> DistanceRoll | None:
    """The roll that a stratagem imposes in the open, if one does."""
    offer = effects.first(Restriction.LABOURED_MOVE, unit, "the unit rolls for its move")
    if offer is None:
        return None
    if offer.effect.roll is None:
        raise RulesetFault("MISSING_VALUE", f'{offer.record.ref} needs a "roll" for its laboured move.')
    return DistanceRoll(offer.record, offer.effect.roll)
