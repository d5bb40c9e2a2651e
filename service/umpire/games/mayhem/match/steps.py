"""The steps of a guided game, in the order that the source gives."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

from umpire.games.mayhem.match import holding
from umpire.games.mayhem.match.state import MayhemSeat, Player
from umpire.games.wh40k.army import Role
from umpire.games.wh40k.match.modelled import track
from umpire.games.wh40k.match.units import TrackedUnit
from umpire.matches.guide import Step
from umpire.rulebook.stratagems import Phase, Stratagem

_SET_UP = {
    "armies": "Armies",
    "mission": "Mission",
    "terrain": "Terrain",
    "auction": "Auction",
    "stratagems": "Set-up stratagems",
    "deployment": "Deployment",
    "first-turn": "First turn",
}
_NAMES = _SET_UP | {
    "movement": "Movement phase",
    "shooting": "Shooting phase",
    "assault": "Assault phase",
    "game-length": "Game length",
    "score": "Score",
}
_NEXT = {id: _NAMES[following] for id, following in pairwise(_NAMES)}
_COMPANY = ("embark", "disembark", "join", "leave-unit")
_IN_ANY_PHASE = (
    "end-phase",
    "use-stratagem",
    "stratagem-attack",
    "dangerous-terrain",
    "psychic-test",
    "rule-roll",
    "scatter",
)
_PHASES = {
    Phase.MOVEMENT: ("moves", ("unit-move", "deep-strike-mishap", "tank-shock", "ram", *_COMPANY)),
    Phase.SHOOTING: ("fires or runs with", ("shooting", "run", "go-to-ground")),
    Phase.ASSAULT: ("charges, and then fights with", ("charge", "close-combat")),
}


def step(seat: MayhemSeat) -> Step:
    return _in_battle(seat) if seat.board.turn else _before_the_auction_ends(seat) or _setting_up(seat)


def _step(id: str, text: str, players: Iterable[str], *moves: str, then: str | None = None) -> Step:
    rule = "set-up-order" if id in _SET_UP else "base-game"
    return Step(id, _NAMES[id], text, tuple(players), then or _NEXT.get(id), moves, rule)


def _before_the_auction_ends(seat: MayhemSeat) -> Step | None:
    game, both = seat.board.mayhem, seat.header.players
    if waiting := [side.name for side in seat.board.sides if side.army is None]:
        return _step("armies", f"{' and '.join(waiting)}: register an army.", waiting, "register-army", "budget")
    if game.mission is None:
        return _step("mission", "Either player rolls for the mission, or proposes one.", both, "mission", "budget")
    if game.terrain is None:
        return _step("terrain", "Either player rolls for the terrain, and both place it.", both, "terrain", "budget")
    if game.auction is None:
        return _step("auction", "Either player dices off for the first nomination.", both, "bid", "budget")
    if turn := game.auction.next:
        task = "raises or passes" if game.auction.lot else "nominates a stratagem"
        return _step("auction", f"{turn.player} {task}.", [turn.player], "bid", "budget")
    return None


def _setting_up(seat: MayhemSeat) -> Step:
    game, both = seat.board.mayhem, seat.header.players
    if waiting := [side.name for side in seat.board.sides if _has_to_prepare(seat, side)]:
        text = f"{' and '.join(waiting)}: declare stratagems, place their markers and note their secrets."
        return _step("stratagems", text, waiting, "declare-stratagems", "place-markers", "note-secret")
    if game.deploys_first is None:
        objectives = "Place the objectives. " * bool(game.mission and game.mission.objectives)
        return _step("deployment", f"{objectives}Either player dices off for who deploys first.", both, "first-turn")
    if player := deploying(seat):
        text = f"{player} deploys, and says who is in a transport, in a unit or in reserve."
        return _step("deployment", text, [player], "hold-in-reserve", *_COMPANY)
    before = "Place infiltrators and make scout moves."
    if game.first_turn:
        return _step("first-turn", f"{before} {game.first_turn} begins the battle.", [game.first_turn], "end-phase")
    second = seat.board.opponent(game.deploys_first).name
    return _step("first-turn", f"{before} {second} tries to seize the initiative.", [second], "first-turn")


def _in_battle(seat: MayhemSeat) -> Step:
    board, game, both = seat.board, seat.board.mayhem, seat.header.players
    if game.last_turn_played or wiped_out(seat):
        if not (game.mission and game.mission.mission):
            return _step("score", "One player proposes the score, and the other accepts it.", both, "propose-end")
        waiting = [side.name for side in board.sides if side.mayhem.objectives is None]
        if waiting and game.mission.objectives and not wiped_out(seat):
            text = f"{' and '.join(waiting)}: say which units are near each objective."
            return _step("score", text, waiting, "report-objectives")
        return _step("score", "Either player has the game scored.", both, "score")
    if game.phase not in _PHASES:
        text = f"Turn {board.turn} is over. Either player finds out whether there is another."
        return _step("game-length", text, both, "game-length", then=f"Turn {board.turn + 1}, or the score")
    player, (verb, moves) = board.active_player or both[0], _PHASES[game.phase]
    hands_over = game.phase is Phase.ASSAULT and player == game.first_turn
    then = f"{board.opponent(player).name}'s movement phase" if hands_over else None
    text = f"Turn {board.turn}: {player} {verb} each unit, and ends the phase."
    return _step(game.phase.words, text, [player], *moves, *_IN_ANY_PHASE, then=then)


def _has_to_prepare(seat: MayhemSeat, side: Player) -> bool:
    undeclared = not side.mayhem.declared and any(each.standing for _, each in holding.in_force(seat, side))
    return bool(undeclared or holding.unnoted(seat, side) or unplaced(seat, side))


def unplaced(seat: MayhemSeat, side: Player) -> list[Stratagem]:
    return [each for held, each in holding.in_force(seat, side) if each.markers and not held.placed]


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
