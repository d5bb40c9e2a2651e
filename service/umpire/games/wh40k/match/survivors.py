"""What is left of a registered unit, in the forms that attacks take. It is worked out once for each state."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cached_property, lru_cache
from typing import Any, NamedTuple, TypeVar

from umpire.engine.documents import Side
from umpire.games.held_rules import held_rules
from umpire.games.wh40k.army import ArmyUnit
from umpire.games.wh40k.army_profiles import ArmyMeleeWeapon, ArmyWeapon, StatLine
from umpire.games.wh40k.harm.targets import Facing
from umpire.games.wh40k.match.registered_unit import read_unit
from umpire.games.wh40k.match.state import UnitProfile
from umpire.games.wh40k.ready import with_ready_inputs
from umpire.games.wh40k.ready.combatant import in_combat
from umpire.games.wh40k.ready.target import gun_crew, under_fire
from umpire.games.wh40k.ready.unit import FieldedUnit, armour
from umpire.rulebook.rules import Rule
from umpire.rulebook.ruleset import Ruleset
from umpire.wire.documents import JsonObject
from umpire.wire.model import Model

Weapon = TypeVar("Weapon", ArmyWeapon, ArmyMeleeWeapon)


class Group(NamedTuple):
    """Models that an attack treats alike."""

    document: JsonObject
    lines: tuple[int, ...]
    """Their places among the registered stat lines, in the order in which they are removed."""


def with_whole_lines(unit: ArmyUnit, ruleset: Ruleset) -> ArmyUnit | None:
    """The unit with a profile on each stat line, so that none needs another to stay alive. None if it has none."""
    if not any(line.has_profile for line in unit.stat_lines):
        return None
    fielded = FieldedUnit(unit, ruleset)
    if not (fielded.hull or fielded.living):
        return None
    places = sorted(range(len(fielded.lines)), key=lambda at: (unit.stat_lines[at].leader, -unit.stat_lines[at].count))
    lines = tuple(line for _, line in sorted(zip(places, fielded.lines, strict=True), key=lambda pair: pair[0]))
    return unit.model_copy(update={"stat_lines": lines, "ready": None})


class Survivors:
    def __init__(
        self, ruleset: Ruleset, whole: ArmyUnit, left: Sequence[int], lost: Iterable[str], spent: Iterable[str]
    ):
        self.as_registered, self._left, self._lost, self._spent = whole, left, Counter(lost), Counter(spent)
        # The plainest models are removed first, however few of them are left.
        order = sorted(range(len(left)), key=lambda at: (whole.stat_lines[at].leader, -whole.stat_lines[at].count))
        self._lines = {at: whole.stat_lines[at].model_copy(update={"count": left[at]}) for at in order if left[at]}
        has_own = any(line.leadership for line in whole.stat_lines) and whole.leadership == _best(whole.stat_lines)
        now = {
            "models": sum(left),
            "leadership": None if has_own else whole.leadership,
            "stat_lines": tuple(self._lines[at] for at in sorted(self._lines)),
            "weapons": self._carried(whole.weapons),
            "melee_weapons": self._carried(whole.melee_weapons),
        }
        self.unit = with_ready_inputs(whole.model_copy(update=now), ruleset)
        self.fielded = FieldedUnit(self.unit, ruleset)
        self.ready: JsonObject = self.unit.ready.as_json(defaults=False) if self.unit.ready else {}
        self.order = tuple(at for at, line in self._lines.items() if self._counts(line))
        """The lines whose models can be lost, in the order in which they are."""
        self.cache: dict[Hashable, Any] = {}
        """What offers have asked about the unit, such as whether an operation takes it."""

    def _counts(self, line: StatLine) -> bool:
        return bool(line.front if self.fielded.hull else line.toughness and line.wounds)

    def _carried(self, weapons: Iterable[Weapon]) -> tuple[Weapon, ...]:
        """A dead model takes its weapons with it. One that no stat line names is spread over all the models."""
        lines, kept = self.as_registered.stat_lines, []
        for weapon in weapons:
            each = [line.weapons.count(weapon.name) for line in lines]
            each = each if any(each) else [1] * len(lines)
            had = sum(count * line.count for count, line in zip(each, lines, strict=True))
            has = sum(count * left for count, left in zip(each, self._left, strict=True))
            share = -(-weapon.count * has // had)
            count = min(share, weapon.count - self._spent[weapon.name]) - self._lost[weapon.name]
            if count > 0:
                kept.append(weapon.model_copy(update={"count": count}))
        return tuple(kept)

    @cached_property
    def _shot_at(self) -> list[StatLine]:
        return gun_crew(self.fielded) or self.fielded.living

    @cached_property
    def guns(self) -> tuple[int, ...]:
        """The lines of artillery's guns, where those are shot at apart from the crew."""
        return tuple(at for at, line in self._lines.items() if line not in self._shot_at)

    @cached_property
    def leader(self) -> Group | None:
        if document := self.ready.get("target", {}).get("leader"):
            return Group(document, (self._place(self._shot_at[-1]),))
        return None

    @cached_property
    def groups(self) -> list[Group]:
        """Those that it is shot at in, but for its leader."""
        return self._grouped(self._shot_at[: -1 if self.leader else None], under_fire)

    @cached_property
    def all_groups(self) -> list[Group]:
        """Those that it is shot at in when its leader is not singled out."""
        return self._grouped(self._shot_at, under_fire)

    @cached_property
    def fighters(self) -> list[Group]:
        return self._grouped(self.fielded.living, in_combat)

    def _grouped(self, lines: list[StatLine], kind_of: Callable[[FieldedUnit, StatLine], Model]) -> list[Group]:
        kinds: dict[Model, list[StatLine]] = {}
        for line in sorted(lines, key=lambda line: self.order.index(self._place(line))):
            kinds.setdefault(kind_of(self.fielded, line), []).append(line)
        return [
            Group(
                kind.as_json(defaults=False) | {"name": alike[0].name, "models": sum(line.count for line in alike)},
                tuple(map(self._place, alike)),
            )
            for kind, alike in kinds.items()
        ]

    def _place(self, line: StatLine) -> int:
        return next(at for at, each in self._lines.items() if each is line)

    @cached_property
    def facings(self) -> dict[str, int]:
        """A vehicle's armour on each side."""
        hull = self.fielded.hull
        sides = (hull.front, hull.side or hull.front, hull.rear or hull.side or hull.front) if hull else ()
        return {facing.value: armour(value) for facing, value in zip(Facing, sides, strict=False)}

    @cached_property
    def reminders(self) -> list[Rule]:
        """Its rules, and its weapons', that the players have to think of at some moment."""
        unit, names = self.unit, [*self.fielded.rules, *self.unit.movement_types]
        names += (name for line in unit.stat_lines for name in line.special_rules)
        names += (name for weapon in unit.melee_weapons for name in weapon.special_rules)
        names += (name for weapon in unit.weapons for name in weapon.special_rules)
        held = held_rules(self.fielded.ruleset, Side.ACTING, tuple(names)).by_id.values()
        records = (best.record for best, *_ in held if best.certain or best.limit)
        return [record for record in records if isinstance(record, Rule) and record.reminder]

    @cached_property
    def shown(self) -> JsonObject:
        """Its UnitProfile."""
        shared = {name: getattr(self.unit, name) for name in UnitProfile.model_fields.keys() - {"hull_points"}}
        return UnitProfile(**shared | {"special_rules": self.fielded.rules}, hull_points=None).as_json()


def _best(lines: Iterable[StatLine]) -> int:
    return max(line.leadership or 0 for line in lines)


@lru_cache(maxsize=1024)
def survivors(
    ruleset: Ruleset, registered: str, left: tuple[int, ...], lost: tuple[str, ...], spent: tuple[str, ...]
) -> Survivors:
    whole = read_unit(registered).unit
    assert whole
    return Survivors(ruleset, whole, left, lost, spent)
