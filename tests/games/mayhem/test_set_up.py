from tests.support import MAYHEM, cited, outcome, resolve, violation


def steps(request):
    return [(step["step"], step["stratagem"]) for step in outcome("set-up", MAYHEM, request)["steps"]]


def test_stratagems_are_set_up_before_the_mission():
    request = {"stratagems": ["demolition", "recon"], "opponentStratagems": ["razor-wire", "escalation"]}
    assert steps(request)[:4] == [
        ("NOTE_SECRET", "demolition"),
        ("PLACE_MARKERS", "razor-wire"),
        ("USE_STRATAGEM", "escalation"),
        ("MISSION_SET_UP", None),
    ]


def test_an_attacker_and_a_defender_neither_dice_off_nor_seize():
    left_out = set(steps({})) - set(steps({"attackerAndDefender": True}))
    assert left_out == {("DICE_OFF", None), ("SEIZE", None)}


def test_a_stratagem_has_one_owner():
    request = {"stratagems": ["recon"], "opponentStratagems": ["Recon"]}
    assert violation("set-up", MAYHEM, request) == ("stratagem-list", "ALREADY_SOLD", "/input/opponentStratagems/0")


def test_escalation_leaves_jump_infantry_on_the_table():
    units = [
        {"name": "Raptors", "movementTypes": ["jump-unit"]},
        {"name": "Prince", "movementTypes": ["monstrous-creature"]},
    ]
    assert outcome("set-up", MAYHEM, {"opponentStratagems": ["escalation"], "units": units})["inReserve"] == ["Prince"]


def test_the_ruling_on_an_attack_is_not_read_out_before_the_game():
    assert cited(resolve("set-up", MAYHEM, {"stratagems": ["demolition"]})) == {"set-up-order", "demolition"}
