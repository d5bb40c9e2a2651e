"""The procedures that both games share, on requests drawn from their schemas with any of the special rules."""

from random import Random

import pytest

from tests.games.mayhem.test_any_input import drawn, faults
from tests.support import COC, MAYHEM, referee, resolve
from umpire.rulebook.rules import Rule
from umpire.wire.errors import Malformed

SQUAD = {"toughness": 4, "models": 2, "specialRules": ["Bulky", "Unheard Of"]}
RULES = {"specialRules": SQUAD["specialRules"]}
REQUESTS = {
    "automatic-hits": {"rule": "explosion", "targets": [SQUAD]},
    "cast-power": {"cost": 1, "dice": 1, "casting": 1, "target": RULES},
    "charge": {"distance": 6} | RULES,
    "dangerous-terrain": RULES,
    "deployment": {"method": "JUMP_OFF_POINT"} | RULES,
    "destroyed-transport": {"explodes": True, "passengers": SQUAD},
    "disembark": {"transport": RULES},
    "embark": {"unit": RULES},
    "fire-points": RULES,
    "join": {"unit": RULES},
    "leadership": {"leadership": 7} | RULES,
    "movement": {"rate": "NORMAL"} | RULES,
    "perils": {"leadership": 9} | RULES,
    "psychic-test": {"leadership": 9} | RULES,
    "ram": {"target": RULES},
    "reserves": {"turn": 2} | RULES,
    "rule-roll": {"rule": "It Will Not Die"} | RULES,
    "run": RULES,
    "scatter": {"ballisticSkill": 4} | RULES,
    "score": {"units": [{"name": "Boyz", "objectives": [1]} | RULES]},
    "tank-shock": {"unit": {"leadership": 7} | RULES},
    "unit-move": RULES,
}


def offered(names):
    library = referee().library
    return [(n, id) for n in names for id in (MAYHEM, COC) if referee().operations[n].offered_by(library.ruleset(id))]


@pytest.mark.parametrize(("operation", "ruleset"), offered(REQUESTS))
def test_an_unknown_rule_is_listed_in_the_outcome_and_the_odds_and_one_with_no_bearing_is_not(operation, ruleset):
    answers = [resolve(operation, ruleset, REQUESTS[operation], seed="1")["outcome"]]
    if referee().operations[operation].rolls:
        answers.append(referee().odds(operation, {"ruleset": ruleset, "input": REQUESTS[operation]}))
    assert [answer["notApplied"] for answer in answers] == [["Unheard Of"]] * len(answers)


def with_real_rules(random, value, names, rules_with_rolls):
    if isinstance(value, list):
        return [with_real_rules(random, each, names, rules_with_rolls) for each in value]
    if not isinstance(value, dict):
        return value
    given = {key: with_real_rules(random, each, names, rules_with_rolls) for key, each in value.items()}
    lists = [key for key in given if key.endswith("Rules") or key == "chosen"]
    given |= {key: random.sample(names, 6) for key in lists}
    return given | ({"rule": random.choice(rules_with_rolls)} if "rule" in given else {})


SHARED = [name for name in REQUESTS if ".wh40k." in referee().operations[name].play.__module__]


@pytest.mark.parametrize(("operation", "ruleset"), offered(SHARED))
def test_any_input_is_answered_or_refused_and_what_falls_due_is_valid(operation, ruleset):
    rules = referee().library.ruleset(ruleset).all(Rule)
    names = [rule.name for rule in rules if rule.special]
    with_rolls = [rule.id for rule in rules if rule.own_roll or "strength" in rule.numbers]
    random, resolved = Random(operation), 0
    schema = referee().operation(operation).input.model_json_schema()
    for attempt in range(60):
        request = with_real_rules(random, drawn(random, schema, schema.get("$defs")), names, with_rolls)
        request = {key: value for key, value in request.items() if ruleset == MAYHEM or "tratagems" not in key}
        try:
            receipt = resolve(operation, ruleset, request, seed=str(attempt))
        except Malformed:
            continue
        resolved += receipt["status"] == "RESOLVED"
        for due in (receipt["outcome"] or {}).get("due", ()):
            assert faults(due, ruleset) <= {"MISSING_FIELD"}
    assert resolved
