"""A version that states only its changes."""

import json
from unittest.mock import patch

import pytest

from tests.rulebook.house import RULE, write
from tests.support import referee
from umpire.rulebook import loader
from umpire.rulebook.loader import read_rulesets

EXAMPLE = {"operation": "roll", "input": {"expression": "1"}}


def version(folder, id, number, extends=(), revises=None, **records):
    manifest = write(folder, id, number, extends, **records) / "ruleset.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"revises": revises}))


def minutes(number):
    return {"id": "tea-break", "numbers": {"minutes": number}}


def test_a_bases_new_version_lies_below_the_first_version_of_what_extends_it(tmp_path):
    version(tmp_path, "base", "1.0.0", rules=[RULE])
    version(tmp_path, "base", "1.1.0", revises="1.0.0", patches=[minutes(20)], rules=[RULE | {"id": "lunch"}])
    version(tmp_path, "club", "1.0.0", ["base@1.0.0"], patches=[minutes(5)])
    version(tmp_path, "club", "1.1.0", ["base@1.1.0"], revises="1.0.0")
    version(tmp_path, "cup", "1.0.0", ["club@1.0.0", "base@1.1.0"])
    library = read_rulesets([tmp_path]).library()
    names = ("base@1.0.0", "base", "club@1.0.0", "club", "cup")
    assert [library.ruleset(name).rule("tea-break").number("minutes") for name in names] == [10, 20, 5, 5, 5]
    assert ["lunch" in library.ruleset(name) for name in names] == [False, True, False, True, True]
    assert library.ruleset("club").lineage == ("base", "club")
    assert library.versions("club") == ["1.0.0", "1.1.0"]


@pytest.mark.parametrize(("revises", "code"), [("0.9.0", "UNKNOWN_BASE"), ("1.1.0", "EXTENDS_CYCLE")])
def test_the_version_that_is_revised_has_to_be_another_that_is_loaded(tmp_path, revises, code):
    version(tmp_path, "club", "1.1.0", revises=revises)
    assert [(fault.code, fault.place.pointer) for fault in read_rulesets([tmp_path]).faults] == [(code, "/revises")]


def test_a_new_version_has_to_name_its_bases_again(tmp_path):
    manifest = {"id": "club", "version": "1.1.0", "name": "Club", "summary": "Ours.", "revises": "1.0.0"}
    write(tmp_path)
    write(tmp_path, version="1.1.0", files={"ruleset.json": manifest})
    [fault] = read_rulesets([tmp_path]).faults
    assert (fault.code, '["mayhem-40k@1.0.0"]' in fault.suggestion) == ("MISSING_FIELD", True)


@pytest.fixture
def shipped(tmp_path):
    """Ships a base and a game in a second version with the given patch, and gives the record as each version has it."""

    def ship(change):
        source = {"origin": "BASE_GAME", "confirmed": False, "document": "The book", "section": "Tea"}
        version(tmp_path, "base", "1.0.0", rules=[RULE | {"provenance": source, "examples": [EXAMPLE]}])
        version(tmp_path, "game", "1.0.0", ["base@1.0.0"])
        version(tmp_path, "game", "1.1.0", ["base@1.0.0"], revises="1.0.0", patches=[{"id": "tea-break"} | change])
        uncached = {name: getattr(loader, name).__wrapped__ for name in ("_shipped_layers", "_shipped_stacks")}
        with patch.multiple(loader, DATA=tmp_path, _shipped_ruleset=loader._shipped_ruleset.__wrapped__, **uncached):
            library = read_rulesets([]).library()
            return [library.ruleset(name).rule("tea-break") for name in ("game@1.0.0", "game")]

    return ship


def test_a_shipped_patch_keeps_the_words_the_source_and_the_examples(shipped):
    old, new = shipped({"switches": {"biscuits": True}, "provenance": {"confirmed": True}})
    assert (old.switches, new.switches, new.numbers) == ({}, {"biscuits": True}, {"minutes": 10})
    assert (new.ref, new.summary, new.examples) == ("game/tea-break", old.summary, old.examples)
    assert (new.provenance.document, new.provenance.confirmed) == ("The book", True)


@pytest.mark.parametrize(("field", "count"), [("examples", 1), ("moreExamples", 2)])
def test_a_patch_of_examples_alone_leaves_the_ref(shipped, field, count):
    _, new = shipped({field: [EXAMPLE | {"input": {"expression": "2"}}]})
    assert (new.ref, len(new.examples), new.examples[-1].input) == ("base/tea-break", count, {"expression": "2"})


def test_an_older_version_is_built_only_when_it_is_asked_for():
    with patch.object(loader, "_shipped_ruleset", side_effect=loader._shipped_ruleset) as build:
        library = read_rulesets([]).library()
    newest = {each.pinned for each in referee().library.newest.values()}
    assert {each.pinned for each in library.newest.values()} == newest
    assert {each.args[0].pinned for each in build.call_args_list} == newest
    assert library.ruleset("coc@1.0.0") is library.ruleset("COC@1.0.0")
    assert build.call_count == len(newest) + 1
