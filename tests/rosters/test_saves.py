import pytest

from tests.rosters.writing import army, as_json, as_xml, hull, load, model, pick, profile, roster, squad


def wargear(text, name="Charm", kind="Wargear Item", **details):
    return pick(name, profile(name, kind, ["Description"], text), **details)


def saves(imported):
    codes = [each.code for each in imported.warnings if each.field == "invulnerableSave"]
    return [line.invulnerable_save for line in imported.units[0].stat_lines], codes


@pytest.mark.parametrize(
    ("text", "needed"),
    [
        ("Gives 4++ Invulnerable Save.", 4),
        ("It is heavy. The wearer has a 2+ armour save and a 5+ invulnerable save.", 5),
        ("The bearer has an Invulnerable Save of 3+.", 3),
        ("A 6+ invulnerable save, which becomes 5+ in close combat.", 6),
    ],
)
def test_a_save_that_wargear_states_plainly_is_taken_with_a_warning(text, needed):
    assert saves(army(model("Captain", wargear(text), slot="HQ"))) == ([needed], ["ASSUMED"])


@pytest.mark.parametrize(
    "text",
    [
        "It has a 4+ invulnerable save against shots.",
        "In combat, it has a 4+ invulnerable save.",
        "A 4+ invulnerable save, but only once.",
        "Roll a D6. 1-3: It is swift. 4-6: It has a 4+ invulnerable save.",
        "It has a 5+ invulnerable save except from ordnance.",
    ],
)
def test_a_save_on_conditions_is_left_out_with_a_warning(text):
    assert saves(army(model("Captain", wargear(text), slot="HQ"))) == ([None], ["UNREADABLE"])


@pytest.mark.parametrize(
    "gear",
    [wargear("Its wounds allow no invulnerable save."), wargear("A 4+ invulnerable save.", kind="Psychic Power")],
)
def test_a_mention_or_a_psychic_power_is_no_save(gear):
    assert saves(army(model("Captain", gear, slot="HQ"))) == ([None], [])


@pytest.mark.parametrize("write", [as_xml, as_json])
def test_a_rules_text_gives_the_whole_unit_its_save(write):
    rule = {"name": "Blessed", "description": "These models have a 5+ invulnerable save."}
    imported = load(write(roster(squad(model("Warden", number=4), model("Scout"), rules=[rule], points=20))))
    assert saves(imported) == ([5, 5], ["ASSUMED"])


@pytest.mark.parametrize(
    ("details", "expected"),
    [
        ({}, ([3, 3], ["ASSUMED"])),
        ({"number": 4, "points": 40}, ([3, None], ["ASSUMED"])),
        ({"points": 10}, ([None, None], ["MISSING"])),
    ],
)
def test_a_squads_shields_go_to_the_models_that_their_number_fits(details, expected):
    shield = wargear("A 3+ invulnerable save.", "Shield", **details)
    assert saves(army(squad(model("Warden", number=4), model("Scout"), shield))) == expected


def test_the_better_of_two_saves_reaches_the_attacks_even_on_a_vehicle():
    gear = wargear("A 4+ invulnerable save."), wargear("A 6+ invulnerable save.", "Trinket")
    units = army(model("Captain", *gear, slot="HQ"), pick("Tank", hull("Tank"), *gear, slot="Elites")).units
    assert [unit.ready.target.invulnerable_save for unit in units] == [4, 4]
    assert units[0].ready.combatant.groups[0].invulnerable_save == 4


def test_models_that_borrow_a_sergeants_stat_line_do_not_borrow_his_charm():
    sergeant = model("Sergeant", wargear("A 4+ invulnerable save."), unit_type="Infantry (ch)")
    target = army(squad(pick("Warden", number=4, marked="model"), sergeant)).units[0].ready.target
    assert (target.toughness, target.invulnerable_save, target.leader.invulnerable_save) == (3, None, 4)
