"""Checking a client's own outcome, and comparing two rulesets."""

from functools import lru_cache

from umpire.api.declarations import Feature, Keep, endpoint
from umpire.api.graphql.nodes import scoped
from umpire.api.http.call import Call
from umpire.api.resolving import ODDS_PRICE, RESOLVE_PRICE
from umpire.api.service import Service
from umpire.authoring.claims import Claim, ClaimVerdict, check_claim
from umpire.authoring.diff import RulesetDiff
from umpire.authoring.diff import diff as diff_rulesets
from umpire.authoring.lint import LintReport
from umpire.authoring.vectors import Vector
from umpire.engine.referee import Referee
from umpire.wire.documents import Json, JsonObject
from umpire.wire.model import Model, Name

DIFF_PRICE = 2 * ODDS_PRICE

_EXAMPLE = {
    "operation": "game-length",
    "ruleset": "mayhem-40k",
    "input": {"turn": 6},
    "dice": {"faces": [3]},
    "outcome": {"continues": True},
}

# A diff counts the odds of every example twice, and what is loaded never changes.
_remembered_diff = lru_cache(64)(diff_rulesets)


class DiffQuery(Model):
    """Two rulesets, each by its id, with `@version` to pin it."""

    before: Name
    """The ruleset to compare from."""
    after: Name
    """The ruleset to compare to."""


def feature(_: Service) -> Feature:
    return Feature(
        "Checking",
        "Test another rules engine against Umpire, and see what house rules do to play.",
        [claim, diff],
        [
            claim.as_field(_claim, Claim, price=RESOLVE_PRICE),
            diff.as_field(lambda call, sent: _diff(call, DiffQuery.read(sent)), DiffQuery, price=DIFF_PRICE),
        ],
        sent_schemas={"claim": Claim},
        answered_schemas={
            "claim-verdict": ClaimVerdict,
            "diff": RulesetDiff,
            "lint-report": LintReport,
            "vector": Vector,
        },
    )


def _example(referee: Referee) -> tuple[Json, Json]:
    return _EXAMPLE, check_claim(referee, _EXAMPLE)


@endpoint("POST", "/v1/claim", body=Claim, answer=ClaimVerdict, example=_example)
def claim(call: Call) -> JsonObject:
    """Check an outcome that was worked out elsewhere: the verdict lists its wrong fields, with the working."""
    return check_claim(call.service.referee, call.document)


@endpoint("GET", "/v1/diff", query=DiffQuery, answer=RulesetDiff, keep=Keep.ANSWER, heavy=True)
def diff(call: Call) -> JsonObject:
    """The records that differ between two rulesets, and the examples whose outcome or odds that changes."""
    return _diff(call, call.query)


def _claim(call: Call, arguments: JsonObject) -> Json:
    referee = call.service.referee
    verdict = check_claim(referee, arguments)
    return scoped(verdict, referee.library.ruleset(arguments["ruleset"]).pinned)


def _diff(call: Call, query: DiffQuery) -> JsonObject:
    referee = call.service.referee
    return _remembered_diff(referee, *(referee.library.ruleset(name).pinned for name in (query.before, query.after)))
