"""The name and the parameter of a special rule, read as catalogues really spell them."""

import re
from collections.abc import Collection, Iterator
from functools import lru_cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from umpire.games.wh40k.spelling import MAX_TEXT, squeezed, tidy

_BLASTS = {"3": "blast", "5": "largeblast", "7": "massiveblast", "10": "apocalypticblast"}
_BLAST = re.compile(r'(\d+) ?" ?(?:[a-z]+ )?blast\b.*|(?:[a-z]+ )?blast ?\(? ?(\d+) ?"? ?\)?')
_SAME_RULE = {
    spelling: key
    for key, spellings in {
        "andtheyshallknownofear": ("atsknf",),
        "armourbane": ("armorbane",),
        "blast": ("smallblast",),
        "concussive": ("concussion",),
        "feelnopain": ("fnp",),
        "fleet": ("fleetoffoot", "fleetofclaw"),
        "getshot": ("gethot",),
        "ignorescover": ("ignorecover", "nocoversave", "nocoversaves", "nocoversv", "nocoversavesallowed"),
        "infiltrate": ("infiltrator", "infiltrators"),
        "oneuseonly": ("oneuse", "oneshot", "oneshotonly"),
        "poisoned": ("poison",),
        "scout": ("scouts",),
        "twinlinked": ("twinlink",),
    }.items()
    for spelling in spellings
}
_PARAMETER = re.compile(
    r"(?P<name>[^(\[]+?) ?(?:[(\[](?P<inside>.*?)[)\]]?|(?P<after>(?<![\d+])(?<!\b[dD])\d+\+?))[ .*!]*"
)

_LONGEST = 200
_BRACKETS = re.compile(r"[(\[].*")
_PADDING = re.compile(
    r"^(?:(?:special rules?|usr|orders?) ?[:-] ?|\d{1,2}[.)x] )|(?: special rules?| rules?| usr| placeholder)?[ .*!]*$",
    re.IGNORECASE,
)
_KIND_OF_WEAPON = re.compile(r" (?:weapons?|attacks?)$", re.I)
_QUALIFIED = re.compile(r"(.+?)(?:: ?| - ?|,? (?=(?:mastery )?level \d|ml ?\d))(.+)", re.I)
_ROLL = re.compile(r" ?\(?\d\+\)?$")
_FIGURE = re.compile(r" [a-z]$|\d", re.I)
_ODD_BLAST = re.compile(r'[\dD+/]+" ?(?:apocalyptic )?(?:mega-?)?blast|apocalyptic mega-?blast', re.I)
_AMERICAN = (("armor", "armour"), ("honor", "honour"), ("ehavior", "ehaviour"), ("efense", "efence"))


@lru_cache(maxsize=4096)
def rule_key(name: str) -> str:
    """What all spellings of one special rule, and its id, have in common. Compare keys; never show one."""
    text = tidy(name[:MAX_TEXT]).lower()
    if (blast := _BLAST.fullmatch(text)) and (size := _BLASTS.get(blast[1] or blast[2])):
        return size
    parts = _PARAMETER.fullmatch(text)
    key = squeezed(parts["name"] if parts else text)
    return _SAME_RULE.get(key, key)


@lru_cache(maxsize=4096)
def rule_parameter(name: str) -> str | None:
    """The `5+` of `Feel No Pain (5+)` or `Feel No Pain 5+`."""
    text = tidy(name[:MAX_TEXT])
    # The size of a blast is part of its name.
    parts = None if _BLAST.fullmatch(text.lower()) and not text[0].isdigit() else _PARAMETER.fullmatch(text)
    return ((parts["inside"] or parts["after"] or "").strip() or None) if parts else None


def rule_number(name: str) -> int | None:
    """The parameter as a number: 5 for `Feel No Pain (5+)`, 2 for `Psyker (Mastery Level 2)`."""
    numbers = re.findall(r"(?<![\w.])\d{1,3}(?![\w.])", rule_parameter(name) or "", re.ASCII)
    return int(numbers[0]) if len(numbers) == 1 else None


def respelled(name: str, known: Collection[str]) -> str | None:
    """The name with its rule key in `known` and its parameter in brackets, or None if it is no spelling of those.

    `Preffered Enemy - Orks` gives `preferredenemy (Orks)`. The result is for reading, never for showing.
    """
    readings = list(_readings(tidy(name[:_LONGEST])))
    for find in (_same_words, _mistyped):
        for words, parameter in readings:
            if key := find(words, known):
                return f"{key} ({parameter})" if parameter else key
    return None


def _readings(text: str) -> Iterator[tuple[str, str | None]]:
    """The ways to split a text into a name and a parameter, the likeliest first."""
    text = _PADDING.sub("", text)
    parameter = rule_parameter(text)
    words = _PADDING.sub("", _ROLL.sub("", _BRACKETS.sub("", text)))
    yield words, parameter
    if _ODD_BLAST.fullmatch(words):
        yield "Blast", parameter
    if _KIND_OF_WEAPON.search(words):
        yield _KIND_OF_WEAPON.sub("", words), parameter
    if qualified := _QUALIFIED.fullmatch(words):
        yield qualified[1], parameter or qualified[2]
    # "One Use Only/One Shot Only" is one rule under two names. "Stealth/Shrouded" is two rules.
    first, slash, second = words.partition("/")
    if slash and (set(first.lower().split()) & set(second.lower().split()) or " of " in first):
        yield first, parameter


def _same_words(words: str, known: Collection[str]) -> str | None:
    """Allowing for a plural, an article, an ampersand or American spelling."""
    words = words.lower()
    for american, british in _AMERICAN:
        words = words.replace(american, british)
    forms = (
        words,
        words.replace("&", " and "),
        re.sub(r" and | '?n'? ", " ", words),
        re.sub(r"\bthe ", "", words),
        f"the {words}",
        re.sub(r"s?(?= of )", lambda found: "" if found[0] else "s", words, count=1),
    )
    keys = (rule_key(spelling) for form in forms for spelling in (form, f"{form}s", form.removesuffix("s")))
    return next((key for key in keys if key in known), None)


def _mistyped(words: str, known: Collection[str]) -> str | None:
    """A typo is allowed only in a long name, and never in its first letter: Mending is not Rending."""
    key = rule_key(words)
    typos = (len(key) >= 8) + (len(key) >= 14)
    # A letter or a roll on its own is meant: Strength X is not Strength D.
    if not typos or _FIGURE.search(words):
        return None
    found = process.extract(key, list(known), scorer=OSA.distance, score_cutoff=typos, limit=None)
    near = [(distance, other) for other, distance, _ in found if other[0] == key[0]]
    return near[0][1] if len(near) == 1 or (near and near[0][0] < near[1][0]) else None
