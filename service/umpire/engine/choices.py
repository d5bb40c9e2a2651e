"""Marking the input fields that hold a decision which follows a die."""

from functools import cache

from umpire.wire.model import Model

# As in `reroll: Annotated[bool | None, CHOICE] = None`. Each field that `table.choose` asks for has it.
CHOICE = object()


@cache
def choices_of(model: type[Model]) -> frozenset[str]:
    """The JSON names of an input's choices."""
    return frozenset(field.alias or name for name, field in model.model_fields.items() if CHOICE in field.metadata)
