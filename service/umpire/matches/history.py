"""Remembering what events changed, so that an undo needs no replay."""

from collections.abc import Iterator
from copy import deepcopy

from umpire.wire.documents import Json, JsonObject
from umpire.wire.model import Model

UNDO_DEPTH = 30

_ABSENT = {"/": "absent"}


class Undoable(Model):
    """What one event changed."""

    sequence: int
    began: int
    """The first event of its action."""
    before: JsonObject
    """The parts of the board that it changed, as they were, by path."""
    aside: bool = False
    """True for a plain roll."""


History = tuple[Undoable, ...]


def remember(
    history: History, before: JsonObject, after: JsonObject, sequence: int, began: int, aside: bool
) -> History:
    """Plain rolls are counted apart, so that nobody can roll a move out of the reach of an undo."""
    entry = Undoable(sequence=sequence, began=began, before=dict(_changes(before, after, "")), aside=aside)
    alike = [each for each in history if each.aside == aside]
    oldest = alike[0] if len(alike) >= UNDO_DEPTH else None
    # A roll from before the oldest move that is kept would take back moves that are forgotten.
    horizon = oldest.sequence if oldest and not aside else 0
    return (*(each for each in history if each is not oldest and each.sequence > horizon), entry)


def undoable(history: History) -> list[int]:
    """The events that began an action which can still be taken back, latest first."""
    return [entry.sequence for entry in reversed(history) if entry.sequence == entry.began]


def take_back(history: History, board: JsonObject, sequence: int) -> History:
    """Put the board back as it was before an event. What is left of the history is returned."""
    while history and history[-1].sequence >= sequence:
        for path, value in history[-1].before.items():
            _put(board, path, deepcopy(value))
        history = history[:-1]
    return history


def _changes(before: Json, after: Json, at: str) -> Iterator[tuple[str, Json]]:
    if isinstance(before, list) and isinstance(after, list) and len(before) == len(after):
        before, after = dict(enumerate(before)), dict(enumerate(after))
    # A player's own input may have any keys, which a path could not hold.
    if at.endswith(("/input", "/paused")) or _ABSENT in (before, after) or not type(before) is type(after) is dict:
        yield at, before
    else:
        for key in before | after:
            if (old := before.get(key, _ABSENT)) != (new := after.get(key, _ABSENT)):
                yield from _changes(old, new, f"{at}/{key}")


def _put(document: Json, path: str, value: Json) -> None:
    *steps, last = (int(step) if step.isdigit() else step for step in path.split("/")[1:])
    for step in steps:
        document = document[step]
    if value == _ABSENT:
        document.pop(last, None)
    else:
        document[last] = value
