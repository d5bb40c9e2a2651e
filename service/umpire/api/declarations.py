"""How a feature declares its endpoints, GraphQL fields and schemas. Routes, OpenAPI and the SDL follow from these."""

import importlib
import pkgutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from inspect import getdoc, iscoroutinefunction
from typing import Any

from pydantic.alias_generators import to_camel

from umpire import api
from umpire.api.http.call import Call
from umpire.api.service import Service
from umpire.api.shapes import Shape
from umpire.engine.referee import Referee
from umpire.wire.documents import Json, JsonObject
from umpire.wire.model import Model

JSON = "application/json"
CSV = "text/csv"
MAX_BODY = 1_000_000

Handler = Callable[[Call], Any]


class Keep(Enum):
    """What a cache may hold."""

    NOTHING = auto()
    QUERY = auto()  # The text of a GraphQL request holds no secret, but its answer is never the same twice.
    ANSWER = auto()  # The answer follows from the request alone.


@dataclass(frozen=True)
class Endpoint:
    """A REST route.

    The handler answers with JSON, a model, an Answer or a Starlette response, and refuses with an UmpireError. One that
    is not `async` is moved off the event loop when it is `heavy`, its body is large or its operation proves long.
    """

    method: str
    path: str
    handler: Handler
    name: str = ""
    """The operationId. An endpoint without one stays out of the OpenAPI document."""
    description: str = ""
    open_ended: bool = False
    """True if the path ends in a parameter that may hold slashes, as the name Rain/Snow does."""
    headers: Mapping[str, str] = field(default_factory=dict)
    """A description of each optional header that it reads."""
    query: type[Model] | None = None
    body: Shape | tuple[Shape, ...] | None = None
    """The JSON that it takes, of one shape or any of several, which the handler is to read from `call.document`."""
    upload: bool = False
    """True if it takes a file's bytes, of any media type, in `call.body`."""
    streamed: bool = False
    """True if its `async` handler reads the body itself, from `call.next_chunk`."""
    max_body: int = MAX_BODY
    answer: Shape | None = None
    status: int = 200
    media_type: str = JSON
    csv: Callable[[JsonObject], str] | None = None
    """Writes the answer as a sheet, for a client that prefers `text/csv`."""
    bearer: bool = False
    """True if it reads `Authorization: Bearer`."""
    refusals: Sequence[int] = ()
    """The statuses that it can refuse with, beyond those of a bad address, query, body or token."""
    example: Callable[[Referee], tuple[Json, Json]] | None = None
    """Gives a body and its answer for the OpenAPI document. Either may be None."""
    keep: Keep = Keep.NOTHING
    immutable: bool = False
    """True if the answer comes from a ruleset's data alone, so that it never changes for a pinned version."""
    heavy: bool = False

    @cached_property
    def is_async(self) -> bool:
        return iscoroutinefunction(self.handler)

    def as_field(self, resolve: Callable[..., Any], arguments: Shape | None = None, **changes: Any) -> "Field":
        """The same thing in GraphQL, but for the `changes`."""
        shared = {name: getattr(self, name) for name in ("name", "description", "answer", "keep", "immutable", "heavy")}
        return Field(resolve=resolve, arguments=arguments, **shared | changes)


def endpoint(method: str, path: str, **options: Any) -> Callable[[Handler], Endpoint]:
    """Make a handler into an endpoint, which takes its name and its description from the handler's own."""

    def declare(handler: Handler) -> Endpoint:
        description = " ".join((getdoc(handler) or "").split())
        return Endpoint(method, path, handler, to_camel(handler.__name__), description, **options)

    return declare


@dataclass(frozen=True)
class Field:
    """A GraphQL field.

    The resolver takes the call and the arguments as they were sent, which it is to read as REST reads a body. A field
    `on` a model also takes its parent's JSON. It answers with JSON or a model, and may be `async` at the root; that of
    a subscription is an async generator.
    """

    name: str
    description: str
    resolve: Callable[..., Any]
    answer: Any
    """A shape, or an annotation such as `tuple[Event, ...]` or `Match | None`."""
    arguments: Shape | None = None
    on: type[Model] | None = None
    nullable: bool = False
    """True if an error makes only this field null. A new mutation that writes has to be, or it hides earlier ones."""
    keep: Keep = Keep.NOTHING
    immutable: bool = False
    """As for an endpoint."""
    heavy: bool = False
    price: int = 1
    """What one call adds to a query's cost, in which a plain field counts 1."""
    size: int | None = None
    """For a connection, how many items it can have at most."""


@dataclass(frozen=True)
class Feature:
    """A part of the API."""

    name: str
    description: str
    endpoints: Sequence[Endpoint] = ()
    queries: Sequence[Field] = ()
    """The fields of Query, and those that it adds `on` models."""
    mutations: Sequence[Field] = ()
    subscriptions: Sequence[Field] = ()
    path_parameters: Mapping[str, str] = field(default_factory=dict)
    """A description of each `{name}` in its endpoints' paths."""
    identities: Mapping[type[Model], Callable[[JsonObject], str]] = field(default_factory=dict)
    """For a model whose objects can be told apart everywhere, what does so. The `globalId`s below it start there."""
    sent_schemas: Mapping[str, Shape] = field(default_factory=dict)
    """What to publish at `/schemas/{name}.json`, as a client may send it."""
    answered_schemas: Mapping[str, Shape] = field(default_factory=dict)
    """The same, as the server writes it, with defaults filled in."""
    typed_endpoints: Callable[[], Sequence[Endpoint]] = tuple
    """Gives typed forms of its general endpoints. They are for OpenAPI alone, since the general ones serve them."""
    typed_queries: Callable[[], Sequence[Field]] = tuple
    """The same for its fields. All of these are too slow to declare at every start."""
    typed_mutations: Callable[[], Sequence[Field]] = tuple


def features(service: Service) -> list[Feature]:
    modules = (importlib.import_module(f"{api.__name__}.{found.name}") for found in pkgutil.iter_modules(api.__path__))
    return [module.feature(service) for module in modules if hasattr(module, "feature")]
