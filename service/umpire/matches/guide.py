"""A guided match: the game says which step it has reached, and only that step's moves can be made."""

from umpire.matches.move import Move
from umpire.matches.seat import AnySeat
from umpire.matches.state import MatchStep
from umpire.matches.steps import CurrentStep, Step


def allows(seat: AnySeat, step: Step, move: Move) -> bool:
    """Whether a move can be made that is not due."""
    waits = any(seat.board.holds_up(due, move.name) for due in seat.board.due)
    return move.in_any_step or move.allowed_while_paused or (step in move.in_steps and not waits)


def check(seat: AnySeat, move: Move) -> None:
    now = seat.rules.step(seat) if seat.guided else None
    if now is None or allows(seat, now.step, move):
        return
    if now.step not in move.in_steps:
        seat.forbid(now.step.rule, "WRONG_STEP", f"This is no move of the step {now.step.name}. {now.text}")
    due = next(due for due in seat.board.due if seat.board.holds_up(due, move.name))
    seat.forbid(due.rule_id, "ROLL_DUE", f"{due.player} has yet to resolve {due.operation}.")


def shown(seat: AnySeat, now: CurrentStep) -> MatchStep:
    """The step, with whatever it has to wait for first."""
    board, step, text, players = seat.board, now.step, now.text, tuple(now.players)
    if pause := next((each for each in board.paused if not seat.moves[each.operation].allowed_while_paused), None):
        text, players = pause.pending.purpose, (pause.waiting_for,)
    elif board.due:
        tasks = dict.fromkeys(f"{due.player}: {seat.moves[due.operation].label.lower()}." for due in board.due)
        text, players = " ".join(tasks), tuple(dict.fromkeys(due.player for due in board.due))
    return MatchStep(id=step.id, name=step.name, text=text, players=players, next=now.next or step.next)
