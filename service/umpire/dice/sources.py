"""Where faces come from: a seed, or the table."""

import hmac
import secrets
import struct
from collections.abc import Iterator, Sequence
from itertools import count as numbers
from typing import Protocol

_WORDS = 2**16
_BLOCK = struct.Struct(">16H")


class Dice(Protocol):
    def draw(self, count: int, sides: int) -> list[int]:
        """The next `count` faces, or fewer when the dice from the table run out."""


class ImpossibleFace(ValueError):
    """A face from the table that the die being thrown does not have. `index` counts from 0."""

    def __init__(self, index: int, face: int, sides: int) -> None:
        super().__init__(f"A D{sides} cannot show {face}.")
        self.index, self.face, self.sides = index, face, sides


class SeededDice:
    """The same faces in any language: HMAC-SHA256 of a counter under the seed, read as 16-bit words."""

    def __init__(self, seed: str) -> None:
        self._words = _words(seed.encode())

    def draw(self, count: int, sides: int) -> list[int]:
        if not 1 <= sides <= _WORDS:
            raise ValueError(f"A seeded die has 1 to {_WORDS} sides, not {sides}.")
        # Words from here up would favour the low faces.
        unfair = _WORDS - _WORDS % sides
        faces: list[int] = []
        while len(faces) < count:
            if (word := next(self._words)) < unfair:
                faces.append(word % sides + 1)
        return faces


class TableDice:
    """Faces that the players rolled, handed out in order."""

    def __init__(self, faces: Sequence[int]) -> None:
        self._faces = faces
        self._used = 0

    def draw(self, count: int, sides: int) -> list[int]:
        faces = list(self._faces[self._used : self._used + count])
        for index, face in enumerate(faces, self._used):
            if not 1 <= face <= sides:
                raise ImpossibleFace(index, face, sides)
        self._used += len(faces)
        return faces


def new_seed() -> str:
    """A seed that nobody can guess."""
    return secrets.token_hex(32)


def _words(key: bytes) -> Iterator[int]:
    for block in numbers():
        yield from _BLOCK.unpack(hmac.digest(key, b"%d" % block, "sha256"))
