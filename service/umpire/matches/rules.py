"""Which game a ruleset is, and so which moves its matches have."""

from collections.abc import Iterator
from functools import cache

from umpire.engine.referee import Referee
from umpire.matches import agreements
from umpire.matches.action import Scene
from umpire.matches.board import MatchPause
from umpire.matches.coc import ChainOfCommand
from umpire.matches.mayhem import Mayhem
from umpire.matches.move import Game, Move
from umpire.matches.state import MatchOffer, OfferField
from umpire.rulebook.ruleset import Ruleset
from umpire.wire.errors import NotFound, did_you_mean, quoted

_GAMES = {"mayhem-40k": Mayhem(), "coc-40k": ChainOfCommand()}


def game_of(ruleset: Ruleset) -> Game:
    return next((game for id, game in _GAMES.items() if id in ruleset.lineage), Game())


@cache
def moves_of(referee: Referee, ruleset: Ruleset) -> dict[str, Move]:
    """The game's own moves, the ruleset's other operations, and the moves of every match."""
    game = game_of(ruleset)
    offered = [operation.name for operation in referee.offered(ruleset)]
    taken = {move.name for move in (*game.moves, *agreements.MOVES)}
    moves = (*game.moves, *(game.other_move(name) for name in offered if name not in taken), *agreements.MOVES)
    return {move.name: move for move in moves if move.played in offered or move.played not in referee.operations}


def move_named(scene: Scene, name: str) -> Move:
    moves = moves_of(scene.referee, scene.ruleset)
    if name not in moves:
        detail = f"A match of {scene.ruleset.id} has no operation {quoted(name)}.{did_you_mean(name, moves)}"
        raise NotFound("UNKNOWN_OPERATION", detail)
    return moves[name]


def pause_in_the_way(scene: Scene, move: Move) -> MatchPause | None:
    """The paused action that has to be finished before this move can be made."""
    for pause in scene.board.paused:
        if pause.operation == agreements.Roll.name:
            if move.name == pause.operation and pause.player == scene.player:
                return pause
        elif not move.beside_the_game:
            return pause
    return None


def answers(scene: Scene, move: Move, pause: MatchPause) -> bool:
    """Whether this seat can go on with a paused action by this move."""
    return pause.operation == move.name and (pause.pending.field is None or pause.waiting_for == scene.player)


def offers(scene: Scene) -> Iterator[MatchOffer]:
    """What a seat may do now."""
    if scene.board.result or not scene.fold.joined:
        return
    for move in moves_of(scene.referee, scene.ruleset).values():
        if pause := pause_in_the_way(scene, move):
            if answers(scene, move, pause):
                yield _answer(pause)
        elif scene.allows(move.check):
            yield from move.offers(scene)


def _answer(pause: MatchPause) -> MatchOffer:
    pending = pause.pending
    fields = (OfferField(pointer=f"/{pending.field}", options=pending.options),) if pending.field else ()
    return MatchOffer(operation=pause.operation, label=pending.purpose, expected=True, fields=fields)


def summary(scene: Scene) -> str:
    """Where the match stands, in the same words for every seat."""
    if not scene.fold.joined:
        return f"Waiting for {scene.fold.header.players[1]} to join."
    if result := scene.board.result:
        return f"The match is over{f': {result.winner} won' if result.winner else ''} ({result.ending.words})."
    waits = "".join(f" Waiting for {pause.waiting_for}." for pause in scene.board.paused[:1])
    return game_of(scene.ruleset).summary(scene) + waits
