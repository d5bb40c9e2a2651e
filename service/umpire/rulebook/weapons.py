"""How each category of weapon fires."""

from umpire.rulebook.record import Record


class WeaponCategory(Record):
    """A row of the table of weapons against movement."""
