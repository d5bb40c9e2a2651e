"""The moves that are a stratagem's own: noting its secret, placing and moving its markers, and using it."""

from collections.abc import Iterator

from umpire.engine.naming import StratagemId
from umpire.games.mayhem.timing import SecretNote
from umpire.matches import dues, telling
from umpire.matches.action import Action, Scene
from umpire.matches.board import MatchDue, MatchSecret
from umpire.matches.mayhem import asking, clock, holding
from umpire.matches.mayhem.play import MayhemPlay
from umpire.matches.mayhem.set_up import check_setting_up
from umpire.matches.move import Move
from umpire.matches.state import MatchOffer, OfferField
from umpire.matches.units import Cast
from umpire.rulebook.stratagems import Duration, Phase, Stratagem
from umpire.rulebook.vocabulary import Permission
from umpire.wire.documents import JsonObject
from umpire.wire.model import Model

_OCCASION = ("moment", "usedThisTurn", "usedThisGame", "noted")


class NamedStratagem(Model):
    """The stratagem that a move is about."""

    stratagem: StratagemId
    """The stratagem."""


class NoteSecretInput(SecretNote, NamedStratagem):
    """What a stratagem's owner writes down before the battle."""


class NoteSecret(Move):
    """Fix a stratagem's terrain and turn. The log shows only their digest, until that turn of the owner's begins."""

    name = "note-secret"
    input = NoteSecretInput

    def check(self, scene: Scene) -> None:
        check_setting_up(scene)
        clock.check_no_auction(scene)

    def offers(self, scene: Scene) -> Iterator[MatchOffer]:
        for stratagem in holding.unnoted(scene, scene.side):
            offer = self.offer(scene, without=["stratagem"])
            label, input = f"Note the secret of {stratagem.name}", {"stratagem": stratagem.id}
            yield offer.model_copy(update={"label": label, "input": input, "expected": True})

    def play(self, action: Action) -> None:
        note = action.read(NoteSecretInput)
        holding.owned(action, action.side, note.stratagem, "/stratagem")
        stratagem = action.ruleset.get(note.stratagem, Stratagem)
        if stratagem not in holding.unnoted(action, action.side):
            action.forbid(
                stratagem.id, "NOTHING_TO_NOTE", f"{stratagem.name} has no secret left to note.", "/stratagem"
            )
        secret = MatchSecret(stratagem=stratagem.id, sequence=action.sequence, terrain=note.terrain, turn=note.turn)
        action.side.holdings.secrets += (secret,)
        action.secret = {"terrain": note.terrain, "turn": note.turn}
        action.text = f"{action.player} notes the secret of {stratagem.name}."


class StratagemPlay(MayhemPlay):
    """One use of a stratagem can take several of these in a row. The first counts the use, and the rest fall due."""

    verb = ""

    def begins(self, stratagem: Stratagem) -> bool:
        """Whether a use of the stratagem starts with this move."""
        raise NotImplementedError

    def check_moment(self, scene: Scene) -> None:
        clock.check_no_auction(scene)

    def own_offers(self, scene: Scene) -> Iterator[MatchOffer]:
        for held, stratagem in holding.in_force(scene, scene.side):
            if scene.board.active_player and self.begins(stratagem) and not stratagem.secret:
                afresh = held.model_copy(update={"holds": False})
                if not holding.bars(scene, scene.side, afresh):
                    yield self._offer_of(scene, stratagem)

    def _offer_of(self, scene: Scene, stratagem: Stratagem) -> MatchOffer:
        offer = self.tracked_offer(scene) or self.offer(scene, without=("unitId", "targetUnitIds"))
        fields = tuple(field for field in offer.fields if field.pointer != "/stratagem")
        label, input = f"{self.verb} {stratagem.name}", {"stratagem": stratagem.id}
        return offer.model_copy(update={"label": label, "input": input, "fields": fields})

    def known(self, scene: Scene) -> JsonObject:
        return {"moment": None, "usedThisTurn": [], "usedThisGame": [], "noted": None}

    def resolve(self, action: Action, cast: Cast, due: MatchDue | None) -> JsonObject:
        action.input = ({"stratagem": due.input["stratagem"]} if due else {}) | action.input
        named = NamedStratagem.read({"stratagem": action.input.get("stratagem")}, at="/input", context=action.ruleset)
        stratagem = action.ruleset.get(named.stratagem, Stratagem)
        action.input = action.input | {"stratagem": stratagem.id}
        held = holding.owned(action, action.side, stratagem.id, "/stratagem")
        action.text = f"{action.player} uses {stratagem.name}."
        if due or (due := dues.claim(action)):
            return super().resolve(action, cast, due)
        self._check_start(action, stratagem)
        if stratagem.phase in clock.ORDER[1:-1] and action.mayhem.phase is not Phase.END_OF_TURN:
            asking.go_on_to(action, stratagem.phase)
        situation = holding.situation(action, action.side, stratagem).as_json(defaults=False)
        cast.known |= {name: situation[name] for name in _OCCASION if name in situation}
        outcome = super().resolve(action, cast, due)
        holding.use(action, held, cast, ahead=not _attacks(stratagem))
        return outcome

    def _check_start(self, action: Action, stratagem: Stratagem) -> None:
        if stratagem.secret:
            message = f"{stratagem.name} goes off by itself, at the start of the turn that was noted for it."
            action.forbid(stratagem.id, "NOT_THE_NOTED_TURN", message, "/stratagem")

    def settle(self, action: Action, cast: Cast, outcome: JsonObject) -> None:
        held = action.side.holdings.held(action.input["stratagem"])
        held.in_force = not outcome.get("lost")


class UseStratagem(StratagemPlay):
    name, verb = "use-stratagem", "Use"

    def begins(self, stratagem: Stratagem) -> bool:
        lasts = stratagem.duration is not Duration.ACTION or _withdraws(stratagem)
        return lasts and not stratagem.standing and not _attacks(stratagem)

    def settle(self, action: Action, cast: Cast, outcome: JsonObject) -> None:
        if cast.unit and _withdraws(action.ruleset.get(outcome["stratagem"], Stratagem)):
            cast.unit.state.deployed = False
            cast.unit.state.acted += ("reserves",)


class MoveMarker(StratagemPlay):
    name, verb = "move-marker", "Move the marker of"

    def begins(self, stratagem: Stratagem) -> bool:
        return _drifts(stratagem)


class StratagemAttack(StratagemPlay):
    name, verb = "stratagem-attack", "Attack with"

    def begins(self, stratagem: Stratagem) -> bool:
        return _attacks(stratagem) and not _drifts(stratagem)

    def _check_start(self, action: Action, stratagem: Stratagem) -> None:
        super()._check_start(action, stratagem)
        if _drifts(stratagem):
            action.forbid(
                stratagem.id, "MARKER_NOT_MOVED", f"The marker of {stratagem.name} moves first.", "/stratagem"
            )

    def follow_up(self, action: Action, cast: Cast, outcome: JsonObject) -> None:
        action.text = f"{action.text.removesuffix('.')}: {telling.harm(outcome)}."
        for index, harm in enumerate(outcome["results"]):
            struck = cast.targets[index] if index < len(cast.targets) else None
            dues.owe(action, harm["due"], struck, struck)


class PlaceMarkers(MayhemPlay):
    name = "place-markers"

    def check_moment(self, scene: Scene) -> None:
        check_setting_up(scene)
        clock.check_no_auction(scene)

    def known(self, scene: Scene) -> JsonObject:
        return {"moment": None}

    def own_offers(self, scene: Scene) -> Iterator[MatchOffer]:
        if ids := tuple(held.id for held, stratagem in holding.in_force(scene, scene.side) if stratagem.markers):
            yield self.offer(scene, OfferField(pointer="/stratagem", options=ids))

    def settle(self, action: Action, cast: Cast, outcome: JsonObject) -> None:
        holding.owned(action, action.side, action.played_input["stratagem"], "/stratagem")


class AvailableStratagems(Move):
    name = "available-stratagems"

    def known(self, scene: Scene) -> JsonObject:
        situation = holding.situation(scene, scene.side).as_json()
        own = [held.id for held, _ in holding.in_force(scene, scene.side)]
        return {name: value for name, value in situation.items() if name != "unit"} | {"stratagems": own}


def _attacks(stratagem: Stratagem) -> bool:
    return any(effect.attack for effect in stratagem.effects)


def _drifts(stratagem: Stratagem) -> bool:
    return bool(stratagem.markers and stratagem.markers.drift)


def _withdraws(stratagem: Stratagem) -> bool:
    return any(effect.permission is Permission.RETURN_TO_RESERVE for effect in stratagem.effects)


MOVES = (NoteSecret(), PlaceMarkers(), UseStratagem(), MoveMarker(), StratagemAttack(), AvailableStratagems())
