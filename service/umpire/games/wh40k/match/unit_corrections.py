"""Setting one thing about a unit, so that the rest of the state still agrees with it."""

from typing import Any, NoReturn

from pydantic.alias_generators import to_camel

from umpire.games.wh40k.army_profiles import MAX_MODELS
from umpire.games.wh40k.match.lookup import unit_by_id
from umpire.games.wh40k.match.per_model_unit import PerModelUnit
from umpire.games.wh40k.match.state import ConditionCode
from umpire.games.wh40k.match.tracked_unit import TrackedUnit
from umpire.games.wh40k.match.transports import put_aboard
from umpire.wire.errors import Malformed, quoted

REMEMBERED = (
    *("models_left", "wounds_lost", "rate", "conditions", "weapons_lost", "weapons_spent"),
    *("embarked_in", "joined_to", "locked_with"),
)
"""What only a match that remembers its units has to correct."""


def correct_unit(unit: TrackedUnit, name: str, value: Any) -> None:
    state, at = unit.state, f"/{to_camel(name)}"
    match name:
        case "models":
            unit.set_models(value)
        case "models_left":
            _set_lines(unit, value, at)
        case "wounds_lost":
            _set_wounds(unit, value, at)
        case "deployed":
            for each in unit.everyone_with_it:
                each.deployed = value
        case "conditions":
            _set_conditions(unit, value)
        case "weapons_lost" | "weapons_spent":
            _set_weapons(unit, name, value, at)
        case "embarked_in" | "joined_to":
            _attach(unit, name, value, at)
        case "rate":
            state.set_rate(value)
        case "locked_with":
            _set_foes(unit, value, at)
        case _:
            setattr(state, name, value)
    if sum(state.models_left) > MAX_MODELS:
        _refuse(at, f"A unit has at most {MAX_MODELS:,} models.")


def _set_lines(unit: TrackedUnit, left: tuple[int, ...], at: str) -> None:
    state = unit.state
    if not isinstance(unit, PerModelUnit) or len(left) != len(state.models_left):
        _refuse(at, f"{state.name} was registered with {len(state.models_left)} stat lines.")
    unit.set_lines(left, state.wounds_taken)
    state.casualties = ()


def _set_conditions(unit: TrackedUnit, codes: tuple[ConditionCode, ...]) -> None:
    state = unit.state
    state.conditions = tuple(each for each in state.conditions if each.code in codes)
    for code in (code for code in codes if not state.has(code)):
        if code in (ConditionCode.TACTICAL, ConditionCode.OVERWATCH):
            unit.gain(code)
        else:
            unit.gain_through_next_turn(code)
    for team in state.teams:
        team.tactical = ConditionCode.TACTICAL in codes


def _set_weapons(unit: TrackedUnit, name: str, weapons: tuple[str, ...], at: str) -> None:
    carried = [each.name for each in unit.profile.unit.weapons] if unit.profile.unit else weapons
    for unknown in (each for each in weapons if each not in carried):
        _refuse(at, f"{unit.name} has no weapon called {quoted(unknown)}.")
    setattr(unit.state, name, weapons)
    unit.state.weapons_to_pick = 0


def _set_foes(unit: TrackedUnit, ids: tuple[str, ...], at: str) -> None:
    own, enemy = unit.id, unit.seat.board.opponent(unit.side.name)
    unit.state.locked_with = tuple(dict.fromkeys(enemy.unit(id, at).id for id in ids))
    for foe in enemy.units:
        foe.locked_with = tuple(id for id in foe.locked_with if id != own) + (own,) * (foe.id in ids)


def _set_wounds(unit: TrackedUnit, wounds: int, at: str) -> None:
    state = unit.state
    if not state.models:
        _refuse(at, f"Nothing is left of {state.name}.")
    unit.heal(state.wounds_lost + sum(state.wounds_taken))
    if wounds >= (unit.hull_points or unit.next_to_be_wounded().get("wounds", 1)):
        _refuse(at, "A model that has lost so many is a casualty. Correct the unit's models.")
    if unit.has_armour:
        state.wounds_lost = wounds
    else:
        unit.wound(wounds)


def _attach(unit: TrackedUnit, name: str, id: str, at: str) -> None:
    state = unit.state
    if not id:
        for each in unit.with_characters if name == "embarked_in" else [unit]:
            setattr(each.state, name, None)
        return
    other = unit_by_id(unit.seat, unit.side, id, at)
    modelled = isinstance(unit, PerModelUnit) and isinstance(other, PerModelUnit)
    may_join = modelled and not (other.has_armour or other.state.joined_to or len(unit.with_characters) > 1)
    if unit.has_armour or other.state is state or not (other.has_armour if name == "embarked_in" else may_join):
        _refuse(at, f"{state.name} cannot be in {other.name}.")
    if name == "embarked_in":
        put_aboard(unit, other)
    else:
        state.joined_to, state.embarked_in, state.deployed = id, other.state.embarked_in, other.state.deployed


def _refuse(at: str, detail: str) -> NoReturn:
    raise Malformed.at(f"/input{at}", "UNKNOWN_VALUE", detail)
