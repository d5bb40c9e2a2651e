from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from umpire.games.wh40k.characteristics import read_ap, read_characteristic, read_range, read_saves, read_strength
from umpire.games.wh40k.rule_names import rule_key, rule_number, rule_parameter
from umpire.games.wh40k.spelling import ProfileError
from umpire.games.wh40k.unit_types import read_unit_types
from umpire.games.wh40k.weapon_types import WeaponType, read_weapon_modes, read_weapon_type

TYPES = {
    "Heavy 3, Rending": WeaponType("heavy", "3", None, ("Rending",)),
    "Ordinance 1": WeaponType("ordnance", "1"),
    "Heavy1, Melta": WeaponType("heavy", "1", None, ("Melta",)),
    "Assult 2": WeaponType("assault", "2"),
    "pistol, gets hot": WeaponType("pistol", None, None, ("gets hot",)),
    "Pistol Gets Hot": WeaponType("pistol", None, None, ("Gets Hot",)),
    "Salvo 2/4": WeaponType("salvo", "4", 2),
    "salvo 3 / 5; Graviton": WeaponType("salvo", "5", 3, ("Graviton",)),
    "Heavy D6": WeaponType("heavy", "D6"),
    "HeavyD3 + 2": WeaponType("heavy", "D3+2"),
    "Assault 1d6": WeaponType("assault", "D6"),
    "Heavy (2), Blast": WeaponType("heavy", "2", None, ("Blast",)),
    "Heavy, 2": WeaponType("heavy", "2"),
    "RAPID-FIRE": WeaponType("rapid-fire"),
    "Rapidfire 2": WeaponType("rapid-fire", "2"),
    "3x Rapid Fire": WeaponType("rapid-fire", "3"),
    "Heavy 1 Blast": WeaponType("heavy", "1", None, ("Blast",)),
    'Ordnance 10" Blast': WeaponType("ordnance", None, None, ('10" Blast',)),
    "Ordnance Barrage D3, 5” Blast": WeaponType("ordnance", "D3", None, ("Barrage", '5" Blast')),
    "Master-crafted,\u00a0Melee,": WeaponType("melee", None, None, ("Master-crafted",)),
    "Primary weapon 2": WeaponType("primary-weapon", "2"),
    "Bomb, Heavy 6": WeaponType("heavy", "6", None, ("Bomb",)),
    "Heavy Beam, Ordnance 1": WeaponType("ordnance", "1", None, ("Heavy Beam",)),
    "Heavy 1, Tremor (slows, then stops)": WeaponType("heavy", "1", None, ("Tremor (slows, then stops)",)),
    "Melta, Unwieldy": WeaponType(None, None, None, ("Melta", "Unwieldy")),
    " - ": WeaponType(None),
    "--heavy": WeaponType("heavy"),
    "* Assault 2, Melta": WeaponType("assault", "2", None, ("Melta",)),
}


@pytest.mark.parametrize(("text", "expected"), TYPES.items())
def test_a_weapon_type_is_read_however_it_is_spelt(text, expected):
    assert read_weapon_type(text) == expected
    assert read_weapon_type(str(expected)) == expected


@pytest.mark.parametrize("text", ["Assault 2 or Heavy 4, Rending", "Assault 2/Heavy 4*, Rending"])
def test_a_weapon_with_two_ways_to_fire_has_two_modes_and_no_single_type(text):
    assert [str(mode) for mode in read_weapon_modes(text)] == ["Assault 2, Rending", "Heavy 4, Rending"]
    with pytest.raises(ProfileError, match='"Assault 2, Rending" or "Heavy 4, Rending"'):
        read_weapon_type(text)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Heavy X", "leaves the number of shots to a special rule"),
        ("Heavy 0", "between 1 and 100"),
        ("Heavy 101", "between 1 and 100"),
        ("Heavy 99D6", "between 0 and 100"),
        ("Heavy D0", "between 0 and 100"),
        ("Heavy D3-4", "between 0 and 100"),
        ("Heavy -1", "cannot be read"),
        ("Heavy 1.5", "cannot be read"),
        ("Assault 2-4", "cannot be read"),
        ("Heavy 2/4", "two numbers of shots"),
        ("Twin-linked, (Heavy 2)", "more than one way"),
        ("Assault 5 Heavy 0", "between 1 and 100"),
        ("Salvo 3", "needs two numbers"),
        ("Heavy " + "9" * 5000, "longer than 1000"),
    ],
)
def test_a_type_that_cannot_be_read_names_the_cause(text, cause):
    with pytest.raises(ProfileError, match=cause):
        read_weapon_type(text)


@pytest.mark.parametrize(
    "spellings",
    [
        ("twin-linked", "Twin Linked", "TWINLINKED"),
        ("large-blast", 'Large Blast (5")', '5" Blast', "Blast (5”)"),
        ("blast", '3" Blast', 'Blast (3")'),
        ("feel-no-pain", "Feel No Pain (5+)", "Feel no pain 4+", "FNP"),
        ("gets-hot", "Gets Hot!"),
        ("poisoned", "Poison 2+", "Poisoned (4+)"),
        ("ignores-cover", "No Cover Saves", "Ignore Cover"),
    ],
)
def test_spellings_of_one_rule_share_a_key(spellings):
    assert len({rule_key(name) for name in spellings}) == 1


def test_different_rules_have_different_keys():
    names = ["Blast", "Large Blast", '7" Blast', 'D3+3" Blast', "Melta", "Melee", "Soul Blaze"]
    assert len({rule_key(name) for name in names}) == len(names)


@pytest.mark.parametrize(
    ("name", "parameter", "number"),
    [
        ("Feel No Pain (5+)", "5+", 5),
        ("Poison 2+", "2+", 2),
        ("Psyker (Mastery Level 2)", "Mastery Level 2", 2),
        ("Hatred (Orks)", "Orks", None),
        ("Impact (D3)", "D3", None),
        ("Rending", None, None),
    ],
)
def test_a_rule_gives_up_its_parameter(name, parameter, number):
    assert (rule_parameter(name), rule_number(name)) == (parameter, number)


PIECES = ["Heavy", "Salvo", "User", "Transport", "D", "x", "0", "6", "12", "²", "٣", *' ,/()+-*".', " or "]


@given(st.lists(st.sampled_from(PIECES), max_size=8).map("".join) | st.text(max_size=20))
def test_no_text_raises_anything_but_a_profile_error(text):
    readers = read_weapon_type, rule_key, rule_number, read_range, read_strength, read_ap, read_saves
    for reader in (*readers, read_characteristic, read_unit_types):
        with suppress(ProfileError):
            reader(text)
