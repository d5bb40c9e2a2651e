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
from umpire.api.declarations import Feature, Keep, endpoint
from umpire.api.graphql.nodes import SCOPE
from umpire.api.http.call import Call
from umpire.api.reading import PATH_PARAMETERS
from umpire.api.reading.documents import Ruleset
from umpire.api.service import Service
from umpire.engine.referee import Referee
from umpire.wire.documents import Json, JsonObject

MAX_ARMIES_BODY = 4_000_000
ARMIES_PRICE = 50_000
CONVERSIONS_PRICE = 5_000

_post_armies = partial(endpoint, "POST", max_body=MAX_ARMIES_BODY, heavy=True)


def feature(_: Service) -> Feature:
    return Feature(
        "Analysis",
        "Compare whole armies, price stratagems, and read the worked conversions.",
        [compare, stratagem_worth, get_conversions],
        [
            compare.as_field(partial(_in_steps, Matrix.read), CompareRequest, price=ARMIES_PRICE),
            stratagem_worth.as_field(
                partial(_in_steps, Valuation), StratagemWorthRequest, keep=Keep.NOTHING, price=ARMIES_PRICE
            ),
            get_conversions.as_field(_conversions_of, name="conversions", on=Ruleset, price=CONVERSIONS_PRICE),
        ],
        path_parameters=PATH_PARAMETERS,
        sent_schemas={"compare-request": CompareRequest, "stratagem-worth-request": StratagemWorthRequest},
        answered_schemas={"comparison": Comparison, "stratagem-worth": StratagemWorths, "conversions": Conversions},
    )


@_post_armies("/v1/compare", body=CompareRequest, answer=Comparison, csv=as_csv)
async def compare(call: Call) -> JsonObject:
    """The exact odds of every unit of one army against every unit of another, or against standard targets."""
    return await _in_steps(Matrix.read, call, call.document)


@_post_armies("/v1/stratagem-worth", body=StratagemWorthRequest, answer=StratagemWorths, keep=Keep.ANSWER)
async def stratagem_worth(call: Call) -> JsonObject:
    """The points that one use of each stratagem destroys or saves, in its best case between two armies."""
    return await _in_steps(Valuation, call, call.document)


@endpoint("GET", "/v1/rulesets/{ruleset}/conversions", answer=Conversions, keep=Keep.ANSWER, heavy=True)
def get_conversions(call: Call) -> Conversions:
    """The ruleset's movement and weapon rules as finished tables."""
    return conversions(call.service.referee, call.ruleset(call.path["ruleset"]))


def _conversions_of(call: Call, _: JsonObject, parent: JsonObject) -> Conversions:
    return conversions(call.service.referee, call.service.referee.library.ruleset(parent[SCOPE]))


async def _in_steps(read: Callable[[Referee, Json], Matrix | Valuation], call: Call, request: Json) -> JsonObject:
    """The work can take seconds, so it lets other heavy requests in as it goes."""
    job: Any = await call.work(lambda: read(call.service.referee, request), heavy=True)
    answer: JsonObject = job.answer(await call.work_in_steps(job))
    return answer
