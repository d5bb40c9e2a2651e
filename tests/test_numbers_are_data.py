"""The numbers in the records are the ones that are played, and the records' own examples hold them."""

import re
from dataclasses import replace
from itertools import chain, pairwise

import pytest

from tests.support import referee
from umpire.authoring.play_changes import play_changes
from umpire.rulebook.prose import without_prose
from umpire.wire.errors import Malformed

DICE = re.compile(r"\d*D\d+.*")


def altered(value, rules):
    """Copies of a record's JSON, each with one number or one roll changed. `rules` is that JSON less its prose."""
    if isinstance(rules, dict):
        # A trigger from a face of 1 is for any roll, and no 1 succeeds.
        fixed = {"name", "aliases", "by", "result", "parameter"} | ({"face"} if rules.get("face") == 1 else set())
        for key in sorted(rules.keys() - fixed):
            yield from (value | {key: each} for each in altered(value[key], rules[key]))
    elif isinstance(rules, list):
        for index, item in enumerate(rules):
            yield from ([*value[:index], each, *value[index + 1 :]] for each in altered(value[index], item))
    elif type(value) is int:
        yield from (value + 1, value - 1, value * 2, value // 2)
    elif isinstance(value, str) and DICE.fullmatch(value):
        yield from (f"{value}+1", f"{value}+D6")


def renumbered(written):
    """A table with the numbers of two rows exchanged. In a table of steps, only their order counts."""
    rows = written.get("rows", ())
    for index, (first, second) in enumerate(pairwise(rows)):
        exchanged = [first | {"result": second["result"]}, second | {"result": first["result"]}]
        yield written | {"rows": [*rows[:index], *exchanged, *rows[index + 2 :]]}


def alterations(record):
    if getattr(record, "parameter", None) and record.parameter.required:
        return  # Its number comes with the request.
    written = record.model_dump(mode="json", exclude_defaults=True)
    for each in chain(altered(written, without_prose(written)), renumbered(written)):
        try:
            yield type(record).read(each)
        except Malformed:
            continue


def played_records():
    """Each record that has numbers and is not left to the players, with the rulesets that list examples of it."""
    found = {}
    for ruleset in referee().library.rulesets:
        for record in ruleset.records.values():
            found.setdefault((record.ref, ruleset.version), []).append((ruleset, record))
    return [
        pytest.param([each for each in listings if each[1].examples], id=f"{ref}@{version}")
        for (ref, version), listings in found.items()
        if not listings[0][1].unplayed and any(alterations(listings[0][1]))
    ]


def changes_an_example(ruleset, record):
    bare = {id: each.model_copy(update={"examples": ()}) for id, each in ruleset.records.items()}
    before = replace(ruleset, records=bare | {record.id: record})
    for other in alterations(record):
        after = replace(ruleset, records=bare | {record.id: other}, shipped=False)
        for change in play_changes(referee(), before, after):
            # A number that only makes the ruleset unplayable has not been shown to be played.
            if change.odds or any(each.after != "REFUSED" for each in change.outcomes):
                return True
    return False


@pytest.mark.parametrize("listings", played_records())
def test_changing_a_number_of_a_record_changes_the_outcome_or_the_odds_of_one_of_its_examples(listings):
    assert any(changes_an_example(ruleset, record) for ruleset, record in listings)
