"""Playing an operation in Chain of Command 40k: in one's own phase, with a unit that was activated."""

from collections.abc import Collection, Iterator

from umpire.games.wh40k.leadership import LeadershipTest
from umpire.games.wh40k.shooting.inputs import Overwatch
from umpire.matches.action import Action, Scene
from umpire.matches.board import MatchDue
from umpire.matches.play import Play
from umpire.matches.state import MatchOffer, OfferField
from umpire.matches.units import Cast, Tracked
from umpire.rulebook.movement import Rate
from umpire.wire.documents import JsonObject


def check_own_phase(scene: Scene) -> None:
    acting = scene.coc.interrupting or scene.board.active_player
    if acting not in (None, scene.player):
        whose = f"{acting} has interrupted the phase." if scene.coc.interrupting else f"It is {acting}'s phase."
        scene.forbid("command-roll", "NOT_YOUR_PHASE", whose)


class CocPlay(Play):
    def offer(self, scene: Scene, *narrowed: OfferField, without: Collection[str] = ()) -> MatchOffer:
        return super().offer(scene, *narrowed, without=[*without, "stratagems", "opponentStratagems", "turn"])


class InPhase(CocPlay):
    def check_moment(self, scene: Scene) -> None:
        check_own_phase(scene)

    def expected(self, scene: Scene) -> bool:
        return bool(scene.coc.activated or scene.coc.interrupting)

    def check_unit(self, scene: Scene, unit: Tracked) -> None:
        state = unit.state
        carried = self.name == "deployment" and any(
            each.activated and each.id == unit.profile.parent_id for each in scene.side.units
        )
        if not (state.activated or carried):
            scene.forbid("command-dice", "NOT_ACTIVATED", f"{state.name} has had no order in this phase.", "/unitId")
        # The teams of a squad can move and fire one by one.
        self.check_times(scene, unit, "once-a-phase", 1 if self.name == "deployment" else unit.profile.teams)


class Movement(InPhase):
    name = "movement"

    def check_unit(self, scene: Scene, unit: Tracked) -> None:
        super().check_unit(scene, unit)
        if "deployment" in unit.state.acted:
            scene.forbid("just-deployed", "JUST_DEPLOYED", f"{unit.state.name} has just deployed.", "/unitId")

    def settle(self, action: Action, cast: Cast, outcome: JsonObject) -> None:
        if cast.unit and cast.unit.profile.teams == 1:
            cast.unit.state.rate = Rate(action.played_input["rate"])


class Deployment(InPhase):
    name = "deployment"

    def known(self, scene: Scene) -> JsonObject:
        """Command dice are spent by orders alone."""
        return {"units": [], "availableDice": None}


class Shooting(InPhase):
    """Overwatch is fired in the enemy's phase, with no order."""

    name = "shooting"

    def check_moment(self, scene: Scene) -> None:
        if not self._on_watch(scene):
            check_own_phase(scene)

    def check_unit(self, scene: Scene, unit: Tracked) -> None:
        if self._on_watch(scene):
            # A unit that has fired on watch can still fire at a charge, which only the table shows.
            watching = isinstance(scene, Action) and scene.input["overwatch"] != Overwatch.CHARGED
            self.check_times(scene, unit, "once-a-phase", unit.profile.teams * (1 if watching else 2))
        else:
            super().check_unit(scene, unit)

    def own_offers(self, scene: Scene) -> Iterator[MatchOffer]:
        for offer in super().own_offers(scene):
            if self._on_watch(scene):
                fields = (OfferField(pointer="/overwatch"), *(f for f in offer.fields if f.pointer != "/overwatch"))
                label = offer.label.replace(self.label, "Overwatch")
                yield offer.model_copy(update={"label": label, "expected": False, "fields": fields})
            else:
                yield offer

    def _on_watch(self, scene: Scene) -> bool:
        asked = not isinstance(scene, Action) or scene.input.get("overwatch") is not None
        return asked and not scene.allows(check_own_phase)


class Leadership(CocPlay):
    name = "leadership"

    def resolve(self, action: Action, cast: Cast, due: MatchDue | None) -> JsonObject:
        if cast.unit and due is None and action.input.get("test") == LeadershipTest.RALLY:
            action.forbid("rally-action", "NOT_DUE", "A unit tries to rally only on a leader's action.", "/test")
        return super().resolve(action, cast, due)


class AssaultMove(InPhase):
    name = "assault-move"

    def expected(self, scene: Scene) -> bool:
        return False


MOVES = (Leadership(), Deployment(), Movement(), Shooting(), AssaultMove(), InPhase("close-combat"))
