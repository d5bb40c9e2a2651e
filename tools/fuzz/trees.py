"""Small changes to parsed JSON, which leave enough of its shape to get past a schema."""

import copy
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from random import Random

from umpire.wire.documents import Json

NUMBERS = (0, 1, -1, 2, 3, 6, 7, 10, 20, 100, 1000, 10_000, 10**6, 0.5, 1e-9, 2**31 - 1, 2**31, 2**53 - 1, 1e308)
TEXTS = ("", " ", "-", "*", "/", "\0", "\n", "\ud800", "²", "٣", "İ", "nan", "{0}", "1000D1000", "9" * 30, "x" * 200)
SHAPES = (None, True, False, [], {}, [[]], [None], [{}], {"": None})

Place = tuple[Json, str | int]


def places(tree: Json) -> Iterator[Place]:
    """Every value below the root, as its parent and its key."""
    keys = tree if isinstance(tree, dict) else range(len(tree)) if isinstance(tree, list) else ()
    for key in keys:
        yield tree, key
        yield from places(tree[key])


class JsonMutator:
    """Changes trees with extreme values, and with what the same field holds in other documents."""

    def __init__(self, documents: Iterable[Json], random: Random, garble: Callable[[str], str]) -> None:
        self._random, self._garble = random, garble
        self._values: dict[str, list[Json]] = defaultdict(list)
        self._objects: dict[str, list[Json]] = defaultdict(list)
        for document in documents:
            for parent, key in places(document):
                if isinstance(key, str):
                    self._values[key].append(parent[key])
                    self._objects[key].append(parent)

    def change(self, tree: Json) -> None:
        """Change one value, or a few. Two go together more often in a fault than by chance."""
        for _ in range(self._random.choice((1, 1, 2, 4))):
            if found := list(places(tree)):
                self._change_at(*self._random.choice(found))

    def _change_at(self, parent: Json, key: str | int) -> None:
        pick, luck = self._random.choice, self._random.random()
        if luck < 0.08:
            del parent[key]
        elif luck < 0.14:
            parent[key] = copy.deepcopy(pick(pick((SHAPES, NUMBERS, TEXTS))))
        elif luck < 0.35 and isinstance(parent, list):
            parent[:0] = [copy.deepcopy(parent[key]) for _ in range(pick((1, 1, 1, 9, 60)))]
        elif luck < 0.35 and key in self._objects:
            name, value = pick(list(pick(self._objects[key]).items()))
            parent[name] = copy.deepcopy(value)
        elif key in self._values and (luck < 0.6 or isinstance(parent[key], dict | list)):
            parent[key] = copy.deepcopy(pick(self._values[key]))
        else:
            parent[key] = self._like(parent[key])

    def _like(self, value: Json) -> Json:
        pick = self._random.choice
        if isinstance(value, bool):
            return not value
        if isinstance(value, int | float):
            return pick((pick(NUMBERS), pick(NUMBERS), value + 1, value - 1))
        if isinstance(value, str):
            return pick((pick(TEXTS), str(pick(NUMBERS)), self._garble(value), self._garble(value)))
        return value
