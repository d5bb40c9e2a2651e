"""The moves that are a stratagem's own: noting its secret, placing and moving its markers, and using it."""

from collections.abc import Iterator
from typing import Any

from umpire.engine.naming import StratagemId
from umpire.games.mayhem.markers import PlaceMarkersOutcome, place_markers
from umpire.games.mayhem.match import clock, steps
from umpire.games.mayhem.match.held_stratagems import Stratagems, asks_for, attack_of, count_use, drifts
from umpire.games.mayhem.match.opponent_consent import go_on_to
from umpire.games.mayhem.match.play import MayhemPlay
from umpire.games.mayhem.match.state import MatchSecret, MayhemAction, MayhemSeat
from umpire.games.mayhem.moving_markers import MoveMarkerOutcome, move_marker
from umpire.games.mayhem.stratagem_attack import StratagemAttackOutcome, stratagem_attack
from umpire.games.mayhem.stratagem_limits import SecretNote
from umpire.games.mayhem.using_stratagems import UseStratagemOutcome, available_stratagems, use_stratagem
from umpire.games.wh40k.match import wording
from umpire.games.wh40k.match.automatic_hits import HitsOnSeveral
from umpire.games.wh40k.match.firing import can_be_shot
from umpire.games.wh40k.match.lookup import ids, units_on_table
from umpire.games.wh40k.match.participants import NAMING, OwnUnit, StruckUnits, Units
from umpire.games.wh40k.match.play import UnitPlay
from umpire.games.wh40k.match.state import remembers
from umpire.games.wh40k.match.tracked_unit import TrackedUnit
from umpire.matches import dues
from umpire.matches.board import MatchDue
from umpire.matches.move import Move, Play
from umpire.matches.state import MatchOffer, OfferField
from umpire.rulebook.effects import Whose
from umpire.rulebook.stratagems import Duration, Phase, Stratagem
from umpire.rulebook.vocabulary import Fact, Permission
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
    in_steps = (steps.STRATAGEMS,)

    def check(self, seat: MayhemSeat) -> None:
        clock.check_setting_up(seat)
        clock.check_no_auction(seat)

    def offers(self, seat: MayhemSeat) -> Iterator[MatchOffer]:
        for stratagem in Stratagems(seat, seat.side).unnoted():
            pieces = _pieces(seat) if seat.guided else None
            offer = self.offer(seat, self.choice("/terrain", pieces), without=["stratagem"])
            label, input = f"Note the secret of {stratagem.name}", {"stratagem": stratagem.id}
            yield offer.model_copy(update={"label": label, "input": input, "expected": True})

    def play(self, action: MayhemAction) -> None:
        note = action.read(NoteSecretInput)
        Stratagems(action, action.side).owned(note.stratagem, "/stratagem")
        stratagem = action.ruleset.get(note.stratagem, Stratagem)
        if stratagem not in Stratagems(action, action.side).unnoted():
            message = f"{stratagem.name} has no secret left to note."
            action.forbid(stratagem.id, "NOTHING_TO_NOTE", message, "/stratagem")
        secret = MatchSecret(stratagem=stratagem.id, sequence=action.sequence, terrain=note.terrain, turn=note.turn)
        action.side.mayhem.secrets += (secret,)
        action.secret = {"terrain": note.terrain, "turn": note.turn}
        action.text = f"{action.player} notes the secret of {stratagem.name}."


def _pieces(seat: MayhemSeat) -> tuple[str, ...]:
    """A name for each piece of terrain that was rolled for. Any other name will do as well."""
    sections = enumerate(seat.board.mayhem.terrain or (), 1)
    return tuple(f"Section {section}, piece {piece + 1}" for section, pieces in sections for piece in range(pieces))


class PlaceMarkers(MayhemPlay):
    operation = place_markers
    in_steps = (steps.STRATAGEMS,)

    def check(self, seat: MayhemSeat) -> None:
        clock.check_setting_up(seat)
        clock.check_no_auction(seat)

    def known(self, seat: MayhemSeat) -> JsonObject:
        return {"moment": None}

    def offers(self, seat: MayhemSeat) -> Iterator[MatchOffer]:
        own = Stratagems(seat, seat.side)
        if seat.guided:
            for stratagem in own.unplaced():
                count = stratagem.markers.count if stratagem.markers else 0
                input = {"stratagem": stratagem.id, "markers": [{} for _ in range(count)]}
                yield self.expected_offer(f"Place the markers of {stratagem.name}", self.field("/markers"), input=input)
        elif with_markers := tuple(held.id for held, stratagem in own.in_force() if stratagem.markers):
            yield self.offer(seat, OfferField(pointer="/stratagem", options=with_markers))

    def apply(self, action: MayhemAction, outcome: PlaceMarkersOutcome) -> None:
        held = Stratagems(action, action.side).owned(action.input_of(place_markers).stratagem, "/stratagem")
        if remembers(action):
            held.placed = True
            markers = wording.plural(outcome.placed, "marker")
            action.text = f"{action.player} places {markers} for {action.ruleset.records[held.id].name}."


class StratagemPlay(MayhemPlay):
    """One use of a stratagem can take several of these in a row. The first counts the use, and the rest fall due."""

    verb = ""
    stale_fields = (*UnitPlay.stale_fields, "unit")

    def begins(self, stratagem: Stratagem) -> bool:
        """Whether a use of the stratagem starts with this move."""
        raise NotImplementedError

    def check(self, seat: MayhemSeat) -> None:
        clock.check_no_auction(seat)

    def offers(self, seat: MayhemSeat) -> Iterator[MatchOffer]:
        for held, stratagem in Stratagems(seat, seat.side).in_force():
            if seat.board.active_player and self.begins(stratagem) and not stratagem.secret:
                afresh = held.model_copy(update={"holds": False})
                if not Stratagems(seat, seat.side).objections_to(afresh):
                    yield from self._offers_of(seat, stratagem)

    def _offers_of(self, seat: MayhemSeat, stratagem: Stratagem) -> Iterator[MatchOffer]:
        label, input = f"{self.verb} {stratagem.name}", {"stratagem": stratagem.id}
        if not _knows_the_armies(seat):
            offer = self.offer_with_units(seat) or self.offer(seat, without=NAMING)
            fields = tuple(field for field in offer.fields if field.pointer != "/stratagem")
            yield offer.model_copy(update={"label": label, "input": input, "fields": fields})
        elif not asks_for(stratagem, Fact.DESTROYED_VEHICLE):
            yield from self.uses(seat, stratagem, MatchOffer(operation=self.name, label=label, input=input))

    def due_offers(self, seat: MayhemSeat, due: MatchDue) -> Iterator[MatchOffer]:
        if not _knows_the_armies(seat):
            yield from super().due_offers(seat, due)
            return
        stratagem = seat.ruleset.get(due.input["stratagem"], Stratagem)
        offer = self.expected_offer(f"{self.verb} {stratagem.name}", input=due.input)
        yield from self.uses(seat, stratagem, offer)

    def uses(self, seat: MayhemSeat, stratagem: Stratagem, offer: MatchOffer) -> Iterator[MatchOffer]:
        """The offer, with the registered units that the stratagem could act on."""
        yield offer

    def known(self, seat: MayhemSeat) -> JsonObject:
        return {"moment": None, "usedThisTurn": [], "usedThisGame": [], "noted": None}

    def resolve(self, action: MayhemAction, units: Units) -> Any:
        action.input = ({"stratagem": action.due.input["stratagem"]} if action.due else {}) | action.input
        named = NamedStratagem.read({"stratagem": action.input.get("stratagem")}, at="/input", context=action.ruleset)
        stratagem = action.ruleset.get(named.stratagem, Stratagem)
        action.input = action.input | {"stratagem": stratagem.id}
        held = Stratagems(action, action.side).owned(stratagem.id, "/stratagem")
        action.text = f"{action.player} uses {stratagem.name}."
        self.prepare(action, units, stratagem)
        starts = not (action.due or dues.claim(action, self))
        if starts:
            self._check_start(action, stratagem)
            if stratagem.phase in clock.ORDER[1:-1] and action.board.mayhem.phase is not Phase.END_OF_TURN:
                go_on_to(action, stratagem.phase)
            situation = Stratagems(action, action.side).situation(stratagem).as_json(defaults=False)
            units.known |= {name: situation[name] for name in _SITUATION if name in situation}
        outcome = super().resolve(action, units)
        if starts or (remembers(action) and not held.spent):
            count_use(action, held, units, ahead=not attack_of(stratagem))
        return outcome

    def prepare(self, action: MayhemAction, units: Units, stratagem: Stratagem) -> None:
        """Check and complete the named units, now that the stratagem is known."""

    def _check_start(self, action: MayhemAction, stratagem: Stratagem) -> None:
        if _knows_the_armies(action) and asks_for(stratagem, Fact.DESTROYED_VEHICLE):
            action.forbid(stratagem.id, "NOT_DUE", "No monster has just destroyed a vehicle.", "/stratagem")
        if stratagem.secret:
            message = f"{stratagem.name} goes off by itself, at the start of the turn that was noted for it."
            action.forbid(stratagem.id, "NOT_THE_NOTED_TURN", message, "/stratagem")


class UseStratagem(StratagemPlay):
    operation = use_stratagem
    verb = "Use"
    input = OwnUnit
    on_table = None
    in_steps = steps.ANY_PHASE

    def begins(self, stratagem: Stratagem) -> bool:
        lasts = stratagem.duration is not Duration.ACTION or _withdraws(stratagem)
        return lasts and not stratagem.standing and not attack_of(stratagem)

    def uses(self, seat: MayhemSeat, stratagem: Stratagem, offer: MatchOffer) -> Iterator[MatchOffer]:
        if units := _usable_on(seat, stratagem):
            needed = _withdraws(stratagem) or stratagem.duration is Duration.GAME
            yield offer.model_copy(update={"fields": (self.field("/unitId", required=needed, options=units),)})

    def prepare(self, action: MayhemAction, units: Units, stratagem: Stratagem) -> None:
        if (unit := units.remembered) and unit.id not in _usable_on(action, stratagem):
            message = f"{stratagem.name} cannot be used on {unit.name}."
            action.forbid(stratagem.id, "CONDITION_NOT_MET", message, "/unitId")

    def affect(self, action: MayhemAction, units: Units, outcome: UseStratagemOutcome) -> None:
        if units.unit and _withdraws(action.ruleset.get(outcome.stratagem, Stratagem)):
            for state in units.unit.everyone_with_it:
                state.deployed = False
                state.done_this_phase += ("reserves",)


def _usable_on(seat: MayhemSeat, stratagem: Stratagem) -> tuple[str, ...]:
    states = (unit.state for unit in Stratagems(seat, seat.side).eligible_units(stratagem))
    if _withdraws(stratagem):
        states = (each for each in states if each.deployed and not (each.attached_to or each.locked_with))
    return tuple(each.id for each in states)


class MoveMarker(StratagemPlay):
    operation = move_marker
    verb = "Move the marker of"

    def begins(self, stratagem: Stratagem) -> bool:
        return drifts(stratagem)

    def apply(self, action: MayhemAction, outcome: MoveMarkerOutcome) -> None:
        action.side.mayhem.held(action.input_of(move_marker).stratagem).in_force = not outcome.lost


class StratagemAttack(StratagemPlay, HitsOnSeveral):
    operation = stratagem_attack
    verb = "Attack with"
    input = StruckUnits
    attacked = "targets"
    target_fills = {"targets": ("0/zone", "0/coverSave", "0/modelsCovered")}
    in_steps = steps.ANY_PHASE

    def begins(self, stratagem: Stratagem) -> bool:
        return bool(attack_of(stratagem)) and not drifts(stratagem)

    def _check_start(self, action: MayhemAction, stratagem: Stratagem) -> None:
        super()._check_start(action, stratagem)
        if drifts(stratagem):
            message = f"The marker of {stratagem.name} moves first."
            action.forbid(stratagem.id, "MARKER_NOT_MOVED", message, "/stratagem")

    def is_binding(self, seat: MayhemSeat, input: JsonObject) -> bool:
        return seat.guided

    def uses(self, seat: MayhemSeat, stratagem: Stratagem, offer: MatchOffer) -> Iterator[MatchOffer]:
        effect, more = attack_of(stratagem), self.field("/targets")
        if not (effect and effect.attack) or "targetUnitIds" in offer.input:
            yield offer.model_copy(update={"fields": (more,)})
            return
        by_a_unit = effect.units is Whose.OWNER  # Then the conditions are for the unit that attacks.
        eligible = Stratagems(seat, seat.other).eligible_units
        enemies = ids(filter(can_be_shot, units_on_table(seat, seat.other) if by_a_unit else eligible(stratagem)))
        own = ids(filter(can_be_shot, Stratagems(seat, seat.side).eligible_units(stratagem)))
        friends = (self.field("/ownUnitIds", options=own),) * bool(own and effect.units is Whose.BOTH)
        if enemies:
            struck = self.choice("/targetUnitIds", enemies)
            yield offer.model_copy(update={"fields": (struck, *friends, more)})
        if effect.attack.blast or effect.units is Whose.BOTH or (offer.expected and not enemies):
            nobody = {"label": f"{offer.label}: no enemy is struck", "input": offer.input | {"targetUnitIds": []}}
            yield offer.model_copy(update=nobody | {"fields": (*friends, more)})

    def describe_target(self, target: TrackedUnit, units: Units) -> None:
        super().describe_target(target, units)
        units.known["targets"][-1]["troops"] = target.profile.troops

    def prepare(self, action: MayhemAction, units: Units, stratagem: Stratagem) -> None:
        for index, target in enumerate(units.targets if remembers(action) else ()):
            if asks_for(stratagem, Fact.FROM_RESERVE):
                units.known["targets"][index]["fromReserve"] = "reserves" in target.state.done_this_turn
            if asks_for(stratagem, Fact.IN_OWNERS_ZONE):  # To name it is to say that it stands there.
                units.assumed["targets"][index]["zone"] = "OWN" if target.side is action.side else "ENEMY"

    def affect(self, action: MayhemAction, units: Units, outcome: StratagemAttackOutcome) -> None:
        super().affect(action, units, outcome)
        names = ", ".join(each.name for each in units.targets) if remembers(action) else ""
        action.text = f"{action.text.removesuffix('.')}{names and f' on {names}'}: {wording.harm(outcome)}."


class AvailableStratagems(Play):
    operation = available_stratagems
    in_any_step = True

    def known(self, seat: MayhemSeat) -> JsonObject:
        situation = Stratagems(seat, seat.side).situation().as_json()
        own = [held.id for held, _ in Stratagems(seat, seat.side).in_force()]
        return {name: value for name, value in situation.items() if name != "unit"} | {"stratagems": own}


def _knows_the_armies(seat: MayhemSeat) -> bool:
    return remembers(seat) and all(side.units for side in seat.board.sides)


def _withdraws(stratagem: Stratagem) -> bool:
    return any(effect.permission is Permission.RETURN_TO_RESERVE for effect in stratagem.effects)
