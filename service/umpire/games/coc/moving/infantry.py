"""Planning a move by the infantry's table, which bikes, beasts, monsters and walkers use too."""

from collections.abc import Sequence
from typing import TypeVar

from umpire.engine.table import Table
from umpire.games.coc.moving.route import (
    Adjustment,
    MoveRoll,
    Obstacle,
    Route,
    dice_at,
    per_die,
    rate_rule,
    with_multiplier,
)
from umpire.games.coc.rulings import cite_ruling
from umpire.games.subject import movement_types
from umpire.games.values import positive
from umpire.rulebook.movement import Ground, MovementType, Rate
from umpire.rulebook.rules import Rule
from umpire.rulebook.ruleset import Ruleset

Level = TypeVar("Level", Ground, Obstacle)

_GROUND_LEVELS = (Ground.OPEN, Ground.BROKEN_GROUND, Ground.HEAVY_GOING)
_ROUGH_GROUND = {Ground.BROKEN_GROUND: "broken-ground", Ground.HEAVY_GOING: "heavy-going"}
_OBSTACLES = {Obstacle.MINOR: "minor-obstacle", Obstacle.MEDIUM: "medium-obstacle", Obstacle.MAJOR: "major-obstacle"}


def infantry_move(route: Route, table: Table) -> MoveRoll:
    ruleset = table.ruleset
    types = _cite_types(route, table)
    rough = rough_ground(ruleset, _eased(table, types, route.terrain, _GROUND_LEVELS))
    if route.rate is Rate.AT_THE_DOUBLE and route.terrain in _ROUGH_GROUND:
        cite_ruling(table, "rough-ground-running")
    if rough:
        check_running(route, table, rough)
    crossing = _crossing(route, table, types)

    rolled = dice_at(ruleset, route.rate)
    extra = _extra_dice(route, table, types)
    dice, kept = f"{rolled + extra}D6" + (f"dl{extra}" if extra else ""), rolled
    if crossing:
        kept = min(rolled, positive(crossing, "diceKept"))
        dice += f"{'kh' if crossing.switch('keepsHighest') else 'kl'}{kept}"
    bonuses, costs = _per_die(route, table, types, rough, rolled + extra, kept)
    adjustments = _boosted(table, types, bonuses) if route.turbo_boost else bonuses
    return MoveRoll(rate_rule(ruleset, route.rate), dice, adjustments + costs, takes_shock=True)


def rough_ground(ruleset: Ruleset, ground: Ground | None) -> Rule | None:
    return ruleset.rule(_ROUGH_GROUND[ground]) if ground in _ROUGH_GROUND else None


def check_running(route: Route, table: Table, rough: Rule) -> None:
    if route.rate is Rate.AT_THE_DOUBLE and not rough.switch("atTheDouble"):
        table.forbid(rough, "ROUGH_GROUND", f"A unit cannot move At the Double in {rough.name.lower()}.", "/rate")


def _cite_types(route: Route, table: Table) -> list[MovementType]:
    named = route.movement_types or ("standard",)
    types = movement_types(table.ruleset, named)
    for each in types:
        text = f"Movement type: {each.name}." if each.id in named else f"With that comes {each.name}."
        table.note(each, "MOVEMENT_TYPE", text)
    return types


def _eased(table: Table, types: Sequence[MovementType], level: Level, levels: Sequence[Level]) -> Level | None:
    """Ground or an obstacle as the unit finds it, or None if it is nothing to the unit."""
    if level in (Ground.OPEN, Ground.ROAD):
        return level
    name = level.words + (" obstacle" if isinstance(level, Obstacle) else "")
    if ignoring := next((each for each in types if each.ignores_terrain), None):
        table.note(ignoring, "TERRAIN", f"{ignoring.name}: the {name} is ignored.", before=level, after=None)
        return None
    easing = max(types, key=lambda each: each.eases_terrain)
    eased = levels[max(levels.index(level) - easing.eases_terrain, 0)]
    if eased is not level:
        table.note(easing, "TERRAIN", f"{easing.name}: the {name} counts as {eased.words}.", before=level, after=eased)
    return eased


def _crossing(route: Route, table: Table, types: Sequence[MovementType]) -> Rule | None:
    """The obstacle's rule, if it costs the unit any dice."""
    obstacle = _eased(table, types, route.obstacle, tuple(Obstacle)) if route.obstacle else None
    if obstacle is None:
        return None
    crossing = table.ruleset.rule("crossing-obstacles")
    if dice_at(table.ruleset, route.rate) < (fewest := crossing.number("fewestDice")):
        table.forbid(crossing, "TOO_SLOW", f"Crossing an obstacle takes a move of at least {fewest}D6.", "/rate")
    rule = table.ruleset.rule(_OBSTACLES[obstacle])
    table.cite(rule, f"The unit crosses a {rule.name.lower()}. {rule.summary}")
    if "diceKept" not in rule.numbers:
        return None
    running = route.rate is Rate.AT_THE_DOUBLE
    if running or any(each.extra_dice for each in types):
        ruling = cite_ruling(table, "obstacle-dice")
        if running and not ruling.switch("atTheDouble"):
            table.forbid(ruling, "TOO_FAST", f"A {rule.name.lower()} cannot be crossed At the Double.", "/rate")
    return rule


def _extra_dice(route: Route, table: Table, types: Sequence[MovementType]) -> int:
    having = [each for each in types if each.extra_dice]
    adding = [each for each in having if route.rate in each.extra_dice_at]
    for each in having:
        if each not in adding:
            table.note(each, "NOT_APPLIED", f"{each.name} adds no die at this rate.")
    counts = [each.extra_dice for each in adding]
    extra = sum(counts)
    # The ruling also settles a type that is had twice, and the rates that the source does not name.
    in_doubt = _times_held(route, types, having) > 1 or (having and dice_at(table.ruleset, route.rate) == 1)
    if in_doubt and not cite_ruling(table, "extra-dice-stack").switch("stack"):
        extra = max(counts, default=0)
    if extra:
        names = " and ".join(each.name for each in adding)
        dice = "one more die, and drop the lowest" if extra == 1 else f"{extra} more dice, and drop the lowest {extra}"
        table.note(adding[0], "EXTRA_DICE", f"{names}: roll {dice}.", dice=extra)
    return extra


def _times_held(route: Route, types: Sequence[MovementType], wanted: Sequence[MovementType]) -> int:
    """How many times over the unit has the wanted types, by name or through its other types."""
    named = [*route.movement_types, *(id for each in types for id in each.acts_as)]
    return sum(named.count(each.id) for each in wanted)


def _per_die(
    route: Route, table: Table, types: Sequence[MovementType], rough: Rule | None, rolled: int, kept: int
) -> tuple[list[Adjustment], list[Adjustment]]:
    """What the unit's types add for each die, and what the ground takes."""
    earning = sorted((each for each in types if each.bonus_per_die), key=lambda each: -each.bonus_per_die)
    cost = rough.numbers.get("costPerDie", 0) if rough else 0
    dice = kept
    if _times_held(route, types, earning) > 1 or (rolled > kept and (earning or cost)):
        ruling = cite_ruling(table, "bonus-per-kept-die")
        dice = kept if ruling.switch("keptDiceOnly") else rolled
        earning = earning if ruling.switch("bonusesStack") else earning[:1]
    bonuses = [per_die(each, each.bonus_per_die, dice) for each in earning]
    return bonuses, [per_die(rough, -cost, dice)] if rough and cost else []


def _boosted(table: Table, types: Sequence[MovementType], bonuses: list[Adjustment]) -> list[Adjustment]:
    bike = max(types, key=lambda each: each.turbo_boost or 0)
    boost = Adjustment(table.ruleset.rule("turbo-boost"), f"Turbo boost, ×{bike.turbo_boost}", 0, bike.turbo_boost or 1)
    return with_multiplier(bonuses, boost, cite_ruling(table, "turbo-boost-order"))
