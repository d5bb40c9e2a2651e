"""What a seat can send to each move of a match."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from typing import cast

from pydantic import create_model

from umpire.engine.referee import Referee
from umpire.matches import agreements, dues
from umpire.matches.move import Move, Play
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
    inputs: tuple[type[Model], ...]
    outcome: type[Model] | None
    """The outcome in its event's resolution. None if it plays no operation."""

    @classmethod
    def of(cls, moves: Iterable[Move]) -> "MoveSchema":
        first, *_ = moves = list(moves)
        models = dict.fromkeys(model for move in moves for model in move.models)
        widest = (each for each in models if not any(each in other.__mro__[1:] for other in models))
        return cls(first.name, first.description, tuple(widest), first.operation.outcome if first.operation else None)

    @cached_property
    def input(self) -> type[Model]:
        """Every field that a seat can send. The match fills in many, at any depth, so a seat may leave any out."""
        return cast(type[Model], create_model("Input", __base__=self.inputs))


@cache
def declared(referee: Referee) -> dict[str, MoveSchema]:
    """Every move of every game, by name."""
    own = [move for game in referee.games for move in game.match_rules.moves]
    moves = [*agreements.MOVES, dues.SKIP, *own, *map(Play, referee.operations.values())]
    names = sorted({move.name for move in moves})
    return {name: MoveSchema.of(move for move in moves if move.name == name) for name in names}


@cache
def operations(referee: Referee, ruleset: Ruleset) -> dict[str, JsonObject]:
    """Each MatchOperation of one ruleset, by name."""
    found = {}
    for name, move in moves_of(referee, ruleset).items():
        schema = MoveSchema.of([move]).input.model_json_schema()
        schema.pop("required", None)
        found[name] = MatchOperation(name=name, description=move.description, input_schema=schema).as_json()
    return found
