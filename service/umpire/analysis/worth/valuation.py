"""Choosing how to price each stratagem, and saying what was found."""

from collections.abc import Generator, Iterable, Iterator

from umpire.analysis.attacks import ready_units
from umpire.analysis.worth import harm
from umpire.analysis.worth.changed import try_every_pair
from umpire.analysis.worth.documents import StratagemWorth, StratagemWorthRequest
from umpire.analysis.worth.search import Armies, Case, Search
from umpire.analysis.worth.trials import trials, unpriced_worth
from umpire.engine.referee import Referee
from umpire.games.subject import requirement
from umpire.rulebook.effects import Whose
from umpire.rulebook.stratagems import Duration, Stratagem
from umpire.wire.documents import Json, JsonObject
from umpire.wire.errors import Malformed

MAX_PAIRS = 3_000


class Valuation:
    """A StratagemWorthRequest that is within the limit.

    Iterating over it does the work: it gives each item, and None after each step towards the next.
    """

    def __init__(self, referee: Referee, body: Json) -> None:
        request = StratagemWorthRequest.read(body)
        own, theirs = request.army, request.opponent
        if (pairs := len(own.units) * len(theirs.units)) > MAX_PAIRS:
            detail = f"These armies make {pairs:,} pairs of units, and the limit is {MAX_PAIRS:,}."
            raise Malformed.at("", "COMPARISON_TOO_LARGE", detail)
        ruleset = referee.library.ruleset(request.ruleset)
        units = ready_units(own, ruleset), ready_units(theirs, ruleset)
        self._armies = Armies(referee.operations, ruleset, *units, own.unit_names(), theirs.unit_names())
        self.stratagems = sorted(ruleset.all(Stratagem), key=lambda each: each.id)

    def __iter__(self) -> Iterator[JsonObject | None]:
        for stratagem in self.stratagems:
            search = Search(self._armies, stratagem)
            can_be_priced = yield from _run(search)
            fields = _figure(search, search.best) if search.best else _no_figure(search, can_be_priced)
            yield StratagemWorth(stratagem=stratagem.id, name=stratagem.name, **fields).as_json()

    def answer(self, steps: Iterable[JsonObject | None]) -> JsonObject:
        """The StratagemWorths."""
        return {"ruleset": self._armies.ruleset.stamp, "items": list(filter(None, steps))}


def _run(search: Search) -> Generator[None, None, bool]:
    """Find the best case. False if the stratagem has no bearing on any odds, whatever the armies."""
    stratagem, armies = search.stratagem, search.armies
    priced = False
    # As in `stratagem-attack`, a stratagem has one attack.
    if (effect := next((each for each in stratagem.effects if each.attack), None)) and effect.attack:
        yield from harm.try_attack(search, effect, effect.attack)
        priced = True
    for trial in trials(stratagem, armies.ruleset, armies.operations):
        yield from try_every_pair(search, trial)
        priced |= search.played or not trial.is_a_guess
    if not priced and harm.makes_ground_dangerous(stratagem):
        yield from harm.try_dangerous_ground(search)
        priced = True
    return priced


def _figure(search: Search, case: Case) -> JsonObject:
    assumptions = [*case.assumptions, *_caveats(search, case)]
    return {
        "points_per_use": case.points,
        "basis": " ".join([case.sentence, *assumptions]),
        "benefit": case.benefit,
        "unit_id": case.unit and case.unit.id,
        "opponent_unit_ids": [unit.id for unit in case.opponents],
        "assumptions": assumptions,
        "not_applied": case.not_applied,
        "operation": case.operation,
        "input": case.input,
        "input_without": case.input_without,
    }


def _caveats(search: Search, case: Case) -> Iterator[str]:
    stratagem = search.stratagem
    if conditions := _conditions(search):
        yield f"Its conditions are taken to hold: {conditions}."
    if any(effect.units is Whose.BOTH for effect in stratagem.effects):
        yield "It can act on either side, and only the gain is counted."
    if case.input_without and (stratagem.standing or stratagem.duration is not Duration.ACTION):
        yield "This is one attack, and it can bear on several."
    if search.too_costly:
        yield "Some attacks were left out, as their odds would take too long to work out."


def _no_figure(search: Search, can_be_priced: bool) -> JsonObject:
    if search.too_costly:
        return {"basis": "The odds of some attacks that it could change would take too long to work out."}
    if can_be_priced:
        needs = f" Its conditions: {conditions}." if (conditions := _conditions(search)) else ""
        return {"points_per_use": 0, "basis": f"It gains nothing in any attack between these two armies.{needs}"}
    if worth := unpriced_worth(search.stratagem, search.armies.ruleset):
        return {"basis": f"Its worth is {worth}. No attack's odds can put that in points."}
    return {"basis": "It changes nothing that the odds of an attack count, so they cannot put it in points."}


def _conditions(search: Search) -> str:
    return "; ".join(requirement(search.armies.ruleset, each) for each in search.stratagem.conditions)
