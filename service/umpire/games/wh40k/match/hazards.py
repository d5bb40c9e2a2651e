"""The tests that a unit takes in either game: Leadership and dangerous terrain."""

from umpire.engine.operation import Input, Outcome
from umpire.games.wh40k.dangerous_terrain import (
    DangerousTerrainInput,
    DangerousTerrainOutcome,
    TerrainLosses,
    dangerous_terrain,
)
from umpire.games.wh40k.leadership import LeadershipInput, LeadershipOutcome, LeadershipTest, leadership
from umpire.games.wh40k.match import wording
from umpire.games.wh40k.match.play import OwnUnit, UnitPlay
from umpire.games.wh40k.match.units import TrackedUnit, Units
from umpire.games.wh40k.scatter import ScatterInput, ScatterOutcome, scatter
from umpire.matches.action import AnyAction
from umpire.matches.board import MatchDue
from umpire.matches.seat import AnySeat
from umpire.wire.documents import JsonObject

_RESILIENCE = ("save", "invulnerableSave", "wounds", "woundsLost", "feelNoPain")
_CONDITION = ("leadership", "shock", "standing", "movementTypes", "specialRules")


class Leadership(UnitPlay[LeadershipInput, LeadershipOutcome]):
    operation = leadership
    input = OwnUnit
    fills = dict.fromkeys((*_CONDITION, "models", "startingModels", "unpinned"), ())
    replaceable = ("leadership",)

    def suits(self, unit: TrackedUnit) -> bool:
        return unit.profile.leadership is not None

    def binds(self, seat: AnySeat, input: JsonObject) -> bool:
        return "unitId" in input and input.get("test") != LeadershipTest.RALLY

    def makes(self, due: MatchDue, sent: JsonObject) -> bool:
        return super().makes(due, sent) and sent.get("test") in (None, due.input.get("test", LeadershipTest.MORALE))

    def describe(self, unit: TrackedUnit, units: Units) -> None:
        state = unit.state
        counts = {"models": state.models, "startingModels": max(state.starting_models, state.models)}
        units.known |= unit.shock_state("shock") | counts | {"unpinned": state.unpinned}
        units.assumed |= unit.traits("movementTypes", "specialRules") | unit.standing()
        if unit.profile.leadership:
            units.assumed["leadership"] = unit.profile.leadership

    def affect(self, action: AnyAction, units: Units, outcome: LeadershipOutcome) -> None:
        if units.unit:
            state = units.unit.state
            state.pinned |= outcome.pinned
            state.broken = outcome.broken or (state.broken and not outcome.rallied)
            state.rallied = state.broken and (outcome.rallied or (state.rallied and outcome.fall_back is None))
            if outcome.destroyed:
                units.unit.destroy()

    def deed(self, outcome: LeadershipOutcome) -> str:
        return f"{'passes' if outcome.passed else 'fails'} a Leadership test"


class Crossing(UnitPlay[Input, Outcome]):
    """A move in which the ground can hurt a unit."""

    input = OwnUnit
    fills = dict.fromkeys((*_CONDITION, *_RESILIENCE, "vehicle", "otherModels", "earlierCasualties"), ())

    def describe(self, unit: TrackedUnit, units: Units) -> None:
        state, first = unit.state, unit.profile.foremost(unit.state)
        crossing = units.sent.get("models")
        crossing = min(crossing, state.models) if isinstance(crossing, int) else state.models
        units.known |= unit.shock_state("shock") | {"models": crossing, "otherModels": state.models - max(crossing, 0)}
        units.assumed |= unit.profile.moves | unit.standing() | {n: first[n] for n in _RESILIENCE if n in first}
        units.assumed |= {"leadership": unit.profile.leadership, "earlierCasualties": state.lost_this_phase}

    def affect(self, action: AnyAction, units: Units, outcome: Outcome) -> None:
        if (unit := units.unit) and isinstance(outcome, TerrainLosses):
            unit.immobilise(outcome.immobilised)
            if outcome.unsaved_wounds:
                each = units.assumed.get("wounds", 1)
                unit.state.wounds_lost = (unit.state.wounds_lost + outcome.unsaved_wounds) % each
                unit.lose(outcome.casualties)


class DangerousTerrain(Crossing[DangerousTerrainInput, DangerousTerrainOutcome]):
    operation = dangerous_terrain

    def deed(self, outcome: DangerousTerrainOutcome) -> str:
        return f"crosses dangerous terrain{wording.terrain(outcome)}"


class Scatter(UnitPlay[ScatterInput, ScatterOutcome]):
    operation = scatter

    def deed(self, outcome: ScatterOutcome) -> str:
        return wording.scattered(outcome.distance)
