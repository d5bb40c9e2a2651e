"""The moves of every match: entropy, conceding, and what both players have to agree to."""

from collections.abc import Iterator
from typing import Annotated

from pydantic import Field

from umpire.matches import history
from umpire.matches.action import AnyAction
from umpire.matches.board import MatchEnding, MatchResult, MatchScore
from umpire.matches.documents import Entropy, MatchDice, SequenceNumber
from umpire.matches.errors import Conflict
from umpire.matches.move import Move
from umpire.matches.seat import AnySeat
from umpire.matches.state import MatchOffer, MatchProposal, OfferField, ProposalKind
from umpire.wire.documents import JsonObject
from umpire.wire.errors import Malformed
from umpire.wire.model import Model, Name


class EntropyInput(Model):
    """A player's share in the dice."""

    entropy: Entropy
    """Any text, which is mixed into every later die."""


class UndoInput(Model):
    """What to take back."""

    sequence: SequenceNumber | None = None
    """The first event to take back, with all that follow it. Left out, the last action."""
    reason: Annotated[str, Field(max_length=1000)] = ""
    """Why."""


class EndInput(Model):
    """How the match ends."""

    winner: Name | None = None
    """The player who won. Left out, the higher score wins, and with no scores it is a draw."""
    scores: Annotated[tuple[MatchScore, ...], Field(min_length=2, max_length=2)] | None = None
    """Each player's score."""


class ProposalAnswerInput(Model):
    """Which proposal is answered, so that nobody accepts one that they have not seen."""

    proposal: SequenceNumber
    """The sequence of the event that proposed it."""


class Aside(Move):
    """A move about the match, which leaves the game as it is."""

    allowed_while_paused = True
    undoable = False


class AddEntropy(Aside):
    """Mix some text into every later die."""

    name = "add-entropy"
    input = EntropyInput

    def check(self, seat: AnySeat) -> None:
        if seat.header.dice is MatchDice.TABLE:
            raise Conflict("REAL_DICE", "This match is played with real dice, which take no entropy.")

    def play(self, action: AnyAction) -> None:
        action.read(EntropyInput)
        action.text = f"{action.player} adds entropy."


class Concede(Aside):
    """Give the match to the opponent. This ends it and reveals the seed, so it cannot be undone."""

    name = "concede"

    def play(self, action: AnyAction) -> None:
        action.board.result = MatchResult(ending=MatchEnding.CONCEDED, winner=action.other.name)
        action.text = f"{action.player} concedes."


class Propose(Aside):
    kind: ProposalKind

    def carry_out(self, action: AnyAction, details: JsonObject) -> None:
        """Do what was proposed, now that the opponent has accepted."""
        raise NotImplementedError

    def propose(self, action: AnyAction, details: JsonObject, words: str, reason: str = "") -> None:
        action.text = f"{action.player} proposes to {words}." + (f" {reason}" if reason else "")
        action.snapshot.proposal = MatchProposal(
            sequence=action.sequence, player=action.player, kind=self.kind, input=details, text=action.text
        )


class ProposeUndo(Propose):
    """Ask to take back an action and all that followed it. What is played again gets new dice."""

    name = "propose-undo"
    input = UndoInput
    kind = ProposalKind.UNDO

    def check(self, seat: AnySeat) -> None:
        if not history.undoable(seat.snapshot.history):
            raise Conflict("NOTHING_TO_UNDO", "There is no action to take back.")

    def offers(self, seat: AnySeat) -> Iterator[MatchOffer]:
        options = tuple(history.undoable(seat.snapshot.history))
        yield self.offer(seat, OfferField(pointer="/sequence", required=False, options=options))

    def play(self, action: AnyAction) -> None:
        request, options = action.read(UndoInput), history.undoable(action.snapshot.history)
        first = options[0] if request.sequence is None else request.sequence
        if first not in options:
            detail = f"An undo goes back to the start of a recent action: {', '.join(map(str, options))}."
            raise Malformed.at("/input/sequence", "CANNOT_UNDO", detail)
        self.propose(action, {"sequence": first}, f"take back everything from event {first}", request.reason)

    def carry_out(self, action: AnyAction, details: JsonObject) -> None:
        snapshot, first, board = action.snapshot, details["sequence"], action.board.model_dump(mode="json")
        if first not in history.undoable(snapshot.history):
            raise Conflict("CANNOT_UNDO", "That action is now too far back to be undone.")
        snapshot.history = history.take_back(snapshot.history, board, first)
        action.board = action.board.model_validate(board)
        action.text = f"{action.player} agrees: everything from event {first} is taken back."


class ProposeEnd(Propose):
    """Ask to end the match, as when a mission is won on the table."""

    name = "propose-end"
    input = EndInput
    kind = ProposalKind.END
    after_the_end = True

    def expected(self, seat: AnySeat) -> bool:
        return seat.guided and not seat.snapshot.proposal and seat.rules.step(seat).asks_for_result

    def offers(self, seat: AnySeat) -> Iterator[MatchOffer]:
        winner = self.field("/winner", options=seat.header.players)
        if not self.expected(seat):
            yield self.offer(seat, winner)
            return
        fields = (*(self.field(f"/scores/{index}/score", required=True) for index in (0, 1)), winner)
        input = {"scores": [{"player": player} for player in seat.header.players]}
        yield self.expected_offer("Propose the score", *fields, input=input)

    def play(self, action: AnyAction) -> None:
        request = action.read(EndInput)
        winner, details, by = request.winner, request.as_json(defaults=False), ""
        if winner is not None:
            action.header.player(winner, "/input/winner")
        if request.scores:
            names = {action.header.player(each.player, "/input/scores") for each in request.scores}
            if len(names) < len(request.scores):
                raise Malformed.at("/input/scores/1/player", "DUPLICATE_ID", "Give one score for each player.")
            low, high = sorted(request.scores, key=lambda each: each.score)
            winner = winner or (high.player if high.score > low.score else None)
            by = "".join(f", {each.player} {each.score}" for each in request.scores)
        words = f"end the match {f'as a win for {winner}' if winner else 'drawn'}{by}"
        self.propose(action, details | {"winner": winner}, words)

    def carry_out(self, action: AnyAction, details: JsonObject) -> None:
        action.board.result = MatchResult(ending=MatchEnding.AGREED, **details)
        action.text = f"{action.player} agrees, and the match ends."


class Decline(Aside):
    """Turn down the open proposal, or withdraw one's own."""

    name = "decline"
    input = ProposalAnswerInput
    after_the_end = True

    def check(self, seat: AnySeat) -> None:
        self.proposal(seat)

    def proposal(self, seat: AnySeat) -> MatchProposal:
        if seat.snapshot.proposal is None:
            raise Conflict("NO_PROPOSAL", "No proposal is open. One lapses when the game moves on.")
        return seat.snapshot.proposal

    def offers(self, seat: AnySeat) -> Iterator[MatchOffer]:
        proposal = self.proposal(seat)
        own = proposal.player == seat.player
        label = "Withdraw the proposal" if own else self.label
        expected = not own and self.expected(seat)
        yield MatchOffer(operation=self.name, label=label, expected=expected, input={"proposal": proposal.sequence})

    def expected(self, seat: AnySeat) -> bool:
        return not seat.guided

    def close(self, action: AnyAction) -> MatchProposal:
        proposal = self.proposal(action)
        if action.read(ProposalAnswerInput).proposal != proposal.sequence:
            raise Conflict("OTHER_PROPOSAL", f"The open proposal is that of event {proposal.sequence}.")
        action.snapshot.proposal = None
        return proposal

    def play(self, action: AnyAction) -> None:
        proposal = self.close(action)
        verb = "withdraws" if proposal.player == action.player else "declines"
        action.text = f"{action.player} {verb} the proposal of event {proposal.sequence}."


class Accept(Decline):
    """Agree to the opponent's proposal, which then takes effect."""

    name = "accept"

    def expected(self, seat: AnySeat) -> bool:
        return True

    def check(self, seat: AnySeat) -> None:
        if self.proposal(seat).player == seat.player:
            raise Conflict("OWN_PROPOSAL", f"It is for {seat.other.name} to accept this proposal.")

    def play(self, action: AnyAction) -> None:
        proposal = self.close(action)
        proposing = (move for move in action.moves.values() if isinstance(move, Propose))
        next(move for move in proposing if move.kind is proposal.kind).carry_out(action, proposal.input)


MOVES = (Accept(), Decline(), ProposeUndo(), ProposeEnd(), AddEntropy(), Concede())
