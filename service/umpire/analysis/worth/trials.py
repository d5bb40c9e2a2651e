"""The settings in which a stratagem does most, read from its effects. No stratagem is named here."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from umpire.analysis.attacks import CLOSE_COMBAT, SHOOTING, USUAL_DISTANCE, Setting
from umpire.analysis.worth.search import MODELS_COVERED
from umpire.analysis.zones import in_needed_zones
from umpire.engine.operation import AnyOperation
from umpire.games.wh40k.army import ArmyUnit, Role
from umpire.rulebook.effects import Condition, Effect, Whose
from umpire.rulebook.movement import Rate
from umpire.rulebook.ruleset import Ruleset
from umpire.rulebook.stratagems import Duration, Phase, Stratagem
from umpire.rulebook.vocabulary import Fact, Permission, Restriction, Target, Throw, Value

LONG_DISTANCE = 24
COVER_SAVE = 4

_PHASES = {SHOOTING: Phase.SHOOTING, CLOSE_COMBAT: Phase.ASSAULT}
_FAR = {"distance": LONG_DISTANCE}

# What has to be so before an effect, or an effect with this condition, can make a difference.
_NEEDS: Mapping[Target, Mapping[str, object]] = {
    Permission.IGNORE_COVER: {"cover_save": COVER_SAVE},
    Permission.FIRE_AS_STATIONARY: {"movement": Rate.NORMAL},
    Restriction.SEEN_AS_AT_NIGHT: _FAR,
    Throw.SIGHT: _FAR | {"night": True},
}
_MEETS: Mapping[Fact, Mapping[str, object]] = {
    Fact.HAS_COVER: {"cover_save": COVER_SAVE},
    Fact.INSIDE_TERRAIN: {"inside_terrain": True},
    Fact.GONE_TO_GROUND: {"gone_to_ground": True},
}

_NO_ATTACK: Mapping[str, tuple[Target, ...]] = {
    "position: it changes how units move": (
        *(Value.MOVE_DISTANCE, Permission.IGNORE_TERRAIN, Permission.PASS_DANGEROUS_TERRAIN),
        *(Permission.DESTROY_OBSTACLES, Restriction.LABOURED_MOVE),
    ),
    "position and time: it changes where or when units come onto the table": (
        *(Value.RESERVES_ROLL, Throw.RESERVES, Permission.ENTER_FROM_MARKER, Permission.ENTER_FROM_ANY_EDGE),
        *(Permission.RETURN_TO_RESERVE, Restriction.START_IN_RESERVE, Restriction.NO_OUTFLANKING),
        Restriction.DESTROYED_BY_MISHAP,
    ),
    "position and time: it changes whether a unit stands or falls back": (
        *(Value.LEADERSHIP, Throw.LEADERSHIP, Permission.IGNORE_NEGATIVE_MODIFIERS),
        *(Permission.PASS_MORALE, Permission.PASS_PINNING, Permission.PASS_RALLY),
    ),
    "position: it changes who can hold an objective": (Permission.SCORE,),
    "position: it depends on which characters meet in a close combat": (Restriction.STRIKE_CHARACTERS,),
    "time: it changes the order or the number of turns": (Value.SEIZE_ROLL, Value.GAME_LENGTH_ROLL),
}
_UNPRICED = {target: words for words, targets in _NO_ATTACK.items() for target in targets}


@dataclass(frozen=True)
class Trial:
    """A kind of attack to count with a stratagem and without it."""

    operation: AnyOperation
    owner_attacks: bool
    setting: Setting
    """Without the stratagem."""
    behind: tuple[str, ...] = ()
    """The stratagem, if the target is shot at through its markers."""
    conditions: tuple[Condition, ...] = ()
    units: Whose = Whose.OWNER
    """Whose unit the conditions are about."""
    is_a_guess: bool = False
    """True if the stratagem grants a rule that has no effects to read, so that only trying it shows what it does."""

    def admits(self, attacker: ArmyUnit, target: ArmyUnit) -> bool:
        """False if the stratagem is only for Troops, or not for them, and the unit is of the other kind."""
        troops = (target if (self.units is Whose.OPPONENT) == self.owner_attacks else attacker).role is Role.TROOPS
        return all(troops == each.holds for each in self.conditions if each.fact is Fact.TROOPS)

    def settings(self, stratagem: Stratagem, attacker: ArmyUnit) -> tuple[Setting, Setting]:
        """Without the stratagem, and with it."""
        without = replace(self.setting, distance=self._distance(attacker))
        if self.owner_attacks:
            return without, replace(without, stratagems=(stratagem.id,))
        return without, replace(without, opponent_stratagems=(stratagem.id,), behind=self.behind)

    def _distance(self, attacker: ArmyUnit) -> float:
        """Near enough for all of the unit's weapons or, where far off is better, for one of them."""
        distance = self.setting.distance
        ranges = [weapon.range for weapon in attacker.ready.weapons if weapon.range] if attacker.ready else []
        if ranges and self.operation.name == SHOOTING:
            distance = min(distance, min(ranges) if distance <= USUAL_DISTANCE else max(ranges))
        for each in self.conditions:
            low, high = each.at_least or 0, distance if each.at_most is None else each.at_most
            if each.fact is Fact.TARGET_DISTANCE and (low <= distance <= high) != each.holds:
                distance = max(low, min(distance, high)) if each.holds else low - 1 if low > 0 else high + 1
        return distance


def trials(stratagem: Stratagem, ruleset: Ruleset, operations: Mapping[str, AnyOperation]) -> list[Trial]:
    """Each kind of attack that one of the stratagem's effects could change."""
    found: list[Trial] = []
    for effect in stratagem.effects:
        for name in _PHASES:
            if _bears_on(stratagem, effect, ruleset, operations[name]):
                found += _trials(stratagem, effect, ruleset, operations[name])
    if stratagem.markers and stratagem.markers.cover_save:
        found.append(Trial(operations[SHOOTING], False, Setting(models_covered=MODELS_COVERED), (stratagem.id,)))
    return list(dict.fromkeys(found))


def unpriced_worth(stratagem: Stratagem, ruleset: Ruleset) -> str | None:
    """What the stratagem is good for, apart from attacks."""
    targets = (target for effect in stratagem.effects for target in _targets(effect, ruleset))
    return next((_UNPRICED[target] for target in targets if target in _UNPRICED), None)


def _targets(effect: Effect, ruleset: Ruleset) -> list[Target]:
    effects = ruleset.rule(effect.rule).effects if effect.rule else (effect,)
    return [each.target for each in effects if each.target]


def _is_a_guess(effect: Effect, ruleset: Ruleset) -> bool:
    return effect.rule is not None and not _targets(effect, ruleset)


def _bears_on(stratagem: Stratagem, effect: Effect, ruleset: Ruleset, operation: AnyOperation) -> bool:
    brief = stratagem.duration in (Duration.ACTION, Duration.PHASE)
    if brief and stratagem.phase in _PHASES.values() and stratagem.phase is not _PHASES[operation.name]:
        return False
    targets = _targets(effect, ruleset)
    return _is_a_guess(effect, ruleset) or any(
        target in operation.reads and target not in _UNPRICED for target in targets
    )


def _trials(stratagem: Stratagem, effect: Effect, ruleset: Ruleset, operation: AnyOperation) -> Iterator[Trial]:
    conditions = (*stratagem.conditions, *effect.conditions)
    needs = [_NEEDS.get(target, {}) for target in _targets(effect, ruleset)]
    needs += [_MEETS.get(each.fact, {}) for each in conditions if each.holds]
    if effect.value is Value.COVER_SAVE and effect.units is Whose.OPPONENT:
        needs.append(_NEEDS[Permission.IGNORE_COVER])
    setting = Setting()
    for need in [{"models_covered": MODELS_COVERED}, *needs] if operation.name == SHOOTING else ():
        setting = replace(setting, **need)  # type: ignore[arg-type]
    for owner_attacks, turn in ((True, Whose.OWNER), (False, Whose.OPPONENT)):
        if turn in stratagem.usable_on or stratagem.duration is Duration.GAME:
            using = {"stratagems" if owner_attacks else "opponent_stratagems": (stratagem.id,)}
            zoned = in_needed_zones(replace(setting, **using), ruleset)  # type: ignore[arg-type]
            without = replace(zoned, stratagems=(), opponent_stratagems=())
            yield Trial(operation, owner_attacks, without, (), conditions, effect.units, _is_a_guess(effect, ruleset))
