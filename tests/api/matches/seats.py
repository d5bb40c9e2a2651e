"""Clients of a real server, one for each seat."""

import json
from contextlib import contextmanager

import httpx

from tests.support import MAYHEM
from umpire.api.matches.rest import HEARTBEAT

NEW = {"ruleset": MAYHEM, "players": [{"name": "Ann"}, {"name": "Bob"}], "points": 1000}
ROLL = {"expression": "2d6"}


class Seat(httpx.Client):
    def __init__(self, url, id, token):
        headers = {"authorization": f"Bearer {token}"}
        super().__init__(base_url=f"{url}/v1/matches/{id}", headers=headers, trust_env=False, verify=False, timeout=30)
        self.url, self.id, self.token = url, id, token

    def act(self, operation, input=None, **body):
        return self.post(f"resolve/{operation}", json={"input": input or {}} | body).raise_for_status().json()

    def state(self):
        return self.get(f"{self.url}/v1/matches/{self.id}").raise_for_status().json()

    def graphql(self, query, **variables):
        return self.post(f"{self.url}/graphql", json={"query": query, "variables": variables}).json()

    @contextmanager
    def listening(self, headers=None, **parameters):
        """The server-sent messages, as (name, id, data)."""
        # Sooner than the heartbeat, which would keep a silent stream from ever timing out.
        with self.stream("GET", "live", params=parameters, headers=headers, timeout=HEARTBEAT - 1) as answer:
            assert answer.headers["content-type"].startswith("text/event-stream")
            yield _messages(answer.iter_lines())


def _messages(lines):
    fields = {}
    for line in lines:
        if line:
            name, _, value = line.partition(": ")
            fields[name] = value
        elif "data" in fields:
            yield fields.get("event", "message"), fields.get("id"), json.loads(fields["data"])
            fields = {}


def post(url, body):
    return httpx.post(url, json=body, trust_env=False, verify=False, timeout=30)


@contextmanager
def seated(url, **changes):
    created = post(f"{url}/v1/matches", NEW | changes).raise_for_status().json()
    id = created["id"]
    joined = post(f"{url}/v1/matches/{id}/join", {"invitation": created["invitation"]}).raise_for_status().json()
    with Seat(url, id, created["seat"]["token"]) as ann, Seat(url, id, joined["seat"]["token"]) as bob:
        yield ann, bob


def problem(answer):
    assert answer.headers["content-type"] == "application/problem+json"
    return answer.status_code, answer.json()["code"]
