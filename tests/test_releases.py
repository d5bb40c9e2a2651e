"""A released version never changes, and its receipts verify for ever. `make release` records a new one."""

from dataclasses import replace

import pytest

from tests.support import COC, MAYHEM, referee
from tools.release import RELEASED, digests, receipts, release
from umpire import Status
from umpire.engine.referee import Referee
from umpire.engine.verifying import verify
from umpire.rulebook.library import Library


def check_corpus(folder):
    corpus = [receipt for file in sorted(folder.glob("receipts/*.jsonl")) for receipt in receipts(file)]
    assert [(each["digest"], found) for each in corpus if (found := verify(referee(), each)["problems"])] == []
    offered = {each.name for name in digests(folder) for each in referee().offered(referee().library.ruleset(name))}
    assert {each["operation"] for each in corpus if each["status"] == "RESOLVED"} == offered
    assert {each["status"] for each in corpus} == set(Status)


def test_each_released_version_has_the_digest_that_it_was_released_with():
    released = digests(RELEASED)
    assert {name: referee().library.ruleset(name).digest for name in released} == released


def test_the_released_receipts_cover_every_operation_and_still_verify():
    check_corpus(RELEASED)


def only(*rulesets):
    return Referee(Library(rulesets), referee().games)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*.json*")}


def test_releasing_adds_what_is_missing_and_rewrites_nothing(tmp_path):
    base = referee().library.ruleset("wh40k-5e@1.0.0")
    release(only(base), tmp_path)
    corpus = tmp_path / "receipts/wh40k-5e-1.0.0.jsonl"
    kept = b"".join(corpus.read_bytes().splitlines(keepends=True)[:3])
    corpus.write_bytes(kept)
    release(referee(), tmp_path)
    assert corpus.read_bytes().startswith(kept)
    check_corpus(tmp_path)
    newest = {referee().library.ruleset(game).pinned for game in (MAYHEM, COC)}
    assert {each["ruleset"] for each in receipts(tmp_path / "requests.jsonl")} >= newest

    released = contents(tmp_path)
    assert release(only(base), tmp_path) == []
    with pytest.raises(SystemExit, match="new version"):
        release(only(replace(base, digest="sha256:00")), tmp_path)
    assert contents(tmp_path) == released
