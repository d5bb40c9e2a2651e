"""The ways in which a unit can come on, and whether it can wait in reserve."""

from functools import lru_cache

from umpire.games.coc.deployment import DeploymentMethod, ways_to_deploy
from umpire.games.coc.match.orders import takes_orders
from umpire.games.coc.match.state import CocReserve, CocSeat, CocSide, Player
from umpire.games.wh40k.match.lookup import units_left
from umpire.games.wh40k.match.tracked_unit import TrackedUnit
from umpire.games.wh40k.match.transports import is_transport
from umpire.rulebook.ruleset import Ruleset

RULE = "arriving-from-reserve"


@lru_cache(maxsize=1024)
def _ways(ruleset: Ruleset, rules: tuple[str, ...]) -> frozenset[DeploymentMethod]:
    return frozenset(ways_to_deploy(ruleset, rules))


def abilities(unit: TrackedUnit, transport: TrackedUnit | None = None) -> frozenset[DeploymentMethod]:
    """A unit lends its own transport every way but the deep strike."""
    own = _ways(unit.seat.ruleset, unit.rule_names())
    if transport is None:
        return own
    lent = own - {DeploymentMethod.DEEP_STRIKE} if transport.profile.parent_id == unit.id else frozenset()
    return abilities(transport) | lent


def own_transports(unit: TrackedUnit) -> list[TrackedUnit]:
    bought = (each for each in units_left(unit.seat, unit.side) if each.profile.parent_id == unit.id)
    return [each for each in bought if is_transport(each) and not each.state.deployed]


def _force(unit: TrackedUnit) -> CocSide:
    assert isinstance(unit.side, Player)
    return unit.side.coc


def waiting(unit: TrackedUnit) -> CocReserve | None:
    return next((each for each in _force(unit).reserves if each.unit_id == unit.id), None)


def methods(unit: TrackedUnit, transport: TrackedUnit | None = None) -> tuple[DeploymentMethod, ...]:
    """Those by which it can come on now. A seat that has declared no reserves has every one of its abilities."""
    reserve, able = waiting(unit), abilities(unit, transport)
    if reserve and reserve.returning_by:
        return (DeploymentMethod.OUTFLANK,)
    free = not (unit.seat.guided or reserve or _force(unit).reserves_declared)
    return tuple(each for each in DeploymentMethod if each in able and (free or each.from_reserve == bool(reserve)))


def may_wait(unit: TrackedUnit) -> bool:
    ways = (way for transport in (None, *own_transports(unit)) for way in abilities(unit, transport))
    return not unit.state.deployed and any(way.from_reserve for way in ways) and takes_orders(unit)


def undeclared(seat: CocSeat, side: Player) -> bool:
    return not side.coc.reserves_declared and any(map(may_wait, units_left(seat, side)))
