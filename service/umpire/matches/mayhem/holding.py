"""Which stratagems a seat may bring to an action. Their moments and limits are ruled on by `games.mayhem.timing`."""

from collections.abc import Iterator

from umpire.games.mayhem.timing import Bar, Objection, Situation, objections
from umpire.games.mayhem.units import UnitInPlay
from umpire.matches.action import Forbidden, Scene
from umpire.matches.board import HeldStratagem, MatchSide
from umpire.matches.mayhem import clock
from umpire.matches.units import Cast
from umpire.rulebook.stratagems import Duration, Stratagem, UsageLimit
from umpire.rulebook.vocabulary import Fact


def in_force(scene: Scene, side: MatchSide) -> Iterator[tuple[HeldStratagem, Stratagem]]:
    return ((held, scene.ruleset.get(held.id, Stratagem)) for held in side.holdings.stratagems if held.in_force)


def applies_by_itself(stratagem: Stratagem) -> bool:
    """One that depends on a unit being near its marker has to be claimed, since positions stay on the table."""
    return stratagem.standing and (
        stratagem.markers is None or all(each.fact is not Fact.MARKER_DISTANCE for each in stratagem.conditions)
    )


def standing(scene: Scene, side: MatchSide) -> list[str]:
    return [held.id for held, stratagem in in_force(scene, side) if applies_by_itself(stratagem)]


def owned(scene: Scene, side: MatchSide, id: str, path: str) -> HeldStratagem:
    name = scene.ruleset.get(id, Stratagem).name
    held = next((held for held in side.holdings.stratagems if held.id == id), None)
    if held is None:
        scene.forbid("auction", Bar.NOT_OWNED, f"{side.name} did not win {name}.", path)
    if not held.in_force:
        scene.forbid("owning-is-not-using", "NOT_IN_FORCE", f"{name} is not in force.", path)
    return held


def unnoted(scene: Scene, side: MatchSide) -> list[Stratagem]:
    noted = {secret.stratagem for secret in side.holdings.secrets}
    return [each for _, each in in_force(scene, side) if each.secret and each.id not in noted]


def situation(
    scene: Scene, side: MatchSide, to_use: Stratagem | None = None, unit: UnitInPlay | None = None
) -> Situation:
    spent = [(held.id, stratagem.usage) for held, stratagem in in_force(scene, side) if held.spent]
    return Situation(
        opponent_stratagems=tuple(standing(scene, scene.board.opponent(side.name))),
        moment=clock.moment(scene, side.name, to_use),
        used_this_turn=tuple(id for id, usage in spent if usage is UsageLimit.ONCE_PER_TURN),
        used_this_game=tuple(id for id, usage in spent if usage is UsageLimit.ONCE_PER_GAME),
        unit=unit,
    )


def bars(
    scene: Scene, side: MatchSide, held: HeldStratagem, cast: Cast | None = None, unit: UnitInPlay | None = None
) -> list[Objection]:
    """What keeps a stratagem out of this action. A use that still holds is no new use."""
    stratagem = scene.ruleset.get(held.id, Stratagem)
    found = objections(scene.ruleset, stratagem, situation(scene, side, stratagem, unit))
    return [each for each in found if each.code is Bar.CONDITION_NOT_MET or not _still_holds(held, cast)]


def check_usable(scene: Scene, id: str, cast: Cast, path: str) -> None:
    for objection in bars(scene, scene.side, owned(scene, scene.side, id, path), cast):
        raise Forbidden(objection.record, objection.code, objection.reason, path)


def use(scene: Scene, held: HeldStratagem, cast: Cast, *, ahead: bool = False) -> None:
    """Count a use. One that is made `ahead` of the action that it bears on holds until that action.

    A use that named no unit goes to the first tracked ones that gain by it.
    """
    stratagem = scene.ruleset.get(held.id, Stratagem)
    if ahead or not _still_holds(held, cast) or not held.used_on:
        held.spent, held.used_on = stratagem.usage is not UsageLimit.UNLIMITED, _units(cast)
    held.holds = ahead or stratagem.duration is not Duration.ACTION


def _units(cast: Cast | None) -> tuple[str, ...]:
    return tuple(f"{unit.owner}/{unit.state.id}" for unit in cast.everyone) if cast else ()


def _still_holds(held: HeldStratagem, cast: Cast | None) -> bool:
    units = _units(cast)
    return held.holds and (not units or not held.used_on or not set(units).isdisjoint(held.used_on))
