"""Mayhem 40k."""

from umpire.engine.game import Game, operations_in

MAYHEM = Game("mayhem", "mayhem-40k", operations_in("umpire.games.mayhem"), "umpire.games.mayhem.match.rules:RULES")
