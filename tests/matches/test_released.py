"""What a release wrote is read by every later one. `make release` records a new version."""

import asyncio
import json
import sqlite3
from contextlib import closing
from random import Random

import pytest

from tests.matches.following import choose
from tests.support import referee
from tools.release import RELEASED
from tools.release_matches import GAMES, release
from umpire.matches.hosting.host import Host
from umpire.matches.verifying import verify


@pytest.fixture(scope="module", params=["now", "released"])
def folder(request, tmp_path_factory):
    if request.param == "released":
        return RELEASED / "matches"
    folder = tmp_path_factory.mktemp("matches")
    asyncio.run(release(referee(), folder))
    return folder


def test_recorded_exports_still_verify(folder):
    exports = [json.loads(file.read_bytes()) for file in folder.glob("*.json")]
    assert {export["match"]["ruleset"]["id"] for export in exports} == set(GAMES)
    assert [problem for export in exports for problem in verify(referee(), export)["problems"]] == []


def test_matches_in_recorded_databases_can_still_be_finished(folder, tmp_path):
    async def finished(database, id, token):
        host = Host(referee(), str(database))
        assert (await host.state(id, token))["offers"]
        chance = Random(1)
        for _ in range(20):
            if chosen := choose(await host.state(id, token), chance):
                await host.act(id, token, chosen[0], {"input": chosen[1]})
        if not (await host.state(id, token))["result"]:  # The server's dice are new each time, and may have ended it.
            await host.act(id, token, "concede", {})
        export = b"".join([piece async for piece in host.export(id, token)])
        await host.close()
        return json.loads(export)

    dumps = list(folder.glob("*.sql"))
    assert dumps
    for dump in dumps:
        with closing(sqlite3.connect(tmp_path / dump.stem)) as opened:
            opened.executescript(dump.read_text(encoding="utf-8"))
        for id, token in json.loads(dump.with_suffix(".seats").read_bytes()).items():
            assert verify(referee(), asyncio.run(finished(tmp_path / dump.stem, id, token)))["problems"] == []
