"""A match as it stands, from one player's seat."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, NoReturn, Self, TypeVar

from umpire.dice.sources import TableDice
from umpire.engine.documents import Side
from umpire.engine.operation import Input, Operation, Outcome
from umpire.engine.referee import Referee
from umpire.engine.stops import Stop
from umpire.engine.table import Table
from umpire.matches.board import Board, PlayerSide, Strictness
from umpire.matches.documents import MatchHeader
from umpire.matches.errors import Conflict
from umpire.matches.snapshot import Snapshot
from umpire.rulebook.record import Record
from umpire.rulebook.ruleset import Ruleset
from umpire.wire.documents import JsonObject

if TYPE_CHECKING:
    from umpire.matches.move import Move
    from umpire.matches.rules import MatchRules

B = TypeVar("B", bound=Board[Any], covariant=True)
S = TypeVar("S", bound=PlayerSide, covariant=True)


@dataclass
class Forbidden(Exception):
    """The rules forbid the action, for a reason that only a match can know."""

    record: Record
    code: str
    message: str
    path: str = ""


@dataclass
class Seat(Generic[B, S]):
    referee: Referee
    ruleset: Ruleset
    rules: "MatchRules"
    moves: Mapping[str, "Move"]
    snapshot: Snapshot
    board: B
    player: str

    @property
    def header(self) -> MatchHeader:
        return self.snapshot.header

    @property
    def side(self) -> S:
        side: S = self.board.side(self.player)
        return side

    @property
    def other(self) -> S:
        side: S = self.board.opponent(self.player)
        return side

    @property
    def guided(self) -> bool:
        return bool(self.header.guided)

    @property
    def loose(self) -> bool:
        return strictness(self.header, self.board) is Strictness.LOOSE

    def allows(self, check: Callable[[Self], object]) -> bool:
        try:
            check(self)
        except (Forbidden, Conflict):
            return False
        return True

    def scratch_table(self, faces: Sequence[int] = ()) -> Table:
        """For a rule that is asked outside an action. It has no new dice."""
        return Table(self.ruleset, TableDice(faces))

    def named(self, side: Side | None) -> str:
        """The player whom an operation calls ACTING or OPPONENT."""
        return self.other.name if side is Side.OPPONENT else self.player

    def forbid(self, rule: str, code: str, message: str, path: str = "") -> NoReturn:
        raise Forbidden(self.ruleset.get(rule, Record), code, message, path)

    def check_rules(self, operation: Operation[Input, Outcome], input: JsonObject, path: str) -> None:
        """Refuse an action for what another operation would be refused."""
        table = self.scratch_table()
        with suppress(Stop):
            operation.play(operation.input.read(input, context=self.ruleset), table)
        for violation in table.violations:
            self.forbid(violation["rule"].partition("/")[2], violation["code"], violation["message"], path)

    def ask(self, operation: Operation[Input, Outcome], input: JsonObject, faces: Sequence[int] = ()) -> Outcome | None:
        """What an operation would answer, with no new die. None if it would stop short."""
        try:
            return operation.play(operation.input.read(input, context=self.ruleset), self.scratch_table(faces))
        except Stop:
            return None


AnySeat = Seat[Any, Any]


def strictness(header: MatchHeader, board: Board[Any]) -> Strictness:
    if header.guided:
        return Strictness.GUIDED
    return Strictness.KEPT if board.keeps_order() else Strictness.LOOSE
