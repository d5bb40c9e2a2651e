"""Mob Rule, which can turn a failed morale or pinning test into a pass."""

from typing import NamedTuple

from umpire.engine.documents import Due
from umpire.games.effects import Effects
from umpire.games.subject import Subject
from umpire.games.wh40k.hits_due import hits_due
from umpire.rulebook.vocabulary import Fact


class MobRoll(NamedTuple):
    passes: bool = False
    due: tuple[Due, ...] = ()


def roll_for_mob(effects: Effects, unit: Subject, models: int | None, *, with_character: bool) -> MobRoll:
    """The second chance of a unit that has failed its test, if it has the rule."""
    table = effects.table
    held, rule = effects.held("mob-rule", unit), effects.special_rule("mob-rule", unit)
    if not (held and rule):
        return MobRoll()
    _, row = table.roll_on(table.ruleset.chart("mob-rule-table"), rule.name)
    holds = {"IN_COMBAT": bool(unit.facts.get(Fact.LOCKED)), "WITH_CHARACTER": with_character}
    if not holds.get(row.result, (models or 0) >= row.numbers.get("models", 0)):
        if models is None and row.result not in holds:
            effects.skip(held, "the request does not say how many models the unit has")
        else:
            table.cite(rule, "That is not so of this unit, so the test stays failed.", passed=False)
        return MobRoll()
    table.cite(rule, "That is so of this unit, so the test counts as passed.", passed=True)
    hits = table.roll(rule, rule.roll("hits"), "Hits on the mob") if row.numbers.get("takesHits") else 0
    return MobRoll(True, (hits_due(rule, unit.side, hits),) if hits > 0 else ())
