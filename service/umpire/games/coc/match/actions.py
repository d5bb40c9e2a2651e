"""What a unit does once it is activated: deploy, move, fire and fight."""

from collections.abc import Iterator

from umpire.games.coc.assault_move import AssaultMoveInput, AssaultMoveOutcome, assault_move
from umpire.games.coc.deployment import DeploymentInput, DeploymentOutcome, deployment
from umpire.games.coc.landing import DeepStrikeLandingInput, DeepStrikeLandingOutcome, deep_strike_landing
from umpire.games.coc.match.play import CocPlay, InPhase, check_own_phase
from umpire.games.coc.match.state import CocAction, CocSeat
from umpire.games.coc.movement import MovementInput, MovementOutcome, movement
from umpire.games.wh40k.combat.inputs import CloseCombatInput
from umpire.games.wh40k.combat.operation import CloseCombatOutcome
from umpire.games.wh40k.dangerous_terrain import DangerousTerrainInput, DangerousTerrainOutcome
from umpire.games.wh40k.leadership import LeadershipInput, LeadershipOutcome, LeadershipTest
from umpire.games.wh40k.match import fighting, firing, hazards, wording
from umpire.games.wh40k.match.involved import OwnUnit, Units
from umpire.games.wh40k.match.rule_rolls import RuleRoll
from umpire.games.wh40k.match.strikes import AutomaticHits
from umpire.games.wh40k.match.transports import DestroyedTransport
from umpire.games.wh40k.match.units import TrackedUnit
from umpire.games.wh40k.scatter import ScatterInput, ScatterOutcome
from umpire.games.wh40k.shooting.inputs import Overwatch, ShootingInput
from umpire.games.wh40k.shooting.operation import ShootingOutcome
from umpire.matches.action import Action
from umpire.matches.board import MatchDue
from umpire.matches.state import MatchOffer, OfferField
from umpire.wire.documents import JsonObject


class Deployment(InPhase[DeploymentInput, DeploymentOutcome]):
    operation = deployment
    input = OwnUnit
    acts = True
    on_table = False

    def known(self, seat: CocSeat) -> JsonObject:
        """Command dice are spent by orders alone."""
        return {"units": [], "availableDice": None}

    def check_unit(self, seat: CocSeat, unit: TrackedUnit) -> None:
        if not any(each.activated and each.id == unit.profile.parent_id for each in seat.side.units):
            self.check_activated(seat, unit)
        self.check_times(seat, unit, "once-a-phase", 1)

    def affect(self, action: CocAction, units: Units, outcome: DeploymentOutcome) -> None:
        if units.unit:
            units.unit.state.deployed = outcome.arrives

    def deed(self, outcome: DeploymentOutcome) -> str:
        return wording.arrival(outcome.arrives)


class Landing(CocPlay[DeepStrikeLandingInput, DeepStrikeLandingOutcome]):
    operation = deep_strike_landing
    input = OwnUnit

    def affect(self, action: CocAction, units: Units, outcome: DeepStrikeLandingOutcome) -> None:
        if units.unit:
            units.unit.state.deployed = outcome.on_table


class Movement(InPhase[MovementInput, MovementOutcome]):
    operation = movement
    input = OwnUnit
    acts = moves = True
    fills = dict.fromkeys(("movementTypes", "vehicle", "shock", "pinned", "broken"), ())

    def check_unit(self, seat: CocSeat, unit: TrackedUnit) -> None:
        super().check_unit(seat, unit)
        if "deployment" in unit.state.acted:
            seat.forbid("just-deployed", "JUST_DEPLOYED", f"{unit.state.name} has just deployed.", "/unitId")

    def describe(self, unit: TrackedUnit, units: Units) -> None:
        units.known |= unit.shock_state("shock", "pinned", "broken")
        units.assumed |= unit.traits("movementTypes", "vehicle")

    def affect(self, action: CocAction, units: Units, outcome: MovementOutcome) -> None:
        if unit := units.unit:
            unit.gain_shock(outcome.shock_gained)
            unit.immobilise(outcome.immobilised)
            if unit.profile.teams == 1:
                unit.state.rate = self.request(action).rate

    def deed(self, outcome: MovementOutcome) -> str:
        return f'moves a unit up to {outcome.distance}"{", and is immobilised" * outcome.immobilised}'


class AssaultMove(InPhase[AssaultMoveInput, AssaultMoveOutcome]):
    operation = assault_move
    input = OwnUnit
    acts = moves = True
    fills = dict.fromkeys(("movementTypes", "shock"), ())

    def expected(self, seat: CocSeat) -> bool:
        return False

    def describe(self, unit: TrackedUnit, units: Units) -> None:
        units.known |= unit.shock_state("shock")
        units.assumed |= unit.traits("movementTypes")

    def deed(self, outcome: AssaultMoveOutcome) -> str:
        return f'moves a unit up to {outcome.distance}"'


class Shooting(InPhase[ShootingInput, ShootingOutcome], firing.Shooting):
    """Overwatch is fired in the enemy's phase, with no order."""

    asks = ("/weaponNames", "/firer/movement", "/target/cover", "/target/coverSave", "/target/tactical")

    def check_moment(self, seat: CocSeat) -> None:
        if not self._on_watch(seat):
            check_own_phase(seat)

    def check_unit(self, seat: CocSeat, unit: TrackedUnit) -> None:
        if self._on_watch(seat):
            # A unit that has fired on watch can still fire at a charge, which only the table shows.
            watching = isinstance(seat, Action) and seat.input["overwatch"] != Overwatch.CHARGED
            self.check_times(seat, unit, "once-a-phase", unit.profile.teams * (1 if watching else 2))
        else:
            super().check_unit(seat, unit)

    def own_offers(self, seat: CocSeat) -> Iterator[MatchOffer]:
        for offer in super().own_offers(seat):
            if self._on_watch(seat):
                fields = (OfferField(pointer="/overwatch"), *(f for f in offer.fields if f.pointer != "/overwatch"))
                label = offer.label.replace(self.label, "Overwatch")
                yield offer.model_copy(update={"label": label, "expected": False, "fields": fields})
            else:
                yield offer

    def _on_watch(self, seat: CocSeat) -> bool:
        asked = not isinstance(seat, Action) or seat.input.get("overwatch") is not None
        return asked and not seat.allows(check_own_phase)


class CloseCombat(InPhase[CloseCombatInput, CloseCombatOutcome], fighting.CloseCombat):
    pass


class Leadership(CocPlay[LeadershipInput, LeadershipOutcome], hazards.Leadership):
    def resolve(self, action: CocAction, units: Units, due: MatchDue | None) -> LeadershipOutcome:
        if units.unit and due is None and action.input.get("test") == LeadershipTest.RALLY:
            action.forbid("rally-action", "NOT_DUE", "A unit tries to rally only on a leader's action.", "/test")
        return super().resolve(action, units, due)


class DangerousTerrain(CocPlay[DangerousTerrainInput, DangerousTerrainOutcome], hazards.DangerousTerrain):
    pass


class Scatter(CocPlay[ScatterInput, ScatterOutcome], hazards.Scatter):
    pass


MOVES = (
    *(Leadership(), Deployment(), Landing(), Movement(), Shooting(), AssaultMove(), CloseCombat()),
    *(DangerousTerrain(), Scatter(), DestroyedTransport(), AutomaticHits(), RuleRoll()),
)
