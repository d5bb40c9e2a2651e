"""Reading a stat line, and telling from stat lines which game a roster is for."""

import re
from collections.abc import Iterable

from umpire.games.wh40k.army_profiles import StatLine
from umpire.games.wh40k.characteristics import Saves, read_characteristic, read_saves
from umpire.games.wh40k.spelling import ProfileError
from umpire.games.wh40k.unit_types import UnitType, category_type, read_unit_types
from umpire.rosters.profile import Profile
from umpire.rosters.tree import Selection
from umpire.rosters.warnings import Warnings
from umpire.wire.errors import quoted

_WARRIOR = ("weaponSkill", "ballisticSkill", "strength", "toughness", "wounds", "initiative", "attacks", "leadership")
_FACINGS = ("front", "side", "rear")
_ALSO_RULES = frozenset({UnitType.CHARACTER, UnitType.PSYKER, UnitType.DAEMON})
_MOUNT = re.compile(r"(?:jet ?)?bike$|^wings$|(?:jump|jet) ?pack$", re.IGNORECASE)
# What other languages call Weapon Skill and Ballistic Skill.
_LANGUAGES = {
    "Spanish": {"ha", "hp"},
    "French": {"cc", "ct"},
    "German": {"kg", "bf"},
    "Italian": {"ac", "ab"},
    "Polish": {"ww", "us"},
}


def is_our_edition(profiles: Iterable[Profile]) -> bool:
    """Whether these have the stat line of 5th to 7th edition. Later games, and fantasy ones, add or drop numbers."""
    layouts = [(profile.values.keys(), profile.stats.keys()) for profile in profiles]
    models = [(keys, has) for keys, has in layouts if "ballisticSkill" in has]
    if not models:
        return any({"armour", "hullPoints"} <= has for _, has in layouts)
    return any(
        (has >= {*_WARRIOR, "save"} or has >= set(_FACINGS))
        and not keys & {"cl", "wp", "wil", "int"}
        and ("unittype" in keys or not keys & {"m", "move", "movement"})
        for keys, has in models
    )


def foreign_language(profiles: Iterable[Profile]) -> str | None:
    """The language of these stat lines, if their headings are those of a translation."""
    headings = {frozenset(profile.values) for profile in profiles}
    return next((name for name, skills in _LANGUAGES.items() if any(skills <= keys for keys in headings)), None)


def unstated(profile: Profile) -> list[str]:
    """The characteristics of a creature that are blank or unreadable. A dash states that there is none."""
    texts = {} if profile.is_vehicle else profile.stats
    return [name for name in (*_WARRIOR, "save") if name in texts and not _is_stated(name, texts[name])]


def _is_stated(name: str, text: str) -> bool:
    try:
        (read_saves if name == "save" else read_characteristic)(text)
    except ProfileError:
        return False
    return bool(text)


def read_stat_line(profile: Profile, warnings: Warnings) -> StatLine:
    texts, name = dict(profile.stats), profile.name or "Model"
    if rolled := re.fullmatch(r"([1-3]?)D([36])(?: ?\+ ?(\d))?", texts.get("attacks", ""), re.IGNORECASE):
        texts["attacks"] = str(int(rolled[1] or 1) * (int(rolled[2]) + 1) // 2 + int(rolled[3] or 0))
        text = f"{name} has {rolled[0]} Attacks. Their average, rounded down, is used: {texts['attacks']}."
        warnings.assumed("attacks", rolled[0], text)
    numbers = {
        field: warnings.read(read_characteristic, texts[field], field, name)
        for field in (*_WARRIOR, *_FACINGS, "hullPoints", "armour")
        if field in texts
    }
    types = _types(texts.get("unitTypes", ""), name, warnings)
    if "armour" in numbers:
        numbers |= dict.fromkeys(_FACINGS, numbers.pop("armour"))
        types.append(UnitType.BUILDING)
    elif profile.is_vehicle and UnitType.BUILDING not in types:
        walks = numbers.get("weaponSkill") and numbers.get("attacks") and UnitType.CHARIOT not in types
        types += [UnitType.VEHICLE, UnitType.WALKER] if walks else [UnitType.VEHICLE]
    saves = _saves(texts, name, warnings)
    return StatLine(
        name=name,
        unit_types=tuple(dict.fromkeys(types)),
        save=saves.armour,
        invulnerable_save=saves.invulnerable,
        **numbers,
    )


def _saves(texts: dict[str, str], owner: str, warnings: Warnings) -> Saves:
    saves = warnings.read(read_saves, texts.get("save", "-"), "save", owner) or Saves()
    stated = warnings.read(read_saves, texts.get("invulnerableSave") or "-", "invulnerableSave", owner) or Saves()
    return Saves(saves.armour, saves.invulnerable or stated.invulnerable or stated.armour)


def _types(text: str, owner: str, warnings: Warnings) -> list[UnitType]:
    found = warnings.read(read_unit_types, text, "unitTypes", owner) if text else None
    if found and found.unread:
        words = quoted(" ".join(found.unread))
        warnings.unreadable("unitTypes", text, f"{words} in its unit type is unknown, and is left out.")
    return list(found.types) if found else []


def named_types(selection: Selection) -> list[UnitType]:
    """The types that its categories name. 5th edition catalogues also write them as rules and as wargear."""
    wargear = [profile.name for profile in selection.text_profiles if "weapon" not in profile.kind.lower()]
    types = [kind for name in (*selection.categories, *selection.rules, *wargear) for kind in category_type(name)]
    mounts = (found[0] for name in wargear + [selection.name] * selection.is_bare if (found := _MOUNT.search(name)))
    return types + [kind for mount in mounts for kind in category_type(mount) or (UnitType.JUMP,)]


def is_only_a_type(name: str) -> bool:
    """Whether a rule's name is that of a unit type, and not of a special rule too."""
    types = category_type(name)
    return bool(types) and _ALSO_RULES.isdisjoint(types)
