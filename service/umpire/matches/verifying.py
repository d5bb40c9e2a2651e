"""Checking an exported match offline, by playing it again."""

from umpire.engine import verifying as receipts
from umpire.engine.comparing import differences, shown
from umpire.engine.documents import DiceRequest
from umpire.engine.receipt import hashed_part
from umpire.engine.referee import Referee
from umpire.matches import dice, log
from umpire.matches.documents import FORMAT, MAX_EVENTS, ActionRequest, MatchDice, MatchEvent, MatchExport
from umpire.matches.match import Match
from umpire.wire.documents import Json, JsonObject, canonical, digest
from umpire.wire.errors import FieldError, Malformed, UmpireError


def is_export(document: Json) -> bool:
    return isinstance(document, dict) and "trail" not in document and bool({"match", "events"} & document.keys())


def verify(referee: Referee, document: Json) -> JsonObject:
    """The Verdict on a receipt or an exported match, as plain JSON. A match's trail is every resolution's in turn."""
    if not is_export(document):
        return receipts.verify(referee, document)
    trail: list[JsonObject] = []
    try:
        _check(referee, document, trail)
    except UmpireError as refusal:
        problem = refusal.errors[0] if refusal.errors else FieldError("", refusal.code, refusal.detail)
        return {"valid": False, "problems": [vars(problem)], "trail": trail}
    return {"valid": True, "problems": [], "trail": trail}


def _check(referee: Referee, document: JsonObject, trail: list[JsonObject]) -> None:
    if document.get("format") != FORMAT:
        detail = f"The export has format {shown(document.get('format'))}, and this release reads up to {FORMAT}."
        raise Malformed.at("/format", "UNKNOWN_FORMAT", detail)
    events = document.get("events")
    if not isinstance(events, list) or len(events) > MAX_EVENTS + 1:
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
    _check_chain(document)
    if export.seed is None:
        detail = "The hash chain holds, but the dice cannot be checked until the match has ended and shown its seed."
        raise Malformed.at("/seed", "UNFINISHED", detail)
    match = Match.begin(referee, ruleset, export.match)
    for index, event in enumerate(events):
        try:
            replay = _replay(match, export.seed, event)
        except UmpireError as error:
            raise _below(f"/events/{index}", error) from None
        if replay["resolution"] and not replay["waitingFor"]:
            trail += replay["resolution"]["trail"]
    if match.snapshot.result is None:
        raise Malformed.at("/events", "CUT_SHORT", "The seed is revealed, but the log stops before the match's end.")


def _check_chain(document: JsonObject) -> None:
    previous = digest(document["match"])
    for index, event in enumerate(document["events"]):
        at = f"/events/{index}"
        if MatchEvent.read(event, at=at).sequence != index + 1:
            raise Malformed.at(f"{at}/sequence", "OUT_OF_ORDER", f"Event {index + 1} should stand here.")
        if event["previous"] != previous:
            detail = f"This is not the digest of {'the event before' if index else 'the header'}."
            raise Malformed.at(f"{at}/previous", "BROKEN_CHAIN", detail)
        previous = log.event_digest(event)
        if event["digest"] != previous:
            raise Malformed.at(f"{at}/digest", "WRONG_DIGEST", "The digest is not the one of this event.")
    if document["digest"] != previous:
        raise Malformed.at("/digest", "WRONG_DIGEST", "The digest is not the one of the last event.")


def _replay(match: Match, seed: str, event: JsonObject) -> JsonObject:
    """Send an event's request again. The same event has to come of it."""
    player = match.snapshot.header.player(event["player"], "/player")
    secret = {name: value for name, value in (event["secret"] or {}).items() if name != "salt"}
    faces = DiceRequest.read({"faces": event["faces"]}) if match.snapshot.header.dice is MatchDice.TABLE else None
    request = ActionRequest(input=event["input"] | secret, dice=faces)
    replay = match.play(seed, player, event["operation"], request)
    if replay["sequence"] is None:
        raise Malformed.at("", "ILLEGAL_EVENT", f"The rules forbid this event. {replay['text']}")
    stated, actual = _without_prose(event), _without_prose(replay)
    if canonical(stated) != canonical(actual):
        first = next(differences(stated, actual))
        detail = f"The export has {shown(first.stated)}, but the replay gives {shown(first.actual)}."
        raise Malformed.at(first.pointer, "REPLAY_DIFFERS", detail)
    return replay


def _without_prose(event: JsonObject) -> JsonObject:
    resolution = event["resolution"]
    return event | {
        "text": None,
        "resolution": resolution and hashed_part(resolution) | {"digest": resolution["digest"]},
    }


def _below(at: str, error: UmpireError) -> Malformed:
    first = error.errors[0] if error.errors else FieldError("", error.code, error.detail)
    return Malformed.at(at + first.pointer, first.code, first.detail)
