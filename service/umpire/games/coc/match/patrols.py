"""The patrol phase and the jump-off points. Only a guided match keeps count of them."""

from collections.abc import Iterator
from typing import Any

from umpire.games.coc.match import steps
from umpire.games.coc.match.play import CocPlay
from umpire.games.coc.match.state import CocAction, CocSeat
from umpire.games.coc.patrol import JumpOffPointOutcome, PatrolMoveOutcome, jump_off_point, patrol_move
from umpire.games.wh40k.match.participants import Units
from umpire.games.wh40k.match.state import remembers
from umpire.matches.action import Consent
from umpire.matches.state import MatchOffer

_PATROL = "patrol-phase"


class InTurn(CocPlay):
    def check(self, seat: CocSeat) -> None:
        if seat.guided and (active := seat.board.active_player) not in (None, seat.player):
            seat.forbid(_PATROL, "NOT_YOUR_TURN", f"The players take turns, and it is {active}'s.")

    def expected(self, seat: CocSeat) -> bool:
        return seat.guided


class PatrolMove(InTurn):
    operation = patrol_move
    in_steps = (steps.PATROL,)

    def offers(self, seat: CocSeat) -> Iterator[MatchOffer]:
        rule, chain = seat.ruleset.rule(_PATROL), seat.ruleset.rule("patrol-chain")
        yield self.offer(
            seat,
            self.field("/distance", required=True, maximum=rule.number("move")),
            self.field("/enemyDistance", required=seat.guided, minimum=rule.number("lock")),
            self.field("/friendDistance", maximum=chain.number("inches")),
            *(self.field(at, maximum=rule.number("mostMarkers")) for at in ("/freeMarkers", "/opponentFreeMarkers")),
            without=["locked"] * seat.guided,
        )

    def resolve(self, action: CocAction, units: Units) -> Any:
        most = action.ruleset.rule(_PATROL).number("mostMarkers")
        for name, side in (("freeMarkers", action.side), ("opponentFreeMarkers", action.other)) * action.guided:
            free = units.assumed[name] = side.coc.free_markers or most
            # A scenario may give a side three markers, and one move may lock more than two.
            if action.input.get(name) not in (None, free):
                action.consent = Consent(_PATROL, f"Has {action.player} counted the free patrol markers rightly?")
        return super().resolve(action, units)

    def apply(self, action: CocAction, outcome: PatrolMoveOutcome) -> None:
        request, board = action.input_of(patrol_move), action.board
        if remembers(action):
            action.text = f'{action.player} moves a patrol marker {request.distance:g}"'
            action.text += f"{', and it locks' * outcome.locks}.{' The patrol phase is over.' * outcome.phase_ends}"
        if action.guided:
            action.side.coc.free_markers = (request.free_markers or 1) - outcome.locks
            locks_another = outcome.locks and not request.enemy_locked
            action.other.coc.free_markers = (request.opponent_free_markers or 1) - locks_another
            board.coc.patrol_over = outcome.phase_ends
            board.active_player = steps.goes_first(action) if outcome.phase_ends else action.other.name


class JumpOffPoint(InTurn):
    operation = jump_off_point
    in_steps = (steps.JUMP_OFF_POINTS,)

    def offers(self, seat: CocSeat) -> Iterator[MatchOffer]:
        behind = seat.ruleset.rule("placing-jump-off-points").number("behind")
        yield self.offer(seat, self.field("/markerDistance", required=True, minimum=behind))

    def apply(self, action: CocAction, outcome: JumpOffPointOutcome) -> None:
        if remembers(action):
            action.text = f"{action.player} places a jump-off point."
        if action.guided:
            action.side.coc.jump_off_points += 1
            sides = (action.other, action.side)
            waiting = (side.name for side in sides if side.coc.jump_off_points < steps.points_each(action))
            action.board.active_player = next(waiting, steps.goes_first(action))
