"""A state and a request give an event and the next state. No clock, no I/O, and no dice but the seed's."""

from dataclasses import replace
from functools import partial
from typing import Any

from umpire.dice.sources import ImpossibleFace, TableDice
from umpire.engine import documents as engine
from umpire.engine.comparing import shown
from umpire.engine.receipt import hashed_part
from umpire.matches import dice, dues, guide, history, rules
from umpire.matches.action import AGREED, Action, AnyAction, Declined, Unresolved
from umpire.matches.board import Board, MatchPause
from umpire.matches.documents import FORMAT, ActionRequest, MatchDice
from umpire.matches.errors import Conflict
from umpire.matches.move import Move, NoInput
from umpire.matches.seat import AnySeat, Forbidden
from umpire.rulebook.record import Status
from umpire.wire.documents import JsonObject, canonical, digest
from umpire.wire.errors import Malformed, NotFound, did_you_mean, pointer, quoted


def stored(board: Board[Any]) -> JsonObject:
    return board.model_dump(mode="json", exclude_defaults=True)


def event_digest(event: JsonObject) -> str:
    bare = {name: value for name, value in event.items() if name not in ("text", "secret", "digest")}
    return digest(bare | {"resolution": event["resolution"] and event["resolution"]["digest"]})


def move_named(seat: AnySeat, name: str) -> Move:
    if name not in seat.moves:
        detail = f"A match of {seat.ruleset.id} has no operation {quoted(name)}.{did_you_mean(name, seat.moves)}"
        raise NotFound("UNKNOWN_OPERATION", detail)
    return seat.moves[name]


def append(seat: AnySeat, seed: str, operation: str, request: ActionRequest) -> JsonObject:
    """Play a request into an ActionAnswer, and move the seat's snapshot on. Drop that unless an event came of it."""
    snapshot, move = seat.snapshot, move_named(seat, operation)
    _check_open(seat, move, request)
    pause, was_over = rules.pause_in_the_way(seat, move), bool(seat.board.result)
    action = _begun(seat, seed, move, request)
    if pause:
        action = _resumed(action, move, pause, request)
    try:
        stop = _attempt(action, move, pause)
    except Forbidden as forbidden:
        return _refusal(seat, request, _illegal(seat, operation, pause.input if pause else request.input, forbidden))
    faces = _new_faces(action, request, finished=stop is None)
    # An action that only its new dice made illegal stays in the log, or it could be tried until it passed.
    if stop and not stop.pending and (not faces or seat.header.dice is MatchDice.TABLE):
        return _refusal(seat, request, action.resolution or {})
    ended = action.board.result and not was_over
    if ended:
        action.board.paused = action.board.due = ()
    if ended or not move.allowed_while_paused:
        snapshot.proposal = None
    before, snapshot.board = snapshot.board, stored(action.board)
    if move.undoable or action.undoable:
        began = pause.sequence if pause else action.sequence
        aside = move.allowed_while_paused and not action.undoable
        snapshot.history = history.remember(snapshot.history, before, snapshot.board, action.sequence, began, aside)
    secret = action.secret and action.secret | {"salt": dice.salt(seed, snapshot.digest)}
    event = {
        "format": FORMAT,
        "sequence": action.sequence,
        "player": seat.player,
        "operation": operation,
        "input": {name: value for name, value in request.input.items() if name not in (action.secret or ())},
        "faces": faces,
        "resolution": action.resolution,
        "waitingFor": stop and stop.waiting_for,
        "commitment": secret and digest(secret),
        "secret": secret,
        "text": action.text,
        "previous": snapshot.digest,
    }
    snapshot.sequence, snapshot.digest = action.sequence, event_digest(event)
    return event | {"digest": snapshot.digest}


def _refusal(seat: AnySeat, request: ActionRequest, resolution: JsonObject) -> JsonObject:
    """The answer to an action that the rules forbid. It has no place in the log."""
    return dict.fromkeys(("sequence", "waitingFor", "commitment", "secret", "digest")) | {
        "format": FORMAT,
        "player": seat.player,
        "operation": resolution["operation"],
        "input": request.input,
        "faces": [],
        "resolution": resolution,
        "text": resolution["violations"][0]["message"],
        "previous": seat.snapshot.digest,
    }


def _check_open(seat: AnySeat, move: Move, request: ActionRequest) -> None:
    if request.dice and request.dice.seed is not None:
        raise Malformed.at("/dice/seed", "DICE_NOT_ALLOWED", "A seat cannot choose the seed of a match's dice.")
    if request.dice and request.dice.faces is not None and seat.header.dice is MatchDice.SERVER:
        detail = "The server rolls this match's dice. Real dice are chosen when a match is created."
        raise Malformed.at("/dice/faces", "DICE_NOT_ALLOWED", detail)
    if not seat.snapshot.joined:
        raise Conflict("NOT_JOINED", f"Nothing can be played until {seat.header.players[1]} has joined.")
    if seat.board.result and not (seat.board.result.undecided and move.after_the_end):
        raise Conflict("MATCH_FINISHED", "The match has ended.")
    if request.after not in (None, seat.snapshot.sequence):
        raise Conflict("STALE", f"The last event is {seat.snapshot.sequence}, not {request.after}.")


def _given(request: ActionRequest) -> tuple[int, ...]:
    return (request.dice and request.dice.faces) or ()


def _begun(seat: AnySeat, seed: str, move: Move, request: ActionRequest) -> AnyAction:
    drawn = partial(dice.event_dice, seed, seat.snapshot.digest, seat.player, move.name, request.input)
    source = drawn if seat.header.dice is MatchDice.SERVER else partial(TableDice, _given(request))
    return Action(**vars(seat), input=request.input, new_dice=source)


def _resumed(answer: AnyAction, move: Move, pause: MatchPause, request: ActionRequest) -> AnyAction:
    """The paused action, with this request's choice or dice. Nothing else about it can change."""
    field, options = pause.pending.field, pause.pending.options or ()
    sent = ({AGREED: True} if move.mutual and field == AGREED else {}) | request.input
    if options == (True, False) and field not in sent and AGREED in sent:  # A typed request has no other name for it.
        sent[field or ""] = sent.pop(AGREED)
    if not rules.answers(answer, move, pause) or not (field in sent if field else _given(request)):
        awaited = f'to send "{field}"' if field else "to send the dice"
        detail = f"{pause.operation} waits for {pause.waiting_for} {awaited}: {pause.pending.purpose}"
        raise Conflict("ACTION_PAUSED", detail)
    choices = dict(pause.choices)
    repeatable = (move.known(answer) if move.mutual else {}) | pause.input | choices
    for name, value in sent.items():
        at = "/input" + pointer(name)
        if name == field:
            if canonical(value) not in map(canonical, options):
                raise Malformed.at(at, "UNKNOWN_VALUE", f"This should be one of {shown(options)}.")
            choices[name] = value
        elif value != repeatable.get(name):
            raise Malformed.at(at, "ACTION_UNDER_WAY", "The action has begun, so its input can no longer change.")
    return replace(answer, player=pause.player, input=pause.input, choices=choices, logged=pause.faces)


def _attempt(action: AnyAction, move: Move, pause: MatchPause | None) -> Unresolved | None:
    """Make the move. If it stops short, put the board back and keep only the pause."""
    sent = action.input
    others = action.board.paused = tuple(each for each in action.board.paused if each is not pause)
    try:
        action.rules.before_move(action, move)
        action.due = dues.claim(action, move)
        if action.due is None:
            guide.check(action, move)
            move.check(action)
        if move.models == (NoInput,):
            action.read(NoInput)
        move.play(action)
        action.rules.after_move(action)
    except ImpossibleFace as error:
        raise Malformed.at(f"/dice/faces/{error.index}", "IMPOSSIBLE_FACE", str(error)) from None
    except Declined:
        action.board, action.resolution = _as_it_was(action, others), None
        action.text = f"{action.player}: {move.label.lower()}, to which {action.other.name} does not agree."
    except Unresolved as stop:
        action.board, action.resolution = _as_it_was(action, others), stop.resolution
        action.text = f"{action.player}: {move.label.lower()}, which the dice made illegal."
        if stop.pending and stop.waiting_for:
            pending = stop.pending
            task = f"answer. {pending.purpose}" if pending.field else f"roll {pending.count}D{pending.sides}."
            action.text = f"{move.label}: {stop.waiting_for} has to {task}"
            waiting = MatchPause(
                sequence=pause.sequence if pause else action.sequence,
                player=action.player,
                operation=move.name,
                input=sent,
                choices=action.choices,
                faces=tuple(stop.resolution["dice"]["faces"]) if stop.resolution else (),
                waiting_for=stop.waiting_for,
                pending=stop.pending,
            )
            action.board.paused = (*others, waiting)
        return stop
    return None


def _as_it_was(action: AnyAction, paused: tuple[MatchPause, ...]) -> Any:
    return action.board.model_validate(action.snapshot.board).model_copy(update={"paused": paused})


def _new_faces(action: AnyAction, request: ActionRequest, *, finished: bool) -> list[int]:
    resolution = action.resolution
    faces: list[int] = resolution["dice"]["faces"][len(action.logged) :] if resolution else []
    given = len(_given(request))
    if finished and given > len(faces):
        detail = f"Faces were left over: {given} given, {len(faces)} needed."
        raise Malformed.at(f"/dice/faces/{len(faces)}", "FACES_LEFT_OVER", detail)
    return faces


def _illegal(seat: AnySeat, operation: str, input: JsonObject, forbidden: Forbidden) -> JsonObject:
    """A refusal of the match's own, in the shape of an operation's. It is no receipt, since it rests on the log."""
    table = seat.scratch_table()
    table.flag(forbidden.record, forbidden.code, forbidden.message, forbidden.path)
    resolution = {
        "format": engine.FORMAT,
        "operation": operation,
        "ruleset": seat.header.ruleset.as_json(),
        "input": input,
        "dice": {"seed": None, "faces": []},
        "status": Status.ILLEGAL.value,
        "outcome": None,
        "pending": None,
        "violations": table.violations,
        "trail": table.trail,
    }
    return resolution | {"digest": digest(hashed_part(resolution))}
