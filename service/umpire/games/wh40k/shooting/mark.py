"""The target of a volley, as the rules see it: its models or its armour, and its cover."""

from dataclasses import dataclass

from umpire.engine.documents import Side
from umpire.engine.table import Table
from umpire.games.effects import Effects, Offer
from umpire.games.subject import Subject
from umpire.games.wh40k.harm.blows import feel_no_pain, sharing
from umpire.games.wh40k.harm.checks import NEVER
from umpire.games.wh40k.harm.targets import TargetUnit
from umpire.games.wh40k.harm.units import UNLIMITED, Models, Unit
from umpire.games.wh40k.harm.vehicles import Armoured
from umpire.games.wh40k.rulings import read_out
from umpire.rulebook.rules import Rule
from umpire.rulebook.stratagems import Stratagem
from umpire.rulebook.vocabulary import Fact, Value


@dataclass(frozen=True)
class Mark:
    target: TargetUnit
    subject: Subject
    body: Unit | Armoured
    cover: int


def mark(effects: Effects, target: TargetUnit, side: Side, turn: int | None = None) -> Mark:
    table = effects.table
    terrain = _terrain(table, target)
    facts = {
        Fact.VEHICLE: target.armour is not None,
        Fact.INSIDE_TERRAIN: target.inside_terrain,
        Fact.HAS_COVER: terrain < NEVER,
        Fact.GONE_TO_GROUND: target.gone_to_ground and target.armour is None,
        Fact.MARKER_DISTANCE: target.marker_distance,
        Fact.TURN: turn,
        Fact.CLOSE_COMBAT: False,
    }
    subject = Subject(side, target.zone, facts, target.special_rules).moving_as(table.ruleset, target.movement_types)
    cover = _keeping_low(table, target, min(terrain, _obstacles(effects, target, side)))
    cover = effects.modified(Value.COVER_SAVE, cover, subject, "the cover save")
    body = _unit(effects, target, subject) if target.armour is None else _vehicle(table, target, target.armour)
    return Mark(target, subject, body, min(cover, NEVER))


def _terrain(table: Table, target: TargetUnit) -> int:
    save = target.cover_save or NEVER
    if target.cover is None:
        return save
    id = f"{target.cover.lower()}-cover"
    if id not in table.ruleset:
        table.note(table.ruleset.rule("cover"), "NOT_APPLIED", "This game has no kinds of cover: give the cover save.")
        return save
    rule = table.ruleset.rule(id)
    table.cite(rule, f"{rule.name} gives a {rule.number('save')}+ cover save.", save=rule.number("save"))
    return min(save, rule.number("save"))


def _obstacles(effects: Effects, target: TargetUnit, side: Side) -> int:
    """The best cover save from the markers that the shots pass through, whoever placed them."""
    best = NEVER
    for stratagem in (effects.table.ruleset.get(id, Stratagem) for id in dict.fromkeys(target.behind)):
        if stratagem.markers and stratagem.effects and (save := stratagem.markers.cover_save):
            text = f"a {stratagem.markers.name} gives a {save}+ cover save"
            effects.apply(Offer(stratagem, stratagem.effects[0], side), text, save=save)
            best = min(best, save)
        else:
            effects.table.note(stratagem, "NOT_APPLIED", f"{stratagem.name} gives no cover.")
    return best


def _keeping_low(table: Table, target: TargetUnit, save: int) -> int:
    """The cover save after what the unit does to protect itself."""
    infantry = target.armour is None
    stances = (
        ("tactical-cover", "A tactical move", target.tactical, True),
        ("pinned-cover", "Being pinned by shock", target.pinned, infantry),
        ("going-to-ground", "Going to ground", target.gone_to_ground, infantry),
    )
    for id, name, taken, allowed in stances:
        if taken and allowed and id in table.ruleset:
            save = _improve(table, table.ruleset.rule(id), name, save)
        elif taken:
            where = "in this game" if allowed else "to a vehicle"
            table.note(table.ruleset.rule("cover"), "NOT_APPLIED", f"{name} gives no cover {where}.")
    if target.tactical or (target.pinned and infantry):
        read_out(table, "cover-steps")
    return save


def _improve(table: Table, rule: Rule, name: str, save: int) -> int:
    cover = table.ruleset.rule("cover")
    unlimited = rule.number("inTheOpen") if save >= NEVER else save - rule.number("bonus")
    better = max(unlimited, cover.number("best"))
    before = "none" if save >= NEVER else f"{save}+"
    change = f"stays at {before}" if better == save else f"goes from {before} to {better}+"
    table.note(rule, "MODIFIER", f"{name}: the cover save {change}.", before=save, after=better)
    if better > unlimited:
        table.cite(cover, f"No cover save is better than {better}+.", save=better)
        read_out(table, "cover-limit")
    return better


def _vehicle(table: Table, target: TargetUnit, armour: int) -> Armoured:
    if target.building and "destructible-buildings" in table.ruleset:
        table.cite(
            table.ruleset.rule("destructible-buildings"), f"The building is hit as a vehicle of armour {armour}."
        )
    name = target.name or ("the building" if target.building else "the vehicle")
    return Armoured.of(table, name, armour, target.hull_points, target.open_topped, target.invulnerable_save)


def _unit(effects: Effects, target: TargetUnit, subject: Subject) -> Unit:
    table = effects.table
    name, shrugs = target.name or "the target", feel_no_pain(effects, subject)
    leader = None
    if target.leader:
        shared = sharing(target.leader, invulnerable_save=target.invulnerable_save, feel_no_pain=target.feel_no_pain)
        leader = Models("the leader", 1, target.leader.toughness, sharing(shared, feel_no_pain=shrugs))
    groups = [
        Models(group.name or f"group {number}", group.models, group.toughness, sharing(group, feel_no_pain=shrugs))
        for number, group in enumerate(target.groups, 1)
    ]
    if leader and "hits-on-leaders" not in table.ruleset:
        table.note(table.ruleset.rule("shooting"), "NOT_APPLIED", "This game does not single out a leader.")
        groups, leader = [*groups, leader], None
    if target.toughness:
        count = (target.models or UNLIMITED) - bool(leader)
        groups = [Models(name, count, target.toughness, sharing(target, feel_no_pain=shrugs))]
    return Unit.of(table, name, groups, leader)
