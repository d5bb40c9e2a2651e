"""What a 40k unit is in Chain of Command: a leader, a squad of teams, a team, or support."""

from typing import NamedTuple

from umpire.engine.table import Table
from umpire.games.armies.corrections import UnitCorrection
from umpire.games.coc.command_dice import vehicle_rank
from umpire.games.wh40k.army import ArmyUnit, Role
from umpire.games.wh40k.rank import Rank
from umpire.games.wh40k.unit_types import UnitType


class Organisation(NamedTuple):
    rank: Rank
    activates_as: tuple[Rank, ...]
    """What an order for the whole unit calls it, and then what an order for a part of it does."""
    teams: tuple[int, ...] = ()
    junior_leader: str | None = None


def organise(unit: ArmyUnit, stated: UnitCorrection, table: Table) -> Organisation:
    rule = table.ruleset.rule("unit-conversion")
    if unit.role is Role.HQ and not unit.parent_id:
        table.note(rule, "CONVERSION", f"{unit.name} is an HQ choice, and so a senior leader.", unitId=unit.id)
        with_him = () if unit.vehicle or unit.models < 2 else (unit.models - 1,)
        if with_him:
            text = f"The other {with_him[0]} of its models stay with him as one team."
            table.cite(table.ruleset.ruling("retinues"), text, unitId=unit.id, teams=list(with_him))
        return Organisation(Rank.SENIOR_LEADER, (Rank.SENIOR_LEADER,), with_him)

    is_support = unit.role not in (Role.HQ, Role.TROOPS)
    if unit.role is Role.HQ:
        text = f"{unit.name} is a retinue, and is organised like Troops."
        table.cite(table.ruleset.ruling("retinues"), text, unitId=unit.id)
    elif is_support:
        text = f"{unit.name} is neither HQ nor Troops, and so a support option."
        table.note(rule, "CONVERSION", text, unitId=unit.id)
    if is_fixture(unit):
        why = "stands where it is placed" if unit.models else "has no models"
        table.note(rule, "CONVERSION", f"{unit.name} {why}, so no die activates it.", unitId=unit.id)
        return Organisation(Rank.SUPPORT_UNIT, ())
    if unit.vehicle or unit.is_a(UnitType.FLYER, UnitType.SUPER_HEAVY):
        activated = vehicle_rank(table.ruleset)
        text = f"{unit.name} is a vehicle, which is activated as a {activated.words}."
        table.cite(table.ruleset.ruling("vehicle-activation"), text, unitId=unit.id)
        return Organisation(Rank.SUPPORT_UNIT if is_support else Rank.TEAM, (activated,))

    leader = _leader(unit, stated)
    teams, is_squad = _teams(unit, stated, leader, table)
    whole = Rank.SQUAD if is_squad else Rank.TEAM
    parts = [Rank.TEAM] * (len(teams) > 1) + [Rank.JUNIOR_LEADER] * bool(leader)
    if leader:
        table.note(rule, "CONVERSION", f"Its junior leader is {leader}.", unitId=unit.id, juniorLeader=leader)
    return Organisation(Rank.SUPPORT_UNIT if is_support else whole, (whole, *parts), teams, leader)


def is_fixture(unit: ArmyUnit) -> bool:
    """Whether it is a building or the like, which no die activates."""
    return not unit.models or unit.role is Role.FORTIFICATION or unit.is_a(UnitType.BUILDING, UnitType.TERRAIN)


def _leader(unit: ArmyUnit, stated: UnitCorrection) -> str | None:
    if stated.has_leader is False:
        return None
    return next((line.name for line in unit.stat_lines if line.leader), "Leader" if stated.has_leader else None)


def _teams(unit: ArmyUnit, stated: UnitCorrection, leader: str | None, table: Table) -> tuple[tuple[int, ...], bool]:
    """The models in each team, and whether they make a squad."""
    ruleset, models = table.ruleset, unit.models
    rule, basic_entry = ruleset.rule("unit-conversion"), ruleset.ruling("basic-unit-entry")

    def convert(text: str, *teams: int) -> tuple[int, ...]:
        table.note(rule, "CONVERSION", f"{unit.name} {text}.", unitId=unit.id, teams=list(teams))
        return teams

    can_be_led = bool(leader or stated.leader_available)
    if models <= (most := rule.number("largestTeam")):
        teams = convert(f"is one team of {models}, as is any unit of {most} models or fewer", models)
        if not can_be_led:
            text = "It has no leader, but its size decides first."
            table.cite(ruleset.ruling("small-unit-is-team"), text, unitId=unit.id)
        return teams, False
    if not can_be_led:
        if stated.leader_available is None:
            table.cite(
                basic_entry, f"{unit.name} has no leader, and nothing says that it could buy one.", unitId=unit.id
            )
        return convert(f"has no leader to divide it, and is one squad of {models}", models), True
    basic = stated.basic_models or max(basic_entry.number("basicModels"), 1)
    if stated.basic_models is None:
        table.cite(basic_entry, f"The basic entry of {unit.name} is taken to be {basic} models.", unitId=unit.id)
    if models <= basic:
        return convert(f"has only its basic entry, and is one team of {models}", models), False
    return convert(f"is a squad: a team of {basic}, and one of the {models - basic} added", basic, models - basic), True
