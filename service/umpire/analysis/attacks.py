"""One army's unit attacking another's: the request that this makes, and the means of its odds."""

import json
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from enum import auto
from typing import Any

from umpire.engine import odds
from umpire.engine.operation import AnyOperation
from umpire.games.inputs import Zone
from umpire.games.wh40k.army import Army, ArmyUnit, ReadyInputs, Role
from umpire.games.wh40k.harm.targets import Cover, Facing
from umpire.games.wh40k.ready import with_ready_inputs
from umpire.rulebook.movement import Rate
from umpire.rulebook.ruleset import Ruleset
from umpire.wire.documents import JsonObject
from umpire.wire.errors import UmpireError
from umpire.wire.model import Code, Model

SHOOTING = "shooting"
CLOSE_COMBAT = "close-combat"
USUAL_DISTANCE = 12


class NoOddsReason(Code):
    """Why a pair of units has no odds.

    CANNOT_ATTACK: the attacker has no weapon or no profile to use. NO_TARGET: the target has no profile. ILLEGAL: the
    rules forbid the attack. UNPLAYABLE: a profile has a value that the ruleset refuses. TOO_COSTLY: the odds would take
    too long.
    """

    CANNOT_ATTACK = auto()
    NO_TARGET = auto()
    ILLEGAL = auto()
    UNPLAYABLE = auto()
    TOO_COSTLY = auto()


@dataclass(frozen=True)
class NoOdds:
    code: NoOddsReason
    reason: str


_TOO_COSTLY = NoOdds(NoOddsReason.TOO_COSTLY, "The exact odds of this attack would take too long to work out.")
_BUDGET_SPENT = NoOdds(
    NoOddsReason.TOO_COSTLY, "Costly attacks have used up the work that one request may do. Compare fewer units."
)


@dataclass(frozen=True)
class Means:
    """The odds of a request, in brief."""

    input: JsonObject
    of: Mapping[str, float]
    """The mean of each measure that was asked for."""
    not_applied: list[str]
    rules: list[str]
    """The refs of the records that were applied."""


@dataclass(frozen=True)
class Setting:
    """All that an attack depends on, apart from the two units."""

    distance: float = USUAL_DISTANCE
    movement: Rate = Rate.STATIONARY
    cover: Cover | None = None
    cover_save: int | None = None
    facing: Facing = Facing.FRONT
    models_covered: int = 1
    charged: bool = True
    night: bool = False
    behind: tuple[str, ...] = ()
    inside_terrain: bool = False
    gone_to_ground: bool = False
    attacker_zone: Zone = Zone.NEITHER
    target_zone: Zone = Zone.NEITHER
    stratagems: tuple[str, ...] = ()
    opponent_stratagems: tuple[str, ...] = ()

    def described(self, operation: str) -> str:
        if operation == CLOSE_COMBAT:
            through = " through cover" if self.cover or self.cover_save else ""
            return f"One round is fought, {f'after a charge{through}' if self.charged else 'with no charge'}."
        firer = "stands still" if self.movement is Rate.STATIONARY else f"has moved ({self.movement.words})"
        stances = {
            f"is in {self.cover and self.cover.words} cover": self.cover,
            f"has a {self.cover_save}+ cover save": self.cover_save,
            "is behind the stratagem's markers": self.behind,
            "has gone to ground": self.gone_to_ground,
        }
        target = " and ".join(words for words, holds in stances.items() if holds) or "is in the open"
        return f'The firer {firer}{" at night" * self.night}, {self.distance:g}" from a target that {target}.'


class Budget:
    """A limit on the work of many odds. Each adds its share, so that costly ones cannot starve those that follow."""

    RESERVE = 60_000_000
    SHARE = 10_000

    def __init__(self) -> None:
        self._left = self.RESERVE
        self._memo = odds.Memo()

    def means(
        self, operation: AnyOperation, ruleset: Ruleset, request: Model, input: JsonObject, wanted: Collection[str]
    ) -> Means | NoOdds:
        """`input` is the request as JSON."""
        self._left += self.SHARE
        limit = min(self._left, odds.MAX_COST)
        try:
            counts = odds.count(operation, ruleset, request, wanted=wanted, limit=limit, memo=self._memo)
            if counts.cost > odds.MAX_COST // 4:
                # The single odds count every measure. Where they are refused, there is nothing for these to equal.
                odds.odds(operation, ruleset, input)
        except UmpireError as refusal:
            if refusal.code != "ODDS_TOO_COSTLY":
                return _unplayable(refusal)
            self._left -= limit
            return _TOO_COSTLY if limit == odds.MAX_COST else _BUDGET_SPENT
        self._left -= counts.cost
        if counts.violations:
            return NoOdds(NoOddsReason.ILLEGAL, counts.violations[0]["message"])
        means = {name: float(each.mean) for name, each in counts.measures.items()}
        return Means(input, means, list(counts.not_applied), [record.ref for record in counts.cited])


def ready_units(army: Army, ruleset: Ruleset) -> list[ArmyUnit]:
    """An army that was not imported may lack the `ready` forms."""
    return [unit if unit.ready else with_ready_inputs(unit, ruleset) for unit in army.units]


def points_of(unit: ArmyUnit, models: float) -> float:
    """What so many of a unit's models cost. A roster prices only the whole unit, so each has an equal share."""
    return max(unit.points, 0) * models / max(unit.models, 1)


def models_destroyed(target: ArmyUnit, means: Means) -> float:
    """A vehicle that is shot at is `destroyed`, and is not among the `casualties`."""
    if "defenderCasualties" in means.of:
        return means.of["defenderCasualties"]
    return means.of["destroyed" if is_armoured(target) else "casualties"]


def is_armoured(unit: ArmyUnit) -> bool:
    return bool(unit.ready and unit.ready.target and unit.ready.target.armour)


@dataclass(frozen=True)
class UnitFields:
    """The fields of a request that one unit fills. They are checked once, and used against every other unit."""

    models: Mapping[str, Any]
    json: JsonObject
    text: str


@dataclass
class Attacks:
    """Attacks of one kind, under one ruleset and in one setting. Alike pairs of units are counted once."""

    operation: AnyOperation
    ruleset: Ruleset
    setting: Setting
    wanted: Collection[str]
    budget: Budget
    _fields: dict[tuple[int, int], UnitFields | NoOdds] = field(default_factory=dict)
    _counted: dict[tuple[str, str], Means | NoOdds] = field(default_factory=dict)

    def means(self, attacker: ArmyUnit, target: ArmyUnit) -> Means | NoOdds:
        # A blast cannot cover more models than there are.
        covered = 1 if is_armoured(target) else max(min(self.setting.models_covered, target.models), 1)
        by, on = self.attacker_fields(attacker, covered), self.target_fields(target)
        if isinstance(by, NoOdds):
            return by
        if isinstance(on, NoOdds):
            return on
        if (by.text, on.text) not in self._counted:
            shared = self._shared_fields()
            request = self.operation.input.model_validate({**by.models, **on.models, **shared}, context=self.ruleset)
            input = by.json | on.json | shared
            self._counted[by.text, on.text] = self.budget.means(
                self.operation, self.ruleset, request, input, self.wanted
            )
        return self._counted[by.text, on.text]

    def attacker_fields(self, unit: ArmyUnit, covered: int = 1) -> UnitFields | NoOdds:
        if (id(unit), covered) not in self._fields:
            self._fields[id(unit), covered] = self._attacker(unit, unit.ready or ReadyInputs(), covered)
        return self._fields[id(unit), covered]

    def target_fields(self, unit: ArmyUnit) -> UnitFields | NoOdds:
        if (id(unit), 0) not in self._fields:
            self._fields[id(unit), 0] = self._target(unit, unit.ready or ReadyInputs())
        return self._fields[id(unit), 0]

    def _attacker(self, unit: ArmyUnit, ready: ReadyInputs, covered: int) -> UnitFields | NoOdds:
        setting, name = self.setting, unit.name
        facts = {"zone": setting.attacker_zone, "troops": self._is_troops(unit)}
        if self.operation.name == CLOSE_COMBAT:
            if ready.combatant is None:
                return NoOdds(NoOddsReason.CANNOT_ATTACK, f"{name} has no profile to fight with.")
            return self._checked(attacker=_with(ready.combatant, **facts))
        if not ready.weapons:
            return NoOdds(NoOddsReason.CANNOT_ATTACK, f"{name} has no ranged weapon that Umpire can fire.")
        if ready.firer is None:
            return NoOdds(NoOddsReason.CANNOT_ATTACK, f"{name} has no Ballistic Skill.")
        firer = _with(ready.firer, movement=setting.movement, **facts)
        weapons = tuple(_with(each, models_covered=(covered,) if covered > 1 else ()) for each in ready.weapons)
        return self._checked(firer=firer, weapons=weapons)

    def _target(self, unit: ArmyUnit, ready: ReadyInputs) -> UnitFields | NoOdds:
        setting = self.setting
        facts = {"zone": setting.target_zone, "troops": self._is_troops(unit)}
        if self.operation.name == CLOSE_COMBAT and ready.combatant:
            return self._checked(defender=_with(ready.combatant, **facts))
        if self.operation.name == CLOSE_COMBAT or ready.target is None:
            return NoOdds(NoOddsReason.NO_TARGET, f"{unit.name} has no profile to attack.")
        armour = facing = None
        if ready.target.armour and setting.facing is not Facing.FRONT:
            facing = setting.facing
            armour = next((getattr(line, facing.words) for line in unit.stat_lines if line.front), None)
            if not armour:
                return NoOdds(NoOddsReason.NO_TARGET, f"{unit.name} has no {facing.words} armour listed.")
        stance = {name: getattr(setting, name) for name in _STANCE}
        return self._checked(target=_with(ready.target, armour=armour, facing=facing, **facts, **stance))

    def _is_troops(self, unit: ArmyUnit) -> bool | None:
        """Stated only where a stratagem could ask."""
        return unit.role is Role.TROOPS if self.setting.stratagems or self.setting.opponent_stratagems else None

    def _checked(self, **fields: Model | tuple[Model, ...]) -> UnitFields | NoOdds:
        """The army was read with no ruleset, so the records that it names are looked up here."""

        def read(model: Model) -> Model:
            return type(model).read(model.as_json(defaults=False), context=self.ruleset)

        models: dict[str, Any] = {}
        document: JsonObject = {}
        try:
            for name, value in fields.items():
                if isinstance(value, tuple):
                    models[name] = tuple(map(read, value))
                    document[name] = [each.as_json(defaults=False) for each in models[name]]
                else:
                    models[name] = read(value)
                    document[name] = models[name].as_json(defaults=False)
        except UmpireError as refusal:
            return _unplayable(refusal)
        return UnitFields(models, document, json.dumps(document))

    def _shared_fields(self) -> JsonObject:
        setting = self.setting
        used = {"stratagems": list(setting.stratagems), "opponentStratagems": list(setting.opponent_stratagems)}
        if self.operation.name == SHOOTING:
            return {"distance": setting.distance} | _stated(used | {"night": setting.night})
        through_cover = setting.charged and bool(setting.cover or setting.cover_save)
        return _stated(used | {"charged": setting.charged, "throughCover": through_cover})


_STANCE = ("cover", "cover_save", "behind", "inside_terrain", "gone_to_ground")


def _with(model: Model, **changes: object) -> Model:
    """A change to the field's default is no change, so what a client put in `ready` stands."""
    fields = type(model).model_fields
    return model.model_copy(update={name: value for name, value in changes.items() if value != fields[name].default})


def _stated(fields: JsonObject) -> JsonObject:
    return {name: value for name, value in fields.items() if value}


def _unplayable(refusal: UmpireError) -> NoOdds:
    return NoOdds(NoOddsReason.UNPLAYABLE, refusal.errors[0].detail if refusal.errors else refusal.detail)
