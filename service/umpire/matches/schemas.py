"""The JSON Schema of what a seat can send to each operation of a match."""

from dataclasses import dataclass
from functools import cache

from pydantic import create_model

from umpire.engine.referee import Referee
from umpire.matches.parts import PARTS
from umpire.matches.rules import moves_of
from umpire.matches.state import MatchOperation
from umpire.rulebook.ruleset import Ruleset
from umpire.wire.documents import JsonObject
from umpire.wire.model import Model


@dataclass(frozen=True)
class MoveSchema:
    """What a move takes and gives, in whichever game has it."""

    name: str
    description: str
    input: type[Model]
    """Every field that a seat can send. The match fills in many, at any depth, so a seat may leave any out."""
    outcome: type[Model] | None
    """The outcome in its event's resolution. None if it plays no operation."""


@cache
def declared(referee: Referee) -> dict[str, MoveSchema]:
    """Every move of every game, by name."""
    found = {}
    for ruleset in referee.library.rulesets:
        for move in moves_of(referee, ruleset).values():
            if move.name not in found or move.name in PARTS:
                operation = referee.operations.get(move.played)
                model: type[Model] = create_model("Input", __base__=tuple(move.models(referee)))
                description = operation.description if operation and not move.plays else move.description
                if move.name not in found or len(model.model_fields) > len(found[move.name].input.model_fields):
                    found[move.name] = MoveSchema(move.name, description, model, operation and operation.outcome)
    return dict(sorted(found.items()))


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
