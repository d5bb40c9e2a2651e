"""Refusing a document that would take long to import, before any of that work is done."""

from umpire.games.wh40k.army import MAX_UNITS
from umpire.rosters.documents import items
from umpire.rosters.limits import MAX_LABELS, MAX_PROFILES, MAX_SELECTIONS, MAX_UNIT_PARTS, PROFILE_LENGTH, too_many
from umpire.rosters.tree import Roster
from umpire.rosters.weapons import MAX_MODES
from umpire.wire.documents import JsonObject
from umpire.wire.errors import quoted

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


def check_unit_sizes(roster: Roster) -> None:
    selections = [selection for force in roster.forces for selection in force.selections]
    if len(selections) > MAX_UNITS:
        raise too_many(MAX_UNITS, "units")
    for selection in selections:
        parts = sum(1 + len(part.profiles) + len(part.rules) + len(part.categories) for part in selection.walk())
        if parts > MAX_UNIT_PARTS:
            raise too_many(MAX_UNIT_PARTS, f"selections, profiles, rules and categories in {quoted(selection.name)}")


def check_army_size(army: JsonObject) -> None:
    lists = ("statLines", "weapons", "meleeWeapons")
    if sum(len(items(unit, key)) for unit in items(army, "units") for key in lists) > MAX_PROFILES:
        raise too_many(MAX_PROFILES, "stat lines and weapons")


def _profile_count(characteristics: list[JsonObject]) -> int:
    texts = [str(each.get("value", each.get("$text"))) for each in characteristics]
    modes = 1 + max(text.count("/") + text.lower().count(" or ") for text in texts)
    return min(modes, MAX_MODES) * (1 + sum(map(len, texts)) // PROFILE_LENGTH)
