"""A tank driving through an enemy unit."""

from typing import Annotated

from pydantic import Field

from umpire.engine.documents import Due, Side
from umpire.engine.operation import operation
from umpire.engine.table import Table
from umpire.games.effects import Effects, NotApplied
from umpire.games.inputs import Save, SpecialRules, WithRules, WithStratagems
from umpire.games.wh40k.harm.targets import Ap, Armour, Losses, TargetUnit, Wounds
from umpire.games.wh40k.leadership import READS, LeadershipTest, TestingUnit, take_test, with_force_morale
from umpire.games.wh40k.shooting.strike import Strike, aim, check_target
from umpire.games.wh40k.shooting.volley import Harm
from umpire.games.wh40k.unit_kind import subject_of
from umpire.rulebook.rules import Rule
from umpire.rulebook.vocabulary import Fact, Permission, UnitState
from umpire.wire.model import Model, Name

_STOPS = (UnitState.STUNNED, UnitState.IMMOBILISED)


class CollidingVehicle(WithRules):
    """A vehicle in a tank shock or a ram."""

    name: Name | None = None
    """What the trail calls it."""
    armour: Armour = 10
    """The armour of the face that touches."""
    hull_points: Wounds | None = None
    """The hull points that it has left."""
    invulnerable_save: Save | None = None
    """Its invulnerable save."""
    tank: bool | None = None
    """Whether it is a tank. By default the vehicle that shocks or rams is, and its target only if it has that rule."""
    heavy: bool = False
    """True if it is Heavy or super-heavy. Either can be given among its special rules instead."""
    skimmer: bool = False
    """True for a skimmer. That can be given among its special rules instead."""
    open_topped: bool = False
    """True if it is open-topped."""
    flyer: bool = False
    """True for a flyer, for which neither game has rules."""
    structure_points: Losses = 0
    """A super-heavy vehicle's structure points, for which neither game has rules."""

    def as_target(self, name: str) -> TargetUnit:
        shared = {field: value for field, value in self if field in TargetUnit.model_fields and value is not None}
        return TargetUnit.model_validate({"name": name} | shared)

    def has_any(self, effects: Effects, name: str, *ids: str) -> bool:
        """Whether it has one of these special rules, which is then cited."""
        subject = subject_of(effects.table.ruleset, self, {Fact.VEHICLE: True})
        rule = next(filter(None, (effects.special_rule(id, subject) for id in ids)), None)
        if rule:
            effects.table.cite(rule, f"{name} has the type {rule.name}.")
        return bool(rule)

    def check(self, effects: Effects, path: str) -> None:
        check_target(effects, self.as_target("the vehicle"), path)


class DeathOrGlory(Model):
    """The one attack of a model that stands in the tank's way. It hits the front armour automatically."""

    strength: Annotated[int, Field(ge=1, le=10)]
    """The Strength of its gun, grenade or blow."""
    ap: Ap | None = None
    """Its AP."""
    special_rules: SpecialRules = ()
    """The weapon's special rules, such as Melta, which is within half range."""


class TankShockInput(WithStratagems):
    """A tank that reaches an enemy unit in its straight path. Send one request for each such unit."""

    tank: CollidingVehicle = CollidingVehicle()
    """The acting player's tank, with its front armour."""
    unit: TestingUnit | None = None
    """The enemy unit. Null if there is none in the path."""
    death_or_glory: DeathOrGlory | None = None
    """The attack that one of its models makes if the unit passes. Null if they all step aside."""


class TankShockOutcome(Model):
    """What the unit and the tank did to each other."""

    passed: bool
    """True if the unit passed its morale test."""
    fall_back: int | None
    """How far it falls back, in inches. Null if it does not."""
    tank_stopped: bool
    """True if the model's attack stunned, immobilised or destroyed the tank, which goes no further."""
    tank_destroyed: bool
    """True if the tank is destroyed."""
    model_removed: bool
    """True if the model failed to stop the tank, and is removed with no save."""
    tank_harm: Harm | None
    """What that attack did. Null if none was made."""
    due: tuple[Due, ...]
    """What follows for the unit, and then for the tank."""
    not_applied: NotApplied


@operation("tank-shock", offered_with="tank-shock", reads=[*READS, Permission.PASS_TANK_SHOCK])
def tank_shock(request: TankShockInput, table: Table) -> TankShockOutcome:
    """Drive a tank through an enemy unit, which tests its morale and may try to stop it."""
    rule, unit, attack = table.ruleset.rule("tank-shock"), request.unit, request.death_or_glory
    rules = [name for each in (request.tank, attack) if each for name in each.special_rules]
    rules += unit.all_rules if unit else ()
    tested, harm = None, None
    with Effects(table, request, rules) as effects:
        check_tank(effects, request.tank, rule, "/tank")
        table.cite(rule, "The unit in the tank's path takes a morale test." if unit else "No unit is in the way.")
        if unit:
            tested = take_test(effects, unit, LeadershipTest.MORALE, Side.OPPONENT, Permission.PASS_TANK_SHOCK)
            tested = with_force_morale(table, tested, unit, Side.OPPONENT)
        if unit and tested and tested.passed and attack:
            model = subject_of(table.ruleset, unit, {Fact.VEHICLE: False}, Side.OPPONENT)
            strike = Strike(
                table.ruleset.rule("death-or-glory"), attack.strength, attack.ap, attack.special_rules, model=model
            )
            harm = aim(effects, request, strike, request.tank.as_target("the tank"), Side.ACTING).throw()
        stopped = bool(harm and (harm.destroyed or any(result in _STOPS for result in harm.damage)))
        if harm:
            text = "The tank is stopped." if stopped else "The tank is not stopped, and the model is removed."
            table.cite(table.ruleset.rule("death-or-glory"), text, stopped=stopped)
        elif tested and tested.passed:
            table.cite(rule, "The unit steps aside, and the tank drives on.")
    return TankShockOutcome(
        passed=bool(tested and tested.passed),
        fall_back=tested.fall_back if tested else None,
        tank_stopped=stopped,
        tank_destroyed=bool(harm and harm.destroyed),
        model_removed=bool(harm) and not stopped,
        tank_harm=harm,
        due=tuple(due for each in (tested, harm) if each for due in each.due),
        not_applied=effects.not_applied(),
    )


def check_tank(effects: Effects, vehicle: CollidingVehicle, rule: Rule, path: str) -> None:
    """Stop unless the vehicle can drive at an enemy."""
    table = effects.table
    vehicle.check(effects, path)
    if vehicle.tank is False:
        table.flag(rule, "NOT_A_TANK", "Only a tank can shock or ram.", f"{path}/tank")
    for state in _STOPS:
        if state in vehicle.states:
            table.flag(rule, "CANNOT_MOVE", f"A tank that is {state.words} cannot move.", f"{path}/states")
    table.stop_if_flagged()
