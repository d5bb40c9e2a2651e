"""Varying an input at random, within what its JSON Schema describes."""

import re
from collections.abc import Iterable, Sequence
from typing import TypeVar

from umpire.dice.sources import SeededDice
from umpire.rulebook.manifest import LISTS
from umpire.rulebook.ruleset import Ruleset
from umpire.wire.documents import Json, JsonObject
from umpire.wire.schemas import resolved

T = TypeVar("T")

_DIGITS = re.compile(r"\d+")
_STEPS = (-3, -2, -1, -1, 1, 1, 2, 3, 6)
_SMALL = 12


class SeededChoices:
    """Choices from the receipts' own seeded dice, so they are the same on every machine and every Python."""

    def __init__(self, seed: str) -> None:
        self._dice = SeededDice(seed)

    def below(self, bound: int) -> int:
        return self._dice.draw(1, bound)[0] - 1

    def one_in(self, odds: int) -> bool:
        return self.below(odds) == 0

    def pick(self, options: Sequence[T]) -> T:
        return options[self.below(len(options))]


class Variations:
    """Changes inputs a field at a time. What it makes need not be valid: the operation is the judge of that."""

    def __init__(self, schema: JsonObject, ruleset: Ruleset, inputs: Iterable[JsonObject]) -> None:
        self._schema = schema
        self._definitions = schema.get("$defs", {})
        self._ruleset = ruleset
        self._seen: dict[str, list[Json]] = {}
        for each in inputs:
            self._remember("", each)

    def varied(self, input: JsonObject, choose: SeededChoices) -> JsonObject:
        for _ in range(1 + choose.below(3)):
            input = self._changed_object(self._schema, input, choose)
        return input

    def _remember(self, name: str, value: Json) -> None:
        """Free text cannot be made up, so it is borrowed from other examples' fields of the same name."""
        if isinstance(value, list):
            for item in value:
                self._remember(name, item)
        elif value is not None and value not in self._seen.setdefault(name, []):
            self._seen[name].append(value)
            for key, item in value.items() if isinstance(value, dict) else ():
                self._remember(key, item)

    def _changed(self, name: str, schema: JsonObject, value: Json, choose: SeededChoices) -> Json:
        schema = resolved(schema, self._definitions)
        if isinstance(value, list) and "items" in schema:
            return self._changed_list(name, schema["items"], value, choose)
        if isinstance(value, dict) and "properties" in schema and not choose.one_in(5):
            return self._changed_object(schema, value, choose)
        if isinstance(value, bool):
            return not value
        if isinstance(value, int | float) and "enum" not in schema and not choose.one_in(3):
            moved = value + choose.pick(_STEPS) * _step_size(value)
            return max(schema.get("minimum", moved), min(moved, schema.get("maximum", moved)))
        if isinstance(value, str) and "enum" not in schema and _DIGITS.search(value) and choose.one_in(2):
            number = choose.pick(list(_DIGITS.finditer(value)))
            return f"{value[: number.start()]}{max(1, int(number[0]) + choose.pick(_STEPS))}{value[number.end() :]}"
        return self._fresh(name, schema, choose)

    def _changed_object(self, schema: JsonObject, value: JsonObject, choose: SeededChoices) -> JsonObject:
        # A conformance suite has no player to ask.
        names = [name for name in schema.get("properties", ()) if name != "ask"]
        if not names:
            return value
        name = choose.pick([*names, *(name for name in names if name in value)])
        field = schema["properties"][name]
        if name not in value:
            return value | {name: self._fresh(name, field, choose)}
        if name not in schema.get("required", ()) and choose.one_in(6):
            return {key: item for key, item in value.items() if key != name}
        return value | {name: self._changed(name, field, value[name], choose)}

    def _changed_list(self, name: str, schema: JsonObject, items: list[Json], choose: SeededChoices) -> list[Json]:
        if not items or choose.one_in(4):
            return [*items, self._fresh(name, schema, choose)]
        index = choose.below(len(items))
        instead = [] if choose.one_in(4) else [self._changed(name, schema, items[index], choose)]
        return [*items[:index], *instead, *items[index + 1 :]]

    def _fresh(self, name: str, schema: JsonObject, choose: SeededChoices) -> Json:
        schema = resolved(schema, self._definitions)
        kind, seen = schema.get("type"), self._seen.get(name)
        if options := schema.get("enum") or self._ids(schema):
            return choose.pick(options)
        if kind == "boolean":
            return not schema.get("default") if schema.get("default") is not None else choose.one_in(2)
        if kind == "array":
            return [self._fresh(name, schema["items"], choose) for _ in range(schema.get("minItems") or 1)]
        if seen and (kind == "string" or choose.one_in(2)):
            return choose.pick(seen)
        if kind in ("integer", "number"):
            lowest = int(max(schema.get("minimum", 0), -_SMALL // 4))
            return lowest + choose.below(int(min(schema.get("maximum", lowest + _SMALL) - lowest, _SMALL)) + 1)
        if kind == "object":
            return {each: self._fresh(each, schema["properties"][each], choose) for each in schema.get("required", ())}
        return name

    def _ids(self, schema: JsonObject) -> list[str]:
        listed = re.sub(r"-(.)", lambda found: found[1].upper(), schema.get("x-records", ""))
        return [record.id for record in self._ruleset.all(LISTS[listed][1])] if listed in LISTS else []


def _step_size(value: float) -> int:
    """Points come in fifties, and bids have to."""
    return 50 if value >= 100 and value % 50 == 0 else 1
