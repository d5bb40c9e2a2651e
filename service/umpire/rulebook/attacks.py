"""The profile of an attack that a stratagem makes."""

from typing import Annotated

from pydantic import Field

from umpire.dice.notation import DiceText
from umpire.rulebook.record import Id, Kind, LinkTo
from umpire.wire.model import Model


class Attack(Model):
    """An attack that a stratagem makes."""

    hits: DiceText | None = None
    """How many automatic hits it scores."""
    strength: Annotated[int, Field(ge=1, le=10)]
    """Its Strength."""
    ap: Annotated[int, Field(ge=1, le=6)] | None = None
    """Its AP. Null means none."""
    special_rules: Annotated[tuple[Id, ...], LinkTo(Kind.RULE)] = ()
    """The special rules that it has."""
