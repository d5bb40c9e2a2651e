"""The fold: a state and a request give an event and the next state. No clock, no I/O, and no dice but the seed's."""

from dataclasses import dataclass, replace
from functools import partial

from umpire.dice.sources import ImpossibleFace, TableDice
from umpire.engine import documents as engine
from umpire.engine.comparing import shown
from umpire.engine.receipt import hashed_part
from umpire.engine.referee import Referee
from umpire.matches import dice, history, rules, telling
from umpire.matches.action import AGREED, Action, Declined, Forbidden, Scene, Unresolved
from umpire.matches.board import Board, MatchPause, MatchSide
from umpire.matches.documents import FORMAT, ActionRequest, MatchDice, MatchHeader
from umpire.matches.errors import Conflict
from umpire.matches.move import Move
from umpire.matches.state import Fold
from umpire.rulebook.record import Status
from umpire.rulebook.ruleset import Ruleset
from umpire.wire.documents import JsonObject, canonical, digest
from umpire.wire.errors import Malformed, pointer


@dataclass
class Refused(Exception):
    """The rules forbid an action, so there is no event."""

    resolution: JsonObject

    def answer(self, scene: Scene, request: ActionRequest) -> JsonObject:
        """An ActionAnswer with no place in the log."""
        return dict.fromkeys(("sequence", "waitingFor", "commitment", "secret", "digest")) | {
            "format": FORMAT,
            "player": scene.player,
            "operation": self.resolution["operation"],
            "input": request.input,
            "faces": [],
            "resolution": self.resolution,
            "text": self.resolution["violations"][0]["message"],
            "previous": scene.fold.digest,
        }


def begin(referee: Referee, ruleset: Ruleset, header: MatchHeader) -> Fold:
    """The state before any event."""
    board = Board(sides=tuple(MatchSide(name=name) for name in header.players))
    fold = Fold(header=header, digest=digest(header.as_json()), board=board)
    rules.game_of(ruleset).set_up(Scene(referee, ruleset, fold, header.players[0]))
    return fold


def event_digest(event: JsonObject) -> str:
    bare = {name: value for name, value in event.items() if name not in ("text", "secret", "digest")}
    return digest(bare | {"resolution": event["resolution"] and event["resolution"]["digest"]})


def append(scene: Scene, seed: str, operation: str, request: ActionRequest) -> JsonObject:
    """Play a request into the next event, and move the fold on. If this raises, the fold is spoilt: drop it."""
    fold, move = scene.fold, rules.move_named(scene, operation)
    _check_open(fold, request)
    pause = rules.pause_in_the_way(scene, move)
    action = _begun(scene, seed, move, request)
    if pause:
        action = _resumed(action, move, pause, request)
    before = fold.board.model_dump(mode="json")
    stop = _attempt(action, move, pause, before)
    faces = _new_faces(action, request, finished=stop is None)
    # An action that only its new dice made illegal stays in the log, or it could be tried until it passed.
    if stop and not stop.pending and (not faces or fold.header.dice is MatchDice.TABLE):
        raise Refused(action.resolution or {})
    if move.undoable:
        history.remember(fold, before, action.sequence, pause.sequence if pause else action.sequence)
    if not move.beside_the_game:
        fold.proposal = None
    if fold.board.result:
        fold.board.paused, fold.board.due, fold.proposal = (), (), None
    secret = action.secret and action.secret | {"salt": dice.salt(seed, fold.digest)}
    event = {
        "format": FORMAT,
        "sequence": action.sequence,
        "player": scene.player,
        "operation": operation,
        "input": {name: value for name, value in request.input.items() if name not in (action.secret or ())},
        "faces": faces,
        "resolution": action.resolution,
        "waitingFor": stop and stop.waiting_for,
        "commitment": secret and digest(secret),
        "secret": secret,
        "text": action.text or telling.done(action, move.label),
        "previous": fold.digest,
    }
    fold.sequence, fold.digest = action.sequence, event_digest(event)
    return event | {"digest": fold.digest}


def _check_open(fold: Fold, request: ActionRequest) -> None:
    if request.dice and request.dice.seed is not None:
        raise Malformed.at("/dice/seed", "DICE_NOT_ALLOWED", "A seat cannot choose the seed of a match's dice.")
    if request.dice and request.dice.faces is not None and fold.header.dice is MatchDice.SERVER:
        detail = "The server rolls this match's dice. Real dice are chosen when a match is created."
        raise Malformed.at("/dice/faces", "DICE_NOT_ALLOWED", detail)
    if not fold.joined:
        raise Conflict("NOT_JOINED", f"Nothing can be played until {fold.header.players[1]} has joined.")
    if fold.board.result:
        raise Conflict("MATCH_FINISHED", "The match has ended.")
    if request.after not in (None, fold.sequence):
        raise Conflict("STALE", f"The last event is {fold.sequence}, not {request.after}.")


def _given(request: ActionRequest) -> tuple[int, ...]:
    return (request.dice and request.dice.faces) or ()


def _begun(scene: Scene, seed: str, move: Move, request: ActionRequest) -> Action:
    drawn = partial(dice.event_dice, seed, scene.fold.digest, scene.player, move.name, request.input)
    source = drawn if scene.fold.header.dice is MatchDice.SERVER else partial(TableDice, _given(request))
    return Action(scene.referee, scene.ruleset, scene.fold, scene.player, move.played, request.input, source)


def _resumed(answer: Action, move: Move, pause: MatchPause, request: ActionRequest) -> Action:
    """The paused action, with this request's choice or dice. Nothing else about it can change."""
    field, options = pause.pending.field, pause.pending.options or ()
    sent = ({AGREED: True} if move.mutual and field == AGREED else {}) | request.input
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


def _attempt(action: Action, move: Move, pause: MatchPause | None, before: JsonObject) -> Unresolved | None:
    """Make the move. If it stops short, put the board back and keep only the pause."""
    fold, sent = action.fold, action.input
    others = fold.board.paused = tuple(each for each in fold.board.paused if each is not pause)
    try:
        move.check(action)
        move.play(action)
    except Forbidden as forbidden:
        raise Refused(_illegal(action, move.name, sent, forbidden)) from None
    except ImpossibleFace as error:
        raise Malformed.at(f"/dice/faces/{error.index}", "IMPOSSIBLE_FACE", str(error)) from None
    except Declined:
        fold.board, action.resolution = _as_it_was(before, others), None
        action.text = f"{action.player}: {move.label.lower()}, to which {action.other.name} does not agree."
    except Unresolved as stop:
        fold.board, action.resolution = _as_it_was(before, others), stop.resolution
        action.text = f"{action.player}: {move.label.lower()}, which the dice made illegal."
        if stop.pending and stop.waiting_for:
            action.text = telling.waiting(move.label, stop.waiting_for, stop.pending)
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
            fold.board.paused = (*others, waiting)
        return stop
    return None


def _as_it_was(before: JsonObject, paused: tuple[MatchPause, ...]) -> Board:
    return Board.model_validate(before).model_copy(update={"paused": paused})


def _new_faces(action: Action, request: ActionRequest, *, finished: bool) -> list[int]:
    resolution = action.resolution
    faces: list[int] = resolution["dice"]["faces"][len(action.logged) :] if resolution else []
    given = len(_given(request))
    if finished and given > len(faces):
        detail = f"Faces were left over: {given} given, {len(faces)} needed."
        raise Malformed.at(f"/dice/faces/{len(faces)}", "FACES_LEFT_OVER", detail)
    return faces


def _illegal(action: Action, operation: str, input: JsonObject, forbidden: Forbidden) -> JsonObject:
    """A refusal of the match's own, in the shape of an operation's. It is no receipt, since it rests on the log."""
    table = action.scratch_table()
    table.flag(forbidden.record, forbidden.code, forbidden.message, forbidden.path)
    resolution = {
        "format": engine.FORMAT,
        "operation": operation,
        "ruleset": action.fold.header.ruleset.as_json(),
        "input": input,
        "dice": {"seed": None, "faces": []},
        "status": Status.ILLEGAL.value,
        "outcome": None,
        "pending": None,
        "violations": table.violations,
        "trail": table.trail,
    }
    return resolution | {"digest": digest(hashed_part(resolution))}
