"""Record a match of each game, as an export and as a database, which later releases have to go on reading.

It only ever adds: an export for each version of a ruleset, and a dump for each revision of the tables.
"""

import asyncio
import json
import sqlite3
from contextlib import closing
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from tests.matches.following import choose
from tools.release import RELEASED
from umpire.engine.referee import Referee
from umpire.facade import load_referee
from umpire.matches.documents import FORMAT
from umpire.matches.hosting.host import Host
from umpire.matches.hosting.storage.tables import REVISION

GAMES = ("mayhem-40k", "coc-40k")
EVENTS = 40


async def release(referee: Referee, folder: Path) -> None:
    """The dump holds the matches unfinished, and a seat's token for each stands beside it."""
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory() as scratch:
        host = Host(referee, str(database := Path(scratch, "matches.sqlite3")))
        pinned = [referee.library.ruleset(game).pinned for game in GAMES]
        tokens = dict([await _played(host, ruleset) for ruleset in pinned])
        with closing(sqlite3.connect(database)) as opened:
            _add(folder / f"database-{REVISION}-{FORMAT}.sql", "\n".join(opened.iterdump()).encode() + b"\n")
        _add(folder / f"database-{REVISION}-{FORMAT}.seats", json.dumps(tokens).encode() + b"\n")
        for ruleset, (id, token) in zip(pinned, tokens.items(), strict=True):
            await host.act(id, token, "concede", {})
            export = b"".join([piece async for piece in host.export(id, token)])
            _add(folder / f"{ruleset.replace('@', '-')}-{FORMAT}.json", export)
        await host.close()


async def _played(host: Host, ruleset: str) -> tuple[str, str]:
    created = await host.create({"ruleset": ruleset, "players": [{"name": "Ann"}, {"name": "Bob"}], "points": 500})
    id, chance = created["id"], Random(0)
    tokens = [created["seat"]["token"], (await host.join(id, {"invitation": created["invitation"]}))["seat"]["token"]]
    while (state := await host.state(id, token := chance.choice(tokens)))["sequence"] < EVENTS or state["result"]:
        if state["result"]:
            await host.delete(id, token)
            return await _played(host, ruleset)
        if chosen := choose(state, chance):
            await host.act(id, token, chosen[0], {"input": chosen[1]})
    return id, token


def _add(file: Path, content: bytes) -> None:
    if not file.exists():
        file.write_bytes(content)


if __name__ == "__main__":
    asyncio.run(release(load_referee(), RELEASED / "matches"))
