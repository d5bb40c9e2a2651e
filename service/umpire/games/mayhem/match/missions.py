"""The mission, and the score that it ends with."""

from collections.abc import Iterator
from typing import Annotated

from pydantic import Field

from umpire.games.mayhem.final_score import MAX_OBJECTIVES, ScoreOutcome, score
from umpire.games.mayhem.match import clock, steps
from umpire.games.mayhem.match.held_stratagems import Stratagems
from umpire.games.mayhem.match.state import MatchMission, MayhemAction, MayhemSeat, NearObjective, Player
from umpire.games.mayhem.missions import MissionInput, mission, mission_rule
from umpire.games.wh40k.match.lookup import ids, unit_in_play, units_on_table
from umpire.matches.action import Consent
from umpire.matches.board import MatchEnding, MatchResult, MatchScore
from umpire.matches.move import Move, Play
from umpire.matches.state import MatchOffer
from umpire.rulebook.vocabulary import Permission
from umpire.wire.documents import JsonObject
from umpire.wire.errors import Malformed
from umpire.wire.model import Model, Name


class OwnMission(Model):
    """A mission that the players bring themselves."""

    own: Name | None = None
    """Its name. They agree on its score with `propose-end`."""


class ChooseMission(Play):
    operation = mission
    input = OwnMission
    in_steps = (steps.MISSION,)

    def check(self, seat: MayhemSeat) -> None:
        clock.check_setting_up(seat)
        if chosen := seat.board.mayhem.mission:
            seat.forbid("mission-selection", "ALREADY_ROLLED", f"The mission is {chosen.name}.")

    def offers(self, seat: MayhemSeat) -> Iterator[MatchOffer]:
        yield MatchOffer(operation=self.name, label="Roll for the mission", expected=seat.guided)
        for label, pointer in (("Propose a mission", "/mission"), ("Propose a mission of your own", "/own")):
            yield MatchOffer(operation=self.name, label=label, fields=(self.field(pointer, required=True),))

    def play(self, action: MayhemAction) -> None:
        own, agreed = action.take(OwnMission).own, action.read(MissionInput).mission
        if own and agreed:
            raise Malformed.at("/input/own", "ONE_OF", 'Give either "mission" or "own".')
        if name := own or (agreed and mission_rule(action.ruleset, agreed).name):
            action.obtain(Consent("mission-selection", f"Do the players agree on the mission {name}?"))
        chosen = MatchMission(mission=None, name=own or "")
        if own is None:
            outcome = action.resolve(mission, {})
            name = mission_rule(action.ruleset, outcome.mission).name
            chosen = MatchMission(mission=outcome.mission, name=name, objectives=outcome.objectives)
        action.board.mayhem.mission = chosen
        action.text = f"The mission is {name}{f', with {chosen.objectives} objectives' * bool(chosen.objectives)}."


class ReportObjectivesInput(Model):
    """Where a player's units stand as the game ends."""

    objectives: Annotated[tuple[NearObjective, ...], Field(max_length=MAX_OBJECTIVES)]
    """One entry for each objective, in an order that both players keep to."""


class ReportObjectives(Move):
    """At the end of a guided game, say which of the seat's units are near each objective."""

    name = "report-objectives"
    input = ReportObjectivesInput
    in_steps = (steps.REPORTING,)

    def check(self, seat: MayhemSeat) -> None:
        if not seat.guided or seat.side.mayhem.objectives is not None:
            seat.forbid("scoring", "WRONG_MOMENT", "Each player says this once, at the end of a guided game.")

    def offers(self, seat: MayhemSeat) -> Iterator[MatchOffer]:
        units, places = ids(units_on_table(seat, seat.side)), range(_objectives(seat))
        fields = tuple(self.field(f"/objectives/{at}/unitIds", options=units) for at in places if units)
        input: JsonObject = {"objectives": [{} for _ in places]}
        yield self.expected_offer(self.label, *fields, input=input)

    def play(self, action: MayhemAction) -> None:
        report, count, said = action.read(ReportObjectivesInput).objectives, _objectives(action), []
        if len(report) != count:
            raise Malformed.at("/input/objectives", "WRONG_LENGTH", f"The mission has {count} objectives.")
        for at, near in enumerate(report):
            units = (unit_in_play(action, action.side, id, f"/objectives/{at}/unitIds") for id in near.unit_ids)
            if names := ", ".join(unit.name for unit in units):
                said.append(f"{names} at objective {at + 1}")
        action.side.mayhem.objectives = report
        action.text = f"{action.player} has {'; '.join(said) or 'no unit at any objective'}."


def _objectives(seat: MayhemSeat) -> int:
    return seat.board.mayhem.mission.objectives if seat.board.mayhem.mission else 0


class Score(Play):
    """It ends a guided match. In any other it only does the sum."""

    operation = score
    in_steps = (steps.SCORING,)

    def offers(self, seat: MayhemSeat) -> Iterator[MatchOffer]:
        yield self.expected_offer("Score the game") if seat.guided else self.offer(seat)

    def known(self, seat: MayhemSeat) -> JsonObject:
        chosen = seat.board.mayhem.mission
        if not (seat.guided and chosen and chosen.mission):
            return {}
        (units, own), (enemies, theirs) = _at_the_end(seat, seat.side), _at_the_end(seat, seat.other)
        armies = {"units": units, "opponentUnits": enemies}
        return {"mission": chosen.mission.value, "stratagems": own, "opponentStratagems": theirs} | armies

    def apply(self, action: MayhemAction, outcome: ScoreOutcome) -> None:
        if not action.guided:
            return
        points = {action.player: outcome.score, action.other.name: outcome.opponent_score}
        scores = tuple(MatchScore(player=player, score=points[player]) for player in action.header.players)
        winner = outcome.winner and action.named(outcome.winner)
        ending = MatchEnding.WIPED_OUT if outcome.wipe_out else MatchEnding.LAST_TURN
        action.board.result = MatchResult(ending=ending, winner=winner, scores=scores)
        verdict = f"{winner} wins{' by wiping out the enemy' * outcome.wipe_out}" if winner else "The game is a draw"
        action.text = f"{verdict}: {', '.join(f'{each.player} {each.score}' for each in scores)}."


def _at_the_end(seat: MayhemSeat, side: Player) -> tuple[list[JsonObject], list[str]]:
    """A side's units, and the stratagems that let one of them score."""
    in_force = Stratagems(seat, side).in_force()
    picking = [held for held, each in in_force if any(one.target is Permission.SCORE for one in each.effects)]
    picked = {name for held in picking for name in held.used_on}
    units = []
    for unit in steps.counted(seat, side):
        state = unit.state
        places = {state.id, state.embarked_in, state.joined_to}
        near = [at + 1 for at, each in enumerate(side.mayhem.objectives or ()) if places & set(each.unit_ids)]
        fleeing = side.unit(state.joined_to).broken if state.joined_to else state.broken
        fate = {"destroyed": not state.models, "fallingBack": fleeing, "objectives": near}
        role = {"name": state.name, "troops": unit.profile.troops, "nominated": f"{side.name}/{state.id}" in picked}
        units.append(role | fate | (unit.traits("movementTypes", "vehicle", "specialRules") if near else {}))
    return units, [held.id for held in picking if held.used_on]
