import pytest

from tests.rulebook.house import BASE, RULE, STRATAGEM, harder_game_length, write
from umpire.rulebook.loader import read_rulesets
from umpire.wire.errors import NotFound

RULING = {
    "id": "late-tea",
    "name": "Late tea",
    "question": "How late?",
    "summary": "Tea may be 5 minutes late.",
    "reason": "Five is plenty.",
    "numbers": {"minutes": 5, "cups": 2},
    "concerns": ["tea-break"],
}
EXAMPLE = {"operation": "roll", "input": {"expression": "1"}, "outcome": {"total": 1}}


def loaded(folder):
    found = read_rulesets([folder])
    assert found.faults == []
    return found.library()


def over(folder, **records):
    """A ruleset that changes a small base of our own."""
    write(folder, "base", extends=(), rules=[RULE | {"aliases": ["Brew"], "examples": [EXAMPLE]}], rulings=[RULING])
    write(folder, extends=["base@1.0.0"], **records)
    return loaded(folder).ruleset("club")


def test_a_house_record_needs_no_provenance(tmp_path):
    record = over(tmp_path).rule("tea-break")
    assert (record.ref, record.provenance.origin, record.rulings) == ("base/tea-break", "HOUSE_RULE", ("late-tea",))


def test_a_patch_merges_objects_and_replaces_lists(tmp_path):
    patches = [{"id": "late-tea", "numbers": {"minutes": 9}}, {"id": "base/tea-break", "aliases": ["Cuppa"]}]
    club = over(tmp_path, patches=patches)
    assert club.ruling("late-tea").numbers == {"minutes": 9, "cups": 2}
    assert club.rule("tea-break").aliases == ("Cuppa",)


def test_a_patched_record_is_the_house_rulesets_own(tmp_path):
    write(tmp_path, patches=[harder_game_length()])
    library = loaded(tmp_path)
    record = library.ruleset("club").chart("game-length")
    assert (record.ref, record.provenance.origin, record.examples) == ("club/game-length", "HOUSE_RULE", ())
    assert library.ruleset(BASE).chart("game-length").row(5).number("needed") == 3


def test_inherited_words_do_not_pass_off_the_old_number_as_the_rule(tmp_path):
    ruling = over(tmp_path, patches=[{"id": "late-tea", "numbers": {"minutes": 9}}]).ruling("late-tea")
    assert ruling.summary == "House rule: minutes is 9, not 5. Before that change it read: Tea may be 5 minutes late."
    assert "Five" not in ruling.reason


def test_a_patchs_own_summary_stands_as_written(tmp_path):
    patch = {"id": "late-tea", "numbers": {"minutes": 9}, "summary": "Nine."}
    assert over(tmp_path, patches=[patch]).ruling("late-tea").summary == "Nine."


def test_a_list_loses_its_link_to_a_removed_record(tmp_path):
    club = over(tmp_path, removals=["tea-break"])
    assert "tea-break" not in club
    assert (club.ruling("late-tea").ref, club.ruling("late-tea").concerns) == ("base/late-tea", ())


def test_a_link_may_be_written_as_a_ref(tmp_path):
    write(tmp_path, stratagems=[STRATAGEM | {"interactsWith": ["mayhem-40k/protracted-engagement"]}])
    record = loaded(tmp_path).ruleset("club").records["long-night"]
    assert record.interacts_with == ("protracted-engagement",)


def test_of_two_bases_the_later_wins_and_their_patches_add_up(tmp_path):
    over(tmp_path, patches=[{"id": "late-tea", "numbers": {"minutes": 1, "cups": 7}}])
    write(tmp_path, "other", extends=["base@1.0.0"], patches=[{"id": "late-tea", "numbers": {"minutes": 2}}])
    write(tmp_path, "both", extends=["club@1.0.0", "other@1.0.0"])
    both = loaded(tmp_path).ruleset("both")
    assert both.lineage == ("base", "club", "other", "both")
    assert both.ruling("late-tea").numbers == {"minutes": 2, "cups": 7}


def test_a_bare_id_is_the_newest_version_by_number(tmp_path):
    for version in ("1.9.0", "1.10.0"):
        write(tmp_path, version=version, extends=())
    library = loaded(tmp_path)
    assert (library.ruleset("club").version, library.ruleset("club@1.9.0").version) == ("1.10.0", "1.9.0")
    with pytest.raises(NotFound):
        library.ruleset("club@2.0.0")


def test_the_digest_covers_the_rules_and_nothing_else(tmp_path):
    patch, mine = {"id": "late-tea", "numbers": {"minutes": 9, "cups": 1}}, RULE | {"id": "supper"}
    alike = [
        {"patches": [patch], "rules": [mine]},
        {"files": {"z.json": {"patches": [patch]}, "more/a.json": {"rules": [mine]}}},
        {"patches": [patch | {"id": "base/late-tea", "summary": "Nine."}], "rules": [mine | {"examples": [EXAMPLE]}]},
        {"patches": [patch | {"numbers": {"cups": 1.0, "minutes": 9}}], "rules": [mine | {"summary": "Eat."}]},
    ]
    different = [
        {"patches": [patch | {"numbers": {"minutes": 8, "cups": 1}}], "rules": [mine]},
        {"patches": [patch], "rules": [mine | {"numbers": {"minutes": 11}}]},
        {"patches": [patch], "rules": [mine | {"numbers": {"minutes": 10, "reason": 1}}]},
        {"patches": [patch], "rules": [mine], "removals": ["tea-break"]},
        {"rules": [mine]},
    ]
    digests = [over(tmp_path / str(index), **each).digest for index, each in enumerate(alike + different)]
    assert len(set(digests[: len(alike)])) == 1
    assert len(set(digests)) == 1 + len(different)
