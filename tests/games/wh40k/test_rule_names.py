import pytest

from umpire.games.wh40k.rule_names import respelled, rule_key, rule_parameter

NAMES = (
    "Hit & Run; Slow and Purposeful; Preferred Enemy; Gauss; One Use Only; Objective Secured; Tank Hunters; Swarms; "
    "Armoured Ceramite; Psyker; Rending; Unwieldy; Stealth; Shrouded; Fearless; Brotherhood of Psykers; Poisoned; "
    "Blessing of the Omnissiah; The Aegis; Daemon; Force; Sunder; Feel No Pain; Blast; Strength D"
)
KNOWN = set(map(rule_key, NAMES.split("; ")))


@pytest.mark.parametrize(
    ("printed", "name", "parameter"),
    [
        ("Hit and Run", "Hit & Run", None),
        ("Slow & Purposeful", "Slow and Purposeful", None),
        ("Preffered Enemy (Eldar & Dark Eldar)", "Preferred Enemy", "Eldar & Dark Eldar"),
        ("Preferred Enemy - Orks", "Preferred Enemy", "Orks"),
        ("Preferred Enemy: Orks", "Preferred Enemy", "Orks"),
        ("Gauss Weapon", "Gauss", None),
        ("Poisoned Attacks (3+)", "Poisoned", "3+"),
        ("One Use Only/One Shot Only", "One Use Only", None),
        ("Brotherhood of Psykers/Sorcerers", "Brotherhood of Psykers", None),
        ("Objective Secured*", "Objective Secured", None),
        ("Tank Hunter", "Tank Hunters", None),
        ("Swarm special rule", "Swarms", None),
        ("Armored Ceramite", "Armoured Ceramite", None),
        ("Psyker Mastery Level 2", "Psyker", "2"),
        ("Unwieldly", "Unwieldy", None),
        ("Feel No Pian 6+", "Feel No Pain", "6+"),
        ("Blessings of the Omnissiah", "Blessing of the Omnissiah", None),
        ('D3+3" Blast', "Blast", None),
        ("2x One Use Only", "One Use Only", None),
        ("Psyker, Mastery Level 2", "Psyker", "2"),
        ("Aegis", "The Aegis", None),
    ],
)
def test_a_rule_is_known_however_it_is_spelt(printed, name, parameter):
    found = respelled(printed, KNOWN)
    assert (rule_key(found), rule_parameter(found)) == (rule_key(name), parameter)


@pytest.mark.parametrize(
    "printed",
    [
        "Mending",
        "Peerless",
        "Thunder",
        "Stealth/Shrouded",
        "Stealth Field",
        "Daemon Lord",
        "Force Dome",
        "*",
        "Strength X",
        "Strength D6",
        "Strength 2D6",
        "Stealth, Strike, Vanish",
    ],
)
def test_another_name_is_not_taken_for_a_known_one(printed):
    assert respelled(printed, KNOWN) is None
