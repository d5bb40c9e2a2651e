"""The door to matches that every transport uses: requests in and answers out, as JSON."""

import asyncio
import re
import secrets
from collections.abc import AsyncGenerator, Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeVar

from umpire.dice.sources import new_seed
from umpire.engine.documents import RulesetStamp
from umpire.engine.referee import Referee
from umpire.engine.verifying import stamped_ruleset
from umpire.matches import access, dice, log, schemas
from umpire.matches.access import Role, Viewer
from umpire.matches.action import Scene
from umpire.matches.agreements import Concede
from umpire.matches.connection import StoreConnection
from umpire.matches.documents import MAX_EVENTS, ActionRequest, JoinRequest, MatchHeader, NewMatch
from umpire.matches.errors import Conflict, NotAllowed, Unavailable
from umpire.matches.live import Bells
from umpire.matches.state import Fold, MatchOperation, MatchState
from umpire.matches.stored import StoredMatch, no_such_match
from umpire.rulebook.ruleset import Ruleset
from umpire.wire.documents import Json, JsonObject, digest
from umpire.wire.errors import Malformed, Unreadable

if TYPE_CHECKING:
    from umpire.matches.storage.store import Change, Store

T = TypeVar("T")

MAX_LOG_BYTES = 32 * 2**20
MAX_PAGE_BYTES = 2**20
MAX_KEY_LENGTH = 255
PAGE = 100

_ID = re.compile(r"[0-9a-f]{24}")


@dataclass(frozen=True)
class Reading:
    """Some of a match's events, as one viewer may see them."""

    events: list[JsonObject]
    viewer: Viewer
    revision: int
    more: bool


class Host:
    def __init__(self, referee: Referee, database: str | None = None) -> None:
        """`database` is a URL or a path. Left out, it is a file in the user's data folder."""
        self.referee = referee
        self._connection = StoreConnection(database)
        self.bells = Bells(self._connection)

    async def ready(self) -> bool:
        """Open and migrate the database. The default file is not made until there is a match to put in it."""
        if self._connection.exists:
            try:
                await self._connection.run(lambda store: store.revisions([""]))
            except Unavailable:
                return False
        return True

    async def close(self) -> None:
        self.bells.close()
        await self.bells.wait_closed()
        await asyncio.to_thread(self._connection.close)

    async def create(self, body: Json) -> JsonObject:
        """Take a NewMatch, and answer with a CreatedMatch."""
        request = NewMatch.read(body)
        ruleset, seed = self.referee.library.ruleset(request.ruleset), new_seed()
        header = MatchHeader(
            id=secrets.token_hex(12),
            ruleset=RulesetStamp(id=ruleset.id, version=ruleset.version, digest=ruleset.digest),
            players=tuple(player.name for player in request.players),
            points=request.points,
            dice=request.dice,
            seed_commitment=dice.commitment(seed),
            entropy=(request.entropy,),
        )
        match = StoredMatch(header.id, seed, {}, log.begin(self.referee, ruleset, header))
        answer = _seat(match, Role.FIRST_SEAT) | {"invitation": access.issue(match.keys, Role.INVITED)}
        await self._connection.run(lambda store: store.create(match))
        self._connection.exists = True
        return answer

    async def join(self, id: str, body: Json) -> JsonObject:
        """Take a JoinRequest, and answer with a JoinedMatch."""
        request = JoinRequest.read(body)

        def work(change: "Change") -> JsonObject:
            match, header = change.match, change.match.fold.header
            if access.role_of(match.keys, request.invitation.strip()) is not Role.INVITED:
                raise NotAllowed("WRONG_INVITATION", "This is not the invitation to this match.")
            if match.fold.joined:
                raise Conflict("INVITATION_USED", "The invitation has been used, and works only once.")
            header = header.model_copy(update={"entropy": (*header.entropy, request.entropy)})
            match.fold = log.begin(self.referee, self._ruleset(match.fold), header)
            answer = _seat(match, Role.SECOND_SEAT)
            change.save()
            return answer

        return await self._change(id, work)

    async def act(self, id: str, token: str | None, operation: str, body: Json, key: str | None = None) -> JsonObject:
        """Take an ActionRequest, and answer with a MatchEvent or a MatchRefusal. `key` is the idempotency key."""
        if key is not None and not 0 < len(key) <= MAX_KEY_LENGTH:
            raise Unreadable("BAD_IDEMPOTENCY_KEY", f"An idempotency key has 1 to {MAX_KEY_LENGTH} characters.")

        def work(change: "Change") -> JsonObject:
            match = change.match
            player, request = match.viewer(token).seated(), ActionRequest.read(body)
            seats_key = key and digest([player, key])
            asked = key and digest([operation, request.as_json(defaults=False)])
            if seats_key and (earlier := change.earlier(seats_key)):
                if earlier[1] != asked:
                    raise Malformed("IDEMPOTENCY_KEY_REUSED", "This idempotency key was used for another request.")
                return earlier[0]
            _check_room(match, operation)
            scene = Scene(self.referee, self._ruleset(match.fold), match.fold, player)
            event = log.append(scene, match.seed, operation, request)
            change.append(event, seats_key, asked)
            return event

        try:
            return await self._change(id, work)
        except log.Refused as refused:
            return {"sequence": None, "resolution": refused.resolution}

    async def admit_spectators(self, id: str, token: str | None) -> JsonObject:
        """Answer with a SpectatorPass."""

        def work(change: "Change") -> JsonObject:
            match = change.match
            seat = match.fold.header.players.index(match.viewer(token).seated())
            guest = access.issue(match.keys, access.GUESTS[seat])
            change.save()
            return {"token": guest}

        return await self._change(id, work)

    async def delete(self, id: str, token: str | None) -> None:
        def work(change: "Change") -> None:
            change.match.viewer(token).seated()
            change.delete()

        await self._change(id, work)

    async def state(self, id: str, token: str | None) -> MatchState:
        return await self._look(id, token, lambda _, viewer: self.shown(viewer))

    def shown(self, viewer: Viewer) -> MatchState:
        ruleset = None
        with suppress(Conflict):
            ruleset = self._ruleset(viewer.fold)
        return viewer.state(self.referee, ruleset)

    async def operations(self, id: str, token: str | None) -> list[MatchOperation]:
        return await self._look(id, token, lambda _, seen: schemas.operations(self.referee, self._ruleset(seen.fold)))

    async def export(self, id: str, token: str | None) -> JsonObject:
        """Answer with a MatchExport."""
        return await self._look(id, token, lambda store, seen: seen.export(store.events(id, 0, seen.fold.sequence)))

    async def events(self, id: str, token: str | None, after: int = 0, limit: int = PAGE) -> Reading:
        def work(store: "Store") -> Reading:
            match = store.match(id)
            viewer, last = match.viewer(token), match.fold.sequence
            found = store.events(id, after, min(last, after + limit), MAX_PAGE_BYTES) if after < last else []
            return Reading(list(map(viewer.event, found)), viewer, match.revision, after + len(found) < last)

        _check_id(id)
        return await self._connection.run(work)

    async def follow(
        self, id: str, token: str | None, after: int, heartbeat: float | None = None
    ) -> AsyncGenerator[Reading | None]:
        """A reading at once and at each change, to the match's end. None is a heartbeat. Events run on with no gap."""
        seat = await self._look(id, token, lambda _, viewer: viewer.player)
        revision = None
        with self.bells.listening(id, seat) as bell:
            while not self.bells.closed:
                bell.clear()
                reading = await self.events(id, token, after)
                if reading.events or reading.revision != revision:
                    after, revision = after + len(reading.events), reading.revision
                    yield reading
                if reading.more:
                    continue
                if reading.viewer.fold.board.result:
                    return
                while not await _rung(bell, heartbeat):
                    yield None

    async def _look(self, id: str, token: str | None, work: Callable[["Store", Viewer], T]) -> T:
        _check_id(id)
        return await self._connection.run(lambda store: work(store, store.match(id).viewer(token)))

    async def _change(self, id: str, work: Callable[["Change"], T]) -> T:
        def transact(store: "Store") -> T:
            with store.changing(id) as change:
                return work(change)

        _check_id(id)
        result = await self._connection.run(transact)
        self.bells.ring(id)
        return result

    def _ruleset(self, fold: Fold) -> Ruleset:
        try:
            return stamped_ruleset(self.referee.library, fold.header.ruleset.as_json())
        except Malformed as error:
            raise Conflict(error.code, error.errors[0].detail) from None


def _seat(match: StoredMatch, role: Role) -> JsonObject:
    header = match.fold.header
    seat = {"name": header.players[access.SEATS.index(role)], "token": access.issue(match.keys, role)}
    return {"id": match.id, "seat": seat, "seedCommitment": header.seed_commitment}


def _check_id(id: str) -> None:
    if not _ID.fullmatch(id):
        raise no_such_match()


def _check_room(match: StoredMatch, operation: str) -> None:
    """A full match can still be conceded, so that its seed can be seen."""
    if operation != Concede.name and (match.fold.sequence >= MAX_EVENTS or match.log_bytes >= MAX_LOG_BYTES):
        detail = f"A match holds {MAX_EVENTS:,} events or {MAX_LOG_BYTES >> 20} MiB. This one can only be conceded."
        raise Conflict("MATCH_FULL", detail)


async def _rung(bell: asyncio.Event, seconds: float | None) -> bool:
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await bell.wait()
    return bell.is_set()
