"""Where two JSON documents differ, put as a reader would put it: an item added to a list is one change."""

from collections.abc import Iterator
from dataclasses import dataclass

from umpire.engine.comparing import shown
from umpire.wire.documents import Json
from umpire.wire.errors import pointer


@dataclass(frozen=True)
class Change:
    pointer: str
    before: Json
    after: Json

    @property
    def words(self) -> str:
        """What follows the field's name in a sentence."""
        if isinstance(self.before, list) and isinstance(self.after, list):
            gained = [shown(item) for item in self.after if item not in self.before]
            lost = [shown(item) for item in self.before if item not in self.after]
            parts = [f"{verb} {', '.join(items)}" for verb, items in (("gains", gained), ("loses", lost)) if items]
            if parts:
                return " and ".join(parts)
        return f"is {shown(self.after)}, not {shown(self.before)}"


def changes(before: Json, after: Json, at: str = "") -> Iterator[Change]:
    """A field that one side lacks counts as null."""
    if isinstance(before, dict) and isinstance(after, dict):
        for key in before | after:
            yield from changes(before.get(key), after.get(key), at + pointer(key))
    elif isinstance(before, list) and isinstance(after, list) and _match_by_index(before, after):
        for index, (old, new) in enumerate(zip(before, after, strict=True)):
            yield from changes(old, new, f"{at}/{index}")
    elif before != after:
        yield Change(at, before, after)


def _match_by_index(before: list[Json], after: list[Json]) -> bool:
    return len(before) == len(after) and all(isinstance(item, dict) for item in (*before, *after))
