"""Special rules in attacks, beyond each record's own examples. Every value is worked by hand."""

from fractions import Fraction

import pytest

from tests.games.wh40k.attacking import MARINES, fight, fighters, gun, mean, unit, volley
from tests.support import COC, MAYHEM, odds, outcome, referee, resolve
from umpire.wire.errors import Malformed

BOTH = [MAYHEM, COC]
OPEN = {"toughness": 4}
IDLE = {"models": 20, "attacks": 0, "initiative": 1}
TANK = {"vehicle": {"drive": "TRACKED", "speed": "AVERAGE"}}


def shot(ruleset, measure, *request, **more):
    return mean(odds("shooting", ruleset, volley(*request, **more))[measure])


def struck(ruleset, attacker, defender=None, measure="defenderWoundsLost", **more):
    return mean(odds("close-combat", ruleset, fight(attacker, defender or unit(fighters(**IDLE)), **more))[measure])


def not_applied(operation, ruleset, input):
    counted = referee().odds(operation, {"ruleset": ruleset, "input": input})["notApplied"]
    assert resolve(operation, ruleset, input, seed="any")["outcome"]["notApplied"] == counted
    return counted


@pytest.mark.parametrize(
    "name", ["Poisoned (9+)", "Rending (1+)", "Feel No Pain (7+)", "Brutal (0)", "Poisoned (2+/4+)"]
)
def test_a_number_that_makes_no_sense_is_refused_by_name(name):
    for input in (volley(gun(f"Assault 1, {name}"), OPEN), volley(gun(), OPEN | {"specialRules": [name]})):
        with pytest.raises(Malformed, match=name.partition(" (")[0]) as refusal:
            odds("shooting", COC, input)
        assert refusal.value.code == "BAD_PARAMETER"


def test_only_what_could_have_mattered_is_not_applied():
    request = volley(gun(), OPEN | {"specialRules": ["Shrouded"]}, firer={"specialRules": ["Bulky", "Compulsory"]})
    assert not_applied("shooting", COC, request) == ["Compulsory"]


@pytest.mark.parametrize("type", ["Assault 1, Brutal", "Assault 1, Monofilament"])
def test_a_rule_that_lacks_its_number_is_not_applied(type):
    assert not_applied("shooting", COC, volley(gun(type), OPEN)) == [type.partition(", ")[2]]


def test_a_rule_limited_to_a_foe_plays_only_if_the_request_says_that_it_holds():
    haters, charge = unit(fighters(), specialRules=["Hatred (Orks)"]), {"charged": True}
    assert not_applied("close-combat", COC, fight(haters, unit(fighters(**IDLE)), **charge)) == ["Hatred (Orks)"]
    assert not_applied("close-combat", COC, fight(haters, unit(fighters(**IDLE)))) == []
    assert struck(COC, haters, **charge) == 2 * Fraction(1, 2) * Fraction(1, 2)
    assert struck(COC, haters | {"limitsMet": ["Orks"]}, **charge) == 2 * Fraction(3, 4) * Fraction(1, 2)


def test_fear_is_not_applied_to_a_unit_whose_leadership_is_unknown():
    monster = unit(fighters(), movementTypes=["monstrous-creature"], specialRules=["Monstrous Creature"])
    assert not_applied("close-combat", COC, fight(monster, unit(fighters(**IDLE)))) == ["Fear"]
    assert not_applied("close-combat", COC, fight(monster, unit(fighters(**IDLE), leadership=7))) == []


@pytest.mark.parametrize("ruleset", BOTH)
def test_a_weapons_rule_on_a_unit_does_nothing_for_its_shots(ruleset):
    assert shot(ruleset, "wounds", gun(), OPEN, firer={"specialRules": ["Shred", "Fleshbane"]}) == Fraction(1, 3)


@pytest.mark.parametrize("ruleset", BOTH)
def test_a_gun_gets_hot_only_on_a_one_that_stands(ruleset):
    assert shot(ruleset, "firerWounds", gun("Assault 6, Gets Hot"), OPEN, firer={"save": 3}) == Fraction(1, 3)
    assert shot(ruleset, "overheats", gun("Assault 6, Gets Hot, Twin-linked"), OPEN) == 6 * Fraction(1, 3) * Fraction(
        1, 6
    )
    assert shot(ruleset, "hits", gun("Heavy 6, Blast, Gets Hot"), OPEN) == 5


def test_a_brutal_wound_falls_on_one_model_and_its_excess_is_lost():
    assert shot(COC, "casualties", gun("Assault 3, Brutal (3)"), OPEN | {"wounds": 2}) == 1
    both_fail = Fraction(1, 3) * Fraction(1, 2) ** 2
    assert shot(COC, "casualties", gun("Assault 1, Brutal (2)"), OPEN | {"wounds": 2, "save": 4}) == both_fail


@pytest.mark.parametrize(("ruleset", "bases"), [(MAYHEM, 2), (COC, 1)])
def test_a_blast_that_kills_a_swarm_outright_is_doubled_only_in_fifth_edition(ruleset, bases):
    swarm = {"toughness": 3, "wounds": 3, "specialRules": ["Swarms"]}
    assert shot(ruleset, "casualties", gun("Heavy 1, Blast", 6), swarm) == Fraction(5, 6) * bases


def test_a_vehicle_that_is_vulnerable_to_blasts_takes_each_hit_twice():
    target = {"armour": 10, "specialRules": ["Vulnerable to Blasts/Templates"]}
    assert shot(MAYHEM, "glancingHits", gun("Heavy 1, Blast"), target) == Fraction(2, 6)


def test_cover_adds_up_from_terrain_and_stops_at_two():
    target = OPEN | {"cover": "LIGHT", "tactical": True, "specialRules": ["Stealth"]}
    assert shot(COC, "coverSave", gun(), target) == 3
    assert shot(COC, "coverSave", gun(), target | {"specialRules": ["Stealth", "Shrouded"]}) == 2
    assert shot(COC, "coverSave", gun(), target, night=True) == 3
    assert shot(COC, "coverSave", gun(), target, night=True, firer={"specialRules": ["Night Vision"]}) == 3


def test_a_gargantuan_creature_loses_d3_wounds_to_instant_death():
    giant = {"toughness": 4, "wounds": 3, "models": 1, "movementTypes": ["gargantuan-creature"]}
    assert shot(COC, "casualties", gun("Assault 1, Instant Death"), giant) == Fraction(1, 3) * Fraction(1, 3)
    assert shot(COC, "wounds", gun("Assault 1, Poisoned (2+)", 1), giant) == Fraction(2, 3) * Fraction(1, 6)


def test_a_characters_own_rule_protects_only_him():
    hero = {"toughness": 4, "wounds": 2, "specialRules": ["Eternal Warrior"]}
    assert shot(COC, "casualties", gun(strength=8), {"groups": [hero, OPEN | {"wounds": 2}]}) == 0
    assert shot(COC, "casualties", gun(strength=8), {"groups": [OPEN | {"wounds": 2}, hero]}) == Fraction(5, 9)


def test_a_sniper_picks_the_leader_with_a_six_unless_the_leader_die_gives_him_the_hit_anyway():
    led = OPEN | {"models": 5, "leader": OPEN}
    his = Fraction(1, 6) + Fraction(3, 6) * Fraction(1, 6)
    assert shot(COC, "leaderKilled", gun("Heavy 1, Sniper", None), led, picked=1) == his * Fraction(1, 2)


def test_quantum_shielding_holds_until_one_weapon_has_penetrated():
    shielded, lance = {"armour": 11, "specialRules": ["Quantum Shielding"]}, gun("Heavy 1", 8)
    first = Fraction(2, 3) * Fraction(1, 6)
    assert shot(COC, "penetratingHits", lance | {"count": 2}, shielded) == 2 * first
    second = first * Fraction(2, 3) * Fraction(1, 2) + (1 - first) * first
    assert shot(COC, "penetratingHits", [lance, lance], shielded) == first + second
    assert shot(COC, "penetratingHits", lance, shielded | {"facing": "REAR"}) == Fraction(1, 3)


def test_the_machine_spirit_fires_one_gun_of_a_shaken_tank():
    firer = TANK | {"specialRules": ["Power of the Machine Spirit"], "states": ["SHAKEN"]}
    assert shot(MAYHEM, "hits", gun("Heavy 1", 6, count=3), OPEN, firer=firer) == Fraction(2, 3)
    assert shot(COC, "hits", gun("Heavy 1", 6, count=3), OPEN, firer=firer) == Fraction(2, 3) + 2 * Fraction(1, 6)


def test_a_primary_weapon_does_not_silence_the_other_guns():
    assert shot(MAYHEM, "shots", [gun("Primary Weapon 1"), gun("Heavy 3")], OPEN, firer=TANK) == 4


def test_a_fearless_unit_has_no_test_to_take():
    target = OPEN | {"models": 4, "leadership": 8, "specialRules": ["Fearless"]}
    assert outcome("shooting", MAYHEM, volley(gun("Assault 1, Pinning"), target), [4, 4])["due"] == []


def test_shell_shock_goes_with_the_pinning_test():
    request = volley(gun("Assault 1, Pinning, Shell Shock (2)"), OPEN | {"models": 9, "leadership": 8})
    [due] = outcome("shooting", COC, request, [4, 4])["due"]
    assert odds("leadership", COC, due["input"])["passed"][1] == Fraction(15, 36)


def test_wounds_dealt_round_eight_groups_have_odds():
    found = odds("shooting", MAYHEM, volley(gun("Assault 20"), {"groups": [MARINES | {"wounds": 2}] * 8}))
    assert mean(found["unsavedWounds"]) == Fraction(20, 9)
    # Nine wounds from nine shots give only the first model two, and it has to fail both saves.
    nine = odds("shooting", MAYHEM, volley(gun("Assault 9"), {"groups": [MARINES | {"wounds": 2}] * 8}))
    assert nine["casualties"][1] == Fraction(1, 3) ** 9 * Fraction(1, 9)


@pytest.mark.parametrize(("ruleset", "hits"), [(MAYHEM, Fraction(1, 6)), (COC, Fraction(1, 2))])
def test_a_grenade_is_one_blow_with_none_of_the_models_bonuses(ruleset, hits):
    bombers = unit(fighters("Power Fist", attacks=3), specialRules=["Krak Grenades"], chosen=["Krak Grenades"])
    walker = unit(fighters(attacks=0), vehicle={"armour": 12, "walker": True})
    assert struck(ruleset, bombers, walker, charged=True) == hits * Fraction(1, 6)


def test_a_walker_that_is_stunned_first_strikes_with_one_attack_fewer():
    walker = unit(fighters(attacks=3, initiative=1), vehicle={"armour": 10, "walker": True})
    request = fight(unit(fighters(strength=6)), walker)
    assert outcome("close-combat", MAYHEM, request, [4, 6, 2, 1, 1])["onAttacker"]["attacks"] == 2
    assert outcome("close-combat", MAYHEM, request, [4, 6, 1, 1, 1, 1])["onAttacker"]["attacks"] == 3


def test_no_retreat_gives_no_wounds_to_a_unit_that_no_foe_could_hurt():
    giant = unit(fighters(toughness=9, attacks=0, wounds=3), specialRules=["Fearless"])
    weak = unit(fighters(**IDLE), leadership=7)
    found = outcome("close-combat", MAYHEM, fight(unit(fighters()), weak, defenderAllies=[giant]), [4, 4])
    assert [(due["operation"], due["unit"]) for due in found["due"]] == [("leadership", 0), ("sweeping-advance", 0)]


def test_every_losing_unit_suffers_the_whole_margin():
    strikers = unit(fighters(), fighters(strikes=[1]))
    mob = unit(fighters(**IDLE), leadership=7)
    found = outcome("close-combat", MAYHEM, fight(strikers, mob, defenderAllies=[mob]), [4, 4, 4, 4])
    assert (found["margin"], found["onDefender"]["woundsLost"], found["onDefenderAllies"][0]["woundsLost"]) == (2, 1, 1)
    tests = [(due["unit"], due["input"]["modifier"]) for due in found["due"] if due["operation"] == "leadership"]
    assert tests == [(0, -2), (1, -2)]


@pytest.mark.parametrize(("ruleset", "wounds"), [(MAYHEM, 2 * Fraction(1, 2) * Fraction(2, 3)), (COC, Fraction(1, 4))])
def test_a_charge_at_two_units_loses_its_bonuses_in_seventh_edition(ruleset, wounds):
    furious = unit(fighters(), specialRules=["Furious Charge"])
    assert struck(ruleset, furious, charged=True, defenderAllies=[unit(fighters(**IDLE))]) == wounds


def test_a_unit_that_knows_no_fear_is_caught_and_takes_wounds_instead():
    marines = unit(fighters(**IDLE), leadership=8, specialRules=["And They Shall Know No Fear"])
    sweep = outcome("close-combat", MAYHEM, fight(unit(fighters()), marines), [4, 4])["due"][1]["input"]
    found = outcome("sweeping-advance", MAYHEM, sweep | {"loserBroke": True}, [6, 1])
    assert (found["destroyed"], found["fightsOn"], found["due"][0]["input"]) == (False, True, {"margin": 1})


def test_a_winner_with_a_foe_left_does_not_pursue():
    request = {"loserBroke": True, "winnerInitiative": 9, "loserInitiative": 1, "winnerHasFoes": True}
    assert not outcome("sweeping-advance", MAYHEM, request)["destroyed"]


def test_shock_from_a_combat_pins():
    shaken = unit(fighters(**IDLE), leadership=2, shock=2)
    assert outcome("close-combat", COC, fight(unit(fighters()), shaken), [4, 4])["onDefender"]["pinned"]


def test_the_first_rulesets_refuse_what_they_cannot_play():
    with pytest.raises(Malformed, match="later version"):
        odds("shooting", f"{COC}@1.0.0", volley(gun(), OPEN, firer={"states": ["BLINDED"]}))
