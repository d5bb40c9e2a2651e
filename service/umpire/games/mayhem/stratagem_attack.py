"""The attack that a stratagem makes."""

from collections.abc import Iterator
from typing import Annotated

from pydantic import Field

from umpire.engine.documents import Side
from umpire.engine.operation import Counted, operation
from umpire.engine.table import Table
from umpire.games.effects import Effects, NotApplied, Offer
from umpire.games.mayhem.stratagem_limits import Bar, check_use, unmet_condition
from umpire.games.mayhem.using_stratagems import UseStratagemInput
from umpire.games.subject import Subject
from umpire.games.wh40k.automatic_hits import HarmToSeveral, count_all, throw_all
from umpire.games.wh40k.harm.targets import Armour, TargetUnit
from umpire.games.wh40k.shooting.strike import Strike, aim, check_target
from umpire.games.wh40k.shooting.volley import Volley
from umpire.rulebook.attacks import Attack
from umpire.rulebook.effects import EffectType, Whose
from umpire.rulebook.record import RulesetFault
from umpire.rulebook.ruleset import Ruleset
from umpire.rulebook.stratagems import Stratagem
from umpire.rulebook.vocabulary import Fact
from umpire.wire.errors import Malformed
from umpire.wire.model import Model


class StruckUnit(TargetUnit):
    """A unit that a stratagem attacks. A vehicle's `armour` is that of the side which faces the attack."""

    side: Side = Side.OPPONENT
    """Whose it is."""
    models_covered: Annotated[int, Field(ge=0, le=100)] = 1
    """For a blast, how many of its models are under it once it has landed."""
    from_reserve: bool | None = None
    """Whether it is arriving from reserve. Null is not checked."""

    def subject(self, ruleset: Ruleset) -> Subject:
        facts = {
            Fact.VEHICLE: self.armour is not None,
            Fact.TROOPS: self.troops,
            Fact.FROM_RESERVE: self.from_reserve,
            # Naming a unit as the target of what strikes inside terrain says that it is there.
            Fact.INSIDE_TERRAIN: self.inside_terrain or None,
            Fact.HAS_COVER: self.cover_save is not None,
            Fact.GONE_TO_GROUND: self.gone_to_ground,
            Fact.MARKER_DISTANCE: self.marker_distance,
        }
        return Subject(self.side, self.zone, facts, self.special_rules).moving_as(ruleset, self.movement_types)


class ThrownVehicle(Model):
    """A wreck that is thrown."""

    rear_armour: Armour
    """Its rear armour value."""
    tank: bool = False
    """True if it is a tank."""


class StratagemAttackInput(UseStratagemInput):
    """One use of a stratagem that attacks. If one of the owner's units makes the attack, that is the `unit`."""

    targets: Annotated[tuple[StruckUnit, ...], Field(max_length=40)]
    """The units that it strikes, in the order in which they are rolled for. A blast may have struck none."""
    thrown: ThrownVehicle | None = None
    """The vehicle that is thrown, which is needed if it lands on another."""


class StratagemAttackOutcome(HarmToSeveral):
    """What a stratagem's attack did. The numbers are totals over all its targets."""

    not_applied: NotApplied


def _effects(request: StratagemAttackInput, table: Table) -> Effects:
    return Effects(table, request, (name for target in request.targets for name in target.all_rules))


def _count(request: StratagemAttackInput, table: Table) -> Counted:
    effects = _effects(request, table)
    return {**count_all(table, _volleys(request, effects)), "not_applied": effects.not_applied()}


@operation("stratagem-attack", offered_with="stratagem-list", reads=[EffectType.ATTACK], count=_count)
def stratagem_attack(request: StratagemAttackInput, table: Table) -> StratagemAttackOutcome:
    """Resolve the attack of one of the acting player's stratagems, on one target after another."""
    with _effects(request, table) as effects:
        harm = throw_all(_volleys(request, effects))
    return StratagemAttackOutcome(**vars(harm), not_applied=effects.not_applied())


def _volleys(request: StratagemAttackInput, effects: Effects) -> Iterator[Volley]:
    """Each target's share of the attack, planned only when the one before has been dealt with."""
    table = effects.table
    stratagem = table.ruleset.get(request.stratagem, Stratagem)
    effect = next((effect for effect in stratagem.effects if effect.attack), None)
    if effect is None or effect.attack is None:
        table.forbid(stratagem, "NO_ATTACK", f"{stratagem.name} makes no attack.", "/stratagem")
    offer, attack = Offer(stratagem, effect, Side.ACTING), effect.attack
    _check_targets(request, effects, offer, stratagem, attack)
    check_use(table, stratagem, request)
    if not request.targets:
        effects.apply(offer, "no unit is struck")
    for index, target in enumerate(request.targets):
        name = target.name or ("the target" if len(request.targets) == 1 else f"target {index + 1}")
        effects.apply(offer, f"the attack falls on {name}", "ATTACK", target=index)
        yield aim(effects, request, _strike(request, table, stratagem, attack, target), target, target.side)


def _check_targets(
    request: StratagemAttackInput, effects: Effects, offer: Offer, stratagem: Stratagem, attack: Attack
) -> None:
    table, ruleset = effects.table, effects.table.ruleset
    if len(request.targets) > 1 and not (attack.every_unit or attack.blast):
        table.flag(stratagem, "TOO_MANY_TARGETS", f"{stratagem.name} strikes one unit.", "/targets/1")
    for index, target in enumerate(request.targets):
        if attack.ram_distance is not None and target.armour and not request.thrown:
            detail = "This field is required, since the wreck lands on a vehicle."
            raise Malformed.at("/input/thrown", "MISSING_FIELD", detail)
        check_target(effects, target, f"/targets/{index}")
        if offer.effect.units is Whose.OWNER:
            continue
        subject = target.subject(ruleset)
        if reason := unmet_condition(
            ruleset, stratagem, offer.effect, subject, request.opponent_stratagems, request.turn
        ):
            table.flag(stratagem, Bar.CONDITION_NOT_MET, reason, f"/targets/{index}")


def _strike(
    request: StratagemAttackInput, table: Table, stratagem: Stratagem, attack: Attack, target: StruckUnit
) -> Strike:
    strength, attacks = attack.strength, attack.hits or "1"
    if attack.blast:
        attacks = str(min(target.models_covered, _size(target) or target.models_covered))
    if attack.ram_distance is not None and target.armour and request.thrown:
        strength = _ramming_strength(table, request.thrown, attack.ram_distance)
    return Strike(stratagem, strength, attack.ap, attack.special_rules, attacks, attack.ballistic_skill, attack.hits_on)


def _ramming_strength(table: Table, thrown: ThrownVehicle, inches: int) -> int:
    rule, armour = table.ruleset.rule("ramming"), thrown.rear_armour
    if rule.number("inchesPerPoint") < 1:
        raise RulesetFault("BAD_VALUE", f'{rule.ref} needs "inchesPerPoint" to be at least 1.')
    weight, speed = max(armour - rule.number("armourOver"), 0), inches // rule.number("inchesPerPoint")
    mass = rule.number("tank") if thrown.tank else 0
    parts = f'{weight} for armour {armour}, {speed} for {inches}"' + (f", {mass} for a tank" if thrown.tank else "")
    table.cite(rule, f"The ram has Strength {weight + speed + mass}: {parts}.", strength=weight + speed + mass)
    return weight + speed + mass


def _size(target: StruckUnit) -> int | None:
    if target.armour:
        return 1
    return sum(group.models for group in target.groups) + bool(target.leader) if target.groups else target.models
