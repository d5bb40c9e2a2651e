"""Who has won a game."""

from collections.abc import Iterator, Sequence
from typing import Annotated, NamedTuple

from pydantic import Field

from umpire.engine.documents import Side
from umpire.engine.operation import operation
from umpire.engine.table import Table
from umpire.games.effects import Effects, NotApplied
from umpire.games.inputs import WithStratagems
from umpire.games.mayhem.missions import Mission, mission_rule
from umpire.games.mayhem.scoring import ScoringUnit, ScoringUnits
from umpire.games.wh40k.harm.checks import plural
from umpire.rulebook.vocabulary import Permission, Restriction
from umpire.wire.model import Model

MAX_OBJECTIVES = 20


class UnitAtGameEnd(ScoringUnit):
    """A unit as the game ends. A character, a transport and its passengers are each listed apart."""

    destroyed: bool = False
    """True if it has been destroyed."""
    falling_back: bool = False
    """True if it is falling back, which counts as destroyed."""
    objectives: Annotated[
        tuple[Annotated[int, Field(ge=1, le=MAX_OBJECTIVES)], ...], Field(max_length=MAX_OBJECTIVES)
    ] = ()
    """The objectives that it, or its transport, is within 3" of. Number them from 1, in any order."""

    @property
    def lost(self) -> bool:
        return self.destroyed or self.falling_back


UnitsAtGameEnd = Annotated[tuple[UnitAtGameEnd, ...], Field(max_length=200)]


class ScoreInput(WithStratagems):
    """Both armies as the game ends. List every unit: a side whose listed units are all lost has been wiped out."""

    mission: Mission | None = None
    """The mission. Left out, objectives decide if any unit is near one, and otherwise kill points do."""
    units: UnitsAtGameEnd = ()
    """The acting player's units."""
    opponent_units: UnitsAtGameEnd = ()
    """The opponent's units."""

    @property
    def armies(self) -> dict[Side, UnitsAtGameEnd]:
        return {Side.ACTING: self.units, Side.OPPONENT: self.opponent_units}


class HeldObjective(Model):
    """An objective that one side holds."""

    objective: int
    """Its number."""
    side: Side
    """Who holds it."""


class ScoreOutcome(Model):
    """The result of the game."""

    score: int
    """The acting player's objectives or kill points."""
    opponent_score: int
    """The opponent's."""
    winner: Side | None
    """Null for a draw."""
    wipe_out: bool
    """True if the winner destroyed the whole enemy army, which wins whatever the score."""
    held: tuple[HeldObjective, ...]
    """The objectives that are held."""
    not_applied: NotApplied


class _UnitNearObjective(NamedTuple):
    unit: UnitAtGameEnd
    side: Side
    scores: bool


_PLAYERS = {Side.ACTING: "the acting player", Side.OPPONENT: "the opponent"}
_READS = (Permission.SCORE, Restriction.NO_SCORING, Permission.HOLD_CONTESTED_OBJECTIVES)


@operation("score", offered_with="mission-table", rolls=False, reads=_READS)
def score(request: ScoreInput, table: Table) -> ScoreOutcome:
    """Count the objectives or the kill points of a finished game, and name the winner."""
    armies, everyone = request.armies, (*request.units, *request.opponent_units)
    rule = table.ruleset.rule("winning")
    for unit in everyone:
        if unit.falling_back and not unit.destroyed:
            table.cite(rule, f"{unit.name} is falling back, and counts as destroyed.", unit=unit.name)
    held: tuple[HeldObjective, ...] = ()
    rules = [name for unit in everyone if unit.objectives for name in unit.special_rules]
    with Effects(table, request, rules) as effects:
        near_objectives = any(unit.objectives for unit in everyone)
        if request.mission is Mission.ANNIHILATION or not (request.mission or near_objectives):
            scores = {side: _kill_points(table, side, armies[side.other]) for side in Side}
        else:
            held = tuple(_held(effects, list(_near_objectives(effects, request))))
            scores = {side: sum(each.side is side for each in held) for side in Side}

    wiped_out = [side for side in Side if armies[side] and all(unit.lost for unit in armies[side])]
    ours, theirs = scores[Side.ACTING], scores[Side.OPPONENT]
    winner = None if ours == theirs else Side.ACTING if ours > theirs else Side.OPPONENT
    verdict = f"{_PLAYERS[winner]} wins" if winner else "the game is a draw"
    if wipe_out := len(wiped_out) == 1:
        winner = wiped_out[0].other
        verdict = f"{_PLAYERS[winner]} wins by wiping out the enemy"
    table.note(rule, "RESULT", f"The score is {ours} to {theirs}, and {verdict}.", winner=winner)
    return ScoreOutcome(
        score=ours,
        opponent_score=theirs,
        winner=winner,
        wipe_out=wipe_out,
        held=held,
        not_applied=effects.not_applied(),
    )


def _kill_points(table: Table, side: Side, enemies: Sequence[UnitAtGameEnd]) -> int:
    rule = mission_rule(table.ruleset, Mission.ANNIHILATION)
    lost = sum(unit.lost for unit in enemies)
    points = lost * rule.number("pointsPerUnit")
    text = f"For {plural(lost, 'enemy unit')} destroyed, {_PLAYERS[side]} has {plural(points, 'kill point')}."
    table.cite(rule, text, side=side, points=points)
    return points


def _near_objectives(effects: Effects, request: ScoreInput) -> Iterator[_UnitNearObjective]:
    for side, units in request.armies.items():
        army = ScoringUnits(effects, request, units, side)
        for index, unit in enumerate(units):
            if unit.objectives and not unit.lost:
                yield _UnitNearObjective(unit, side, army.scores(index))


def _held(effects: Effects, units: Sequence[_UnitNearObjective]) -> Iterator[HeldObjective]:
    table = effects.table
    rule = table.ruleset.rule("holding-objectives")
    if not units:
        table.cite(rule, "No unit is near an objective.")
    for number in sorted({number for each in units for number in each.unit.objectives}):
        near = [each for each in units if number in each.unit.objectives]
        contested = len({each.side for each in near}) > 1
        holder = _secured(effects, near, number) if contested else next((each for each in near if each.scores), None)
        if holder:
            table.cite(rule, f"{holder.unit.name} holds objective {number}.", objective=number, side=holder.side)
            yield HeldObjective(objective=number, side=holder.side)
        else:
            why = "both sides are near it" if contested else "no unit near it can score"
            table.cite(rule, f"Nobody holds objective {number}: {why}.", objective=number, side=None)


def _secured(effects: Effects, near: Sequence[_UnitNearObjective], number: int) -> _UnitNearObjective | None:
    """The unit that holds a contested objective, by a rule that no enemy near it has."""
    permission = Permission.HOLD_CONTESTED_OBJECTIVES
    offers = [(each, effects.offers(permission, each.unit.subject(effects.table.ruleset, each.side))) for each in near]
    sides = {each.side for each, found in offers if found}
    for each, found in offers:
        if found and each.scores and len(sides) == 1:
            effects.apply(found[0], f"enemies without it do not keep {each.unit.name} from objective {number}")
            return each
    return None
