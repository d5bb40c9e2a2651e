"""Playing operations and counting their odds."""

from functools import partial

from umpire.api.declarations import Endpoint, Feature, Field, Keep
from umpire.api.examples import first_request
from umpire.api.graphql.links import unscoped
from umpire.api.service import Service
from umpire.api.shapes import Shape, Typed, pascal
from umpire.engine.documents import Odds, OddsRequest, Resolution, ResolveRequest, RulesetStamp
from umpire.engine.operation import AnyOperation
from umpire.engine.referee import Referee
from umpire.wire.documents import Json, JsonObject

RESOLVE_PRICE = 1000
RECEIPT_PRICE = 50
ODDS_PRICE = 2500

_ANY_OPERATION = {"operation": "The operation's name. Each also has a path of its own here, with its types."}


def feature(service: Service) -> Feature:
    referee = service.referee
    endpoints, queries, mutations = [], [], []
    sent: dict[str, Shape] = {"resolve-request": ResolveRequest, "odds-request": OddsRequest}
    answered: dict[str, Shape] = {"receipt": Resolution, "odds": Odds}
    for operation in referee.operations.values():
        endpoint, field = _resolving(referee, operation)
        endpoints.append(endpoint)
        mutations.append(field)
        if operation.rolls:
            endpoint, field = _counting(referee, operation)
            endpoints.append(endpoint)
            queries.append(field)
        sent[f"{operation.name}-input"] = operation.input
        answered[f"{operation.name}-outcome"] = operation.outcome
    return Feature(
        "Resolving",
        "Play an operation, or count its odds.",
        endpoints=[*endpoints, *_untyped(referee)],
        queries=queries,
        mutations=mutations,
        fields=[_RECEIPT],
        identities={RulesetStamp: "{0[id]}@{0[version]}".format},
        sent_schemas=sent,
        answered_schemas=answered,
    )


def _resolving(referee: Referee, operation: AnyOperation) -> tuple[Endpoint, Field]:
    name, title = operation.name, pascal(operation.name)
    request = Typed(
        f"{title}ResolveRequest", f"A request to play `{name}`.", ResolveRequest, {"input": operation.input}
    )
    shapes = {"input": operation.input, "outcome": operation.outcome}
    answer = Typed(f"{title}Resolution", f"The answer to `{name}`. As JSON it is a receipt.", Resolution, shapes)
    endpoint = Endpoint(
        "POST",
        f"/v1/resolve/{name}",
        lambda call: referee.resolve(name, call.document),
        f"resolve{title}",
        operation.description,
        body=request,
        answer=answer,
        example=partial(_played, referee, name),
    )
    return endpoint, Field(
        endpoint.name,
        operation.description,
        lambda _, arguments: referee.resolve(name, arguments),
        answer,
        request,
        keep=Keep.QUERY,
        price=RESOLVE_PRICE,
    )


def _counting(referee: Referee, operation: AnyOperation) -> tuple[Endpoint, Field]:
    name, title = operation.name, pascal(operation.name)
    description = f"The exact odds of `{name}`."
    request = Typed(
        f"{title}OddsRequest", f"A request for the odds of `{name}`.", OddsRequest, {"input": operation.input}
    )

    def example() -> tuple[Json, Json]:
        played = first_request(referee, name)
        return played and {"ruleset": played["ruleset"], "input": played["input"]}, None

    endpoint = Endpoint(
        "POST",
        f"/v1/odds/{name}",
        lambda call: referee.odds(name, call.document),
        f"odds{title}",
        description,
        body=request,
        answer=Typed(f"{title}Odds", description, Odds, {"input": operation.input}),
        example=example,
        keep=Keep.ANSWER,
        heavy=True,
    )
    return endpoint, Field(
        endpoint.name,
        description,
        lambda _, arguments: referee.odds(name, arguments),
        Odds,
        request,
        keep=Keep.ANSWER,
        heavy=True,
        price=ODDS_PRICE,
    )


def _untyped(referee: Referee) -> list[Endpoint]:
    return [
        Endpoint(
            "POST",
            "/v1/resolve/{operation}",
            lambda call: referee.resolve(call.path["operation"], call.document),
            "resolve",
            "Play any operation.",
            _ANY_OPERATION,
            body=ResolveRequest,
            answer=Resolution,
        ),
        Endpoint(
            "POST",
            "/v1/odds/{operation}",
            lambda call: referee.odds(call.path["operation"], call.document),
            "odds",
            "The exact odds of any operation that rolls dice.",
            _ANY_OPERATION,
            body=OddsRequest,
            answer=Odds,
            heavy=True,
        ),
    ]


def _played(referee: Referee, name: str) -> tuple[Json, Json]:
    request = first_request(referee, name)
    return request, request and referee.resolve(name, request)


_RECEIPT = Field(
    "receipt",
    "The whole resolution as REST gives it, for `verify` to replay.",
    lambda _call, _arguments, resolution: unscoped(resolution),
    JsonObject,
    on=Resolution,
    price=RECEIPT_PRICE,
)
