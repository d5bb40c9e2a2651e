"""Refusing a document that would take long to import, before any of that work is done."""

from umpire.rosters.documents import items
from umpire.rosters.limits import MAX_LABELS, MAX_PROFILES, MAX_SELECTIONS, PROFILE_LENGTH, too_many
from umpire.rosters.weapons import MAX_MODES
from umpire.wire.documents import JsonObject

_FEWEST_CHARACTERISTICS = 3


def check_roster_size(roster: JsonObject) -> None:
    selections = profiles = labels = 0
    waiting = [roster]
    while waiting:
        element = waiting.pop()
        inner, categories = items(element, "selections"), items(element, "categories")
        selections += len(inner)
        labels += len(items(element, "rules")) + len(categories)
        for profile in items(element, "profiles"):
            characteristics = items(profile, "characteristics")
            if len(characteristics) < _FEWEST_CHARACTERISTICS:
                labels += 1
            else:
                profiles += _profile_count(characteristics)
        if labels > MAX_LABELS:
            raise too_many(MAX_LABELS, "rules and categories")
        if selections > MAX_SELECTIONS:
            raise too_many(MAX_SELECTIONS, "selections")
        if profiles > MAX_PROFILES:
            raise too_many(MAX_PROFILES, "stat lines and weapons, where a long one counts as several")
        waiting += inner + items(element, "forces") + categories


def check_army_size(army: JsonObject) -> None:
    lists = ("statLines", "weapons", "meleeWeapons")
    if sum(len(items(unit, key)) for unit in items(army, "units") for key in lists) > MAX_PROFILES:
        raise too_many(MAX_PROFILES, "stat lines and weapons")


def _profile_count(characteristics: list[JsonObject]) -> int:
    texts = [str(each.get("value", each.get("$text"))) for each in characteristics]
    modes = 1 + max(text.count("/") + text.lower().count(" or ") for text in texts)
    return min(modes, MAX_MODES) * (1 + sum(map(len, texts)) // PROFILE_LENGTH)
