"""The JSON Schema of what a seat can send to each operation of a match."""

from functools import cache

from pydantic import create_model

from umpire.engine.referee import Referee
from umpire.matches.rules import moves_of
from umpire.matches.state import MatchOperation
from umpire.rulebook.ruleset import Ruleset
from umpire.wire.documents import JsonObject
from umpire.wire.model import Model


@cache
def operations(referee: Referee, ruleset: Ruleset) -> dict[str, JsonObject]:
    found = {}
    for move in moves_of(referee, ruleset).values():
        operation = referee.operations.get(move.name)
        model: type[Model] = create_model("Input", __base__=tuple(move.models(referee)))
        schema = model.model_json_schema()
        schema.pop("required", None)
        description = operation.description if operation else move.description
        found[move.name] = MatchOperation(name=move.name, description=description, input_schema=schema).as_json()
    return found
