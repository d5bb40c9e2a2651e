"""Perils of the Warp in a unit whose models use their powers together."""

from umpire.games.effects import Effects
from umpire.games.rule_reading import special_rule_named
from umpire.games.subject import Subject


def pick_model(effects: Effects, psyker: Subject, models: int | None) -> int | None:
    """Which model suffers, counting from 1. None for a lone psyker, or if the players are left to pick at random."""
    table = effects.table
    rules = (special_rule_named(table.ruleset, name) for name in psyker.special_rules)
    rule = next((each for each in rules if each and each.switches.get("perilsOnRandomModel")), None)
    if rule is None or models == 1:
        return None
    effects.special_rule(rule.id, psyker)
    table.cite(rule, f"{rule.name}: the Perils fall on a random model.")
    if models is None:
        return None
    [model] = table.throw(rule, 1, "The model", sides=models)
    table.note(rule, "ROLL", f"Of {models} models, it is number {model}.", model=model)
    return model
