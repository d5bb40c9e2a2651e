"""The battle: what is played in each phase, the end of a phase, and the end of the game."""

from collections.abc import Iterator
from dataclasses import replace

from umpire.games.wh40k.leadership import LeadershipTest
from umpire.matches import dues
from umpire.matches.action import Action, Consent, Scene
from umpire.matches.agreements import NoInput
from umpire.matches.board import MatchDue, MatchEnding, MatchResult
from umpire.matches.mayhem import asking, clock
from umpire.matches.mayhem.play import MayhemPlay
from umpire.matches.move import Move
from umpire.matches.state import MatchOffer
from umpire.matches.units import Cast
from umpire.rulebook.stratagems import Phase
from umpire.wire.documents import JsonObject


class InPhase(MayhemPlay):
    def __init__(self, name: str, phase: Phase, *, needs_turn: bool = False) -> None:
        super().__init__(name)
        self.phase, self.needs_turn = phase, needs_turn

    def check_moment(self, scene: Scene) -> None:
        clock.check_phase(scene, self.phase)

    def enter(self, action: Action) -> None:
        asking.go_on_to(action, self.phase)

    def expected(self, scene: Scene) -> bool:
        return scene.mayhem.phase is self.phase

    def usable(self, scene: Scene) -> tuple[str, ...]:
        if scene.side.holdings.stratagems and scene.mayhem.phase is not self.phase:
            scene = replace(scene, fold=scene.fold.model_copy(update={"board": scene.board.model_copy(deep=True)}))
            clock.go_to(scene, self.phase)
        return super().usable(scene)

    def known(self, scene: Scene) -> JsonObject:
        return {"turn": max(scene.board.turn, 1)} if self.needs_turn else {}

    def own_offers(self, scene: Scene) -> Iterator[MatchOffer]:
        if scene.board.active_player or scene.board.turn:
            yield from super().own_offers(scene)

    def settle(self, action: Action, cast: Cast, outcome: JsonObject) -> None:
        action.mayhem.phase_begun = True


class Leadership(MayhemPlay):
    name = "leadership"

    def resolve(self, action: Action, cast: Cast, due: MatchDue | None) -> JsonObject:
        test = action.input.get("test")
        if cast.unit and due is None and test in (LeadershipTest.RALLY, LeadershipTest.BROKEN_CHARGED):
            if test == LeadershipTest.RALLY:
                clock.check_phase(action, Phase.MOVEMENT)
            self.check_once(action, cast.unit)
            cast.unit.state.acted += (self.name,)
        return super().resolve(action, cast, due)


class EndPhase(Move):
    """End the phase, or the set-up. The assault phase is the last of a player's turn."""

    name = "end-phase"
    input = NoInput

    def check(self, scene: Scene) -> None:
        if scene.board.active_player is None:
            scene.forbid("first-turn", "NOT_STARTED", "The players have yet to dice off for the first turn.")
        clock.check_phase(scene, Phase.ASSAULT)
        dues.check_paid(scene)

    def offers(self, scene: Scene) -> Iterator[MatchOffer]:
        phase = scene.mayhem.phase
        label = "Begin the battle" if phase is Phase.SET_UP else f"End the {phase.words} phase"
        yield MatchOffer(operation=self.name, label=label, expected=True)

    def play(self, action: Action) -> None:
        action.read(NoInput)
        game, ended = action.mayhem, action.mayhem.phase
        ends_set_up = ended is Phase.SET_UP or asking.can_call_auction(action, action.other)
        game.phases_kept, following = True, clock.ORDER[clock.ORDER.index(ended) + 1]
        if consent := asking.to_end_set_up(action) if ends_set_up else asking.to_reach(action, following):
            action.obtain(consent)
        if ended is Phase.ASSAULT and action.player == game.first_turn:
            clock.begin_turn(action, action.board.turn, action.other.name)
        else:
            clock.go_to(action, following)
        deed = "begins the battle" if ended is Phase.SET_UP else f"ends the {ended.words} phase"
        action.text = f"{action.player} {deed}."


class GameLength(MayhemPlay):
    name = "game-length"
    mutual = True

    def check_moment(self, scene: Scene) -> None:
        clock.check_no_auction(scene)
        if not (self._opponent_is_done(scene) or clock.kept_loosely(scene)):
            scene.forbid("game-length", "TURN_NOT_OVER", "Both players have to finish their turns first.")
        dues.check_paid(scene)

    def _opponent_is_done(self, scene: Scene) -> bool:
        game = scene.mayhem
        return game.phase is Phase.END_OF_TURN or scene.board.active_player == scene.player != game.first_turn

    def enter(self, action: Action) -> None:
        if self._opponent_is_done(action):
            action.consent = asking.to_reach(action, Phase.END_OF_TURN)
        else:
            action.consent = Consent("game-length", f"Is turn {max(action.board.turn, 1)} over for both players?")
        action.mayhem.phase = Phase.END_OF_TURN

    def expected(self, scene: Scene) -> bool:
        return True

    def known(self, scene: Scene) -> JsonObject:
        return {"turn": max(scene.board.turn, 1)}

    def own_offers(self, scene: Scene) -> Iterator[MatchOffer]:
        if scene.mayhem.phase is Phase.END_OF_TURN or (scene.board.turn and not scene.board.active_player):
            yield from super().own_offers(scene)

    def settle(self, action: Action, cast: Cast, outcome: JsonObject) -> None:
        action.board.turn = ended = action.played_input["turn"]
        if outcome["continues"]:
            clock.begin_turn(action, ended + 1, action.mayhem.first_turn)
            action.text = f"The game goes on to turn {ended + 1}."
        else:
            action.board.result = MatchResult(ending=MatchEnding.LAST_TURN, winner=None)
            action.text = f"The game ends after turn {ended}."


MOVES = (
    InPhase("reserves", Phase.MOVEMENT, needs_turn=True),
    InPhase("deep-strike", Phase.MOVEMENT),
    InPhase("deep-strike-mishap", Phase.MOVEMENT),
    InPhase("unit-move", Phase.MOVEMENT),
    InPhase("shooting", Phase.SHOOTING, needs_turn=True),
    InPhase("close-combat", Phase.ASSAULT),
    Leadership(),
    EndPhase(),
    GameLength(),
)
