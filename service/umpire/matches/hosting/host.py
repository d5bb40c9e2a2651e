"""The door to matches that every transport uses: requests in and answers out, as JSON."""

import asyncio
import re
import secrets
from collections.abc import AsyncGenerator, Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeVar

from pydantic_core import to_json

from umpire.dice.sources import new_seed
from umpire.engine.documents import RulesetStamp
from umpire.engine.referee import Referee
from umpire.engine.verifying import stamped_ruleset
from umpire.matches import dice, log, schemas
from umpire.matches.action import Scene
from umpire.matches.agreements import Concede
from umpire.matches.documents import MAX_EVENTS, ActionRequest, JoinRequest, MatchHeader, NewMatch
from umpire.matches.errors import Conflict, NotAllowed
from umpire.matches.hosting import access
from umpire.matches.hosting.access import Role, Viewer
from umpire.matches.hosting.connection import StoreConnection
from umpire.matches.hosting.live import Bells
from umpire.matches.hosting.stored import StoredMatch, no_such_match
from umpire.matches.state import Fold
from umpire.rulebook.ruleset import Ruleset
from umpire.wire.documents import Json, JsonObject, digest
from umpire.wire.errors import Malformed, Unreadable

if TYPE_CHECKING:
    from umpire.matches.hosting.storage.store import Change, Store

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

    async def check(self) -> None:
        """Open and migrate the database, or raise Unavailable. The default file waits for its first match."""
        if self._connection.exists:
            await self._connection.run(lambda store: store.revisions([""]))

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
        """Take an ActionRequest, and answer with an ActionAnswer. `key` is the idempotency key."""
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
            try:
                event = log.append(scene, match.seed, operation, request)
            except log.Refused as refused:
                return refused.answer(scene, request)
            change.append(event, seats_key, asked)
            return event

        return await self._change(id, work)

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

    async def state(self, id: str, token: str | None) -> JsonObject:
        """Answer with a MatchState."""
        return await self._look(id, token, self._state)

    async def shown(self, viewer: Viewer) -> JsonObject:
        """The MatchState that goes with a reading."""
        return await self._connection.run(lambda _: self._state(viewer))

    async def operations(self, id: str, token: str | None) -> dict[str, JsonObject]:
        """Each MatchOperation, by name."""
        return await self._look(id, token, lambda viewer: schemas.operations(self.referee, self._ruleset(viewer.fold)))

    async def export(self, id: str, token: str | None) -> AsyncGenerator[bytes]:
        """A MatchExport as text with an event a line, a page at a time, since it can be large."""
        viewer = await self._look(id, token, lambda viewer: viewer)
        yield to_json(viewer.export([])).removesuffix(b"]}")
        after, last = 0, viewer.fold.sequence
        while after < last:
            page = (await self.events(id, token, after, min(PAGE, last - after))).events
            # Indented, so that no reader takes the file for JSON Lines.
            yield (b"," if after else b"") + b",".join(b"\n  " + to_json(event) for event in page)
            after += len(page)
        yield b"\n]}\n"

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
        seat = await self._look(id, token, lambda viewer: viewer.player)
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

    async def _look(self, id: str, token: str | None, work: Callable[[Viewer], T]) -> T:
        _check_id(id)
        return await self._connection.run(lambda store: work(store.match(id).viewer(token)))

    async def _change(self, id: str, work: Callable[["Change"], T]) -> T:
        _check_id(id)
        result = await self._connection.change(id, work)
        self.bells.ring(id)
        return result

    def _state(self, viewer: Viewer) -> JsonObject:
        ruleset = None
        with suppress(Conflict):
            ruleset = self._ruleset(viewer.fold)
        return viewer.state(self.referee, ruleset).model_dump(mode="json")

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
