import re

import pytest

from tests.support import MAYHEM, ROOT, referee
from umpire.rulebook.stratagems import Stratagem

RULESET = referee().library.ruleset(MAYHEM)
STRATAGEMS = RULESET.all(Stratagem)


def test_no_stratagems_id_appears_in_the_services_python():
    # Spelt as an id, a variable or a constant. A longer word, as in "reconnect" or "night-fighting", is another.
    ids = "|".join(stratagem.id.replace("-", "[-_]") for stratagem in STRATAGEMS)
    pattern = re.compile(rf"(?<![a-z])({ids})(?![a-z])", re.IGNORECASE)
    files = list((ROOT / "service").rglob("*.py"))
    assert files
    assert [(file.name, id) for file in files for id in pattern.findall(file.read_text(encoding="utf-8"))] == []


def test_an_id_is_the_name_in_kebab_case():
    assert [s.id for s in STRATAGEMS] == [re.sub(r"\W", "-", s.name.lower()) for s in STRATAGEMS]


def test_an_interaction_is_named_at_both_ends():
    pairs = {(stratagem.id, other) for stratagem in STRATAGEMS for other in stratagem.interacts_with}
    assert pairs == {(second, first) for first, second in pairs}
    assert {("flank-march", "disrupted-communication"), ("combat-engineers", "barricades")} <= pairs


@pytest.mark.parametrize(
    ("name", "id"),
    [
        ("Fortification", "fortifications"),
        ("command centre", "command-center"),
        ("RAZORWIRE", "razor-wire"),
        ("Snow", "rain-snow"),
    ],
)
def test_a_stratagem_answers_to_its_other_spellings(name, id):
    assert RULESET.named(name, Stratagem).id == id


def test_every_effect_is_read_by_some_operation():
    read = {target for operation in referee().operations.values() for target in operation.reads}
    unread = [s.id for s in STRATAGEMS for e in s.effects if not e.rule and (e.target or e.type) not in read]
    assert unread == []
