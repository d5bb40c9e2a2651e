"""What the generated pages of the docs share."""

from collections.abc import Iterable, Sequence
from functools import cache

from umpire.facade import load_referee
from umpire.rulebook.record import Record
from umpire.rulebook.ruleset import Ruleset

GENERATED = "<!-- Written by `make generate`. -->"

referee = cache(load_referee)


def newest_rulesets() -> list[Ruleset]:
    """The variants, then their bases."""
    return [referee().library.ruleset(id) for id in ("mayhem-40k", "coc-40k", "coc", "wh40k-5e", "wh40k-7e")]


def own_records(ruleset: Ruleset) -> list[Record]:
    return [record for record in ruleset.records.values() if record.ref.startswith(f"{ruleset.id}/")]


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = ["| " + " | ".join(cell.strip().replace("|", r"\|") for cell in row) + " |" for row in (headings, *rows)]
    return "\n".join([lines[0], "|---" * len(headings) + "|", *lines[1:]])
