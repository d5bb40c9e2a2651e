"""Playing operations and counting their odds."""

from functools import partial

from umpire.api.declarations import Endpoint, Feature, Field, Keep, endpoint
from umpire.api.examples import first_request
from umpire.api.graphql.nodes import unscoped
from umpire.api.http.call import Call
from umpire.api.service import Service
from umpire.api.shapes import Shape, Typed, pascal
from umpire.engine.documents import Odds, OddsRequest, Resolution, ResolveRequest, RulesetStamp
from umpire.engine.operation import AnyOperation
from umpire.engine.referee import Referee
from umpire.wire.documents import Json, JsonObject

RESOLVE_PRICE = 1000
RECEIPT_PRICE = 50
ODDS_PRICE = 2500


def feature(service: Service) -> Feature:
    endpoints, queries, mutations = [], [_RECEIPT], []
    sent: dict[str, Shape] = {"resolve-request": ResolveRequest, "odds-request": OddsRequest}
    answered: dict[str, Shape] = {"receipt": Resolution, "odds": Odds}
    for operation in service.referee.operations.values():
        route, field = _declare_resolve(service.referee, operation)
        endpoints.append(route)
        mutations.append(field)
        if operation.rolls:
            route, field = _declare_odds(service.referee, operation)
            endpoints.append(route)
            queries.append(field)
        sent[f"{operation.name}-input"] = operation.input
        answered[f"{operation.name}-outcome"] = operation.outcome
    return Feature(
        "Resolving",
        "Play an operation, or count its odds.",
        [*endpoints, resolve, odds],
        queries,
        mutations,
        path_parameters={"operation": "The operation's name. Each also has a path of its own here, with its types."},
        identities={RulesetStamp: "{0[id]}@{0[version]}".format},
        sent_schemas=sent,
        answered_schemas=answered,
    )


@endpoint("POST", "/v1/resolve/{operation}", body=ResolveRequest, answer=Resolution)
def resolve(call: Call) -> JsonObject:
    """Play any operation."""
    return call.service.referee.resolve(call.path["operation"], call.document)


@endpoint("POST", "/v1/odds/{operation}", body=OddsRequest, answer=Odds, heavy=True)
def odds(call: Call) -> JsonObject:
    """The exact odds of any operation that rolls dice."""
    return call.service.referee.odds(call.path["operation"], call.document)


def _declare_resolve(referee: Referee, operation: AnyOperation) -> tuple[Endpoint, Field]:
    name, title, input = operation.name, pascal(operation.name), {"input": operation.input}
    request = Typed(f"{title}ResolveRequest", f"A request to play `{name}`.", ResolveRequest, input)
    shapes = input | {"outcome": operation.outcome}
    route = Endpoint(
        "POST",
        f"/v1/resolve/{name}",
        lambda call: referee.resolve(name, call.document),
        f"resolve{title}",
        operation.description,
        body=request,
        answer=Typed(f"{title}Resolution", f"The answer to `{name}`. As JSON it is a receipt.", Resolution, shapes),
        example=partial(played_example, name),
    )
    field = route.as_field(lambda _, sent: referee.resolve(name, sent), request, keep=Keep.QUERY, price=RESOLVE_PRICE)
    return route, field


def _declare_odds(referee: Referee, operation: AnyOperation) -> tuple[Endpoint, Field]:
    name, title, input = operation.name, pascal(operation.name), {"input": operation.input}
    description = f"The exact odds of `{name}`."
    request = Typed(f"{title}OddsRequest", f"A request for the odds of `{name}`.", OddsRequest, input)
    route = Endpoint(
        "POST",
        f"/v1/odds/{name}",
        lambda call: referee.odds(name, call.document),
        f"odds{title}",
        description,
        body=request,
        answer=Typed(f"{title}Odds", description, Odds, input),
        example=partial(_odds_example, name),
        keep=Keep.ANSWER,
        heavy=True,
    )
    return route, route.as_field(lambda _, sent: referee.odds(name, sent), request, answer=Odds, price=ODDS_PRICE)


def played_example(name: str, referee: Referee) -> tuple[Json, Json]:
    request = first_request(referee, name)
    return request, request and referee.resolve(name, request)


def _odds_example(name: str, referee: Referee) -> tuple[Json, Json]:
    played = first_request(referee, name)
    return played and {"ruleset": played["ruleset"], "input": played["input"]}, None


_RECEIPT = Field(
    "receipt",
    "The whole resolution as REST gives it, for `verify` to replay.",
    lambda _call, _arguments, resolution: unscoped(resolution),
    JsonObject,
    on=Resolution,
    price=RECEIPT_PRICE,
)
