"""Reading the target of a volley: its models or its armour, and its cover."""

from umpire.engine.documents import Side
from umpire.engine.table import Table
from umpire.games.effects import Effects, Offer
from umpire.games.subject import Subject
from umpire.games.wh40k.harm.checks import NEVER
from umpire.games.wh40k.harm.targets import Facing, TargetUnit
from umpire.games.wh40k.harm.tracks import UNLIMITED, DamageTrack, Models, WoundTrack
from umpire.games.wh40k.rulings import read_out
from umpire.games.wh40k.unit import ModelReader, Unit, read_subject, read_vehicle
from umpire.rulebook.rules import Rule
from umpire.rulebook.stratagems import Stratagem
from umpire.rulebook.vocabulary import Fact, Permission, Restriction, UnitState, Value


def target_subject(
    effects: Effects, target: TargetUnit, side: Side, turn: int | None = None, kinds: tuple[str, ...] = ()
) -> Subject:
    terrain = target.cover_save or (target.cover and f"{target.cover.lower()}-cover" in effects.table.ruleset)
    facts = {
        Fact.VEHICLE: target.armour is not None,
        Fact.BUILDING: target.building,
        Fact.REAR_ARMOUR: target.facing is Facing.REAR,
        Fact.INSIDE_TERRAIN: target.inside_terrain,
        Fact.HAS_COVER: bool(terrain),
        Fact.GONE_TO_GROUND: target.gone_to_ground and target.armour is None,
        Fact.MARKER_DISTANCE: target.marker_distance,
        Fact.TURN: turn,
        Fact.CLOSE_COMBAT: False,
    }
    return read_subject(effects, target, side, facts, "/target", kinds)


def whole_of(subject: Subject, target: TargetUnit) -> Subject:
    own = target.models_rules
    return subject.having({}, own) if own else subject


def read_target(effects: Effects, target: TargetUnit, subject: Subject, firer: Subject | None = None) -> Unit:
    table, name = effects.table, target.name or "the target"
    terrain = min(_terrain(table, target), _obstacles(effects, target, subject.side))
    low = target.gone_to_ground or UnitState.GONE_TO_GROUND in target.states
    if low and effects.first(Restriction.NO_GOING_TO_GROUND, subject, f"{name} cannot go to ground"):
        low, subject = False, subject.having({Fact.GONE_TO_GROUND: False})
    whole = whole_of(subject, target)
    hidden = effects.against(whole, firer) if firer else whole
    moving = effects.modified(Value.MOVING_COVER_SAVE, NEVER, hidden, "the cover save for speed")
    cover = _keeping_low(table, target, min(terrain, moving), low)
    cover = effects.modified(Value.COVER_SAVE, cover, hidden, "the cover save")
    body = _models(effects, target, subject) if target.armour is None else _vehicle(effects, target, whole)
    name = body.model.name if isinstance(body, DamageTrack) else name
    return Unit(name, target, subject, whole, body, target.initiative, min(cover, NEVER))


def cover_against(effects: Effects, unit: Unit, name: str, bearer: Subject, *, fires: bool = True) -> int:
    """The target's cover save against one weapon. The trail says that it is ignored only where that matters."""
    if effects.offers(Permission.IGNORE_COVER, bearer):
        if fires and unit.cover < NEVER:
            effects.first(Permission.IGNORE_COVER, bearer, f"there is no cover save against {name}")
        return NEVER
    cover = unit.cover
    for offer in effects.in_order(Value.COVER_SAVE, effects.against(unit.whole, bearer)):
        if offer.held and offer.held.name in bearer.weapon_rules and offer.owner is bearer.side:
            cover = effects.modify(offer, cover, f"the cover save against {name}")
    return min(cover, NEVER)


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


def _keeping_low(table: Table, target: TargetUnit, save: int, gone_to_ground: bool) -> int:
    """The cover save after what the unit does to protect itself."""
    infantry = target.armour is None
    stances = (
        ("tactical-cover", "A tactical move", target.tactical, True),
        ("pinned-cover", "Being pinned by shock", target.pinned, infantry),
        ("going-to-ground", "Going to ground", gone_to_ground, infantry),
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


def _vehicle(effects: Effects, target: TargetUnit, subject: Subject) -> DamageTrack:
    table, armour = effects.table, target.armour or 0
    if target.building and "destructible-buildings" in table.ruleset:
        text = f"The building is hit as a vehicle of armour {armour}."
        table.cite(table.ruleset.rule("destructible-buildings"), text)
    name = target.name or ("the building" if target.building else "the vehicle")
    model = Models(name, subject, invulnerable_save=target.invulnerable_save)
    side = armour if target.facing is Facing.SIDE else target.side_armour
    return read_vehicle(effects, model, target, armour, target.hull_points, target.open_topped, side)


def _models(effects: Effects, target: TargetUnit, subject: Subject) -> WoundTrack:
    table, name = effects.table, target.name or "the target"
    reader = ModelReader(effects, subject, name)
    groups = [
        reader.read(group.name or f"group {number}", group, group.models, group.toughness, group.special_rules)
        for number, group in enumerate(target.groups, 1)
    ]
    his = target.leader
    leader = reader.read("the leader", his, 1, his.toughness, his.special_rules, target) if his else None
    if leader and "hits-on-leaders" not in table.ruleset:
        if not (is_a_group := table.ruleset.rule("wound-allocation").switches.get("leaderIsAGroup", False)):
            table.note(table.ruleset.rule("shooting"), "NOT_APPLIED", "This game does not single out a leader.")
        # Unless a ruleset says that he counts as himself, he is just one more of the models that are alike.
        last, leader = [leader] * (is_a_group or bool(groups)), None
    else:
        last = []
    if target.toughness:
        number = (target.models or UNLIMITED) - bool(leader or last)
        last = [] if last and not target.models else last
        groups = [reader.read(name, target, number, target.toughness)]
    return WoundTrack(table, name, [*groups, *last], leader)
