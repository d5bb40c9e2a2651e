"""What a seat has changed in a unit's profile, and what an action has changed in the unit."""

from collections.abc import Iterator

from umpire.games.wh40k.match import wording
from umpire.games.wh40k.match.state import ConditionCode, MatchUnit
from umpire.wire.documents import Json

# What only the table shows, and so what a seat says of its own accord.
_SEEN = frozenset(
    {"zone", "movement", "moved", "facing", "engaged", "modelsCovered", "distance", "throughCover", "test", "hits"}
    | {"earlierCasualties", "teams", "name", "draw", "firePoints", "withCharacter"}
)
# What a unit has only if its profile or its state says so.
_OF_THE_UNIT = frozenset(
    {"modifier", "specialRules", "movementTypes", "states", "save", "invulnerableSave", "feelNoPain", "groups"}
    | {"woundsLost", "goneToGround", "leader", "weapons", "attackerAllies", "defenderAllies"}
)


def overridden_fields(sent: Json, assumed: Json, at: str = "") -> Iterator[str]:
    """The fields in which a seat has put something else for what the match has."""
    if not isinstance(sent, dict):
        return
    for name, value in sent.items():
        usual = assumed.get(name)
        if name in _SEEN or value == usual or value is None:
            continue
        if isinstance(usual, dict) and isinstance(value, dict):
            yield from overridden_fields(value, usual, f"{at}{name}.")
        elif name == "targets" and isinstance(usual, list) and isinstance(value, list):
            for one, other in zip(value, usual, strict=False):
                yield from overridden_fields(one, other, f"{name}.")
        elif name == "chosen":
            yield from [at + name] * (at in ("target.", "defender.") or "force" in str(value))
        elif usual is not None or (value and name in _OF_THE_UNIT):
            yield at + name


_CONDITIONS = {
    ConditionCode.SNAP_SHOTS: "can fire only snap shots",
    ConditionCode.ABLAZE: "is ablaze",
    ConditionCode.OVERWATCH: "is on overwatch",
    ConditionCode.FORCE: "has its force weapons active",
}
_UNTOLD = (ConditionCode.LOCKED, ConditionCode.PENETRATED, ConditionCode.FLAT_OUT, ConditionCode.TURBO_BOOSTED)


def sentence(subject: str, before: MatchUnit, after: MatchUnit, has_shock: bool) -> str:
    """A sentence with a space before it, or nothing."""
    if vars(before) == vars(after):
        return ""
    *earlier, last = list(_changes(before, after, has_shock)) or [""]
    return last and f" {subject} {', '.join(earlier)}{' and ' * bool(earlier)}{last}."


def _changes(before: MatchUnit, after: MatchUnit, has_shock: bool) -> Iterator[str]:
    if not after.models:
        yield from ["explodes" if "EXPLODES" in after.damage else "is destroyed"] * bool(before.models)
        return
    if lost := before.models - after.models:
        yield f"{'loses' if lost > 0 else 'regains'} {wording.plural(abs(lost), 'model')} ({after.models} left)"
    wounds = _wounds(after) - _wounds(before)
    if wounds > 0 or (wounds and not lost):
        noun = "hull point" if after.wounds_lost + before.wounds_lost and not _on_models(before, after) else "wound"
        yield f"{'loses' if wounds > 0 else 'regains'} {wording.plural(abs(wounds), noun)}"
    for name in after.weapons_lost[len(before.weapons_lost) :]:
        yield f"loses its {name}"
    if after.shock > before.shock:
        yield f"gains {after.shock - before.shock} shock"
    for each in after.conditions:
        if each not in before.conditions and each.code not in _UNTOLD:
            yield _CONDITIONS.get(each.code, f"is {each.code.words}")
    if after.immobilised and not before.immobilised:
        yield "is immobilised"
    if after.pinned and not before.pinned:
        yield "is pinned" if has_shock else "goes to ground"
    if after.broken != before.broken:
        yield "breaks" if after.broken else "regroups"


def _wounds(unit: MatchUnit) -> int:
    return sum(unit.wounds_taken) or unit.wounds_lost + (0 if unit.leader_lost else unit.leader_wounds_lost)


def _on_models(*states: MatchUnit) -> bool:
    return any(any(each.wounds_taken) or not each.models_left for each in states)
