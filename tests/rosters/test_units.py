import pytest

from tests.rosters.writing import army, force, hull, model, pick, profile, squad, warrior, weapon
from umpire.wire.errors import Malformed


def outline(imported):
    return [(unit.id, unit.role, unit.points, unit.models, unit.parent_id) for unit in imported.units]


def lines(unit):
    return [(line.name, line.count, line.leader) for line in unit.stat_lines]


def warned(imported):
    return [(warning.code, warning.unit_id, warning.field, warning.text) for warning in imported.warnings]


def test_a_squad_marked_as_an_upgrade_is_a_unit_and_its_cost_is_not_multiplied():
    imported = army(pick("Wardens", pick("Warden", warrior("Warden"), number=10, points=60), slot="Troops"))
    assert outline(imported) == [("wardens", "TROOPS", 60, 10, None)]


def test_what_costs_points_is_a_unit_even_without_a_stat_line():
    imported = army(squad(model("Warden")), pick("Trench Line", points=40, slot="Fortifications"))
    assert outline(imported)[1] == ("trench-line", "FORTIFICATION", 40, 0, None)
    assert warned(imported) == [("MISSING", "trench-line", "statLines", "")]


@pytest.mark.parametrize(
    ("slot", "role"),
    [("HQ:", "HQ"), ("Elite", "ELITES"), (" fast attack", "FAST_ATTACK"), ("Lords of War", "LORD_OF_WAR")],
)
def test_a_slot_is_read_however_it_is_spelt(slot, role):
    assert army(squad(model("Warden"), slot=slot)).units[0].role == role


def test_a_retinue_and_its_transport_come_out_of_their_leader():
    guard = pick("Guard", model("Guardian", number=4, points=40), pick("Carrier", hull("Carrier", "Tank, Transport")))
    imported = army(model("Captain", guard, points=50, slot="HQ"))
    assert outline(imported) == [
        ("captain", "HQ", 50, 1, None),
        ("guard", "HQ", 40, 4, "captain"),
        ("carrier", "DEDICATED_TRANSPORT", 0, 1, "guard"),
    ]


def test_a_squadron_of_transports_stays_one_unit():
    hauler = pick("Hauler", hull("Hauler", "Tank, Transport"), marked="model", points=40)
    assert outline(army(squad(hauler, hauler, slot="Fast Attack"))) == [("squad", "FAST_ATTACK", 80, 2, None)]


def test_a_platoon_takes_one_slot_for_all_its_squads():
    section = squad(model("Warden", number=10, points=50), name="Section", slot=None)
    imported = army(squad(section, section, name="Platoon", points=5))
    assert outline(imported) == [("section", "TROOPS", 55, 10, None), ("section-2", "TROOPS", 50, 10, "section")]


def test_a_formation_gives_up_its_units_and_keeps_its_cost():
    tank = pick("Tank", hull("Tank"), points=150, slot="Heavy Support")
    imported = army(pick("Iron Wedge", tank, tank, points=50, slot="Formation"))
    assert [(each.name, each.cost, each.unit_ids) for each in imported.formations] == [
        ("Iron Wedge", 50, ("tank", "tank-2"))
    ]
    assert (imported.points, imported.warnings) == (350, ())


def test_a_force_inside_another_is_a_detachment_of_its_own():
    allies = force(squad(model("Scout"), name="Scouts"), name="Allies")
    imported = army(forces=[force(squad(model("Warden")), forces=[allies])])
    assert [(unit.id, unit.detachment_id) for unit in imported.units] == [("squad", "patrol"), ("scouts", "allies")]


def test_profiles_on_the_unit_go_to_the_models_of_their_names():
    profiles = warrior("Warden Sergeant", "Infantry (Character)"), warrior("Warden")
    imported = army(squad(*profiles, pick("Wardens", marked="model", number=9), pick("Sergeant", marked="model")))
    assert lines(imported.units[0]) == [("Warden", 9, False), ("Warden Sergeant", 1, True)]


def test_a_promotion_replaces_a_profile_and_adds_no_model():
    captain = model("Captain", pick("Bike", warrior("Captain on Bike", "Bike (Character)")), slot="HQ")
    assert lines(army(captain).units[0]) == [("Captain on Bike", 1, True)]


def test_models_with_no_stat_line_still_count():
    imported = army(squad(pick("Shieldman", marked="model", number=9), model("Elder", categories=["Character"])))
    assert lines(imported.units[0]) == [("Shieldman", 9, False), ("Elder", 1, True)]
    assert warned(imported) == [("MISSING", "squad", "statLines", "Shieldman")]


def test_a_fifth_edition_catalogue_is_read_by_its_categories_and_short_headings():
    trooper = profile("Jumper", "Unit", ["WS", "BS", "S", "T", "W", "I", "A", "Ld", "Sv"], "4|4|4|4|1|4|1|8|3+/5++")
    truck = pick("Truck", profile("Truck", "Vehicle", ["BS", "F", "S", "R"], "2|12|11|10"), categories=["Open-Topped"])
    walker = profile("Strider", "Walker", ["WS", "BS", "S", "F", "S", "R", "I", "A"], "4|3|6|12|11|10|4|2")
    jumpers, truck, strider = army(
        squad(pick("Jumper", trooper, number=5), truck, categories=["Jump Infantry"]), squad(walker, slot="Elites")
    ).units
    assert (jumpers.unit_types, jumpers.stat_lines[0].invulnerable_save) == (("JUMP", "INFANTRY"), 5)
    assert (truck.role, truck.vehicle.drive) == ("DEDICATED_TRANSPORT", "WHEELED")
    assert [(line.strength, line.front, line.side, line.rear) for line in truck.stat_lines + strider.stat_lines] == [
        (None, 12, 11, 10),
        (6, 12, 11, 10),
    ]
    assert strider.vehicle.drive == "WALKER"


@pytest.mark.parametrize(
    ("unit_type", "drive", "speed"),
    [
        ("Tank", "TRACKED", "AVERAGE"),
        ("Vehicle (Tank, Fast, Skimmer)", "SKIMMER", "FAST"),
        ("Tank, Heavy", "TRACKED", "SLOW"),
        ("Fast, Open-topped", "WHEELED", "FAST"),
        ("Vehicle (Transport)", "TRACKED", "AVERAGE"),
        ("Super-heavy Walker", "WALKER", "SLOW"),
    ],
)
def test_a_vehicle_type_gives_its_drive_and_speed(unit_type, drive, speed):
    [unit] = army(squad(hull("Engine", unit_type))).units
    assert (unit.vehicle.drive, unit.vehicle.speed, unit.movement_types) == (drive, speed, ())


def test_a_rule_of_one_model_is_not_the_units():
    [unit] = army(squad(model("Warden", number=9, rules=["Stubborn"]), model("Medic", rules=["Feel No Pain"]))).units
    assert unit.special_rules == ("Stubborn",)
    assert [line.special_rules for line in unit.stat_lines] == [(), ("Feel No Pain",)]


def test_what_cannot_be_read_is_a_warning_and_the_rest_imports():
    odd = pick("Warden", warrior("Warden", "Infantry (Tunneller)", "3|lots|3||1|3|1|7|5+"), number="many")
    imported = army(squad(odd, slot="Auxiliary", points=20), points=25)
    assert warned(imported) == [
        ("UNREADABLE", None, "points", "25"),
        ("UNREADABLE", "squad", "number", "many"),
        ("UNREADABLE", "squad", "role", "Auxiliary"),
        ("UNREADABLE", "squad", "ballisticSkill", "lots"),
        ("MISSING", "squad", "toughness", ""),
        ("UNREADABLE", "squad", "unitTypes", "Infantry (Tunneller)"),
    ]
    assert imported.warnings[3].message == 'Squad: Warden, ballisticSkill: "lots" is not a number.'
    [line] = imported.units[0].stat_lines
    assert (line.ballistic_skill, line.toughness, line.leadership, line.save) == (None, None, 7, 5)


def test_a_core_choice_is_a_formation_whose_units_may_have_no_role():
    wardens = pick("Wardens", model("Warden", number=10, points=60))
    imported = army(pick("Cohort", model("Captain", points=50), wardens, slot="Core"))
    assert outline(imported) == [("captain", "OTHER", 50, 1, None), ("wardens", "OTHER", 60, 10, None)]
    assert imported.formations[0].unit_ids == ("captain", "wardens")
    assert warned(imported) == [("MISSING", "captain", "role", ""), ("MISSING", "wardens", "role", "")]


def test_a_force_called_a_formation_is_one():
    wardens = squad(model("Warden", number=9), model("Sergeant", categories=["Character"]), slot="Formation")
    imported = army(forces=[force(wardens, name="Formation Detachment")])
    assert [(each.name, each.unit_ids) for each in imported.formations] == [("Formation Detachment", ("squad",))]


def test_unit_types_and_special_rules_give_movement_types():
    jumpers, walkers = army(
        squad(model("Jumper", unit_type="Jump Infantry"), rules=["Fleet", "Move through cover"]), squad(model("Warden"))
    ).units
    assert jumpers.movement_types == ("jump-unit", "fleet", "move-through-cover")
    assert walkers.movement_types == ("standard",)


def test_a_transport_takes_the_upgrades_beside_it_even_from_a_squad_with_no_stat_lines():
    carrier = pick("Hull", hull("Carrier", "Tank, Transport"), marked="model", points=35)
    wrapped = pick("Carrier", carrier, pick("Dozer Blade", points=5), marked="unit")
    imported = army(squad(pick("Shieldman", marked="model", number=9, points=90), wrapped))
    assert outline(imported) == [("squad", "TROOPS", 90, 9, None), ("carrier", "DEDICATED_TRANSPORT", 40, 1, "squad")]


@pytest.mark.parametrize("marked", ["unit", "model", "upgrade"])
@pytest.mark.parametrize(("kind", "listed"), [("Warden", "Wardens"), ("Rifleman", "Additional Riflemen")])
def test_an_upgrade_that_is_named_after_the_units_profile_is_its_models(marked, kind, listed):
    parts = warrior(kind), warrior("Sergeant", "Infantry (ch)"), pick(listed, number=9, points=54), pick("Sergeant")
    imported = army(pick("Squad", *parts, pick("Banner", number=2), marked=marked, slot="Troops"))
    assert [(line.name, line.count) for line in imported.units[0].stat_lines] == [(kind, 9), ("Sergeant", 1)]
    assert [(each.field, each.text) for each in imported.warnings] == [("models", listed), ("models", "Sergeant")]


def test_a_players_own_names_are_kept_and_the_ids_stay():
    sergeant = model("Sergeant", unit_type="Infantry (ch)") | {"customName": "Old Flint"}
    wardens = squad(model("Warden", number=4), sergeant, name="Wardens") | {"customName": "The Thirsty"}
    imported = army(forces=[force(wardens) | {"customName": "Third Patrol"}])
    [unit] = imported.units
    assert (unit.id, unit.name, unit.entry_name) == ("wardens", "The Thirsty", "Wardens")
    assert (lines(unit)[1], imported.detachments[0].custom_name) == (("Old Flint", 1, True), "Third Patrol")


@pytest.mark.parametrize(
    "uncounted",
    [
        squad(warrior("Warden"), name="Wardens", points=60),
        pick("Brute Mob", warrior("Brute", stats="3|3|5|5|3|2|3|7|4+"), marked="model", slot="Troops"),
        squad(model("Warden") | {"number": ""}, points=60),
    ],
)
def test_a_squad_with_no_count_is_one_model_with_a_warning(uncounted):
    imported = army(uncounted)
    assert (imported.units[0].models, [each.field for each in imported.warnings]) == (1, ["models"])


def test_an_upgrade_called_a_model_with_a_gun_is_models():
    [unit] = army(
        squad(model("Leader"), pick("Veteran w/ Gun", weapon("Gun", number=9), number=9), name="Veterans")
    ).units
    assert (unit.models, unit.ready.target.models, unit.ready.weapons[0].count) == (10, 10, 9)


def test_a_blank_is_borrowed_from_other_models_and_a_dash_is_not():
    blank = pick("Warden", warrior("Warden", stats="3|-|3||1|3|1|7|5+"), number=4, marked="model")
    imported = army(squad(blank, model("Sergeant", unit_type="Infantry (ch)")))
    [unit] = imported.units
    assert (unit.stat_lines[0].toughness, unit.stat_lines[0].ballistic_skill, unit.ready.target.models) == (3, None, 5)
    assert warned(imported) == [("MISSING", "squad", "toughness", ""), ("ASSUMED", "squad", "toughness", "3")]


def test_a_characters_stat_line_that_is_listed_twice_is_one_model():
    assert army(model("Captain", warrior("Captain"), slot="HQ")).units[0].models == 1


def test_attacks_that_are_rolled_count_as_their_average():
    imported = army(pick("Spawn", warrior("Spawn", stats="3|0|5|5|3|3|D6+1|10|-"), marked="model", slot="Elites"))
    assert (imported.units[0].stat_lines[0].attacks, warned(imported)) == (4, [("ASSUMED", "spawn", "attacks", "D6+1")])


@pytest.mark.parametrize(
    ("headings", "language"), [("HA HP F R H I A L S", "Spanish"), ("KG BF S W LP I A MW RW", "German")]
)
def test_a_roster_in_another_language_is_refused_for_that(headings, language):
    with pytest.raises(Malformed, match=language) as refusal:
        army(squad(profile("Soldado", "Unidad", headings.split(), "4|4|4|4|1|4|1|8|3+")))
    assert refusal.value.code == "UNSUPPORTED_LANGUAGE"
