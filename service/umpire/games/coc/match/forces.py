"""A force's morale, what random events do, and how a game is lost."""

from umpire.games.coc.force_morale import ForceMoraleOutcome, force_morale
from umpire.games.coc.match import steps
from umpire.games.coc.match.orders import takes_orders
from umpire.games.coc.match.play import CocPlay
from umpire.games.coc.match.state import CocAction, CocSeat
from umpire.games.coc.random_event import RandomEventOutcome, random_event
from umpire.games.wh40k.match import wording
from umpire.games.wh40k.match.lookup import units_left
from umpire.games.wh40k.match.state import remembers
from umpire.matches.board import MatchEnding, MatchResult, MatchScore
from umpire.wire.documents import JsonObject


class ForceMorale(CocPlay):
    """A seat that never rolled its starting morale states it with its first setback."""

    operation = force_morale
    in_steps = steps.ANY_PHASE

    def known(self, seat: CocSeat) -> JsonObject:
        morale = seat.side.coc.force_morale
        return {} if morale is None else {"morale": morale}

    def apply(self, action: CocAction, outcome: ForceMoraleOutcome) -> None:
        force = action.side.coc
        force.force_morale, force.command_dice_lost = outcome.morale, outcome.command_dice_lost
        action.text = f"{action.player}'s force morale {'falls to' if outcome.lost else 'stays at'} {outcome.morale}."
        if outcome.routed:
            end_game(action, MatchEnding.ROUTED, action.other.name)
            action.text = f"{action.player}'s force routs."
        elif remembers(action):
            action.text = f"{action.input_of(force_morale).setback.words.capitalize()}: {action.text}"
            action.text += f" {action.other.name} removes one of its jump-off points." * outcome.jump_off_points_lost

    def is_binding(self, seat: CocSeat, input: JsonObject) -> bool:
        return "setback" in input


class RandomEvent(CocPlay):
    operation = random_event

    def check(self, seat: CocSeat) -> None:
        seat.forbid("sixes", "NOT_DUE", "A random event comes only from the command roll.")

    def known(self, seat: CocSeat) -> JsonObject:
        return {"morale": seat.side.coc.force_morale}

    def apply(self, action: CocAction, outcome: RandomEventOutcome) -> None:
        force, game = action.side.coc, action.board.coc
        if remembers(action):
            game.sight = outcome.sight or game.sight
            if outcome.halted_phases:
                game.halted_through = game.phase + outcome.halted_phases - 1
        if outcome.morale_gained and outcome.morale is not None:
            force.force_morale = outcome.morale
            effects = action.ruleset.chart("force-morale-effects").row(outcome.morale)
            force.command_dice_lost = effects.numbers.get("commandDiceLost", 0)

    def is_binding(self, seat: CocSeat, input: JsonObject) -> bool:
        return not seat.loose

    def phrase(self, outcome: RandomEventOutcome) -> str:
        return wording.row("a random event", outcome.event)


def end_game(seat: CocSeat, ending: MatchEnding, winner: str | None) -> None:
    """A guided game's scores are the force morale that each side has left. One that has lost has none."""
    morale = {side.name: side.coc.force_morale or 0 for side in seat.board.sides}
    scores = tuple(MatchScore(player=name, score=left * (name == winner)) for name, left in morale.items())
    seat.board.result = MatchResult(ending=ending, winner=winner, scores=scores if seat.guided else None)


def end_if_wiped_out(action: CocAction) -> None:
    """A small force can lose its last unit before its morale runs out."""
    standing = [side.name for side in action.board.sides if any(map(takes_orders, units_left(action, side)))]
    if len(standing) < len(action.board.sides):
        end_game(action, MatchEnding.WIPED_OUT, next(iter(standing), None))
        action.text += "".join(f" {name} has no unit left." for name in action.header.players if name not in standing)
