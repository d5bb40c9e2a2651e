"""Values that a house rule could set to something unplayable."""

from umpire.rulebook.record import RecordWithValues, RulesetFault


def positive(record: RecordWithValues, name: str, most: int | None = None) -> int:
    """A number of dice, a price or a divisor."""
    number = record.number(name)
    if number < 1 or (most and number > most):
        span = f"from 1 to {most}" if most else "1 or more"
        raise RulesetFault("UNPLAYABLE_VALUE", f'{record.ref} needs "{name}" to be {span}, not {number}.')
    return number
