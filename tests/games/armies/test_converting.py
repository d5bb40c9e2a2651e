import pytest

from tests.support import COC, MAYHEM, cited, outcome, resolve
from umpire.wire.errors import Malformed, NotFound

TANK = {"drive": "TRACKED", "speed": "AVERAGE"}
LED = {"statLines": [{"name": "Sergeant", "leader": True}]}


def request(role="TROOPS", stated=None, others=(), **unit):
    army = {"name": "Test", "units": [{"id": "it", "name": "It", "role": role, **unit}, *others]}
    return {"army": army, "corrections": [{"unitId": "it", **stated}] if stated else []}


def convert(*arguments, **unit):
    return outcome("convert-army", COC, request(*arguments, **unit))["units"][0]


def dice(converted):
    return [(way["kind"], way["dice"][0][0]) for way in converted["activation"]]


def moves(converted):
    return [move["roll"] for move in converted["movement"]]


def shots(weapon_type, **unit):
    [weapon] = convert(weapons=[{"name": "Gun", "type": weapon_type, "range": 24, "strength": 5}], **unit)["weapons"]
    return " ".join(
        each["shortRangeShots"]
        + f"/{each['shots']}" * (each["shots"] != each["shortRangeShots"])
        + "s" * each["snapShots"]
        for each in weapon["shots"]
    )


@pytest.mark.parametrize(
    ("role", "unit", "stated", "kind", "teams", "activation"),
    [
        ("HQ", {}, None, "SENIOR_LEADER", [], [("SENIOR_LEADER", 4)]),
        ("HQ", {"models": 5}, None, "SENIOR_LEADER", [4], [("SENIOR_LEADER", 4)]),
        ("TROOPS", {"models": 10, **LED}, None, "SQUAD", [5, 5], [("SQUAD", 2), ("TEAM", 1), ("JUNIOR_LEADER", 3)]),
        ("TROOPS", {"models": 6, **LED}, None, "SQUAD", [5, 1], [("SQUAD", 2), ("TEAM", 1), ("JUNIOR_LEADER", 3)]),
        ("TROOPS", {"models": 5, **LED}, None, "TEAM", [5], [("TEAM", 1), ("JUNIOR_LEADER", 3)]),
        ("TROOPS", {"models": 5}, None, "TEAM", [5], [("TEAM", 1)]),
        ("TROOPS", {"models": 20}, None, "SQUAD", [20], [("SQUAD", 2)]),
        ("TROOPS", {"models": 8}, {"leaderAvailable": True}, "SQUAD", [5, 3], [("SQUAD", 2), ("TEAM", 1)]),
        ("TROOPS", {"models": 8, **LED}, {"hasLeader": False}, "SQUAD", [8], [("SQUAD", 2)]),
        ("TROOPS", {"models": 10, **LED}, {"basicModels": 10}, "TEAM", [10], [("TEAM", 1), ("JUNIOR_LEADER", 3)]),
        ("ELITES", {"models": 10}, None, "SUPPORT_OPTION", [10], [("SQUAD", 2)]),
        ("ELITES", {"models": 10}, {"role": "TROOPS"}, "SQUAD", [10], [("SQUAD", 2)]),
        ("HEAVY_SUPPORT", {"vehicle": TANK}, None, "SUPPORT_OPTION", [], [("JUNIOR_LEADER", 3)]),
        ("FORTIFICATION", {}, None, "SUPPORT_OPTION", [], []),
    ],
)
def test_a_unit_becomes_what_its_role_size_and_leader_make_it(role, unit, stated, kind, teams, activation):
    converted = convert(role, stated, **unit)
    assert (converted["kind"], converted["teams"], dice(converted)) == (kind, teams, activation)


def test_dice_may_be_added_to_activate():
    assert convert("HQ")["activation"][0]["dice"] == [[4], [1, 3], [2, 2], [1, 1, 2], [1, 1, 1, 1]]


def test_each_rate_has_its_roll():
    assert moves(convert()) == ["1D6", "1D6", "2D6", "3D6"]
    assert moves(convert(vehicle=TANK)) == [None, "1D6+1", "2D6+2", "3D6+3"]
    assert moves(convert(vehicle=TANK, unitTypes=["IMMOBILE"])) == []
    jetbikes = convert(movementTypes=["jetbike"])
    assert (moves(jetbikes), jetbikes["assaultMove"]) == (["1D6+3", "1D6+3", "2D6+6", "3D6+9"], "1D6+3")
    assert outcome("roll", COC, {"expression": jetbikes["turboBoost"]}, [1, 2, 3])["total"] == 30


def test_special_rules_open_ways_to_deploy():
    assert convert()["deployment"] == ["JUMP_OFF_POINT"]
    assert convert(specialRules=["Deep strike"])["deployment"] == ["JUMP_OFF_POINT", "DEEP_STRIKE"]


def test_a_transport_deploys_with_its_unit():
    squad = {"id": "squad", "name": "Squad", "role": "TROOPS"}
    assert convert("DEDICATED_TRANSPORT", None, [squad], parentId="squad", vehicle=TANK)["deploysWith"] == "squad"


@pytest.mark.parametrize(
    ("weapon_type", "expected"),
    [
        # Stationary, tactical, move and fire, normal, at the double.
        ("Assault 2", "2 0 2 2 0"),
        ("Heavy D6", "D6 0 1 0 0"),
        ("Ordinance 1", "1 0 0 0 0"),
        ("Rapid Fire", "2/1 0 2/1 1 0"),
        ("Salvo 2/4", "4 0 4 2 0"),
        ("Pistol", "1 0 1 1 0"),
        ("Heavy X", ""),
        ("Bomb 1", ""),
    ],
)
def test_a_weapon_has_its_row_of_the_weapon_table(weapon_type, expected):
    assert shots(weapon_type) == expected


def test_a_relentless_unit_fires_as_if_it_stood_still():
    assert shots("Heavy 3", specialRules=["Relentless"]) == shots("Heavy 3", movementTypes=["bike"]) == "3 0 3 3 0"


def test_a_vehicle_fires_by_its_speed():
    # Stationary, combat speed, cruising, flat out.
    assert (shots("Heavy 3", vehicle=TANK), shots("Ordnance 1, Blast", vehicle=TANK)) == ("3 3 3s 0", "1 1 0 0")
    armed = convert(vehicle=TANK, weapons=[{"name": "Gun", "type": "Heavy 1"}])
    assert [each["weaponsAtFullSkill"] for each in armed["gunnery"]] == [None, 1, 0, 0]


def test_a_flyer_is_given_no_rules_unless_it_hovers():
    receipt = resolve("convert-army", COC, request("FAST_ATTACK", {"flyer": True}))
    [jet] = receipt["outcome"]["units"]
    assert (jet["activation"], jet["movement"], jet["deployment"]) == ([], [], [])
    assert "not-in-source" in cited(receipt)
    assert moves(convert(unitTypes=["FLYER", "HOVER"])) == [None, "1D6+3", "2D6+6", "3D6+9"]


def test_every_conversion_is_cited():
    gun = {"name": "Gun", "type": "Pistol", "range": 12}
    unit = request(models=10, movementTypes=["fleet"], specialRules=["Scout"], weapons=[gun], **LED)
    expected = {"unit-conversion", "basic-unit-entry", "command-dice", "fleet", "scout", "pistol", "pistol-row"}
    assert cited(resolve("convert-army", COC, unit)) >= expected


def test_an_army_too_long_for_a_sheet_is_refused():
    with pytest.raises(Malformed, match="room for 1,000"):
        convert(weapons=[{"name": "Gun", "type": "Pistol"}] * 1000)


def test_mayhem_converts_nothing():
    with pytest.raises(NotFound, match="Try coc-40k"):
        resolve("convert-army", MAYHEM, request())


def test_what_a_written_unit_leaves_out_follows_from_its_types_rules_and_stat_lines():
    tank = convert("HEAVY_SUPPORT", unitTypes=["VEHICLE", "TANK"])
    assert (dice(tank), moves(tank)) == ([("JUNIOR_LEADER", 3)], [None, "1D6+1", "2D6+2", "3D6+3"])
    assert moves(convert("HEAVY_SUPPORT", {"superHeavy": True})) == [None, "1D6", "2D6", "3D6"]
    assert moves(convert(unitTypes=["JUMP", "INFANTRY"]))[2] == "2D6+6"
    assert moves(convert(specialRules=["Fleet"])) == moves(convert(movementTypes=["fleet"])) != moves(convert())
    assert convert(statLines=[{"name": "Trooper", "count": 8}])["teams"] == [8]
    assert convert(weapons=[{"name": "Gun", "type": "Heavy1"}])["weapons"][0]["category"] == "heavy"


def test_a_unit_with_no_models_says_so_and_can_be_given_some():
    trail = resolve("convert-army", COC, request(models=0))["trail"]
    assert "It has no models, so no die activates it." in [step["text"] for step in trail]
    converted = convert("TROOPS", {"models": 10}, models=0)
    assert (converted["kind"], converted["teams"]) == ("SQUAD", [10])


def test_a_vehicles_moves_cite_the_rates_that_give_their_dice():
    rules = {step["rule"] for step in resolve("convert-army", COC, request(vehicle=TANK))["trail"]}
    assert {"coc/move-and-fire", "coc/normal-move", "coc/at-the-double", "coc/adding-command-dice"} <= rules
