"""Comparing armies, pricing stratagems, and the worked conversions."""

from umpire.analysis.comparison import compare
from umpire.analysis.conversions import Conversions, conversions
from umpire.analysis.documents import CompareRequest, Comparison
from umpire.analysis.sheet import as_csv
from umpire.analysis.worth import StratagemWorthRequest, StratagemWorths, stratagem_worth
from umpire.api.declarations import Endpoint, Feature, Field, Keep
from umpire.api.graphql.links import SCOPE
from umpire.api.reading.documents import Ruleset
from umpire.api.reading.listing import Reading
from umpire.api.service import Service

MAX_ARMIES_BODY = 4_000_000
ARMIES_PRICE = 50_000
CONVERSIONS_PRICE = 5_000

_COMPARE = "The exact odds of every unit of one army against every unit of another, or against standard targets."
_WORTH = "The points that one use of each stratagem destroys or saves, in its best case between two armies."
_CONVERSIONS = "The ruleset's movement and weapon rules as finished tables."


def feature(service: Service) -> Feature:
    referee = service.referee
    reading = Reading(lasting=False)
    reading.get(
        "/v1/rulesets/{ruleset}/conversions",
        lambda call: conversions(referee, call.ruleset(call.path["ruleset"])),
        "getConversions",
        _CONVERSIONS,
        answer=Conversions,
        heavy=True,
    )
    reading.field(
        "conversions",
        _CONVERSIONS,
        lambda _call, _arguments, parent: conversions(referee, referee.library.ruleset(parent[SCOPE])),
        Conversions,
        on=Ruleset,
        heavy=True,
        price=CONVERSIONS_PRICE,
    )
    endpoints = [
        Endpoint(
            "POST",
            "/v1/compare",
            lambda call: compare(referee, call.document),
            "compare",
            _COMPARE,
            body=CompareRequest,
            max_body=MAX_ARMIES_BODY,
            answer=Comparison,
            csv=as_csv,
            heavy=True,
        ),
        Endpoint(
            "POST",
            "/v1/stratagem-worth",
            lambda call: stratagem_worth(referee, call.document),
            "stratagemWorth",
            _WORTH,
            body=StratagemWorthRequest,
            max_body=MAX_ARMIES_BODY,
            answer=StratagemWorths,
            keep=Keep.ANSWER,
            heavy=True,
        ),
    ]
    queries = [
        Field(
            "compare",
            _COMPARE,
            lambda _, arguments: compare(referee, arguments),
            Comparison,
            CompareRequest,
            heavy=True,
            price=ARMIES_PRICE,
        ),
        Field(
            "stratagemWorth",
            _WORTH,
            lambda _, arguments: stratagem_worth(referee, arguments),
            StratagemWorths,
            StratagemWorthRequest,
            heavy=True,
            price=ARMIES_PRICE,
        ),
    ]
    return Feature(
        "Analysis",
        "Compare whole armies, price stratagems, and read the worked conversions.",
        [*endpoints, *reading.endpoints],
        queries,
        fields=reading.fields,
        sent_schemas={"compare-request": CompareRequest, "stratagem-worth-request": StratagemWorthRequest},
        answered_schemas={"comparison": Comparison, "stratagem-worth": StratagemWorths, "conversions": Conversions},
    )
