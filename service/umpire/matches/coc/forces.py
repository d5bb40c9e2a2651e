"""What a whole force has: its scenario and support, its morale, and its psychic pools."""

from collections.abc import Iterator

from umpire.matches.action import Action, Consent, Scene
from umpire.matches.board import MatchEnding, MatchResult
from umpire.matches.coc.play import CocPlay, InPhase
from umpire.matches.state import MatchOffer
from umpire.matches.units import Cast
from umpire.wire.documents import JsonObject


class Scenario(CocPlay):
    name = "scenario"

    def check_moment(self, scene: Scene) -> None:
        if scene.coc.scenario or scene.board.turn:
            scene.forbid("scenarios", "ALREADY_ROLLED", "The scenario is settled once, before the first phase.")

    def settle(self, action: Action, cast: Cast, outcome: JsonObject) -> None:
        if "agreed" in action.played_input:
            action.obtain(Consent("scenarios", f"Have the players agreed on scenario {outcome['number']}?"))
        action.coc.scenario = outcome["scenario"]


class Support(CocPlay):
    """One roll serves both sides: the one who makes it attacks."""

    name = "support"

    def check_moment(self, scene: Scene) -> None:
        if scene.side.force.support_points is not None or scene.board.turn:
            scene.forbid("support-points", "ALREADY_ROLLED", "Support is rolled once, before the first phase.")

    def settle(self, action: Action, cast: Cast, outcome: JsonObject) -> None:
        action.side.force.support_points = outcome["points"]
        action.other.force.support_points = outcome["defenderPoints"]
        action.board.due = tuple(due for due in action.board.due if due.operation != self.name)


class StartingMorale(CocPlay):
    name = "starting-morale"

    def check_moment(self, scene: Scene) -> None:
        if scene.side.force.force_morale is not None:
            scene.forbid("starting-force-morale", "ALREADY_ROLLED", f"{scene.player}'s force has its morale.")

    def expected(self, scene: Scene) -> bool:
        return True

    def settle(self, action: Action, cast: Cast, outcome: JsonObject) -> None:
        force = action.side.force
        force.force_morale, force.command_dice = outcome["morale"], outcome["commandDice"]
        action.text = f"{action.player} starts with force morale {force.force_morale}."


class ForceMorale(CocPlay):
    """A seat that never rolled its starting morale states it with its first setback."""

    name = "force-morale"

    def known(self, scene: Scene) -> JsonObject:
        morale = scene.side.force.force_morale
        return {} if morale is None else {"morale": morale}

    def settle(self, action: Action, cast: Cast, outcome: JsonObject) -> None:
        force = action.side.force
        force.force_morale, force.command_dice_lost = outcome["morale"], outcome["commandDiceLost"]
        action.text = (
            f"{action.player}'s force morale {'falls to' if outcome['lost'] else 'stays at'} {force.force_morale}."
        )
        if outcome["routed"]:
            action.board.result = MatchResult(ending=MatchEnding.ROUTED, winner=action.other.name)
            action.text = f"{action.player}'s force routs."


class RandomEvent(CocPlay):
    name = "random-event"

    def check_moment(self, scene: Scene) -> None:
        scene.forbid("sixes", "NOT_DUE", "A random event comes only from the command roll.")

    def known(self, scene: Scene) -> JsonObject:
        return {"morale": scene.side.force.force_morale}

    def settle(self, action: Action, cast: Cast, outcome: JsonObject) -> None:
        force = action.side.force
        if outcome["moraleGained"] and outcome["morale"] is not None:
            force.force_morale = outcome["morale"]
            effects = action.ruleset.chart("force-morale-effects").row(outcome["morale"])
            force.command_dice_lost = effects.numbers.get("commandDiceLost", 0)


class PsychicPool(CocPlay):
    name = "psychic-pool"

    def check_moment(self, scene: Scene) -> None:
        if scene.coc.pools_rolled:
            scene.forbid("psychic-pool", "ALREADY_ROLLED", "This turn's pools have been rolled.")

    def settle(self, action: Action, cast: Cast, outcome: JsonObject) -> None:
        own, other = action.side.force, action.other.force
        own.casting_pool, own.dispel_pool = outcome["casting"], outcome["dispel"]
        other.casting_pool, other.dispel_pool = outcome["opponentCasting"], outcome["opponentDispel"]
        action.coc.pools_rolled = True
        action.board.due = tuple(due for due in action.board.due if due.operation != self.name)


class ChangePsychicPool(CocPlay):
    name = "change-psychic-pool"

    def check_moment(self, scene: Scene) -> None:
        if not scene.coc.pools_rolled:
            scene.forbid("psychic-pool", "NOT_ROLLED", "This turn's pools have yet to be rolled.")

    def known(self, scene: Scene) -> JsonObject:
        force = scene.side.force
        return {"casting": force.casting_pool, "dispel": force.dispel_pool, "pips": force.pips}

    def settle(self, action: Action, cast: Cast, outcome: JsonObject) -> None:
        force = action.side.force
        force.casting_pool, force.dispel_pool, force.pips = outcome["casting"], outcome["dispel"], outcome["pips"]


class CastPower(InPhase):
    name = "cast-power"

    def known(self, scene: Scene) -> JsonObject:
        return {"casting": scene.side.force.casting_pool, "opponentDispel": scene.other.force.dispel_pool}

    def expected(self, scene: Scene) -> bool:
        return False

    def own_offers(self, scene: Scene) -> Iterator[MatchOffer]:
        if scene.side.force.casting_pool:
            yield from super().own_offers(scene)

    def settle(self, action: Action, cast: Cast, outcome: JsonObject) -> None:
        action.side.force.casting_pool, action.other.force.dispel_pool = outcome["casting"], outcome["opponentDispel"]


class Perils(CocPlay):
    name = "perils"

    def check_moment(self, scene: Scene) -> None:
        scene.forbid("psychic-test", "NOT_DUE", "Perils come only from a psychic test.")

    def settle(self, action: Action, cast: Cast, outcome: JsonObject) -> None:
        own, other = action.side.force, action.other.force
        own.casting_pool = max(0, own.casting_pool - outcome["diceLost"])
        other.dispel_pool = max(0, other.dispel_pool - outcome["diceLost"])


MOVES = (
    Scenario(),
    Support(),
    StartingMorale(),
    ForceMorale(),
    RandomEvent(),
    PsychicPool(),
    ChangePsychicPool(),
    CastPower(),
    Perils(),
)
