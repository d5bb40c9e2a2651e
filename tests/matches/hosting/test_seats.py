"""Retries that give a seat again, each seat's share of the log, and deleting."""

import asyncio

import pytest

from tests.matches.databases import sql
from tests.matches.hosting.hosts import NEW, ROLL, exported, refusal, seated
from tests.support import referee
from umpire.engine.referee import Referee
from umpire.matches import exports
from umpire.matches.hosting import shares
from umpire.matches.hosting.shares import Shares
from umpire.matches.verifying import verify
from umpire.rulebook.library import Library

pytestmark = pytest.mark.anyio

KEY, OTHER_KEY = "5d0e6c1b-97a4-4f2e-8a55-0c6f3b7d9e21", "c3a1f0e2d4b6978851aa"
GONE = (404, "UNKNOWN_MATCH")


async def test_racing_creations_with_one_key_make_one_match_and_give_one_answer(open_host, database):
    hosts = open_host(), open_host()
    first, *others = await asyncio.gather(*(hosts[n % 2].create(NEW, KEY) for n in range(6)))
    assert others == [first] * 5
    assert sql(database, "SELECT id FROM matches") == [(first["id"],)]
    assert (await hosts[1].state(first["id"], first["seat"]["token"]))["seat"] == "Ann"
    assert await refusal(hosts[0].create(NEW | {"points": 5}, KEY)) == (422, "IDEMPOTENCY_KEY_REUSED")
    assert (await hosts[0].create(NEW, OTHER_KEY))["id"] != first["id"]


async def test_a_join_can_be_retried_only_with_its_key_and_its_invitation(open_host):
    hosts = open_host(), open_host()
    created = await hosts[0].create(NEW, KEY)
    id, body = created["id"], {"invitation": created["invitation"]}
    first, *others = await asyncio.gather(*(hosts[n % 2].join(id, body, OTHER_KEY) for n in range(4)))
    await hosts[0].act(id, first["seat"]["token"], "roll", ROLL)
    assert [*others, await hosts[1].join(id, body, OTHER_KEY)] == [first] * 4
    for key in (None, KEY):
        assert await refusal(hosts[0].join(id, body, key)) == (409, "INVITATION_USED")
    assert await refusal(hosts[0].join(id, {"invitation": "guess"}, OTHER_KEY)) == (403, "WRONG_INVITATION")
    assert await refusal(hosts[0].join(id, body | {"entropy": "x"}, OTHER_KEY)) == (422, "IDEMPOTENCY_KEY_REUSED")


async def test_neither_a_key_nor_what_it_gives_is_stored(open_host, database):
    host = open_host()
    created = await host.create(NEW, KEY)
    joined = await host.join(created["id"], {"invitation": created["invitation"]}, KEY)
    secrets = {KEY, created["invitation"], created["seat"]["token"], joined["seat"]["token"]}
    stored = repr(sql(database, "SELECT * FROM matches")[0][:])
    assert len(secrets) == 4
    assert [secret for secret in secrets if secret in stored] == []


@pytest.mark.parametrize("key", ["", "1", "fifteen-letters"])
async def test_a_key_that_could_be_guessed_gives_out_no_seat(open_host, key):
    host = open_host()
    first, second = [await host.create(NEW, key) for _ in range(2)]
    assert first["id"] != second["id"]
    await host.join(first["id"], {"invitation": first["invitation"]}, key)
    assert await refusal(host.join(first["id"], {"invitation": first["invitation"]}, key)) == (409, "INVITATION_USED")


async def test_a_seat_uses_up_only_its_own_share_of_the_log(open_host, monkeypatch):
    monkeypatch.setattr(shares, "MAX_EVENTS", 6)
    host = open_host()
    id, ann, bob = await seated(host)
    for token in (ann, bob):
        for _ in range(3):
            await host.act(id, token, "roll", ROLL)
        assert await refusal(host.act(id, token, "roll", ROLL)) == (409, "MATCH_FULL")
    assert (await host.act(id, ann, "concede", {}))["sequence"] == 7


async def test_large_events_use_up_a_share_sooner(open_host, monkeypatch):
    monkeypatch.setattr(shares, "MAX_LOG_BYTES", 12_000)
    host = open_host()
    id, ann, bob = await seated(host)
    await host.act(id, ann, "roll", {"input": {"expression": "1000d6"}})  # Its faces stand in it three times.
    assert await refusal(host.act(id, ann, "roll", ROLL)) == (409, "MATCH_FULL")
    assert (await host.act(id, bob, "roll", ROLL))["sequence"] == 2


async def test_the_seats_halve_what_is_left_of_a_log_from_before_shares(open_host, database, monkeypatch):
    monkeypatch.setattr(shares, "MAX_EVENTS", 6)
    host = open_host()
    id, ann, bob = await seated(host)
    for _ in range(2):
        await host.act(id, ann, "roll", ROLL)
    sql(database, "UPDATE matches SET shares = NULL")
    for token in (bob, ann):
        for _ in range(2):
            await host.act(id, token, "roll", ROLL)
        assert await refusal(host.act(id, token, "roll", ROLL)) == (409, "MATCH_FULL")


def test_an_answer_is_charged_to_the_seat_that_asked():
    used = Shares()
    used.charge(0, "shooting", 10, asks_opponent=True)
    used.charge(1, "roll", 1, asks_opponent=False)
    used.charge(1, "shooting", 1000, asks_opponent=False)
    used.charge(1, "shooting", 100, asks_opponent=False)
    assert (used.events, used.sizes) == ([2, 2], [1010, 101])


async def test_an_event_too_large_to_be_verified_is_refused(open_host, monkeypatch):
    monkeypatch.setattr(exports, "MAX_EVENT_VALUES", 2000)
    host = open_host()
    id, ann, _ = await seated(host)
    assert await refusal(host.act(id, ann, "roll", {"input": {"expression": "1000d6"}})) == (413, "TOO_LARGE")
    assert (await host.act(id, ann, "roll", ROLL))["sequence"] == 1


async def test_deleting_a_guided_match_concedes_it_and_leaves_the_opponent_their_record(open_host, database):
    host = open_host()
    created = await host.create(NEW | {"guided": True}, KEY)
    id, ann = created["id"], created["seat"]["token"]
    bob = (await host.join(id, {"invitation": created["invitation"]}))["seat"]["token"]
    guest = (await host.admit_spectators(id, ann))["token"]
    await host.delete(id, ann)

    for again in (host.state(id, ann), host.delete(id, ann), host.create(NEW | {"guided": True}, KEY)):
        assert await refusal(again) == GONE
    assert await refusal(host.state(id, guest)) == (401, "WRONG_TOKEN")
    result = verify(referee(), await exported(host, id, bob))["result"]
    assert (result["ending"], result["winner"]) == ("CONCEDED", "Bob")
    await host.delete(id, bob)
    assert sql(database, "SELECT id FROM matches UNION SELECT match_id FROM match_events") == []


async def test_deleting_a_finished_guided_match_changes_no_result(open_host):
    host = open_host()
    id, ann, bob = await seated(host, guided=True)
    await host.act(id, ann, "concede", {})
    before = await exported(host, id, ann)
    await host.delete(id, bob)
    assert await exported(host, id, ann) == before


async def test_a_guided_match_that_nobody_joined_is_erased_at_once(open_host):
    host = open_host()
    created = await host.create(NEW | {"guided": True})
    await host.delete(created["id"], created["seat"]["token"])
    assert await refusal(host.join(created["id"], {"invitation": created["invitation"]})) == GONE


async def test_a_guided_match_can_be_deleted_although_its_rules_are_no_longer_loaded(open_host, database):
    host = open_host()
    id, *tokens = await seated(host, guided=True)
    host.referee = Referee(Library([referee().library.ruleset("wh40k-5e")]), referee().games)
    for token in tokens:
        await host.delete(id, token)
    assert sql(database, "SELECT id FROM matches") == []
