"""A guided match: the game says which step it has reached, and only that step's moves can be made."""

from collections.abc import Collection
from typing import NamedTuple

from umpire.matches.move import Move
from umpire.matches.seat import AnySeat
from umpire.matches.state import MatchStep


class Step(NamedTuple):
    """A game works its step out from the board, so an undo or a correction needs no care."""

    id: str
    name: str
    text: str
    players: tuple[str, ...]
    next: str | None
    moves: Collection[str]
    """The moves that can be made in it without being due. Each one's own `check` says by whom."""
    rule: str
    """The id of the record that any other is refused under."""


def allows(seat: AnySeat, step: Step, move: Move) -> bool:
    """Whether a move can be made that is not due."""
    waits = any(seat.board.holds_up(due, move.name) for due in seat.board.due)
    return move.in_any_step or move.beside_the_game or (move.name in step.moves and not waits)


def check(seat: AnySeat, move: Move) -> None:
    if not seat.guided or allows(seat, step := seat.rules.step(seat), move):
        return
    if move.name not in step.moves:
        seat.forbid(step.rule, "WRONG_STEP", f"This is no move of the step {step.name}. {step.text}")
    due = next(due for due in seat.board.due if seat.board.holds_up(due, move.name))
    seat.forbid(due.rule.partition("/")[2], "ROLL_DUE", f"{due.player} has yet to resolve {due.operation}.")


def shown(seat: AnySeat, step: Step) -> MatchStep:
    """The step, with whatever it has to wait for first."""
    board, text, players = seat.board, step.text, step.players
    if pause := next((each for each in board.paused if not seat.moves[each.operation].beside_the_game), None):
        text, players = pause.pending.purpose, (pause.waiting_for,)
    elif board.due:
        tasks = dict.fromkeys(f"{due.player}: {seat.moves[due.operation].label.lower()}." for due in board.due)
        text, players = " ".join(tasks), tuple(dict.fromkeys(due.player for due in board.due))
    return MatchStep(id=step.id, name=step.name, text=text, players=players, next=step.next)
