"""The tests and rolls that a volley leaves its target to make."""

from collections.abc import Iterator
from typing import NamedTuple

from umpire.engine.documents import Due
from umpire.games.effects import Effects
from umpire.games.inputs import WithStratagems
from umpire.games.subject import Subject
from umpire.games.wh40k.harm.aftermath import explosion_due, force_morale_due, heavy_losses, known, leadership_due
from umpire.games.wh40k.harm.targets import TargetUnit
from umpire.games.wh40k.harm.tracks import DamageTrack, Totals, WoundTrack
from umpire.games.wh40k.leadership_roll import taking
from umpire.games.wh40k.rank import Rank
from umpire.games.wh40k.unit import Unit
from umpire.rulebook.rules import Rule
from umpire.rulebook.vocabulary import Fact, Permission, Value


class Pinning(NamedTuple):
    rule: Rule
    bearer: Subject


def due_after_fire(
    effects: Effects,
    request: WithStratagems,
    target: TargetUnit,
    unit: Unit,
    totals: Totals,
    shock: int,
    pinning: list[Pinning],
    causes_tests: bool,
) -> Iterator[Due]:
    table, body, side, lost = effects.table, unit.body, unit.subject.side, totals.lost
    if isinstance(body, WoundTrack) and target.leader and body.leader_wounds(lost):
        leaders_rank = Rank.SENIOR_LEADER if target.leader.senior else Rank.JUNIOR_LEADER
        fate = "KILLED" if body.leader_killed(lost) else "WOUNDED"
        yield from force_morale_due(table, side, leaders_rank, fate, f"The leader is {fate.lower()}")
    if body.destroyed(lost):
        if isinstance(body, DamageTrack):
            yield from explosion_due(table, side, totals, body.open_topped)
        rank = target.rank or (None if isinstance(body, WoundTrack) else Rank.SUPPORT_UNIT)
        if not target.building and not (target.leader and target.models == 1):
            yield from force_morale_due(table, side, rank, "KILLED", "The target is destroyed")
    if body.destroyed(lost) or not isinstance(body, WoundTrack) or not causes_tests:
        return
    casualties, sized = body.casualties(lost), bool(target.models or target.groups)
    more = {}
    if effects.in_full:
        leader = bool(target.leader) and not body.leader_killed(lost)
        turn = unit.subject.facts.get(Fact.TURN)
        more = known(models=sized and body.size - casualties, withCharacter=leader, turn=turn and int(turn))
    if pinning:
        table.cite(pinning[0].rule, "The target has a pinning test to take.")
        if not _passes(effects, unit, Permission.PASS_PINNING, Fact.PINNING_TEST):
            names = [name for each in pinning for name in effects.names_with(Value.ENEMY_LEADERSHIP, each.bearer)]
            harder = known(enemyRules=list(dict.fromkeys(names)))
            yield leadership_due(pinning[0].rule, request, side, target, "PINNING", shock, more=more | harder)
    if casualties and not sized:
        text = "The target's size was not given, so no morale test can be worked out."
        table.note(table.ruleset.rule("heavy-losses"), "NOT_APPLIED", text)
    elif casualties:
        rule = heavy_losses(table, casualties, body.size, target.earlier_casualties, target.supporting_models)
        if rule and not _passes(effects, unit, Permission.PASS_MORALE, Fact.MORALE_TEST):
            yield leadership_due(rule, request, side, target, "MORALE", shock, more=more)


def _passes(effects: Effects, unit: Unit, permission: Permission, test: Fact) -> bool:
    """A test that needs no roll is not called for. The first rulesets leave that to `leadership`."""
    if not effects.in_full or not effects.may_have(permission, unit.subject):
        return False
    return bool(
        effects.first(permission, taking(unit.subject, test), f"{unit.name} passes that {test.words} with no roll")
    )
