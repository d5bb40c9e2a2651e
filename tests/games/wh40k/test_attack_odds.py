"""The odds of shooting and close combat, against the resolver's own dice tree, icepool and sums done by hand."""

from fractions import Fraction
from random import Random

import pytest
from icepool import Die, d6

from tests.games.wh40k.attacking import (
    MARINES,
    fight,
    fighters,
    gun,
    mean,
    random_fight,
    random_volley,
    unit,
    volley,
    walked_by_kind,
)
from tests.support import COC, MAYHEM, odds, referee, resolve, walked_odds
from umpire.wire.errors import Malformed

DRAWN = [("shooting", random_volley), ("close-combat", random_fight)]
SQUAD = [MARINES | {"models": 8}, {"toughness": 4, "save": 2, "invulnerableSave": 5, "wounds": 2}]


@pytest.mark.parametrize(
    ("operation", "ruleset", "input"),
    [
        ("shooting", COC, volley(gun("Assault 1, Rending"), MARINES | {"leader": {"toughness": 5, "save": 2}})),
        ("shooting", MAYHEM, volley(gun("Heavy 1, Rending", 6), {"armour": 11})),
        ("close-combat", COC, fight(unit(fighters(initiative=5)), unit(fighters(strength=1, toughness=7, save=3)))),
    ],
)
def test_the_odds_are_those_of_every_face_of_every_die(operation, ruleset, input):
    assert odds(operation, ruleset, input) == walked_odds(operation, ruleset, input)


@pytest.mark.parametrize(("operation", "draw"), DRAWN)
@pytest.mark.parametrize("batch", range(3))
def test_the_odds_of_small_requests_of_every_kind_are_those_of_the_dice_tree(operation, draw, batch):
    random, checked = Random(batch), 0
    while checked < 8:
        ruleset, input = draw(random)
        if walked := walked_by_kind(operation, ruleset, input, most=150):
            assert odds(operation, ruleset, input) == walked, (ruleset, input)
            checked += 1


@pytest.mark.parametrize("ruleset", [MAYHEM, COC])
@pytest.mark.parametrize(
    "input",
    [
        volley(gun("Assault 3, Rending, Witchfire", 2), {"groups": [MARINES, {"toughness": 4, "save": 5}]}),
        volley([gun("Assault 1, Blast", modelsCovered=[4]), gun("Assault 3")], {"toughness": 8, "leader": MARINES}),
        volley(gun("Assault D3"), MARINES, firer={"shock": 1}),
    ],
    ids=["rending on a mixed unit", "more hits than the leader die has faces", "shock on random shots"],
)
def test_the_odds_of_the_hardest_cases_are_those_of_the_dice_tree(ruleset, input):
    assert odds("shooting", ruleset, input) == walked_by_kind("shooting", ruleset, input, most=2000)


@pytest.mark.parametrize(("operation", "draw"), DRAWN)
def test_any_request_resolves_and_whatever_falls_due_can_be_sent(operation, draw):
    unknown = {"leadership": {"leadership": 7}, "sweeping-advance": {"loserBroke": True}}
    unknown["force-morale"] = {"morale": 8, "setback": "TEAM_BREAKS"}
    sent = set()
    for seed in range(150):
        ruleset, input = draw(Random(seed), size=4)
        for due in resolve(operation, ruleset, input, seed=str(seed))["outcome"]["due"]:
            following = unknown.get(due["operation"], {}) | due["input"]
            assert resolve(due["operation"], ruleset, following, seed="due")["status"] == "RESOLVED"
            sent.add(due["operation"])
    more = {"sweeping-advance", "no-retreat", "close-combat"} if operation == "close-combat" else set()
    assert sent == {"leadership", "force-morale", "destroyed-transport"} | more


def exactly(die):
    return {int(value): Fraction(ways, die.denominator()) for value, ways in die.items() if ways}


def then(*tests):
    """One die that passes each of these in turn."""
    passed = Die([1])
    for test in tests:
        passed = passed * (test + 0)
    return passed.simplify()


def test_a_volley_of_two_hundred_shots_agrees_with_icepool():
    hit, wound, fail = (d6 >= 3).map({False: d6 >= 3}), d6 >= 4, d6 < 3
    request = volley(gun("Assault 2, Twin-linked", count=100), MARINES | {"wounds": 2, "models": 15})
    found, unsaved = odds("shooting", COC, request), 200 @ then(hit, wound, fail)
    assert found["hits"] == exactly(200 @ then(hit))
    assert found["wounds"] == exactly(200 @ then(hit, wound))
    assert found["unsavedWounds"] == exactly(unsaved)
    assert found["casualties"] == exactly(unsaved.map(lambda wounds: min(wounds // 2, 15)))
    assert found["shock"][0] == (1 - Fraction(8, 9) * Fraction(1, 2) * Fraction(2, 3)) ** 200


def test_several_weapons_with_random_shots_agree_with_icepool():
    weapons = [gun("Heavy D6, Rending", 6, count=3), gun("Assault 2", 8, ap=3, count=4)]
    rends = d6.map(lambda face: 1 if face == 6 else then(d6 < 3) if face > 1 else 0)
    ordinary, instant = (3 @ d6) @ then(d6 >= 3, rends), 8 @ then(d6 >= 3, d6 >= 2)
    found = odds("shooting", MAYHEM, volley(weapons, MARINES | {"wounds": 3, "models": 9}))
    assert found["unsavedWounds"] == exactly(ordinary + instant)
    assert found["casualties"] == exactly((ordinary // 3 + instant).map(lambda dead: min(dead, 9)))


def test_a_large_volley_at_a_leader_agrees_with_icepool():
    def wounds(hits):
        plain = hits @ then(d6 >= 4)
        return d6.map(lambda face: then(d6 >= 6) + (hits - 1) @ then(d6 >= 4) if face <= hits else plain)

    request = volley([gun("Assault 5"), gun("Assault 15")], {"toughness": 4, "leader": {"toughness": 6}}, skill=2)
    assert odds("shooting", COC, request)["wounds"] == exactly((20 @ then(d6 >= 5)).map(wounds))


def test_a_large_combat_agrees_with_icepool():
    marines, orks = fighters(models=10, attacks=2, save=3), fighters(models=20, attacks=3, strength=3, initiative=2)
    slain = 20 @ then(d6 >= 4, d6 >= 4)

    def fallen(dead_orks):
        return ((3 * (20 - dead_orks)) @ then(d6 >= 4, d6 >= 5, d6 < 3)).map(lambda wounds: min(wounds, 10))

    found = odds("close-combat", MAYHEM, fight(unit(marines), unit(orks)))
    assert found["defenderCasualties"] == exactly(slain)
    assert found["attackerCasualties"] == exactly(slain.map(fallen))
    assert found["attackerWins"] == exactly(slain.map(lambda dead: fallen(dead) < min(dead, 10)))


def test_a_die_is_not_rerolled_twice():
    request = volley(gun("Assault 1, Twin-linked"), MARINES, skill=7, firer={"zone": "OWN"})
    assert odds("shooting", MAYHEM, request | {"stratagems": ["ammunition-store"]})["hits"][1] == Fraction(35, 36)


def test_rending_wounds_a_target_that_is_too_tough():
    request = volley(gun("Assault 1, Rending", 3), {"toughness": 10, "save": 2})
    assert odds("shooting", MAYHEM, request)["unsavedWounds"][1] == Fraction(2, 3) * Fraction(1, 6)


@pytest.mark.parametrize(("ap", "unsaved"), [(3, Fraction(1, 3)), (4, Fraction(1, 9))])
def test_an_ap_equal_to_the_save_cancels_it(ap, unsaved):
    assert odds("shooting", MAYHEM, volley(gun(ap=ap), MARINES))["unsavedWounds"][1] == unsaved


@pytest.mark.parametrize("leader", [{}, {"leader": MARINES}])
def test_there_are_never_more_casualties_than_models(leader):
    found = odds("shooting", COC, volley(gun("Assault 10"), MARINES | {"models": 3} | leader))
    assert (max(found["casualties"]), max(found["unsavedWounds"])) == (3, 10)


def test_each_instant_death_removes_a_model_of_several_wounds():
    found = odds("shooting", MAYHEM, volley(gun("Assault 3", 8), {"toughness": 4, "wounds": 3}))
    assert mean(found["casualties"]) == 3 * Fraction(2, 3) * Fraction(5, 6)


def test_the_dark_scales_every_measure_but_the_cover_save():
    found = odds("shooting", MAYHEM, volley(gun(), MARINES | {"coverSave": 4}, distance=21, night=True))
    assert (found["shots"][1], found["hits"][1], found["coverSave"]) == (Fraction(7, 12), Fraction(7, 18), {4: 1})


@pytest.mark.parametrize("ruleset", [MAYHEM, COC])
def test_the_large_attacks_of_real_play_are_within_the_cost_limit(ruleset):
    weapons = [gun("Rapid Fire", count=20), gun("Heavy 4, Rending", 6, count=2), gun("Heavy D6", 8, ap=1)]
    led = {"groups": SQUAD, "leader": {"toughness": 4, "save": 2, "wounds": 3, "lookOutSir": True}}
    mob = unit(fighters(models=29, attacks=3, initiative=2, save=6), fighters("Power Fist", wounds=2, attacks=3))
    squad = unit(
        fighters(models=9, save=3), fighters("Power Fist", save=3), fighters("Rending", wounds=3, initiative=5)
    )
    assert sum(odds("shooting", ruleset, volley(weapons, led))["casualties"].values()) == 1
    assert sum(odds("close-combat", ruleset, fight(mob, squad, charged=True))["margin"].values()) == 1


@pytest.mark.parametrize(
    ("operation", "input"),
    [
        ("shooting", volley(gun("Assault 4", count=1000), MARINES)),
        ("shooting", volley(gun("Assault 100, Blast", count=40, modelsCovered=[100]), MARINES)),
        ("shooting", volley([gun("Assault 2D6")] * 6, MARINES, firer={"shock": 1})),
        ("close-combat", fight(*[unit(fighters(models=1000, attacks=20))] * 2)),
    ],
)
def test_odds_that_would_cost_too_much_are_refused_with_the_limit(operation, input):
    with pytest.raises(Malformed, match="limit of") as refusal:
        referee().odds(operation, {"ruleset": COC, "input": input})
    assert refusal.value.code == "ODDS_TOO_COSTLY"
