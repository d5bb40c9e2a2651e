import pytest

from tests.rosters.writing import army, gun, hull, model, pick, squad, weapon


def carrying(*weapons):
    return army(squad(model("Warden", *weapons)))


def counts(*parts):
    [unit] = army(squad(*parts)).units
    return {each.name: each.count for each in unit.weapons + unit.melee_weapons}


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ('24"|8|3|Ordinance 1, Large Blast', ("Ordnance 1, Large Blast", 24, 8, 3, "ordnance")),
        ("Template|4|5|Assult 1", ("Assault 1, Template", 8, 4, 5, "assault")),
        ('12" - 60"|5|-|Heavy1', ('Heavy 1, Minimum Range 12"', 60, 5, None, "heavy")),
        ("Infinite|D|1|Primary Weapon 2", ("Primary Weapon 2, Destroyer", 10_000, 10, 1, "primary-weapon")),
        ("36|X|D6|Heavy 1, Sniper", ("Heavy 1, Sniper, AP D6", 36, None, None, "heavy")),
        ("12|User +1|-|Assault 2", ("Assault 2", 12, 4, None, "assault")),
    ],
)
def test_a_ranged_weapon_is_read_with_nothing_lost(values, expected):
    imported = carrying(weapon("Gun", values))
    [found] = imported.units[0].weapons
    assert ((found.type, found.range, found.strength, found.ap, found.category), imported.warnings) == (expected, ())


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ("-|x2|2|Melee, Unwieldy", (None, 2, 0, 2, ("Unwieldy",))),
        ("Melee|+ 2|-|Melee", (None, 1, 2, None, ())),
        ("-|8|1|Armourbane", (8, 1, 0, 1, ("Armourbane",))),
    ],
)
def test_a_melee_weapon_stands_apart(values, expected):
    [unit] = carrying(weapon("Blade", values)).units
    [found] = unit.melee_weapons
    assert (found.strength, found.strength_multiplier, found.strength_bonus, found.ap, found.special_rules) == expected
    assert unit.weapons == ()


def test_each_way_to_use_a_weapon_is_an_entry():
    combi = weapon("Combi", '24" (Bolt) / Template (Flame)|4|5 / 4|Assault 1')
    launcher = pick("Launcher", gun("Frag", "48|4|6|Heavy 1, Blast"), gun("Krak", "48|8|3|Heavy 1"))
    [unit] = carrying(combi, launcher).units
    assert [(each.name, each.range, each.ap) for each in unit.weapons[:2]] == [
        ("Combi (Bolt)", 24, 5),
        ("Combi (Flame)", 8, 4),
    ]
    assert [modes.weapons for modes in unit.weapon_modes] == [("Combi (Bolt)", "Combi (Flame)"), ("Frag", "Krak")]


def test_a_rule_beside_a_weapons_profile_is_the_weapons():
    [unit] = carrying(weapon("Carbine"), pick("Double Carbine", gun("Carbine"), rules=["Twin-linked"])).units
    assert [(each.name, each.type) for each in unit.weapons] == [
        ("Carbine", "Rapid Fire"),
        ("Carbine #2", "Rapid Fire, Twin-linked"),
    ]
    assert unit.special_rules == ()


def test_a_value_that_cannot_be_read_is_a_warning_and_the_weapon_stays():
    imported = carrying(weapon("Oddity", "far|5|4|Heavy X"))
    assert [(each.unit, each.field, each.text) for each in imported.warnings] == [
        ("Squad", "range", "far"),
        ("Squad", "type", "Heavy X"),
    ]
    [found] = imported.units[0].weapons
    assert (found.type, found.range, found.strength, found.category) == ("Heavy X", None, 5, None)


@pytest.mark.parametrize("number", [1, 10])
def test_ten_models_have_ten_guns_whichever_number_the_roster_gives(number):
    imported = army(squad(model("Warden", weapon("Carbine", number=number), number=10)))
    assert imported.units[0].weapons[0].count == 10
    assert [(each.code, each.field) for each in imported.warnings] == [("ASSUMED", "count")] * (number == 1)


def test_the_squads_own_gun_goes_to_those_who_have_no_other():
    assert counts(
        model("Warden", number=10),
        weapon("Flamer", "Template|4|5|Assault 1"),
        weapon("Melta", "12|8|1|Assault 1, Melta", number=2, points=20),
        pick("Standard Wargear", weapon("Carbines"), weapon("Sidearm", "12|3|-|Pistol")),
    ) == {"Flamer": 1, "Melta": 2, "Carbines": 7, "Sidearm": 10}


def test_a_sergeants_own_copy_is_not_counted_twice():
    assert counts(model("Warden", number=9), model("Sergeant", weapon("Carbine")), weapon("Carbine")) == {"Carbine": 10}


@pytest.mark.parametrize("on_the_models", [True, False])
def test_an_upgrade_that_costs_points_is_bought_once_with_a_warning(on_the_models):
    cannon = weapon("Cannon", "48|7|4|Heavy 2", points=15)
    parts = [model("Warden", cannon, number=5)] if on_the_models else [model("Warden", number=5), cannon]
    imported = army(squad(*parts))
    assert imported.units[0].weapons[0].count == 1
    assert [(each.code, each.field, each.text) for each in imported.warnings] == [("ASSUMED", "count", "Cannon")]


def test_a_vehicles_gun_in_the_plural_is_two():
    imported = army(pick("Tank", hull("Tank"), pick("Side Cannons", gun("Cannon"), points=30), slot="Elites"))
    assert (imported.units[0].weapons[0].count, [each.field for each in imported.warnings]) == (2, ["count"])
    assert counts(model("Sergeant", pick("Carbines", gun("Carbine")))) == {"Carbine": 1}


def test_a_launchers_shells_that_are_listed_apart_do_not_both_fire():
    shells = weapon("Launcher (Frag)", "48|4|6|Heavy 1"), weapon("Launcher (Krak)", "48|8|3|Heavy 1")
    imported = army(squad(hull("Tank"), *shells, weapon("Carbine (Left)"), weapon("Carbine (Right)")))
    fired = [each.name for each in imported.units[0].ready.weapons]
    assert fired == ["Launcher (Frag)", "Carbine (Left)", "Carbine (Right)"]
    assert [each.field for each in imported.warnings] == ["weaponModes"]


def test_a_weapon_with_no_profile_is_not_dropped_in_silence():
    imported = carrying(pick("Sun Cannon", points=10), pick("Smoke Launchers"), pick("Banner", points=5))
    assert [(each.code, each.field, each.text) for each in imported.warnings] == [("MISSING", "weapons", "Sun Cannon")]


def test_a_pair_is_two():
    assert counts(model("Warden", pick("Pair of Sidearms", gun("Sidearm", "12|3|-|Pistol")))) == {"Sidearm": 2}
