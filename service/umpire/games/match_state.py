"""The state of a match as the API publishes it."""

from umpire.matches.state import MatchState

__all__ = ["MatchState"]
