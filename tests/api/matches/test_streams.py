"""Answers that are sent a piece at a time."""

import httpx
import pytest

from tests.api.matches.seats import ROLL, seated
from tests.api.support import running, wait_until
from umpire.matches.hosting.host import Host
from umpire.wire.errors import Unavailable


@pytest.fixture(scope="module")
def served():
    with running() as api, seated(str(api.base_url)) as (ann, _):
        ann.act("roll", ROLL)
        yield api.app.service.host, ann


def test_a_listener_that_leaves_a_silent_stream_frees_its_place(served):
    host, ann = served
    with ann.listening() as messages:
        next(messages)
        assert host.listeners.audiences
    wait_until(lambda: not host.listeners.audiences)


@pytest.mark.parametrize("path", ["live", "export"])
def test_head_ends_at_once_and_holds_no_place(served, path):
    host, ann = served
    answer = ann.head(path)
    assert (answer.status_code, answer.content, answer.headers["cache-control"]) == (200, b"", "no-store")
    assert ann.state()["sequence"] == 1
    assert not host.listeners.audiences


def test_an_export_that_fails_half_way_is_broken_off(served, monkeypatch):
    async def fail(*_):
        raise Unavailable("DATABASE_UNAVAILABLE", "It is gone.")

    monkeypatch.setattr(Host, "_stored_events", fail)
    with pytest.raises(httpx.RemoteProtocolError):
        served[1].get("export")
