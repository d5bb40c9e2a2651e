"""Which stratagems a seat may bring to an action. `games.mayhem.stratagem_limits` says when each may be used."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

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

_KNOWN: dict[Fact, Callable[[TrackedUnit], bool]] = {
    Fact.TROOPS: lambda unit: unit.profile.troops,
    Fact.VEHICLE: lambda unit: unit.has_armour,
    Fact.FROM_RESERVE: lambda unit: not unit.state.deployed or "reserves" in unit.state.done_this_turn,
    Fact.MONSTROUS_CREATURE: lambda unit: Fact.MONSTROUS_CREATURE in unit.rules.facts,
}


@dataclass
class Stratagems:
    """Those that one side has won."""

    seat: MayhemSeat
    side: Player

    def of_opponent(self) -> "Stratagems":
        return Stratagems(self.seat, self.seat.board.opponent(self.side.name))

    def in_force(self) -> Iterator[tuple[HeldStratagem, Stratagem]]:
        stratagems = (held for held in self.side.mayhem.stratagems if held.in_force)
        return ((held, self.seat.ruleset.get(held.id, Stratagem)) for held in stratagems)

    def standing(self) -> list[str]:
        return [held.id for held, stratagem in self.in_force() if applies_by_itself(stratagem)]

    def owned(self, id: str, path: str) -> HeldStratagem:
        name = self.seat.ruleset.get(id, Stratagem).name
        held = next((held for held in self.side.mayhem.stratagems if held.id == id), None)
        if held is None:
            self.seat.forbid("auction", Bar.NOT_OWNED, f"{self.side.name} did not win {name}.", path)
        if not held.in_force:
            self.seat.forbid("owning-is-not-using", "NOT_IN_FORCE", f"{name} is not in force.", path)
        return held

    def unnoted(self) -> list[Stratagem]:
        noted = {secret.stratagem for secret in self.side.mayhem.secrets}
        return [each for _, each in self.in_force() if each.secret and each.id not in noted]

    def unplaced(self) -> list[Stratagem]:
        return [each for held, each in self.in_force() if each.markers and not held.placed]

    def eligible_units(self, stratagem: Stratagem) -> list[TrackedUnit]:
        """The side's units that meet a stratagem's conditions, as far as the match can tell."""
        asked = [each for each in stratagem.conditions if each.fact in _KNOWN]
        units = units_on_table(self.seat, self.side) if attack_of(stratagem) else units_left(self.seat, self.side)
        return [unit for unit in units if all(_KNOWN[each.fact](unit) == each.holds for each in asked)]

    def could_matter(self, stratagem: Stratagem) -> bool:
        """False if the match knows of no unit that the stratagem could act on."""
        if not remembers(self.seat):
            return True
        whose = {effect.units for effect in stratagem.effects if effect.type is not EffectType.PLACE} or {Whose.BOTH}
        sides = [self] * (whose != {Whose.OPPONENT}) + [self.of_opponent()] * (whose != {Whose.OWNER})
        return any(not each.side.units or each.eligible_units(stratagem) for each in sides)

    def unspent(self) -> Iterator[Stratagem]:
        return (each for held, each in self.in_force() if not held.spent and self.could_matter(each))

    def situation(self, to_use: Stratagem | None = None, unit: UnitInPlay | None = None) -> Situation:
        spent = [(held.id, stratagem.usage) for held, stratagem in self.in_force() if held.spent]
        return Situation(
            opponent_stratagems=tuple(self.of_opponent().standing()),
            moment=clock.moment(self.seat, self.side.name, to_use),
            used_this_turn=tuple(id for id, usage in spent if usage is UsageLimit.ONCE_PER_TURN),
            used_this_game=tuple(id for id, usage in spent if usage is UsageLimit.ONCE_PER_GAME),
            unit=unit,
        )

    def objections_to(
        self, held: HeldStratagem, units: Units | None = None, unit: UnitInPlay | None = None
    ) -> list[Objection]:
        """What keeps a stratagem out of this action. A use that still holds is no new use."""
        stratagem = self.seat.ruleset.get(held.id, Stratagem)
        found = objections(self.seat.ruleset, stratagem, self.situation(stratagem, unit))
        return [each for each in found if each.code is Bar.CONDITION_NOT_MET or not _still_holds(held, units)]

    def check_usable(self, id: str, units: Units, path: str) -> None:
        for objection in self.objections_to(self.owned(id, path), units):
            raise Forbidden(objection.record, objection.code, objection.reason, path)


def applies_by_itself(stratagem: Stratagem) -> bool:
    """One that depends on a unit being near its marker has to be claimed, since positions stay on the table."""
    return stratagem.standing and (
        stratagem.markers is None or all(each.fact is not Fact.MARKER_DISTANCE for each in stratagem.conditions)
    )


def asks_for(stratagem: Stratagem, fact: Fact) -> bool:
    return any(each.fact is fact and each.holds for each in stratagem.conditions)


def attack_of(stratagem: Stratagem) -> Effect | None:
    return next((effect for effect in stratagem.effects if effect.attack), None)


def drifts(stratagem: Stratagem) -> bool:
    return bool(stratagem.markers and stratagem.markers.drift)


def count_use(seat: MayhemSeat, held: HeldStratagem, units: Units, *, ahead: bool = False) -> None:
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
