"""Chain of Command 40k."""

from umpire.engine.game import Game, operations_in

CHAIN_OF_COMMAND = Game("coc", "coc-40k", operations_in("umpire.games.coc"), "umpire.games.coc.match.rules:RULES")
