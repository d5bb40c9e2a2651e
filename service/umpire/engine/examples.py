"""Playing a record's examples."""

from collections.abc import Iterator, Sequence

from umpire.dice.sources import SeededDice
from umpire.engine.comparing import Difference, differences
from umpire.rulebook.record import Example
from umpire.wire.documents import JsonObject


class LeadingFaces:
    """An example's faces for as long as they last, and seeded dice after: other rules may call for other dice."""

    def __init__(self, faces: Sequence[int], seed: str) -> None:
        self._faces = list(faces)
        self._rest = SeededDice(seed)

    def draw(self, count: int, sides: int) -> list[int]:
        drawn, self._faces = [min(face, sides) for face in self._faces[:count]], self._faces[count:]
        return drawn + self._rest.draw(count - len(drawn), sides)


def mismatches(example: Example, receipt: JsonObject) -> Iterator[Difference]:
    """Where a receipt is not what the example says."""
    if example.status != receipt["status"]:
        yield Difference("/status", example.status.value, receipt["status"])
    elif example.outcome is not None:
        yield from differences(example.outcome, receipt["outcome"], "/outcome", partial=True)


def applied(receipt: JsonObject) -> set[str]:
    """The ids of the records that a trail applies."""
    return {step["rule"].partition("/")[2] for step in receipt["trail"] if step["kind"] != "NOT_APPLIED"}
