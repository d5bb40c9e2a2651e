"""The examples of "Adding an action to a match" work as the page shows them, with no other file changed."""

import inspect
import re
import sys
from dataclasses import replace
from typing import Any, get_type_hints

import pytest

from tests.matches import test_guided_mayhem
from tests.matches.company import with_companies
from tests.matches.playing import ANN
from tests.matches.test_guided_mayhem import begin, end_phases
from tests.support import ROOT, referee
from umpire.engine.referee import Referee
from umpire.games.mayhem import match as package
from umpire.games.mayhem.game import MAYHEM
from umpire.games.mayhem.match.rules import Mayhem

SECTION = (ROOT / "docs/architecture.md").read_text(encoding="utf-8").partition("### Adding an action to a match")[2]
HOLD_FIRE, ITS_TEST, BREATHER = re.findall(r"^```python\n(.*?)^```$", SECTION.partition("\n## ")[0], re.M | re.S)
RULES = None


@pytest.fixture
def match(tmp_path, monkeypatch):
    """A guided match of a Mayhem 40k whose folder has two more modules."""
    modules = {"hold_fire": HOLD_FIRE, "breather": BREATHER}
    for name, source in modules.items():
        (tmp_path / f"{name}.py").write_text(source, encoding="utf-8")
    monkeypatch.setattr(package, "__path__", [*package.__path__, str(tmp_path)])
    monkeypatch.setitem(globals(), "RULES", Mayhem())
    games = [replace(game, match=f"{__name__}:RULES") if game is MAYHEM else game for game in referee().games]
    match = with_companies(guided=True, points=500, judge=Referee(referee().library, games))
    yield match
    assert match.verifies()
    for name in modules:
        del sys.modules[f"{package.__name__}.{name}"]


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


def test_every_move_takes_the_outcome_of_its_own_operation():
    moves = [move for game in referee().games for move in game.match_rules.moves if move.operation]
    assert moves
    for move in moves:
        methods = (each for cls in type(move).__mro__[:-1] for each in vars(cls).values() if inspect.isfunction(each))
        for method in methods:
            taken = get_type_hints(method).get("outcome", Any)
            assert taken is Any or issubclass(move.operation.outcome, taken), method
