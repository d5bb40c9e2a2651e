"""A game is one object: its operations, and the rules of its matches."""

import importlib
import pkgutil
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from umpire.engine.operation import AnyOperation, Operation


@dataclass(frozen=True, eq=False)
class Game:
    name: str
    """The key of its own part of a match's state."""
    ruleset: str | None
    """The id of the ruleset that all of its rulesets extend. With None it takes those that no other game does."""
    operations: frozenset[AnyOperation]
    match: str
    """Where its `MatchRules` are, as `module:name`. They are imported when a match first needs them."""

    @cached_property
    def match_rules(self) -> Any:
        return pkgutil.resolve_name(self.match)


def operations_in(*names: str) -> frozenset[AnyOperation]:
    """Those that some modules or packages declare, so that an operation needs no other registration."""
    values = (value for name in names for value in _values_in(name))
    return frozenset(value for value in values if isinstance(value, Operation))


def _values_in(name: str) -> Iterator[object]:
    module = importlib.import_module(name)
    yield from vars(module).values()
    for found in pkgutil.iter_modules(getattr(module, "__path__", ())):
        if found.name not in ("game", "match"):
            yield from _values_in(f"{name}.{found.name}")
