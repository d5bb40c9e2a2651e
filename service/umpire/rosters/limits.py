"""How large a roster may be. A big real one is 0.5 MB, with 3,000 elements nested 17 deep, and 200 selections."""

from umpire.wire.errors import TooLarge, Unreadable

MAX_UPLOAD = 8 * 2**20
MAX_UNPACKED = 8 * 2**20
MAX_ZIP_ENTRIES = 200
MAX_NESTING = 64
MAX_ELEMENTS = 120_000
MAX_SELECTIONS = 12_000
MAX_LABELS = 30_000
"""Rules, whether written as such or as profiles, and categories."""
MAX_PROFILES = 9000
"""Stat lines and weapons. One counts again for each further mode, and for each `PROFILE_LENGTH` characters."""
PROFILE_LENGTH = 60
MAX_UNIT_PARTS = 5000
"""The selections, profiles, rules and categories under one top-level selection."""


def too_many(most: int, what: str) -> TooLarge:
    return TooLarge("ROSTER_TOO_LARGE", f"A roster may have at most {most:,} {what}.")


def too_deep() -> Unreadable:
    return Unreadable("TOO_DEEP", f"The roster is nested more than {MAX_NESTING} deep.")
