"""Marking the input fields that do nothing in a ruleset without some record, so that a form can leave them out.

The marks are no keyword of the JSON Schemas, since a strict validator refuses a keyword that it was not told of.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import Any, get_args

from umpire.wire.model import Model, models_in


@dataclass(frozen=True)
class Needs:
    """As in `pinned: Annotated[bool, Needs("pinned")] = False`."""

    record: str


@cache
def needs_of(input: type[Model]) -> dict[str, str]:
    """The record that each marked field needs, by a pointer to the field in the input's JSON Schema."""
    found, models = {}, [input]
    for model in models:
        at = "" if model is input else f"/$defs/{model.__name__}"
        for field in model.model_fields.values():
            models += [each for each in dict.fromkeys(models_in(field.annotation)) if each not in models]
            if record := _marked([*reversed(field.metadata), field.annotation]):
                found[f"{at}/properties/{field.alias}"] = record
    return found


def _marked(parts: Iterable[Any]) -> str | None:
    records = (part.record if isinstance(part, Needs) else _marked(get_args(part)) for part in parts)
    return next(filter(None, records), None)
