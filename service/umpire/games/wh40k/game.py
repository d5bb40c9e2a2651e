"""The games that the variants are built on."""

from umpire.engine.game import Game, operations_in

_OPERATIONS = operations_in("umpire.games.wh40k", "umpire.games.armies", "umpire.games.roll")
BASE_GAMES = Game("wh40k", None, _OPERATIONS, "umpire.games.wh40k.match.rules:RULES")
