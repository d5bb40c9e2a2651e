"""Reading the rulings that several procedures rest on."""

from umpire.engine.table import Table
from umpire.games.wh40k.rulings import read_out
from umpire.rulebook.rules import Ruling


def cite_ruling(table: Table, id: str) -> Ruling:
    """Read out a ruling, whose values the caller then plays by."""
    read_out(table, id)
    return table.ruleset.ruling(id)


def refuse_flyer(table: Table, flyer: bool) -> None:
    if flyer:
        text = "The source has no rules for flyers yet, so this cannot be played."
        table.forbid(table.ruleset.ruling("not-in-source"), "NOT_IN_SOURCE", text, "/flyer")


def note_base_table(table: Table) -> None:
    """Say why a base game's table is used, in a variant that means to write its own."""
    if "not-in-source" in table.ruleset:
        text = "The source has not written its own table yet, so the base game's is used."
        table.cite(table.ruleset.ruling("not-in-source"), text)
