"""Hits that a rule inflicts with no attacker: an explosion's, a blaze's, or a mob's on itself."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated

from pydantic import Field

from umpire.dice.distribution import Distribution
from umpire.engine.documents import Due, Side
from umpire.engine.naming import RuleId
from umpire.engine.operation import Counted, operation
from umpire.engine.table import Table
from umpire.games.effects import Effects, NotApplied
from umpire.games.inputs import WithStratagems
from umpire.games.wh40k.harm import exact
from umpire.games.wh40k.harm.targets import TargetUnit
from umpire.games.wh40k.shooting.strike import Strike, aim, check_target
from umpire.games.wh40k.shooting.volley import Harm, Volley
from umpire.games.wh40k.shooting.volley_odds import count_volley
from umpire.rulebook.rules import Rule
from umpire.wire.model import Model

Hits = Annotated[int, Field(ge=0, le=1000)]


class UnitHit(TargetUnit):
    """A unit that takes automatic hits. A vehicle's `armour` is that of the side which faces them."""

    side: Side = Side.ACTING
    """Whose it is."""
    hits: Hits | None = None
    """The hits that it takes, such as one for each model within an explosion's radius. By default, the request's."""


class AutomaticHitsInput(WithStratagems):
    """Hits that a rule has called for."""

    rule: RuleId
    """The rule that inflicts them, such as `explosion`. It gives their Strength and AP."""
    hits: Hits = 1
    """The hits that each target takes, unless it gives its own."""
    targets: Annotated[tuple[UnitHit, ...], Field(max_length=40)] = ()
    """The units that are hit, in the order in which they are rolled for. An explosion may reach none."""

    @property
    def all_rules(self) -> list[str]:
        return [name for target in self.targets for name in target.all_rules]


class HarmToSeveral(Model):
    """What an attack did to several targets. The numbers are totals over them all."""

    hits: int
    """The hits scored."""
    wounds: int
    """The hits that wounded."""
    unsaved_wounds: int
    """The wounds left after saves and Feel No Pain."""
    casualties: int
    """The models removed."""
    glancing_hits: int
    """The glancing hits on vehicles."""
    penetrating_hits: int
    """The penetrating hits on vehicles."""
    destroyed: int
    """The vehicles destroyed and the units wiped out."""
    results: tuple[Harm, ...]
    """What it did to each target."""
    due: tuple[Due, ...]
    """The tests that now follow, for each target in turn."""


class AutomaticHitsOutcome(HarmToSeveral):
    """What the hits did. The numbers are totals over all the targets."""

    not_applied: NotApplied


_TOTALS = [name for name, field in HarmToSeveral.model_fields.items() if field.annotation is int]


def throw_all(volleys: Iterator[Volley]) -> HarmToSeveral:
    results = tuple(volley.throw() for volley in volleys)
    totals = {name: sum(getattr(harm, name) for harm in results) for name in _TOTALS}
    return HarmToSeveral(**totals, results=results, due=tuple(due for harm in results for due in harm.due))


def count_all(table: Table, volleys: Iterator[Volley]) -> Counted:
    counted = [count_volley(volley) for volley in volleys]
    return {name: exact.total(table, (as_distribution(each[name]) for each in counted)) for name in _TOTALS}


def as_distribution(measure: Distribution | float | None) -> Distribution:
    return measure if isinstance(measure, Distribution) else Distribution.certain(measure or 0)


def _count(request: AutomaticHitsInput, table: Table) -> Counted:
    effects = Effects(table, request, request.all_rules)
    return {**count_all(table, _volleys(request, effects)), "not_applied": effects.not_applied()}


@operation("automatic-hits", offered_with="explosion", count=_count)
def automatic_hits(request: AutomaticHitsInput, table: Table) -> AutomaticHitsOutcome:
    """Roll to wound and to save for hits that a rule inflicts, such as an explosion's or Soul Blaze's."""
    with Effects(table, request, request.all_rules) as effects:
        harm = throw_all(_volleys(request, effects))
    return AutomaticHitsOutcome(**vars(harm), not_applied=effects.not_applied())


def _volleys(request: AutomaticHitsInput, effects: Effects) -> Iterator[Volley]:
    table = effects.table
    rule = table.ruleset.rule(request.rule)
    if "strength" not in rule.numbers:
        table.forbid(rule, "NO_ATTACK", f"{rule.name} inflicts no hits.", "/rule")
    for index, target in enumerate(request.targets):
        check_target(effects, target, f"/targets/{index}")
    table.stop_if_flagged()
    if not request.targets:
        table.cite(rule, f"{rule.name}: no unit is hit.")
    for target in request.targets:
        hits = request.hits if target.hits is None else target.hits
        yield hits_from(effects, request, rule, hits, target, target.side)


def hits_from(
    effects: Effects,
    request: WithStratagems,
    rule: Rule,
    hits: int,
    target: TargetUnit,
    side: Side,
    strength: int | None = None,
    name: str | None = None,
) -> Volley:
    """Plan hits at the `strength` and `ap` among a rule's numbers, unless a Strength is given.

    `name` is what the trail calls the attack, in place of the rule's name.
    """
    special_rules = ("ignores-cover",) if rule.switches.get("ignoresCover") else ()
    strength = rule.number("strength") if strength is None else strength
    strike = Strike(
        rule.model_copy(update={"name": name or rule.name}), strength, rule.numbers.get("ap"), special_rules, str(hits)
    )
    return replace(aim(effects, request, strike, target, side), causes_tests=rule.switches.get("causesTests", True))
