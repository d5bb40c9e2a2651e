"""Plays a request and answers it, both as JSON. REST, GraphQL, the command line and Python all call this."""

from collections.abc import Iterable

from umpire.engine import odds, receipt
from umpire.engine.documents import OddsRequest, ResolveRequest
from umpire.engine.game import Game
from umpire.engine.operation import AnyOperation
from umpire.rulebook.library import Library
from umpire.rulebook.ruleset import Ruleset
from umpire.wire.documents import Json, JsonObject
from umpire.wire.errors import NotFound, did_you_mean, quoted


class Referee:
    def __init__(self, library: Library, games: Iterable[Game]) -> None:
        self.library = library
        self.games = tuple(games)
        operations = [operation for game in self.games for operation in game.operations]
        self.operations = {each.name: each for each in sorted(operations, key=lambda each: each.name)}

    def game(self, ruleset: Ruleset) -> Game:
        return self.game_named(next((game.name for game in self.games if game.ruleset in ruleset.lineage), None))

    def game_named(self, name: str | None) -> Game:
        """With None, the game of the rulesets that no other takes."""
        return next(game for game in self.games if game.name == name or name is game.ruleset is None)

    def offered(self, ruleset: Ruleset) -> list[AnyOperation]:
        return [each for each in self.operations.values() if each.offered_by(ruleset)]

    def operation(self, name: str, ruleset: Ruleset | None = None) -> AnyOperation:
        found = self.operations.get(name)
        if found is None:
            hint = did_you_mean(name, self.operations)
            raise NotFound("UNKNOWN_OPERATION", f"There is no operation {quoted(name)}.{hint}")
        if ruleset and not found.offered_by(ruleset):
            others = ", ".join(dict.fromkeys(each.id for each in self.library.rulesets if found.offered_by(each)))
            raise NotFound("OPERATION_NOT_OFFERED", f"{ruleset.id} does not offer {name}. Try {others}.")
        return found

    def resolve(self, name: str, body: Json) -> JsonObject:
        """Play a ResolveRequest, and answer with a Resolution."""
        self.operation(name)
        request = ResolveRequest.read(body)
        ruleset = self.library.ruleset(request.ruleset)
        return receipt.resolve(self.operation(name, ruleset), ruleset, request.input, request.dice)

    def odds(self, name: str, body: Json) -> JsonObject:
        """Count an OddsRequest, and answer with Odds."""
        if not self.operation(name).rolls:
            raise NotFound("NO_ODDS", f"{name} rolls no dice, so it has no odds.")
        request = OddsRequest.read(body)
        ruleset = self.library.ruleset(request.ruleset)
        return odds.odds(self.operation(name, ruleset), ruleset, request.input)
