import pytest

from tests.rosters.writing import army, as_xml, force, gun, load, model, pick, profile, roster, squad, text, weapon
from tests.support import MAYHEM

FIFTH_HULL = profile("Skiff", "Vehicle", ["BS", "F", "S", "R"], "4|10|10|10")


def fifth_edition(name, stats="4|4|4|4|1|4|1|8|3+"):
    return profile(name, "Unit", ["WS", "BS", "S", "T", "W", "I", "A", "Ld", "Sv"], stats)


def rules_of(*parts, **details):
    return army(squad(model("Warden", number=5), *parts, **details)).units[0].special_rules


def test_abilities_that_are_written_as_profiles_are_rules():
    abilities = text("Fearless", "Never runs."), text("Feel No Pain", "Ignores a wound on 4+."), text("Odd Luck", "?")
    assert rules_of(*abilities) == ("Fearless", "Feel No Pain (4+)", "Odd Luck")


def test_types_that_are_written_as_rules_are_types():
    [unit] = army(squad(pick("Skiff", FIFTH_HULL, marked="model"), rules=["Skimmer", "Fast", "Open-topped"])).units
    assert (unit.vehicle.drive, unit.vehicle.speed, unit.special_rules) == ("SKIMMER", "FAST", ())
    assert unit.ready.target.open_topped


@pytest.mark.parametrize(
    ("mount", "moves", "toughness"), [("Wings", "jump-unit", 4), ("Jump Pack", "jump-unit", 4), ("War Bike", "bike", 5)]
)
def test_a_mount_that_is_written_as_wargear_is_a_type(mount, moves, toughness):
    rider = pick("Rider", fifth_edition("Rider", "4|4|4|4(5)|1|4|1|8|3+"), text(mount, "Swift.", "Wargear"), number=3)
    [unit] = army(squad(rider)).units
    assert (unit.movement_types, unit.stat_lines[0].toughness) == ((moves,), toughness)


def test_settings_and_labels_are_no_rules():
    assert rules_of(rules=["Compulsory", "Troops", "Line Sub-type", "The Warlord", "Stubborn"]) == ("Stubborn",)


def test_a_rule_with_two_parameters_is_kept_twice_and_its_bare_link_not_at_all():
    printed = ["Hatred", "Hatred (Orks)", "Hatred (Eldar)", "hatred (orks)"]
    assert rules_of(rules=printed) == ("Hatred (Orks)", "Hatred (Eldar)")


def test_a_rule_that_is_named_after_its_unit_is_the_common_one():
    imported = army(squad(model("Obelisk", number=2), name="Sand Obelisk", rules=["Obelisk Deep Strike", "Sand Swarm"]))
    assert imported.units[0].special_rules == ("Deep Strike", "Sand Swarm")
    assert [(each.code, each.text) for each in imported.warnings] == [("ASSUMED", "Obelisk Deep Strike")]


@pytest.mark.parametrize(
    ("words", "given"),
    [
        ("The wearer has the Stubborn and Relentless special rules.", ("Stubborn", "Relentless")),
        ("Confers Feel No Pain (6+)", ("Feel No Pain (6+)",)),
        ("Fearless, and immune to Pinning.", ("Fearless",)),
        ("It has the Relentless special rule, may not sweep and can teleport.", ("Relentless",)),
        ("One use only. It blinds a foe.", ()),
        ("Hammer of Wrath attacks by him are stronger.", ()),
        ("It has Relentless if it stood still.", ()),
        ("Enemies within 6 inches have Fearless.", ()),
        ("It is not subject to the Melta special rule.", ()),
        ("Roll a D6. 1-3: It has Stubborn. 4-6: It has Fearless.", ()),
    ],
)
def test_wargear_gives_the_rules_that_its_text_states_outright(words, given):
    imported = army(model("Captain", pick("Charm", text("Charm", words, "Wargear Item")), slot="HQ"))
    assert (imported.units[0].special_rules, imported.units[0].other_wargear) == (given, ("Charm",))
    assert [each.code for each in imported.warnings] == ["ASSUMED"] * len(given)


def test_one_medics_kit_serves_the_whole_squad():
    medic = model("Medic", pick("Kit", text("Kit", "The bearer and his squad have Feel No Pain.", "Wargear")))
    assert rules_of(medic) == ("Feel No Pain",)


def test_wargear_that_was_not_taken_gives_nothing():
    shield = pick("Shield", text("Shield", "A 3+ invulnerable save.", "Wargear"), rules=["Stubborn"], number=0)
    relay = pick("Relay", text("Relay", "5+ invulnerable save in a unit that includes a Drone.", "Wargear"))
    [unit] = army(squad(model("Warden", number=5), shield, relay)).units
    assert (unit.special_rules, unit.ready.target.invulnerable_save) == ((), None)


def test_a_power_that_shares_a_rules_name_is_not_that_rule():
    assert rules_of(text("Rending", "One more shot, then none.", "Exarch Power")) == ()


def test_the_rules_of_a_force_are_kept_and_given_to_no_unit():
    tactics = pick("Doctrine", slot="Configuration", rules=["Dune Born"])
    imported = army(forces=[force(tactics, squad(model("Warden", number=5))) | {"rules": [{"name": "Stubborn"}]}])
    assert (imported.detachments[0].special_rules, imported.units[0].special_rules) == (("Stubborn", "Dune Born"), ())
    assert [(each.unit_id, each.text) for each in imported.warnings] == [(None, "Stubborn, Dune Born")]


def test_a_formation_gives_its_units_its_known_rules():
    wardens = pick("Wardens", model("Warden", number=10))
    imported = army(pick("Cohort", wardens, wardens, slot="Formation", rules=["Relentless", "Shared Water"]))
    assert [unit.special_rules for unit in imported.units] == [("Relentless",)] * 2
    assert imported.formations[0].special_rules == ("Relentless", "Shared Water")


@pytest.mark.parametrize(
    ("described", "rules", "bonus"),
    [
        (text("Power Fist", "Slow and strong.", "Melee Weapons"), ("Power Fist",), 0),
        (text("Power Weapon", "Cuts armour.", "Wargear Item"), ("Power Weapon",), 0),
        (text("Crusher", "A Crusher counts as a Power Fist.", "Melee Weapons"), ("Power Fist",), 0),
        (text("Glaive", "This is a power weapon that adds +2 S.", "Wargear"), ("Power Weapon",), 2),
        (text("Cleaver", "It counts as a normal close combat weapon.", "Melee Weapons"), (), 0),
        (text("Fang", "This is a power weapon. A 6 also poisons.", "Melee Weapons"), ("Power Weapon", "Fang"), 0),
        (text("Pike", "It is a master-crafted relic blade.", "Melee Weapons"), ("Master-crafted", "Pike"), 0),
        (text("Whip", "Foes strike last.", "Melee Weapons"), ("Whip",), 0),
    ],
)
def test_a_close_combat_weapon_that_is_only_text_is_read_or_named(described, rules, bonus):
    brutes = pick("Brute", fifth_edition("Brute"), described, marked="model", number=3)
    [unit] = load(as_xml(roster(squad(brutes))), MAYHEM).units
    assert [(each.count, each.special_rules, each.strength_bonus) for each in unit.melee_weapons] == [(3, rules, bonus)]
    assert (unit.special_rules, unit.ready.combatant.groups[0].weapon.special_rules) == ((), rules)


@pytest.mark.parametrize("names", [("Rack (Frag)", "Rack (Fire)"), ("Frag Missile", "Krak Missile")])
def test_kinds_of_ammunition_on_a_model_are_one_weapon(names):
    shells = gun(names[0], "48|5|4|Heavy 1, Blast"), gun(names[1], "48|4|5|Heavy 1, Blast")
    [unit] = army(squad(FIFTH_HULL, *shells, points=85)).units
    assert ([each.name for each in unit.ready.weapons], unit.weapon_modes[0].weapons) == ([names[0]], names)


def test_a_weapons_name_may_hold_a_rule():
    [unit] = army(model("Captain", weapon("Master-crafted Carbine"), slot="HQ")).units
    assert unit.weapons[0].type == "Rapid Fire, Master-crafted"


def test_a_bare_rule_that_another_gives_against_one_foe_is_limited_to_it():
    feud = {"name": "Old Feud", "description": "They have the Stubborn and Hatred (Ash Raiders) special rules."}
    hatred = {"name": "Hatred", "description": "It is often written as Hatred (Orks)."}
    assert rules_of(rules=[feud, hatred, "Stubborn"]) == ("Old Feud", "Hatred (Ash Raiders)", "Stubborn")
    assert rules_of(rules=[hatred, "Stubborn"]) == ("Hatred", "Stubborn")
