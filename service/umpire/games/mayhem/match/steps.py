"""The steps of a guided game, in the order that the source gives."""

from collections.abc import Iterator

from umpire.games.mayhem.match.held_stratagems import Stratagems
from umpire.games.mayhem.match.state import MayhemSeat, Player
from umpire.games.wh40k.army import Role
from umpire.games.wh40k.match.lookup import track
from umpire.games.wh40k.match.tracked_unit import TrackedUnit
from umpire.matches.steps import CurrentStep, Step
from umpire.rulebook.stratagems import Phase

_SET_UP, _BATTLE = "set-up-order", "base-game"
ARMIES = Step("armies", "Armies", "Mission", _SET_UP)
MISSION = Step("mission", "Mission", "Terrain", _SET_UP)
TERRAIN = Step("terrain", "Terrain", "Auction", _SET_UP)
AUCTION = Step("auction", "Auction", "Set-up stratagems", _SET_UP)
STRATAGEMS = Step("stratagems", "Set-up stratagems", "Deployment", _SET_UP)
DICING_OFF, DEPLOYING = (Step("deployment", "Deployment", "First turn", _SET_UP) for _ in range(2))
SEIZING, BEGINNING = (Step("first-turn", "First turn", "Movement phase", _SET_UP) for _ in range(2))
MOVEMENT = Step("movement", "Movement phase", "Shooting phase", _BATTLE)
SHOOTING = Step("shooting", "Shooting phase", "Assault phase", _BATTLE)
ASSAULT = Step("assault", "Assault phase", "Game length", _BATTLE)
GAME_LENGTH = Step("game-length", "Game length", "Score", _BATTLE)
REPORTING, SCORING, AGREEING = (Step("score", "Score", None, _BATTLE) for _ in range(3))

ANY_PHASE = (MOVEMENT, SHOOTING, ASSAULT)
_PHASES = {
    Phase.MOVEMENT: (MOVEMENT, "moves"),
    Phase.SHOOTING: (SHOOTING, "fires or runs with"),
    Phase.ASSAULT: (ASSAULT, "charges, and then fights with"),
}


def current(seat: MayhemSeat) -> CurrentStep:
    return _in_battle(seat) if seat.board.turn else _before_the_auction_ends(seat) or _setting_up(seat)


def _before_the_auction_ends(seat: MayhemSeat) -> CurrentStep | None:
    game, both = seat.board.mayhem, seat.header.players
    if waiting := [side.name for side in seat.board.sides if side.army is None]:
        return CurrentStep(ARMIES, f"{' and '.join(waiting)}: register an army.", waiting)
    if game.mission is None:
        return CurrentStep(MISSION, "Either player rolls for the mission, or proposes one.", both)
    if game.terrain is None:
        return CurrentStep(TERRAIN, "Either player rolls for the terrain, and both place it.", both)
    if game.auction is None:
        return CurrentStep(AUCTION, "Either player dices off for the first nomination.", both)
    if turn := game.auction.next:
        task = "raises or passes" if game.auction.lot else "nominates a stratagem"
        return CurrentStep(AUCTION, f"{turn.player} {task}.", [turn.player])
    return None


def _setting_up(seat: MayhemSeat) -> CurrentStep:
    game, both = seat.board.mayhem, seat.header.players
    if waiting := [side.name for side in seat.board.sides if _has_to_prepare(seat, side)]:
        text = f"{' and '.join(waiting)}: declare stratagems, place their markers and note their secrets."
        return CurrentStep(STRATAGEMS, text, waiting)
    if game.deploys_first is None:
        objectives = "Place the objectives. " * bool(game.mission and game.mission.objectives)
        return CurrentStep(DICING_OFF, f"{objectives}Either player dices off for who deploys first.", both)
    if player := deploying(seat):
        text = f"{player} deploys, and says who is in a transport, in a unit or in reserve."
        return CurrentStep(DEPLOYING, text, [player])
    before = "Place infiltrators and make scout moves."
    if game.first_turn:
        return CurrentStep(BEGINNING, f"{before} {game.first_turn} begins the battle.", [game.first_turn])
    second = seat.board.opponent(game.deploys_first).name
    return CurrentStep(SEIZING, f"{before} {second} tries to seize the initiative.", [second])


def _in_battle(seat: MayhemSeat) -> CurrentStep:
    board, game, both = seat.board, seat.board.mayhem, seat.header.players
    if game.last_turn_played or wiped_out(seat):
        if not (game.mission and game.mission.mission):
            text = "One player proposes the score, and the other accepts it."
            return CurrentStep(AGREEING, text, both, asks_for_result=True)
        waiting = [side.name for side in board.sides if side.mayhem.objectives is None]
        if waiting and game.mission.objectives and not wiped_out(seat):
            text = f"{' and '.join(waiting)}: say which units are near each objective."
            return CurrentStep(REPORTING, text, waiting)
        return CurrentStep(SCORING, "Either player has the game scored.", both)
    if game.phase not in _PHASES:
        text = f"Turn {board.turn} is over. Either player finds out whether there is another."
        return CurrentStep(GAME_LENGTH, text, both, next=f"Turn {board.turn + 1}, or the score")
    player, (step, verb) = board.active_player or both[0], _PHASES[game.phase]
    hands_over = game.phase is Phase.ASSAULT and player == game.first_turn
    then = f"{board.opponent(player).name}'s movement phase" if hands_over else None
    text = f"Turn {board.turn}: {player} {verb} each unit, and ends the phase."
    return CurrentStep(step, text, [player], then)


def _has_to_prepare(seat: MayhemSeat, side: Player) -> bool:
    own = Stratagems(seat, side)
    undeclared = not side.mayhem.declared and any(each.standing for _, each in own.in_force())
    return bool(undeclared or own.unnoted() or own.unplaced())


def deploying(seat: MayhemSeat) -> str | None:
    first = seat.board.mayhem.deploys_first
    order = (seat.board.side(first), seat.board.opponent(first)) if first else ()
    return next((side.name for side in order if not side.mayhem.deployed), None)


def check_deploying(seat: MayhemSeat) -> None:
    if seat.guided and deploying(seat) != seat.player:
        seat.forbid("first-turn", "NOT_YOUR_TURN", f"It is not for {seat.player} to deploy.")


def counted(seat: MayhemSeat, side: Player) -> Iterator[TrackedUnit]:
    """The units that count for the score, whether or not they are left. A fortification does not."""
    units = (track(seat, side, unit) for unit in side.units if unit.starting_models)
    return (each for each in units if not (each.profile.unit and each.profile.unit.role is Role.FORTIFICATION))


def wiped_out(seat: MayhemSeat) -> bool:
    return not all(any(each.state.models for each in counted(seat, side)) for side in seat.board.sides)
