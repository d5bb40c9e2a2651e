"""A match with no server and no database. Every receipt made here is checked as a client would check it."""

import pytest

from tests.support import referee
from umpire.engine.documents import RulesetStamp
from umpire.games.match_state import MatchState
from umpire.matches import dice, match
from umpire.matches.documents import ActionRequest, MatchEvent, MatchHeader
from umpire.matches.snapshot import Snapshot
from umpire.matches.verifying import verify
from umpire.wire.errors import UmpireError

ANN, BOB = "Ann", "Bob"
SEED = "a seed for tests"
STATE_FIELDS = {field.alias for field in MatchState.model_fields.values()}


class Refused(Exception):
    def __init__(self, answer):
        self.resolution = answer["resolution"]


class Match:
    def __init__(self, ruleset, *, real_dice=True, points=1000, entropy=("", ""), judge=None, guided=False):
        self.referee = judge or referee()
        self.ruleset = rules = self.referee.library.ruleset(ruleset)
        header = MatchHeader(
            id="0" * 24,
            ruleset=RulesetStamp(id=rules.id, version=rules.version, digest=rules.digest),
            players=(ANN, BOB),
            points=points,
            dice="TABLE" if real_dice else "SERVER",
            seed_commitment=dice.commitment(SEED),
            entropy=entropy,
            guided=guided or None,
        )
        self.match = match.Match.begin(self.referee, rules, header)
        self.events = []

    def send(self, player, operation, input=None, faces=None, **body):
        self.match.snapshot = Snapshot.load(self.match.snapshot.dump())
        request = ActionRequest.read({"input": input or {}, "dice": faces and {"faces": faces}} | body)
        event = self.match.play(SEED, player, operation, request)
        if event["sequence"] is None:
            raise Refused(event)
        MatchEvent.read(event)
        if event["resolution"]:
            assert event["resolution"]["dice"]["seed"] is None
            assert verify(self.referee, event["resolution"])["problems"] == []
        self.events.append(event)
        return event

    def outcome(self, player, operation, input=None, faces=None):
        resolution = self.send(player, operation, input, faces)["resolution"]
        assert resolution["status"] == "RESOLVED", resolution["pending"]
        return resolution["outcome"]

    def refused(self, player, operation, input=None, faces=None, **body):
        """The code of the violation or of the error."""
        with pytest.raises((Refused, UmpireError)) as caught:
            self.send(player, operation, input, faces, **body)
        error = caught.value
        return error.code if isinstance(error, UmpireError) else error.resolution["violations"][0]["code"]

    def agree(self, player, operation, input=None):
        proposal = self.send(player, operation, input)["sequence"]
        return self.send(BOB if player == ANN else ANN, "accept", {"proposal": proposal})

    @property
    def result(self):
        return self.match.snapshot.result

    @property
    def board(self):
        return self.match.snapshot.board

    def state(self, player=ANN):
        state = self.match.state(SEED, player)
        assert self.referee is not referee() or state.keys() == STATE_FIELDS
        return state

    def side(self, player):
        return next(side for side in self.state(player)["sides"] if side["name"] == player)

    def unit(self, player, id):
        return next(unit for unit in self.side(player)["units"] if unit["id"] == id)

    def offers(self, player, operation=None):
        return [offer for offer in self.state(player)["offers"] if operation in (None, offer["operation"])]

    def expected(self, player):
        return {offer["operation"] for offer in self.offers(player) if offer["expected"]}

    def export(self):
        """The export of the match, conceded if it has not ended."""
        if not self.result:
            self.send(BOB, "concede")
        return self.exported(ANN)

    def exported(self, viewer):
        """The export so far, as a player or a spectator gets it."""
        snapshot, events = self.match.snapshot, [self.match.shown_event(event, viewer) for event in self.events]
        header, seed = snapshot.header.as_json(), self.result and SEED
        return {"format": 1, "match": header, "seed": seed, "digest": snapshot.digest, "events": events}

    def verifies(self):
        return verify(self.referee, self.export())["problems"] == []
