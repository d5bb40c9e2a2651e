"""Turns and phases. If the first turn was never rolled for, the players keep the order and the match only counts."""

from umpire.engine.documents import Side
from umpire.games.mayhem.timing import Moment
from umpire.matches import dues
from umpire.matches.action import Scene
from umpire.matches.board import MatchDue
from umpire.rulebook.stratagems import Duration, Phase, Stratagem, Timing, UsageLimit

ORDER = (Phase.SET_UP, Phase.MOVEMENT, Phase.SHOOTING, Phase.ASSAULT, Phase.END_OF_TURN)


def check_no_auction(scene: Scene) -> None:
    auction = scene.mayhem.auction
    if auction and not auction.complete:
        scene.forbid("auction", "AUCTION_OPEN", "The auction has to finish first.")


def check_phase(scene: Scene, phase: Phase) -> None:
    """The player whose turn it is can skip ahead to a phase, but not go back to one."""
    check_no_auction(scene)
    active, now = scene.board.active_player, scene.mayhem.phase
    if active is None:
        if not kept_loosely(scene):
            scene.forbid("first-turn", "NOT_STARTED", "The players have yet to dice off for the first turn.")
    elif now is Phase.END_OF_TURN:
        scene.forbid("game-length", "TURN_OVER", "The turn is over, and the game's length is rolled for next.")
    elif active != scene.player:
        scene.forbid("base-game", "NOT_YOUR_TURN", f"It is {active}'s turn.")
    elif ORDER.index(now) > ORDER.index(phase):
        scene.forbid("base-game", "PHASE_OVER", f"The {phase.words} phase is over.")


def kept_loosely(scene: Scene) -> bool:
    """Whether the players have left phases to the table so far. With no first turn settled, that is for good."""
    board = scene.board
    return not (scene.mayhem.phases_kept or board.has_armies) or (board.turn > 0 and board.active_player is None)


def go_to(scene: Scene, phase: Phase) -> None:
    """Move the active player's turn on to a phase."""
    game = scene.mayhem
    if scene.board.active_player != scene.player or ORDER.index(game.phase) >= ORDER.index(phase):
        return
    if game.phase is Phase.SET_UP:
        begin_turn(scene, 1, scene.player)
    if game.phase is not phase:
        _begin_phase(scene, phase)


def begin_turn(scene: Scene, turn: int, player: str | None) -> None:
    """Begin a player's turn, or with no player, a whole turn whose order is kept at the table."""
    board = scene.board
    # What was used before the first turn was settled counts as used in it.
    renewed = board.turn > 0
    board.turn, board.active_player = turn, player
    dues.lapse(board)
    _begin_phase(scene, Phase.MOVEMENT)
    for side in board.sides:
        for held in side.holdings.stratagems:
            stratagem = scene.ruleset.get(held.id, Stratagem)
            held.spent &= stratagem.usage is UsageLimit.ONCE_PER_GAME or not renewed
            held.holds &= stratagem.duration is Duration.GAME
        if player in (side.name, None):
            _reveal(scene, side.name)
    # A unit that has gone to ground stays down until the end of its own next turn.
    for unit in board.opponent(player).units if player else ():
        unit.pinned = False


def back_to_set_up(scene: Scene) -> None:
    scene.board.turn, scene.board.active_player = 0, scene.mayhem.first_turn
    dues.lapse(scene.board)
    _begin_phase(scene, Phase.SET_UP)


def moment(scene: Scene, owner: str, stratagem: Stratagem | None = None) -> Moment | None:
    """Where the game stands, as a stratagem's owner sees it."""
    board, game = scene.board, scene.mayhem
    if board.active_player is None:
        # All that the match knows of a turn whose order is kept at the table is that the set-up is over.
        if board.turn and stratagem and stratagem.phase is Phase.SET_UP:
            return Moment(phase=Phase.ANY)
        return None if kept_loosely(scene) else Moment(phase=Phase.SET_UP, timing=Timing.BEFORE_DEPLOYMENT)
    if game.phase is Phase.SET_UP:
        return Moment(phase=Phase.SET_UP)
    own = board.active_player == owner
    return Moment(
        phase=game.phase,
        # The other player cannot help it if the phase was begun before they could speak.
        timing=Timing.DURING_PHASE if own and game.phase_begun else None,
        active_side=Side.ACTING if own else Side.OPPONENT,
        turn=board.turn or None,
    )


def _begin_phase(scene: Scene, phase: Phase) -> None:
    scene.mayhem.phase, scene.mayhem.phase_begun = phase, False
    scene.board.rest_units()
    for side in scene.board.sides:
        for held in side.holdings.stratagems:
            held.holds &= scene.ruleset.get(held.id, Stratagem).duration in (Duration.TURN, Duration.GAME)


def _reveal(scene: Scene, player: str) -> None:
    holdings = scene.board.side(player).holdings
    for secret in holdings.secrets:
        if not secret.revealed and secret.turn is not None and secret.turn <= scene.board.turn:
            stratagem = scene.ruleset.get(secret.stratagem, Stratagem)
            secret.revealed = holdings.held(stratagem.id).spent = True
            if any(effect.attack for effect in stratagem.effects):
                input = {"stratagem": stratagem.id}
                due = MatchDue(
                    player=player, operation="stratagem-attack", rule=stratagem.ref, input=input, binding=True
                )
                scene.board.due += (due,)
