import asyncio
import json
import logging
import os
import sqlite3
import subprocess
import sys
from contextlib import aclosing, closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import column, event, insert, make_url, table

from tests.matches.databases import connected, sql
from tests.matches.hosting.hosts import NEW, ROLL, exported, refusal, seated
from tests.support import ROOT, referee
from tools.release import RELEASED
from umpire.matches.hosting import connection, live, shares
from umpire.matches.hosting import host as hosting
from umpire.matches.hosting.storage import database as databases
from umpire.matches.hosting.storage.tables import metadata
from umpire.matches.verifying import verify

pytestmark = pytest.mark.anyio


async def test_a_match_outlives_its_server(open_host):
    first = open_host()
    id, ann, bob = await seated(first, players=[{"name": "Änn \0 '); --"}, {"name": "🎲"}])
    rolled = await first.act(id, ann, "roll", ROLL)
    await first.close()

    second = open_host()
    await second.act(id, bob, "concede", {})
    export = await exported(second, id, ann)
    assert export["events"][0] == rolled
    assert export["match"]["players"] == ["Änn \0 '); --", "🎲"]
    assert verify(referee(), export)["problems"] == []


async def test_racing_writers_on_two_servers_each_get_their_own_place(open_host):
    hosts = open_host(), open_host()
    id, *tokens = await seated(hosts[0])
    answers = await asyncio.gather(*(hosts[n % 2].act(id, tokens[n // 2 % 2], "roll", ROLL) for n in range(40)))
    assert sorted(answer["sequence"] for answer in answers) == list(range(1, 41))
    assert (await hosts[1].events(id, tokens[0])).events == sorted(answers, key=lambda answer: answer["sequence"])


async def test_a_refused_write_spoils_none_that_share_its_commit(open_host):
    host = open_host()
    id, ann, _ = await seated(host)
    writes = (
        host.act(id, token, "roll", body) for token, body in [(ann, ROLL), ("wrong", ROLL), (ann, {}), (ann, ROLL)]
    )
    answers = await asyncio.gather(*writes, return_exceptions=True)
    assert [answer.status for answer in answers[1:3]] == [401, 422]
    assert sorted(answer["sequence"] for answer in answers[::3]) == [1, 2]
    assert (await host.state(id, ann))["sequence"] == 2


async def test_of_racing_joins_one_gets_the_seat(open_host):
    hosts = open_host(), open_host()
    created = await hosts[0].create(NEW)
    joins = (hosts[n % 2].join(created["id"], {"invitation": created["invitation"]}) for n in range(6))
    answers = await asyncio.gather(*joins, return_exceptions=True)
    assert sorted(getattr(answer, "code", "") for answer in answers) == ["", *["INVITATION_USED"] * 5]


async def test_an_idempotency_key_gives_one_event_however_often_it_is_sent(open_host):
    hosts = open_host(), open_host()
    id, ann, bob = await seated(hosts[0])
    answers = await asyncio.gather(*(hosts[n % 2].act(id, ann, "roll", ROLL, "k") for n in range(8)))
    assert all(answer == answers[0] for answer in answers)
    other = hosts[0].act(id, ann, "roll", {"input": {"expression": "3d6"}}, "k")
    assert await refusal(other) == (422, "IDEMPOTENCY_KEY_REUSED")
    assert (await hosts[0].act(id, bob, "roll", ROLL, "k"))["sequence"] == 2
    await hosts[0].act(id, bob, "concede", {})
    assert await hosts[1].act(id, ann, "roll", ROLL, "k") == answers[0]


async def test_no_token_or_invitation_is_stored(open_host, database):
    host = open_host()
    created = await host.create(NEW)
    id, ann = created["id"], created["seat"]["token"]
    bob = (await host.join(id, {"invitation": created["invitation"]}))["seat"]["token"]
    guest = (await host.admit_spectators(id, ann))["token"]
    await host.act(id, ann, "roll", ROLL, "k")
    stored = repr(sql(database, "SELECT * FROM matches, match_events")[0][:])
    assert id in stored
    assert not [secret for secret in (ann, bob, guest, created["invitation"]) if secret in stored]


async def test_a_deleted_match_leaves_nothing_and_takes_no_other(open_host, database):
    host = open_host()
    matches = [await seated(host), await seated(host)]
    for id, ann, _ in matches:
        await host.act(id, ann, "roll", ROLL)
    id, ann, bob = matches[0]
    await host.delete(id, bob)
    assert await refusal(host.state(id, ann)) == (404, "UNKNOWN_MATCH")
    assert sql(database, "SELECT match_id FROM match_events") == [(matches[1][0],)]


@pytest.mark.parametrize(("limit", "value"), [("MAX_EVENTS", 1), ("MAX_LOG_BYTES", 100)])
async def test_a_full_match_can_only_be_conceded(open_host, monkeypatch, limit, value):
    monkeypatch.setattr(shares, limit, value)
    host = open_host()
    id, ann, _ = await seated(host)
    await host.act(id, ann, "roll", ROLL)
    assert await refusal(host.act(id, ann, "roll", ROLL)) == (409, "MATCH_FULL")
    assert (await host.act(id, ann, "concede", {}))["sequence"] == 2


async def test_the_migrations_make_the_tables_that_the_code_uses(open_host, database):
    with connected(database) as opened:
        databases.upgrade(opened)
        assert compare_metadata(MigrationContext.configure(opened), metadata) == []
    await seated(open_host())


async def test_the_matches_that_release_1_0_0_stored_open_whole_and_play_on(open_host, database, monkeypatch):
    dump = RELEASED / "matches/database-0001-1.sql"
    with closing(sqlite3.connect(":memory:")) as released, connected(database) as opened, monkeypatch.context() as then:
        released.executescript(dump.read_text(encoding="utf-8"))
        released.row_factory = sqlite3.Row
        then.setattr(databases, "REVISION", "0001")
        databases.upgrade(opened)
        rows = {
            name: list(map(dict, released.execute(f"SELECT * FROM {name}"))) for name in ("matches", "match_events")
        }
        for name, each in rows.items():
            opened.execute(insert(table(name, *map(column, each[0]))), each)
    host = open_host()
    for id, token in json.loads(dump.with_suffix(".seats").read_bytes()).items():
        stored = [json.loads(row["event"]) for row in rows["match_events"] if row["match_id"] == id]
        played = [await host.act(id, token, name, body) for name, body in (("roll", ROLL), ("concede", {}))]
        export = await exported(host, id, token)
        assert export["events"] == stored + played
        assert verify(referee(), export)["problems"] == []
    assert sql(database, "SELECT version_num FROM alembic_version") == [(databases.REVISION,)]


def test_servers_that_start_together_migrate_once(database):
    start = (
        "import sys; from umpire.matches.hosting.storage.store import Store;"
        "print(flush=True); input(); Store(sys.argv[1], 1).database.close()"
    )
    options = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "cwd": ROOT / "service", "bufsize": 0}
    servers = [subprocess.Popen([sys.executable, "-c", start, database], **options) for _ in range(3)]
    for server in servers:
        server.stdout.readline()
    for server in servers:
        server.stdin.write(b"\n")
    for server in servers:
        server.communicate()
    assert [server.returncode for server in servers] == [0, 0, 0]
    assert len(sql(database, "SELECT * FROM alembic_version")) == 1


async def test_tables_that_a_later_release_made_are_neither_used_nor_changed(open_host, database, tmp_path, caplog):
    sql(database, "CREATE TABLE alembic_version (version_num VARCHAR(32))")
    sql(database, "INSERT INTO alembic_version VALUES ('9999')")
    files = {path: path.read_bytes() for path in tmp_path.iterdir()}
    host = open_host()
    assert await refusal(host.connection.check()) == (503, "DATABASE_UNAVAILABLE")
    assert await refusal(host.create(NEW)) == (503, "DATABASE_UNAVAILABLE")
    assert "newer release (revision 9999" in caplog.text
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == files
    with connected(database) as opened:
        assert opened.dialect.get_table_names(opened) == ["alembic_version"]


async def test_a_match_that_a_newer_release_saved_is_left_alone(open_host, database):
    host = open_host()
    id, ann, _ = await seated(host)
    sql(database, r"""UPDATE matches SET snapshot = replace(snapshot, '"format"\:', '"format"\:9')""")
    assert await refusal(host.act(id, ann, "roll", ROLL)) == (503, "DATABASE_UNAVAILABLE")
    assert sql(database, "SELECT * FROM match_events") == []


async def test_a_write_that_fails_half_way_leaves_nothing_and_logs_no_secret(open_host, database, caplog):
    host = open_host()
    id, ann, _ = await seated(host)
    if database.startswith("sqlite"):
        breaking = "CREATE TRIGGER broken BEFORE UPDATE ON matches BEGIN SELECT RAISE(ABORT, 'broken'); END"
        mending = "DROP TRIGGER broken"
    else:
        breaking = "ALTER TABLE matches ADD CONSTRAINT broken CHECK (revision < 0) NOT VALID"
        mending = "ALTER TABLE matches DROP CONSTRAINT broken"
    sql(database, breaking)
    with caplog.at_level(logging.ERROR):
        assert await refusal(host.act(id, ann, "roll", ROLL, "k")) == (503, "DATABASE_UNAVAILABLE")
    assert "broken" in caplog.text
    assert sql(database, "SELECT seed FROM matches")[0][0] not in caplog.text
    sql(database, mending)
    assert (await host.act(id, ann, "roll", ROLL, "k"))["sequence"] == 1


@pytest.mark.parametrize("database", ["sqlite"], indirect=True)
async def test_a_full_disk_gives_a_503_and_loses_nothing(open_host):
    host = open_host()
    id, ann, _ = await seated(host)
    first = await host.act(id, ann, "roll", ROLL)
    engine = await host.connection.run(lambda store: store.database.engine)
    event.listen(engine, "checkout", lambda opened, *_: opened.execute("PRAGMA max_page_count = 1"))
    large = {"input": {"expression": "1000d6"}}
    assert await refusal(host.act(id, ann, "roll", large)) == (503, "DATABASE_UNAVAILABLE")
    assert (await host.events(id, ann)).events == [first]
    assert (await open_host().act(id, ann, "roll", ROLL))["sequence"] == 2


@pytest.mark.parametrize("database", ["postgresql"], indirect=True)
async def test_matches_and_listeners_come_back_with_the_database(open_host, database):
    writer, hearer = open_host(), open_host()
    id, ann, _ = await seated(writer)
    name, server = make_url(database).database, os.environ["UMPIRE_TEST_POSTGRES"]
    async with aclosing(hearer.follow(id, ann, 0)) as pages:
        await anext(pages)
        sql(server, f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
        sql(server, f"SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = '{name}'")
        assert await refusal(writer.act(id, ann, "roll", ROLL)) == (503, "DATABASE_UNAVAILABLE")
        sql(server, f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")
        rolled = await writer.act(id, ann, "roll", ROLL)
        async with asyncio.timeout(20):
            while not (page := await anext(pages)):
                pass
        assert page.events == [rolled]


@pytest.mark.parametrize("database", ["sqlite"], indirect=True)
async def test_a_file_that_is_no_database_is_left_as_it_is_and_tried_again(open_host, tmp_path, monkeypatch):
    monkeypatch.setattr(connection, "RETRY_AFTER", 0)
    path = tmp_path / "notes.txt"
    path.write_text("Not a database. " * 100)
    host = open_host(str(path))
    assert await refusal(host.create(NEW)) == (503, "DATABASE_UNAVAILABLE")
    assert path.read_text() == "Not a database. " * 100
    path.unlink()
    assert await host.create(NEW)


@pytest.mark.parametrize("database", ["sqlite"], indirect=True)
async def test_the_default_file_is_private_and_is_not_made_until_it_is_needed(open_host, tmp_path, monkeypatch):
    monkeypatch.setattr(connection, "user_data_path", lambda name, appauthor: tmp_path / name)
    host = open_host(None)
    await host.connection.check()
    assert list(tmp_path.iterdir()) == []
    await host.create(NEW)
    assert (tmp_path / "umpire" / "matches.sqlite3").stat().st_mode & 0o077 == 0


async def test_a_listener_hears_another_server_with_no_gap_and_no_repeat(open_host, monkeypatch):
    monkeypatch.setattr(live, "POLL_BESIDE_NOTIFICATIONS", 1000)
    writer, hearer = open_host(), open_host()
    id, ann, bob = await seated(writer)
    for _ in range(3):
        await writer.act(id, ann, "roll", ROLL)

    async def listen():
        return [event["sequence"] async for page in hearer.follow(id, bob, 2) if page for event in page.events]

    heard = asyncio.create_task(listen())
    for _ in range(4):
        await asyncio.gather(*(writer.act(id, ann, "roll", ROLL) for _ in range(5)))
    await writer.act(id, ann, "concede", {})
    assert await asyncio.wait_for(heard, 20) == list(range(3, 25))


async def test_a_listener_that_stops_reading_holds_up_no_writer_and_misses_nothing(open_host):
    host = open_host()
    id, ann, bob = await seated(host)
    async with aclosing(host.follow(id, bob, 0)) as pages:
        await anext(pages)
        for _ in range(hosting.PAGE + 5):
            await host.act(id, ann, "roll", ROLL)
        heard = (await anext(pages)).events + (await anext(pages)).events
    assert [event["sequence"] for event in heard] == list(range(1, hosting.PAGE + 6))


async def test_listeners_are_limited_and_spectators_cannot_crowd_out_a_seat(open_host, monkeypatch):
    monkeypatch.setattr(live, "MAX_LISTENERS_A_TOKEN", 1)
    host = open_host()
    id, ann, _ = await seated(host)
    guest = (await host.admit_spectators(id, ann))["token"]
    async with aclosing(host.follow(id, guest, 0)) as watching, aclosing(host.follow(id, ann, 0)) as playing:
        await anext(watching)
        assert await refusal(anext(host.follow(id, guest, 0))) == (503, "TOO_MANY_LISTENERS")
        await anext(playing)
        await host.admit_spectators(id, ann)
        assert await refusal(anext(watching)) == (401, "WRONG_TOKEN")
