"""The tests that a unit takes in either game: Leadership and dangerous terrain."""

from collections.abc import Iterator
from typing import Any

from umpire.games.wh40k.dangerous_terrain import DangerousTerrainOutcome, dangerous_terrain
from umpire.games.wh40k.leadership import LeadershipOutcome, LeadershipTest, leadership
from umpire.games.wh40k.match import wording
from umpire.games.wh40k.match.lookup import unit_by_id
from umpire.games.wh40k.match.participants import OwnUnit, Units
from umpire.games.wh40k.match.per_model_unit import PerModelUnit
from umpire.games.wh40k.match.play import UnitPlay
from umpire.games.wh40k.match.state import remembers
from umpire.games.wh40k.match.tracked_unit import TrackedUnit
from umpire.games.wh40k.scatter import ScatterOutcome, scatter
from umpire.matches.action import AnyAction
from umpire.matches.board import MatchDue
from umpire.matches.seat import AnySeat
from umpire.matches.state import MatchOffer
from umpire.wire.documents import JsonObject

_RESILIENCE = ("save", "invulnerableSave", "wounds", "woundsLost", "feelNoPain")
_CONDITION = ("leadership", "shock", "standing", "movementTypes", "specialRules")


class Leadership(UnitPlay):
    operation = leadership
    input = OwnUnit
    fills = dict.fromkeys((*_CONDITION, "models", "startingModels", "unpinned"), ())
    replaceable = ("leadership",)
    reread_fields = (*UnitPlay.reread_fields, "models", "startingModels", "withCharacter", "turn")
    optional_fields: tuple[str, ...] = ("/test", "/friendlyRules", "/enemyRules")

    def worth_offering(self, unit: TrackedUnit) -> bool:
        return unit.leadership is not None

    def is_binding(self, seat: AnySeat, input: JsonObject) -> bool:
        return "unitId" in input and input.get("test") != LeadershipTest.RALLY

    def fulfils(self, due: MatchDue, sent: JsonObject) -> bool:
        return super().fulfils(due, sent) and sent.get("test") in (None, due.input.get("test", LeadershipTest.MORALE))

    def due_offers(self, seat: AnySeat, due: MatchDue) -> Iterator[MatchOffer]:
        id = due.input.get("unitId")
        unknown = id and remembers(seat) and not unit_by_id(seat, seat.side, id).leadership
        yield self.due_offer(seat, due, *[self.field("/leadership", required=True)] * bool(unknown))

    def describe(self, unit: TrackedUnit, units: Units) -> None:
        at_first = sum(each.state.starting_models for each in unit.with_characters)
        counts = {"models": unit.all_models, "startingModels": max(at_first, unit.all_models)}
        units.known |= unit.shock_state("shock") | counts | {"unpinned": unit.state.unpinned}
        units.assumed |= unit.traits("movementTypes", "specialRules") | unit.standing() | unit.states()
        if unit.leadership:
            units.assumed["leadership"] = unit.leadership
        if isinstance(unit, PerModelUnit):
            has_leader = any(each.leader for each in unit.survivors.unit.stat_lines)
            units.assumed["withCharacter"] = has_leader or bool(unit.characters)
            units.assumed["turn"] = unit.seat.board.turn or None

    def affect(self, action: AnyAction, units: Units, outcome: LeadershipOutcome) -> None:
        if units.unit:
            state = units.unit.state
            state.pinned |= outcome.pinned
            state.broken = outcome.broken or (state.broken and not outcome.rallied)
            state.rallied = state.broken and (outcome.rallied or (state.rallied and outcome.fall_back is None))
            if outcome.destroyed:
                units.unit.destroy()

    def phrase(self, outcome: LeadershipOutcome) -> str:
        return f"{'passes' if outcome.passed else 'fails'} a Leadership test"

    def unit_phrase(self, units: Units, outcome: LeadershipOutcome) -> str:
        return self.phrase(outcome) + (f', and falls back {outcome.fall_back}"' if outcome.fall_back else "")


class TerrainMove(UnitPlay):
    """A move in which the ground can hurt a unit."""

    input = OwnUnit
    fills = dict.fromkeys((*_CONDITION, *_RESILIENCE, "vehicle", "otherModels", "earlierCasualties"), ())

    def describe(self, unit: TrackedUnit, units: Units) -> None:
        state, first, models = unit.state, unit.next_to_be_wounded(), unit.all_models
        crossing = units.sent.get("models")
        crossing = min(crossing, models) if isinstance(crossing, int) else models
        units.known |= unit.shock_state("shock") | {"models": crossing, "otherModels": models - max(crossing, 0)}
        units.assumed |= unit.kind() | unit.standing() | {name: first[name] for name in _RESILIENCE if name in first}
        units.assumed |= {"leadership": unit.leadership, "earlierCasualties": state.lost_this_phase}

    def affect(self, action: AnyAction, units: Units, outcome: Any) -> None:
        """The outcome is a `TerrainLosses`."""
        if not (unit := units.unit):
            return
        if remembers(action) and outcome.immobilised:
            unit.take_damage(False, outcome.hull_points_lost or 0, [] if unit.state.immobilised else ["IMMOBILISED"])
        elif remembers(action):
            unit.wound(outcome.unsaved_wounds)
        else:
            unit.immobilise(outcome.immobilised)
            if outcome.unsaved_wounds:
                each = units.assumed.get("wounds", 1)
                unit.state.wounds_lost = (unit.state.wounds_lost + outcome.unsaved_wounds) % each
                unit.lose(outcome.casualties)


class DangerousTerrain(TerrainMove):
    operation = dangerous_terrain
    optional_fields: tuple[str, ...] = ("/models",)

    def unit_phrase(self, units: Units, outcome: DangerousTerrainOutcome) -> str:
        return "crosses dangerous terrain"

    def phrase(self, outcome: DangerousTerrainOutcome) -> str:
        return f"crosses dangerous terrain{wording.terrain(outcome)}"


class Scatter(UnitPlay):
    operation = scatter

    def phrase(self, outcome: ScatterOutcome) -> str:
        return wording.scattered(outcome.distance)
