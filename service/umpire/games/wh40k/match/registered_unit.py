"""A registered unit in the forms that operations take, less what it has lost."""

from functools import lru_cache
from typing import Annotated

from pydantic import Field

from umpire.games.armies.organising import Organisation
from umpire.games.wh40k.army import ArmyUnit, Role
from umpire.games.wh40k.match.state import MatchUnit
from umpire.games.wh40k.rank import Rank
from umpire.wire.documents import JsonObject
from umpire.wire.model import Model


class RegisteredUnit(Model):
    """What a match keeps of a unit as it was registered. None of it changes."""

    parent_id: str | None
    troops: bool
    leadership: int | None
    traits: Annotated[JsonObject, Field(alias="moves")]
    """Its `movementTypes`, `vehicle` and `specialRules`."""
    ready: JsonObject
    """Its `firer`, `weapons`, `target` and `combatant`, at full strength."""
    rank: Annotated[Rank | None, Field(alias="standing")] = None
    activates_as: tuple[Rank, ...] = ()
    teams: int = 1
    team_sizes: tuple[int, ...] = ()
    junior_leader: bool = False
    unit: ArmyUnit | None = None
    """The whole unit, where the match follows each of its models."""

    @classmethod
    def of(cls, unit: ArmyUnit, organised: Organisation | None) -> "RegisteredUnit":
        whole = unit.as_json(defaults=False)
        return cls(
            parent_id=unit.parent_id,
            troops=unit.role is Role.TROOPS,
            leadership=unit.leadership,
            traits={name: whole[name] for name in ("movementTypes", "vehicle", "specialRules") if name in whole},
            ready=whole.get("ready", {}),
            rank=organised.rank if organised else None,
            activates_as=organised.activates_as if organised else (),
            teams=max(1, len(organised.teams)) if organised else 1,
            team_sizes=organised.teams if organised else (),
            junior_leader=bool(organised and organised.junior_leader is not None),
        )

    def weapons(self, unit: MatchUnit) -> list[JsonObject]:
        """The usual volley. Casualties are taken to have carried the commonest weapon."""
        weapons = [{"count": 1} | weapon for weapon in self.ready.get("weapons", ())]
        if "vehicle" in self.traits:
            for weapon in weapons:
                weapon["count"] = -(-weapon["count"] * unit.models // unit.starting_models)
        elif weapons:
            unarmed = max(0, unit.starting_models - sum(weapon["count"] for weapon in weapons))
            for _ in range(unit.starting_models - unit.models - unarmed):
                max(weapons, key=lambda weapon: weapon["count"])["count"] -= 1
        return [weapon for weapon in weapons if weapon["count"] > 0]

    def target(self, unit: MatchUnit) -> JsonObject:
        target = dict(self.ready.get("target", {}))
        if "armour" in target:
            return damaged(target, unit)
        if unit.leader_lost:
            target.pop("leader", None)
        elif "leader" in target and unit.models == 1:
            alone = {name: value for name, value in target.items() if name not in _PROFILE}
            return {**alone, **wounded(target["leader"], max(unit.wounds_lost, unit.leader_wounds_lost)), "models": 1}
        elif "leader" in target:
            target["leader"] = wounded(target["leader"], unit.leader_wounds_lost)
        if "groups" in target:
            return target | {"groups": _thinned(target["groups"], unit.models - ("leader" in target), unit)}
        return wounded(target, unit.wounds_lost) | {"models": unit.models}

    def combatant(self, unit: MatchUnit) -> JsonObject:
        combatant = dict(self.ready.get("combatant", {}))
        if "vehicle" in combatant:
            return combatant | {"vehicle": damaged(combatant["vehicle"], unit)}
        if groups := combatant.get("groups"):
            fallen_leader = unit.leader_lost and len(groups) > 1 and groups[-1].get("models", 1) == 1
            combatant["groups"] = _thinned(groups[:-1] if fallen_leader else groups, unit.models, unit)
        return combatant


@lru_cache(maxsize=1024)
def read_unit(text: str) -> RegisteredUnit:
    return RegisteredUnit.model_validate_json(text)


_PROFILE = ("leader", "groups", "toughness", "wounds", "save", "invulnerableSave", "feelNoPain")


def _thinned(groups: list[JsonObject], models: int, unit: MatchUnit) -> list[JsonObject]:
    """The last `models` of the groups, which stand in the order in which they take wounds."""
    left: list[JsonObject] = []
    for group in reversed(groups):
        if kept := min(models, group.get("models", 1)):
            left.insert(0, group | {"models": kept})
            models -= kept
    return [wounded(group, unit.wounds_lost) for group in left[:1]] + left[1:]


def wounded(group: JsonObject, wounds_lost: int) -> JsonObject:
    lost = min(wounds_lost, group.get("wounds", 1) - 1)
    return group | {"woundsLost": lost} if lost else group


def damaged(hull: JsonObject, unit: MatchUnit) -> JsonObject:
    return hull | {"hullPoints": max(1, hull["hullPoints"] - unit.wounds_lost)} if "hullPoints" in hull else hull
