"""The ways in which a unit can come on, and the choice before the game to keep it in reserve."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Annotated

from pydantic import Field

from umpire.games.coc.deployment import DeploymentMethod, ways_to_deploy
from umpire.games.coc.match.play import takes_orders
from umpire.games.coc.match.state import CocAction, CocReserve, CocSeat, CocSide, Player
from umpire.games.wh40k.match.involved import fielded
from umpire.games.wh40k.match.modelled import tracked
from umpire.games.wh40k.match.play import ids
from umpire.games.wh40k.match.state import remembers
from umpire.games.wh40k.match.transports import is_transport
from umpire.games.wh40k.match.units import TrackedUnit
from umpire.matches.move import Move
from umpire.matches.state import MatchOffer
from umpire.rulebook.ruleset import Ruleset
from umpire.wire.model import Model, Name

RULE = "arriving-from-reserve"


@lru_cache(maxsize=1024)
def _ways(ruleset: Ruleset, rules: tuple[str, ...]) -> frozenset[DeploymentMethod]:
    return frozenset(ways_to_deploy(ruleset, rules))


def abilities(unit: TrackedUnit, transport: TrackedUnit | None = None) -> frozenset[DeploymentMethod]:
    """A unit lends its own transport every way but the deep strike."""
    traits = unit.traits("specialRules", "movementTypes")
    own = _ways(unit.seat.ruleset, tuple(name for names in traits.values() for name in names))
    if transport is None:
        return own
    lent = own - {DeploymentMethod.DEEP_STRIKE} if transport.profile.parent_id == unit.state.id else frozenset()
    return abilities(transport) | lent


def own_transports(unit: TrackedUnit) -> list[TrackedUnit]:
    bought = (each for each in tracked(unit.seat, unit.side) if each.profile.parent_id == unit.state.id)
    return [each for each in bought if is_transport(each) and not each.state.deployed]


def _force(unit: TrackedUnit) -> CocSide:
    assert isinstance(unit.side, Player)
    return unit.side.coc


def waiting(unit: TrackedUnit) -> CocReserve | None:
    return next((each for each in _force(unit).reserves if each.unit_id == unit.state.id), None)


def methods(unit: TrackedUnit, transport: TrackedUnit | None = None) -> tuple[DeploymentMethod, ...]:
    """Those by which it can come on now. A seat that has declared no reserves has every one of its abilities."""
    reserve, able = waiting(unit), abilities(unit, transport)
    if reserve and reserve.returning_by:
        return (DeploymentMethod.OUTFLANK,)
    free = not (unit.seat.guided or reserve or _force(unit).reserves_declared)
    return tuple(each for each in DeploymentMethod if each in able and (free or each.from_reserve == bool(reserve)))


def _may_wait(unit: TrackedUnit) -> bool:
    ways = (way for transport in (None, *own_transports(unit)) for way in abilities(unit, transport))
    return not unit.state.deployed and any(way.from_reserve for way in ways) and takes_orders(unit)


def undeclared(seat: CocSeat, side: Player) -> bool:
    return not side.coc.reserves_declared and any(map(_may_wait, tracked(seat, side)))


class DeclareReservesInput(Model):
    """The units that will not use the jump-off points."""

    unit_ids: Annotated[tuple[Name, ...], Field(max_length=100)] = ()
    """Their ids. Each has to be able to outflank or to deep strike, by itself or in its own transport."""


class DeclareReserves(Move):
    """Before the game, say which units wait in reserve. The others can then come on only from a jump-off point."""

    name = "declare-reserves"
    input = DeclareReservesInput

    def check(self, seat: CocSeat) -> None:
        if seat.board.turn or not (remembers(seat) and undeclared(seat, seat.side)):
            message = "Reserves are declared once, before the first phase, by an army that can have some."
            seat.forbid(RULE, "WRONG_MOMENT", message)

    def expected(self, seat: CocSeat) -> bool:
        return seat.guided

    def offers(self, seat: CocSeat) -> Iterator[MatchOffer]:
        yield self.offer(seat, self.field("/unitIds", options=ids(filter(_may_wait, tracked(seat, seat.side)))))

    def play(self, action: CocAction) -> None:
        names = {}
        for index, id in enumerate(action.read(DeclareReservesInput).unit_ids):
            unit = fielded(action, action.side, id, at := f"/unitIds/{index}", False)
            if not _may_wait(unit):
                action.forbid(RULE, "NO_SUCH_ABILITY", f"{unit.state.name} has no way to arrive from reserve.", at)
            names[id] = unit.state.name
        force = action.side.coc
        force.reserves, force.reserves_declared = tuple(CocReserve(unit_id=id) for id in names), True
        action.text = f"{action.player} keeps {', '.join(names.values()) or 'nothing'} in reserve."


MOVES = (DeclareReserves(),)
