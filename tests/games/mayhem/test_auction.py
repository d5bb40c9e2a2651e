from random import Random

import pytest

from tests.games.mayhem.house import house, stratagem
from tests.support import MAYHEM, cited, odds, outcome, resolve, violation, walked_odds
from umpire.wire.errors import Malformed


def nominate(player, stratagem):
    return {"player": player, "type": "NOMINATE", "stratagem": stratagem}


def raise_to(player, amount):
    return {"player": player, "type": "RAISE", "amount": amount}


def give_up(player):
    return {"player": player, "type": "PASS"}


def auction(*actions, john=750, kyle=650):
    players = [{"name": "John", "pool": john}, {"name": "Kyle", "pool": kyle}]
    return {"players": players, "firstNominator": "John", "actions": list(actions)}


OPENED = [nominate("John", "Fortification")]
TWO_LOTS = [*OPENED, raise_to("Kyle", 400), give_up("John"), nominate("Kyle", "Night Fight"), raise_to("John", 251)]
WHOLE = [*TWO_LOTS, nominate("John", "recon"), nominate("Kyle", "Dangerous Weather")]


def test_the_sources_auction_ends_as_printed_with_a_listed_third_lot():
    result = outcome("bid", MAYHEM, auction(*WHOLE))
    assert (result["complete"], result["lot"], result["next"], len(result["unsold"])) == (True, None, None, 32)
    assert result["players"] == [
        {"name": "John", "pool": 249, "stratagems": ["night-fight", "recon"]},
        {"name": "Kyle", "pool": 0, "stratagems": ["fortifications", "dangerous-weather"]},
    ]


@pytest.mark.parametrize(
    ("before", "action", "rule", "code"),
    [
        (TWO_LOTS, nominate("John", "infiltrate"), "no-infiltrate-stratagem", "NOT_ON_THE_LIST"),
        (TWO_LOTS, nominate("John", "FORTIFICATIONS"), "stratagem-list", "ALREADY_SOLD"),
        ([], nominate("Kyle", "recon"), "next-nominator", "OUT_OF_TURN"),
        ([], give_up("John"), "next-nominator", "NO_OPEN_LOT"),
        ([], raise_to("John", 300), "next-nominator", "NO_OPEN_LOT"),
        ([], nominate("John", "recon") | {"amount": 300}, "opening-bid", "WRONG_OPENING_BID"),
        (OPENED, raise_to("John", 300), "auction", "OUT_OF_TURN"),
        (OPENED, raise_to("Kyle", 250), "opening-bid", "BID_TOO_LOW"),
        (OPENED, raise_to("Kyle", 651), "opening-bid", "BID_ABOVE_POOL"),
        (OPENED, nominate("Kyle", "recon"), "auction", "LOT_STILL_OPEN"),
        (OPENED, raise_to("Kyle", 300) | {"stratagem": "recon"}, "auction", "LOT_STILL_OPEN"),
        (WHOLE, nominate("John", "ambush"), "next-nominator", "AUCTION_OVER"),
    ],
)
def test_a_forbidden_action_is_pointed_at_with_its_rule(before, action, rule, code):
    assert violation("bid", MAYHEM, auction(*before, action)) == (rule, code, f"/input/actions/{len(before)}")


@pytest.mark.parametrize(
    ("change", "pointer"),
    [
        ({"players": [{"name": "John", "pool": 1}] * 2}, "/input/players/1/name"),
        ({"firstNominator": "Jon"}, "/input/firstNominator"),
        ({"actions": [give_up("Paul")]}, "/input/actions/0/player"),
        ({"actions": [{"player": "John", "type": "NOMINATE"}]}, "/input/actions/0/stratagem"),
        ({"actions": [{"player": "John", "type": "RAISE"}]}, "/input/actions/0/amount"),
    ],
)
def test_an_auction_that_makes_no_sense_is_malformed(change, pointer):
    with pytest.raises(Malformed) as refusal:
        resolve("bid", MAYHEM, auction() | change)
    assert refusal.value.errors[0].pointer == pointer


@pytest.mark.parametrize("seed", range(12))
def test_offered_actions_are_legal_and_end_the_auction_with_the_books_balanced(seed):
    random = Random(seed)
    pools = {name: random.choice([0, 249, 250, 251, 500, 1000, 1750]) for name in ("John", "Kyle")}
    actions = []
    while offer := (state := outcome("bid", MAYHEM, auction(*actions, john=pools["John"], kyle=pools["Kyle"])))["next"]:
        assert len(actions) < 100
        player, low, high = offer["player"], offer["minBid"], offer["maxBid"]
        choices = {
            "NOMINATE": nominate(player, random.choice(state["unsold"])),
            "RAISE": raise_to(player, random.choice([low, high, random.randint(low, high)])),
            "PASS": give_up(player),
        }
        actions.append(choices[random.choice(offer["actions"])])
    sold = [id for player in state["players"] for id in player["stratagems"]]
    assert len(set(sold + state["unsold"])) == len(sold + state["unsold"]) == 36
    for player in state["players"]:
        assert 0 <= player["pool"] < 250
        assert pools[player["name"]] - player["pool"] >= 250 * len(player["stratagems"])


def test_the_auction_ends_when_everything_is_sold():
    everything = [nominate("John", id) for id in outcome("bid", MAYHEM, auction())["unsold"]]
    result = outcome("bid", MAYHEM, auction(*everything, john=10_000, kyle=0))
    assert (result["complete"], result["players"][0]["pool"]) == (True, 1000)


def test_a_house_rule_moves_the_floor_with_one_number(tmp_path):
    club = house(tmp_path, patches=[{"id": "opening-bid", "numbers": {"amount": 200}}])
    receipt = club("bid", auction(nominate("John", "recon"), john=400, kyle=200))
    assert receipt["outcome"]["next"] == {"player": "John", "actions": ["NOMINATE"], "minBid": 200, "maxBid": 200}
    assert "club/opening-bid" in {step["rule"] for step in receipt["trail"]}
    assert not any("250" in step["text"] for step in receipt["trail"])


def test_a_house_rule_lets_a_lot_open_higher_and_has_the_outbid_player_pass(tmp_path):
    patches = [
        {"id": "opening-bid", "switches": {"mayOpenHigher": True}},
        {"id": "forced-close", "switches": {"closesAtOnce": False}},
    ]
    club = house(tmp_path, patches=patches)
    assert club("bid", auction())["outcome"]["next"]["maxBid"] == 750
    result = club("bid", auction(nominate("John", "recon") | {"amount": 700}))["outcome"]
    assert (result["lot"]["amount"], result["next"]["actions"]) == (700, ["PASS"])


def test_a_house_stratagem_is_sold_like_any_other(tmp_path):
    club = house(
        tmp_path, stratagems=[stratagem("forced-march", {"type": "MODIFY", "value": "RESERVES_ROLL", "add": 2})]
    )
    result = club("bid", auction(nominate("John", "forced-march"), give_up("Kyle")))["outcome"]
    assert result["players"][0] == {"name": "John", "pool": 500, "stratagems": ["forced-march"]}


def test_the_floor_is_cited_before_anything_is_nominated():
    assert "opening-bid" in cited(resolve("bid", MAYHEM, auction()))


def test_the_odds_of_an_auction_under_way_take_the_dice_off_as_it_went():
    request = auction(*WHOLE)
    assert odds("bid", MAYHEM, request) == walked_odds("bid", MAYHEM, request) == {"complete": {1: 1}}
    assert odds("bid", MAYHEM, request | {"firstNominator": None}) == {"complete": {1: 1}}


def resumed(lot, *actions):
    players = [{"name": "John", "pool": 750}, {"name": "Kyle", "pool": 400, "stratagems": ["recon"]}]
    return {"players": players, "lot": lot, "actions": list(actions)}


def test_an_auction_goes_on_from_its_open_lot():
    request = resumed({"stratagem": "ambush", "amount": 300, "leader": "John"}, {"player": "Kyle", "type": "PASS"})
    standing = outcome("bid", MAYHEM, request)
    assert [(each["pool"], each["stratagems"]) for each in standing["players"]] == [(450, ["ambush"]), (400, ["recon"])]
    assert not {"ambush", "recon"} & set(standing["unsold"])


@pytest.mark.parametrize(
    ("stratagem", "amount", "code"),
    [("recon", 300, "ALREADY_SOLD"), ("ambush", 249, "BID_TOO_LOW"), ("ambush", 751, "BID_ABOVE_POOL")],
)
def test_an_auction_cannot_go_on_from_a_lot_that_could_not_have_been_opened(stratagem, amount, code):
    assert violation("bid", MAYHEM, resumed({"stratagem": stratagem, "amount": amount, "leader": "John"}))[1] == code
