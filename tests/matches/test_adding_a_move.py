"""The examples of "Adding an action to a match" work as the page shows them, with no other file changed."""

import inspect
import re
import sys
from dataclasses import replace
from typing import Any, get_type_hints

import pytest

from tests.matches import test_guided_mayhem
from tests.matches.coc_forces import in_battle, phase
from tests.matches.company import with_companies
from tests.matches.playing import ANN
from tests.matches.steps import give
from tests.matches.test_guided_mayhem import begin, end_phases
from tests.support import ROOT, referee
from umpire.engine.referee import Referee
from umpire.games.coc.game import CHAIN_OF_COMMAND
from umpire.games.mayhem.game import MAYHEM
from umpire.matches.schemas import operations

SECTION = (ROOT / "docs/architecture.md").read_text(encoding="utf-8").partition("### Adding an action to a match")[2]
HOLD_FIRE, ITS_TEST, BREATHER = re.findall(r"^```python\n(.*?)^```$", SECTION.partition("\n## ")[0], re.M | re.S)
WAVE = """
from umpire.matches.move import Move

class Wave(Move):
    name = "wave"
    in_any_step = True

    def play(self, action):
        action.text = f"{action.player} waves."
"""
DIG_IN = """
from umpire.games.coc.match.play import InPhase
from umpire.games.roll import roll
from umpire.games.wh40k.match.participants import OwnUnit

class DigIn(InPhase):
    name = "dig-in"
    operation = roll
    input = OwnUnit
    acts = True

    def known(self, seat):
        return {"expression": "D6"}
"""
RULES = None


@pytest.fixture
def with_modules(tmp_path, monkeypatch):
    """Makes a referee for which one game's `match` folder has some more modules."""

    def judge(game, **modules):
        package = sys.modules[type(game.match_rules).__module__.rpartition(".")[0]]
        for name, source in modules.items():
            (tmp_path / f"{name}.py").write_text(source, encoding="utf-8")
        monkeypatch.setattr(package, "__path__", [*package.__path__, str(tmp_path)])
        monkeypatch.setitem(globals(), "RULES", type(game.match_rules)())
        for name in modules:
            del sys.modules[f"{package.__name__}.{name}"]
        games = [replace(each, match=f"{__name__}:RULES") if each is game else each for each in referee().games]
        return Referee(referee().library, games)

    return judge


@pytest.fixture
def match(with_modules):
    judge = with_modules(MAYHEM, hold_fire=HOLD_FIRE, breather=BREATHER, wave=WAVE)
    match = with_companies(guided=True, points=500, judge=judge)
    yield match
    assert match.verifies()


def test_a_plain_move_passes_the_test_on_the_page(match):
    names = dict(vars(test_guided_mayhem))
    exec(ITS_TEST, names)
    names["test_a_unit_that_holds_its_fire_cannot_shoot"](match)


def test_a_move_that_rolls_is_offered_in_its_step_and_made_once(match):
    begin(match)
    assert match.offers(ANN, "breather") == []
    end_phases(match, ANN)
    (offer,) = match.offers(ANN, "breather")
    assert "squad" in offer["fields"][0]["options"]
    assert match.send(ANN, "breather", {"unitId": "squad"}, [4])["text"] == "Ann's Squad takes a breather, and rolls 4."
    assert match.refused(ANN, "breather", {"unitId": "squad"}, [4]) == "ALREADY_ACTED"


def test_a_move_that_declares_no_input_takes_none(match):
    assert match.refused(ANN, "wave", {"at": "Bob"}) == "UNKNOWN_FIELD"
    assert match.send(ANN, "wave")["text"] == "Ann waves."
    assert operations(match.referee, match.ruleset)["wave"]["inputSchema"]["properties"] == {}


def test_a_new_move_of_a_squad_takes_one_of_its_junior_leaders_two_actions(with_modules):
    match = in_battle("squad", judge=with_modules(CHAIN_OF_COMMAND, dig_in=DIG_IN))
    give(match, ANN, unitId="squad", shock=3)
    phase(match, ANN, ("squad", 3))
    match.send(ANN, "dig-in", {"unitId": "squad"}, [4])
    match.send(ANN, "leader-action", {"unitId": "squad", "type": "REMOVE_SHOCK"})
    assert match.refused(ANN, "leader-action", {"unitId": "squad", "type": "REMOVE_SHOCK"}) == "TOO_MANY_ACTIONS"


def test_every_move_takes_the_outcome_of_its_own_operation():
    moves = [move for game in referee().games for move in game.match_rules.moves if move.operation]
    assert moves
    for move in moves:
        methods = (each for cls in type(move).__mro__[:-1] for each in vars(cls).values() if inspect.isfunction(each))
        for method in methods:
            taken = get_type_hints(method).get("outcome", Any)
            assert taken is Any or issubclass(move.operation.outcome, taken), method
