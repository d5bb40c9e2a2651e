"""One match: all that a host, a verifier or a test does with it. It has no clock and no I/O."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Self

from umpire.engine.referee import Referee
from umpire.engine.verifying import stamped_ruleset
from umpire.matches import log, rules
from umpire.matches.action import Scene
from umpire.matches.documents import ActionRequest, MatchHeader
from umpire.matches.errors import Conflict
from umpire.matches.snapshot import Snapshot
from umpire.matches.state import MatchState, MatchStatus
from umpire.rulebook.ruleset import Ruleset
from umpire.wire.documents import JsonObject
from umpire.wire.errors import Malformed


@dataclass
class Match:
    referee: Referee
    snapshot: Snapshot

    @classmethod
    def begin(cls, referee: Referee, ruleset: Ruleset, header: MatchHeader) -> Self:
        return cls(referee, log.begin(referee, ruleset, header))

    @property
    def ruleset(self) -> Ruleset:
        try:
            return stamped_ruleset(self.referee.library, self.snapshot.header.ruleset.as_json())
        except Malformed as error:
            raise Conflict(error.code, error.errors[0].detail) from None

    def play(self, seed: str, player: str, operation: str, request: ActionRequest) -> JsonObject:
        """Answer with an ActionAnswer. Only if that has a `sequence` is there a new `snapshot`."""
        scene = Scene(self.referee, self.ruleset, self.snapshot.model_copy(deep=True), player)
        try:
            event = log.append(scene, seed, operation, request)
        except log.Refused as refused:
            return refused.answer(scene, request)
        self.snapshot = scene.fold
        return event

    def odds(self, player: str, operation: str, input: JsonObject) -> JsonObject:
        """The Odds of an action from the state as it is."""
        return self.referee.odds(operation, {"ruleset": self.ruleset.pinned, "input": input})

    def shown_event(self, event: JsonObject, viewer: str | None) -> JsonObject:
        """An event as a player, or with None a spectator, may see it."""
        if event["secret"] is None or self._knows(viewer, event["player"], event["sequence"]):
            return event
        return event | {"secret": None}

    def state(self, seed: str, viewer: str | None) -> JsonObject:
        """The MatchState as a player, or with None a spectator, may see it."""
        fold, header, scene = self.snapshot, self.snapshot.header, None
        with suppress(Conflict):
            scene = Scene(self.referee, self.ruleset, fold, viewer or header.players[0])
        status = MatchStatus.FINISHED if fold.result else MatchStatus.IN_PROGRESS
        board = fold.board.model_copy(deep=True)
        for side in board.sides:
            for secret in side.mayhem.secrets if side.mayhem else ():
                if not self._knows(viewer, side.name, secret.sequence):
                    secret.terrain = secret.turn = None
        return MatchState(
            **dict(board),
            id=header.id,
            ruleset=header.ruleset,
            points=header.points,
            dice=header.dice,
            status=status if fold.joined else MatchStatus.AWAITING_OPPONENT,
            seat=viewer,
            sequence=fold.sequence,
            digest=fold.digest,
            seed_commitment=header.seed_commitment,
            seed=seed if fold.result else None,
            summary=rules.summary(scene) if scene else "The rules of this match are not loaded on this server.",
            proposal=fold.proposal,
            offers=tuple(rules.offers(scene)) if scene and viewer else (),
        ).model_dump(mode="json")

    def _knows(self, viewer: str | None, owner: str, sequence: int) -> bool:
        mayhem = self.snapshot.board.side(owner).mayhem
        revealed = mayhem is not None and any(each.revealed and each.sequence == sequence for each in mayhem.secrets)
        return revealed or owner == viewer or self.snapshot.result is not None
