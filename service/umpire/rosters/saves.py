"""Invulnerable saves that a roster gives only in the words of a rule, or of a piece of wargear."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from umpire.games.wh40k.army_profiles import MAX_NAMES
from umpire.rosters.models import Group, UnitModels
from umpire.rosters.rule_text import has_condition, is_one_option
from umpire.rosters.tree import Selection, mentions_invulnerable
from umpire.rosters.warnings import Warnings
from umpire.wire.errors import quoted

_NO_SAVE = 7
_SAVE = re.compile(
    r"([2-6]) ?\+{1,2} ?invul|\+([2-6]) invul|invul\w{0,9} sav\w{0,4} (?:of |\()([2-6])\+", re.IGNORECASE
)
_EXCEPTION = re.compile(r"only|except", re.IGNORECASE)


@dataclass(frozen=True)
class _StatedSave:
    """The first sentence of a rule or a piece of wargear that states a save."""

    selection: Selection
    name: str
    sentence: str
    needed: int
    is_plain: bool


def give_invulnerable_saves(unit: UnitModels, warnings: Warnings) -> None:
    """Give each plain save to its bearers. Any other is left to the players, with a warning."""
    own = [
        (stated, [group]) for group in unit.groups for selection in group.gear for stated in _stated_saves(selection)
    ]
    shared = islice((stated for selection in unit.shared for stated in _stated_saves(selection)), MAX_NAMES)
    for stated, groups in own:
        _grant(stated, groups, UnitModels(groups).bearers(stated.selection), warnings)
    for stated in shared:
        _grant(stated, unit.groups, unit.bearers(stated.selection), warnings)


def _grant(stated: _StatedSave, groups: list[Group], bearers: list[Group], warnings: Warnings) -> None:
    wanting = [group for group in bearers or groups if (group.line.invulnerable_save or _NO_SAVE) > stated.needed]
    if not wanting:
        return
    gives = f"{quoted(stated.name)} gives a {stated.needed}+ invulnerable save"
    if not stated.is_plain:
        warnings.unreadable("invulnerableSave", stated.sentence, f"{gives} on conditions, so it is left out.")
    elif not bearers:
        warnings.missing("invulnerableSave", stated.sentence, f"{gives}, but does not say to whom, so it is left out.")
    else:
        warnings.assumed("invulnerableSave", stated.sentence, f"{gives}, going by its text.")
        for group in wanting:
            group.line = group.line.model_copy(update={"invulnerable_save": stated.needed})


def _stated_saves(selection: Selection) -> Iterator[_StatedSave]:
    described = [
        (profile.name, text)
        for profile in selection.profiles
        for text in filter(mentions_invulnerable, profile.values.values())
        if not profile.is_stat_line and "psychic" not in profile.kind.lower()
    ]
    for name, text in (*described, *selection.save_rules):
        if save := next(filter(None, map(_SAVE.search, text.split("."))), None):
            is_plain = _is_plain(save) and not is_one_option(text[: text.index(save.string) + save.start()])
            yield _StatedSave(selection, name, save.string.strip(), int(next(filter(None, save.groups()))), is_plain)


def _is_plain(save: re.Match[str]) -> bool:
    """What follows a comma, as in "6+, or 5+ in close combat", seldom takes from the save before it."""
    clause, _, rest = save.string[save.end() :].partition(",")
    return not has_condition(save.string[: save.end()] + clause) and not _EXCEPTION.search(clause + rest)
