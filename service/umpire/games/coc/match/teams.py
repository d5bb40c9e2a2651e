"""The two teams of a squad: which of them act, and what each has to act with."""

from collections import Counter
from collections.abc import Sequence
from typing import Annotated

from pydantic import Field

from umpire.games.inputs import needs
from umpire.games.wh40k.match.participants import Units
from umpire.games.wh40k.match.state import MEMORY, ConditionCode, MatchTeam, MatchUnit
from umpire.games.wh40k.match.tracked_unit import TrackedUnit
from umpire.matches.state import OfferField
from umpire.rulebook.movement import Rate
from umpire.wire.documents import JsonObject
from umpire.wire.errors import Malformed
from umpire.wire.model import Model

_RATES = list(Rate)


class OneTeam(Model):
    """A part of a squad."""

    team: Annotated[Annotated[int, Field(ge=1, le=2)] | None, needs(MEMORY)] = None
    """In Chain of Command 40k, the one team of a squad that is meant. The first has the leader."""


def share_losses(unit: MatchUnit) -> None:
    if unit.teams:
        first, second = unit.teams
        second.models = min(second.starting_models, max(unit.models // 2, unit.models - first.starting_models))
        first.models = unit.models - second.models


def activate(unit: MatchUnit, *, activated: bool = True) -> None:
    unit.activated = activated
    for team in unit.teams:
        team.activated = activated


def numbered(unit: MatchUnit, number: int) -> MatchTeam:
    if not (unit.teams and unit.teams[number - 1].models):
        raise Malformed.at("/input/team", "UNKNOWN_TEAM", f"{unit.name} has no team {number} that can act alone.")
    return unit.teams[number - 1]


def ready(unit: MatchUnit, operation: str) -> list[MatchTeam]:
    """The teams that have an order, and have yet to do this."""
    return [team for team in unit.teams if team.models and team.activated and operation not in team.done_this_phase]


def acting(unit: MatchUnit, units: Units) -> list[MatchTeam]:
    """The team that is named, or else both."""
    if isinstance(units.named, OneTeam) and units.named.team:
        return [numbered(unit, units.named.team)]
    return [team for team in unit.teams if team.models]


def name_the_ready_team(unit: TrackedUnit, operation: str, units: Units) -> None:
    """If only one team can act, the action is that team's."""
    state, able, named = unit.state, ready(unit.state, operation), units.named
    if len(able) == 1 and isinstance(named, OneTeam):
        number = _number(state, able[0])
        if named.team not in (None, number):
            message = f"Team {named.team} of {state.name} has no order, or has done that in this phase."
            unit.seat.forbid("once-a-phase", "NOT_ACTIVATED", message, "/team")
        units.named = named.model_copy(update={"team": number})


def _number(unit: MatchUnit, team: MatchTeam) -> int:
    return 1 if team is unit.teams[0] else 2


def choice(unit: MatchUnit, operation: str) -> tuple[OfferField, ...]:
    """The field by which one of two teams that are ready acts alone."""
    return (OfferField(pointer="/team", required=False, options=(1, 2)),) * (len(ready(unit, operation)) > 1)


def rate_of(unit: MatchUnit, teams: Sequence[MatchTeam]) -> Rate | None:
    """How these teams have moved, or the unit if it has none. Of two that differ, the one that fires less."""
    rates = [team.rate for team in teams if team.rate] if teams else [unit.rate] if unit.rate else []
    return Rate.TACTICAL if Rate.TACTICAL in rates else max(rates, key=_RATES.index, default=None)


def record(unit: TrackedUnit, teams: Sequence[MatchTeam], operation: str, rate: Rate) -> None:
    """These teams, or the unit if it has none, have moved or fired in their own phase."""
    for team in teams:
        team.done_this_phase, team.rate = (*team.done_this_phase, operation), rate
    for each in unit.with_characters:
        each.state.rate = rate


def remove_markers(unit: MatchUnit, teams: Sequence[MatchTeam] | None = None) -> None:
    if unit.conditions:
        unit.remove_condition(ConditionCode.TACTICAL)
        unit.remove_condition(ConditionCode.OVERWATCH)
    for team in unit.teams if teams is None else teams:
        team.tactical = False


def go_tactical(unit: TrackedUnit, teams: Sequence[MatchTeam]) -> None:
    """A squad is shot at as one, so it has the cover only when each of its teams has."""
    for team in teams:
        team.tactical = True
    if all(team.tactical for team in unit.state.teams if team.models):
        unit.gain(ConditionCode.TACTICAL)


def is_part(unit: MatchUnit, teams: Sequence[MatchTeam]) -> bool:
    return 0 < sum(team.models for team in teams) < unit.models


def weapons_of(unit: TrackedUnit, teams: Sequence[MatchTeam], weapons: Sequence[JsonObject]) -> list[JsonObject]:
    """These teams' share of some of the squad's weapons."""
    if not is_part(unit.state, teams):
        return list(weapons)
    usual = unit.weapons()
    others = [each for each in weapons if all(each.get("name") != one.get("name") for one in usual)]
    firsts, is_first, kept = _of_first_team(unit, [*usual, *others]), teams[0] is unit.state.teams[0], []
    for weapon in weapons:
        share = min(weapon["count"], firsts[_key(weapon)])
        firsts[_key(weapon)] -= share
        if count := share if is_first else weapon["count"] - share:
            kept.append(weapon | {"count": count})
    return kept


def _key(weapon: JsonObject) -> tuple[str | None, bool]:
    """Its name, and whether a character who has joined the squad carries it."""
    return weapon.get("name"), "bearerRules" in weapon


def _of_first_team(unit: TrackedUnit, weapons: Sequence[JsonObject]) -> Counter[tuple[str | None, bool]]:
    lines = unit.profile.unit.stat_lines if unit.profile.unit else ()
    leaders = {name for line in lines if line.leader for name in line.weapons}
    leaders -= {name for line in lines if not line.leader for name in line.weapons}
    share: Counter[tuple[str | None, bool]] = Counter()
    dealt = kept = 0
    for weapon in sorted(weapons, key=lambda each: (each.get("name") not in leaders, each["count"])):
        name, joined = _key(weapon)
        count = weapon["count"]
        if not joined:
            dealt += count
            fair = -(-dealt * unit.state.teams[0].models // unit.state.models) - kept
            count = count if name in leaders else min(max(fair, 0), count)
            kept += count
        share[name, joined] += count
    return share


def name_of(unit: MatchUnit, teams: Sequence[MatchTeam]) -> str:
    return f"{unit.name} (team {_number(unit, teams[0])})" if is_part(unit, teams) else unit.name
