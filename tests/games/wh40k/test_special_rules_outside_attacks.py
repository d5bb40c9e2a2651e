"""Special rules in Leadership tests, moves, scatter and psychic powers."""

from fractions import Fraction

import pytest

from tests.support import COC, MAYHEM, cited, odds, outcome, referee, resolve, violation, walked_odds

PASSES = {5: Fraction(10, 36), 6: Fraction(15, 36), 7: Fraction(21, 36)}
FAILS = 1 - PASSES[7]
MOB = {"specialRules": ["Mob Rule"]}


def mean(chances):
    return sum(value * chance for value, chance in chances.items())


@pytest.mark.parametrize(
    ("ruleset", "unit", "chance"),
    [
        (MAYHEM, {"specialRules": ["Stubborn"], "modifier": -2}, PASSES[7]),
        (MAYHEM, {"specialRules": ["Stubborn"], "modifier": -2, "test": "PINNING"}, PASSES[5]),
        (COC, {"specialRules": ["Stubborn"], "modifier": -2, "test": "PINNING"}, PASSES[7]),
        (COC, {"specialRules": ["Stubborn"], "shock": 2, "test": "RALLY"}, PASSES[5]),
        (COC, {"specialRules": ["Grim Resolve"], "shock": 2}, PASSES[7]),
        (MAYHEM, {"specialRules": ["Fearless"], "test": "RALLY"}, PASSES[7]),
        (MAYHEM, {"specialRules": ["ATSKNF"], "test": "BROKEN_CHARGED"}, 1),
        (COC, {"specialRules": ["ATSKNF"], "test": "BROKEN_CHARGED"}, PASSES[7]),
        (COC, {"specialRules": ["Zealot"], "test": "RALLY"}, 1),
        (COC, {"specialRules": ["Power from Pain"], "turn": 4}, PASSES[7]),
        (COC, {"specialRules": ["Power from Pain"], "turn": 5}, 1),
        (COC, {"movementTypes": ["bike"], "test": "PINNING"}, 1),
        (MAYHEM, {"movementTypes": ["bike"], "test": "PINNING"}, PASSES[7]),
        (MAYHEM, {"movementTypes": ["bike"], "test": "PINNING", "states": ["TURBO_BOOSTED"]}, 1),
        (COC, {"enemyRules": ["Fear (2)"], "test": "RALLY"}, PASSES[5]),
        (COC, {"enemyRules": ["Fear"]}, PASSES[7]),
        (COC, {"specialRules": ["Fear (2)"]}, PASSES[7]),
        (COC, {"enemyRules": ["Fear (1)", "Shell Shock (1)"], "test": "PINNING"}, PASSES[5]),
        (COC, {"enemyRules": ["Fear (1)", "Shell Shock (1)"]}, PASSES[6]),
        (COC, {"enemyRules": ["Fear (2)"], "specialRules": ["Stubborn"]}, PASSES[7]),
        (COC, {"friendlyRules": ["Fearless"]}, PASSES[7]),
        (COC, MOB | {"models": 9}, PASSES[7]),
        (COC, MOB | {"models": 10}, PASSES[7] + FAILS * Fraction(3, 6)),
        (COC, MOB | {"models": 5, "states": ["LOCKED"], "withCharacter": True}, PASSES[7] + FAILS * Fraction(3, 6)),
        (COC, MOB | {"models": 10, "test": "RALLY"}, PASSES[7]),
    ],
)
def test_the_chance_that_leadership_7_passes(ruleset, unit, chance):
    assert odds("leadership", ruleset, {"leadership": 7} | unit)["passed"][1] == chance


@pytest.mark.parametrize("rule", ["Mob Rule", "Power from Pain"])
def test_a_rule_that_turns_on_something_unstated_is_listed(rule):
    request = {"ruleset": COC, "input": {"leadership": 7, "specialRules": [rule, "Bulky", "Unheard Of"]}}
    assert sorted(referee().odds("leadership", request)["notApplied"]) == [rule, "Unheard Of"]


def test_a_monster_that_fails_a_pinning_test_does_not_go_to_ground():
    request = {"leadership": 7, "test": "PINNING", "movementTypes": ["monstrous-creature"]}
    result = outcome("leadership", MAYHEM, request, [6, 6])
    assert (result["passed"], result["pinned"]) == (False, False)


@pytest.mark.parametrize(
    ("ruleset", "types", "chance"),
    [
        (MAYHEM, ["bike"], Fraction(1, 36)),
        (MAYHEM, ["cavalry"], Fraction(1, 36)),
        (MAYHEM, ["beast"], Fraction(1, 6)),
        (MAYHEM, [], Fraction(1, 6)),
        (COC, ["bike"], 0),
    ],
)
def test_the_chance_that_a_skilled_rider_comes_to_grief(ruleset, types, chance):
    request = {"movementTypes": types, "specialRules": ["Skilled Rider"]}
    assert odds("dangerous-terrain", ruleset, request)["wounds"].get(1, 0) == chance
    assert odds("dangerous-terrain", ruleset, request) == walked_odds("dangerous-terrain", ruleset, request)


@pytest.mark.parametrize(
    ("rule", "unsaved"),
    [
        ("Daemon", Fraction(2, 3)),
        ("Daemon of Tzeentch", Fraction(11, 18)),
        ("Feel No Pain (6+)", Fraction(5, 6)),
        ("Reanimation Protocols", Fraction(2, 3)),
        ("Shrouded (4+)", Fraction(1)),
    ],
)
def test_a_rule_that_gives_a_save_gives_it_against_terrain(rule, unsaved):
    request = {"specialRules": [rule]}
    assert odds("dangerous-terrain", COC, request)["unsavedWounds"][1] == unsaved / 6
    assert odds("dangerous-terrain", COC, request) == walked_odds("dangerous-terrain", COC, request)


@pytest.mark.parametrize(
    ("firer", "inches"),
    # An arrow comes up two times in three. D6 less 4 averages 1/2, and 2D6 less 4 averages 28/9.
    [
        ({"specialRules": ["Barrage"], "unseen": True}, Fraction(2, 3) * 7),
        ({"specialRules": ["Barrage"]}, Fraction(2, 3) * Fraction(28, 9)),
        ({"specialRules": ["Missile Lock", "One Use Only"]}, Fraction(2, 3) * Fraction(1, 2)),
        ({"specialRules": ["Missile Lock"]}, Fraction(2, 3) * Fraction(28, 9)),
        ({"specialRules": ["Witchfire"]}, 0),
    ],
)
def test_how_far_a_blast_scatters(firer, inches):
    assert mean(odds("scatter", COC, {"ballisticSkill": 4} | firer)["distance"]) == inches


@pytest.mark.parametrize("rule", ["Fleet", "Crusader", "Daemon of Slaanesh"])
def test_a_printed_or_granted_movement_type_adds_its_die(rule):
    assert outcome("movement", COC, {"rate": "NORMAL", "specialRules": [rule]}, [1, 4, 5])["distance"] == 9


@pytest.mark.parametrize("rule", ["Slow and Purposeful", "Daemon of Nurgle"])
def test_a_slow_unit_cannot_move_at_the_double(rule):
    refusal = violation("movement", COC, {"rate": "AT_THE_DOUBLE", "specialRules": [rule]})
    assert refusal == ("slow-and-purposeful", "TOO_FAST", "/input/rate")


def test_a_remark_in_brackets_does_not_keep_a_unit_from_deep_striking():
    request = {"method": "DEEP_STRIKE", "specialRules": ["Deep Strike (Teleport)"]}
    assert outcome("deployment", COC, request, [4, 1, 1, 1])["arrives"]


def test_a_unit_that_is_struck_down_is_in_broken_ground():
    request = {"rate": "AT_THE_DOUBLE", "states": ["STRUCK_DOWN"]}
    assert violation("movement", COC, request)[1] == "ROUGH_GROUND"
    assert outcome("movement", COC, request | {"specialRules": ["Move Through Cover"]}, [1, 2, 3])["distance"] == 6


def test_a_heavy_vehicle_is_slow_in_5th_edition_and_moves_by_the_table_in_chain_of_command():
    tank = {"vehicle": {"drive": "TRACKED", "speed": "AVERAGE"}}
    heavy = tank | {"specialRules": ["Heavy"]}
    assert (outcome("unit-move", MAYHEM, tank)["distance"], outcome("unit-move", MAYHEM, heavy)["distance"]) == (12, 6)
    assert odds("movement", COC, heavy | {"rate": "NORMAL"}) == odds("movement", COC, tank | {"rate": "NORMAL"})


def test_a_jump_unit_deep_strikes_by_its_type():
    request = {"method": "DEEP_STRIKE", "specialRules": ["Fearless"]}
    assert violation("deployment", COC, request)[1] == "NO_SUCH_ABILITY"
    assert not outcome("deployment", COC, request | {"movementTypes": ["jump-unit"]}, [1])["arrives"]


@pytest.mark.parametrize(
    ("target", "caster", "faces"),
    [
        ({"specialRules": ["Shield of Faith"]}, [], 2),
        ({"specialRules": ["Adamantium Will"], "adamantiumWill": True}, [], 2),
        ({"specialRules": ["Psyker (Mastery Level 2)"]}, ["Psyker (Mastery Level 2)"], 2),
        ({"specialRules": ["Psyker (Mastery Level 3)", "Adamantium Will"]}, ["Psyker (Mastery Level 2)"], 4),
    ],
)
def test_the_faces_that_deny_the_witch(target, caster, faces):
    request = {"cost": 1, "dice": 1, "casting": 1, "opponentDispel": 1, "denyDice": 1}
    chances = odds("cast-power", COC, request | {"target": target, "specialRules": caster})
    assert chances["denied"][1] == Fraction(1, 2) * Fraction(faces, 6)


@pytest.mark.parametrize("unit", ["jump-unit", "bike"])
def test_a_stratagem_for_infantry_cites_the_ruling_on_the_word(unit):
    kind = {"movementTypes": [unit]}
    volley = {"firer": {"ballisticSkill": 4}, "weapons": [{"type": "Assault 1", "range": 24, "strength": 4}]}
    requests = {
        "shooting": volley
        | {"distance": 12, "target": {"toughness": 4} | kind, "turn": 1, "opponentStratagems": ["concealment"]},
        "reserves": kind | {"turn": 5, "entry": "MARKER", "stratagems": ["alternate-route"]},
        "set-up": {"units": [{"name": "Riders"} | kind], "opponentStratagems": ["escalation"]},
        "use-stratagem": {"stratagem": "alternate-route", "unit": kind},
    }
    for operation, request in requests.items():
        assert "what-infantry-means" in cited(resolve(operation, MAYHEM, request, seed="1")), operation


@pytest.mark.parametrize(
    ("ruleset", "bikes", "save"),
    [
        (COC, {"specialRules": ["Skilled Rider"], "chosen": ["jink"]}, 3),
        (COC, {"specialRules": ["Skilled Rider"], "coverSave": 5}, 5),
        (MAYHEM, {"states": ["TURBO_BOOSTED"]}, 3),
        (COC, {"states": ["TURBO_BOOSTED"]}, None),
    ],
)
def test_the_cover_that_bikes_get_by_their_riding(ruleset, bikes, save):
    volley = {"firer": {"ballisticSkill": 4}, "weapons": [{"type": "Assault 1", "range": 24, "strength": 4}]}
    target = {"toughness": 5, "movementTypes": ["bike"]} | bikes
    assert outcome("shooting", ruleset, volley | {"distance": 12, "target": target}, [1])["coverSave"] == save


@pytest.mark.parametrize(("leader", "rolls"), [(True, ["force-morale"]), (False, [])])
def test_perils_cost_force_morale_only_if_the_psyker_is_a_leader(leader, rolls):
    due = outcome("perils", COC, {"leadership": 9, "leader": leader}, [4])["due"]
    assert [each["operation"] for each in due] == rolls
