"""Which stratagems a seat may bring to an action. `games.mayhem.stratagem_limits` says when each may be used."""

from collections.abc import Callable, Iterator

from umpire.games.mayhem.match import clock
from umpire.games.mayhem.match.state import HeldStratagem, MayhemSeat, Player
from umpire.games.mayhem.stratagem_limits import Bar, Objection, Situation, objections
from umpire.games.mayhem.units import UnitInPlay
from umpire.games.wh40k.match.lookup import units_left, units_on_table
from umpire.games.wh40k.match.participants import Units
from umpire.games.wh40k.match.state import remembers
from umpire.games.wh40k.match.tracked_unit import TrackedUnit
from umpire.matches.seat import Forbidden
from umpire.rulebook.effects import Effect, EffectType, Whose
from umpire.rulebook.stratagems import Duration, Stratagem, UsageLimit
from umpire.rulebook.vocabulary import Fact


def in_force(seat: MayhemSeat, side: Player) -> Iterator[tuple[HeldStratagem, Stratagem]]:
    return ((held, seat.ruleset.get(held.id, Stratagem)) for held in side.mayhem.stratagems if held.in_force)


def applies_by_itself(stratagem: Stratagem) -> bool:
    """One that depends on a unit being near its marker has to be claimed, since positions stay on the table."""
    return stratagem.standing and (
        stratagem.markers is None or all(each.fact is not Fact.MARKER_DISTANCE for each in stratagem.conditions)
    )


def standing(seat: MayhemSeat, side: Player) -> list[str]:
    return [held.id for held, stratagem in in_force(seat, side) if applies_by_itself(stratagem)]


def owned(seat: MayhemSeat, side: Player, id: str, path: str) -> HeldStratagem:
    name = seat.ruleset.get(id, Stratagem).name
    held = next((held for held in side.mayhem.stratagems if held.id == id), None)
    if held is None:
        seat.forbid("auction", Bar.NOT_OWNED, f"{side.name} did not win {name}.", path)
    if not held.in_force:
        seat.forbid("owning-is-not-using", "NOT_IN_FORCE", f"{name} is not in force.", path)
    return held


def unnoted(seat: MayhemSeat, side: Player) -> list[Stratagem]:
    noted = {secret.stratagem for secret in side.mayhem.secrets}
    return [each for _, each in in_force(seat, side) if each.secret and each.id not in noted]


def asks_for(stratagem: Stratagem, fact: Fact) -> bool:
    return any(each.fact is fact and each.holds for each in stratagem.conditions)


def attack_of(stratagem: Stratagem) -> Effect | None:
    return next((effect for effect in stratagem.effects if effect.attack), None)


def drifts(stratagem: Stratagem) -> bool:
    return bool(stratagem.markers and stratagem.markers.drift)


def eligible_units(seat: MayhemSeat, side: Player, stratagem: Stratagem) -> list[TrackedUnit]:
    """A side's units that meet a stratagem's conditions, as far as the match can tell."""
    asked = [each for each in stratagem.conditions if each.fact in _KNOWN]
    units = units_on_table(seat, side) if attack_of(stratagem) else units_left(seat, side)
    return [unit for unit in units if all(_KNOWN[each.fact](unit) == each.holds for each in asked)]


_KNOWN: dict[Fact, Callable[[TrackedUnit], bool]] = {
    Fact.TROOPS: lambda unit: unit.profile.troops,
    Fact.VEHICLE: lambda unit: unit.has_armour,
    Fact.FROM_RESERVE: lambda unit: not unit.state.deployed or "reserves" in unit.state.done_this_turn,
    Fact.MONSTROUS_CREATURE: lambda unit: Fact.MONSTROUS_CREATURE in unit.rules.facts,
}


def could_matter(seat: MayhemSeat, owner: Player, stratagem: Stratagem) -> bool:
    """False if the match knows of no unit that the stratagem could act on."""
    if not remembers(seat):
        return True
    whose = {effect.units for effect in stratagem.effects if effect.type is not EffectType.PLACE} or {Whose.BOTH}
    sides = [owner] * (whose != {Whose.OPPONENT}) + [seat.board.opponent(owner.name)] * (whose != {Whose.OWNER})
    return any(not side.units or eligible_units(seat, side, stratagem) for side in sides)


def in_hand(seat: MayhemSeat, side: Player) -> Iterator[Stratagem]:
    return (each for held, each in in_force(seat, side) if not held.spent and could_matter(seat, side, each))


def situation(
    seat: MayhemSeat, side: Player, to_use: Stratagem | None = None, unit: UnitInPlay | None = None
) -> Situation:
    spent = [(held.id, stratagem.usage) for held, stratagem in in_force(seat, side) if held.spent]
    return Situation(
        opponent_stratagems=tuple(standing(seat, seat.board.opponent(side.name))),
        moment=clock.moment(seat, side.name, to_use),
        used_this_turn=tuple(id for id, usage in spent if usage is UsageLimit.ONCE_PER_TURN),
        used_this_game=tuple(id for id, usage in spent if usage is UsageLimit.ONCE_PER_GAME),
        unit=unit,
    )


def objections_to(
    seat: MayhemSeat, side: Player, held: HeldStratagem, units: Units | None = None, unit: UnitInPlay | None = None
) -> list[Objection]:
    """What keeps a stratagem out of this action. A use that still holds is no new use."""
    stratagem = seat.ruleset.get(held.id, Stratagem)
    found = objections(seat.ruleset, stratagem, situation(seat, side, stratagem, unit))
    return [each for each in found if each.code is Bar.CONDITION_NOT_MET or not _still_holds(held, units)]


def check_usable(seat: MayhemSeat, id: str, units: Units, path: str) -> None:
    for objection in objections_to(seat, seat.side, owned(seat, seat.side, id, path), units):
        raise Forbidden(objection.record, objection.code, objection.reason, path)


def use(seat: MayhemSeat, held: HeldStratagem, units: Units, *, ahead: bool = False) -> None:
    """Count a use. One that is made `ahead` of the action that it bears on holds until that action.

    A use that named no unit goes to the first tracked ones that gain by it.
    """
    stratagem = seat.ruleset.get(held.id, Stratagem)
    if ahead or not _still_holds(held, units) or not held.used_on:
        held.spent, held.used_on = stratagem.usage is not UsageLimit.UNLIMITED, _ids(units)
    held.holds = ahead or stratagem.duration is not Duration.ACTION


def _ids(units: Units | None) -> tuple[str, ...]:
    return tuple(f"{unit.side.name}/{unit.id}" for unit in units.everyone) if units else ()


def _still_holds(held: HeldStratagem, units: Units | None) -> bool:
    ids = _ids(units)
    return held.holds and (not ids or not held.used_on or not set(ids).isdisjoint(held.used_on))
