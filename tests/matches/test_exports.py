"""A verdict on an export, which is the same whether the export is read whole or an event at a time."""

import io
import json
import tracemalloc
from copy import deepcopy
from functools import cache

import pytest

from tests.api.support import refusal, running
from tests.cli.running import run
from tests.matches.playing import ANN, BOB, Match
from tests.support import MAYHEM, referee
from umpire.api import verifying as uploads
from umpire.cli import large_exports as files
from umpire.matches import exports
from umpire.matches.verifying import Replay, verify

JSON = {"content-type": "application/json"}
AS_SAVED = {
    "compact": lambda export: json.dumps(export, separators=(",", ":")).encode(),
    "on Windows": lambda export: (
        json.dumps(export, indent=4, ensure_ascii=False).replace("\n", "\r\n").encode("utf-8-sig")
    ),
    "sorted": lambda export: json.dumps(export, indent="\t", sort_keys=True).encode() + b"\n",
}


@cache
def exported(rolls=3):
    match = Match(MAYHEM, real_dice=False, entropy=('é🎲 ]}"', ""))
    for _ in range(rolls):
        match.send(ANN, "roll", {"expression": "30d6"})
    return match.export()


def changed(change):
    export = deepcopy(exported())
    change(export["events"])
    return export


@pytest.fixture(scope="module")
def api():
    with running() as client:
        yield client


@pytest.fixture
def all_are_large(monkeypatch):
    for module in (uploads, files):
        monkeypatch.setattr(module, "LARGE_EXPORT", 0)
    monkeypatch.setattr(uploads, "MAX_RECEIPT", 0)


def test_a_verdict_names_the_result_and_each_place_that_is_reworded():
    def reword(events):
        events[0]["resolution"]["trail"][0]["text"] = "All sixes."
        events[3]["text"] = "Ann concedes."

    assert verify(referee(), exported())["rewordings"] == []
    verdict = verify(referee(), changed(reword))
    assert (verdict["valid"], verdict["result"]["ending"], verdict["result"]["winner"]) == (True, "CONCEDED", ANN)
    assert [each["pointer"] for each in verdict["rewordings"]] == [
        "/events/0/resolution/trail/0/text",
        "/events/3/text",
    ]
    assert verdict["rewordings"][1]["replayed"].startswith(f"{BOB} concedes")
    shown = run("verify", stdin=json.dumps(changed(reword)).encode())
    assert (shown.code, "Ann won" in shown.out, "/events/3/text" in shown.out) == (0, True, True)


def test_an_export_that_does_not_hold_names_no_result():
    verdict = verify(referee(), changed(lambda events: events[3].update(player=ANN)))
    assert (verdict["valid"], verdict["result"]) == (False, None)


@pytest.mark.parametrize("chunk", [1, 7, 1000])
@pytest.mark.parametrize("save", AS_SAVED.values(), ids=AS_SAVED)
def test_an_export_is_read_in_chunks_as_it_is_whole(monkeypatch, save, chunk):
    monkeypatch.setattr(exports, "CHUNK", chunk)
    read = exports.read_export(io.BytesIO(save(exported(1))))
    assert read | {"events": list(read["events"])} == exported(1)


def test_what_is_cut_short_or_is_more_than_one_export_is_not_read_as_one():
    text = AS_SAVED["compact"](exported(1))
    others = [text[:length] for length in range(0, len(text), 13)]
    others += [text[:-1], text + text, text[:-1] + b',"events":[{}]}', text[:-1] + b',"more":1}', b"[" * 100_000]
    assert [each for each in others if exports.read_export(io.BytesIO(each))] == []


@pytest.mark.parametrize("save", AS_SAVED.values(), ids=AS_SAVED)
@pytest.mark.parametrize(
    "change",
    [lambda _: None, lambda events: events[1].update(text="No."), lambda events: events[2]["faces"].pop()],
    ids=["whole", "reworded", "forged"],
)
def test_a_large_export_gets_the_same_verdict_over_http_and_offline(api, all_are_large, tmp_path, save, change):
    export = changed(change)
    expected = verify(referee(), export)
    (path := tmp_path / "match.json").write_bytes(save(export))
    assert api.post("/v1/verify", content=save(export), headers=JSON).json() == expected
    assert json.loads(run("verify", "--json", path).out) == expected


def test_a_large_body_that_is_no_export_is_refused_and_frees_its_room(api, all_are_large, monkeypatch):
    text = AS_SAVED["compact"](exported())
    monkeypatch.setattr(uploads, "MAX_ON_DISK_EACH", len(text))
    assert refusal(api.post("/v1/verify", content=text[:-9], headers=JSON)) == (413, "TOO_LARGE")
    assert refusal(api.post("/v1/verify", content=text + b" ", headers=JSON)) == (429, "RATE_LIMITED")
    assert api.post("/v1/verify", content=text, headers=JSON).json()["valid"]


def test_a_longer_export_takes_no_more_memory(monkeypatch):
    monkeypatch.setattr(exports, "CHUNK", 5000)

    def peak(text):
        file = io.BytesIO(text)
        tracemalloc.start()
        replay = Replay(referee(), exports.read_export(file))
        for _ in replay.trails():
            pass
        used = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert replay.verdict([])["valid"]
        return used

    short, long = (AS_SAVED["compact"](exported(rolls)) for rolls in (50, 250))
    assert peak(long) - peak(short) < (len(long) - len(short)) / 2
