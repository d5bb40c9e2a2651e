"""Remembering what events changed, so that an undo needs no replay."""

from umpire.matches.board import Board
from umpire.matches.state import Fold, Undoable
from umpire.wire.documents import Json, JsonObject

UNDO_DEPTH = 30


def remember(fold: Fold, before: JsonObject, sequence: int, began: int) -> None:
    changed = dict(_changes(before, fold.board.model_dump(mode="json"), ""))
    fold.history = (*fold.history, Undoable(sequence=sequence, began=began, before=changed))[-UNDO_DEPTH:]


def undoable(fold: Fold) -> list[int]:
    """The events that began an action which can still be taken back, latest first."""
    return [entry.sequence for entry in reversed(fold.history) if entry.sequence == entry.began]


def take_back(fold: Fold, sequence: int) -> None:
    """Put the board back as it was before an event."""
    board = fold.board.model_dump(mode="json")
    while fold.history and fold.history[-1].sequence >= sequence:
        for path, value in fold.history[-1].before.items():
            _put(board, path, value)
        fold.history = fold.history[:-1]
    fold.board = Board.model_validate(board)


def _changes(before: Json, after: Json, at: str) -> list[tuple[str, Json]]:
    if before == after:
        return []
    if isinstance(before, list) and isinstance(after, list) and len(before) == len(after):
        before, after = dict(enumerate(before)), dict(enumerate(after))
    # A player's own input may have any keys, which a path could not hold.
    if at.endswith("/input") or not (isinstance(before, dict) and isinstance(after, dict)):
        return [(at, before)]
    if before.keys() != after.keys():
        return [(at, before)]
    return [change for key in before for change in _changes(before[key], after[key], f"{at}/{key}")]


def _put(document: Json, path: str, value: Json) -> None:
    *steps, last = (int(step) if step.isdigit() else step for step in path.split("/")[1:])
    for step in steps:
        document = document[step]
    document[last] = value
