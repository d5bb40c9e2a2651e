"""A club that answers a ruling the other way gets the other answer."""

from dataclasses import replace

import pytest

from tests.support import COC, referee
from umpire.engine import receipt
from umpire.engine.documents import DiceRequest
from umpire.wire.errors import UmpireError

WHEELS = {"rate": "NORMAL", "vehicle": {"drive": "WHEELED", "speed": "FAST"}}
WALKER = {"rate": "AT_THE_DOUBLE", "vehicle": {"drive": "WALKER", "speed": "FAST"}}
BOOST = {"rate": "AT_THE_DOUBLE", "movementTypes": ["bike"], "turboBoost": True}


def normal(*types):
    return {"rate": "NORMAL", "movementTypes": list(types)}


def overruled(id, values, operation, request, faces=()):
    ruleset = referee().library.ruleset(COC)
    record = ruleset.records[id]
    group = "switches" if set(values) <= set(record.switches) else "numbers"
    changed = record.model_copy(update={group: getattr(record, group) | values})
    house = replace(ruleset, records={**ruleset.records, id: changed})
    return receipt.resolve(referee().operation(operation), house, request, DiceRequest(faces=faces))["outcome"]


@pytest.mark.parametrize(
    ("operation", "request_", "faces"),
    [
        ("movement", {"rate": "NORMAL", "enemyDistance": 11}, [3, 4]),
        ("assault-move", {"movementTypes": ["jet-pack"], "enemyDistance": 11}, [4]),
        ("deep-strike-landing", {"enemyDistance": 4}, []),
    ],
)
def test_an_engagement_range_of_four_inches_holds_everywhere(operation, request_, faces):
    assert overruled("engagement-range", {"inches": 4}, operation, request_, faces)["engages"]
    assert not overruled("engagement-range", {"inches": 3}, operation, request_, faces)["engages"]


@pytest.mark.parametrize(
    ("id", "switch", "request_", "faces", "distance"),
    [
        ("bonus-per-kept-die", {"keptDiceOnly": False}, normal("beast"), [1, 3, 4], 16),
        ("bonus-per-kept-die", {"bonusesStack": True}, normal("bike", "jump-unit"), [3, 4], 19),
        ("extra-dice-stack", {"stack": False}, normal("fleet", "crusader"), [1, 3, 4], 7),
        ("turbo-boost-order", {"multipliesBonus": False}, BOOST, [1, 2, 3], 21),
        ("shock-timing", {"slowsSameMove": True}, {"rate": "AT_THE_DOUBLE"}, [1, 2, 3], 5),
        ("vehicle-open-ground", {"roadBonuses": False}, WHEELS, [3, 4], 7),
        ("wheeled-road-order", {"multipliesBonus": False}, WHEELS | {"terrain": "ROAD"}, [3, 4], 18),
        ("walker-shock", {"takesShock": True}, WALKER | {"shock": 2}, [1, 2, 3], 4),
        ("obstacle-dice", {"atTheDouble": True}, {"rate": "AT_THE_DOUBLE", "obstacle": "MEDIUM"}, [1, 5, 3], 5),
    ],
)
def test_a_move_follows_the_other_answer(id, switch, request_, faces, distance):
    assert overruled(id, switch, "movement", request_, faces)["distance"] == distance


def test_a_deep_strike_can_be_allowed_to_hit():
    request = {"method": "DEEP_STRIKE"}
    landed = overruled("deep-strike-always-scatters", {"alwaysScatters": False}, "deployment", request, [4, 5])
    assert (landed["scatterDistance"], landed["scatterDirection"]) == (0, None)


@pytest.mark.parametrize(
    ("id", "name", "operation", "request_", "faces"),
    [
        ("normal-move", "dice", "movement", normal(), []),
        ("medium-obstacle", "diceKept", "movement", normal() | {"obstacle": "MEDIUM"}, []),
        ("command-pips", "pipsPerDie", "activation", {"commandDice": 1}, [5]),
        ("support-shares", "defenderDivisor", "support", {"expression": "4"}, []),
    ],
)
def test_a_number_that_cannot_be_played_is_named(id, name, operation, request_, faces):
    with pytest.raises(UmpireError, match=f'{id} needs "{name}"'):
        overruled(id, {name: 0}, operation, request_, faces)
