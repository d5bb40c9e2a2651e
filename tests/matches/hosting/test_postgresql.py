"""PostgreSQL as it is hosted: behind a pooler, with a standby, and sometimes not answering."""

import asyncio
from contextlib import aclosing

import pytest
from sqlalchemy import make_url

from tests.api.support import wait_until
from tests.matches.clusters import cluster, pgbouncer
from tests.matches.databases import connected, sql
from tests.matches.hosting.hosts import NEW, ROLL, refusal, seated
from tests.serving import free_port
from umpire.matches.hosting import connection, live

pytestmark = [pytest.mark.anyio, pytest.mark.parametrize("database", ["postgresql"], indirect=True)]

DOWN = (503, "DATABASE_UNAVAILABLE")


@pytest.fixture(autouse=True)
def only_notifications_on_a_direct_connection(monkeypatch):
    monkeypatch.setattr(live, "POLL_BESIDE_NOTIFICATIONS", 1000)


async def next_events(pages):
    async with asyncio.timeout(30):
        while not (page := await anext(pages)):
            pass
    return page.events


async def until_it_works(call):
    async with asyncio.timeout(60):
        while True:
            try:
                return await call()
            except connection.Unavailable:
                await asyncio.sleep(0.1)


async def test_matches_and_live_events_work_through_pgbouncer_and_leave_nothing_in_its_pool(open_host, database):
    with pgbouncer(database) as pooled:
        writer, hearer = open_host(pooled), open_host(pooled)
        matches = [await seated(writer) for _ in range(4)]
        for sequence in range(1, 26):
            events = await asyncio.gather(*(writer.act(id, ann, "roll", ROLL) for id, ann, _ in matches))
            assert [event["sequence"] for event in events] == [sequence] * 4
        id, ann, bob = matches[0]
        async with aclosing(hearer.follow(id, bob, 25)) as pages:
            await anext(pages)
            for _ in range(3):
                rolled = await writer.act(id, ann, "roll", ROLL)
                assert await next_events(pages) == [rolled]
        left = """SELECT current_setting('lock_timeout'), (SELECT count(*) FROM pg_listening_channels()),
                         (SELECT count(*) FROM pg_prepared_statements)"""
        with connected(pooled) as first, connected(pooled) as second:
            for each in (first, second):
                each.exec_driver_sql("BEGIN")  # So that each has one of the pool's two connections.
                assert each.exec_driver_sql(left).one() == ("0", 0, 0)


@pytest.mark.parametrize(
    "form",
    [
        "postgresql://{user}@127.0.0.1:{closed},{host}:{port}/{name}",
        "postgres://{user}@[::1]:{closed},{host}:{port}/{name}?application_name=umpire",
        "postgresql://{user}@/{name}?host=127.0.0.1:{closed}&host={host}:{port}",
        "postgresql://{user}@/{name}?host=127.0.0.1,{host}&port={closed},{port}",
    ],
)
async def test_a_url_with_several_hosts_connects_and_listens(open_host, database, form, caplog):
    url = make_url(database)
    user = f"{url.username}:{url.password or 'a,b'}"
    host = open_host(form.format(user=user, closed=free_port(), host=url.host, port=url.port, name=url.database))
    id, ann, bob = await seated(host)
    async with aclosing(host.follow(id, bob, 0)) as pages:
        await anext(pages)
        listening = f"SELECT 1 FROM pg_stat_activity WHERE datname = '{url.database}' AND query LIKE 'LISTEN%'"
        await asyncio.to_thread(wait_until, lambda: sql(database, listening))
        rolled = await open_host().act(id, ann, "roll", ROLL)
        assert await next_events(pages) == [rolled]
    assert caplog.text == ""


@pytest.mark.parametrize("rest", ["localhost:port/umpire", "a:1,[b/umpire", "/umpire?host=a,b&port=1,2,3"])
async def test_a_url_that_cannot_be_read_is_a_503_and_a_line_without_the_password(open_host, caplog, rest):
    assert await refusal(open_host(f"postgresql://umpire:hunter2@{rest}").create(NEW)) == DOWN
    assert "database of matches" in caplog.text
    assert "hunter2" not in caplog.text


async def test_a_standby_is_passed_over_until_it_takes_the_place_of_a_primary_that_hangs(open_host, monkeypatch):
    with cluster() as primary, cluster(standby_of=primary) as standby:
        host = open_host(f"postgresql://umpire@{standby.address},{primary.address}/postgres")
        id, ann, bob = await seated(host)
        wait_until(lambda: sql(standby.url, "SELECT to_regclass('matches')") != [(None,)])
        wait_until(lambda: sql(standby.url, "SELECT revision FROM matches") == [(1,)])
        assert await refusal(open_host(standby.url).connection.check()) == DOWN

        async with aclosing(host.follow(id, bob, 0)) as pages:
            await anext(pages)
            monkeypatch.setattr(connection, "ANSWER_SECONDS", 1)
            monkeypatch.setattr(connection, "HUNG_SECONDS", 0.5)
            with primary.frozen():
                calls = [refusal(host.act(id, ann, "roll", ROLL)) for _ in range(40)]
                assert await asyncio.wait_for(asyncio.gather(*calls), 20) == [DOWN] * 40
                standby.control("promote")
                rolled = await until_it_works(lambda: host.act(id, ann, "roll", ROLL, "key"))
                assert (rolled["sequence"], await next_events(pages)) == (1, [rolled])


async def test_a_server_that_stops_taking_writes_is_not_ready_until_it_takes_them_again(open_host, database):
    host, name = open_host(), make_url(database).database
    sql(database, f"ALTER DATABASE {name} SET default_transaction_read_only = on")
    assert await refusal(host.connection.check()) == DOWN
    sql(f"{database}?options=-cdefault_transaction_read_only%3Doff", f"ALTER DATABASE {name} RESET ALL")
    await until_it_works(host.connection.check)
    assert sql(database, "SELECT id FROM matches") == []
