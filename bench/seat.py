"""The first seat of a new match on a server, and its opponent."""

from copy import copy

from bench.load import answer, request


class Seat:
    def __init__(self, port: int, ruleset: str = "mayhem-40k") -> None:
        new = {"ruleset": ruleset, "players": [{"name": "Ada"}, {"name": "Bo"}], "points": 1500}
        created = answer(port, request("/v1/matches", new))
        self._match, self._token = f"/v1/matches/{created['id']}", created["seat"]["token"]
        joined = answer(port, request(f"{self._match}/join", {"invitation": created["invitation"]}))
        self.opponent = copy(self)
        self.opponent._token = joined["seat"]["token"]

    def request(self, path: str, body: object = None) -> bytes:
        bearer = f"\r\nAuthorization: Bearer {self._token}\r\n".encode()
        return request(self._match + path, body).replace(b"\r\n", bearer, 1)

    def action(self, operation: str, input: dict) -> bytes:
        return self.request(f"/resolve/{operation}", {"input": input})
