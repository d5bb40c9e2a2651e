"""The ends of phases and turns, and the Chain of Command dice that can cut into them."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from umpire.engine.documents import Side
from umpire.games.coc.chain_of_command_die import CommandDieOutcome, command_die, uses
from umpire.games.coc.match import reserves, steps, teams
from umpire.games.coc.match.orders import takes_orders
from umpire.games.coc.match.play import CocPlay, check_own_phase
from umpire.games.coc.match.state import CocAction, CocBoard, CocSeat, Player
from umpire.games.coc.turn_end import TurnEndOutcome, UnitAfterTurn, turn_end
from umpire.games.wh40k.match.lookup import ids, units_left
from umpire.games.wh40k.match.participants import OwnUnit, Units
from umpire.games.wh40k.match.play import add_dues
from umpire.games.wh40k.match.rule_rolls import call_at_turn_end
from umpire.games.wh40k.match.state import MatchUnit, remembers
from umpire.games.wh40k.match.tracked_unit import TrackedUnit
from umpire.games.wh40k.rank import Rank
from umpire.matches import dues
from umpire.matches.board import MatchDue
from umpire.matches.move import Move
from umpire.matches.state import MatchOffer
from umpire.wire.documents import JsonObject
from umpire.wire.errors import Malformed

_OUTLAST_A_PHASE = ("phase", "phases_kept", "pools_rolled", "scenario", "patrol_over", "halted_through", "sight")


def end_phase(seat: CocSeat) -> None:
    board, game = seat.board, seat.board.coc
    active = board.active_player or seat.player
    board.active_player = active if game.keeps_phase else board.opponent(active).name
    board.coc = CocBoard(**{name: getattr(game, name) for name in _OUTLAST_A_PHASE})
    arrived = any(each.deployed and "deployment" in each.done_this_phase for each in board.all_units)
    if seat.guided and not (arrived or any(each.lost_this_phase for each in board.all_units)):
        board.coc.quiet_phases = game.quiet_phases + 1
    for unit in (each for each in board.all_units if not each.deployed):
        unit.joined_to = unit.embarked_in = None  # Those who deploy together all need a die in that phase.
    board.reset_phase()
    board.change_turn(active, board.active_player)
    dues.lapse(board)
    if game.turn_ends:
        _call_turn_end(seat, active, seat.ruleset.rule("sixes").ref)


def _call_turn_end(seat: CocSeat, player: str, rule: str) -> None:
    seat.board.due += (MatchDue(player=player, operation=turn_end.name, rule=rule, input={}, binding=True),)


class TurnEnd(CocPlay):
    operation = turn_end

    def check(self, seat: CocSeat) -> None:
        seat.forbid("turn-end", "TURN_NOT_OVER", "Only the command roll or a Chain of Command die ends a turn.")

    def resolve(self, action: CocAction, units: Units) -> Any:
        sides = {Side.ACTING: action.side, Side.OPPONENT: action.other}
        shaken = [(whose, unit) for whose, side in sides.items() for unit in _shaken(action, side)]
        # Any units that the seat lists, for a side with no registered army, follow the tracked ones.
        untracked = action.input.get("units") or []
        if isinstance(untracked, list):
            action.input = action.input | {"units": [_at_turn_end(*each) for each in shaken] + untracked}
        outcome = super().resolve(action, units)
        action.text = f"Turn {action.board.turn} ends."
        for (_, unit), after in zip(shaken, outcome.units, strict=False):
            state = unit.state
            if remembers(action):
                action.text += _recovery(state, after)
            state.pinned, state.broken, state.rallied = after.pinned, after.broken, False
            if after.routed:
                unit.destroy()
        return outcome

    def apply(self, action: CocAction, outcome: TurnEndOutcome) -> None:
        action.board.turn += 1
        action.board.coc.pools_rolled, action.board.coc.sight = False, None
        for side in action.board.sides:
            side.coc.casting_pool = side.coc.dispel_pool = 0
            for unit in side.units:
                teams.remove_markers(unit)
        if remembers(action):
            call_at_turn_end(action, *action.board.sides)

    def follow_up(self, action: CocAction, units: Units, outcome: TurnEndOutcome) -> None:
        """A guided match calls for psychic pools only when a psyker is on the table."""
        add_dues(action, (due for due in outcome.due if not (action.guided and due.operation == "psychic-pool")))


def _recovery(before: MatchUnit, after: UnitAfterTurn) -> str:
    if before.broken:
        return f" {before.name} {'routs' if after.routed else 'is no longer broken'}."
    return "" if after.pinned else f" {before.name} is no longer pinned."


def _shaken(seat: CocSeat, side: Player) -> list[TrackedUnit]:
    return [unit for unit in units_left(seat, side) if unit.state.pinned or unit.state.broken]


def _at_turn_end(whose: Side, unit: TrackedUnit) -> JsonObject:
    state, profile = unit.state, unit.profile
    return state.model_dump(include={"name", "shock", "broken", "rallied"}) | {
        "side": whose.value,
        "kind": (profile.activates_as or (Rank.TEAM,))[0].value,
        "withJuniorLeader": profile.junior_leader and not state.leader_lost,
        "leadership": profile.leadership,
        "pinned": state.pinned and profile.leadership is not None,
    }


class CommandDie(CocPlay):
    operation = command_die
    input = OwnUnit
    on_table = None
    in_steps = (*steps.ANY_PHASE, steps.TURN_END)

    def known(self, seat: CocSeat) -> JsonObject:
        own = seat.board.acting_player == seat.player
        return {"held": seat.side.coc.chain_of_command_dice, "ownPhase": own}

    def offers(self, seat: CocSeat) -> Iterator[MatchOffer]:
        for use in uses(seat.ruleset) if seat.side.coc.chain_of_command_dice else ():
            outcome = seat.ask(command_die, self.known(seat) | {"use": use.id})
            if outcome is None or not seat.allows(partial(_check_use, outcome=outcome)):
                continue
            fields = [self.field("/distance", maximum=outcome.max_distance)] if outcome.max_distance else []
            if seat.side.units and (outcome.interrupts or outcome.deploys):
                able = ids(each for each in units_left(seat, seat.side) if _can_be_named(each, deploys=outcome.deploys))
                if not able:
                    continue
                fields.append(self.field("/unitId", required=remembers(seat), options=able))
            label = f"Chain of Command die: {use.name}"
            yield MatchOffer(operation=self.name, label=label, input={"use": use.id}, fields=tuple(fields))

    def resolve(self, action: CocAction, units: Units) -> Any:
        if units.unit and (ranks := units.unit.profile.activates_as):
            rank = Rank.TEAM if Rank.TEAM in ranks else ranks[0]
            units.known |= {"kind": rank.value, "deployed": units.unit.state.deployed}
        return super().resolve(action, units)

    def affect(self, action: CocAction, units: Units, outcome: CommandDieOutcome) -> None:
        _check_use(action, outcome)
        action.side.coc.chain_of_command_dice = outcome.held
        use = action.ruleset.rule(action.input_of(command_die).use)
        action.text = f"{action.player} spends a Chain of Command die: {use.name}."
        if outcome.interrupts or outcome.deploys:
            action.board.coc.interrupting = None if action.board.active_player == action.player else action.player
            if remembers(action) and action.side.units:
                _step_in(action, units.unit, deploys=outcome.deploys)
            elif units.unit:
                units.unit.state.activated = True
                units.unit.state.deployed |= outcome.deploys
                units.unit.state.done_this_phase = ("deployment",) if outcome.deploys else ()
        if outcome.turn_ends:
            _call_turn_end(action, action.player, use.ref)
        if outcome.skips_morale_roll and (owed := dues.owed(action, "force-morale")):
            dues.settle(action.board, owed[0])

    def follow_up(self, action: CocAction, units: Units, outcome: CommandDieOutcome) -> None:
        """Its one consequence, the turn's end, is binding, and `affect` has called for it."""


def _check_use(seat: CocSeat, outcome: CommandDieOutcome) -> None:
    if not seat.guided:
        return
    if outcome.skips_morale_roll and not dues.owed(seat, "force-morale"):
        seat.forbid("chain-of-command-dice", "NOT_DUE", f"{seat.player} has no force morale roll to make.", "/use")
    if seat.board.due and not outcome.skips_morale_roll:
        seat.forbid("losses-and-force-morale", "ROLL_DUE", "The force morale roll comes first.", "/use")


def _can_be_named(unit: TrackedUnit, *, deploys: bool) -> bool:
    """A die brings on a team that has not deployed, or interrupts with a unit on the table."""
    state = unit.state
    if deploys:
        return not state.deployed and Rank.TEAM in unit.profile.activates_as and not reserves.waiting(unit)
    return state.deployed and takes_orders(unit) and not (state.broken or state.joined_to)


def _step_in(action: CocAction, unit: TrackedUnit | None, *, deploys: bool) -> None:
    if unit is None:
        raise Malformed.at("/input/unitId", "MISSING_FIELD", "Name the unit that the die is spent on.")
    state = unit.state
    if not _can_be_named(unit, deploys=deploys):
        reason = f"cannot {'come on and fire' if deploys else 'interrupt'} just now."
        unit.forbid("chain-of-command-dice", "CANNOT_ACT", reason)
    action.text += f" {state.name} {'comes on, and may fire' if deploys else 'acts'}."
    state.activated, state.rate, state.done_this_phase = True, None, ("deployment",) * deploys
    for index, team in enumerate(state.teams):
        team.activated, team.rate, team.done_this_phase = not (deploys and index), None, state.done_this_phase
    for each in unit.with_characters:
        each.state.deployed = True


class EndPhase(Move):
    """End the phase and give up any dice that are unspent, or end an interruption."""

    name = "end-phase"
    in_steps = steps.WHEN_UNITS_ACT

    def check(self, seat: CocSeat) -> None:
        check_own_phase(seat)
        if not (seat.board.coc.command_roll or seat.board.coc.interrupting):
            seat.forbid("command-roll", "NOT_ROLLED", "The command dice have to be rolled first.")
        dues.check_paid(seat)

    def offers(self, seat: CocSeat) -> Iterator[MatchOffer]:
        yield self.expected_offer("End the interruption" if seat.board.coc.interrupting else "End the phase")

    def play(self, action: CocAction) -> None:
        action.text = f"{action.player} ends the {'interruption' if action.board.coc.interrupting else 'phase'}."
        action.board.coc.phases_kept = True
        if action.board.coc.interrupting:
            action.board.coc.interrupting = None
            for unit in action.side.units:
                teams.activate(unit, activated=False)
        else:
            end_phase(action)
