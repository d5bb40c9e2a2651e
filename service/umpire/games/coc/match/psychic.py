"""The psychic pools, and the powers that are cast from them."""

from collections.abc import Iterator
from typing import Annotated

from umpire.games.coc.casting import CastPowerOutcome, cast_power
from umpire.games.coc.match import steps
from umpire.games.coc.match.play import CocPlay, InPhase
from umpire.games.coc.match.state import CocAction, CocSeat, Player
from umpire.games.coc.perils import PerilsOutcome, perils
from umpire.games.coc.psychic_pools import (
    ChangePsychicPoolOutcome,
    PsychicPoolOutcome,
    change_psychic_pool,
    psychic_pool,
)
from umpire.games.inputs import needs
from umpire.games.wh40k.match import wording
from umpire.games.wh40k.match.lookup import unit_by_id, units_left
from umpire.games.wh40k.match.participants import OwnUnit, Units
from umpire.games.wh40k.match.per_model_unit import PerModelUnit
from umpire.games.wh40k.match.play import add_dues
from umpire.games.wh40k.match.state import MEMORY, ConditionCode, remembers
from umpire.games.wh40k.match.tracked_unit import TrackedUnit
from umpire.games.wh40k.rank import Rank
from umpire.matches import dues
from umpire.matches.state import MatchOffer, OfferField
from umpire.rulebook.vocabulary import Value
from umpire.wire.documents import JsonObject


class PsychicPool(CocPlay):
    operation = psychic_pool

    def check(self, seat: CocSeat) -> None:
        if seat.board.coc.pools_rolled:
            seat.forbid("psychic-pool", "ALREADY_ROLLED", "This turn's pools have been rolled.")

    def known(self, seat: CocSeat) -> JsonObject:
        if not seat.guided:
            return {}
        return {"masteryLevels": _on_table(seat, seat.side), "opponentMasteryLevels": _on_table(seat, seat.other)}

    def apply(self, action: CocAction, outcome: PsychicPoolOutcome) -> None:
        own, other = action.side.coc, action.other.coc
        own.casting_pool, own.dispel_pool = outcome.casting, outcome.dispel
        other.casting_pool, other.dispel_pool = outcome.opponent_casting, outcome.opponent_dispel
        action.board.coc.pools_rolled = True
        for side in action.board.sides if action.guided else ():
            side.coc.mastery_levels = _on_table(action, side)
        dues.cancel(action.board, self.name)

    def is_binding(self, seat: CocSeat, input: JsonObject) -> bool:
        return seat.guided

    def phrase(self, outcome: PsychicPoolOutcome) -> str:
        return f"has psychic pools of {outcome.casting} to cast and {outcome.dispel} to dispel"


class ChangePsychicPool(CocPlay):
    operation = change_psychic_pool
    in_steps = steps.ANY_PHASE

    def check(self, seat: CocSeat) -> None:
        if not seat.board.coc.pools_rolled:
            seat.forbid("psychic-pool", "NOT_ROLLED", "This turn's pools have yet to be rolled.")

    def known(self, seat: CocSeat) -> JsonObject:
        force = seat.side.coc
        known = {"casting": force.casting_pool, "dispel": force.dispel_pool, "pips": force.pips}
        if seat.guided:
            known["masteryLevelsGained"] = _on_table(seat, seat.side) - force.mastery_levels
        return known

    def apply(self, action: CocAction, outcome: ChangePsychicPoolOutcome) -> None:
        force = action.side.coc
        force.casting_pool, force.dispel_pool, force.pips = outcome.casting, outcome.dispel, outcome.pips
        if action.guided:
            force.mastery_levels += action.input_of(change_psychic_pool).mastery_levels_gained

    def phrase(self, outcome: ChangePsychicPoolOutcome) -> str:
        return f"has psychic pools of {outcome.casting} to cast and {outcome.dispel} to dispel"


class CastingUnit(OwnUnit):
    """The psyker of a registered army."""

    force: Annotated[bool, needs(MEMORY)] = False
    """True if the power is Force, which makes the unit's force weapons active until its side's next phase."""


class CastPower(InPhase):
    operation = cast_power
    input = CastingUnit
    optional_fields = ("/force", "/target")
    in_steps = ()

    def known(self, seat: CocSeat) -> JsonObject:
        return {"casting": seat.side.coc.casting_pool, "opponentDispel": seat.other.coc.dispel_pool}

    def expected(self, seat: CocSeat) -> bool:
        return False

    def offers(self, seat: CocSeat) -> Iterator[MatchOffer]:
        if seat.side.coc.casting_pool:
            yield from super().offers(seat)

    def worth_offering(self, unit: TrackedUnit) -> bool:
        return not remembers(unit.seat) or bool(mastery_level(unit))

    def extra_fields(self, seat: CocSeat) -> list[OfferField]:
        dice = self.field("/dice", required=True, maximum=seat.side.coc.casting_pool)
        return [self.field("/cost", required=True), dice, *super().extra_fields(seat)]

    def describe(self, unit: TrackedUnit, units: Units) -> None:
        if remembers(unit.seat):
            units.assumed |= unit.traits("specialRules")

    def affect(self, action: CocAction, units: Units, outcome: CastPowerOutcome) -> None:
        if units.named_as(CastingUnit).force and units.unit and outcome.manifested:
            _with_whom(units.unit).gain_until_next_turn(ConditionCode.FORCE)
        action.side.coc.casting_pool, action.other.coc.dispel_pool = outcome.casting, outcome.opponent_dispel

    def phrase(self, outcome: CastPowerOutcome) -> str:
        phrase = "is denied" if outcome.denied else "manifests" if outcome.manifested else "fails to manifest"
        return f"{phrase} a psychic power{', with Perils' * outcome.perils}"


class Perils(CocPlay):
    """The psyker is the unit's leader, if it has one."""

    operation = perils
    input = OwnUnit
    fills = dict.fromkeys(("leadership", "shock", "woundsLeft", "senior"), ())

    def check(self, seat: CocSeat) -> None:
        seat.forbid("psychic-test", "NOT_DUE", "Perils come only from a psychic test.")

    def is_binding(self, seat: CocSeat, input: JsonObject) -> bool:
        return True

    def worth_offering(self, unit: TrackedUnit) -> bool:
        return unit.profile.leadership is not None

    def describe(self, unit: TrackedUnit, units: Units) -> None:
        profile = unit.profile
        psyker = unit.target().get("leader") or unit.next_to_be_wounded()
        left = psyker.get("hullPoints") or psyker.get("wounds", 1) - psyker.get("woundsLost", 0)
        units.known |= unit.shock_state("shock") | {"woundsLeft": left}
        if profile.leadership:
            units.assumed["leadership"] = profile.leadership
        if (senior := Rank.SENIOR_LEADER in profile.activates_as) or profile.junior_leader:
            units.assumed["senior"] = senior
        if remembers(unit.seat):
            leader = senior or (profile.junior_leader and not unit.state.leader_lost)
            units.assumed |= unit.traits("specialRules") | {"leader": leader, "models": unit.state.models}

    def extra_fields(self, seat: CocSeat) -> list[OfferField]:
        psykers = (due.input.get("unitId") for due in dues.owed(seat, self.name))
        known = all(unit_by_id(seat, seat.side, id).profile.leadership for id in psykers if id)
        return [] if known else [self.field("/leadership", required=True)]

    def affect(self, action: CocAction, units: Units, outcome: PerilsOutcome) -> None:
        own, other = action.side.coc, action.other.coc
        own.casting_pool = max(0, own.casting_pool - outcome.dice_lost)
        other.dispel_pool = max(0, other.dispel_pool - outcome.dice_lost)
        if isinstance(unit := units.unit, PerModelUnit) and not unit.has_armour:
            wounds = (action.input_of(perils).wounds_left or 1) if outcome.removed else outcome.wounds
            unit.wound(wounds, leader=not outcome.model)
        elif unit and remembers(action) and unit.has_armour:
            unit.take_damage(outcome.removed, outcome.wounds, ())
        elif unit:
            state = unit.state
            if "leader" in unit.profile.ready.get("target", {}) and not state.leader_lost:
                state.leader_wounds_lost += outcome.wounds
                state.leader_lost = outcome.removed
            else:
                state.wounds_lost = 0 if outcome.removed else state.wounds_lost + outcome.wounds
            unit.lose(int(outcome.removed))

    def follow_up(self, action: CocAction, units: Units, outcome: PerilsOutcome) -> None:
        unit = units.unit and _with_whom(units.unit)
        owed = [due for due in outcome.due if not (unit and unit.state.embarked_in and due.operation == "shooting")]
        add_dues(action, owed, unit)
        if unit and len(owed) < len(outcome.due):
            action.text = f"{action.player} {self.phrase(outcome)}. Umpire does not play its hits on passengers."

    def phrase(self, outcome: PerilsOutcome) -> str:
        return wording.row("Perils", outcome.result)


def _with_whom(psyker: TrackedUnit) -> TrackedUnit:
    """The unit that he has joined, or his own."""
    return unit_by_id(psyker.seat, psyker.side, psyker.state.joined_to or psyker.id)


def mastery_level(unit: TrackedUnit) -> int:
    held = (each for each in unit.rules.offers if each.held and each.held.certain)
    return max((each.modified(0) for each in held if each.effect.target is Value.MASTERY_LEVEL), default=0)


def _on_table(seat: CocSeat, side: Player) -> int:
    return sum(mastery_level(unit) for unit in units_left(seat, side) if unit.state.deployed)


def call_for_pools(seat: CocSeat) -> None:
    """Pools are rolled once a turn has a psyker on the table, and change as psykers come and go."""
    board = seat.board
    operation = change_psychic_pool if board.coc.pools_rolled else psychic_pool
    for side in board.sides:
        if _on_table(seat, side) != side.coc.mastery_levels * board.coc.pools_rolled:
            dues.call_for(seat, side.name, operation.name, "psychic-pool", {}, binding=True)
            return
