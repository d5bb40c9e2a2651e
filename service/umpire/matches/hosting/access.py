"""Who a token is, and what they may see. Nothing leaves a match but through a Viewer."""

import hashlib
import hmac
import secrets
from dataclasses import dataclass
from enum import auto

from umpire.engine.referee import Referee
from umpire.matches import rules
from umpire.matches.action import Scene
from umpire.matches.board import Board
from umpire.matches.documents import FORMAT
from umpire.matches.errors import NotAllowed, Unauthorized
from umpire.matches.state import Fold, MatchState, MatchStatus
from umpire.rulebook.ruleset import Ruleset
from umpire.wire.documents import JsonObject
from umpire.wire.model import Code

# The hash of each secret that opens a match, by the role that it gives.
Keys = dict[str, str]


class Role(Code):
    """What a secret lets its holder do."""

    FIRST_SEAT = auto()
    SECOND_SEAT = auto()
    INVITED = auto()
    FIRST_SEATS_GUEST = auto()
    SECOND_SEATS_GUEST = auto()


SEATS = (Role.FIRST_SEAT, Role.SECOND_SEAT)
GUESTS = (Role.FIRST_SEATS_GUEST, Role.SECOND_SEATS_GUEST)


def issue(keys: Keys, role: Role) -> str:
    """A new secret for a role. It has 256 random bits, so a fast hash keeps it safe."""
    secret = secrets.token_urlsafe(32)
    keys[role] = _hashed(secret)
    return secret


def role_of(keys: Keys, secret: str) -> Role | None:
    hashed = _hashed(secret)
    found = [Role(role) for role, key in keys.items() if hmac.compare_digest(key, hashed)]
    return found[0] if found else None


def _hashed(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


@dataclass(frozen=True)
class Viewer:
    """A seat, or with no `player` a spectator, looking at one match."""

    fold: Fold
    secret_seed: str
    player: str | None

    @classmethod
    def holding(cls, token: str | None, keys: Keys, fold: Fold, seed: str) -> "Viewer":
        role = role_of(keys, token or "")
        if role in SEATS:
            return cls(fold, seed, fold.header.players[SEATS.index(role)])
        if role in GUESTS:
            return cls(fold, seed, None)
        if not token:
            raise Unauthorized("TOKEN_NEEDED", 'Send a token of this match, as "Authorization: Bearer <token>".')
        raise Unauthorized("WRONG_TOKEN", "This is not a token of this match.")

    def seated(self) -> str:
        if self.player is None:
            raise NotAllowed("READ_ONLY", "A spectator's token can only read.")
        return self.player

    @property
    def seed(self) -> str | None:
        return self.secret_seed if self.fold.board.result else None

    def event(self, event: JsonObject) -> JsonObject:
        if event["secret"] is None or self._knows(event["player"], event["sequence"]):
            return event
        return event | {"secret": None}

    def export(self, events: list[JsonObject]) -> JsonObject:
        header, shown = self.fold.header.as_json(), [self.event(event) for event in events]
        return {"format": FORMAT, "match": header, "seed": self.seed, "digest": self.fold.digest, "events": shown}

    def state(self, referee: Referee, ruleset: Ruleset | None) -> MatchState:
        """With no ruleset, because the match's is no longer loaded, nothing is offered."""
        fold, header = self.fold, self.fold.header
        scene = ruleset and Scene(referee, ruleset, fold, self.player or header.players[0])
        status = MatchStatus.FINISHED if fold.board.result else MatchStatus.IN_PROGRESS
        return MatchState(
            **dict(self._board()),
            id=header.id,
            ruleset=header.ruleset,
            points=header.points,
            dice=header.dice,
            status=status if fold.joined else MatchStatus.AWAITING_OPPONENT,
            seat=self.player,
            sequence=fold.sequence,
            digest=fold.digest,
            seed_commitment=header.seed_commitment,
            seed=self.seed,
            summary=rules.summary(scene) if scene else "The rules of this match are not loaded on this server.",
            proposal=fold.proposal,
            offers=tuple(rules.offers(scene)) if scene and self.player else (),
        )

    def _board(self) -> Board:
        board = self.fold.board.model_copy(deep=True)
        for side in board.sides:
            for secret in side.mayhem.secrets if side.mayhem else ():
                if not self._knows(side.name, secret.sequence):
                    secret.terrain = secret.turn = None
        return board

    def _knows(self, owner: str, sequence: int) -> bool:
        """Whether this viewer may see the secret that an event fixed."""
        mayhem = self.fold.board.side(owner).mayhem
        revealed = mayhem is not None and any(each.revealed and each.sequence == sequence for each in mayhem.secrets)
        return revealed or owner == self.player or self.fold.board.result is not None
