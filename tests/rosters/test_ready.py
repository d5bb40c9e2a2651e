from fractions import Fraction

import pytest

from tests.rosters.writing import army, as_xml, gun, hull, load, model, pick, roster, squad, text, warrior, weapon
from tests.support import COC, MAYHEM, ROOT, odds, outcome, resolve

EXAMPLE = (ROOT / "examples/rosters/dune-patrol.ros").read_bytes()
UNITS = {unit["id"]: unit for unit in load(EXAMPLE).as_json()["units"]}


def ready(*parts, **details):
    return army(squad(*parts, **details)).units[0].ready


@pytest.mark.parametrize("ruleset", [COC, MAYHEM])
@pytest.mark.parametrize("unit", UNITS.values(), ids=UNITS)
def test_an_imported_unit_goes_into_each_operation_as_it_is(ruleset, unit):
    own, enemy = unit["ready"], UNITS["warden-squad-2"]["ready"]
    moves = {name: unit[name] for name in ("movementTypes", "vehicle")}
    nerve = {name: unit[name] for name in ("leadership", "movementTypes", "specialRules")}
    requests = [
        ("shooting", {"firer": own["firer"], "weapons": own["weapons"], "distance": 12, "target": enemy["target"]}),
        ("shooting", {"firer": own["firer"], "weapons": unit["weapons"], "distance": 12, "target": own["target"]}),
        ("close-combat", {"attacker": enemy["combatant"], "defender": own["combatant"], "charged": True}),
        *[("movement", {"rate": "NORMAL", **moves})] * (ruleset == COC),
        *[("leadership", nerve)] * (not unit["vehicle"]),
    ]
    for operation, input in requests:
        assert resolve(operation, ruleset, input, seed="dunes")["status"] == "RESOLVED"
        assert odds(operation, ruleset, input)


def test_a_squad_fires_what_its_models_carry():
    wardens, tank = UNITS["warden-squad"]["ready"], UNITS["siege-crawler"]["ready"]
    volley = {"firer": wardens["firer"], "weapons": wardens["weapons"], "distance": 12, "target": tank["target"]}
    # Eight carbines at half range, the cannon's three, and the sergeant's pistol.
    assert odds("shooting", COC, volley)["shots"] == {8 * 2 + 3 + 1: 1}
    assert (
        outcome("movement", COC, {"rate": "NORMAL", "movementTypes": UNITS["outriders"]["movementTypes"]}, [1, 2])[
            "distance"
        ]
        == 9
    )


def test_the_usual_volley_has_one_mode_of_a_gun_and_no_grenades_or_spare_pistols():
    launcher = pick("Launcher", gun("Frag", "48|4|6|Heavy 1, Blast"), gun("Krak", "48|8|3|Heavy 1"))
    spares = weapon("Sidearm", "12|3|-|Pistol"), weapon("Smoke Grenades", "8|3|-|Assault 1")
    assert [each.name for each in ready(model("Gunner", launcher, *spares)).weapons] == ["Frag"]


def test_a_target_has_its_leader_apart_and_its_unlike_models_in_groups():
    brute = pick("Brute", warrior("Brute", "Infantry", "3|3|5|5|3|2|3|7|4+"), number=2)
    leader = model("Sergeant", unit_type="Infantry (Character)")
    alike = ready(model("Warden", number=9), leader, rules=["Feel No Pain (6+)"]).target
    assert (alike.models, alike.toughness, alike.save, alike.feel_no_pain, alike.leader.toughness) == (10, 3, 5, 6, 3)
    mixed = ready(brute, model("Warden", number=4), leader).target
    assert [(group.models, group.toughness, group.wounds) for group in mixed.groups] == [(4, 3, 1), (2, 5, 3)]


@pytest.mark.parametrize(
    ("weapons", "strength", "two"),
    [
        ([weapon("Sabre", "-|+1|-|Melee"), weapon("Sidearm", "12|3|-|Pistol")], 4, True),
        ([weapon("Sabre", "-|User|-|Melee"), weapon("Fist", "-|x2|2|Melee, Specialist Weapon")], 6, False),
        ([weapon("Pike", "-|+2|4|Melee, Two-handed"), weapon("Sidearm", "12|3|-|Pistol")], 5, False),
        ([weapon("Glaive", "-|User/+1|3/2|Melee")], 4, False),
        ([pick("Pair of Claws", gun("Claw", "-|User|3|Melee, Specialist Weapon"))], 3, True),
        ([weapon("Sabre", "-|User|-|Melee"), weapon("Melta Bombs", "-|8|1|Melee")], 3, False),
    ],
)
def test_a_model_fights_with_its_best_weapon(weapons, strength, two):
    [fighters] = ready(model("Warden", *weapons)).combatant.groups
    assert (fighters.weapon.strength, fighters.two_weapons) == (strength, two)


def test_a_fifth_edition_power_fist_is_known_by_its_name():
    imported = army(squad(model("Sergeant", pick("Power Fist", points=25))))
    assert imported.units[0].ready.combatant.groups[0].weapon.special_rules == ("Power Fist",)
    assert [(each.code, each.text) for each in imported.warnings] == [("ASSUMED", "Power Fist")]


def test_models_with_no_stat_line_borrow_one():
    target = ready(pick("Shieldman", marked="model", number=9), model("Elder", categories=["Character"])).target
    assert (target.models, target.toughness) == (10, 3)


@pytest.mark.parametrize(("ruleset", "skill"), [(MAYHEM, 3), (f"{MAYHEM}@1.0.0", 0)])
def test_a_borrowed_stat_line_has_its_weapon_skill_but_where_stored_matches_lacked_it(ruleset, skill):
    shields = pick("Shieldman", marked="model", number=9)
    assert ready_in(ruleset, shields, model("Elder")).combatant.groups[0].weapon_skill == skill


def ready_in(ruleset, *parts, **details):
    return load(as_xml(roster(squad(*parts, **details))), ruleset).units[0].ready


FIST = weapon("Gauntlet", "-|x2|2|Melee, Unwieldy")


@pytest.mark.parametrize(
    ("wielded", "unit_type", "sent"),
    [
        (FIST, "Infantry", (3, ("Power Fist",))),
        (FIST, "Monstrous Creature", (6, ("Power Weapon",))),
        (weapon("Sabre", "-|User|3|Melee, Rending"), "Infantry", (3, ("Power Weapon", "Rending"))),
        (weapon("Axe", "-|+1|2|Melee, Unwieldy"), "Infantry", (4, ("Power Weapon", "Unwieldy"))),
        (weapon("Power Maul", "-|+2|4|Melee"), "Infantry", (5, ("Power Weapon",))),
        (weapon("Cleaver", "-|+1|4|Melee"), "Infantry", (4, ())),
    ],
)
def test_a_later_editions_weapon_has_its_fifth_edition_meaning(wielded, unit_type, sent):
    struck = ready_in(MAYHEM, model("Warden", wielded, unit_type=unit_type)).combatant.groups[0].weapon
    assert (struck.strength, struck.special_rules, struck.ap) == (*sent, None)


@pytest.mark.parametrize("ruleset", [MAYHEM, COC])
def test_a_fist_strikes_last_at_double_strength_and_allows_no_save(ruleset):
    attacker = ready_in(ruleset, model("Warden", FIST)).combatant.as_json()
    victim = {"weaponSkill": 3, "strength": 3, "toughness": 4, "initiative": 2, "save": 2}
    chances = odds("close-combat", ruleset, {"attacker": attacker, "defender": {"groups": [victim]}})
    # He lives through a blow that hits on 4+, wounds on 4+ and is saved on 5+. Then he hits on 4+ and wounds on 2+.
    assert chances["defenderCasualties"][1] == Fraction(5, 6) * Fraction(1, 2) * Fraction(5, 6)


def test_a_weapon_that_ignores_armour_is_chosen_though_it_has_no_ap():
    blades = weapon("Cleaver", "-|+1|-|Melee"), pick("Power Weapon", points=15)
    assert ready_in(MAYHEM, model("Warden", *blades)).combatant.groups[0].weapon.name == "Power Weapon"


def test_strength_is_not_doubled_twice():
    struck = ready(model("Warden", weapon("Gauntlet", "-|x2|2|Melee, Power Fist"))).combatant.groups[0].weapon
    assert struck.strength == 3


def test_one_models_rules_go_with_him_alone():
    hero = model("Hero", weapon("Carbine"), unit_type="Infantry (Character)", rules=["Relentless"])
    unit = ready(model("Warden", weapon("Carbine", number=4), number=4), hero)
    assert [(each.count, each.bearer_rules) for each in unit.weapons] == [(4, ()), (1, ("Relentless",))]
    assert (unit.target.special_rules, unit.target.leader.special_rules) == ((), ("Relentless",))
    assert [group.special_rules for group in unit.combatant.groups] == [(), ("Relentless",)]


def test_a_monster_among_its_guards_is_still_one():
    groups = ready(model("Guard", number=2), model("Tyrant", unit_type="Monstrous Creature")).combatant.groups
    assert [group.special_rules for group in groups] == [(), ("Monstrous Creature",)]


def test_what_some_rules_turn_on_is_filled_in():
    wardens, tank = UNITS["warden-squad"]["ready"], ready(hull("Tank"), slot="Heavy Support").target
    assert [wardens["firer"][name] for name in ("models", "save", "leadership")] == [10, 5, 8]
    assert (wardens["target"]["initiative"], tank.armour, tank.side_armour) == (3, 12, 11)


@pytest.mark.parametrize(("unit_type", "fired"), [("Infantry", ["Lance"]), ("Monstrous Creature", ["Blast", "Lance"])])
def test_a_model_fires_no_more_guns_than_it_may(unit_type, fired):
    guns = weapon("Spark", "12|3|-|Assault 1"), weapon("Blast", "24|5|3|Assault 1"), weapon("Lance", "18|9|1|Assault 1")
    assert [each.name for each in ready(model("Seer", *guns, unit_type=unit_type)).weapons] == fired


def test_a_rule_with_a_senseless_number_is_named_and_left_out():
    imported = army(squad(model("Warden", weapon("Needler", "18|3|-|Assault 1, Poisoned (9+), Pinning"))))
    assert imported.units[0].ready.weapons[0].type == "Assault 1, Pinning"
    assert [(each.code, each.text) for each in imported.warnings] == [("UNREADABLE", "Poisoned (9+)")]


@pytest.mark.parametrize(
    ("printed", "unplayed"),
    [
        ('Large Blast (5")', []),
        ("Blast (3)", []),
        ('5" Blast (No scatter)', ["No scatter"]),
        ("Blast (a hot one)", ["a hot one"]),
    ],
)
def test_a_size_or_a_remark_in_brackets_does_not_switch_a_rule_off(printed, unplayed):
    unit = ready(model("Gunner", weapon("Mortar", f"48|4|-|Heavy 1, {printed}"))).as_json()
    weapons = [unit["weapons"][0] | {"modelsCovered": [3]}]
    volley = {"firer": unit["firer"], "weapons": weapons, "distance": 12, "target": {"toughness": 4}}
    fired = resolve("shooting", COC, volley, seed="dunes")["outcome"]
    assert (fired["hits"], fired["notApplied"]) == (3, unplayed)


def test_a_vehicles_type_is_sent_as_its_rules():
    skiffs = ready(pick("Skiff", hull("Skiff", "Tank, Skimmer, Heavy"), marked="model", number=2))
    assert set(skiffs.target.special_rules) == {"Skimmer", "Tank", "Heavy Vehicle", "Squadron"}


def test_fifth_edition_shoots_at_guns_apart_from_their_crew():
    guns = pick("Gun", warrior("Gun", "Artillery", "-|-|-|7|2|-|-|-|3+"), marked="model", number=2)
    crew = model("Crew", unit_type="Artillery", number=4)
    fifth, seventh = ready_in(MAYHEM, guns, crew).target, ready_in(COC, guns, crew).target
    assert (fifth.guns, fifth.models, fifth.toughness) == (2, 4, 3)
    assert (seventh.guns, [group.models for group in seventh.groups]) == (None, [4, 2])


def test_a_poisoned_gun_needs_no_strength():
    [needler] = ready(model("Warden", weapon("Needler", "24|X|5|Rapid Fire, Poisoned (4+)"))).weapons
    assert (needler.type, needler.strength) == ("Rapid Fire, Poisoned (4+)", None)


def test_talons_lend_their_rule_to_the_claws_beside_them():
    talons = text("Scything Talons", "Sharp.", "Melee Weapons")
    claws = text("Hooks", "Its attacks gain the Rending ability.", "Melee Weapons")
    [fighters] = ready_in(MAYHEM, model("Beast", talons, claws)).combatant.groups
    assert fighters.weapon.special_rules == ("Rending", "Scything Talons")


@pytest.mark.parametrize(
    ("ruleset", "name", "rules"),
    [
        (MAYHEM, "Master-crafted Thunder Hammer", ("Master-crafted", "Thunder Hammer")),
        (MAYHEM, "Force Weapon", ("Force",)),
        (COC, "Force Weapon", ("Force", "Power Weapon")),
        (COC, "Lightning Claw", ("Lightning Claws",)),
    ],
)
def test_a_weapon_with_only_a_name_has_the_rules_in_it(ruleset, name, rules):
    assert ready_in(ruleset, model("Warden", pick(name, points=5))).combatant.groups[0].weapon.special_rules == rules


def test_a_model_may_choose_the_grenades_that_it_has_a_profile_for():
    unit = ready(model("Warden", weapon("Krak Grenades (Assault)", "-|6|4|Melee"))).as_json()["combatant"]
    tank = {"vehicle": {"armour": 10, "hullPoints": 3}}
    chances = odds("close-combat", COC, {"attacker": unit | {"chosen": ["Krak Grenades"]}, "defender": tank})
    # Strength 3 could not harm armour 10. The grenade hits on 3+, and its Strength 6 glances on 4+.
    assert chances["defenderWoundsLost"][0] == 1 - Fraction(2, 3) * Fraction(1, 2)


def test_a_gun_that_is_not_in_the_volley_is_named():
    guns = weapon("Carbine"), weapon("Spark", "6|5|-|Assault 1"), weapon("Rift", "12|X|2|Assault 1")
    imported = army(squad(model("Seer", *guns, weapon("Flare", "12|3|-|Assault 1, One Use Only"))))
    assert [each.name for each in imported.units[0].ready.weapons] == ["Carbine"]
    assert [(each.field, each.text) for each in imported.warnings] == [("ready", "Spark"), ("ready", "Rift")]


def test_a_primary_weapon_fires_as_a_heavy_one():
    [cannon] = ready(hull("Titan"), weapon("Cannon", "96|10|2|Primary Weapon 2, Blast")).weapons
    assert cannon.type == "Heavy 2, Primary Weapon, Blast"


def test_a_multi_tracker_fires_a_second_gun():
    tracker = text("Multi-tracker", "One more gun.", "Wargear")
    assert len(ready(model("Suit", weapon("Carbine"), weapon("Pod", "36|7|4|Assault 2"), tracker)).weapons) == 2
