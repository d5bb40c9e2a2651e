import pytest

from tests.games.wh40k.attacking import MARINES, gun, volley
from tests.support import COC, MAYHEM, cited, outcome, resolve, violation
from umpire.wire.errors import Malformed

TANK = {"drive": "TRACKED", "speed": "AVERAGE"}


def throws(ruleset, input, faces):
    """Each throw in the trail, as (the rule's id, its faces)."""
    receipt = resolve("shooting", ruleset, input, faces)
    assert receipt["status"] == "RESOLVED", receipt["pending"]
    return [(step["rule"].partition("/")[2], step["faces"]) for step in receipt["trail"] if step["faces"]]


def test_the_dice_come_in_the_documented_order():
    weapons = [gun("Assault 3, Rending, Twin-linked"), gun("Heavy D3", 5)]
    target = {"toughness": 4, "save": 3, "invulnerableSave": 5, "feelNoPain": 5, "leader": {"toughness": 4}}
    expected = [
        ("night-fighting", [3, 3]),
        ("d3", [1]),
        ("to-hit", [1, 3, 3]),
        ("twin-linked", [3]),
        ("to-hit", [4]),
        ("hits-on-leaders", [5]),
        ("to-wound", [6, 4, 1]),
        ("saves", [2]),
        ("saves", [4]),
        ("feel-no-pain", [5, 4]),
        ("to-wound", [3]),
        ("saves", [3]),
    ]
    faces = [face for _, thrown in expected for face in thrown]
    request = volley(weapons, target, night=True)
    assert throws(f"{COC}@1.0.0", request, faces) == expected
    found = outcome("shooting", f"{COC}@1.0.0", request, faces)
    assert [found[name] for name in ("shots", "hits", "wounds", "unsavedWounds", "shock")] == [4, 4, 3, 1, 1]


def test_a_throw_that_is_awaited_says_what_it_needs():
    pending = resolve("shooting", COC, volley(gun("Assault 3", 5), MARINES), [3, 3, 3, 4])["pending"]
    assert (pending["count"], pending["needed"], pending["rule"]) == (2, 3, "wh40k-5e/to-wound")


def test_the_leader_is_wounded_on_his_own_toughness_and_takes_his_own_save():
    target = {"toughness": 3, "models": 5, "leader": {"toughness": 5, "save": 2, "wounds": 2}}
    found = outcome("shooting", COC, volley(gun("Assault 2"), target), [3, 3, 2, 5, 3, 1])
    assert (found["leaderHit"], found["leaderWounds"], found["casualties"]) == (True, 1, 1)
    assert outcome("shooting", COC, volley(gun("Assault 2"), target), [3, 3, 2, 4, 3])["wounds"] == 1


def test_mayhem_has_no_shock_no_leader_die_and_no_tactical_cover():
    target = MARINES | {"tactical": True, "pinned": True, "leader": {"toughness": 4}}
    request = volley(gun("Assault 2"), target, firer={"shock": 1, "pinned": True})
    receipt = resolve("shooting", f"{MAYHEM}@1.0.0", request, [3, 3, 4, 4, 3, 3])
    assert [receipt["outcome"][name] for name in ("shots", "coverSave", "shock", "leaderHit")] == [2, None, 0, False]
    assert sum(step["kind"] == "NOT_APPLIED" for step in receipt["trail"]) == 4


def test_a_vehicle_neither_suffers_nor_gains_shock():
    request = volley(gun("Heavy 2", 9), {"armour": 10, "save": 3}, firer={"vehicle": TANK, "shock": 3})
    found = outcome("shooting", COC, request, [3, 1, 1])
    assert (found["shots"], found["glancingHits"], found["shock"]) == (2, 1, 0)


def test_a_vehicle_takes_cover_saves_before_damage():
    request = volley(gun("Heavy 2", 9, ap=2), {"armour": 12, "coverSave": 4})
    found = outcome("shooting", MAYHEM, request, [3, 3, 3, 6, 4, 3, 5])
    assert (found["glancingHits"], found["penetratingHits"], found["damage"]) == (1, 1, ["WRECKED"])


def test_a_weapon_that_is_out_of_range_does_not_use_up_a_moving_vehicles_one_shot():
    weapons = [gun("Assault 1", 8, range=6), gun("Heavy 2", 8), gun("Heavy 3", 8)]
    request = volley(weapons, MARINES, firer={"vehicle": TANK, "movement": "MOVE_AND_FIRE"})
    assert outcome("shooting", MAYHEM, request, [1, 1])["shots"] == 2


@pytest.mark.parametrize(("distance", "faces"), [(12, [3, 3, 2]), (12.5, [3, 6])])
def test_melta_adds_a_die_only_within_half_range(distance, faces):
    request = volley(gun("Assault 1, Melta", 8), {"armour": 14 if distance == 12 else 13}, distance=distance)
    found = outcome("shooting", COC, request, faces + [1] * (distance > 12))
    assert found["penetratingHits"] == (distance > 12)


@pytest.mark.parametrize("ruleset", [MAYHEM, COC])
def test_no_die_is_drawn_for_a_roll_that_cannot_succeed(ruleset):
    assert outcome("shooting", ruleset, volley(gun(), {"armour": 11}), [3])["hits"] == 1
    assert outcome("shooting", ruleset, volley(gun(), {"toughness": 8}), [3])["wounds"] == 0
    too_far = volley(gun(range=48), MARINES, distance=37, night=True)
    assert outcome("shooting", f"{ruleset}@1.0.0", too_far)["shots"] == 0


@pytest.mark.parametrize(("movement", "shots"), [("NORMAL", 3), ("TACTICAL", 0), ("AT_THE_DOUBLE", 0)])
def test_bikes_are_relentless_at_any_rate_that_allows_fire(movement, shots):
    request = volley(gun("Heavy 3"), MARINES, firer={"movement": movement, "movementTypes": ["bike"]})
    assert outcome("shooting", COC, request, [1] * shots)["shots"] == shots


def test_instant_death_takes_a_whole_model_in_5th_edition_and_the_nearest_in_7th():
    request = volley([gun(), gun(strength=8), gun()], {"toughness": 4, "wounds": 2, "models": 3})
    assert outcome("shooting", MAYHEM, request, [3, 3, 3, 4, 4, 4])["casualties"] == 2
    assert outcome("shooting", COC, request, [3, 3, 3, 4, 4, 4])["losses"] == [{"casualties": 1, "woundsLost": 1}]


def test_the_cover_save_is_null_only_if_every_weapon_ignores_it():
    flamer, target = gun("Assault 1, Template", modelsCovered=[0]), {"toughness": 4, "coverSave": 4}
    assert outcome("shooting", COC, volley(flamer, target))["coverSave"] is None
    assert outcome("shooting", COC, volley([flamer, gun()], target), [1])["coverSave"] == 4


def test_feel_no_pain_may_be_printed_with_its_own_number():
    request = volley(gun(), {"toughness": 4, "specialRules": ["Feel No Pain (6+)"]})
    assert outcome("shooting", COC, request, [3, 4, 5])["unsavedWounds"] == 1


def test_shock_that_reaches_the_targets_leadership_pins_it():
    request = volley(gun(), MARINES | {"leadership": 7, "shock": 6})
    assert outcome("shooting", COC, request, [3, 4, 3])["pinned"] is True


def test_a_special_rule_that_is_not_known_comes_back():
    request = volley(gun("Pistol, Gets Hot"), MARINES | {"specialRules": ["Stealth"]}, firer={"specialRules": ["Rage"]})
    assert outcome("shooting", f"{COC}@1.0.0", request, [1])["notApplied"] == ["Rage", "Gets Hot", "Stealth"]


@pytest.mark.parametrize("ruleset", [MAYHEM, COC])
@pytest.mark.parametrize("rule", ["Power Weapon", "Power Fist"])
def test_a_rule_for_close_combat_does_nothing_for_a_firer(ruleset, rule):
    request = volley(gun(), MARINES, firer={"specialRules": [rule]})
    assert outcome("shooting", ruleset, request, [3, 4, 3])["unsavedWounds"] == 0


def test_a_melee_weapon_has_no_shots():
    assert outcome("shooting", COC, volley([gun("Melee"), gun()], MARINES), [1])["shots"] == 1


def test_a_test_that_falls_due_is_the_targets_with_its_stratagems_and_its_new_shock():
    target = MARINES | {"models": 4, "leadership": 8, "shock": 1, "zone": "OWN"}
    faces = [3, 3, 4, 4, 3, 1]
    [due] = outcome("shooting", f"{COC}@1.0.0", volley(gun("Assault 2"), target), faces)["due"]
    assert (due["side"], due["input"]) == ("OPPONENT", {"test": "MORALE", "leadership": 8, "shock": 2, "zone": "OWN"})
    request = volley(gun("Assault 2"), target, opponentStratagems=["sacred-ground"])
    assert outcome("shooting", MAYHEM, request, faces)["due"][0]["input"]["stratagems"] == ["sacred-ground"]


OWN_ZONE = {"firer": {"zone": "OWN"}}
IN_COVER = {"toughness": 4, "coverSave": 4}


@pytest.mark.parametrize(
    ("stratagem", "input", "faces", "expected"),
    [
        ("ammunition-store", volley(gun(), MARINES, **OWN_ZONE), [1, 3, 1], {"hits": 1}),
        ("power-generator", volley(gun(), {"toughness": 4}, **OWN_ZONE), [3, 1, 4], {"wounds": 1}),
        ("precision-strike", volley(gun(), MARINES, skill=3), [3, 1], {"hits": 1}),
        ("focused-fire", volley(gun("Assault 3"), {"toughness": 4}), [3, 3, 3, 3], {"shots": 2, "wounds": 2}),
        ("fuel-dump", volley(gun("Assault 1, Template", ap=4), MARINES, **OWN_ZONE), [3], {"unsavedWounds": 1}),
        ("master-snipers", volley(gun("Heavy 1, Sniper"), IN_COVER), [3, 4], {"coverSave": None}),
        ("night-fight", volley(gun(), MARINES), [1, 2], {"shots": 0}),
        ("observation-point", volley(gun(), MARINES, night=True, **OWN_ZONE), [1, 2, 2, 2, 1], {"shots": 1}),
        ("rain-snow", volley(gun(), {"toughness": 4, "goneToGround": True}), [1], {"coverSave": 5}),
        ("fortifications", volley(gun(), IN_COVER | {"insideTerrain": True, "zone": "ENEMY"}), [1], {"coverSave": 3}),
    ],
)
def test_the_firers_stratagem_takes_effect(stratagem, input, faces, expected):
    receipt = resolve("shooting", MAYHEM, input | {"stratagems": [stratagem]}, faces)
    assert expected.items() <= receipt["outcome"].items()
    assert stratagem in cited(receipt)


@pytest.mark.parametrize(
    ("stratagem", "target", "faces", "expected"),
    [
        ("concealment", MARINES, [1, 2], {"shots": 0}),
        ("medical-facility", {"toughness": 4, "zone": "OWN"}, [3, 4, 4], {"wounds": 1, "unsavedWounds": 0}),
        ("shield-generator", MARINES | {"markerDistance": 12}, [1], {"coverSave": 6}),
        ("barricades", MARINES | {"behind": ["Barricades"]}, [1], {"coverSave": 4}),
        ("razor-wire", MARINES | {"behind": ["razor-wire"], "goneToGround": True}, [1], {"coverSave": 5}),
    ],
)
def test_the_targets_stratagem_takes_effect(stratagem, target, faces, expected):
    receipt = resolve("shooting", MAYHEM, volley(gun(), target, opponentStratagems=[stratagem]), faces)
    assert expected.items() <= receipt["outcome"].items()
    assert stratagem in cited(receipt)


@pytest.mark.parametrize(
    ("stratagem", "input"),
    [
        ("focused-fire", volley(gun(), MARINES, stratagems=["focused-fire"])),
        ("fuel-dump", volley(gun(), MARINES, stratagems=["fuel-dump"], **OWN_ZONE)),
        ("concealment", volley(gun(), MARINES, stratagems=["concealment"])),
        ("concealment", volley(gun(), MARINES, opponentStratagems=["concealment"], turn=2)),
        ("concealment", volley(gun(), {"armour": 10}, opponentStratagems=["concealment"])),
        ("shield-generator", volley(gun(), MARINES | {"markerDistance": 13}, opponentStratagems=["shield-generator"])),
    ],
)
def test_a_stratagem_whose_conditions_are_not_met_says_so(stratagem, input):
    trail = resolve("shooting", MAYHEM, input, [1])["trail"]
    assert [step["kind"] for step in trail if step["rule"] == f"{MAYHEM}/{stratagem}"] == ["NOT_APPLIED"]


@pytest.mark.parametrize(
    ("ruleset", "input", "expected"),
    [
        (COC, volley(gun(), MARINES, firer={"broken": True}), ("broken", "BROKEN", "/input/firer/broken")),
        (MAYHEM, volley(gun(), MARINES, firer={"broken": True}), ("shooting", "BROKEN", "/input/firer/broken")),
        (MAYHEM, volley(gun(), MARINES, overwatch="CHARGED"), ("shooting", "NO_OVERWATCH", "/input/overwatch")),
        (COC, volley(gun(), {"armour": 12, "flyer": True}), ("not-in-source", "NOT_MODELLED", "/input/target/flyer")),
        (
            MAYHEM,
            volley(gun(), {"armour": 14, "structurePoints": 3}),
            ("apocalypse-rules", "NOT_MODELLED", "/input/target/structurePoints"),
        ),
    ],
)
def test_a_forbidden_volley_cites_its_rule(ruleset, input, expected):
    assert violation("shooting", ruleset, input) == expected


@pytest.mark.parametrize(
    ("input", "pointer"),
    [
        (volley(gun("banana"), MARINES), "/input/weapons/0/type"),
        (volley(gun("Heavy 5", count=1000), MARINES), "/input/weapons/0/count"),
        (volley(gun("Heavy 2D6", count=100), MARINES), "/input/weapons/0/count"),
        (volley(gun(), {"save": 3}), "/input/target/toughness"),
        (volley(gun(), {"toughness": 4, "hullPoints": 3}), "/input/target/armour"),
        (volley(gun(), {"groups": [MARINES], "save": 3}), "/input/target/save"),
        (volley(gun(), MARINES | {"woundsLost": 1}), "/input/target/woundsLost"),
    ],
)
def test_a_volley_that_makes_no_sense_is_malformed(input, pointer):
    with pytest.raises(Malformed) as refusal:
        resolve("shooting", COC, input)
    assert refusal.value.errors[0].pointer == pointer
