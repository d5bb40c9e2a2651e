"""What every reader of a profile needs: tidy text, lists, dice and typos."""

import re
import unicodedata
from collections.abc import Collection

from rapidfuzz import process
from rapidfuzz.distance import OSA

from umpire.wire.errors import quoted

MAX_TEXT = 1000
"""Some catalogues print a whole paragraph in a weapon's type."""

DICE = r"\d{0,3}d\d{1,3}(?: ?[+-] ?\d{1,3})?"
NOTHING = frozenset({"", "-", "--", "_", "n/a", "na", "none"})

_MARKS = str.maketrans(
    dict.fromkeys("“”„″˝", '"') | dict.fromkeys("‘’′´`", "'") | dict.fromkeys("‐‑‒–—―−", "-") | {"×": "x"}  # noqa: RUF001
)
# A joiner is part of an emoji, and of words in some scripts, but never of an English one.
_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ud800-\udfff\ufeff]"
    "|(?<![\u0600-\u1fff\u2100-\U0010ffff])[\u200c\u200d]"
)


class ProfileError(ValueError):
    """A value in a profile cannot be read. The message is a sentence that names the cause."""


def one_line(text: str) -> str:
    """The text with single spaces, and without control characters."""
    return " ".join((text if text.isprintable() else _INVISIBLE.sub("", text)).split())


def tidy(text: str) -> str:
    """The text on one line, with typographers' quotes and dashes made plain."""
    if len(text) > MAX_TEXT:
        raise ProfileError(f"{quoted(text)} is longer than {MAX_TEXT} characters.")
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text.translate(_MARKS))[:MAX_TEXT]
    return one_line(text).replace("''", '"')


def squeezed(text: str) -> str:
    """Only the letters and digits, in lower case."""
    return "".join(filter(str.isalnum, text.casefold()))


def split(text: str, separators: str) -> list[str]:
    """The parts between separators that stand outside brackets."""
    parts, start, depth = [], 0, 0
    for index, character in enumerate(text):
        if character in "([":
            depth += 1
        elif character in ")]":
            depth = max(depth - 1, 0)
        elif character in separators and not depth:
            parts.append(text[start:index])
            start = index + 1
    return [part.strip() for part in (*parts, text[start:]) if part.strip()]


def nearest_word(word: str, known: Collection[str]) -> str | None:
    """The one known word that this is, allowing a typo in a word long enough to tell."""
    if word in known:
        return word
    found = process.extract(word, list(known), scorer=OSA.distance, score_cutoff=2, limit=None)
    near = [other for other, distance, _ in found if distance <= (len(other) >= 5) + (len(other) >= 8)]
    return near[0] if len(near) == 1 else None


def read_dice(text: str, most: int) -> str:
    """Text that matches DICE, in standard notation, if every result lies between 0 and `most`."""
    notation = text.upper().replace(" ", "")
    dice, sides, bonus = re.split(r"D|(?=[+-])", notation if re.search("[+-]", notation) else notation + "+0")
    count = int(dice or 1)
    if count < 1 or int(sides) < 2 or count + int(bonus) < 0 or count * int(sides) + int(bonus) > most:
        raise ProfileError(f"{quoted(text)} is not a roll whose results lie between 0 and {most}.")
    return f"{count if count > 1 else ''}D{int(sides)}{f'{int(bonus):+}' if int(bonus) else ''}"
