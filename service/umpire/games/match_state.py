"""The state of a match as the API publishes it: one shape, in which the part of any other game is null."""

from umpire.games.coc.match.state import CocBoard, CocSide
from umpire.games.mayhem.match.state import MayhemBoard, MayhemSide
from umpire.games.wh40k.match.state import ArmyBoard, ArmySide
from umpire.matches.state import MatchView


class MatchSide(ArmySide):
    """One player's side."""

    mayhem: MayhemSide | None = None
    """What they have in Mayhem 40k."""
    coc: CocSide | None = None
    """What they have in Chain of Command 40k."""


class MatchState(MatchView, ArmyBoard[MatchSide]):
    """A match as one seat, or a spectator, may see it."""

    mayhem: MayhemBoard | None = None
    """The state of a game of Mayhem 40k."""
    coc: CocBoard | None = None
    """The state of a game of Chain of Command 40k."""
