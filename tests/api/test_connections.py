import asyncio
import json
from contextlib import ExitStack, suppress

import pytest
from websockets.sync.client import connect

from tests.api.support import received, running, wait_until
from umpire.api import connections
from umpire.api.declarations import Endpoint, Feature
from umpire.api.http.answers import Answer

HEALTH = b"GET /health HTTP/1.1\r\nconnection: close\r\n\r\n"


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(connections, "REQUEST_SECONDS", 0.1)
    monkeypatch.setattr(connections, "WATCH_SECONDS", 0.05)


def refusal_of(api, sent):
    with api.connect() as connection:
        connection.sendall(sent)
        problem = json.loads(received(connection).rpartition(b"\r\n\r\n")[2])
    return problem["status"], problem["code"]


@pytest.mark.parametrize(
    "sent",
    [
        b"GET /health HTTP/1.1\r\nhost: ",
        b"\r\n",
        b"POST /v1/verify HTTP/1.1\r\ncontent-type: application/json\r\ncontent-length: 9\r\n\r\n{",
        b"POST /v1/verify HTTP/1.1\r\ncontent-type: application/json\r\ntransfer-encoding: chunked\r\n\r\n1\r\n{\r\n",
    ],
)
def test_a_request_that_never_finishes_is_cut_off(api, impatient, sent):
    assert refusal_of(api, sent) == (408, "TOO_SLOW")


def test_a_second_request_that_never_finishes_is_cut_off_too(api, impatient):
    with api.connect() as connection:
        connection.sendall(b"GET /health HTTP/1.1\r\n\r\nGET /hea")
        assert b"TOO_SLOW" in received(connection)


def test_a_connection_that_sends_nothing_is_closed(api, impatient):
    with api.connect() as connection:
        assert received(connection) == b""


@pytest.mark.parametrize("limit", ["UNREAD_SECONDS", "MAX_UNREAD"])
def test_a_client_that_does_not_read_its_answer_is_dropped(impatient, monkeypatch, limit):
    monkeypatch.setattr(connections, limit, 0.1)
    size, lost, forget = 30_000_000, [], connections.Connection.connection_lost
    monkeypatch.setattr(connections.Connection, "connection_lost", lambda *given: lost.append(forget(*given)))
    large = Feature("Large", "", [Endpoint("GET", "/large", lambda _: Answer(bytes(size)))])
    with running(large) as api, api.connect() as connection:
        connection.sendall(b"GET /large HTTP/1.1\r\n\r\n")
        wait_until(lambda: lost)
        assert len(received(connection)) < size


def test_endless_headers_are_refused(api):
    assert refusal_of(api, b"GET /health HTTP/1.1\r\nfiller: " + b"a" * 32_000) == (431, "TOO_LARGE")


@pytest.mark.parametrize("start", [b"hello", "GET /é HTTP/1.1".encode(), b"GET http://[ HTTP/1.1"])
def test_what_is_not_http_gets_a_problem_document(api, start):
    assert refusal_of(api, start + b"\r\n\r\n") == (400, "INVALID_HTTP")


def test_requests_sent_together_are_each_answered_though_they_add_up_to_a_large_head(api):
    with api.connect() as connection:
        connection.sendall(b"GET /health HTTP/1.1\r\nfiller: %b\r\n\r\n" % (b"a" * 5000) * 10 + HEALTH)
        assert received(connection).count(b"200 OK") == 11


def test_a_slow_answer_is_waited_for_and_the_idle_connection_then_closed(impatient, monkeypatch):
    monkeypatch.setattr(connections, "IDLE_SECONDS", 0.1)

    async def slow(_):
        await asyncio.sleep(0.5)
        return "at last"

    with running(Feature("Slow", "", [Endpoint("GET", "/slow", slow)])) as api, api.connect() as connection:
        connection.sendall(b"GET /slow HTTP/1.1\r\n\r\n")
        assert received(connection).endswith(b'"at last"')


def test_a_websocket_counts_as_a_connection_until_it_closes(impatient, monkeypatch):
    monkeypatch.setattr(connections, "MAX_CONNECTIONS", 1)
    monkeypatch.setattr(connections, "MAX_CONNECTIONS_EACH", 1)

    def is_served():
        with api.connect() as connection, suppress(ConnectionError):
            connection.sendall(HEALTH)
            return b"200 OK" in received(connection)

    with running() as api:
        url = f"ws://{api.base_url.netloc.decode()}/graphql"
        with connect(url, subprotocols=["graphql-transport-ws"], proxy=None, open_timeout=60):
            assert not is_served()
        wait_until(is_served)


@pytest.mark.parametrize(("proxies", "served"), [((), False), (("127.0.0.1",), True)])
def test_one_address_cannot_take_every_connection_unless_it_is_a_proxy(monkeypatch, proxies, served):
    monkeypatch.setattr(connections, "MAX_CONNECTIONS_EACH", 2)
    with running(trusted_proxies=proxies) as api, ExitStack() as stack:
        last = [stack.enter_context(api.connect()) for _ in range(3)][-1]
        if served:
            last.sendall(HEALTH)
        assert (b"200 OK" in received(last)) is served


def test_large_headers_that_arrive_whole_are_refused_too(api):
    assert refusal_of(api, b"GET /health HTTP/1.1\r\nfiller: " + b"a" * 32_000 + b"\r\n\r\n") == (431, "TOO_LARGE")
    assert api.get("/health", headers={"filler": "a" * 31_000}).status_code == 200


@pytest.mark.parametrize(("path", "status"), [(b"/v1/resolve/roll", 413), (b"/nowhere", 404)])
def test_a_client_that_sends_a_whole_body_before_it_reads_learns_why_it_was_refused(api, path, status):
    size = 30_000_000  # More than the sockets' buffers hold.
    head = b"POST %b HTTP/1.1\r\nconnection: close\r\ncontent-type: application/json\r\ncontent-length: %d\r\n\r\n"
    assert refusal_of(api, head % (path, size) + bytes(size))[0] == status
