"""The end of a phase, and the end of the game."""

from collections.abc import Iterator

from umpire.games.mayhem.game_length import GameLengthOutcome, game_length
from umpire.games.mayhem.match import assault, clock, steps
from umpire.games.mayhem.match.opponent_consent import can_call_auction, consent_to_end_set_up, consent_to_reach
from umpire.games.mayhem.match.play import MayhemPlay
from umpire.games.mayhem.match.state import MayhemAction, MayhemSeat
from umpire.games.wh40k.match.rule_rolls import call_at_turn_end
from umpire.games.wh40k.match.state import remembers
from umpire.matches import dues
from umpire.matches.action import Consent
from umpire.matches.board import MatchEnding, MatchResult
from umpire.matches.move import Move
from umpire.matches.state import MatchOffer
from umpire.rulebook.stratagems import Phase
from umpire.wire.documents import JsonObject


class EndPhase(Move):
    """End the phase, or the set-up. The assault phase is the last of a player's turn."""

    name = "end-phase"
    in_steps = (steps.BEGINNING, *steps.ANY_PHASE)

    def check(self, seat: MayhemSeat) -> None:
        if seat.board.active_player is None:
            seat.forbid("first-turn", "NOT_STARTED", "The players have yet to dice off for the first turn.")
        clock.check_phase(seat, Phase.ASSAULT)
        dues.check_paid(seat)
        if seat.guided and seat.board.mayhem.phase is Phase.ASSAULT:
            for unit in assault.unfought(seat):
                seat.forbid("close-combat", "COMBAT_DUE", f"{unit.name} has yet to fight its close combat.")

    def offers(self, seat: MayhemSeat) -> Iterator[MatchOffer]:
        phase = seat.board.mayhem.phase
        yield self.expected_offer("Begin the battle" if phase is Phase.SET_UP else f"End the {phase.words} phase")

    def play(self, action: MayhemAction) -> None:
        game, ended = action.board.mayhem, action.board.mayhem.phase
        ends_set_up = ended is Phase.SET_UP or can_call_auction(action, action.other)
        game.phases_kept, following = True, clock.ORDER[clock.ORDER.index(ended) + 1]
        if ends_set_up and not action.guided:
            action.obtain(consent_to_end_set_up(action))
        elif consent := consent_to_reach(action, following):
            action.obtain(consent)
        if ended is Phase.ASSAULT and action.player == game.first_turn:
            clock.begin_turn(action, action.board.turn, action.other.name)
        else:
            clock.go_to(action, following)
        if ended is Phase.ASSAULT and remembers(action):
            call_at_turn_end(action, action.side)
        phrase = "begins the battle" if ended is Phase.SET_UP else f"ends the {ended.words} phase"
        action.text = f"{action.player} {phrase}."


class GameLength(MayhemPlay):
    operation = game_length
    mutual = True
    in_steps = (steps.GAME_LENGTH,)

    def check(self, seat: MayhemSeat) -> None:
        clock.check_no_auction(seat)
        if not (self._opponent_is_done(seat) or clock.kept_loosely(seat)):
            seat.forbid("game-length", "TURN_NOT_OVER", "Both players have to finish their turns first.")
        dues.check_paid(seat)

    def _opponent_is_done(self, seat: MayhemSeat) -> bool:
        game = seat.board.mayhem
        return game.phase is Phase.END_OF_TURN or seat.board.active_player == seat.player != game.first_turn

    def play(self, action: MayhemAction) -> None:
        if self._opponent_is_done(action):
            action.consent = consent_to_reach(action, Phase.END_OF_TURN)
        else:
            action.consent = Consent("game-length", f"Is turn {max(action.board.turn, 1)} over for both players?")
        action.board.mayhem.phase = Phase.END_OF_TURN
        super().play(action)

    def expected(self, seat: MayhemSeat) -> bool:
        return True

    def known(self, seat: MayhemSeat) -> JsonObject:
        return {"turn": max(seat.board.turn, 1)}

    def offers(self, seat: MayhemSeat) -> Iterator[MatchOffer]:
        if seat.board.mayhem.phase is Phase.END_OF_TURN or (seat.board.turn and not seat.board.active_player):
            yield from super().offers(seat)

    def apply(self, action: MayhemAction, outcome: GameLengthOutcome) -> None:
        action.board.turn = ended = action.input_of(game_length).turn
        if outcome.continues:
            clock.begin_turn(action, ended + 1, action.board.mayhem.first_turn)
            action.text = f"The game goes on to turn {ended + 1}."
        else:
            action.board.mayhem.last_turn_played = action.guided
            action.board.result = None if action.guided else MatchResult(ending=MatchEnding.LAST_TURN, winner=None)
            action.text = f"The game ends after turn {ended}."
