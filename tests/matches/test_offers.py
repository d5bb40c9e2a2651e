from random import Random

import pytest

from tests.matches.following import choose, throw
from tests.matches.playing import ANN, BOB, Match, Refused
from tests.support import COC, MAYHEM, referee
from umpire.matches import schemas

# What depends on the unit or on the table, which an offer cannot know in advance.
SEEN_ONLY_ON_THE_TABLE = {"CONDITION_NOT_MET", "BROKEN", "PINNED", "NO_ASSAULT_MOVE", "CANNOT_FIGHT", "WRONG_PLACE"}


def has_field(schema, pointer):
    part = schema
    for step in pointer.split("/")[1:]:
        part = part.get("anyOf", [part])[0]
        part = schema["$defs"][part["$ref"].rpartition("/")[2]] if "$ref" in part else part
        part = part.get("items") if step.isdigit() else part["properties"].get(step)
        if part is None:
            return False
    return True


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("ruleset", [MAYHEM, COC])
def test_players_who_follow_the_offers_are_never_stuck_or_refused(ruleset, seed):
    match, chance = Match(ruleset, points=2000), Random(seed)
    operations = schemas.operations(referee(), match.ruleset)
    while not match.result and len(match.events) < 120:
        states = [match.state(ANN), match.state(BOB)]
        if thrown := throw(states[0], chance):
            player, operation, faces = thrown
            match.send(player, operation, faces=faces)
            continue
        offers = [offer for state in states for offer in state["offers"]]
        assert any(offer["expected"] for offer in offers)
        for offer in [] if states[0]["paused"] else offers:
            schema = operations[offer["operation"]]["inputSchema"]
            assert [field for field in offer["fields"] if not has_field(schema, field["pointer"])] == []
        state = chance.choice(states)
        if chosen := choose(state, chance):
            refusal = refusal_of(match, state["seat"], *chosen)
            assert refusal is None or refusal["violations"][0]["code"] in SEEN_ONLY_ON_THE_TABLE, chosen
    assert match.verifies()


def refusal_of(match, *action):
    try:
        match.send(*action)
    except Refused as refused:
        return refused.resolution
    return None


def test_a_base_ruleset_has_a_match_with_no_turn_order():
    match = Match("wh40k-5e")
    assert match.outcome(BOB, "leadership", {"leadership": 7}, [3, 4])["passed"]
    assert match.refused(BOB, "bid") == "UNKNOWN_OPERATION"
    assert match.verifies()
