"""Checking an exported match offline, by playing it again."""

from collections.abc import Iterator
from itertools import chain, islice

from umpire.engine import verifying as receipts
from umpire.engine.comparing import differences, shown
from umpire.engine.documents import DiceRequest
from umpire.engine.receipt import hashed_part
from umpire.engine.referee import Referee
from umpire.matches import dice
from umpire.matches.documents import FORMAT, MAX_EVENTS, ActionRequest, MatchDice, MatchEvent, MatchExport
from umpire.matches.exports import EventsInFile
from umpire.matches.log import event_digest
from umpire.matches.match import Match
from umpire.rulebook.ruleset import Ruleset
from umpire.wire.documents import Json, JsonObject, canonical, digest
from umpire.wire.errors import FieldError, Malformed, UmpireError, quoted


def is_export(document: Json) -> bool:
    return isinstance(document, dict) and "trail" not in document and bool({"match", "events"} & document.keys())


def verify(referee: Referee, document: Json) -> JsonObject:
    """The Verdict on a receipt or an exported match, as plain JSON. A match's trail is every resolution's in turn."""
    if not is_export(document):
        return receipts.verify(referee, document)
    replay = Replay(referee, document)
    return replay.verdict(list(chain.from_iterable(replay.trails())))


class Replay:
    """The check of an export in steps, for a caller that takes turns with other work or does not keep the trail."""

    def __init__(self, referee: Referee, document: JsonObject) -> None:
        self._referee, self._document = referee, document
        self._problem: FieldError | None = None
        self._rewordings: list[JsonObject] = []
        self._result: JsonObject | None = None

    def trails(self) -> Iterator[list[JsonObject]]:
        """What each step of the check adds to the trail, which is often nothing."""
        try:
            yield from self._check()
        except UmpireError as refusal:
            self._problem = receipts.problem_in(refusal)

    def verdict(self, trail: list[JsonObject]) -> JsonObject:
        """The Verdict, once `trails` has run out."""
        return receipts.verdict(self._problem, trail, self._rewordings, self._result)

    def _check(self) -> Iterator[list[JsonObject]]:
        document = self._document
        export, ruleset = _heading(self._referee, document)
        previous = digest(document["match"])
        for index, event in enumerate(document["events"]):
            previous = _check_link(event, index, previous)
            yield []
        if document["digest"] != previous:
            raise Malformed.at("/digest", "WRONG_DIGEST", "The digest is not the one of the last event.")
        if export.seed is None:
            detail = (
                "The hash chain holds, but the dice cannot be checked until the match has ended and shown its seed."
            )
            raise Malformed.at("/seed", "UNFINISHED", detail)
        match = Match.begin(self._referee, ruleset, export.match)
        for index, event in enumerate(document["events"]):
            try:
                replay = _replay(match, export.seed, event)
            except UmpireError as error:
                raise _below(f"/events/{index}", error) from None
            room = receipts.MAX_REWORDINGS - len(self._rewordings)
            self._rewordings += islice(_rewordings(event, replay, f"/events/{index}"), room)
            yield replay["resolution"]["trail"] if replay["resolution"] and not replay["waitingFor"] else []
        if match.snapshot.result is None:
            detail = "The seed is revealed, but the log stops before the match's end."
            raise Malformed.at("/events", "CUT_SHORT", detail)
        self._result = match.snapshot.result.model_dump(mode="json")


def _heading(referee: Referee, document: JsonObject) -> tuple[MatchExport, Ruleset]:
    """Check all but the events."""
    if document.get("format") != FORMAT:
        detail = f"The export has format {shown(document.get('format'))}, and this release reads up to {FORMAT}."
        raise Malformed.at("/format", "UNKNOWN_FORMAT", detail)
    events = document.get("events")
    if not isinstance(events, list | EventsInFile) or len(events) > MAX_EVENTS + 1:
        raise Malformed.at("/events", "WRONG_TYPE", f"This should be a list of at most {MAX_EVENTS + 1:,} events.")
    export = MatchExport.read(document | {"events": []})
    try:
        ruleset = receipts.stamped_ruleset(referee.library, document["match"]["ruleset"])
    except Malformed as error:
        raise _below("/match", error) from None
    if len(set(export.match.players)) < 2:
        raise Malformed.at("/match/players/1", "SAME_NAME", "The two players need different names.")
    if export.seed is not None and dice.commitment(export.seed) != export.match.seed_commitment:
        raise Malformed.at("/seed", "WRONG_SEED", "This is not the seed that the server committed to.")
    return export, ruleset


def _check_link(event: Json, index: int, previous: str) -> str:
    """Check an event's place in the hash chain, and give its digest."""
    at = f"/events/{index}"
    if MatchEvent.read(event, at=at).sequence != index + 1:
        raise Malformed.at(f"{at}/sequence", "OUT_OF_ORDER", f"Event {index + 1} should stand here.")
    if event["previous"] != previous:
        detail = f"This is not the digest of {'the event before' if index else 'the header'}."
        raise Malformed.at(f"{at}/previous", "BROKEN_CHAIN", detail)
    actual = event_digest(event)
    if event["digest"] != actual:
        raise Malformed.at(f"{at}/digest", "WRONG_DIGEST", "The digest is not the one of this event.")
    return actual


def _replay(match: Match, seed: str, event: JsonObject) -> JsonObject:
    """Send an event's request again. The same event has to come of it."""
    header = match.snapshot.header
    if event["player"] not in header.players:
        raise Malformed.at("/player", "UNKNOWN_PLAYER", f"{quoted(event['player'])} is not in this match.")
    secret = {name: value for name, value in (event["secret"] or {}).items() if name != "salt"}
    faces = DiceRequest.read({"faces": event["faces"]}) if header.dice is MatchDice.TABLE else None
    request = ActionRequest(input=event["input"] | secret, dice=faces)
    replay = match.play(seed, event["player"], event["operation"], request)
    if replay["sequence"] is None:
        raise Malformed.at("", "ILLEGAL_EVENT", f"The rules forbid this event. {replay['text']}")
    stated, actual = _without_prose(event), _without_prose(replay)
    if canonical(stated) != canonical(actual):
        first = next(differences(stated, actual))
        detail = f"The export has {shown(first.stated)}, but the replay gives {shown(first.actual)}."
        raise Malformed.at(first.pointer, "REPLAY_DIFFERS", detail)
    return replay


def _rewordings(event: JsonObject, replay: JsonObject, at: str) -> Iterator[JsonObject]:
    if replay["resolution"]:
        yield from receipts.rewordings(event["resolution"], replay["resolution"], f"{at}/resolution")
    yield from receipts.reworded(event, replay, "text", at)


def _without_prose(event: JsonObject) -> JsonObject:
    resolution = event["resolution"]
    return event | {
        "text": None,
        "resolution": resolution and hashed_part(resolution) | {"digest": resolution["digest"]},
    }


def _below(at: str, error: UmpireError) -> Malformed:
    first = receipts.problem_in(error)
    return Malformed.at(at + first.pointer, first.code, first.detail)
