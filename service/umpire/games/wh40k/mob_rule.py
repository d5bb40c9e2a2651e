"""Mob Rule, which can turn a failed morale or pinning test into a pass."""

from typing import NamedTuple

from umpire.engine.documents import Due
from umpire.games.effects import Effects
from umpire.games.subject import Subject
from umpire.games.wh40k.harm.aftermath import hits_due
from umpire.games.wh40k.harm.checks import plural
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
    if row.result == "IN_COMBAT":
        passes = bool(unit.facts.get(Fact.LOCKED))
        state = "is in close combat" if passes else "is not in close combat"
    elif row.result == "WITH_CHARACTER":
        passes, state = with_character, "has a character" if with_character else "has no character"
    elif models is None:
        effects.skip(held, "the request does not say how many models the unit has")
        return MobRoll()
    else:
        passes, state = models >= row.number("models"), f"has {plural(models, 'model')}"
    table.cite(rule, f"It {state}, so the test {'counts as passed' if passes else 'stays failed'}.", passed=passes)
    hits = table.roll(rule, rule.roll("hits"), "Hits on the mob") if passes and row.numbers.get("takesHits") else 0
    return MobRoll(passes, (hits_due(rule, unit.side, hits),) if hits > 0 else ())
