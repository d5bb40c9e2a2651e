"""Units that come on as one party, perhaps in a transport."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import Field

from umpire.engine.table import Table
from umpire.games.coc.command_dice import CommandFaces, CommandRoll, as_sum, check_total
from umpire.games.coc.orders import check_once
from umpire.games.effects import Effects
from umpire.games.inputs import ModelCount, MovementTypes, SpecialRules, needs
from umpire.games.wh40k.rank import OrderKind, Rank
from umpire.games.wh40k.transports import Passengers, places_taken
from umpire.wire.model import Model, Name


class DeployingUnit(Model):
    """A unit or a leader that deploys."""

    name: Name
    """Its name."""
    kind: OrderKind
    """What it is activated as."""
    dice: CommandFaces
    """The command dice that it spends."""
    models: ModelCount = 1
    """How many models it has. Each takes one place in a transport, unless its rules make it bulky."""
    special_rules: Annotated[SpecialRules, needs("bulky")] = ()
    """Its special rules, such as Bulky."""
    movement_types: Annotated[MovementTypes, needs("bulky")] = ()
    """Its movement types, which can make it bulky."""

    @property
    def rank(self) -> Rank:
        return Rank(self.kind)

    def as_passengers(self) -> Passengers:
        return Passengers(**{field: value for field, value in self if field in Passengers.model_fields})


class DeployingTransport(Model):
    """The transport that units deploy in. It needs no command die of its own."""

    capacity: Annotated[int, Field(ge=0, le=1000)]
    """The places in it."""
    drop_pod: bool = False
    """Whether it is a drop pod."""


def check_together(
    effects: Effects,
    units: Sequence[DeployingUnit],
    available: Sequence[int] | None,
    transport: DeployingTransport | None,
) -> None:
    """Flag whatever keeps these units from deploying together."""
    table = effects.table
    roll = CommandRoll(table, available) if available is not None else None
    acted: set[str] = set()
    for index, unit in enumerate(units):
        check_total(table, unit.rank, unit.dice, f"/units/{index}/dice")
        check_once(table, acted, unit.name, f"/units/{index}/name")
        if roll:
            roll.spend(unit.dice, f"/units/{index}/dice")
    if transport is None:
        return
    places = sum(places_taken(effects, unit.as_passengers()) for unit in units)
    if places > transport.capacity:
        text = f"The transport has room for {transport.capacity} models, and these take the places of {places}."
        table.flag(table.ruleset.rule("deploying-in-transports"), "NO_ROOM", text, "/transport/capacity")


def note_together(table: Table, units: Sequence[DeployingUnit], transport: DeployingTransport | None) -> None:
    if len(units) > 1:
        party = ", ".join(f"{unit.name} on the {as_sum(unit.dice)}" for unit in units)
        table.cite(table.ruleset.rule("deploying-together"), f"These deploy together: {party}.")
    if transport:
        text = "The transport comes on with its passengers, and needs no die of its own."
        table.cite(table.ruleset.rule("deploying-in-transports"), text)
