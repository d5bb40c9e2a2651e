"""What a whole force has: its scenario and support, its morale, and its psychic pools."""

from collections.abc import Iterator

from umpire.games.armies.corrections import UnitCorrection
from umpire.games.armies.organising import Organisation, organise
from umpire.games.coc.casting import CastPowerInput, CastPowerOutcome, cast_power
from umpire.games.coc.force_morale import (
    ForceMoraleInput,
    ForceMoraleOutcome,
    StartingMoraleInput,
    StartingMoraleOutcome,
    force_morale,
    starting_morale,
)
from umpire.games.coc.match.play import CocPlay, InPhase
from umpire.games.coc.match.state import CocAction, CocSeat
from umpire.games.coc.perils import PerilsInput, PerilsOutcome, perils
from umpire.games.coc.psychic_pools import (
    ChangePsychicPoolInput,
    ChangePsychicPoolOutcome,
    PsychicPoolInput,
    PsychicPoolOutcome,
    change_psychic_pool,
    psychic_pool,
)
from umpire.games.coc.random_event import RandomEventInput, RandomEventOutcome, random_event
from umpire.games.coc.scenario import ScenarioInput, ScenarioOutcome, SupportInput, SupportOutcome, scenario, support
from umpire.games.wh40k.army import ArmyUnit
from umpire.games.wh40k.match import wording
from umpire.games.wh40k.match.armies import RegisterArmy
from umpire.games.wh40k.match.involved import OwnUnit, Units
from umpire.games.wh40k.match.modelled import ModelledUnit
from umpire.games.wh40k.match.units import TrackedUnit
from umpire.games.wh40k.rank import OrderKind
from umpire.matches import dues
from umpire.matches.action import Consent
from umpire.matches.board import MatchEnding, MatchResult
from umpire.matches.state import MatchOffer
from umpire.wire.documents import JsonObject


class Register(RegisterArmy):
    starts_on_table = False

    def known(self, seat: CocSeat) -> JsonObject:
        points = seat.side.coc.support_points
        return super().known(seat) | ({"supportPoints": points} if points else {})

    def organise(self, seat: CocSeat, unit: ArmyUnit, stated: UnitCorrection) -> Organisation:
        return organise(unit, stated, seat.scratch_table())


class Scenario(CocPlay[ScenarioInput, ScenarioOutcome]):
    operation = scenario

    def check_moment(self, seat: CocSeat) -> None:
        if seat.board.coc.scenario or seat.board.turn:
            seat.forbid("scenarios", "ALREADY_ROLLED", "The scenario is settled once, before the first phase.")

    def apply(self, action: CocAction, outcome: ScenarioOutcome) -> None:
        if self.request(action).agreed:
            action.obtain(Consent("scenarios", f"Have the players agreed on scenario {outcome.number}?"))
        action.board.coc.scenario = outcome.scenario

    def deed(self, outcome: ScenarioOutcome) -> str:
        return wording.row("the scenario", outcome.scenario)


class Support(CocPlay[SupportInput, SupportOutcome]):
    """One roll serves both sides: the one who makes it attacks."""

    operation = support

    def check_moment(self, seat: CocSeat) -> None:
        if seat.side.coc.support_points is not None or seat.board.turn:
            seat.forbid("support-points", "ALREADY_ROLLED", "Support is rolled once, before the first phase.")

    def apply(self, action: CocAction, outcome: SupportOutcome) -> None:
        action.side.coc.support_points = outcome.points
        action.other.coc.support_points = outcome.defender_points
        dues.cancel(action.board, self.name)

    def deed(self, outcome: SupportOutcome) -> str:
        return f"attacks with {outcome.points} support points to {outcome.defender_points}"


class StartingMorale(CocPlay[StartingMoraleInput, StartingMoraleOutcome]):
    operation = starting_morale

    def check_moment(self, seat: CocSeat) -> None:
        if seat.side.coc.force_morale is not None:
            seat.forbid("starting-force-morale", "ALREADY_ROLLED", f"{seat.player}'s force has its morale.")

    def expected(self, seat: CocSeat) -> bool:
        return True

    def apply(self, action: CocAction, outcome: StartingMoraleOutcome) -> None:
        force = action.side.coc
        force.force_morale, force.command_dice = outcome.morale, outcome.command_dice
        action.text = f"{action.player} starts with force morale {force.force_morale}."


class ForceMorale(CocPlay[ForceMoraleInput, ForceMoraleOutcome]):
    """A seat that never rolled its starting morale states it with its first setback."""

    operation = force_morale

    def known(self, seat: CocSeat) -> JsonObject:
        morale = seat.side.coc.force_morale
        return {} if morale is None else {"morale": morale}

    def apply(self, action: CocAction, outcome: ForceMoraleOutcome) -> None:
        force = action.side.coc
        force.force_morale, force.command_dice_lost = outcome.morale, outcome.command_dice_lost
        action.text = (
            f"{action.player}'s force morale {'falls to' if outcome.lost else 'stays at'} {force.force_morale}."
        )
        if outcome.routed:
            action.board.result = MatchResult(ending=MatchEnding.ROUTED, winner=action.other.name)
            action.text = f"{action.player}'s force routs."

    def binds(self, seat: CocSeat, input: JsonObject) -> bool:
        return "setback" in input


class RandomEvent(CocPlay[RandomEventInput, RandomEventOutcome]):
    operation = random_event

    def check_moment(self, seat: CocSeat) -> None:
        seat.forbid("sixes", "NOT_DUE", "A random event comes only from the command roll.")

    def known(self, seat: CocSeat) -> JsonObject:
        return {"morale": seat.side.coc.force_morale}

    def apply(self, action: CocAction, outcome: RandomEventOutcome) -> None:
        force = action.side.coc
        if outcome.morale_gained and outcome.morale is not None:
            force.force_morale = outcome.morale
            effects = action.ruleset.chart("force-morale-effects").row(outcome.morale)
            force.command_dice_lost = effects.numbers.get("commandDiceLost", 0)

    def binds(self, seat: CocSeat, input: JsonObject) -> bool:
        return not seat.loose

    def deed(self, outcome: RandomEventOutcome) -> str:
        return wording.row("a random event", outcome.event)


class PsychicPool(CocPlay[PsychicPoolInput, PsychicPoolOutcome]):
    operation = psychic_pool

    def check_moment(self, seat: CocSeat) -> None:
        if seat.board.coc.pools_rolled:
            seat.forbid("psychic-pool", "ALREADY_ROLLED", "This turn's pools have been rolled.")

    def apply(self, action: CocAction, outcome: PsychicPoolOutcome) -> None:
        own, other = action.side.coc, action.other.coc
        own.casting_pool, own.dispel_pool = outcome.casting, outcome.dispel
        other.casting_pool, other.dispel_pool = outcome.opponent_casting, outcome.opponent_dispel
        action.board.coc.pools_rolled = True
        dues.cancel(action.board, self.name)

    def deed(self, outcome: PsychicPoolOutcome) -> str:
        return f"has psychic pools of {outcome.casting} to cast and {outcome.dispel} to dispel"


class ChangePsychicPool(CocPlay[ChangePsychicPoolInput, ChangePsychicPoolOutcome]):
    operation = change_psychic_pool

    def check_moment(self, seat: CocSeat) -> None:
        if not seat.board.coc.pools_rolled:
            seat.forbid("psychic-pool", "NOT_ROLLED", "This turn's pools have yet to be rolled.")

    def known(self, seat: CocSeat) -> JsonObject:
        force = seat.side.coc
        return {"casting": force.casting_pool, "dispel": force.dispel_pool, "pips": force.pips}

    def apply(self, action: CocAction, outcome: ChangePsychicPoolOutcome) -> None:
        force = action.side.coc
        force.casting_pool, force.dispel_pool, force.pips = outcome.casting, outcome.dispel, outcome.pips

    def deed(self, outcome: ChangePsychicPoolOutcome) -> str:
        return f"has psychic pools of {outcome.casting} to cast and {outcome.dispel} to dispel"


class CastPower(InPhase[CastPowerInput, CastPowerOutcome]):
    operation = cast_power
    input = OwnUnit

    def known(self, seat: CocSeat) -> JsonObject:
        return {"casting": seat.side.coc.casting_pool, "opponentDispel": seat.other.coc.dispel_pool}

    def expected(self, seat: CocSeat) -> bool:
        return False

    def own_offers(self, seat: CocSeat) -> Iterator[MatchOffer]:
        if seat.side.coc.casting_pool:
            yield from super().own_offers(seat)

    def apply(self, action: CocAction, outcome: CastPowerOutcome) -> None:
        action.side.coc.casting_pool, action.other.coc.dispel_pool = outcome.casting, outcome.opponent_dispel

    def deed(self, outcome: CastPowerOutcome) -> str:
        deed = "is denied" if outcome.denied else "manifests" if outcome.manifested else "fails to manifest"
        return f"{deed} a psychic power{', with Perils' * outcome.perils}"


class Perils(CocPlay[PerilsInput, PerilsOutcome]):
    """The psyker is the unit's leader, if it has one."""

    operation = perils
    input = OwnUnit
    fills = dict.fromkeys(("leadership", "shock", "woundsLeft", "senior"), ())

    def check_moment(self, seat: CocSeat) -> None:
        seat.forbid("psychic-test", "NOT_DUE", "Perils come only from a psychic test.")

    def apply(self, action: CocAction, outcome: PerilsOutcome) -> None:
        own, other = action.side.coc, action.other.coc
        own.casting_pool = max(0, own.casting_pool - outcome.dice_lost)
        other.dispel_pool = max(0, other.dispel_pool - outcome.dice_lost)

    def binds(self, seat: CocSeat, input: JsonObject) -> bool:
        return True

    def suits(self, unit: TrackedUnit) -> bool:
        return unit.profile.leadership is not None

    def describe(self, unit: TrackedUnit, units: Units) -> None:
        profile = unit.profile
        psyker = unit.target().get("leader") or unit.foremost()
        left = psyker.get("hullPoints") or psyker.get("wounds", 1) - psyker.get("woundsLost", 0)
        units.known |= unit.shock_state("shock") | {"woundsLeft": left}
        if profile.leadership:
            units.assumed["leadership"] = profile.leadership
        if (senior := OrderKind.SENIOR_LEADER in profile.activates_as) or profile.junior_leader:
            units.assumed["senior"] = senior

    def affect(self, action: CocAction, units: Units, outcome: PerilsOutcome) -> None:
        if isinstance(unit := units.unit, ModelledUnit) and not unit.has_armour:
            unit.wound((self.request(action).wounds_left or 1) if outcome.removed else outcome.wounds, leader=True)
        elif unit:
            state = unit.state
            if "leader" in unit.profile.ready.get("target", {}) and not state.leader_lost:
                state.leader_wounds_lost += outcome.wounds
                state.leader_lost = outcome.removed
            else:
                state.wounds_lost = 0 if outcome.removed else state.wounds_lost + outcome.wounds
            unit.lose(int(outcome.removed))

    def deed(self, outcome: PerilsOutcome) -> str:
        return wording.row("Perils", outcome.result)


MOVES = (
    Register(),
    Scenario(),
    Support(),
    StartingMorale(),
    ForceMorale(),
    RandomEvent(),
    PsychicPool(),
    ChangePsychicPool(),
    CastPower(),
    Perils(),
)
