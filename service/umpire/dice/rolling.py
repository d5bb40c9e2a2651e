"""Rolling an expression throw by throw, and saying what each throw did."""

from collections import Counter, deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from umpire.dice.expression import Arithmetic, Drop, Expression, Negative, Pool, Reroll, dice_name


@dataclass(slots=True)
class Thrown:
    """One throw, and what became of the dice before the next."""

    dice: str
    """This throw's dice, as "3D6" or "D3"."""
    sides: int
    """As thrown: 6 for a D3, and for a D66 of two dice."""
    reroll: bool
    halved: bool
    faces: tuple[int, ...]
    scores: tuple[int, ...]
    """The faces, halved for a D3, and read in pairs for a D66 of two dice."""
    kept: tuple[int, ...]
    """The scores of the whole term that count so far."""
    needed: int | None
    """The score that is a success, on the last throw of a count of successes."""
    total: int | None
    """The term's value, on its last throw."""
    rerolled: tuple[int, ...] = ()
    """Indexes into this throw of the dice that the next throw replaces."""
    dropped: tuple[int, ...] = ()
    """Indexes into this throw of the dice dropped so far."""
    rerolled_earlier: tuple[int, ...] = ()
    """Scores from the term's earlier throws that the next throw replaces."""
    dropped_earlier: tuple[int, ...] = ()
    """Scores from the term's earlier throws that are dropped now."""

    @property
    def paired(self) -> bool:
        """Whether each two faces are read as tens and units."""
        return len(self.faces) > len(self.scores)

    def scores_at(self, indexes: Sequence[int]) -> list[int]:
        """The scores of the dice that some indexes into `faces` stand for."""
        if not indexes:
            return []
        each = len(self.faces) // len(self.scores)
        return [self.scores[index // each] for index in indexes[::each]]


class Thrower(Protocol):
    """Throws the dice, and hears of each throw once, before the next."""

    def throw(self, count: int, sides: int, reroll: bool) -> list[int]: ...

    def report(self, event: Thrown) -> None: ...


class _Die(NamedTuple):
    throw: int
    place: int
    score: int


def roll(expression: Expression, thrower: Thrower) -> int:
    """Roll the expression's dice from left to right, and return its total."""
    match expression:
        case Pool():
            return _roll_pool(expression, thrower)
        case Negative(operand):
            return -roll(operand, thrower)
        case Arithmetic(left, _, right):
            return expression.apply(roll(left, thrower), roll(right, thrower))
    return expression.minimum


def _roll_pool(pool: Pool, thrower: Thrower) -> int:
    halved = pool.sides == 3
    sides = 6 if halved or pool.tens_and_units else pool.sides
    if not pool.modifiers:
        return _roll_once(pool, thrower, sides)
    modifiers = deque(pool.modifiers)
    kept: list[_Die] = []
    throw, count = 0, pool.count
    while True:
        faces = tuple(thrower.throw(count * pool.faces_each, sides, throw > 0))
        scores = _scores(pool, faces)
        kept += (_Die(throw, place, score) for place, score in enumerate(scores))
        kept, dropped, again = _modify(kept, modifiers)
        total = None if again else sum(pool.worth(die.score) for die in kept)
        event = Thrown(
            dice=dice_name(count, pool.sides),
            sides=sides,
            reroll=throw > 0,
            halved=halved,
            faces=faces,
            scores=scores,
            rerolled=_face_indexes(pool, again, throw),
            dropped=_face_indexes(pool, dropped, throw),
            rerolled_earlier=tuple(die.score for die in again if die.throw < throw),
            dropped_earlier=tuple(die.score for die in dropped if die.throw < throw),
            kept=tuple(die.score for die in kept),
            needed=None if again else pool.needed,
            total=total,
        )
        thrower.report(event)
        if total is not None:
            return total
        throw, count = throw + 1, len(again)


def _roll_once(pool: Pool, thrower: Thrower, sides: int) -> int:
    """Most rolls drop and re-roll nothing, and so need not follow each die."""
    faces = tuple(thrower.throw(pool.count * pool.faces_each, sides, False))
    scores = _scores(pool, faces)
    total = sum(scores if pool.needed is None else map(pool.worth, scores))
    name = dice_name(pool.count, pool.sides)
    thrower.report(Thrown(name, sides, False, pool.sides == 3, faces, scores, scores, pool.needed, total))
    return total


def _scores(pool: Pool, faces: tuple[int, ...]) -> tuple[int, ...]:
    if pool.tens_and_units:
        return tuple(10 * tens + units for tens, units in zip(faces[::2], faces[1::2], strict=True))
    return tuple((face + 1) // 2 for face in faces) if pool.sides == 3 else faces


def _face_indexes(pool: Pool, dice: list[_Die], throw: int) -> tuple[int, ...]:
    each = pool.faces_each
    return tuple(die.place * each + offset for die in dice if die.throw == throw for offset in range(each))


def _modify(dice: list[_Die], modifiers: deque[Reroll | Drop]) -> tuple[list[_Die], list[_Die], list[_Die]]:
    """Use up modifiers until one calls for a throw. Return the dice kept, dropped and to roll again."""
    dropped: list[_Die] = []
    again: list[_Die] = []
    while modifiers and not again:
        modifier = modifiers.popleft()
        if isinstance(modifier, Reroll):
            again = [die for die in dice if die.throw == 0 and die.score in modifier.scores]
        else:
            # Of equal dice the last thrown goes, which spares those that may still be re-rolled.
            last_first = reversed(dice)
            dropped += sorted(last_first, key=lambda die: die.score, reverse=modifier.highest)[: modifier.count]
        gone = {*dropped, *again}
        dice = [die for die in dice if die not in gone]
    return dice, sorted(dropped), again


def describe(event: Thrown) -> str:
    """A clause to read aloud, such as "rolled 2, 6, 4 and dropped the 2"."""
    text = f"{'re-rolled' if event.reroll else 'rolled'} {listed(event.faces)}"
    converted = event.halved or event.paired
    if converted:
        text += f", {'halved to' if event.halved else 'read as'} {listed(event.scores)}"
    again = [*event.rerolled_earlier, *event.scores_at(event.rerolled)]
    if dropped := [*event.dropped_earlier, *event.scores_at(event.dropped)]:
        text += f"{',' if converted else ''} and dropped {_named(dropped, [*event.kept, *again])}"
    if again:
        return f"{text}; {_named(again, event.kept)} {'is' if len(again) == 1 else 'are'} rolled again"
    if event.reroll and event.kept != event.scores:
        text += f", leaving {listed(event.kept)}"
    return text if event.needed is None else f"{text}: {_successes(event)} {event.needed}+"


def listed(scores: Iterable[int]) -> str:
    return ", ".join(map(str, scores))


def _named(scores: Sequence[int], kept: Sequence[int]) -> str:
    """Dice by their scores: "the 1s and the 2", or "one 2" if another 2 stays."""
    names = [
        f"{'the' if score not in kept else 'one' if count == 1 else f'{count} of the'} {score}{'s' * (count > 1)}"
        for score, count in sorted(Counter(scores).items())
    ]
    return " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))


def _successes(event: Thrown) -> str:
    if len(event.kept) == 1:
        return f"the {event.kept[0]} {'makes' if event.total else 'misses'} the"
    those = "those left" if (event.dropped and not event.reroll) else "them"
    return f"{event.total or 'none'} of {those} {'are' if (event.total or 0) > 1 else 'is'}"
