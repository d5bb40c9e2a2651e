"""The two players, and the dice-off between them."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import AfterValidator, Field

from umpire.engine.table import Table
from umpire.rulebook.record import Record
from umpire.wire.errors import did_you_mean, quoted
from umpire.wire.model import Name, invalid


def check_different(names: Sequence[str], *below: str) -> None:
    if names[0].strip() == names[1].strip():
        raise invalid("DUPLICATE_PLAYER", f"Both players are called {quoted(names[0])}.", 1, *below)


def check_known(name: str, names: Sequence[str], *below: str | int) -> None:
    if name not in names:
        raise invalid("UNKNOWN_PLAYER", f"No player is called {quoted(name)}.{did_you_mean(name, names)}", *below)


def _different(names: tuple[str, ...]) -> tuple[str, ...]:
    check_different(names)
    return names


TwoPlayers = Annotated[tuple[Name, ...], Field(min_length=2, max_length=2), AfterValidator(_different)]


def other(name: str, names: Sequence[str]) -> str:
    return names[1] if name == names[0] else names[0]


def dice_off(table: Table, record: Record, names: Sequence[str], purpose: str) -> str:
    return table.dice_off(record, table.ruleset.ruling("dice-off-ties"), names, purpose)
