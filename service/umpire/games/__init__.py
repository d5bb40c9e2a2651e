"""The games. Each has a folder with its operations, its `match` rules, and the `game` object that holds them."""

from umpire.engine.game import Game


def games() -> tuple[Game, ...]:
    # Imported here, since every module below imports this one.
    from umpire.games.coc.game import CHAIN_OF_COMMAND
    from umpire.games.mayhem.game import MAYHEM
    from umpire.games.wh40k.game import BASE_GAMES

    return MAYHEM, CHAIN_OF_COMMAND, BASE_GAMES
