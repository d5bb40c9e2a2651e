"""The dice of a match, and the commitment to its seed."""

import hashlib
import hmac
from collections.abc import Sequence

from umpire.dice.sources import Dice, SeededDice, TableDice
from umpire.wire.documents import Json, digest


def commitment(seed: str) -> str:
    return "sha256:" + hashlib.sha256(seed.encode()).hexdigest()


def event_dice(seed: str, previous: str, player: str, operation: str, input: Json) -> Dice:
    """A stream for this one request at this one place in the log.

    No stream is used for two events, so an undo deals no die that was seen. Nor do two requests share one, so how one
    is refused says nothing of the dice that another would get. The players' entropy comes in through `previous`.
    """
    request = {"previous": previous, "player": player, "operation": operation, "input": input}
    return SeededDice(f"{seed}:{digest(request)}")


def salt(seed: str, previous: str) -> str:
    """What keeps a secret from being guessed from its digest. Revealing it tells nothing of the seed."""
    return hmac.new(seed.encode(), f"salt:{previous}".encode(), "sha256").hexdigest()


class ResumedDice:
    """The faces that are already in the log, and then new ones."""

    def __init__(self, logged: Sequence[int], new: Dice) -> None:
        self._logged = TableDice(logged)
        self._new = new

    def draw(self, count: int, sides: int) -> list[int]:
        faces = self._logged.draw(count, sides)
        return faces + self._new.draw(count - len(faces), sides)
