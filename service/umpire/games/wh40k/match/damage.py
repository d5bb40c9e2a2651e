"""What its damage results do to a vehicle."""

from typing import TYPE_CHECKING

from umpire.games.wh40k.match.state import ConditionCode
from umpire.matches import dues

if TYPE_CHECKING:
    from umpire.games.wh40k.match.tracked_unit import TrackedUnit

WEAPON_DESTROYED, IMMOBILISED, EXPLODES = "WEAPON_DESTROYED", "IMMOBILISED", "EXPLODES"
_KEPT = 20


def take(vehicle: "TrackedUnit", destroyed: bool, hull_points: int, results: tuple[str, ...]) -> None:
    state = vehicle.state
    state.weapons_to_pick = 0
    for result in () if destroyed else results:
        state.damage = (*state.damage, result)[-_KEPT:]
        if result in (WEAPON_DESTROYED, IMMOBILISED):
            destroyed = destroyed or not _cripple(vehicle, result)
        elif result in ConditionCode.__members__:
            vehicle.gain_through_next_turn(ConditionCode(result))
    left = vehicle.hull_points
    if destroyed or (left and hull_points >= left):
        _wreck(vehicle, explodes=EXPLODES in results)
    elif left:
        state.wounds_lost += hull_points


def guns(vehicle: "TrackedUnit") -> list[str]:
    """The weapons that one vehicle has left to lose, the strongest first."""
    others, lost = vehicle.state.models - 1, vehicle.state.weapons_lost
    weapons = sorted(vehicle.weapons(), key=lambda each: -(each["strength"] or 0))
    whole = ((each.get("name"), each["count"] + lost.count(each.get("name", ""))) for each in weapons)
    return [name for name, count in whole if name and count - count * others // (others + 1) > lost.count(name)]


def _cripple(vehicle: "TrackedUnit", result: str) -> bool:
    """False if there is nothing left to destroy or to immobilise, and that wrecks the vehicle."""
    state, wears_out = vehicle.state, vehicle.switch("damageWearsOut")
    takes_a_gun = result == WEAPON_DESTROYED or (state.immobilised and wears_out)
    if takes_a_gun and (left := guns(vehicle)):
        state.weapons_lost += (left[0],)
        state.weapons_to_pick += 1
    elif state.immobilised:
        return not wears_out
    else:
        vehicle.immobilise(True)
    return True


def _wreck(vehicle: "TrackedUnit", *, explodes: bool) -> None:
    state, seat = vehicle.state, vehicle.seat
    vehicle.lose(1)
    state.wounds_lost = state.weapons_to_pick = 0
    if state.models:
        state.damage = state.weapons_lost = state.conditions = ()
    else:
        state.damage += (EXPLODES if explodes else "WRECKED",)
    carried = bool(vehicle.passengers and not state.models)
    if carried or explodes:
        rule = "destroyed-transports" if carried else "explosion"
        input = {"unitId": state.id, "explodes": explodes}
        dues.call_for(seat, vehicle.side.name, "destroyed-transport", rule, input, binding=carried or seat.guided)
