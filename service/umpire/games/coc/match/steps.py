"""The steps of a guided game."""

from umpire.games.coc.match import reserves
from umpire.games.coc.match.state import CocSeat
from umpire.matches.steps import CurrentStep, Step

ORDER = "order-of-set-up"
_BATTLE = "command-roll"
SCENARIO = Step("scenario", "Scenario", "Force morale", ORDER)
FORCE_MORALE = Step("force-morale", "Force morale", "Support", ORDER)
SUPPORT = Step("support", "Support", "Armies", ORDER)
ARMIES = Step("armies", "Armies", "Reserves", ORDER)
RESERVES = Step("reserves", "Reserves", "Patrol phase", ORDER)
PATROL = Step("patrol", "Patrol phase", "Jump-off points", ORDER)
JUMP_OFF_POINTS = Step("jump-off-points", "Jump-off points", "Command roll", ORDER)
FIRST_COMMAND_ROLL, COMMAND_ROLL = (Step("command-roll", "Command roll", "Orders", _BATTLE) for _ in range(2))
ORDERS = Step("orders", "Orders", None, _BATTLE)
TURN_END = Step("turn-end", "End of the turn", None, _BATTLE)
INTERRUPTION = Step("interruption", "Interruption", None, _BATTLE)

WHEN_UNITS_ACT = (ORDERS, INTERRUPTION)
ANY_PHASE = (COMMAND_ROLL, ORDERS, INTERRUPTION)


def current(seat: CocSeat) -> CurrentStep:
    return (not seat.board.turn and (_choosing_forces(seat) or _on_patrol(seat))) or _in_battle(seat)


def goes_first(seat: CocSeat) -> str | None:
    """The player with the higher force morale. With None, the players settle it by whoever acts."""
    low, high = sorted(seat.board.sides, key=lambda side: side.coc.force_morale or 0)
    return high.name if low.coc.force_morale not in (None, high.coc.force_morale) else None


def _whose_turn(seat: CocSeat) -> tuple[str, tuple[str, ...]]:
    active = seat.board.active_player
    return (active, (active,)) if active else ("The players dice off. The winner", seat.header.players)


def _choosing_forces(seat: CocSeat) -> CurrentStep | None:
    sides, both = seat.board.sides, seat.header.players
    if seat.board.coc.scenario is None:
        return CurrentStep(SCENARIO, "Either player rolls for the scenario, or proposes one.", both)
    if waiting := [side.name for side in sides if side.coc.force_morale is None]:
        text = f"{' and '.join(waiting)}: roll for force morale."
        return CurrentStep(FORCE_MORALE, text, waiting)
    if sides[0].coc.support_points is None:
        return CurrentStep(SUPPORT, "The attacker rolls the scenario's dice for support.", both)
    if waiting := [side.name for side in sides if side.army is None]:
        return CurrentStep(ARMIES, f"{' and '.join(waiting)}: register an army, with its support.", waiting)
    if waiting := [side.name for side in sides if reserves.undeclared(seat, side)]:
        text = f"{' and '.join(waiting)}: say which units wait in reserve."
        return CurrentStep(RESERVES, text, waiting)
    return None


def _on_patrol(seat: CocSeat) -> CurrentStep | None:
    who, players = _whose_turn(seat)
    if not seat.board.coc.patrol_over:
        return CurrentStep(PATROL, f"{who} moves a patrol marker.", players)
    if any(side.coc.jump_off_points < points_each(seat) for side in seat.board.sides):
        return CurrentStep(JUMP_OFF_POINTS, f"{who} places a jump-off point.", players)
    return None


def points_each(seat: CocSeat) -> int:
    return seat.ruleset.ruling(ORDER).number("jumpOffPoints")


def _in_battle(seat: CocSeat) -> CurrentStep:
    board, game, (who, players) = seat.board, seat.board.coc, _whose_turn(seat)
    if ending := next((due.player for due in board.due if due.operation == "turn-end"), None):
        following = (ORDERS if game.command_roll else COMMAND_ROLL).name
        return CurrentStep(TURN_END, f"{ending} ends turn {board.turn}.", [ending], next=following)
    if game.interrupting:
        text = f"{game.interrupting} acts with one unit, and ends the interruption."
        return CurrentStep(INTERRUPTION, text, [game.interrupting], next=f"The rest of {who}'s phase")
    if game.command_roll:
        following = who if game.keeps_phase else board.opponent(who).name
        then = TURN_END.name if game.turn_ends else f"{following}'s command roll"
        text = f"Turn {board.turn}: {who} gives orders, acts with the units that have them, and ends the phase."
        return CurrentStep(ORDERS, text, players, next=then)
    text = f"{who} rolls the command dice."
    if stalled := game.quiet_phases >= seat.ruleset.ruling(ORDER).number("quietPhases"):
        text += f" Nothing has come on or been lost for {game.quiet_phases} phases, so either may propose a result."
    return CurrentStep(COMMAND_ROLL if board.turn else FIRST_COMMAND_ROLL, text, players, asks_for_result=stalled)
