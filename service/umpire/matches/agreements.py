"""The moves that stand beside any game: a plain roll, entropy, conceding, and what both players have to agree to."""

from collections.abc import Iterator
from typing import Annotated, ClassVar

from pydantic import Field

from umpire.matches import corrections, history
from umpire.matches.action import Action, Scene
from umpire.matches.board import MatchEnding, MatchResult
from umpire.matches.corrections import CorrectionInput
from umpire.matches.documents import Entropy, MatchDice, SequenceNumber
from umpire.matches.errors import Conflict
from umpire.matches.move import Move
from umpire.matches.state import MatchOffer, MatchProposal, OfferField, ProposalKind
from umpire.rulebook.rules import Chart
from umpire.wire.documents import JsonObject
from umpire.wire.errors import Malformed
from umpire.wire.model import Model, Name


class NoInput(Model):
    """The input of a move that needs none."""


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
    """The player who won. Left out, it is a draw."""


class ProposalAnswerInput(Model):
    """Which proposal is answered, so that nobody accepts one that they have not seen."""

    proposal: SequenceNumber
    """The sequence of the event that proposed it."""


class Roll(Move):
    name = "roll"
    beside_the_game = True

    def offers(self, scene: Scene) -> Iterator[MatchOffer]:
        yield MatchOffer(operation=self.name, label=self.label, fields=(OfferField(pointer="/expression"),))
        tables = OfferField(pointer="/table", options=tuple(each.id for each in scene.ruleset.all(Chart) if each.roll))
        yield MatchOffer(operation=self.name, label="Roll on a table", fields=(tables,))

    def play(self, action: Action) -> None:
        action.text = f"{action.player} rolls {action.resolve({})['total']}."


class Aside(Move):
    """A move about the match, which leaves the game as it is."""

    beside_the_game = True
    undoable = False


class AddEntropy(Aside):
    """Mix some text into every later die."""

    name = "add-entropy"
    input = EntropyInput

    def check(self, scene: Scene) -> None:
        if scene.fold.header.dice is MatchDice.TABLE:
            raise Conflict("REAL_DICE", "This match is played with real dice, which take no entropy.")

    def play(self, action: Action) -> None:
        action.read(EntropyInput)
        action.text = f"{action.player} adds entropy."


class Concede(Aside):
    """Give the match to the opponent. This ends it and reveals the seed, so it cannot be undone."""

    name = "concede"
    input = NoInput

    def play(self, action: Action) -> None:
        action.read(NoInput)
        action.board.result = MatchResult(ending=MatchEnding.CONCEDED, winner=action.other.name)
        action.text = f"{action.player} concedes."


class Propose(Aside):
    kind: ClassVar[ProposalKind]

    def propose(self, action: Action, details: JsonObject, words: str, reason: str = "") -> None:
        action.text = f"{action.player} proposes to {words}." + (f" {reason}" if reason else "")
        action.fold.proposal = MatchProposal(
            sequence=action.sequence, player=action.player, kind=self.kind, input=details, text=action.text
        )


class ProposeUndo(Propose):
    """Ask to take back an action and all that followed it. What is played again gets new dice."""

    name = "propose-undo"
    input = UndoInput
    kind = ProposalKind.UNDO

    def check(self, scene: Scene) -> None:
        if not history.undoable(scene.fold):
            raise Conflict("NOTHING_TO_UNDO", "There is no action to take back.")

    def offers(self, scene: Scene) -> Iterator[MatchOffer]:
        options = tuple(history.undoable(scene.fold))
        yield self.offer(scene, OfferField(pointer="/sequence", required=False, options=options))

    def play(self, action: Action) -> None:
        request, options = action.read(UndoInput), history.undoable(action.fold)
        first = options[0] if request.sequence is None else request.sequence
        if first not in options:
            detail = f"An undo goes back to the start of a recent action: {', '.join(map(str, options))}."
            raise Malformed.at("/input/sequence", "CANNOT_UNDO", detail)
        self.propose(action, {"sequence": first}, f"take back everything from event {first}", request.reason)


class ProposeCorrection(Propose):
    """Ask to set a part of the state to what it is on the table."""

    name = "propose-correction"
    input = CorrectionInput
    kind = ProposalKind.CORRECTION

    def check(self, scene: Scene) -> None:
        if any(pause.operation != Roll.name for pause in scene.board.paused):
            raise Conflict("ACTION_PAUSED", "Finish or undo the paused action before a correction.")

    def offers(self, scene: Scene) -> Iterator[MatchOffer]:
        players = scene.fold.header.players
        units = tuple(dict.fromkeys(unit.id for side in scene.board.sides for unit in side.units))
        narrowed = {"/player": players, "/activePlayer": players, "/unitId": units}
        fields = (OfferField(pointer=pointer, required=False, options=each) for pointer, each in narrowed.items())
        yield self.offer(scene, *fields, without=corrections.out_of_place(scene.board))

    def play(self, action: Action) -> None:
        request = action.read(CorrectionInput)
        request = request.model_copy(update={"player": request.player or action.player})
        words = corrections.correct(action.board.model_copy(deep=True), request)
        self.propose(action, request.as_json(defaults=False), words, request.reason)


class ProposeEnd(Propose):
    """Ask to end the match, as when a mission is won on the table."""

    name = "propose-end"
    input = EndInput
    kind = ProposalKind.END

    def offers(self, scene: Scene) -> Iterator[MatchOffer]:
        yield self.offer(scene, OfferField(pointer="/winner", required=False, options=scene.fold.header.players))

    def play(self, action: Action) -> None:
        winner = action.read(EndInput).winner
        if winner is not None:
            corrections.side_named(action.board, winner, "/input/winner")
        self.propose(action, {"winner": winner}, "end the match " + (f"as a win for {winner}" if winner else "drawn"))


class Decline(Aside):
    """Turn down the open proposal, or withdraw one's own."""

    name = "decline"
    input = ProposalAnswerInput

    def check(self, scene: Scene) -> None:
        self.proposal(scene)

    def proposal(self, scene: Scene) -> MatchProposal:
        if scene.fold.proposal is None:
            raise Conflict("NO_PROPOSAL", "No proposal is open. One lapses when the game moves on.")
        return scene.fold.proposal

    def offers(self, scene: Scene) -> Iterator[MatchOffer]:
        proposal = self.proposal(scene)
        own = proposal.player == scene.player
        label = "Withdraw the proposal" if own else self.label
        yield MatchOffer(operation=self.name, label=label, expected=not own, input={"proposal": proposal.sequence})

    def close(self, action: Action) -> MatchProposal:
        proposal = self.proposal(action)
        if action.read(ProposalAnswerInput).proposal != proposal.sequence:
            raise Conflict("OTHER_PROPOSAL", f"The open proposal is that of event {proposal.sequence}.")
        action.fold.proposal = None
        return proposal

    def play(self, action: Action) -> None:
        proposal = self.close(action)
        verb = "withdraws" if proposal.player == action.player else "declines"
        action.text = f"{action.player} {verb} the proposal of event {proposal.sequence}."


class Accept(Decline):
    """Agree to the opponent's proposal, which then takes effect."""

    name = "accept"

    def check(self, scene: Scene) -> None:
        if self.proposal(scene).player == scene.player:
            raise Conflict("OWN_PROPOSAL", f"It is for {scene.other.name} to accept this proposal.")

    def play(self, action: Action) -> None:
        proposal = self.close(action)
        if proposal.kind is ProposalKind.UNDO:
            if proposal.input["sequence"] not in history.undoable(action.fold):
                raise Conflict("CANNOT_UNDO", "That action is now too far back to be undone.")
            history.take_back(action.fold, proposal.input["sequence"])
            action.text = f"{action.player} agrees: everything from event {proposal.input['sequence']} is taken back."
        elif proposal.kind is ProposalKind.CORRECTION:
            before = action.board.model_dump(mode="json")
            words = corrections.correct(action.board, CorrectionInput.read(proposal.input))
            history.remember(action.fold, before, action.sequence, action.sequence)
            action.text = f"{action.player} agrees to {words}."
        else:
            action.board.result = MatchResult(ending=MatchEnding.AGREED, winner=proposal.input["winner"])
            action.text = f"{action.player} agrees, and the match ends."


MOVES = (Accept(), Decline(), Roll(), ProposeUndo(), ProposeCorrection(), ProposeEnd(), AddEntropy(), Concede())
