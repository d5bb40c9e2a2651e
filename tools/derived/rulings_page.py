"""docs/rulings.md, from the data."""

from tools.pages import GENERATED, newest_rulesets, own_records, table
from umpire.rulebook.rules import Ruling

INTRODUCTION = """\
Both sources are drafts. Wherever one leaves a question open, or gives it two answers, there is a ruling: a
record that the API serves and that trails cite. A worked example outranks the prose, and a specific sentence outranks a
general one. A club can overrule any ruling's values with a [house rule](house-rules.md)."""


def files() -> dict[str, str]:
    parts = ["# Rulings", GENERATED, INTRODUCTION]
    for ruleset in newest_rulesets():
        if rulings := [record for record in own_records(ruleset) if isinstance(record, Ruling)]:
            parts += [f"## {ruleset.manifest.name}", table(("Id", "Question", "Ruling", "Why"), map(_row, rulings))]
    return {"docs/rulings.md": "\n\n".join(parts) + "\n"}


def _row(ruling: Ruling) -> tuple[str, ...]:
    values = {**ruling.numbers, **{name: str(on).lower() for name, on in ruling.switches.items()}, **ruling.rolls}
    answer = " ".join([ruling.summary, *(f"`{name}: {value}`" for name, value in values.items())])
    return f"`{ruling.id}`", ruling.question, answer, ruling.reason
