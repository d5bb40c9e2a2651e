"""All that the next event of a match depends on."""

from umpire.matches.state import Fold

Snapshot = Fold
