"""docs/operations.md, from the operations' declarations."""

from tools.pages import GENERATED, newest_rulesets, referee, table

INTRODUCTION = """\
`umpire operations NAME` shows the input of one. The [OpenAPI document](../openapi) and the [schemas](../schema) have
every field of every input and outcome. [Resolving and receipts](resolving.md) says how to call them."""


def files() -> dict[str, str]:
    variants = newest_rulesets()[:2]
    groups: dict[str, list[tuple[str, str, str]]] = {"Both games": [], **{each.manifest.name: [] for each in variants}}
    for operation in referee().operations.values():
        games = [each.manifest.name for each in variants if operation.offered_by(each)]
        row = (f"`{operation.name}`", operation.summary, "Yes" if operation.rolls else "")
        groups[games[0] if len(games) == 1 else "Both games"].append(row)
    parts = ["# Operations", GENERATED, INTRODUCTION]
    for title, rows in groups.items():
        parts += [f"## {title}", table(("Operation", "What it does", "Odds"), rows)]
    return {"docs/operations.md": "\n\n".join(parts) + "\n"}
