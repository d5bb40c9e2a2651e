"""The types of each move of a match, from which its own OpenAPI path and GraphQL fields follow."""

import inspect
import operator
from dataclasses import dataclass
from functools import cache, reduce
from types import UnionType
from typing import Annotated, Any, Union, cast, get_args, get_origin

from pydantic import ConfigDict, Field, create_model
from pydantic.fields import FieldInfo

from umpire.api.shapes import Shape, Typed, pascal
from umpire.engine.documents import Resolution
from umpire.engine.referee import Referee
from umpire.games.wh40k.army import Army
from umpire.matches import schemas
from umpire.matches.documents import ActionAnswer, MatchOddsRequest
from umpire.wire.model import Model


class Consent(Model):
    """What any move may ask of the opponent."""

    agreed: bool
    """The answer, if the opponent's action waits for a yes or a no, whatever its `pending.field` is."""


class Owner(Model):
    """Odds can be asked of either player's unit."""

    player: str
    """Whose unit `unitId` is, where both players have one with that id. Left out, the sender's."""


@dataclass(frozen=True)
class TypedMove:
    name: str
    title: str
    description: str
    input: type[Model]
    answer: Shape
    odds_input: type[Model] | None
    """None if it has no odds."""

    def request(self, model: type[Model]) -> Typed:
        """A request of the general kind, with this move's input."""
        input = self.odds_input if self.odds_input and issubclass(model, MatchOddsRequest) else self.input
        description = f"{inspect.getdoc(model)} This one is for `{self.name}`."
        return Typed(f"{self.title}{model.__name__}", description, model, {"input": input})


@cache
def typed_moves(referee: Referee) -> list[TypedMove]:
    rolled = {operation.outcome for operation in referee.operations.values() if operation.rolls}
    return [_typed(move, has_odds=move.outcome in rolled) for move in schemas.declared(referee).values()]


def _typed(move: schemas.MoveSchema, *, has_odds: bool) -> TypedMove:
    name, title, deep = move.name, pascal(move.name), move.outcome is not None
    fields = {key: field for model in move.inputs for key, field in model.model_fields.items()}
    about = f"What a seat sends to `{name}`. An offer says which fields it needs, and the match fills in the rest."
    input = odds_input = _optional(f"{title}MatchInput", about, Consent.model_fields | fields, deep=deep)
    if has_odds and "unit_id" in fields:
        about = f"The action of `{name}` whose odds are wanted. The match fills in the rest."
        odds_input = _optional(f"{title}MatchOddsInput", about, Owner.model_fields | fields, deep=deep)
    return TypedMove(name, title, move.description, input, _answer(move), odds_input if has_odds else None)


def _answer(move: schemas.MoveSchema) -> Shape:
    if move.outcome is None:
        return ActionAnswer
    title, played = pascal(move.name), f"`{move.name}` in a match"
    resolution = Typed(f"{title}MatchResolution", f"The resolution of {played}.", Resolution, {"outcome": move.outcome})
    return Typed(f"{title}ActionAnswer", f"The answer to {played}.", ActionAnswer, {"resolution": resolution})


class _Described(Model):
    """The base of models that only describe: the operation itself reads and checks what is sent."""

    model_config = ConfigDict(use_attribute_docstrings=False)


def _optional(name: str, about: str, fields: dict[str, FieldInfo], *, deep: bool) -> type[Model]:
    """A model in which any field may be left out. It has no defaults, since what the match knows comes first."""
    described: dict[str, Any] = {}
    for key, field in fields.items():
        annotation = _partial(field.annotation) if deep else field.annotation
        info = Field(None, alias=field.alias, description=field.description, json_schema_extra=field.json_schema_extra)
        described[key] = Annotated[annotation, *field.metadata] if field.metadata else annotation, info
    return cast(type[Model], create_model(name, __base__=_Described, __doc__=about, **described))


def _partial(annotation: Any) -> Any:
    origin, parts = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return Annotated[_partial(parts[0]), *parts[1:]]
    if origin in (Union, UnionType):
        return reduce(operator.or_, map(_partial, parts))
    if origin is tuple:
        return origin[tuple(map(_partial, parts))]
    # An army is sent whole, as it was imported.
    is_filled_in = inspect.isclass(annotation) and issubclass(annotation, Model) and annotation is not Army
    return _partial_model(annotation) if is_filled_in else annotation


@cache
def _partial_model(model: type[Model]) -> type[Model]:
    about = f"{inspect.getdoc(model)} Leave out what the match knows."
    return _optional(f"Partial{model.__name__}", about, model.model_fields, deep=True)
