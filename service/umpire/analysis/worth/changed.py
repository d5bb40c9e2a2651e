"""A stratagem that changes attacks: each is counted with it and without it."""

from collections.abc import Iterator

from umpire.analysis.attacks import SHOOTING, Means, Setting, is_armoured, models_destroyed, points_of
from umpire.analysis.worth.documents import Benefit
from umpire.analysis.worth.search import Case, Search
from umpire.analysis.worth.trials import Trial
from umpire.games.wh40k.army import ArmyUnit


def try_every_pair(search: Search, trial: Trial) -> Iterator[None]:
    """Yields after each attack."""
    armies, name = search.armies, trial.operation.name
    attackers, targets = (armies.own, armies.theirs) if trial.owner_attacks else (armies.theirs, armies.own)
    pairs = []
    for attacker in attackers:
        without, using = trial.settings(search.stratagem, attacker)
        for target in targets:
            if trial.admits(attacker, target):
                if plain := search.counted(armies.attacks(name, without).means(attacker, target)):
                    pairs.append((_most_to_gain(trial, attacker, target, plain), attacker, target, using, plain))
                yield
    for most, attacker, target, using, plain in sorted(pairs, key=lambda pair: -pair[0]):
        if not search.is_beaten_by(most):
            break
        if changed := search.counted(armies.attacks(name, using).means(attacker, target)):
            more = _net_points(attacker, target, changed) - _net_points(attacker, target, plain)
            if search.is_beaten_by(more if trial.owner_attacks else -more):
                search.best = _case(search, trial, using, attacker, target, plain, changed)
        yield


def _net_points(attacker: ArmyUnit, target: ArmyUnit, means: Means) -> float:
    lost = points_of(attacker, means.of.get("attackerCasualties", 0))
    return points_of(target, models_destroyed(target, means)) - lost


def _most_to_gain(trial: Trial, attacker: ArmyUnit, target: ArmyUnit, plain: Means) -> float:
    """No stratagem can save more than is lost, or destroy more than is left, so many pairs need not be tried."""
    net = _net_points(attacker, target, plain)
    if trial.owner_attacks:
        return target.points - net
    return net if trial.operation.name == SHOOTING else net + attacker.points


def _case(
    search: Search, trial: Trial, setting: Setting, attacker: ArmyUnit, target: ArmyUnit, plain: Means, changed: Means
) -> Case:
    own, theirs = (attacker, target) if trial.owner_attacks else (target, attacker)
    names = f"your {search.armies.own_names[own.id]}", f"their {search.armies.their_names[theirs.id]}"
    by, on = names if trial.owner_attacks else reversed(names)
    before, after = (_net_points(attacker, target, means) for means in (plain, changed))
    assumptions = [setting.described(trial.operation.name)]
    if trial.operation.name == SHOOTING:
        sentence = f"Fire from {by} at {on} destroys {after:.1f} points with it and {before:.1f} without."
        if is_armoured(target):
            assumptions.append("The vehicle is hit on its front.")
        elif any(weapon.get("modelsCovered") for weapon in changed.input["weapons"]):
            assumptions.append(f"A blast or a template covers up to {setting.models_covered} models.")
    else:
        sentence = f"A charge by {by} on {on} gains {after:.1f} points with it and {before:.1f} without."
        assumptions.append("The gain is the points that the charge destroys, less those that it loses.")
    return Case(
        points=abs(after - before),
        benefit=Benefit.DESTROYS if trial.owner_attacks else Benefit.SAVES,
        sentence=sentence,
        assumptions=assumptions,
        unit=own,
        opponents=[theirs],
        not_applied=changed.not_applied,
        operation=trial.operation.name,
        input=changed.input,
        input_without=plain.input,
    )
