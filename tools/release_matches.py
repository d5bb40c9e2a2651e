"""Record a free and a guided match of each game, as exports and as a database.

Later releases have to go on reading them. This only ever adds: exports for each version of a ruleset, and a dump for
each revision of the tables.
"""

import asyncio
import json
import sqlite3
from contextlib import closing, suppress
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from tests.matches.following import choose
from tests.matches.guided import filled
from tools.generate import ROOT
from tools.release import RELEASED
from umpire.engine.referee import Referee
from umpire.facade import load_referee
from umpire.matches.documents import FORMAT
from umpire.matches.hosting.host import Host
from umpire.matches.hosting.storage.tables import REVISION
from umpire.rosters.importing import import_roster
from umpire.rulebook.ruleset import Ruleset
from umpire.wire.errors import Malformed

GAMES = ("mayhem-40k", "coc-40k")
EVENTS = 40
GUIDED_EVENTS = 80


async def release(referee: Referee, folder: Path) -> None:
    """The dump holds the matches unfinished, and a seat's token for each stands beside it."""
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory() as scratch:
        host = Host(referee, str(database := Path(scratch, "matches.sqlite3")))
        pinned = [referee.library.ruleset(game).pinned for game in GAMES]
        tokens = dict([await _played(host, ruleset) for ruleset in pinned])
        tokens |= dict([await _guided(host, referee.library.ruleset(ruleset)) for ruleset in pinned])
        names = [f"{ruleset.replace('@', '-')}{kind}-{FORMAT}.json" for kind in ("", "-guided") for ruleset in pinned]
        with closing(sqlite3.connect(database)) as opened:
            _add(folder / f"database-{REVISION}-{FORMAT}.sql", "\n".join(opened.iterdump()).encode() + b"\n")
        _add(folder / f"database-{REVISION}-{FORMAT}.seats", json.dumps(tokens).encode() + b"\n")
        for name, (id, token) in zip(names, tokens.items(), strict=True):
            await host.act(id, token, "concede", {})
            export = b"".join([piece async for piece in host.export(id, token)])
            _add(folder / name, export)
        await host.close()


async def _played(host: Host, ruleset: str) -> tuple[str, str]:
    (id, tokens), chance = await _joined(host, ruleset=ruleset, points=500), Random(0)
    while (state := await host.state(id, token := chance.choice(tokens)))["sequence"] < EVENTS or state["result"]:
        if state["result"]:
            await host.delete(id, token)
            return await _played(host, ruleset)
        if chosen := choose(state, chance):
            with suppress(Malformed):  # The server's dice are new each time, and a refusal leaves nothing to record.
                await host.act(id, token, chosen[0], {"input": chosen[1]})
    return id, token


async def _guided(host: Host, ruleset: Ruleset) -> tuple[str, str]:
    """With the example armies, through the set-up and into the fighting."""
    (id, tokens), chance = await _joined(host, ruleset=ruleset.pinned, points=2000, guided=True), Random(0)
    for token, name in zip(tokens, ("dune-patrol", "ash-raiders"), strict=True):
        army = import_roster((ROOT / f"examples/rosters/{name}.ros").read_bytes(), ruleset)
        await host.act(id, token, "register-army", {"input": {"army": army.as_json(defaults=False)}})
    while (state := await host.state(id, token := chance.choice(tokens)))["sequence"] < GUIDED_EVENTS or state[
        "result"
    ]:
        if state["result"]:
            for token in tokens:
                await host.delete(id, token)
            return await _guided(host, ruleset)
        if offers := [offer for offer in state["offers"] if offer["expected"]]:
            # A player acts with several units before ending the phase.
            offer = chance.choices(offers, [0.3 if each["operation"] == "end-phase" else 1 for each in offers])[0]
            await host.act(id, token, offer["operation"], {"input": filled(offer, chance)})
    return id, token


async def _joined(host: Host, **settings: object) -> tuple[str, list[str]]:
    created = await host.create({"players": [{"name": "Ann"}, {"name": "Bob"}], **settings})
    joined = await host.join(created["id"], {"invitation": created["invitation"]})
    return created["id"], [created["seat"]["token"], joined["seat"]["token"]]


def _add(file: Path, content: bytes) -> None:
    if not file.exists():
        file.write_bytes(content)


if __name__ == "__main__":
    asyncio.run(release(load_referee(), RELEASED / "matches"))
