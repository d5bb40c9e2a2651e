"""Which units can claim objectives."""

from typing import Annotated

from pydantic import Field

from umpire.engine.operation import operation
from umpire.engine.table import Table
from umpire.games.effects import Effects
from umpire.games.inputs import WithStratagems
from umpire.games.mayhem.timing import Bar, unfit
from umpire.games.mayhem.units import ListedUnit
from umpire.games.mayhem.using import owned
from umpire.games.subject import not_applied
from umpire.rulebook.stratagems import Stratagem, UsageLimit
from umpire.rulebook.vocabulary import Permission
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
    not_applied: tuple[str, ...]
    """The special rules that Umpire does not know."""


@operation("scoring", offered_with="scoring", rolls=False, reads=[Permission.SCORE])
def scoring(request: ScoringInput, table: Table) -> ScoringOutcome:
    """Say which units can claim objectives."""
    rules = [name for unit in request.units for name in unit.special_rules]
    table.cite(table.ruleset.rule("scoring"), table.ruleset.rule("scoring").summary)
    picks = [each for each in owned(table, request.stratagems) if _picks_one_unit(each)]
    with Effects(table, request) as effects:
        names = [unit.name for index, unit in enumerate(request.units) if _scores(request, effects, index, picks)]
        for stratagem in picks:
            effects.explain(stratagem, "has no unit nominated")
    return ScoringOutcome(scoring=tuple(names), not_applied=not_applied(table.ruleset, rules))


def _picks_one_unit(stratagem: Stratagem) -> bool:
    return stratagem.usage is not UsageLimit.UNLIMITED and any(e.target is Permission.SCORE for e in stratagem.effects)


def _scores(request: ScoringInput, effects: Effects, index: int, picks: list[Stratagem]) -> bool:
    """Whether a unit scores. A nominated one takes its stratagem out of `picks`."""
    table, unit = effects.table, request.units[index]
    rule, subject = table.ruleset.rule("scoring"), unit.subject(table.ruleset)
    for offer in effects.offers(Permission.SCORE, subject):
        for_one = isinstance(offer.record, Stratagem) and _picks_one_unit(offer.record)
        if not for_one or (unit.nominated and offer.record in picks):
            picks[:] = [each for each in picks if each is not offer.record]
            effects.apply(offer, f"{unit.name} scores", unit=index)
            return True
    if unit.nominated:
        _refuse_nomination(request, table, index, picks)
    scores = unit.troops and not unit.vehicle
    why = "is a vehicle" if unit.vehicle else "is a Troops choice" if unit.troops else "is not a Troops choice"
    table.cite(rule, f"{unit.name} {why}, and {'scores' if scores else 'does not score'}.", unit=index, scores=scores)
    return scores


def _refuse_nomination(request: ScoringInput, table: Table, index: int, picks: list[Stratagem]) -> None:
    unit, path = request.units[index], f"/units/{index}/nominated"
    for stratagem in picks:
        effect = next(effect for effect in stratagem.effects if effect.target is Permission.SCORE)
        if reason := unfit(table.ruleset, stratagem, effect, unit.subject(table.ruleset), request.opponent_stratagems):
            table.forbid(stratagem, Bar.CONDITION_NOT_MET, reason, path)
    message = f"No stratagem is left for which {unit.name} could be nominated."
    table.forbid(table.ruleset.rule("scoring"), Bar.LIMIT_REACHED, message, path)
