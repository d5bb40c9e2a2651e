"""An army's unit under one ruleset: its models, and the special rules that go with each."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from umpire.games.rule_reading import read_rule
from umpire.games.wh40k.army import ArmyUnit
from umpire.games.wh40k.army_profiles import MAX_NAMES, StatLine
from umpire.games.wh40k.carried_rules import confers, playable
from umpire.games.wh40k.rule_names import rule_key, rule_number
from umpire.games.wh40k.unit_types import UnitType, movement_types
from umpire.rulebook.ruleset import GENERAL_RULE, Ruleset

MAX_STAT = 10
"""The highest characteristic that an attack takes. A roster may print a higher one."""
MOST_GROUPS = 30

_NEVER_BORROWED = {"name", "count", "leader", "unit_types", "weapons", "special_rules", "invulnerable_save"}
# Matches that were stored under the first rulesets replay only if these are not borrowed there.
_BORROWED_IN_FULL = {"weapon_skill", "ballistic_skill", "hull_points"}
_VEHICLE_RULES = {
    "walker": {UnitType.WALKER},
    "skimmer": {UnitType.SKIMMER},
    "tank": {UnitType.TANK},
    "heavy-vehicle": {UnitType.HEAVY},
    "chariot": {UnitType.CHARIOT},
    "super-heavy": {UnitType.SUPER_HEAVY},
    "super-heavy-walker": {UnitType.SUPER_HEAVY, UnitType.WALKER},
}
_movement_types = lru_cache(maxsize=256)(movement_types)


class FieldedUnit:
    def __init__(self, unit: ArmyUnit, ruleset: Ruleset) -> None:
        self.unit, self.ruleset = unit, ruleset
        self.in_full = GENERAL_RULE in ruleset
        """Whether the ruleset plays the rules of single models and of unit types."""
        self.lines = self._lines()
        self.living = [line for line in self.lines if line.toughness and line.wounds]
        armoured = (line for line in self.lines if line.front)
        self.hull = next(armoured, None) if unit.vehicle or not self.living else None
        """The stat line that attacks strike, if the unit is a vehicle or a building."""
        self.zooms = unit.is_a(UnitType.FLYER) and not unit.is_a(UnitType.HOVER)
        self.ballistic_skill = commonest((line.ballistic_skill, line.count) for line in self.lines)
        self.rules = self._rules() if self.in_full and self.lines else unit.special_rules

    def if_in_full(self, **fields: object) -> dict[str, Any]:
        return fields if self.in_full else {}

    def _lines(self) -> list[StatLine]:
        """The stat lines, the commonest first and leaders last. Models with none borrow the first that there is."""
        ordered = sorted(self.unit.stat_lines, key=lambda line: (line.leader, -line.count))
        profiles = [line for line in ordered if line.has_profile]
        if len(profiles) in (0, len(ordered)):
            return ordered
        own = _NEVER_BORROWED if self.in_full else _NEVER_BORROWED | _BORROWED_IN_FULL
        borrowed = profiles[0].model_dump(exclude=own, by_alias=False)
        return [line if line.has_profile else line.model_copy(update=borrowed) for line in ordered]

    def _rules(self) -> tuple[str, ...]:
        """Those of the whole unit, with what its type confers."""
        alike = [self.hull] if self.hull else self.lines
        shared = (name for name in alike[0].special_rules if all(name in line.special_rules for line in alike))
        types = (self.ruleset.rule(id).name for id in self._type_rules() if id in self.ruleset)
        return playable(self.ruleset, dict.fromkeys((*self.unit.special_rules, *shared, *types)))[:MAX_NAMES]

    def _type_rules(self) -> list[str]:
        unit = self.unit
        if not unit.vehicle:
            return ["artillery"] * unit.is_a(UnitType.ARTILLERY)
        types = {*unit.unit_types, *[UnitType.SKIMMER] * unit.is_a(UnitType.HOVER)}
        squadron = ["squadron"] * (sum(line.count for line in self.lines if line.front) > 1)
        return [id for id, needed in _VEHICLE_RULES.items() if needed <= types] + squadron

    def own_rules(self, line: StatLine) -> tuple[str, ...]:
        """What some models have beyond the unit's rules, such as being the one monster among their guards."""
        if not self.in_full:
            return ()
        types = (id for id in _movement_types(line.unit_types) if id not in self.unit.movement_types and not line.front)
        names = (*line.special_rules, *(self.ruleset.records[id].name for id in types if id in self.ruleset))
        return playable(self.ruleset, (name for name in names if name not in self.rules))[:MAX_NAMES]

    def is_independent(self, line: StatLine) -> bool:
        # 5th edition catalogues mark nobody as a character.
        stands_out = line.leader or (self.in_full and self.unit.models == 1)
        rules = line.special_rules + self.unit.special_rules
        return stands_out and confers(self.ruleset, rules, "independent-character")

    def fighting(self) -> dict[str, Any]:
        """The fields that a target and a combatant share."""
        unit = self.unit
        return {
            "name": unit.name,
            "leadership": unit.leadership,
            "movement_types": unit.movement_types,
            "special_rules": self.rules,
        }

    def resilience(self, line: StatLine) -> dict[str, Any]:
        names = (name for name in line.special_rules + self.rules if rule_key(name) == rule_key("Feel No Pain"))
        needed = next((rule_number(name) for name in names if not self._is_limited(name)), None)
        return {
            "toughness": min(line.toughness or 1, MAX_STAT),
            "wounds": line.wounds,
            "save": line.save,
            "invulnerable_save": line.invulnerable_save,
            "feel_no_pain": needed if needed in range(2, 7) else None,
        }

    def _is_limited(self, name: str) -> bool:
        return any(map(str.isalpha, read_rule(self.ruleset, name).limit))

    def spare_modes(self, names: list[str]) -> set[str]:
        """Those of these weapons that are a second or later way to use one of them."""
        among = set(names)
        modes = ([name for name in each.weapons if name in among] for each in self.unit.weapon_modes)
        return {name for each in modes for name in each[1:]}


def commonest(values: Iterable[tuple[int | None, int]]) -> int:
    """The characteristic that most models have, given each value with its count. 0 if none has any."""
    counts: dict[int, int] = {}
    for value, count in values:
        if value:
            counts[value] = counts.get(value, 0) + count
    return min(max(counts, key=counts.__getitem__, default=0), MAX_STAT)


def armour(value: int | None) -> int:
    return min(value or 1, 20)
