import json
import subprocess
import sys

import pytest

from tests.serving import environment
from umpire import Malformed, Status, Umpire


@pytest.fixture(scope="module")
def umpire():
    return Umpire()


def test_a_resolution_verifies_as_a_model_as_json_and_as_text(umpire):
    resolution = umpire.resolve("game-length", "mayhem-40k", {"turn": 5}, faces=[2])
    assert (resolution.status, resolution.outcome) == (Status.RESOLVED, {"continues": False, "needed": 3})
    receipt = resolution.as_json()
    for form in (
        resolution,
        receipt,
        receipt | {"format": 1.0},
        json.dumps(receipt),
        json.dumps(receipt).encode("utf-16"),
    ):
        assert umpire.verify(form).valid


def test_a_paused_resolution_is_a_receipt_too(umpire):
    input = {"turn": 5, "ask": True, "stratagems": ["protracted-engagement"]}
    assert umpire.verify(umpire.resolve("game-length", "mayhem-40k", input, faces=[2])).valid


def test_bad_input_names_its_field(umpire):
    with pytest.raises(Malformed) as refusal:
        umpire.odds("game-length", "mayhem-40k", {"turn": "5"})
    assert refusal.value.errors[0].pointer == "/input/turn"


def test_neither_the_web_stack_nor_a_database_is_imported():
    program = (
        "import sys, umpire; umpire.Umpire().resolve('roll', 'coc-40k', {'expression': 'd6'}); print(*sys.modules)"
    )
    modules = subprocess.check_output([sys.executable, "-c", program], env=environment(), text=True).split()
    assert {"starlette", "strawberry", "graphql", "uvicorn", "sqlalchemy", "typer"}.isdisjoint(modules)


def test_a_record_is_found_as_the_named_ruleset_has_it(umpire):
    assert umpire.record("wh40k-5e/fall-back").as_json()["rolls"]["distance"] == "2D6"
    assert umpire.record("wh40k-5e/fall-back", "coc-40k").as_json()["rolls"]["distance"] == "2D6+6"
