"""Reading rulings into the trail of a procedure that both games share."""

from umpire.engine.table import Table


def read_out(table: Table, id: str) -> None:
    """Cite a ruling, if this game has it and the trail does not yet."""
    if id in table.ruleset:
        ruling = table.ruleset.ruling(id)
        if not any(step["rule"] == ruling.ref for step in table.trail):
            table.cite(ruling, ruling.summary)
