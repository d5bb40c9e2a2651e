import json
import secrets

import pytest

from tests.api.matches.seats import NEW, ROLL, Seat, post, problem, seated
from tests.serving import serving
from umpire.api.service import NEW_MATCHES_AN_HOUR


@pytest.fixture
def seats(server_url):
    with seated(server_url) as both:
        yield both


def test_the_creator_gets_one_seat_and_an_invitation_that_works_once(server_url):
    answer = post(f"{server_url}/v1/matches", NEW)
    created, join = answer.json(), f"{server_url}{answer.headers['location']}/join"
    assert (answer.status_code, set(created)) == (201, {"id", "seat", "invitation", "seedCommitment"})
    with Seat(server_url, created["id"], created["seat"]["token"]) as ann:
        assert (ann.state()["status"], ann.state()["offers"]) == ("AWAITING_OPPONENT", [])
        assert problem(ann.post("resolve/roll", json={"input": ROLL})) == (409, "NOT_JOINED")
        assert problem(post(join, {"invitation": ann.token})) == (403, "WRONG_INVITATION")
        seat = post(join, {"invitation": created["invitation"]}).json()["seat"]
        assert seat["name"] == "Bob"
        assert problem(post(join, {"invitation": created["invitation"]})) == (409, "INVITATION_USED")
        assert ann.act("roll", ROLL)["sequence"] == 1
        assert seat["token"] not in json.dumps(ann.state()) + ann.get("export").text


@pytest.mark.parametrize(
    ("changes", "refusal"),
    [
        ({"players": [{"name": "Ann"}, {"name": " ann"}]}, (422, "SAME_NAME")),
        ({"players": [{"name": "Ann"}]}, (422, "TOO_SHORT")),
        ({"seed": "mine"}, (422, "UNKNOWN_FIELD")),
        ({"ruleset": "chess"}, (404, "UNKNOWN_RULESET")),
    ],
)
def test_a_match_that_makes_no_sense_is_not_created(server_url, changes, refusal):
    assert problem(post(f"{server_url}/v1/matches", NEW | changes)) == refusal


def test_one_address_can_create_only_so_many_matches(tmp_path):
    with serving(tmp_path, "--rate-limit", 100_000) as (url, _), Seat(url, "", "none") as client:
        # Each request is counted before it is read, so empty ones reach the limit quickest.
        codes = (client.post(f"{url}/v1/matches", json={}).status_code for _ in range(2 * NEW_MATCHES_AN_HOUR))
        assert next(count for count, code in enumerate(codes) if code == 429) >= NEW_MATCHES_AN_HOUR


@pytest.mark.parametrize("path", ["", "events", "export", "live", "operations"])
def test_nothing_can_be_read_without_a_token_of_the_match(server_url, seats, path):
    other = post(f"{server_url}/v1/matches", NEW).json()
    for id, token in ((seats[0].id, other["seat"]["token"]), (other["id"], other["invitation"])):
        with Seat(server_url, id, token) as stranger:
            assert problem(stranger.get(path)) == (401, "WRONG_TOKEN")
            del stranger.headers["authorization"]
            assert problem(stranger.get(path)) == (401, "TOKEN_NEEDED")
    with Seat(server_url, "no%00such", seats[0].token) as lost:
        assert problem(lost.get(path)) == (404, "UNKNOWN_MATCH")


def test_a_spectator_can_only_read(server_url, seats):
    ann, _ = seats
    rolled = ann.act("roll", ROLL)
    with Seat(server_url, ann.id, ann.post("spectators").json()["token"]) as guest:
        assert guest.get("events").json()["items"] == [rolled]
        assert (guest.state()["seat"], guest.state()["offers"]) == (None, [])
        for answer in (guest.post("resolve/concede", json={}), guest.post("spectators"), guest.delete("")):
            assert problem(answer) == (403, "READ_ONLY")


def test_events_come_a_page_at_a_time(seats):
    ann, bob = seats
    events = [ann.act("roll", ROLL) for _ in range(5)]
    first = bob.get("events?after=1&limit=3").json()
    second = bob.get("events", params={"after": 1, "cursor": first["nextCursor"]}).json()
    assert (first["items"] + second["items"], second["totalCount"], second["nextCursor"]) == (events[1:], 4, None)
    assert bob.get("events?after=99").json() == {"items": [], "totalCount": 0, "nextCursor": None}
    assert problem(bob.get("events?cursor=x")) == (422, "INVALID_CURSOR")


def test_a_retry_with_the_same_key_gets_the_same_bytes(seats):
    ann, _ = seats
    first, again = (ann.post("resolve/roll", json={"input": ROLL}, headers={"idempotency-key": "k"}) for _ in range(2))
    assert (first.content, first.headers["cache-control"]) == (again.content, "no-store")
    long_key = ann.post("resolve/roll", json={"input": ROLL}, headers={"idempotency-key": "k" * 256})
    assert problem(long_key) == (400, "BAD_IDEMPOTENCY_KEY")


def test_an_illegal_action_is_answered_and_is_no_event(seats):
    ann, _ = seats
    before = ann.state()
    answer = ann.act("budget", {"formationCosts": [501]})
    assert (answer["sequence"], answer["resolution"]["status"]) == (None, "ILLEGAL")
    assert ann.state() == before


def test_a_misspelt_operation_gets_a_suggestion(seats):
    assert 'Did you mean "concede"?' in seats[0].post("resolve/conceed", json={}).json()["detail"]


def test_server_sent_events_resume_and_end_with_the_match(seats):
    ann, bob = seats
    events = [ann.act("roll", ROLL) for _ in range(3)]
    with bob.listening({"last-event-id": "2"}, after=1) as messages:
        assert next(messages) == ("message", "3", events[2])
        later = [ann.act("roll", ROLL), ann.act("concede")]
        assert list(messages) == [("message", "4", later[0]), ("message", "5", later[1])]


def test_the_stream_tells_the_creator_of_the_join_and_ends_when_the_match_is_deleted(server_url):
    created = post(f"{server_url}/v1/matches", NEW).json()
    with Seat(server_url, created["id"], created["seat"]["token"]) as ann, ann.listening(state=True) as messages:
        assert next(messages)[2]["status"] == "AWAITING_OPPONENT"
        ann.post("join", json={"invitation": created["invitation"]})
        assert next(messages) == ("state", None, ann.state())
        assert ann.delete("").status_code == 204
        assert list(messages) == []


@pytest.mark.parametrize("state", [False, True])
def test_a_client_that_has_heard_a_whole_match_is_told_to_stop(seats, state):
    ann, bob = seats
    ann.act("concede")
    with bob.listening(state=state) as messages:
        assert [name for name, _, _ in messages] == ["message", "state"][: 1 + state]
    assert bob.get("live", params={"state": state}, headers={"last-event-id": "1"}).status_code == 204


def test_the_last_state_has_an_id_so_that_it_is_not_asked_for_again(seats):
    ann, bob = seats
    ann.act("concede")
    with bob.listening(state=True, after=1) as messages:
        assert list(messages) == [("state", "1", bob.state())]


def test_creating_and_joining_again_with_the_same_key_gives_the_same_seat(server_url):
    with Seat(server_url, "", "none") as client:
        client.headers["idempotency-key"] = secrets.token_hex(16)
        created, again = (client.post(f"{server_url}/v1/matches", json=NEW) for _ in range(2))
        assert (again.status_code, again.json()) == (201, created.json())
        join, body = f"{server_url}{again.headers['location']}/join", {"invitation": again.json()["invitation"]}
        joined, again = (client.post(join, json=body) for _ in range(2))
        assert (again.status_code, again.json()) == (200, joined.json())
