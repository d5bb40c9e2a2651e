"""The steps of a guided game."""

from collections.abc import Iterable
from itertools import pairwise

from umpire.games.coc.match import reserves
from umpire.games.coc.match.state import CocSeat
from umpire.matches.guide import Step

ORDER = "order-of-set-up"
_SET_UP = {
    "scenario": "Scenario",
    "force-morale": "Force morale",
    "support": "Support",
    "armies": "Armies",
    "reserves": "Reserves",
    "patrol": "Patrol phase",
    "jump-off-points": "Jump-off points",
}
_NAMES = _SET_UP | {
    "command-roll": "Command roll",
    "orders": "Orders",
    "turn-end": "End of the turn",
    "interruption": "Interruption",
}
_NEXT = {id: _NAMES[following] for id, following in pairwise(_NAMES)}
_AT_ANY_TIME = ("command-die", "force-morale", "change-psychic-pool", "dangerous-terrain", "scatter")
_OF_UNITS = (
    *("deployment", "movement", "shooting", "assault-move", "tank-shock", "ram", "fire-points", "rule-roll"),
    *("embark", "disembark", "join", "leave-unit", "end-phase", *_AT_ANY_TIME),
)


def step(seat: CocSeat) -> Step:
    return (not seat.board.turn and (_choosing_forces(seat) or _on_patrol(seat))) or _in_battle(seat)


def goes_first(seat: CocSeat) -> str | None:
    """The player with the higher force morale. With None, the players settle it by whoever acts."""
    low, high = sorted(seat.board.sides, key=lambda side: side.coc.force_morale or 0)
    return high.name if low.coc.force_morale not in (None, high.coc.force_morale) else None


def _step(id: str, text: str, players: Iterable[str], *moves: str, then: str | None = None) -> Step:
    rule = ORDER if id in _SET_UP else "command-roll"
    return Step(id, _NAMES[id], text, tuple(players), then or _NEXT[id], moves, rule)


def _whose_turn(seat: CocSeat) -> tuple[str, tuple[str, ...]]:
    active = seat.board.active_player
    return (active, (active,)) if active else ("The players dice off. The winner", seat.header.players)


def _choosing_forces(seat: CocSeat) -> Step | None:
    sides, both, register = seat.board.sides, seat.header.players, "register-army"
    if seat.board.coc.scenario is None:
        return _step("scenario", "Either player rolls for the scenario, or proposes one.", both, "scenario", register)
    if waiting := [side.name for side in sides if side.coc.force_morale is None]:
        text = f"{' and '.join(waiting)}: roll for force morale."
        return _step("force-morale", text, waiting, "starting-morale", register)
    if sides[0].coc.support_points is None:
        return _step("support", "The attacker rolls the scenario's dice for support.", both, "support", register)
    if waiting := [side.name for side in sides if side.army is None]:
        return _step("armies", f"{' and '.join(waiting)}: register an army, with its support.", waiting, register)
    if waiting := [side.name for side in sides if reserves.undeclared(seat, side)]:
        text = f"{' and '.join(waiting)}: say which units wait in reserve."
        return _step("reserves", text, waiting, "declare-reserves")
    return None


def _on_patrol(seat: CocSeat) -> Step | None:
    who, players = _whose_turn(seat)
    if not seat.board.coc.patrol_over:
        return _step("patrol", f"{who} moves a patrol marker.", players, "patrol-move")
    if any(side.coc.jump_off_points < points_each(seat) for side in seat.board.sides):
        return _step("jump-off-points", f"{who} places a jump-off point.", players, "jump-off-point", "deployment")
    return None


def points_each(seat: CocSeat) -> int:
    return seat.ruleset.ruling(ORDER).number("jumpOffPoints")


def _in_battle(seat: CocSeat) -> Step:
    board, game, (who, players) = seat.board, seat.board.coc, _whose_turn(seat)
    if ending := next((due.player for due in board.due if due.operation == "turn-end"), None):
        following = _NAMES["orders" if game.command_roll else "command-roll"]
        return _step("turn-end", f"{ending} ends turn {board.turn}.", [ending], "command-die", then=following)
    if game.interrupting:
        text = f"{game.interrupting} acts with one unit, and ends the interruption."
        return _step("interruption", text, [game.interrupting], *_OF_UNITS, then=f"The rest of {who}'s phase")
    if game.command_roll:
        following = who if game.keeps_phase else board.opponent(who).name
        then = _NAMES["turn-end"] if game.turn_ends else f"{following}'s command roll"
        text = f"Turn {board.turn}: {who} gives orders, acts with the units that have them, and ends the phase."
        return _step("orders", text, players, "activation", "leader-action", *_OF_UNITS, then=then)
    text, moves = f"{who} rolls the command dice.", ["activation", *(_AT_ANY_TIME if board.turn else ())]
    if game.quiet_phases >= seat.ruleset.ruling(ORDER).number("quietPhases"):
        text += f" Nothing has come on or been lost for {game.quiet_phases} phases, so either may propose a result."
        moves.append("propose-end")
    return _step("command-roll", text, players, *moves)
