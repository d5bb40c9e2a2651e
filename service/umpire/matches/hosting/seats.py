"""Taking a seat in a match, playing from it and leaving it. Each gives its answer and what to write."""

import secrets
from contextlib import suppress

from umpire.dice.sources import new_seed
from umpire.engine.documents import RulesetStamp
from umpire.engine.referee import Referee
from umpire.matches import dice
from umpire.matches.documents import ActionRequest, JoinRequest, MatchHeader, NewMatch
from umpire.matches.errors import Conflict, NotAllowed
from umpire.matches.hosting.stored_match import StoredMatch, Write, no_such_match
from umpire.matches.hosting.tokens import GUESTS, SEATS, Role, new_token, role_of
from umpire.matches.hosting.viewer import Viewer
from umpire.matches.match import Match
from umpire.wire.documents import JsonObject
from umpire.wire.errors import Malformed

CONCEDE = "concede"

Change = tuple[JsonObject, Write | None]


def key_reused() -> Malformed:
    return Malformed("IDEMPOTENCY_KEY_REUSED", "This idempotency key was used for another request.")


def create(referee: Referee, request: NewMatch, key: str | None) -> tuple[JsonObject, StoredMatch]:
    ruleset, seed = referee.library.ruleset(request.ruleset), new_seed()
    header = MatchHeader(
        id=secrets.token_hex(12),
        ruleset=RulesetStamp(**ruleset.stamp),
        players=tuple(player.name for player in request.players),
        points=request.points,
        dice=request.dice,
        seed_commitment=dice.commitment(seed),
        entropy=(request.entropy,),
        guided=request.guided or None,
    )
    stored = StoredMatch(header.id, seed, Match.begin(referee, ruleset, header).snapshot)
    answer = _seat(stored, 0, stored.issue(Role.FIRST_SEAT, key))
    return answer | {"invitation": stored.issue(Role.INVITED, key)}, stored


def created_again(stored: StoredMatch, key: str) -> JsonObject:
    """The answer that the creator was given."""
    token = new_token(Role.FIRST_SEAT, stored.seed, key)
    stored.player(token)  # They may have deleted it since.
    return _seat(stored, 0, token) | {"invitation": new_token(Role.INVITED, stored.seed, key)}


def join(referee: Referee, stored: StoredMatch, request: JoinRequest, key: str | None) -> Change:
    if role_of(stored.token_hashes, request.invitation.strip()) is not Role.INVITED:
        raise NotAllowed("WRONG_INVITATION", "This is not the invitation to this match.")
    header = stored.snapshot.header
    if stored.snapshot.joined:
        return _joined_again(stored, request, key), None
    header = header.model_copy(update={"entropy": (*header.entropy, request.entropy)})
    stored.snapshot = Match.begin(referee, Match(referee, stored.snapshot).ruleset, header).snapshot
    return _seat(stored, 1, stored.issue(Role.SECOND_SEAT, key)), stored.saved()


def act(viewer: Viewer, operation: str, request: ActionRequest, key: str | None, request_digest: str | None) -> Change:
    stored = viewer.stored
    if operation != CONCEDE:  # A full match can still end, so that its seed can be seen.
        stored.shares.check_room(_seat_index(viewer), stored.snapshot.sequence, stored.log_bytes)
    answer = _play(viewer, operation, request)
    return answer, None if answer["sequence"] is None else stored.appended(answer, key, request_digest)


def admit_spectators(viewer: Viewer) -> Change:
    return {"token": viewer.stored.issue(GUESTS[_seat_index(viewer)])}, viewer.stored.saved()


def delete(viewer: Viewer) -> Change:
    """A guided match stays for the other seat, until that deletes it too."""
    stored, place = viewer.stored, _seat_index(viewer)
    hashes = stored.token_hashes
    if not stored.snapshot.header.guided or SEATS[1 - place] not in hashes:
        return {}, stored.erased()
    concession = None
    with suppress(Conflict):  # It has ended already, or its rules are no longer loaded.
        concession = _play(viewer, CONCEDE, ActionRequest())
    hashes[Role.DELETED] = hashes.pop(SEATS[place])
    hashes.pop(GUESTS[place], None)
    return {}, stored.appended(concession) if concession else stored.saved()


def _joined_again(stored: StoredMatch, request: JoinRequest, key: str | None) -> JsonObject:
    token = new_token(Role.SECOND_SEAT, stored.seed, key)
    role = role_of(stored.token_hashes, token)
    if role is Role.DELETED:
        raise no_such_match()
    if role is None:
        raise Conflict("INVITATION_USED", "The invitation has been used, and works only once.")
    if request.entropy != stored.snapshot.header.entropy[1]:
        raise key_reused()
    return _seat(stored, 1, token)


def _play(viewer: Viewer, operation: str, request: ActionRequest) -> JsonObject:
    answer = viewer.match.play(viewer.stored.seed, viewer.seated_player(), operation, request)
    viewer.stored.snapshot = viewer.match.snapshot
    return answer


def _seat_index(viewer: Viewer) -> int:
    return viewer.snapshot.header.players.index(viewer.seated_player())


def _seat(stored: StoredMatch, place: int, token: str) -> JsonObject:
    header = stored.snapshot.header
    seat = {"name": header.players[place], "token": token}
    return {"id": stored.id, "seat": seat, "seedCommitment": header.seed_commitment}
