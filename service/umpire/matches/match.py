"""One match: all that a host, a verifier or a test does with it. It has no clock and no I/O."""

from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, Self

from umpire.dice.sources import TableDice
from umpire.engine.referee import Referee
from umpire.engine.verifying import stamped_ruleset
from umpire.matches import guide, log, rules
from umpire.matches.action import Action
from umpire.matches.board import Board
from umpire.matches.documents import ActionRequest, MatchHeader
from umpire.matches.errors import Conflict
from umpire.matches.seat import AnySeat, Forbidden, Seat, strictness
from umpire.matches.snapshot import Snapshot
from umpire.matches.state import MatchStatus, MatchView
from umpire.rulebook.ruleset import Ruleset
from umpire.wire.documents import JsonObject, digest
from umpire.wire.errors import Malformed, NotFound


@dataclass
class Match:
    referee: Referee
    snapshot: Snapshot

    @classmethod
    def begin(cls, referee: Referee, ruleset: Ruleset, header: MatchHeader) -> Self:
        game = referee.game(ruleset)
        if header.guided and not game.match_rules.can_guide(ruleset):
            detail = f"A match of {ruleset.pinned} cannot be guided. Use the newest version of a game."
            raise Malformed.at("/guided", "NOT_GUIDED", detail)
        board = log.stored(game.match_rules.set_up(ruleset, header.players))
        return cls(referee, Snapshot(header=header, game=game.name, digest=digest(header.as_json()), board=board))

    @property
    def ruleset(self) -> Ruleset:
        try:
            return stamped_ruleset(self.referee.library, self.snapshot.header.ruleset.as_json())
        except Malformed as error:
            raise Conflict(error.code, error.errors[0].detail) from None

    def play(self, seed: str, player: str, operation: str, request: ActionRequest) -> JsonObject:
        """Answer with an ActionAnswer. Only if that has a `sequence` is there a new `snapshot`."""
        seat = self._seat(self._board(), player)
        answer = log.append(seat, seed, operation, request)
        if answer["sequence"]:
            self.snapshot = seat.snapshot
        return answer

    def odds(self, player: str, operation: str, input: JsonObject) -> JsonObject:
        """The Odds of an action from the state as it is."""
        seat = self._seat(self._board(), player)
        move = log.move_named(seat, operation)
        if move.operation is None:
            raise NotFound("NO_ODDS", f"{operation} rolls no dice, so it has no odds.")
        try:
            whole = move.odds_input(Action(**vars(seat), input=input, new_dice=partial(TableDice, ())))
        except Forbidden as forbidden:
            raise Malformed.at(f"/input{forbidden.path}", forbidden.code, forbidden.message) from None
        return self.referee.odds(move.operation.name, {"ruleset": seat.ruleset.pinned, "input": whole})

    def shown_event(self, event: JsonObject, viewer: str | None) -> JsonObject:
        """An event as a player, or with None a spectator, may see it."""
        hidden = event["secret"] and event["player"] != viewer and not self.snapshot.result
        return event | {"secret": None} if hidden and not self._board().revealed(event["sequence"]) else event

    def state(self, seed: str, viewer: str | None) -> JsonObject:
        """The MatchState as a player, or with None a spectator, may see it."""
        snapshot, header, board = self.snapshot, self.snapshot.header, self._board()
        status = MatchStatus.FINISHED if board.result else MatchStatus.IN_PROGRESS
        view = MatchView(
            id=header.id,
            ruleset=header.ruleset,
            points=header.points,
            dice=header.dice,
            strictness=strictness(header, board),
            status=status if snapshot.joined else MatchStatus.AWAITING_OPPONENT,
            seat=viewer,
            sequence=snapshot.sequence,
            digest=snapshot.digest,
            seed_commitment=header.seed_commitment,
            seed=seed if board.result else None,
            summary="The rules of this match are not loaded on this server.",
            proposal=snapshot.proposal,
            offers=(),
        )
        if not board.result:
            board.hide_secrets(viewer)
        state = board.model_dump(mode="json")
        with suppress(Conflict):
            seat = self._seat(board, viewer or header.players[0])
            playing = snapshot.joined and not board.result
            now = seat.rules.step(seat) if playing and seat.guided else None
            view.step = guide.shown(seat, now) if now else None
            view.summary = rules.summary(seat, view.step)
            view.offers = tuple(rules.offers(seat, now.step if now else None)) if viewer else ()
            view.reminders = tuple(seat.rules.reminders(seat)) if viewer and playing else ()
            seat.rules.show(seat, state)
        for holder in (state, *state["sides"]):
            holder |= {game.name: None for game in self.referee.games if game.ruleset and game.name not in holder}
        return state | view.model_dump(mode="json")

    @property
    def _rules(self) -> rules.MatchRules:
        found: rules.MatchRules = self.referee.game_named(self.snapshot.game).match_rules
        return found

    def _board(self) -> Board[Any]:
        return self._rules.board.model_validate(self.snapshot.board)

    def _seat(self, board: Board[Any], player: str) -> AnySeat:
        ruleset = self.ruleset
        moves = rules.moves_of(self.referee, ruleset)
        return Seat(self.referee, ruleset, self._rules, moves, self.snapshot.model_copy(), board, player)
