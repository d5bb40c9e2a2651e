from collections import Counter
from fractions import Fraction
from itertools import combinations, combinations_with_replacement

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support import COC, cited, odds, outcome, referee, resolve, violation, walked_odds
from umpire.games.coc.command_dice import activating_dice, vehicle_rank
from umpire.games.wh40k.rank import Rank

KINDS = {1: "TEAM", 2: "SQUAD", 3: "JUNIOR_LEADER", 4: "SENIOR_LEADER"}
ROLL = [1, 2, 3, 4, 5]

faces = st.integers(1, 6)
rolls = st.lists(faces, min_size=1, max_size=8)


def order(unit, dice, *actions, kind=None, **more):
    deeds = [{"type": action} if isinstance(action, str) else action for action in actions]
    return {"unit": unit, "kind": kind or KINDS[sum(dice)], "dice": list(dice), "actions": deeds, **more}


def phase(roll, *orders):
    return resolve("activation", COC, {"commandDice": len(roll), "orders": list(orders)}, roll)


def test_the_options_of_every_roll_of_five_dice_are_those_of_a_brute_force():
    for roll in combinations_with_replacement(range(1, 7), 5):
        subsets = {dice for size in range(1, 6) for dice in combinations(roll, size) if sum(dice) <= 4}
        offered = [(option["kind"], tuple(option["dice"])) for option in phase(roll)["outcome"]["options"]]
        assert sorted(offered) == sorted((KINDS[sum(dice)], dice) for dice in subsets)


@given(rolls)
def test_every_option_that_is_offered_is_legal_and_leaves_the_options_as_they_were(roll):
    options = phase(roll)["outcome"]["options"]
    for option in options:
        assert phase(roll, {"unit": "First", **option})["outcome"]["options"] == options


@given(rolls, st.lists(st.sampled_from([(1,), (2,), (3,), (4,), (1, 1), (2, 1), (1, 3), (2, 2)]), max_size=3))
def test_orders_are_legal_just_when_they_spend_no_die_twice(roll, spends):
    receipt = phase(roll, *(order(f"Unit {index}", dice) for index, dice in enumerate(spends)))
    spent = Counter(face for dice in spends for face in dice)
    assert (receipt["status"] == "RESOLVED") == (spent <= Counter(roll))
    if receipt["outcome"]:
        assert receipt["outcome"]["unusedDice"] == sorted(
            face for face in (Counter(roll) - spent).elements() if face < 5
        )


@pytest.mark.parametrize(
    ("second", "code", "path"),
    [
        (order("Second", [2]), "DIE_SPENT", ""),
        (order("Second", [1, 1]), "DIE_NOT_ROLLED", ""),
        (order("Second", [4], kind="SQUAD"), "WRONG_DICE", ""),
        (order("Second", [5], kind="SENIOR_LEADER"), "WRONG_DICE", ""),
        (order("Second", [], kind="TEAM"), "WRONG_DICE", ""),
        (order(" first  SQUAD", [1]), "ALREADY_ACTIVATED", ""),
        (order("Lord", [4], {"type": "COMMAND", "target": "First squad"}), "ALREADY_ACTIVATED", "/actions/0"),
        (order("Second", [1], "REMOVE_SHOCK"), "NOT_A_LEADER", ""),
        (order("Lord", [4], "ARMY_ABILITY", "ARMY_ABILITY"), "TOO_MANY_ACTIONS", ""),
        (order("Lord", [4], {"type": "UNPIN", "distance": 9.5}), "OUT_OF_COMMAND_RANGE", "/actions/0"),
        (order("Lord", [4], "RALLY", {"type": "COMMAND", "target": "Mob", "broken": True}), "BROKEN", "/actions/1"),
        (order("Nob", [3], broken=True), "BROKEN", ""),
        (order("Nob", [3], "RALLY", "COMMAND", broken=True), "BROKEN", ""),
        (order("Nob", [3], {"type": "UNPIN", "otherUnit": True}), "NOT_HIS_UNIT", "/actions/0"),
        (order("Trukk", [1], vehicle=True), "WRONG_KIND", ""),
    ],
)
def test_a_refusal_points_at_the_order_at_fault(second, code, path):
    refused = violation("activation", COC, {"orders": [order("First squad", [2]), second]}, ROLL)
    assert refused[1:] == (code, "/input/orders/1" + path)


def test_an_order_that_no_roll_could_allow_is_refused_before_a_die_is_drawn():
    receipt = resolve("activation", COC, {"orders": [order("First", [3], kind="TEAM")]}, seed="any")
    assert (receipt["status"], receipt["dice"]["faces"]) == ("ILLEGAL", [])


def test_a_broken_squads_leader_can_rally_it():
    [due] = phase(ROLL, order("Mob", [3], "RALLY", broken=True))["outcome"]["due"]
    assert (due["operation"], due["input"]) == ("leadership", {"test": "RALLY"})


def test_a_junior_leader_can_command_his_own_squad():
    assert phase(ROLL, order("Mob", [3], {"type": "COMMAND", "target": "Mob"}))["outcome"]["commanded"] == []


def test_two_leaders_work_on_one_unit_adds_up():
    lord = order("Lord", [4], {"type": "REMOVE_SHOCK", "target": "mob"}, {"type": "UNPIN", "target": "Mob"})
    rallied = phase(ROLL, order("Mob", [3], "REMOVE_SHOCK", "REMOVE_SHOCK"), lord)["outcome"]["rallied"]
    assert rallied == [{"unit": "Mob", "shockRemoved": 3, "unpinned": True}]


def test_four_sixes_and_a_sixth_pip_give_two_dice_an_event_and_the_turns_end():
    result = outcome("activation", COC, {"pips": 5}, [6, 6, 5, 6, 6])
    assert (result["pips"], result["chainOfCommandDiceGained"]) == (0, 2)
    assert [due["operation"] for due in result["due"]] == ["random-event", "turn-end"]


def test_the_odds_are_those_of_the_dice():
    request = {"pips": 4}
    assert odds("activation", COC, request) == walked_odds("activation", COC, request, ordered=False)


def test_eight_dice_keep_the_phase_unless_they_show_fewer_than_two_sixes():
    keeps = odds("activation", COC, {"commandDice": 8, "orders": [order("Lord", [4])]})["keepsPhase"]
    assert keeps[0] == Fraction(5**8 + 8 * 5**7, 6**8)


def test_a_reference_sheet_can_list_the_dice_that_activate_a_kind():
    ruleset = referee().library.ruleset(COC)
    assert activating_dice(ruleset, Rank.SENIOR_LEADER) == [(4,), (1, 3), (2, 2), (1, 1, 2), (1, 1, 1, 1)]
    assert activating_dice(ruleset, vehicle_rank(ruleset)) == [(3,), (1, 2), (1, 1, 1)]


def test_five_command_dice_are_the_default_and_so_are_left_out_of_the_receipt():
    assert resolve("activation", COC, {"commandDice": 5, "pips": 0}, ROLL)["input"] == {}


def test_the_trail_says_what_the_low_dice_can_activate():
    assert phase([1, 3, 5, 5, 6])["trail"][-1]["values"] == {"kinds": ["TEAM", "JUNIOR_LEADER", "SENIOR_LEADER"]}


@pytest.mark.parametrize(("action", "ruling"), [("UNPIN", "pinned-threshold"), ("REMOVE_SHOCK", "shock-per-unit")])
def test_a_rally_cites_the_ruling_that_says_what_it_does(action, ruling):
    assert ruling in cited(phase(ROLL, order("Mob", [3], action)))


@pytest.mark.parametrize("action", ["OWN_ABILITY", "PSYCHIC_POWER"])
def test_a_unit_with_no_leader_has_one_action_of_its_own(action):
    request = {"orders": [order("Riptide", [1], action)]}
    assert "leaderless-actions" in cited(resolve("activation", COC, request, [1, 5, 5, 5, 5]))
    assert violation("activation", f"{COC}@1.0.0", request)[1] == "NOT_A_LEADER"
    assert violation("activation", COC, {"orders": [order("Riptide", [1], action, action)]})[1] == "TOO_MANY_ACTIONS"
