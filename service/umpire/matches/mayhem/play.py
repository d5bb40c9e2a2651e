"""Playing an operation in Mayhem 40k, with the stratagems that each side really has."""

from collections.abc import Collection, Iterator

from umpire.games.inputs import WithStratagems, Zone
from umpire.games.mayhem.units import UnitInPlay
from umpire.matches.action import Action, Scene
from umpire.matches.board import MatchDue
from umpire.matches.mayhem import holding
from umpire.matches.play import Play
from umpire.matches.state import MatchOffer, OfferField
from umpire.matches.units import Cast, Tracked
from umpire.rulebook.effects import EffectType, Whose
from umpire.rulebook.stratagems import Stratagem
from umpire.rulebook.vocabulary import Target
from umpire.wire.documents import JsonObject

# Where each attack's input has the opponent's units.
_ATTACKED = {"shooting": "target", "close-combat": "defender", "stratagem-attack": "targets"}


class MayhemPlay(Play):
    def check_once(self, scene: Scene, unit: Tracked) -> None:
        self.check_times(scene, unit, "base-game", 1)

    def check_unit(self, scene: Scene, unit: Tracked) -> None:
        self.check_once(scene, unit)
        if unit.state.pinned:
            scene.forbid("going-to-ground", "PINNED", f"{unit.state.name} has gone to ground.", "/unitId")

    def usable(self, scene: Scene) -> tuple[str, ...]:
        """The stratagems that the seat could list."""
        bearing = (held for held, stratagem in holding.in_force(scene, scene.side) if self._may_bear(scene, stratagem))
        return tuple(held.id for held in bearing if not holding.bars(scene, scene.side, held))

    def offer(self, scene: Scene, *narrowed: OfferField, without: Collection[str] = ()) -> MatchOffer:
        listed = OfferField(pointer="/stratagems", required=False, options=self.usable(scene))
        return super().offer(scene, *narrowed, listed, without=[*without, "opponentStratagems"])

    def resolve(self, action: Action, cast: Cast, due: MatchDue | None) -> JsonObject:
        if not issubclass(action.referee.operation(self.name).input, WithStratagems):
            return super().resolve(action, cast, due)
        sent = action.take(WithStratagems)
        own, theirs = holding.standing(action, action.side), holding.standing(action, action.other)
        chosen = [id for id in dict.fromkeys(sent.stratagems) if id not in (*own, action.input.get("stratagem"))]
        for id in chosen:
            holding.check_usable(action, id, cast, f"/stratagems/{sent.stratagems.index(id)}")
        for index, id in enumerate(sent.opponent_stratagems):
            holding.owned(action, action.other, id, f"/opponentStratagems/{index}")
        cast.known |= {"stratagems": own + chosen, "opponentStratagems": theirs}
        answered = list(self._reactions(action, cast))
        cast.known["opponentStratagems"] = theirs + answered
        outcome = super().resolve(action, cast, due)
        applied = {step["rule"] for step in action.trail if step["kind"] != "NOT_APPLIED"}
        for side, ids in ((action.side, chosen), (action.other, answered)):
            for id in ids:
                if action.ruleset.records[id].ref in applied:
                    holding.use(action, side.holdings.held(id), cast)
        return outcome

    def _reactions(self, action: Action, cast: Cast) -> Iterator[str]:
        """The stratagems with which the opponent answers an attack. They are asked before any die is rolled."""
        candidates = [
            (held, stratagem)
            for held, stratagem in holding.in_force(action, action.other)
            if stratagem.turn is not Whose.OWNER and self._may_bear(action, stratagem)
        ]
        if self.name not in _ATTACKED or not candidates:
            return
        declared = action.legal_trial(action.filled(self.known(action) | cast.known, cast.usual))
        attacked = declared["input"][_ATTACKED[self.name]]
        units = [
            UnitInPlay(zone=each.get("zone", Zone.NEITHER), marker_distance=each.get("markerDistance"))
            for each in (attacked if isinstance(attacked, list) else [attacked])
            if each.get("side") != "ACTING"
        ]
        for held, stratagem in candidates:
            if any(not holding.bars(action, action.other, held, cast, unit) for unit in units):
                question = f"Does {stratagem.name} protect the unit that {action.player} attacks?"
                if action.ask_opponent(stratagem, held.id, question):
                    yield held.id

    def _may_bear(self, scene: Scene, stratagem: Stratagem) -> bool:
        """Whether a stratagem that has to be claimed could help its owner's unit in this operation."""
        reads: set[Target | EffectType | None] = set(scene.referee.operation(self.name).reads)
        if self.name == "stratagem-attack":
            reads |= set(scene.referee.operation("shooting").reads)
        return not holding.applies_by_itself(stratagem) and any(
            effect.units is not Whose.OPPONENT
            and (effect.target in reads or (effect.type is EffectType.GRANT and self.name in _ATTACKED))
            for effect in stratagem.effects
        )
