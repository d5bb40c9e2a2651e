"""How large a roster may be. A big real one is 0.5 MB, with 3,000 elements nested 17 deep."""

from umpire.wire.errors import TooLarge, Unreadable

MAX_UPLOAD = 16 * 2**20
MAX_UNPACKED = 16 * 2**20
MAX_ZIP_ENTRIES = 200
MAX_NESTING = 64
MAX_ELEMENTS = 300_000
MAX_UNIT_PARTS = 5000
"""The selections, profiles, rules and categories under one top-level selection."""


def too_many_elements() -> TooLarge:
    return TooLarge("ROSTER_TOO_LARGE", f"A roster may have at most {MAX_ELEMENTS:,} elements.")


def too_deep() -> Unreadable:
    return Unreadable("TOO_DEEP", f"The roster is nested more than {MAX_NESTING} deep.")
