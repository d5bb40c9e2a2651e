"""A comparison as a spreadsheet."""

import csv
import io
import re

from umpire.wire.documents import Json, JsonObject

_SIDES = ("attackers", "targets")
_FIGURES = (
    *("casualties", "pointsDestroyed", "pointsPer100", "destroyChance", "wounds", "shots", "shock"),
    *("attackerCasualties", "pointsLost", "winChance", "notApplied", "reason"),
)
_TERMINAL_CONTROLS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]")
_FORMULA_SIGNS = tuple("=+-@\uff1d\uff0b\uff0d\uff20")


def as_csv(comparison: JsonObject) -> str:
    """One row for each cell, under a row of headings."""
    attackers, targets = ({unit["unitId"]: unit["name"] for unit in comparison[side]} for side in _SIDES)
    sheet = io.StringIO()
    writer = csv.writer(sheet)
    writer.writerow(("attackerId", "attacker", "targetId", "target", "variant", *_FIGURES))
    for cell in comparison["cells"]:
        by, on = cell["attackerId"], cell["targetId"]
        row = (by, attackers[by], on, targets[on], cell["variant"], *(cell[name] for name in _FIGURES))
        writer.writerow(map(_entry, row))
    return sheet.getvalue()


def _entry(value: Json) -> Json:
    """Text that a spreadsheet would run as a formula gets an apostrophe in front, as OWASP advises."""
    if isinstance(value, list):
        value = ", ".join(value)
    if not isinstance(value, str):
        return value
    words = _TERMINAL_CONTROLS.sub("\N{REPLACEMENT CHARACTER}", value)
    return "'" + words if words[:1].isspace() or words.startswith(_FORMULA_SIGNS) else words
