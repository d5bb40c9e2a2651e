"""Units that come on as one party, perhaps in a transport."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import Field

from umpire.engine.table import Table
from umpire.games.coc.command_dice import CommandFaces, Hand, OrderKind, added, check_total
from umpire.games.coc.orders import check_once
from umpire.games.inputs import ModelCount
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
    """The places that it would take in a transport."""


class DeployingTransport(Model):
    """The transport that units deploy in. It needs no command die of its own."""

    capacity: Annotated[int, Field(ge=0, le=1000)]
    """The places in it."""
    drop_pod: bool = False
    """Whether it is a drop pod."""


def check_party(
    table: Table, units: Sequence[DeployingUnit], available: Sequence[int] | None, transport: DeployingTransport | None
) -> None:
    """Flag whatever keeps these units from deploying together."""
    hand = Hand(table, available) if available is not None else None
    acted: set[str] = set()
    for index, unit in enumerate(units):
        check_total(table, unit.kind, unit.dice, f"/units/{index}/dice")
        check_once(table, acted, unit.name, f"/units/{index}/name")
        if hand:
            hand.spend(unit.dice, f"/units/{index}/dice")
    if transport and (models := sum(unit.models for unit in units)) > transport.capacity:
        text = f"The transport has room for {transport.capacity} models, and there are {models}."
        table.flag(table.ruleset.rule("deploying-in-transports"), "NO_ROOM", text, "/transport/capacity")


def note_party(table: Table, units: Sequence[DeployingUnit], transport: DeployingTransport | None) -> None:
    if len(units) > 1:
        party = ", ".join(f"{unit.name} on the {added(unit.dice)}" for unit in units)
        table.cite(table.ruleset.rule("deploying-together"), f"These deploy together: {party}.")
    if transport:
        text = "The transport comes on with its passengers, and needs no die of its own."
        table.cite(table.ruleset.rule("deploying-in-transports"), text)
