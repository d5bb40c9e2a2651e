"""The rolls that one outcome calls for, kept until somebody makes them."""

from typing import Any

from umpire.matches.board import Board, MatchDue
from umpire.matches.seat import AnySeat

MAX_DUE = 200


def add(board: Board[Any], *dues: MatchDue) -> None:
    board.due = tuple(due for due in (*board.due, *dues)[-MAX_DUE:] if board.can_roll(due))


def owed(seat: AnySeat, operation: str) -> list[MatchDue]:
    return [due for due in seat.board.due if (due.player, due.operation) == (seat.player, operation)]


def settle(board: Board[Any], due: MatchDue) -> None:
    board.due = tuple(each for each in board.due if each is not due)


def cancel(board: Board[Any], operation: str) -> None:
    board.due = tuple(due for due in board.due if due.operation != operation)


def lapse(board: Board[Any]) -> None:
    board.due = tuple(due for due in board.due if due.binding)


def check_paid(seat: AnySeat) -> None:
    """A player goes on only when they have made the rolls that could hurt them."""
    for due in seat.board.due:
        if due.binding and due.player == seat.player and seat.board.can_roll(due):
            seat.forbid(due.rule.partition("/")[2], "ROLL_DUE", f"{seat.player} has yet to resolve {due.operation}.")
