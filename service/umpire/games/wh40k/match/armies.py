"""Registering an army, so that the match tracks its units."""

from umpire.games.armies.checking import CheckArmyInput, check_army
from umpire.games.armies.corrections import UnitCorrection
from umpire.games.armies.organising import Organisation
from umpire.games.wh40k.army import ArmyUnit
from umpire.games.wh40k.match.registered_unit import RegisteredUnit
from umpire.games.wh40k.match.state import MatchUnit, remembers
from umpire.games.wh40k.match.survivors import survivors, with_whole_lines
from umpire.games.wh40k.ready import with_ready_inputs
from umpire.matches.action import AnyAction
from umpire.matches.errors import Conflict
from umpire.matches.move import Play
from umpire.matches.seat import AnySeat
from umpire.wire.documents import JsonObject
from umpire.wire.errors import Malformed

MAX_UNITS = 100


class RegisterArmy(Play):
    """Check an army and have its units tracked. One that breaks the rules is registered too, and the log says so."""

    name = "register-army"
    operation = check_army
    starts_on_table = True

    def organise(self, seat: AnySeat, unit: ArmyUnit, stated: UnitCorrection) -> Organisation | None:
        return None

    def check(self, seat: AnySeat) -> None:
        if seat.side.army is not None:
            raise Conflict("ARMY_REGISTERED", "This seat has registered its army. To change it, agree on an undo.")

    def expected(self, seat: AnySeat) -> bool:
        return seat.guided

    def known(self, seat: AnySeat) -> JsonObject:
        return {"points": seat.header.points}

    def play(self, action: AnyAction) -> None:
        request, side = action.read(CheckArmyInput), action.side
        if len(request.army.units) > MAX_UNITS:
            raise Malformed.at("/input/army/units", "TOO_LONG", f"A match tracks at most {MAX_UNITS} units a side.")
        checked = action.resolve(self.operation, self.known(action))
        corrections, registered = {each.unit_id: each for each in request.corrections}, {}
        names = request.army.unit_names() if remembers(action) else {}
        for unit in request.army.units:
            organised = self.organise(action, unit, corrections.get(unit.id) or UnitCorrection(unit_id=unit.id))
            whole = with_whole_lines(unit, action.ruleset) if remembers(action) else None
            ready = with_ready_inputs(unit, action.ruleset) if whole or not unit.ready else unit
            profile = RegisteredUnit.of(ready, organised).model_copy(update={"unit": whole})
            registered[unit.id] = profile.model_dump_json(exclude_defaults=True)
            name, models = names.get(unit.id, unit.name), unit.models
            state = MatchUnit(id=unit.id, name=name, starting_models=models, models=models)
            state.deployed = self.starts_on_table
            if whole:
                state.models_left = tuple(line.count for line in whole.stat_lines)
                state.wounds_taken = (0,) * len(whole.stat_lines)
                order = survivors(action.ruleset, registered[unit.id], state.models_left, (), ()).order
                state.models = state.starting_models = sum(state.models_left[at] for at in order)
            side.units += (state,)
        action.snapshot.register(side.name, registered)
        side.army = request.army.name
        self.apply(action, checked)
        action.text = f"{side.name} registers {side.army}, which is {'legal' if checked.legal else 'not legal'}."
