"""The rolls that one outcome calls for, kept until somebody makes them."""

from collections.abc import Iterator
from typing import Annotated, Any

from pydantic import Field

from umpire.matches.action import AnyAction
from umpire.matches.board import Board, MatchDue
from umpire.matches.errors import Conflict
from umpire.matches.move import Move
from umpire.matches.seat import AnySeat
from umpire.matches.state import MatchOffer
from umpire.rulebook.record import Record
from umpire.wire.documents import JsonObject
from umpire.wire.errors import Malformed
from umpire.wire.model import Model, Name

MAX_DUE = 200


def add(board: Board[Any], *dues: MatchDue) -> None:
    board.due = tuple(due for due in (*board.due, *dues)[-MAX_DUE:] if board.can_roll(due))


def call_for(seat: AnySeat, player: str, operation: str, rule: str, input: JsonObject, *, binding: bool) -> None:
    ref = seat.ruleset.get(rule, Record).ref
    add(seat.board, MatchDue(player=player, operation=operation, rule=ref, input=input, binding=binding))


def owed(seat: AnySeat, operation: str) -> list[MatchDue]:
    return [due for due in seat.board.due if (due.player, due.operation) == (seat.player, operation)]


def settle(board: Board[Any], due: MatchDue) -> None:
    board.due = tuple(each for each in board.due if each is not due)


def claim(action: AnyAction, move: Move) -> MatchDue | None:
    """Settle the due roll that an action makes, if it makes one."""
    due = next((due for due in owed(action, move.name) if move.fulfils(due, action.input)), None)
    if due:
        settle(action.board, due)
    return due


def cancel(board: Board[Any], operation: str) -> None:
    board.due = tuple(due for due in board.due if due.operation != operation)


def lapse(board: Board[Any]) -> None:
    board.due = tuple(due for due in board.due if due.binding)


def check_paid(seat: AnySeat) -> None:
    """A player goes on only when they have made the rolls that could hurt them."""
    for due in seat.board.due:
        if due.binding and due.player == seat.player and seat.board.can_roll(due):
            seat.forbid(due.rule_id, "ROLL_DUE", f"{seat.player} has yet to resolve {due.operation}.")


class SkipInput(Model):
    """Which due roll is passed."""

    operation: Name
    """Its operation."""
    index: Annotated[int, Field(ge=0, le=MAX_DUE)] = 0
    """Which of the seat's rolls of that operation, from 0, counting only those that are not binding."""


class Skip(Move):
    """In a guided match, pass a due roll that is not binding, so that the game goes on."""

    name = "skip"
    input = SkipInput
    in_any_step = True

    def check(self, seat: AnySeat) -> None:
        if not seat.guided:
            raise Conflict("NOT_GUIDED", "Only a guided match waits for a roll that is not binding.")

    def offers(self, seat: AnySeat) -> Iterator[MatchOffer]:
        for operation in dict.fromkeys(due.operation for due in seat.board.due):
            for index, due in enumerate(self._optional(seat, operation)):
                label, input = f"Pass on {self._named(seat, due)}", {"operation": operation, "index": index}
                yield self.expected_offer(label, input=input)

    def play(self, action: AnyAction) -> None:
        request = action.read(SkipInput)
        for due in self._optional(action, request.operation)[request.index :]:
            settle(action.board, due)
            action.text = f"{action.player} passes on {self._named(action, due)}."
            return
        raise Malformed.at("/input/operation", "NOTHING_TO_SKIP", "The seat has no such due roll that it may pass.")

    def _optional(self, seat: AnySeat, operation: str) -> list[MatchDue]:
        return [due for due in owed(seat, operation) if not due.binding]

    def _named(self, seat: AnySeat, due: MatchDue) -> str:
        move = seat.moves[due.operation]
        return next((offer.label for offer in move.due_offers(seat, due)), move.label)


SKIP = Skip()
