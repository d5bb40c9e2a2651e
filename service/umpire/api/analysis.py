"""Comparing armies, pricing stratagems, and the worked conversions."""

from collections.abc import Callable
from functools import partial
from typing import Any

from umpire.analysis.comparison import Matrix
from umpire.analysis.conversions import Conversions, conversions
from umpire.analysis.documents import CompareRequest, Comparison
from umpire.analysis.sheet import as_csv
from umpire.analysis.worth.documents import StratagemWorthRequest, StratagemWorths
from umpire.analysis.worth.valuation import Valuation
from umpire.api.declarations import Endpoint, Feature, Field, Keep
from umpire.api.graphql.links import SCOPE
from umpire.api.http.call import Call
from umpire.api.reading.documents import Ruleset
from umpire.api.reading.listing import Reading
from umpire.api.service import Service
from umpire.engine.referee import Referee
from umpire.wire.documents import Json, JsonObject

MAX_ARMIES_BODY = 4_000_000
ARMIES_PRICE = 50_000
CONVERSIONS_PRICE = 5_000

_COMPARE = "The exact odds of every unit of one army against every unit of another, or against standard targets."
_WORTH = "The points that one use of each stratagem destroys or saves, in its best case between two armies."
_CONVERSIONS = "The ruleset's movement and weapon rules as finished tables."


Reader = Callable[[Referee, Json], Matrix | Valuation]


def feature(service: Service) -> Feature:
    referee = service.referee
    reading = Reading(immutable=False)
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
    post = partial(Endpoint, "POST", max_body=MAX_ARMIES_BODY, heavy=True)
    endpoints = [
        post(
            "/v1/compare",
            partial(_from_body, Matrix.read),
            "compare",
            _COMPARE,
            body=CompareRequest,
            answer=Comparison,
            csv=as_csv,
        ),
        post(
            "/v1/stratagem-worth",
            partial(_from_body, Valuation),
            "stratagemWorth",
            _WORTH,
            body=StratagemWorthRequest,
            answer=StratagemWorths,
            keep=Keep.ANSWER,
        ),
    ]
    query = partial(Field, heavy=True, price=ARMIES_PRICE)
    queries = [
        query("compare", _COMPARE, partial(_in_steps, Matrix.read), Comparison, CompareRequest),
        query("stratagemWorth", _WORTH, partial(_in_steps, Valuation), StratagemWorths, StratagemWorthRequest),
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


async def _from_body(read: Reader, call: Call) -> JsonObject:
    return await _in_steps(read, call, call.document)


async def _in_steps(read: Reader, call: Call, request: Json) -> JsonObject:
    """The work can take seconds, so it lets other heavy requests in as it goes."""
    job: Any = await call.work(lambda: read(call.service.referee, request), heavy=True)
    answer: JsonObject = job.answer(await call.work_in_steps(job))
    return answer
