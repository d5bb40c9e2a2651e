"""Registering an army, so that the match tracks its units."""

from collections.abc import Iterator

from umpire.games.armies.checking import CheckArmyInput
from umpire.games.armies.corrections import UnitCorrection
from umpire.games.armies.organising import organise
from umpire.games.wh40k.ready import with_ready_inputs
from umpire.matches.action import Action, Scene
from umpire.matches.board import MatchUnit
from umpire.matches.errors import Conflict
from umpire.matches.move import Move
from umpire.matches.profiles import UnitProfile
from umpire.matches.state import MatchOffer
from umpire.wire.documents import JsonObject
from umpire.wire.errors import Malformed

MAX_UNITS = 100


class RegisterArmy(Move):
    """Check an army and have its units tracked. One that breaks the rules is registered too, and the log says so."""

    name = "register-army"
    plays = "check-army"

    def check(self, scene: Scene) -> None:
        if scene.side.army is not None:
            raise Conflict("ARMY_REGISTERED", "This seat has registered its army. To change it, agree on an undo.")

    def known(self, scene: Scene) -> JsonObject:
        support = scene.side.coc and scene.side.coc.support_points
        return {"points": scene.fold.header.points} | ({"supportPoints": support} if support else {})

    def offers(self, scene: Scene) -> Iterator[MatchOffer]:
        yield self.offer(scene, without=["supportPoints"] if scene.board.mayhem else [])

    def play(self, action: Action) -> None:
        request, side = action.read(CheckArmyInput), action.side
        if len(request.army.units) > MAX_UNITS:
            raise Malformed.at("/input/army/units", "TOO_LONG", f"A match tracks at most {MAX_UNITS} units a side.")
        checked = action.resolve(self.known(action))
        corrections = {each.unit_id: each for each in request.corrections}
        table, profiles = action.scratch_table(), {}
        for unit in request.army.units:
            stated = corrections.get(unit.id) or UnitCorrection(unit_id=unit.id)
            organised = organise(unit, stated, table) if side.coc else None
            ready = unit if unit.ready else with_ready_inputs(unit, action.ruleset)
            profiles[unit.id] = UnitProfile.of(ready, organised).model_dump_json()
        action.fold.profiles[side.name] = profiles
        side.army = request.army.name
        side.units = tuple(
            MatchUnit(
                id=unit.id, name=unit.name, starting_models=unit.models, models=unit.models, deployed=not side.coc
            )
            for unit in request.army.units
        )
        if side.mayhem and not action.mayhem.auction:
            side.mayhem.pool = min(pool for pool in (side.mayhem.pool, checked["pool"]) if pool is not None)
        action.text = f"{side.name} registers {side.army}, which is {'legal' if checked['legal'] else 'not legal'}."
