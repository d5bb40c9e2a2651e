import pytest

from tests.games.wh40k.attacking import fight, fighters, unit
from tests.support import COC, MAYHEM, cited, odds, outcome, resolve, violation, walked_odds
from umpire.wire.errors import Malformed

IDLE = {"attacks": 0}


def test_models_that_fall_at_a_higher_initiative_do_not_strike():
    request = fight(unit(fighters(initiative=5, attacks=2)), unit(fighters(models=3)))
    found = outcome("close-combat", MAYHEM, request, [4, 4, 4, 4, 1])
    assert (found["defenderCasualties"], found["onAttacker"]["attacks"]) == (2, 1)


def test_models_that_fall_at_their_own_initiative_still_strike():
    request = fight(unit(fighters(attacks=2)), unit(fighters(models=3)))
    assert outcome("close-combat", MAYHEM, request, [4, 4, 4, 4, 1, 1, 1])["onAttacker"]["attacks"] == 3


def test_only_the_models_that_are_engaged_strike():
    request = fight(unit(fighters(models=10, engaged=2)), unit(fighters(**IDLE)), charged=True)
    assert outcome("close-combat", COC, request, [1] * 4)["onDefender"]["attacks"] == 4


def test_a_unit_is_struck_on_its_commonest_weapon_skill():
    defender = unit(fighters(models=2, weaponSkill=3, **IDLE), fighters(weaponSkill=9, **IDLE))
    assert outcome("close-combat", COC, fight(unit(fighters()), defender), [3, 1])["onDefender"]["hits"] == 1


def test_forced_honor_sends_a_characters_blows_past_the_retinue():
    hero = fighters(attacks=2, independentCharacter=True)
    foe = fighters(toughness=5, wounds=3, independentCharacter=True, **IDLE)
    request = fight(unit(hero), unit(fighters(models=5, **IDLE), foe))
    receipt = resolve("close-combat", MAYHEM, request | {"opponentStratagems": ["forced-honor"]}, [4, 4, 4, 5])
    assert [group["woundsLost"] for group in receipt["outcome"]["onDefender"]["losses"]] == [0, 1]
    assert "forced-honor" in cited(receipt)
    assert outcome("close-combat", MAYHEM, request, [4, 4, 4, 5])["defenderCasualties"] == 2


def test_medical_facility_helps_in_close_combat():
    request = fight(unit(fighters()), unit(fighters(**IDLE), zone="OWN"), opponentStratagems=["medical-facility"])
    assert outcome("close-combat", MAYHEM, request, [4, 4, 4])["defenderCasualties"] == 0


def test_mayhem_goes_by_wounds_and_chain_of_command_by_casualties():
    request = fight(unit(fighters(models=3)), unit(fighters(wounds=4)))
    faces = [4, 4, 4, 4, 4, 4, 4, 4]
    mayhem, coc = (outcome("close-combat", ruleset, request, faces) for ruleset in (MAYHEM, COC))
    assert (mayhem["attackerWins"], mayhem["margin"]) == (True, 2)
    assert (coc["defenderWins"], coc["margin"], coc["attackerShock"]) == (True, 1, 1)


def test_armour_saves_give_one_shock_a_round_on_top_of_the_results():
    request = fight(unit(fighters(attacks=3)), unit(fighters(models=5, save=3, **IDLE)))
    assert outcome("close-combat", COC, request, [4, 4, 4, 4, 4, 4, 3, 3, 1])["defenderShock"] == 2


def test_a_draw_falls_due_again_with_the_survivors_and_no_charge():
    request = fight(unit(fighters(models=2, attacks=0)), unit(fighters(models=3, engaged=2, save=3)), charged=True)
    [due] = outcome("close-combat", COC, request, [4, 4, 4, 4, 3, 1, 4, 1, 4])["due"]
    again = due["input"]
    assert (due["operation"], again["round"], "charged" in again) == ("close-combat", 2, False)
    assert (again["defender"]["groups"][0]["models"], again["defender"]["shock"]) == (2, 1)
    assert outcome("close-combat", COC, again, [1, 1])["fightAgain"]


def test_a_fearless_loser_in_mayhem_takes_wounds_instead_of_a_test():
    defender = unit(fighters(models=5, save=6, **IDLE), specialRules=["Fearless"])
    [due] = outcome("close-combat", MAYHEM, fight(unit(fighters(attacks=2)), defender), [4, 4, 4, 4, 1, 1])["due"]
    found = outcome(due["operation"], MAYHEM, due["input"], [6, 5])
    assert (due["operation"], found["wounds"], found["casualties"]) == ("no-retreat", 2, 1)


def test_a_breaking_unit_and_its_fallen_leader_each_cost_force_morale():
    defender = unit(fighters(leader="JUNIOR_LEADER", **IDLE), fighters(models=9, **IDLE), standing="SQUAD")
    found = outcome("close-combat", COC, fight(unit(fighters(attacks=4)), defender), [4] * 8)
    assert [due["input"]["setback"] for due in found["due"]] == ["JUNIOR_LEADER_KILLED", "SQUAD_BREAKS"]


def test_a_vehicle_that_survives_has_lost_nothing_by_the_result():
    request = fight(unit(fighters(strength=6)), {"vehicle": {"armour": 10, "hullPoints": 3}})
    found = outcome("close-combat", COC, request, [3, 4])
    assert (found["defenderWoundsLost"], found["attackerWins"], found["due"]) == (1, False, [])


def test_a_unit_of_snipers_does_not_rend_in_close_combat():
    request = fight(unit(fighters(), specialRules=["Sniper"]), unit(fighters(save=3, **IDLE)))
    assert outcome("close-combat", MAYHEM, request, [4, 6, 3])["defenderCasualties"] == 0


def test_a_walker_strikes_back():
    walker = unit(fighters(strength=10), vehicle={"armour": 12, "walker": True})
    assert outcome("close-combat", MAYHEM, fight(unit(fighters(models=2)), walker), [4, 4, 4, 2])["defenderWins"]


def test_a_special_rule_that_is_not_known_comes_back():
    request = fight(unit(fighters("Shred"), specialRules=["Rage"]), unit(fighters(**IDLE)))
    assert outcome("close-combat", f"{COC}@1.0.0", request, [1])["notApplied"] == ["Rage", "Shred"]


def test_a_tank_cannot_attack_and_a_flyer_cannot_be_attacked():
    tank, flyer = {"vehicle": {"armour": 10}}, {"vehicle": {"armour": 10, "flyer": True}}
    assert violation("close-combat", COC, fight(tank, unit(fighters())))[1] == "CANNOT_FIGHT"
    assert violation("close-combat", COC, fight(unit(fighters()), flyer))[0] == "not-in-source"


@pytest.mark.parametrize(
    ("defender", "pointer"),
    [
        ({}, "/groups"),
        (unit({"weaponSkill": 4}), "/groups/0/toughness"),
        (unit(fighters(leader="SQUAD")), "/groups/0/leader"),
        (unit(fighters(models=2), vehicle={"armour": 12, "walker": True}), "/groups"),
    ],
)
def test_a_combatant_that_makes_no_sense_is_malformed(defender, pointer):
    with pytest.raises(Malformed) as refusal:
        resolve("close-combat", COC, fight(unit(fighters()), defender))
    assert refusal.value.errors[0].pointer == "/input/defender" + pointer


def test_a_loser_that_held_is_not_pursued():
    request = {"loserBroke": False, "winnerInitiative": 10, "loserInitiative": 1}
    assert outcome("sweeping-advance", MAYHEM, request) == {"destroyed": False}


@pytest.mark.parametrize(
    ("operation", "input"),
    [
        ("sweeping-advance", {"loserBroke": True, "winnerInitiative": 4, "loserInitiative": 2}),
        ("no-retreat", {"unit": {"groups": [{"toughness": 4, "save": 3}, {"toughness": 4, "save": 5}]}, "margin": 3}),
    ],
)
def test_the_odds_of_what_follows_are_those_of_the_dice(operation, input):
    assert odds(operation, MAYHEM, input) == walked_odds(operation, MAYHEM, input, ordered=False)
