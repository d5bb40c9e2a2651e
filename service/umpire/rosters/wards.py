"""Invulnerable saves that a roster gives only in the words of a rule, or of a piece of wargear."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from umpire.games.wh40k.army_profiles import MAX_NAMES
from umpire.rosters.models import Group, Muster
from umpire.rosters.nesting import has_models
from umpire.rosters.notes import Notes
from umpire.rosters.stat_lines import is_stat_line
from umpire.rosters.tree import Selection, mentions_a_ward
from umpire.wire.errors import quoted

_NO_SAVE = 7
_SAVE = re.compile(
    r"([2-6]) ?\+{1,2} ?invul|\+([2-6]) invul|invul\w{0,9} sav\w{0,4} (?:of |\()([2-6])\+", re.IGNORECASE
)
_CONDITION = re.compile(
    r"\b(if|when\w*|whil\w+|until|unless|against|within|during|may|can|cannot|no|instead|"
    r"combat|assault|shooting|phase|turn|target|enemy|friendly|warlord)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class _Ward:
    """The first sentence of a rule or a piece of wargear that states a save."""

    selection: Selection
    name: str
    sentence: str
    needed: int
    is_plain: bool


def grant_wards(unit: Muster, notes: Notes) -> None:
    """Give each plain save to its bearers. Any other is left to the players, with a warning."""
    own = [(ward, [group]) for group in unit.groups for selection in group.gear for ward in _wards(selection)]
    shared = islice((ward for selection in unit.shared for ward in _wards(selection)), MAX_NAMES)
    for ward, groups in (*own, *((ward, unit.groups) for ward in shared)):
        _grant(ward, groups, notes)


def _grant(ward: _Ward, groups: list[Group], notes: Notes) -> None:
    bearers = _bearers(ward.selection, groups)
    wanting = [group for group in bearers or groups if (group.line.invulnerable_save or _NO_SAVE) > ward.needed]
    if not wanting:
        return
    gives = f"{quoted(ward.name)} gives a {ward.needed}+ invulnerable save"
    if not ward.is_plain:
        notes.unreadable("invulnerableSave", ward.sentence, f"{gives} on conditions, so it is left out.")
    elif not bearers:
        notes.missing("invulnerableSave", ward.sentence, f"{gives}, but does not say to whom, so it is left out.")
    else:
        notes.assumed("invulnerableSave", ward.sentence, f"{gives}, going by its text.")
        for group in wanting:
            group.line = group.line.model_copy(update={"invulnerable_save": ward.needed})


def _wards(selection: Selection) -> Iterator[_Ward]:
    described = [
        (profile.name, text)
        for profile in selection.profiles
        for text in filter(mentions_a_ward, profile.values.values())
        if not is_stat_line(profile) and "psychic" not in profile.kind.lower()
    ]
    for name, text in (*described, *selection.ward_rules):
        if save := next(filter(None, map(_SAVE.search, text.split("."))), None):
            yield _Ward(selection, name, save.string.strip(), int(next(filter(None, save.groups()))), _is_plain(save))


def _is_plain(save: re.Match[str]) -> bool:
    """What follows a comma, as in "6+, or 5+ in close combat", seldom takes from the save before it."""
    clause, _, rest = save.string[save.end() :].partition(",")
    return not _CONDITION.search(save.string[: save.end()] + clause) and "only" not in (clause + rest).lower()


def _bearers(selection: Selection, groups: list[Group]) -> list[Group]:
    is_theirs = selection.marked in ("unit", "model") or has_models(selection)
    if is_theirs or selection.may_be_everyones or selection.number >= sum(group.count for group in groups):
        return groups
    return [group for group in groups if group.count == selection.number > 1][:1]
