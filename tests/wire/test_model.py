from enum import auto
from typing import Annotated

import pytest
from pydantic import Field

from umpire.wire.errors import Malformed
from umpire.wire.model import Code, Inches, Model


class Rate(Code):
    TACTICAL = auto()
    AT_THE_DOUBLE = auto()


class Unit(Model):
    ballistic_skill: int
    rate: Rate = Rate.TACTICAL
    distance: Inches = 0


class Force(Model):
    units: Annotated[tuple[Unit, ...], Field(min_length=1)]


def refusal(unit):
    with pytest.raises(Malformed) as caught:
        Force.read({"units": [unit]}, at="/input")
    return caught.value.errors[0]


def test_a_whole_number_may_be_written_with_a_point():
    unit = Unit.read({"ballisticSkill": 4.0, "distance": 12.0, "rate": "TACTICAL"})
    assert repr(unit.as_json(defaults=False)) == "{'ballisticSkill': 4, 'distance': 12}"


@pytest.mark.parametrize("skill", ["4", True, 4.5, None])
def test_nothing_else_is_a_whole_number(skill):
    error = refusal({"ballisticSkill": skill})
    assert (error.pointer, error.code) == ("/input/units/0/ballisticSkill", "WRONG_TYPE")


@pytest.mark.parametrize("name", ["balisticSkill", "ballistic_skill"])
def test_a_misspelt_field_gets_a_suggestion(name):
    error = refusal({name: 4})
    assert (error.pointer, error.code) == (f"/input/units/0/{name}", "UNKNOWN_FIELD")
    assert error.detail.endswith('Did you mean "ballisticSkill"?')


def test_a_misspelt_value_gets_a_suggestion():
    assert refusal({"ballisticSkill": 4, "rate": "at the double"}).detail.endswith('Did you mean "AT_THE_DOUBLE"?')


@pytest.mark.parametrize(("units", "pointers"), [([{}], ["/units/0/ballisticSkill"]), ([], ["/units"])])
def test_a_list_is_too_short_only_if_too_few_were_sent(units, pointers):
    with pytest.raises(Malformed) as caught:
        Force.read({"units": units})
    assert [error.pointer for error in caught.value.errors] == pointers
