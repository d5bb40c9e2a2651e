import io
import json
import tracemalloc
from xml.etree import ElementTree

import pytest

from tests.authoring.test_claims import CLAIM
from tests.cli.running import Stream, run
from tests.matches.playing import ANN, Match
from tests.support import MAYHEM, referee, resolve
from umpire.authoring.streams import read_items
from umpire.engine.receipt import hashed_part
from umpire.engine.verifying import verify
from umpire.wire.documents import digest

GOOD = resolve("game-length", MAYHEM, {"turn": 5}, [2])
_CHANGED = GOOD | {"outcome": {"continues": True, "needed": 3}}
FORGED = _CHANGED | {"digest": digest(hashed_part(_CHANGED))}


def lines(*documents):
    return "".join(f"{each if isinstance(each, str) else json.dumps(each)}\n" for each in documents).encode()


def saved(folder, name, data):
    (folder / name).write_bytes(data)
    return folder / name


def test_one_receipt_is_shown_with_the_replayed_trail_and_not_its_own(tmp_path):
    reworded = GOOD | {"trail": [GOOD["trail"][0] | {"text": "Anna wins."}]}
    done = run("verify", saved(tmp_path, "receipt.json", json.dumps(reworded, indent=2).encode()))
    assert done.code == 0
    assert "Rolled 2: the game ends" in done.out
    assert "mayhem-40k@1.1.0" in done.out
    assert "Anna" not in done.out


def test_a_forged_receipt_exits_1_and_names_the_place():
    done = run("verify", "-", stdin=lines(FORGED))
    assert done.code == 1
    assert "/outcome/continues" in done.out


def test_an_exported_match_is_shown_by_its_digest_and_a_changed_one_fails():
    match = Match(MAYHEM, real_dice=False)
    match.send(ANN, "roll", {"expression": "2D6"})
    export = match.export()
    done = run("verify", stdin=json.dumps(export, indent=2).encode())
    assert done.code == 0
    assert "2 events" in done.out
    assert export["digest"] in done.out
    mixed = run("verify", stdin=lines(export, GOOD, export | {"events": export["events"][1:]}))
    assert mixed.out.endswith("3 checked: 2 valid, 1 invalid, 0 unreadable.\n")


@pytest.mark.parametrize("receipt", [GOOD, FORGED])
def test_json_is_the_rest_body(receipt):
    assert json.loads(run("verify", "--json", stdin=lines(receipt)).out) == verify(referee(), receipt)


@pytest.mark.parametrize(
    "data", [b"", b" \n", b"{", b"null", b"[]", b'{"a": 1}', b"\xff\x00", b"[" * 5000, b"1" * 5000]
)
def test_what_is_no_receipt_exits_2(data):
    done = run("verify", stdin=data)
    assert (done.code, done.out) == (2, "")
    assert done.err.startswith("umpire: ")


def test_a_missing_file_exits_2_after_the_others_are_checked(tmp_path):
    done = run("verify", tmp_path / "lost.json", saved(tmp_path, "here.json", lines(GOOD)))
    assert done.code == 2
    assert "lost.json" in done.out
    assert "1 valid" in done.out


@pytest.mark.parametrize(
    "data",
    [
        lines(GOOD, GOOD),
        lines(GOOD, "", GOOD).replace(b"\n", b"\r\n"),
        lines(GOOD, GOOD).decode().encode("utf-16"),
        lines(GOOD).decode().encode("utf-8-sig") * 2,
        json.dumps([GOOD, GOOD]).encode(),
        json.dumps([GOOD, GOOD], indent=0).encode(),
        lines("[", json.dumps(GOOD) + ",", GOOD, "]"),
        json.dumps(GOOD, indent=2).encode() * 2,
    ],
    ids=["lines", "crlf", "utf-16", "joined with marks", "list", "no indent", "list in lines", "in a row"],
)
def test_a_batch_is_read_however_it_was_saved(data):
    done = run("verify", stdin=data)
    assert (done.code, done.out) == (0, "2 checked: 2 valid, 0 invalid, 0 unreadable.\n")


@pytest.mark.parametrize("count", [1, 3, 150])
@pytest.mark.parametrize("joint", [",\n", "\n,\n"])
def test_a_document_with_whole_objects_on_lines_of_their_own_is_one_document(count, joint):
    text = '{"format": 1, "events": [\n' + joint.join(['{"sequence": 1}'] * count) + "\n]}\n"
    [item] = read_items(io.BufferedReader(io.BytesIO(text.encode())), "match.json")
    assert len(item.document["events"]) == count


@pytest.mark.parametrize("first", ["12 receipts follow", '{"a": 1}}', '{"a":'])
def test_a_bad_first_line_spoils_no_other(first):
    assert run("verify", stdin=lines(first, GOOD, GOOD)).out.endswith("3 checked: 2 valid, 0 invalid, 1 unreadable.\n")


def test_a_batch_goes_on_past_bad_lines_and_names_them(tmp_path):
    data = lines('{"format": 1, "oper', GOOD, "", FORGED) + b'{"a": "\xff"}\n' + lines(CLAIM)
    done = run("verify", saved(tmp_path, "night.txt", data), "--json")
    report = json.loads(done.out)
    found = [(each["line"], each["problems"][0]["code"]) for each in report["failures"]]
    assert found == [(1, "INVALID_JSON"), (4, "REPLAY_DIFFERS"), (5, "INVALID_ENCODING")]
    assert report["summary"] == {"checked": 5, "valid": 2, "invalid": 1, "unreadable": 2}
    assert (done.code, report["valid"]) == (1, False)


def test_a_failure_in_a_list_is_named_by_its_own_line():
    done = run("verify", stdin=lines("[", f"{json.dumps(GOOD)},", '{"a": 1, "a": 2},', FORGED, "]"))
    assert [line.split()[1] for line in done.out.splitlines()[:2]] == ["input:3:", "input:4"]
    assert done.out.endswith("3 checked: 1 valid, 1 invalid, 1 unreadable.\n")


def test_the_documents_before_a_broken_one_are_checked():
    whole = json.dumps(GOOD, indent=2)
    length = len(whole.splitlines())
    done = run("verify", stdin=lines(whole, "{", "oops"))
    assert f"input:{length + 1}: INVALID_JSON" in done.out
    assert f"at line {length + 2}, column 1" in done.out
    assert "1 valid" in done.out


def test_a_folder_is_searched_at_any_depth(tmp_path):
    (tmp_path / "round 1").mkdir()
    saved(tmp_path, "round 1/a.JSON", lines(GOOD))
    saved(tmp_path, "b.jsonl", lines(GOOD, FORGED))
    saved(tmp_path, "._b.jsonl", b"\0")
    saved(tmp_path, "notes.txt", b"pizza")
    done = run("verify", tmp_path)
    assert "b.jsonl:2 (game-length): REPLAY_DIFFERS at /outcome/continues" in done.out
    assert done.out.endswith("3 checked: 2 valid, 1 invalid, 0 unreadable.\n")


def test_junit_xml_holds_every_case_and_keeps_text_as_text(tmp_path):
    labelled = CLAIM | {"id": "<b>\x01&", "outcome": {"needed": 4}}
    run("verify", "--junit", tmp_path / "reports/out.xml", stdin=lines(GOOD, labelled, "{"))
    suite = ElementTree.parse(tmp_path / "reports/out.xml").find("testsuite")
    assert (suite.get("tests"), suite.get("failures"), suite.get("errors")) == ("3", "1", "1")
    assert [[child.tag for child in case] for case in suite] == [[], ["failure"], ["error"]]
    assert suite[1].get("name") == "line 2 <b>\ufffd&"


def test_the_report_never_overwrites_what_is_being_checked(tmp_path):
    file = saved(tmp_path, "receipt.json", lines(GOOD))
    assert run("verify", file, "--junit", file).code == 2
    assert run("verify", "--junit", file, saved(tmp_path, "second.json", lines(GOOD))).code == 2
    assert file.read_bytes() == lines(GOOD)


def test_only_a_terminal_is_shown_the_count_so_far(monkeypatch):
    assert run("verify", stdin=lines(GOOD, GOOD)).err == ""
    monkeypatch.setattr(Stream, "isatty", lambda self: True)
    assert "\r2 checked: 2 valid" in run("verify", stdin=lines(GOOD, GOOD, GOOD)).err


def test_json_lines_are_not_held_in_memory():
    data = lines(GOOD) * 2000
    stream = io.BufferedReader(io.BytesIO(data))
    tracemalloc.start()
    count = sum(1 for _ in read_items(stream, "batch"))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert count == 2000
    assert peak < len(data) / 4


def test_the_claim_command_shows_what_differs():
    done = run("claim", "-", stdin=lines(CLAIM | {"outcome": {"continues": True}}))
    assert done.code == 1
    assert "/outcome/continues: The claim has true, but the rules give false." in done.out
    assert run("claim", "-", stdin=lines(CLAIM)).code == 0
