"""Shock, and the rolls that fall due once a unit has been attacked."""

from umpire.engine.documents import Due, Side
from umpire.engine.table import Table
from umpire.games.inputs import MAX_SHOCK, WithStratagems
from umpire.games.wh40k.harm.checks import plural
from umpire.games.wh40k.harm.targets import Fighting
from umpire.games.wh40k.harm.tracks import Totals
from umpire.games.wh40k.rank import Rank
from umpire.games.wh40k.rulings import read_out
from umpire.rulebook.record import Record
from umpire.rulebook.rules import Rule
from umpire.wire.documents import Json, JsonObject

_UNITS = (Rank.TEAM, Rank.SQUAD)


def shock_for_saving(table: Table) -> int:
    """The shock that an attack gives a unit whose armour stops any of it."""
    return table.ruleset.rule("shock-from-armour").number("shock") if "shock-from-armour" in table.ruleset else 0


def take_shock(table: Table, name: str, totals: Totals) -> int:
    if "shock-from-armour" not in table.ruleset or not totals.wounds:
        return 0
    made = totals.armour_saves
    shock = shock_for_saving(table) if made else 0
    text = f"{plural(made, 'armour save') if made else 'No armour save'} made by {name}: {shock or 'no'} shock."
    table.note(table.ruleset.rule("shock-from-armour"), "SHOCK", text, armourSaves=made, shock=shock)
    if totals.saves:
        read_out(table, "shock-from-saves")
    return shock


def with_shock(unit: Fighting, gained: int) -> int:
    return min(unit.shock + gained, MAX_SHOCK)


def heavy_losses(
    table: Table, casualties: int, size: int, earlier_casualties: int = 0, supporting_models: int = 0
) -> Rule | None:
    """The rule that calls for a morale test, if a unit of `size` models has now lost enough in this phase."""
    rule = table.ruleset.rule("heavy-losses")
    lost, strength = casualties + earlier_casualties, size + earlier_casualties
    if supporting_models and "mutual-support" in table.ruleset:
        strength += supporting_models
        table.cite(table.ruleset.rule("mutual-support"), f"The squad's teams count together, as {strength} models.")
    elif supporting_models:
        table.note(rule, "NOT_APPLIED", "This game has no mutual support.")
    percent = rule.number("percent")
    tests = 100 * lost >= percent * strength
    verdict = f"{percent}% or more, so a morale test is due" if tests else f"under {percent}%"
    table.cite(rule, f"The loss of {lost} of {strength} models in this phase is {verdict}.", lost=lost, of=strength)
    return rule if tests else None


def stratagems_of(request: WithStratagems, side: Side) -> JsonObject:
    """A request's stratagems as input to a roll of `side`, who is the acting player there."""
    own, other = request.stratagems, request.opponent_stratagems
    if side is Side.OPPONENT:
        own, other = other, own
    return known(stratagems=list(own), opponentStratagems=list(other))


def leadership_due(
    record: Record,
    request: WithStratagems,
    side: Side,
    unit: Fighting,
    test: str,
    shock: int,
    modifier: int = 0,
    more: JsonObject | None = None,
) -> Due:
    """A Leadership test for a unit that has just gained `shock`."""
    input = known(
        test=test,
        leadership=unit.leadership,
        shock=with_shock(unit, shock),
        modifier=modifier,
        zone=unit.zone if unit.zone is not Fighting.model_fields["zone"].default else None,
        movementTypes=list(unit.movement_types),
        specialRules=list(unit.special_rules),
        standing=unit.standing,
        limitsMet=list(unit.limits_met),
        states=list(unit.states),
    )
    input |= more or {}
    return Due.of("leadership", record, input | stratagems_of(request, side), side=side)


def force_morale_due(table: Table, side: Side, rank: Rank | None, fate: str, why: str) -> list[Due]:
    """The roll for a leader or a unit that is WOUNDED, KILLED or BREAKS, in a game that has force morale."""
    if "losses-and-force-morale" not in table.ruleset:
        return []
    rule = table.ruleset.rule("losses-and-force-morale")
    table.cite(rule, f"{why}, which calls for a force morale roll.")
    if fate == "KILLED" and rank in _UNITS:
        fate = "WIPED_OUT"
    elif fate == "BREAKS" and rank not in _UNITS:
        fate = "ROUTS"
    return [Due.of("force-morale", rule, known(setback=rank and f"{rank}_{fate}"), side=side)]


def explosion_due(table: Table, side: Side, totals: Totals, open_topped: bool) -> list[Due]:
    if "EXPLODES" not in totals.damage or "destroyed-transports" not in table.ruleset:
        return []
    rule = table.ruleset.rule("explosion")
    table.cite(rule, "The explosion has to be rolled for, with any passengers.")
    return [Due.of("destroyed-transport", rule, known(explodes=True, openTopped=open_topped), side=side)]


def hits_due(rule: Rule, side: Side, hits: int | None = None) -> Due:
    input = {"rule": rule.id} | ({} if hits is None else {"hits": hits})
    return Due.of("automatic-hits", rule, input, side=side)


def known(**fields: Json) -> JsonObject:
    """The fields that say something."""
    return {name: value for name, value in fields.items() if value}
