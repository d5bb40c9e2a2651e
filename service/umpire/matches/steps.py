"""The steps of a guided match. A game lists its own, and each move says which of them allow it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple


@dataclass(frozen=True, eq=False)
class Step:
    """Where a step has parts that allow different moves, each part is a `Step` with the same id."""

    id: str
    name: str
    next: str | None
    """The name of the step that follows."""
    rule: str
    """The id of the record under which a move of another step is refused."""


class CurrentStep(NamedTuple):
    """A game works this out from the board, so an undo or a correction needs no care."""

    step: Step
    text: str
    players: Sequence[str]
    next: str | None = None
    """What follows, if that is not the step's usual `next`."""
    asks_for_result: bool = False
    """True if the players are to agree on how the match ends."""
