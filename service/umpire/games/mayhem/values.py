"""Values that a house rule could set to something unplayable."""

from umpire.rulebook.record import Adjustable, RulesetFault


def positive(record: Adjustable, name: str) -> int:
    number = record.number(name)
    if number < 1:
        raise RulesetFault("UNPLAYABLE_VALUE", f'{record.ref} needs "{name}" to be 1 or more, not {number}.')
    return number
