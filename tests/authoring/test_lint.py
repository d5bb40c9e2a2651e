import json
import shutil

import pytest

from tests.cli.running import run
from tests.rulebook.house import RULE, STRATAGEM, harder_game_length, table, write
from tests.support import ROOT
from umpire.authoring.lint import lint
from umpire.facade import load_referee
from umpire.rulebook.faults import BadRulesets

EFFECT = STRATAGEM["effects"][0]
# After turn 5 a 3+ is needed, which the stratagem's +2 makes a 1+.
EXAMPLE = {
    "operation": "game-length",
    "input": {"turn": 5, "stratagems": ["long-night"]},
    "faces": [1],
    "outcome": {"continues": True, "needed": 1},
}
FIRST_EFFECT, FIRST_CONDITION = "/stratagems/0/effects/0", "/stratagems/0/conditions/0"
RULING = RULE | {"question": "When?", "reason": "Thirst."}
NEWER = {"extends": ["mayhem-40k@1.1.0"]}
GRANTING = STRATAGEM | {"effects": [{"type": "GRANT", "rule": "tea-break"}]}


def problems(folder):
    return lint([folder])[0].problems


def with_example(**changes):
    return {"stratagems": [STRATAGEM | {"examples": [EXAMPLE | changes]}]}


def with_effect(**effect):
    return {"stratagems": [STRATAGEM | {"effects": [effect]}]}


def with_special_rule(**effect):
    return NEWER | {"rules": [RULE | {"special": True, "parameter": {"kind": "ROLL"}, "effects": [effect]}]}


def with_condition(**condition):
    return {"stratagems": [STRATAGEM | {"conditions": [condition]}]}


def without(record, name):
    return {key: value for key, value in record.items() if key != name}


# Each has one mistake: what is written, and then the code, the pointer and some words of the suggestion.
MISTAKES = [
    ({"rules": [RULE, RULE]}, "DUPLICATE_ID", "/rules/1/id", "Rename"),
    ({"patches": [harder_game_length()], "removals": ["game-length"]}, "DUPLICATE_ID", "/removals/0", "once"),
    ({"rules": [RULE | {"numbers": {"minutes": "10"}}]}, "SCHEMA_BREACH", "/rules/0/numbers/minutes", "quotes"),
    ({"rules": [RULE | {"id": "Tea Break"}]}, "SCHEMA_BREACH", "/rules/0/id", '"tea-break"'),
    ({"rules": RULE}, "SCHEMA_BREACH", "/rules", ""),
    ({"rules": [None]}, "SCHEMA_BREACH", "/rules/0", ""),
    ({"removals": [{"id": "game-length"}]}, "SCHEMA_BREACH", "/removals/0", "id or the ref"),
    ({"stratagems": [STRATAGEM | {"turn": "both"}]}, "SCHEMA_BREACH", "/stratagems/0/turn", '"BOTH"'),
    ({"rules": [without(RULE, "name")]}, "MISSING_FIELD", "/rules/0/name", "players call it"),
    ({"rules": [without(RULE, "summary") | {"sumary": "Tea."}]}, "UNKNOWN_FIELD", "/rules/0/sumary", '"summary"'),
    ({"rules": [without(RULE, "id") | {"ID": "tea"}]}, "UNKNOWN_FIELD", "/rules/0/ID", '"id"'),
    ({"strategems": [STRATAGEM]}, "UNKNOWN_FIELD", "/strategems", '"stratagems"'),
    ({"patches": [{"id": "game-length", "row": []}]}, "UNKNOWN_FIELD", "/patches/0/row", '"rows"'),
    ({"patches": [{"id": "game-length", "usage": "UNLIMITED"}]}, "UNKNOWN_FIELD", "/patches/0/usage", ""),
    (
        {"patches": [{"id": "opening-bid", "numbers": {"amuont": 1}}]},
        "UNKNOWN_FIELD",
        "/patches/0/numbers/amuont",
        '"amount"',
    ),
    ({"patches": [{"id": "game-lenght", "name": "Length"}]}, "UNKNOWN_TARGET", "/patches/0/id", '"game-length"'),
    ({"patches": [{"id": "coc-40k/game-length"}]}, "UNKNOWN_TARGET", "/patches/0/id", '"game-length"'),
    ({"removals": ["ambsuh"]}, "UNKNOWN_TARGET", "/removals/0", '"ambush"'),
    ({"removals": ["d3"]}, "STILL_NEEDED", "/removals/0", "Keep it"),
    ({"removals": ["set-up-order"]}, "STILL_NEEDED", "/removals/0", "Keep it"),
    ({"extends": ["coc-40k@1.0.0"], "removals": ["vehicle-walker"]}, "STILL_NEEDED", "/removals/0", "Keep it"),
    ({"patches": [{"id": "opening-bid", "amount": 9}]}, "UNKNOWN_FIELD", "/patches/0/amount", '{"amount": 9}'),
    ({"rules": [RULE | {"kind": "RULE"}]}, "UNKNOWN_FIELD", "/rules/0/kind", "Take it out"),
    ({"rules": [{"id": "d3", "name": "D3"}]}, "MISSING_FIELD", "/rules/0/summary", '"patches"'),
    (with_effect(type="MODIFY", value="AP"), "INCOMPLETE_EFFECT", FIRST_EFFECT, '"add"'),
    (with_effect(type="RESTRICT", restriction="LABOURED_MOVE"), "INCOMPLETE_EFFECT", FIRST_EFFECT, "dice"),
    (with_effect(type="REROLL", throw="TO_HIT", add=1), "MISPLACED_FIELD", f"{FIRST_EFFECT}/add", "out"),
    (with_effect(type="REROLL", throw="TO_HIT", roll="D6"), "MISPLACED_FIELD", f"{FIRST_EFFECT}/roll", "out"),
    (
        NEWER | with_effect(**EFFECT, parameter="ADD"),
        "INCOMPLETE_EFFECT",
        f"{FIRST_EFFECT}/parameter",
        "ROLL or NUMBER",
    ),
    (with_special_rule(**EFFECT, parameter="FACE"), "MISPLACED_FIELD", "/rules/0/effects/0/parameter", "field"),
    (with_special_rule(**EFFECT), "INCOMPLETE_EFFECT", "/rules/0/parameter", "where it goes"),
    (with_condition(fact="PARAMETER"), "INCOMPLETE_EFFECT", FIRST_CONDITION, "ROLL or NUMBER"),
    (with_condition(fact="PERCENT_OF_RANGE"), "INCOMPLETE_EFFECT", FIRST_CONDITION, '"atMost"'),
    (with_effect(type="CANCEL", rule="melta"), "UNREAD_EFFECT", FIRST_EFFECT, "newest version"),
    (with_effect(type="CONVERT", results=["STUNED"]), "DANGLING_REF", f"{FIRST_EFFECT}/results/0", '"STUNNED"'),
    (with_effect(type="FOLLOW_UP", after="HIT", operation="morale"), "DANGLING_REF", f"{FIRST_EFFECT}/operation", ""),
    (NEWER | with_effect(type="ATTACK", attack={"blow": True}), "MISPLACED_FIELD", f"{FIRST_EFFECT}/attack/blow", ""),
    (NEWER | with_effect(type="CANCEL", rule="dice"), "UNREAD_EFFECT", f"{FIRST_EFFECT}/rule", '"special"'),
    (with_effect(type="GRANT", rule="ambush"), "UNREAD_EFFECT", f"{FIRST_EFFECT}/rule", '"special"'),
    (
        NEWER | {"patches": [{"id": "bike", "effects": [{"type": "MODIFY", "value": "AP"}]}]},
        "INCOMPLETE_EFFECT",
        "/patches/0/effects/0",
        '"add"',
    ),
    (with_effect(type="GRANT", rule="dice"), "UNREAD_EFFECT", f"{FIRST_EFFECT}/rule", '"special"'),
    (with_condition(fact="TURN"), "INCOMPLETE_EFFECT", FIRST_CONDITION, '"atMost"'),
    (with_condition(fact="TURN", atLeast=3, atMost=2), "INCOMPLETE_EFFECT", FIRST_CONDITION, "Swap"),
    (with_condition(fact="HAS_RULE"), "INCOMPLETE_EFFECT", FIRST_CONDITION, "ids"),
    (with_condition(fact="BIKE", atMost=2), "MISPLACED_FIELD", f"{FIRST_CONDITION}/atMost", "out"),
    (with_condition(fact="BIKE", anyOf=["ambush"]), "MISPLACED_FIELD", f"{FIRST_CONDITION}/anyOf", "out"),
    ({"stratagems": [GRANTING]}, "DANGLING_REF", "/stratagems/0/effects/0/rule", ""),
    (
        {"stratagems": [STRATAGEM | {"interactsWith": ["game-length"]}]},
        "DANGLING_REF",
        "/stratagems/0/interactsWith/0",
        "",
    ),
    ({"tables": [table((1, 2), (5, 6))]}, "TABLE_GAP", "/tables/0/rows/1/min", "at 3"),
    ({"tables": [table((1, 2), (3, 5), roll="D6")]}, "TABLE_GAP", "/tables/0/rows/1/max", "at 6"),
    ({"tables": [table((3, 12), roll="2D6")]}, "TABLE_GAP", "/tables/0/rows/0/min", "at 2"),
    ({"tables": [table((1, 3), (3, 6))]}, "TABLE_OVERLAP", "/tables/0/rows/1/min", "at 4"),
    ({"tables": [table((1, None), (3, 6))]}, "TABLE_OVERLAP", "/tables/0/rows/1/min", '"max"'),
    ({"tables": [table((5, 6), (3, 4), (1, 2))]}, "TABLE_ORDER", "/tables/0/rows/1", "ascending"),
    ({"tables": [table((1, 6), roll="2d6 banana")]}, "BAD_NOTATION", "/tables/0/roll", "2D6+3"),
    (
        {"stratagems": [STRATAGEM | {"effects": [without(EFFECT, "value")]}]},
        "INCOMPLETE_EFFECT",
        "/stratagems/0/effects/0",
        "",
    ),
    ({"rules": [RULE | {"effects": [EFFECT]}]}, "UNREAD_EFFECT", "/rules/0/effects", '"special"'),
    ({"extends": ["coc-40k@1.0.0"], "stratagems": [STRATAGEM]}, "UNREAD_EFFECT", "/stratagems/0/effects/0", "unplayed"),
    (with_example(outcome={"needed": 2}), "WRONG_OUTCOME", "/stratagems/0/examples/0/outcome/needed", ""),
    (with_example(outcome={"neded": 1}), "WRONG_OUTCOME", "/stratagems/0/examples/0/outcome/neded", '"needed"'),
    (with_example(faces=[]), "WRONG_OUTCOME", "/stratagems/0/examples/0/status", "Add the faces"),
    (with_example(faces=[1, 1]), "BAD_EXAMPLE", "/stratagems/0/examples/0/faces/1", "dice"),
    (with_example(input={"trun": 5}), "BAD_EXAMPLE", "/stratagems/0/examples/0/input/trun", ""),
    (with_example(operation="fish"), "BAD_EXAMPLE", "/stratagems/0/examples/0/operation", ""),
    ({"patches": [{"id": "game-length", "rows": table((1, 4))["rows"]}]}, "UNPLAYABLE", "/patches/0", "game-length"),
    ({"rulings": [RULING | {"id": "opening-bid"}]}, "UNPLAYABLE", "/rulings/0", "bid"),
    ({"extends": ["mayhem-40k"]}, "SCHEMA_BREACH", "/extends/0", '"mayhem-40k@1.0.0"'),
    ({"version": "1.0"}, "SCHEMA_BREACH", "/version", '"1.0.0"'),
    ({"extends": ["mayhem40k@1.0.0"], "patches": [harder_game_length()]}, "UNKNOWN_BASE", "/extends/0", "mayhem-40k@"),
    ({"extends": ["mayhem-40k@2.0.0"]}, "UNKNOWN_BASE", "/extends/0", '"mayhem-40k@1.1.0"'),
    ({"extends": ["cup@1.0.0"]}, "UNKNOWN_BASE", "/extends/0", "--data"),
    ({"extends": ["club@1.0.0"]}, "EXTENDS_CYCLE", "/extends/0", ""),
    ({"files": {"receipt.json": {"format": 1, "trail": [], "digest": ""}}}, "NOT_A_RECORD_FILE", "", "move the file"),
]


@pytest.mark.parametrize(
    ("written", "code", "pointer", "advice"), MISTAKES, ids=[each[1] + each[2] for each in MISTAKES]
)
def test_one_mistake_is_one_problem_with_a_suggestion(tmp_path, written, code, pointer, advice):
    [problem] = problems(write(tmp_path, **written))
    assert (problem.severity, problem.code, problem.pointer) == ("ERROR", code, pointer)
    assert problem.suggestion
    assert advice in problem.suggestion


@pytest.mark.parametrize(
    ("text", "code", "line", "advice"),
    [
        ('{\n"rules": [\n{},\n]}', "INVALID_JSON", (3, 4), "comma before"),  # Pythons differ on which line.
        ('{\n"rules": []\n"tables": []}', "INVALID_JSON", (3,), "Put a comma"),
        ('{\n// ours\n"rules": []}', "INVALID_JSON", (2,), "no comments"),
        ("{\r\n\r\n“rules”: []}", "INVALID_JSON", (3,), "straight"),
        ('```json\n{"rules": []}\n```', "INVALID_JSON", (1,), "backticks"),
        ("", "INVALID_JSON", (1,), "delete"),
        ("[]", "SCHEMA_BREACH", (1,), "named list"),
        ('{\n"rules": [],\n"tables": [],\n"rules": []}', "DUPLICATE_KEY", (4,), "Keep one"),
        (b'{\n"rules":\n"\xe9"}', "INVALID_ENCODING", (3,), "UTF-8"),
        ('{\n"rules": NaN}', "NUMBER_OUT_OF_RANGE", (2,), "number"),
        ("[" * 5000 + "]" * 5000, "TOO_DEEP", (1,), "brackets"),
        (" " * 5_000_000, "TOO_LARGE", (1,), "several files"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else None,
)
def test_a_file_that_cannot_be_read_is_named_with_its_line(tmp_path, text, code, line, advice):
    [problem] = problems(write(tmp_path, files={"more.json": text}))
    assert (problem.code, problem.file) == (code, str(tmp_path / "club-1.0.0/more.json"))
    assert problem.line in line
    assert advice in problem.suggestion


def test_every_problem_comes_in_one_run(tmp_path):
    folder = write(
        tmp_path,
        files={"a.json": "{", "b.json": '{"rules": [], "rules": []}'},
        patches=[{"id": "nothing-at-all"}],
        tables=[table((1, 2), (4, 6)), table((1, 6), roll="d") | {"id": "fog", "nmae": "Fog"}],
        rules=[RULE | {"effects": [EFFECT]}, RULE],
        stratagems=[STRATAGEM | {"interactsWith": ["nobody"], "examples": [EXAMPLE | {"outcome": {"needed": 6}}]}],
    )
    write(tmp_path, "hen", extends=["egg@1.0.0"])
    write(tmp_path, "egg", extends=["hen@1.0.0"])
    found = problems(tmp_path)
    assert sorted(each.code for each in found) == [
        *("BAD_NOTATION", "DANGLING_REF", "DUPLICATE_ID", "DUPLICATE_KEY", "EXTENDS_CYCLE", "INVALID_JSON"),
        *("TABLE_GAP", "UNKNOWN_FIELD", "UNKNOWN_TARGET", "UNREAD_EFFECT", "WRONG_OUTCOME"),
    ]
    lines = (folder / "rules.json").read_text().split("\n")
    shown = {each.code: lines[each.line - 1].strip(" ,") for each in found if each.file.endswith("rules.json")}
    assert (shown["DANGLING_REF"], shown["WRONG_OUTCOME"], shown["TABLE_GAP"]) == (
        '"nobody"',
        '"needed": 6',
        '"min": 4',
    )


@pytest.mark.parametrize(
    "broken",
    [
        {"files": {"tea.json": json.dumps({"rules": [RULE]})[:-1]}},
        {"rules": [RULE | {"special": "yes"}]},
        {"rulez": [RULE]},
        {"rules": [without(RULE, "id")]},
        {"rules": [RULE | {"id": "Tea Break"}]},
        {"files": {"tea.json": RULE}},
    ],
)
def test_a_link_to_a_faulty_record_is_no_second_problem(tmp_path, broken):
    write(tmp_path, stratagems=[GRANTING | {"examples": [EXAMPLE]}], **broken)
    write(tmp_path, "juniors", extends=["club@1.0.0"], patches=[{"id": "tea-break", "name": "Squash"}])
    assert len([each for each in problems(tmp_path) if each.severity == "ERROR"]) == 1


def test_an_example_that_rests_on_a_faulty_patch_is_no_second_problem(tmp_path):
    write(tmp_path, patches=[harder_game_length() | {"by": 5}], **with_example(outcome={"needed": 2}))
    assert [each.code for each in problems(tmp_path)] == ["SCHEMA_BREACH"]


def test_what_a_base_cannot_play_is_said_once(tmp_path):
    write(tmp_path, rulings=[RULING | {"id": "opening-bid"}])
    write(tmp_path, "juniors", extends=["club@1.0.0"])
    assert [(each.code, each.pointer) for each in problems(tmp_path)] == [("UNPLAYABLE", "/rulings/0")]


def test_the_schema_of_a_manifest_is_not_taken_for_one(tmp_path):
    write(tmp_path)
    shutil.copytree(ROOT / "schema", tmp_path / "schema")
    assert problems(tmp_path) == ()


def test_a_base_with_a_broken_manifest_is_no_unknown_base(tmp_path):
    write(tmp_path, "base", files={"ruleset.json": '{"id": "base", "version": "1.0.0",}'})
    write(tmp_path, extends=["base@1.0.0"])
    assert [each.code for each in problems(tmp_path)] == ["INVALID_JSON"]


def test_removing_a_rule_that_is_granted_says_what_to_do(tmp_path):
    write(tmp_path, "base", stratagems=[GRANTING], rules=[RULE | {"special": True}])
    write(tmp_path, extends=["base@1.0.0"], removals=["tea-break"])
    [problem] = problems(tmp_path)
    assert (problem.code, problem.pointer) == ("STILL_NEEDED", "/removals/0")
    assert 'remove "long-night" too' in problem.suggestion


def test_two_rulesets_of_one_name_are_refused_but_one_folder_given_twice_is_not(tmp_path):
    folder = write(tmp_path / "a")
    assert lint([tmp_path, folder])[0].problems == ()
    write(tmp_path / "b")
    assert [each.code for each in problems(tmp_path)] == ["DUPLICATE_RULESET"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_from_windows_load_and_hidden_ones_are_passed_by(tmp_path, encoding):
    text = json.dumps({"rules": [RULE | {"name": "Café"}]}, indent=2, ensure_ascii=False).replace("\n", "\r\n")
    write(tmp_path, files={"Tea.JSON": text.encode(encoding), "._Tea.json": b"\0", ".vscode/settings.json": "//"})
    assert load_referee([tmp_path]).library.ruleset("club").rule("tea-break").name == "Café"


def test_inherited_examples_that_a_house_rule_makes_untrue_are_no_error_and_are_not_served(tmp_path):
    write(tmp_path, patches=[harder_game_length()])
    assert problems(tmp_path) == ()
    club = load_referee([tmp_path]).library.ruleset("club")
    assert club.ruling("protracted-engagement-ones").examples == ()  # A 1, even with its +1, no longer plays on.
    assert club.rule("dice").examples


def test_a_warning_does_not_stop_a_ruleset_from_loading(tmp_path):
    write(tmp_path, **with_example(input={"turn": 4}, outcome={"needed": 2}))
    assert [(each.severity, each.code) for each in problems(tmp_path)] == [("WARNING", "IDLE_EXAMPLE")]
    assert run("lint", tmp_path).code == 0
    assert "long-night" in load_referee([tmp_path]).library.ruleset("club")


def test_a_link_to_a_record_of_another_kind_says_what_that_is(tmp_path):
    [problem] = problems(write(tmp_path, **with_effect(**EFFECT, rulings=["ambush"])))
    assert problem.detail == '"ambush" is a stratagem, and not a ruling.'


@pytest.mark.parametrize(
    ("first", "second", "warned"),
    [
        ({"fact": "TROOPS"}, {"fact": "TROOPS", "holds": False}, True),
        ({"fact": "TURN", "atMost": 2}, {"fact": "TURN", "atLeast": 3}, True),
        ({"fact": "TURN", "atMost": 3, "holds": False}, {"fact": "TURN", "atMost": 2}, True),
        ({"fact": "TURN", "atMost": 3}, {"fact": "TURN", "atLeast": 3}, False),
        ({"fact": "TURN", "atMost": 3}, {"fact": "TURN", "atMost": 2, "holds": False}, False),
        ({"fact": "IN_OWNERS_ZONE"}, {"fact": "IN_OWNERS_ZONE", "holds": False}, False),
    ],
)
def test_opposite_conditions_that_an_old_base_would_both_assume_are_a_warning(tmp_path, first, second, warned):
    effects = [{"type": "MODIFY", "value": "STRENGTH", "add": 1, "conditions": [each]} for each in (first, second)]
    found = problems(write(tmp_path, stratagems=[STRATAGEM | {"phase": "SHOOTING", "effects": effects}]))
    assert [(each.severity, each.code) for each in found] == [("WARNING", "UNSTATED_FACT")] * warned


@pytest.mark.parametrize(("more", "codes"), [({}, ["IDLE_RULE"]), ({"reminder": "MOVEMENT"}, [])])
def test_a_special_rule_that_does_nothing_is_a_warning(tmp_path, more, codes):
    found = problems(write(tmp_path, rules=[RULE | {"special": True} | more]))
    assert [each.code for each in found if each.severity == "WARNING"] == codes


def test_an_effect_that_cannot_be_declined_is_a_warning(tmp_path):
    [problem] = problems(write(tmp_path, **with_effect(type="REROLL", throw="TO_HIT", optional=True)))
    assert (problem.severity, problem.pointer) == ("WARNING", f"{FIRST_EFFECT}/optional")


def test_the_shipped_data_passes():
    assert problems(ROOT / "data") == ()


def test_a_changed_copy_of_a_shipped_version_can_be_linted_but_not_played(tmp_path):
    copy = shutil.copytree(ROOT / "data/mayhem-40k/1.0.0", tmp_path / "copy")
    assert not load_referee([copy]).library.ruleset("mayhem-40k@1.0.0").shipped
    (copy / "tea.json").write_text(json.dumps({"removals": ["dangerous-terrain"]}))
    assert ("WARNING", "PINNED_VERSION_CHANGED") in [(each.severity, each.code) for each in problems(copy)]
    with pytest.raises(BadRulesets, match="PINNED_VERSION_CHANGED"):
        load_referee([copy])


def test_commands_refuse_a_folder_with_errors_in_lints_words(tmp_path):
    write(tmp_path, removals=["ambsuh"], **with_example(outcome={"needed": 2}))
    linted, refused = run("lint", tmp_path), run("roll", "D6", "--data", tmp_path)
    assert (linted.code, refused.code) == (1, 2)
    assert refused.err.splitlines() == [f"umpire: {line}" for line in linted.out.splitlines()[:2]]
    report = json.loads(run("lint", tmp_path, "--json").out)
    assert (report["valid"], report["rulesets"], len(report["problems"])) == (False, ["club@1.0.0"], 2)


@pytest.mark.parametrize(("name", "words"), [("lost", "There is no folder"), ("", "There is no ruleset.json")])
def test_a_missing_or_empty_folder_is_a_clear_error(tmp_path, name, words):
    for done in (run("lint", tmp_path / name), run("roll", "D6", "--data", tmp_path / name)):
        assert done.code == 2
        assert words in done.err
