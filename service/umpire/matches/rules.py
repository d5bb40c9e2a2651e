"""What a game tells a match, and the moves and offers that follow from it."""

import importlib
import pkgutil
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import Any

from umpire.engine.referee import Referee
from umpire.matches import agreements, dues, guide
from umpire.matches.action import AnyAction
from umpire.matches.board import Board, MatchEnding, MatchPause
from umpire.matches.move import Move, Play
from umpire.matches.seat import AnySeat
from umpire.matches.state import MatchOffer, MatchReminder, MatchStep, OfferField
from umpire.matches.steps import CurrentStep, Step
from umpire.rulebook.ruleset import Ruleset
from umpire.wire.documents import JsonObject


class MatchRules:
    """A game's state and its moves."""

    board: type[Board[Any]]
    moves: tuple[Move, ...] = ()
    other_move: type[Play] = Play
    """The move for an operation that none of `moves` is named after."""

    def set_up(self, ruleset: Ruleset, players: tuple[str, ...]) -> Board[Any]:
        """The board before any event."""
        return self.board.model_validate({"sides": [{"name": name} for name in players]})

    def summary(self, seat: AnySeat) -> str:
        return "The match is under way."

    def can_guide(self, ruleset: Ruleset) -> bool:
        return False

    def step(self, seat: AnySeat) -> CurrentStep:
        """The step that a guided match has reached."""
        raise NotImplementedError

    def reminders(self, seat: AnySeat) -> Iterable[MatchReminder]:
        return ()

    def before_move(self, action: AnyAction, move: Move) -> None:
        """Whatever is checked of any move, before its own checks."""

    def after_move(self, action: AnyAction) -> None:
        """Whatever follows from any move that was made in full."""

    def show(self, seat: AnySeat, state: JsonObject) -> None:
        """Add to the board's JSON what is worked out from it, and so is not stored."""


def moves_in(package: str, first: Sequence[str] = ()) -> tuple[Move, ...]:
    """One of each move that a package or a module defines, so that a move needs no other registration.

    They are offered in this order: the `first` modules and then any others, each from top to bottom.
    """
    module = importlib.import_module(package)
    others = (found.name for found in pkgutil.iter_modules(getattr(module, "__path__", ())))
    modules = [module, *(importlib.import_module(f"{package}.{name}") for name in dict.fromkeys((*first, *others)))]
    classes = (
        value
        for each in modules
        for value in vars(each).values()
        if isinstance(value, type) and issubclass(value, Move) and value.__module__ == each.__name__
    )
    # One with neither a name nor an operation is a base for others.
    return tuple(move() for move in classes if hasattr(move, "name") or move.operation)


@cache
def moves_of(referee: Referee, ruleset: Ruleset) -> dict[str, Move]:
    """The game's own moves, the ruleset's other operations, and the moves of every match."""
    rules: MatchRules = referee.game(ruleset).match_rules
    offered, taken = referee.offered(ruleset), {move.name for move in rules.moves}
    others = (rules.other_move(operation) for operation in offered if operation.name not in taken)
    moves = sorted((*agreements.MOVES, *rules.moves, *others, dues.SKIP), key=lambda move: move.allowed_while_paused)
    return {move.name: move for move in moves if move.operation in (None, *offered)}


def pause_in_the_way(seat: AnySeat, move: Move) -> MatchPause | None:
    """The paused action that has to be finished before this move can be made."""
    for pause in seat.board.paused:
        beside = seat.moves[pause.operation].allowed_while_paused
        if (move.name, seat.player) == (pause.operation, pause.player) if beside else not move.allowed_while_paused:
            found: MatchPause = pause
            return found
    return None


def answers(seat: AnySeat, move: Move, pause: MatchPause) -> bool:
    """Whether this seat can go on with a paused action by this move."""
    return pause.operation == move.name and (pause.pending.field is None or pause.waiting_for == seat.player)


def offers(seat: AnySeat, step: Step | None) -> Iterator[MatchOffer]:
    """What a seat may do now."""
    result = seat.board.result
    if (result and not result.undecided) or not seat.snapshot.joined:
        return
    for move in seat.moves.values():
        if result and not move.after_the_end:
            continue
        if pause := pause_in_the_way(seat, move):
            if answers(seat, move, pause):
                pending = pause.pending
                fields = (OfferField(pointer=f"/{pending.field}", options=pending.options),) if pending.field else ()
                yield MatchOffer(operation=pause.operation, label=pending.purpose, expected=True, fields=fields)
            continue
        for due in dues.owed(seat, move.name):
            yield from move.due_offers(seat, due)
        if (step is None or guide.allows(seat, step, move)) and seat.allows(move.check):
            yield from move.offers(seat)


def summary(seat: AnySeat, step: MatchStep | None) -> str:
    """Where the match stands, in the same words for every seat."""
    if not seat.snapshot.joined:
        return f"Waiting for {seat.header.players[1]} to join."
    if result := seat.board.result:
        winner = f": {result.winner} won" if result.winner else ": a draw" if result.scores else ""
        score = " to ".join(map(str, sorted((each.score for each in result.scores or ()), reverse=True)))
        if result.ending is MatchEnding.WIPED_OUT:
            score = ""
        return f"The match is over{winner}{score and f', {score}'} ({result.ending.words})."
    if step:
        return f"{step.name}. {step.text}"
    return seat.rules.summary(seat) + "".join(f" Waiting for {each.waiting_for}." for each in seat.board.paused[:1])
