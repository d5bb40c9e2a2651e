"""Playing an operation in Mayhem 40k, with the stratagems that each side really has."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import Any

from umpire.engine.documents import Side
from umpire.games.inputs import WithStratagems
from umpire.games.mayhem.match import clock
from umpire.games.mayhem.match.held_stratagems import Stratagems, applies_by_itself, count_use
from umpire.games.mayhem.match.opponent_consent import go_on_to
from umpire.games.mayhem.match.state import MayhemAction, MayhemSeat
from umpire.games.mayhem.units import UnitInPlay
from umpire.games.wh40k.match.participants import Units
from umpire.games.wh40k.match.play import UnitPlay
from umpire.games.wh40k.match.state import remembers
from umpire.games.wh40k.match.tracked_unit import TrackedUnit
from umpire.matches.state import MatchOffer, OfferField
from umpire.rulebook.effects import EffectType, Whose
from umpire.rulebook.stratagems import Phase, Stratagem
from umpire.rulebook.vocabulary import Target
from umpire.wire.documents import JsonObject


class MayhemPlay(UnitPlay):
    attacked: str | None = None
    """For an attack, the input field that has the opponent's units."""
    stratagem_fields: tuple[str, ...] = ()
    """What else is read off the table in a game that has any."""

    def check_unit(self, seat: MayhemSeat, unit: TrackedUnit) -> None:
        self.check_times(unit, "base-game", 1)
        self.check_free(unit)

    def check_free(self, unit: TrackedUnit) -> None:
        state = unit.state
        if state.pinned:
            unit.forbid("going-to-ground", "PINNED", "has gone to ground.")
        if state.locked_with:
            unit.forbid("close-combat", "LOCKED", "is in close combat.")
        if state.broken and remembers(unit.seat):
            unit.forbid("fall-back", "BROKEN", "is falling back.")

    def check_not_after(self, unit: TrackedUnit, rule: str, *others: str) -> None:
        for name in others:
            if name in unit.state.done_this_turn:
                unit.forbid(rule, "ALREADY_ACTED", f"cannot do that after its {name.replace('-', ' ')} in this turn.")

    def extra_fields(self, seat: MayhemSeat) -> list[OfferField]:
        if not any(side.mayhem.stratagems for side in seat.board.sides):
            return super().extra_fields(seat)
        listed = self.field("/stratagems", options=self.usable(seat))
        return [*super().extra_fields(seat), *map(self.field, self.stratagem_fields), listed]

    def units_for_odds(self, action: MayhemAction) -> Units:
        units = super().units_for_odds(action)
        if issubclass(self.operation.input, WithStratagems):
            sent = action.take(WithStratagems)
            own = dict.fromkeys((*Stratagems(action, action.side).standing(), *sent.stratagems))
            theirs = dict.fromkeys((*Stratagems(action, action.other).standing(), *sent.opponent_stratagems))
            units.known = {"stratagems": list(own), "opponentStratagems": list(theirs)} | units.known
        return units

    def usable(self, seat: MayhemSeat) -> tuple[str, ...]:
        """The stratagems that the seat could list."""
        own = Stratagems(seat, seat.side)
        bearing = (held for held, stratagem in own.in_force() if self._may_bear(seat, stratagem))
        return tuple(held.id for held in bearing if not own.objections_to(held))

    def offer(self, seat: MayhemSeat, *narrowed: OfferField, without: Collection[str] = ()) -> MatchOffer:
        listed = self.field("/stratagems", options=self.usable(seat))
        return super().offer(seat, *narrowed, listed, without=[*without, "opponentStratagems"])

    def resolve(self, action: MayhemAction, units: Units) -> Any:
        if not issubclass(self.operation.input, WithStratagems):
            return super().resolve(action, units)
        sent = action.take(WithStratagems)
        own, theirs = Stratagems(action, action.side), Stratagems(action, action.other)
        standing = own.standing()
        chosen = [id for id in dict.fromkeys(sent.stratagems) if id not in (*standing, action.input.get("stratagem"))]
        for id in chosen:
            own.check_usable(id, units, f"/stratagems/{sent.stratagems.index(id)}")
        for index, id in enumerate(sent.opponent_stratagems):
            theirs.owned(id, f"/opponentStratagems/{index}")
        units.known |= {"stratagems": standing + chosen, "opponentStratagems": theirs.standing()}
        answered = list(self._reactions(action, units))
        units.known["opponentStratagems"] = units.known["opponentStratagems"] + answered
        outcome = super().resolve(action, units)
        for side, ids in ((action.side, chosen), (action.other, answered)):
            for id in ids:
                if action.applied(action.ruleset.records[id]):
                    count_use(action, side.mayhem.held(id), units)
        return outcome

    def _reactions(self, action: MayhemAction, units: Units) -> Iterator[str]:
        """The stratagems with which the opponent answers an attack. They are asked before any die is rolled."""
        theirs = Stratagems(action, action.other)
        out_of_turn = ((held, each) for held, each in theirs.in_force() if each.turn is not Whose.OWNER)
        candidates = [(held, each) for held, each in out_of_turn if self._may_bear(action, each)]
        if not self.attacked or not candidates:
            return
        input = action.filled(self.known(action) | units.known, units.assumed)
        action.check_legal(self.operation, input)
        attacked = getattr(self.operation.input.read(input, context=action.ruleset), self.attacked)
        victims = [
            UnitInPlay(zone=each.zone, marker_distance=getattr(each, "marker_distance", None))
            for each in (attacked if isinstance(attacked, tuple) else [attacked])
            if getattr(each, "side", None) is not Side.ACTING
        ]
        for held, stratagem in candidates:
            if any(not theirs.objections_to(held, units, unit) for unit in victims):
                question = f"Does {stratagem.name} protect the unit that {action.player} attacks?"
                if action.ask_opponent(stratagem, held.id, question):
                    yield held.id

    def _may_bear(self, seat: MayhemSeat, stratagem: Stratagem) -> bool:
        """Whether a stratagem that has to be claimed could help its owner's unit in this operation."""
        reads: set[Target | EffectType | None] = set(self.operation.reads)
        if self.name == "stratagem-attack":
            reads |= set(seat.referee.operation("shooting").reads)
        return not applies_by_itself(stratagem) and any(
            effect.units is not Whose.OPPONENT
            and (effect.target in reads or (effect.type is EffectType.GRANT and self.attacked))
            for effect in stratagem.effects
        )


class InPhase(MayhemPlay):
    """A move that a player makes in one phase of their own turn."""

    phase = Phase.MOVEMENT
    needs_turn = False
    """True if the operation's input has a `turn`, for the match to fill in."""

    def check(self, seat: MayhemSeat) -> None:
        clock.check_phase(seat, self.phase)

    def play(self, action: MayhemAction) -> None:
        if not action.due:
            go_on_to(action, self.phase)
        super().play(action)

    def expected(self, seat: MayhemSeat) -> bool:
        return seat.board.mayhem.phase is self.phase

    def usable(self, seat: MayhemSeat) -> tuple[str, ...]:
        if seat.side.mayhem.stratagems and seat.board.mayhem.phase is not self.phase:
            seat = replace(seat, board=seat.board.model_copy(deep=True))
            clock.go_to(seat, self.phase)
        return super().usable(seat)

    def known(self, seat: MayhemSeat) -> JsonObject:
        return {"turn": max(seat.board.turn, 1)} if self.needs_turn else {}

    def offers(self, seat: MayhemSeat) -> Iterator[MatchOffer]:
        if seat.board.active_player or seat.board.turn:
            yield from super().offers(seat)

    def apply(self, action: MayhemAction, outcome: Any) -> None:
        action.board.mayhem.phase_begun = True
