"""The movement phase: reserves, deep strikes and moves."""

from umpire.games.mayhem.deep_strike import (
    DeepStrikeInput,
    DeepStrikeMishapInput,
    DeepStrikeMishapOutcome,
    DeepStrikeOutcome,
    deep_strike,
    deep_strike_mishap,
)
from umpire.games.mayhem.match.play import InPhase, MayhemPlay
from umpire.games.mayhem.match.state import MayhemAction
from umpire.games.mayhem.reserves import ReservesInput, ReservesOutcome, reserves
from umpire.games.mayhem.unit_move import UnitMoveInput, UnitMoveOutcome, unit_move
from umpire.games.wh40k.dangerous_terrain import DangerousTerrainInput, DangerousTerrainOutcome
from umpire.games.wh40k.match import hazards, wording
from umpire.games.wh40k.match.play import OwnUnit
from umpire.games.wh40k.match.units import TrackedUnit, Units
from umpire.games.wh40k.scatter import ScatterInput, ScatterOutcome


class Reserves(InPhase[ReservesInput, ReservesOutcome]):
    operation = reserves
    input = OwnUnit
    acts = needs_turn = True
    on_table = False
    fills = dict.fromkeys(("movementTypes", "vehicle", "specialRules"), ())

    def describe(self, unit: TrackedUnit, units: Units) -> None:
        units.assumed |= unit.profile.moves

    def affect(self, action: MayhemAction, units: Units, outcome: ReservesOutcome) -> None:
        if units.unit:
            units.unit.state.deployed = outcome.arrives

    def deed(self, outcome: ReservesOutcome) -> str:
        return wording.arrival(outcome.arrives)


class DeepStrike(InPhase[DeepStrikeInput, DeepStrikeOutcome]):
    operation = deep_strike

    def deed(self, outcome: DeepStrikeOutcome) -> str:
        return wording.scattered(outcome.distance)


class Mishap(InPhase[DeepStrikeMishapInput, DeepStrikeMishapOutcome]):
    operation = deep_strike_mishap
    input = OwnUnit

    def affect(self, action: MayhemAction, units: Units, outcome: DeepStrikeMishapOutcome) -> None:
        if units.unit and outcome.destroyed:
            units.unit.destroy()

    def deed(self, outcome: DeepStrikeMishapOutcome) -> str:
        return wording.row("a mishap", outcome.result)


class UnitMove(InPhase[UnitMoveInput, UnitMoveOutcome], hazards.Crossing[UnitMoveInput, UnitMoveOutcome]):
    operation = unit_move
    acts = moves = True

    def describe(self, unit: TrackedUnit, units: Units) -> None:
        super().describe(unit, units)
        units.known["troops"] = unit.profile.troops

    def deed(self, outcome: UnitMoveOutcome) -> str:
        return f'moves a unit up to {outcome.distance:g}"{wording.terrain(outcome)}'


class DangerousTerrain(MayhemPlay[DangerousTerrainInput, DangerousTerrainOutcome], hazards.DangerousTerrain):
    pass


class Scatter(MayhemPlay[ScatterInput, ScatterOutcome], hazards.Scatter):
    pass


MOVES = (Reserves(), DeepStrike(), Mishap(), UnitMove(), DangerousTerrain(), Scatter())
