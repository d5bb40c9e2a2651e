"""Checking a client's own outcome, and comparing two rulesets."""

from functools import lru_cache, partial

from umpire.api.declarations import Endpoint, Feature, Field, Keep
from umpire.api.graphql.links import scoped
from umpire.api.http.call import Call
from umpire.api.resolving import ODDS_PRICE, RESOLVE_PRICE
from umpire.api.service import Service
from umpire.authoring.claims import Claim, ClaimVerdict, check_claim
from umpire.authoring.diff import RulesetDiff, diff
from umpire.authoring.lint import LintReport
from umpire.authoring.vectors import Vector
from umpire.wire.documents import Json, JsonObject
from umpire.wire.model import Model, Name

DIFF_PRICE = 2 * ODDS_PRICE

_CLAIM = "Check an outcome that was worked out elsewhere: the verdict lists its wrong fields, with the working."
_DIFF = "The records that differ between two rulesets, and the examples whose outcome or odds that changes."
_EXAMPLE = {
    "operation": "game-length",
    "ruleset": "mayhem-40k",
    "input": {"turn": 6},
    "dice": {"faces": [3]},
    "outcome": {"continues": True},
}


class DiffQuery(Model):
    """Two rulesets, each by its id, with `@version` to pin it."""

    before: Name
    """The ruleset to compare from."""
    after: Name
    """The ruleset to compare to."""


def feature(service: Service) -> Feature:
    referee = service.referee
    # A diff counts the odds of every example twice, and what is loaded never changes.
    remembered = lru_cache(64)(partial(diff, referee))

    def compare(query: DiffQuery) -> JsonObject:
        return remembered(*(referee.library.ruleset(name).pinned for name in (query.before, query.after)))

    def example() -> tuple[Json, Json]:
        return _EXAMPLE, check_claim(referee, _EXAMPLE)

    endpoints = [
        Endpoint(
            "POST",
            "/v1/claim",
            lambda call: check_claim(referee, call.document),
            "claim",
            _CLAIM,
            body=Claim,
            answer=ClaimVerdict,
            refusals=[404],
            example=example,
        ),
        Endpoint(
            "GET",
            "/v1/diff",
            lambda call: compare(call.query),
            "diff",
            _DIFF,
            query=DiffQuery,
            answer=RulesetDiff,
            refusals=[404],
            keep=Keep.ANSWER,
            heavy=True,
        ),
    ]
    queries = [
        Field("claim", _CLAIM, _claim, ClaimVerdict, Claim, price=RESOLVE_PRICE),
        Field(
            "diff",
            _DIFF,
            lambda _, arguments: compare(DiffQuery.read(arguments)),
            RulesetDiff,
            DiffQuery,
            keep=Keep.ANSWER,
            heavy=True,
            price=DIFF_PRICE,
        ),
    ]
    return Feature(
        "Checking",
        "Test another rules engine against Umpire, and see what house rules do to play.",
        endpoints,
        queries,
        sent_schemas={"claim": Claim},
        answered_schemas={
            "claim-verdict": ClaimVerdict,
            "diff": RulesetDiff,
            "lint-report": LintReport,
            "vector": Vector,
        },
    )


def _claim(call: Call, arguments: JsonObject) -> Json:
    referee = call.service.referee
    verdict = check_claim(referee, arguments)
    return scoped(verdict, referee.library.ruleset(arguments["ruleset"]).pinned)
