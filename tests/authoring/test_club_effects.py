"""A club's own stratagems and special rules pass lint, and are played. The chances are worked from the rules."""

from fractions import Fraction
from math import prod

import pytest

from tests.rulebook.house import STRATAGEM, write
from tests.support import ROOT
from umpire.engine.loading import check
from umpire.games import games
from umpire.games.rule_reading import Coverage, coverage
from umpire.rulebook.loader import read_rulesets
from umpire.wire.errors import Malformed

ASH_WASTES = ROOT / "examples/house-rules/ash-wastes"

# It hits on 3+, wounds on 4+ and is saved on 3+.
GUN = {"type": "Assault 1", "range": 24, "strength": 4}
SHOT = {"firer": {"ballisticSkill": 4}, "weapons": [GUN], "distance": 12, "target": {"toughness": 4, "save": 3}}
# It glances on a 4 and penetrates on 5+. A 5+ on the damage table destroys, and a glancing hit has -2 there.
AT_A_TANK = {"weapons": [GUN | {"strength": 6, "ap": 4}], "target": {"armour": 10}}


def modify(value, *conditions, **how):
    return {"type": "MODIFY", "units": "BOTH", "value": value, "conditions": conditions, **how}


def reroll(throw, **how):
    return {"type": "REROLL", "units": "BOTH", "throw": throw, **how}


def either(first, second):
    return [modify("STRENGTH", first, add=1), modify("STRENGTH", second, add=1)]


# By id: the effects, what differs from SHOT, a measure, and the three chances that make up its chance of being 1.
STRATAGEMS = {
    "tougher": ([modify("TOUGHNESS", add=1)], {}, "unsavedWounds", "2/3 1/3 1/3"),
    "warded": ([modify("INVULNERABLE_SAVE", set=5)], {"weapons": [GUN | {"ap": 3}]}, "unsavedWounds", "2/3 1/2 2/3"),
    "keener": ([modify("TO_WOUND_ROLL", add=1)], {}, "unsavedWounds", "2/3 2/3 1/3"),
    "further": ([modify("RANGE", add=6)], {"distance": 30}, "unsavedWounds", "2/3 1/2 1/3"),
    "wrecking": ([modify("DAMAGE_ROLL", add=1)], AT_A_TANK, "destroyed", "2/3 1/2 7/18"),
    "surging": ([modify("STRENGTH", roll="D3")], {}, "unsavedWounds", "2/3 7/9 1/3"),
    "blessed": ([reroll("ARMOUR_SAVE")], {}, "unsavedWounds", "2/3 1/2 1/9"),
    "probing": ([reroll("PENETRATION")], AT_A_TANK, "penetratingHits", "2/3 1/3 3/2"),
    "steady": ([reroll("TO_HIT", faces=[1])], {}, "unsavedWounds", "7/9 1/2 1/3"),
    "troops-or-not": (
        either({"fact": "TROOPS"}, {"fact": "TROOPS", "holds": False}),
        {},
        "unsavedWounds",
        "2/3 2/3 1/3",
    ),
    "early-or-late": (
        either({"fact": "TURN", "atMost": 2}, {"fact": "TURN", "atLeast": 3}),
        {},
        "unsavedWounds",
        "2/3 2/3 1/3",
    ),
}


@pytest.fixture(scope="module")
def club(tmp_path_factory):
    stratagems = [
        STRATAGEM | {"id": id, "name": id, "phase": "SHOOTING", "effects": effects}
        for id, (effects, *_) in STRATAGEMS.items()
    ]
    folder = write(tmp_path_factory.mktemp("club"), extends=["mayhem-40k@1.1.0"], stratagems=stratagems)
    referee, faults = check(games(), read_rulesets([folder, ASH_WASTES]))
    assert [str(fault) for fault in faults] == []
    return referee


def chance_of_one(referee, ruleset, input, measure):
    odds = referee.odds("shooting", {"ruleset": ruleset, "input": input})
    assert odds["notApplied"] == []
    [found] = [each for each in odds["measures"] if each["name"] == measure]
    return sum(Fraction(each["fraction"]) for each in found["chances"] if each["value"] == 1)


@pytest.mark.parametrize("id", STRATAGEMS)
def test_a_club_can_write_an_ordinary_stratagem(club, id):
    _, changes, measure, chances = STRATAGEMS[id]
    input = SHOT | changes | {"stratagems": [id]}
    assert chance_of_one(club, "club", input, measure) == prod(map(Fraction, chances.split()))


@pytest.mark.parametrize(("rule", "unsaved"), [("Caustic", "5/18"), ("Caustic (5+)", "7/18"), ("caustic 2+", "5/6")])
def test_a_clubs_rule_takes_its_number_from_its_brackets(club, rule, unsaved):
    input = SHOT | {"weapons": [GUN | {"type": f"Assault 1, {rule}"}]}
    assert chance_of_one(club, "ash-wastes", input, "unsavedWounds") == Fraction(2, 3) * Fraction(unsaved)


def test_a_bad_number_for_a_clubs_rule_is_refused_by_name(club):
    with pytest.raises(Malformed, match=r"Caustic takes a roll from 2\+ to 6\+"):
        chance_of_one(club, "ash-wastes", SHOT | {"weapons": [GUN | {"type": "Assault 1, Caustic (9+)"}]}, "hits")


def test_a_clubs_rules_are_played_or_reminders(club):
    records = club.library.ruleset("ash-wastes").records
    assert [coverage(records[id]) for id in ("slag-hide", "dune-stalkers")] == [Coverage.PLAYED, Coverage.REMINDER]
