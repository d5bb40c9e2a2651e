"""Which units can claim objectives."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import Field

from umpire.engine.documents import Side
from umpire.engine.operation import operation
from umpire.engine.table import Table
from umpire.games.effects import Effects, NotApplied
from umpire.games.inputs import WithStratagems
from umpire.games.mayhem.stratagem_limits import Bar, unmet_condition
from umpire.games.mayhem.units import ListedUnit
from umpire.games.mayhem.using_stratagems import stratagems_named
from umpire.games.rule_reading import unknown_rules
from umpire.rulebook.ruleset import GENERAL_RULE
from umpire.rulebook.stratagems import Stratagem, UsageLimit
from umpire.rulebook.vocabulary import Permission, Restriction
from umpire.wire.model import Model


class ScoringUnit(ListedUnit):
    """A unit that might claim an objective."""

    nominated: bool = False
    """True for the unit that was picked for a stratagem that lets one unit score."""


class ScoringInput(WithStratagems):
    """One player's units."""

    units: Annotated[tuple[ScoringUnit, ...], Field(max_length=200)]
    """The units."""


class ScoringOutcome(Model):
    """Which of a player's units can claim objectives."""

    scoring: tuple[str, ...]
    """Their names."""
    not_applied: NotApplied


@operation("scoring", offered_with="scoring", rolls=False, reads=[Permission.SCORE, Restriction.NO_SCORING])
def scoring(request: ScoringInput, table: Table) -> ScoringOutcome:
    """Say which units can claim objectives."""
    rules = [name for unit in request.units for name in unit.special_rules]
    table.cite(table.ruleset.rule("scoring"), table.ruleset.rule("scoring").summary)
    with Effects(table, request, rules if GENERAL_RULE in table.ruleset else ()) as effects:
        army = ScoringUnits(effects, request, request.units, Side.ACTING)
        names = [unit.name for index, unit in enumerate(request.units) if army.scores(index)]
        for stratagem in army.unspent:
            effects.explain(stratagem, "has no unit nominated")
    missed = effects.not_applied() if effects.in_full else unknown_rules(table.ruleset, rules)
    return ScoringOutcome(scoring=tuple(names), not_applied=missed)


class ScoringUnits:
    """Decides which of one side's units score. Ask once about each, since a nomination spends its stratagem."""

    def __init__(self, effects: Effects, request: WithStratagems, units: Sequence[ScoringUnit], side: Side) -> None:
        self.effects, self.units, self.side = effects, units, side
        own, self.opposing = request.stratagems, request.opponent_stratagems
        if side is Side.OPPONENT:
            own, self.opposing = self.opposing, own
        self.unspent = [each for each in stratagems_named(effects.table, own) if _picks_one_unit(each)]

    def scores(self, index: int) -> bool:
        effects, table, unit = self.effects, self.effects.table, self.units[index]
        subject = unit.subject(table.ruleset, self.side)
        for offer in effects.offers(Permission.SCORE, subject):
            for_one = isinstance(offer.record, Stratagem) and _picks_one_unit(offer.record)
            if not for_one or (unit.nominated and offer.record in self.unspent):
                self.unspent = [each for each in self.unspent if each is not offer.record]
                effects.apply(offer, f"{unit.name} scores", unit=index)
                return True
        if unit.nominated:
            self._refuse_nomination(index)
        scores = unit.troops and not unit.vehicle
        if scores and effects.first(Restriction.NO_SCORING, subject, f"{unit.name} does not score"):
            return False
        why = "is a vehicle" if unit.vehicle else "is a Troops choice" if unit.troops else "is not a Troops choice"
        text = f"{unit.name} {why}, and {'scores' if scores else 'does not score'}."
        table.cite(table.ruleset.rule("scoring"), text, unit=index, scores=scores)
        return scores

    def _refuse_nomination(self, index: int) -> None:
        table, unit = self.effects.table, self.units[index]
        path = f"/{'units' if self.side is Side.ACTING else 'opponentUnits'}/{index}/nominated"
        for stratagem in self.unspent:
            effect = next(effect for effect in stratagem.effects if effect.target is Permission.SCORE)
            if reason := unmet_condition(table.ruleset, stratagem, effect, unit.subject(table.ruleset), self.opposing):
                table.forbid(stratagem, Bar.CONDITION_NOT_MET, reason, path)
        message = f"No stratagem is left for which {unit.name} could be nominated."
        table.forbid(table.ruleset.rule("scoring"), Bar.LIMIT_REACHED, message, path)


def _picks_one_unit(stratagem: Stratagem) -> bool:
    return stratagem.usage is not UsageLimit.UNLIMITED and any(e.target is Permission.SCORE for e in stratagem.effects)
