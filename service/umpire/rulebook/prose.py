"""The part of a ruleset that its digest covers. Wording can improve, and examples be added, without changing it."""

from umpire.wire.documents import Json

PROSE = frozenset(
    {"summary", "question", "reason", "unplayed", "provenance", "concerns", "examples", "moreExamples", "readings"}
)
# The keys of these are names of an author's choosing, and may be any word.
NAMED_VALUES = ("numbers", "switches", "rolls")


def without_prose(value: Json) -> Json:
    if isinstance(value, list):
        return [without_prose(item) for item in value]
    if isinstance(value, dict):
        kept = ((key, item) for key, item in value.items() if key not in PROSE)
        return {key: item if key in NAMED_VALUES else without_prose(item) for key, item in kept}
    return value
