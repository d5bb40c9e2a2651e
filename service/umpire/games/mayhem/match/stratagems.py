"""The moves that are a stratagem's own: noting its secret, placing and moving its markers, and using it."""

from collections.abc import Iterator

from umpire.engine.naming import StratagemId
from umpire.engine.operation import Input, Outcome
from umpire.games.mayhem.drift import MoveMarkerInput, MoveMarkerOutcome, move_marker
from umpire.games.mayhem.markers import PlaceMarkersInput, PlaceMarkersOutcome, place_markers
from umpire.games.mayhem.match import asking, clock, holding
from umpire.games.mayhem.match.play import MayhemPlay
from umpire.games.mayhem.match.set_up import check_setting_up
from umpire.games.mayhem.match.state import MatchSecret, MayhemAction, MayhemSeat
from umpire.games.mayhem.stratagem_attack import StratagemAttackInput, StratagemAttackOutcome, stratagem_attack
from umpire.games.mayhem.timing import SecretNote
from umpire.games.mayhem.using import (
    AvailableStratagemsInput,
    AvailableStratagemsOutcome,
    UseStratagemInput,
    UseStratagemOutcome,
    available_stratagems,
    use_stratagem,
)
from umpire.games.wh40k.match import wording
from umpire.games.wh40k.match.play import NAMING, OwnUnit, StruckUnits, UnitPlay, owe
from umpire.games.wh40k.match.units import TrackedUnit, Units
from umpire.matches.action import ItemByItem
from umpire.matches.board import MatchDue
from umpire.matches.move import Move, Play
from umpire.matches.state import MatchOffer, OfferField
from umpire.rulebook.stratagems import Duration, Phase, Stratagem
from umpire.rulebook.vocabulary import Permission
from umpire.wire.documents import JsonObject
from umpire.wire.model import Model

_SITUATION = ("moment", "usedThisTurn", "usedThisGame", "noted")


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

    def check(self, seat: MayhemSeat) -> None:
        check_setting_up(seat)
        clock.check_no_auction(seat)

    def offers(self, seat: MayhemSeat) -> Iterator[MatchOffer]:
        for stratagem in holding.unnoted(seat, seat.side):
            offer = self.offer(seat, without=["stratagem"])
            label, input = f"Note the secret of {stratagem.name}", {"stratagem": stratagem.id}
            yield offer.model_copy(update={"label": label, "input": input, "expected": True})

    def play(self, action: MayhemAction) -> None:
        note = action.read(NoteSecretInput)
        holding.owned(action, action.side, note.stratagem, "/stratagem")
        stratagem = action.ruleset.get(note.stratagem, Stratagem)
        if stratagem not in holding.unnoted(action, action.side):
            action.forbid(
                stratagem.id, "NOTHING_TO_NOTE", f"{stratagem.name} has no secret left to note.", "/stratagem"
            )
        secret = MatchSecret(stratagem=stratagem.id, sequence=action.sequence, terrain=note.terrain, turn=note.turn)
        action.side.mayhem.secrets += (secret,)
        action.secret = {"terrain": note.terrain, "turn": note.turn}
        action.text = f"{action.player} notes the secret of {stratagem.name}."


class StratagemPlay(MayhemPlay[Input, Outcome]):
    """One use of a stratagem can take several of these in a row. The first counts the use, and the rest fall due."""

    verb = ""
    stale = (*UnitPlay.stale, "unit")

    def begins(self, stratagem: Stratagem) -> bool:
        """Whether a use of the stratagem starts with this move."""
        raise NotImplementedError

    def check_moment(self, seat: MayhemSeat) -> None:
        clock.check_no_auction(seat)

    def own_offers(self, seat: MayhemSeat) -> Iterator[MatchOffer]:
        for held, stratagem in holding.in_force(seat, seat.side):
            if seat.board.active_player and self.begins(stratagem) and not stratagem.secret:
                afresh = held.model_copy(update={"holds": False})
                if not holding.bars(seat, seat.side, afresh):
                    yield self._offer_of(seat, stratagem)

    def _offer_of(self, seat: MayhemSeat, stratagem: Stratagem) -> MatchOffer:
        offer = self.tracked_offer(seat) or self.offer(seat, without=NAMING)
        fields = tuple(field for field in offer.fields if field.pointer != "/stratagem")
        label, input = f"{self.verb} {stratagem.name}", {"stratagem": stratagem.id}
        return offer.model_copy(update={"label": label, "input": input, "fields": fields})

    def known(self, seat: MayhemSeat) -> JsonObject:
        return {"moment": None, "usedThisTurn": [], "usedThisGame": [], "noted": None}

    def resolve(self, action: MayhemAction, units: Units, due: MatchDue | None) -> Outcome:
        action.input = ({"stratagem": due.input["stratagem"]} if due else {}) | action.input
        named = NamedStratagem.read({"stratagem": action.input.get("stratagem")}, at="/input", context=action.ruleset)
        stratagem = action.ruleset.get(named.stratagem, Stratagem)
        action.input = action.input | {"stratagem": stratagem.id}
        held = holding.owned(action, action.side, stratagem.id, "/stratagem")
        action.text = f"{action.player} uses {stratagem.name}."
        if due or (due := self.claim(action)):
            return super().resolve(action, units, due)
        self._check_start(action, stratagem)
        if stratagem.phase in clock.ORDER[1:-1] and action.board.mayhem.phase is not Phase.END_OF_TURN:
            asking.go_on_to(action, stratagem.phase)
        situation = holding.situation(action, action.side, stratagem).as_json(defaults=False)
        units.known |= {name: situation[name] for name in _SITUATION if name in situation}
        outcome = super().resolve(action, units, due)
        holding.use(action, held, units, ahead=not _attacks(stratagem))
        return outcome

    def _check_start(self, action: MayhemAction, stratagem: Stratagem) -> None:
        if stratagem.secret:
            message = f"{stratagem.name} goes off by itself, at the start of the turn that was noted for it."
            action.forbid(stratagem.id, "NOT_THE_NOTED_TURN", message, "/stratagem")


class UseStratagem(StratagemPlay[UseStratagemInput, UseStratagemOutcome]):
    operation = use_stratagem
    verb = "Use"
    input = OwnUnit
    on_table = None

    def begins(self, stratagem: Stratagem) -> bool:
        lasts = stratagem.duration is not Duration.ACTION or _withdraws(stratagem)
        return lasts and not stratagem.standing and not _attacks(stratagem)

    def affect(self, action: MayhemAction, units: Units, outcome: UseStratagemOutcome) -> None:
        if units.unit and _withdraws(action.ruleset.get(outcome.stratagem, Stratagem)):
            units.unit.state.deployed = False
            units.unit.state.acted += ("reserves",)


class MoveMarker(StratagemPlay[MoveMarkerInput, MoveMarkerOutcome]):
    operation = move_marker
    verb = "Move the marker of"

    def begins(self, stratagem: Stratagem) -> bool:
        return _drifts(stratagem)

    def apply(self, action: MayhemAction, outcome: MoveMarkerOutcome) -> None:
        action.side.mayhem.held(self.request(action).stratagem).in_force = not outcome.lost


class StratagemAttack(StratagemPlay[StratagemAttackInput, StratagemAttackOutcome]):
    operation = stratagem_attack
    verb = "Attack with"
    input = StruckUnits
    attacked = "targets"
    target_fills = {"targets": ("0/zone", "0/coverSave", "0/modelsCovered")}

    def begins(self, stratagem: Stratagem) -> bool:
        return _attacks(stratagem) and not _drifts(stratagem)

    def _check_start(self, action: MayhemAction, stratagem: Stratagem) -> None:
        super()._check_start(action, stratagem)
        if _drifts(stratagem):
            action.forbid(
                stratagem.id, "MARKER_NOT_MOVED", f"The marker of {stratagem.name} moves first.", "/stratagem"
            )

    def describe_target(self, target: TrackedUnit, units: Units) -> None:
        known, assumed = target.as_target()
        units.known.setdefault("targets", ItemByItem()).append(known | {"troops": target.profile.troops})
        units.assumed.setdefault("targets", ItemByItem()).append(assumed)

    def affect(self, action: MayhemAction, units: Units, outcome: StratagemAttackOutcome) -> None:
        for target, harm in zip(units.targets, outcome.results, strict=False):
            target.suffer(harm)
        action.text = f"{action.text.removesuffix('.')}: {wording.harm(outcome)}."

    def follow_up(self, action: MayhemAction, units: Units, outcome: StratagemAttackOutcome) -> None:
        for index, harm in enumerate(outcome.results):
            struck = units.targets[index] if index < len(units.targets) else None
            owe(action, harm.due, struck, struck)


class PlaceMarkers(MayhemPlay[PlaceMarkersInput, PlaceMarkersOutcome]):
    operation = place_markers

    def check_moment(self, seat: MayhemSeat) -> None:
        check_setting_up(seat)
        clock.check_no_auction(seat)

    def known(self, seat: MayhemSeat) -> JsonObject:
        return {"moment": None}

    def own_offers(self, seat: MayhemSeat) -> Iterator[MatchOffer]:
        if ids := tuple(held.id for held, stratagem in holding.in_force(seat, seat.side) if stratagem.markers):
            yield self.offer(seat, OfferField(pointer="/stratagem", options=ids))

    def apply(self, action: MayhemAction, outcome: PlaceMarkersOutcome) -> None:
        holding.owned(action, action.side, self.request(action).stratagem, "/stratagem")


class AvailableStratagems(Play[AvailableStratagemsInput, AvailableStratagemsOutcome]):
    operation = available_stratagems

    def known(self, seat: MayhemSeat) -> JsonObject:
        situation = holding.situation(seat, seat.side).as_json()
        own = [held.id for held, _ in holding.in_force(seat, seat.side)]
        return {name: value for name, value in situation.items() if name != "unit"} | {"stratagems": own}


def _attacks(stratagem: Stratagem) -> bool:
    return any(effect.attack for effect in stratagem.effects)


def _drifts(stratagem: Stratagem) -> bool:
    return bool(stratagem.markers and stratagem.markers.drift)


def _withdraws(stratagem: Stratagem) -> bool:
    return any(effect.permission is Permission.RETURN_TO_RESERVE for effect in stratagem.effects)


MOVES = (NoteSecret(), PlaceMarkers(), UseStratagem(), MoveMarker(), StratagemAttack(), AvailableStratagems())
