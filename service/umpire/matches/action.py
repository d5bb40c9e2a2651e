"""One request being played: what a move can see, and how it reaches the operations."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import NoReturn, TypeVar

from umpire.dice.sources import Dice, TableDice
from umpire.engine import receipt
from umpire.engine.comparing import shown
from umpire.engine.documents import Pending, Side
from umpire.engine.referee import Referee
from umpire.engine.table import Table
from umpire.matches.board import Board, CocBoard, MatchSide, MayhemBoard
from umpire.matches.dice import ResumedDice
from umpire.matches.errors import Conflict
from umpire.matches.state import Fold
from umpire.rulebook.record import Record, Status
from umpire.rulebook.ruleset import Ruleset
from umpire.wire.documents import Json, JsonObject
from umpire.wire.errors import Malformed, pointer
from umpire.wire.model import Model

M = TypeVar("M", bound=Model)

# The input fields that hold a decision which follows a die. A seat that sends one early speaks only for itself.
CHOICES = frozenset({"denyDice", "direction", "offTable", "remedy", "reroll", "useStratagem", "winnerGoesSecond"})
AGREED = "agreed"


@dataclass
class Forbidden(Exception):
    """The rules forbid the action, for a reason that only a match can know."""

    record: Record
    code: str
    message: str
    path: str = ""


@dataclass
class Unresolved(Exception):
    """The operation is illegal, or waits."""

    resolution: JsonObject | None
    pending: Pending | None = None
    waiting_for: str | None = None


class Declined(Exception):
    """The opponent does not agree, so the action is dropped before any die."""


@dataclass(frozen=True)
class Consent:
    """What the opponent is asked before an action that would take something from them."""

    rule: str
    question: str


@dataclass
class Scene:
    """The match as it stands, from one player's seat."""

    referee: Referee
    ruleset: Ruleset
    fold: Fold
    player: str

    @property
    def board(self) -> Board:
        return self.fold.board

    @property
    def side(self) -> MatchSide:
        return self.board.side(self.player)

    @property
    def other(self) -> MatchSide:
        return self.board.opponent(self.player)

    @property
    def mayhem(self) -> MayhemBoard:
        assert self.board.mayhem
        return self.board.mayhem

    @property
    def coc(self) -> CocBoard:
        assert self.board.coc
        return self.board.coc

    def allows(self, check: Callable[["Scene"], None]) -> bool:
        try:
            check(self)
        except (Forbidden, Conflict):
            return False
        return True

    def scratch_table(self) -> Table:
        """For a rule that is asked outside its operation. It has no dice."""
        return Table(self.ruleset, TableDice(()))

    def named(self, side: str | None) -> str:
        """The player whom an operation calls ACTING or OPPONENT."""
        return self.other.name if side == Side.OPPONENT else self.player

    def forbid(self, rule: str, code: str, message: str, path: str = "") -> NoReturn:
        raise Forbidden(self.ruleset.get(rule, Record), code, message, path)

    def trial(self, operation: str, input: JsonObject, faces: Sequence[int] = ()) -> JsonObject:
        """Ask an operation something, with no new die."""
        return receipt.play(self.referee.operation(operation, self.ruleset), self.ruleset, input, TableDice(faces))


@dataclass
class Action(Scene):
    """A move being made. After a pause it is made again from the start, with the dice and choices so far."""

    operation: str
    input: JsonObject
    new_dice: Callable[[], Dice]
    logged: tuple[int, ...] = ()
    choices: JsonObject = field(default_factory=dict)
    consent: Consent | None = None
    """Asked for once the input is known to be legal."""
    resolution: JsonObject | None = None
    secret: JsonObject | None = None
    text: str = ""

    @property
    def sequence(self) -> int:
        return self.fold.sequence + 1

    @property
    def played_input(self) -> JsonObject:
        """The operation's whole input, once it has resolved."""
        input: JsonObject = (self.resolution or {})["input"]
        return input

    @property
    def trail(self) -> list[JsonObject]:
        steps: list[JsonObject] = (self.resolution or {})["trail"]
        return steps

    def filled(self, known: JsonObject, usual: JsonObject | None = None) -> JsonObject:
        """The seat's input, with what the match knows, over what it assumes unless it is told otherwise."""
        input: JsonObject = overlaid(usual or {}, merged(self.input, known))
        return input

    def read(self, model: type[M]) -> M:
        """The whole input of a move that has no operation."""
        return model.read(self.input, at="/input", context=self.ruleset)

    def take(self, model: type[M]) -> M:
        """Take the match's own fields out of the input, and leave the operation's."""
        names = {each.alias for each in model.model_fields.values()}
        own = {name: value for name, value in self.input.items() if name in names}
        self.input = {name: value for name, value in self.input.items() if name not in names}
        return model.read(own, at="/input", context=self.ruleset)

    def resolve(self, known: JsonObject, usual: JsonObject | None = None) -> JsonObject:
        """Play the operation on the seat's input and what the match knows, and return its outcome."""
        operation = self.referee.operation(self.operation, self.ruleset)
        input = self.filled(known, usual)
        early = {name: input.pop(name) for name in CHOICES & input.keys()}
        if early:
            operation.input.read(input | early, at="/input", context=self.ruleset)
        if "ask" in operation.input.model_fields:
            input["ask"] = True
        if self.consent:
            self.legal_trial(input)
            self.obtain(self.consent)
        input |= {name: value for name, value in self.choices.items() if name in CHOICES}
        while True:
            played = receipt.play(operation, self.ruleset, input, ResumedDice(self.logged, self.new_dice()))
            if played["status"] == Status.RESOLVED:
                self.resolution = played
                outcome: JsonObject = played["outcome"]
                return outcome
            if played["status"] == Status.ILLEGAL:
                raise Unresolved(played)
            pending = Pending.model_validate(played["pending"])
            chooser = self.named(pending.side)
            if pending.field is None or chooser != self.player or early.get(pending.field) is None:
                raise Unresolved(played, pending, chooser)
            input[pending.field] = self.choices[pending.field] = early.pop(pending.field)

    def legal_trial(self, input: JsonObject) -> JsonObject:
        """The operation as far as its first die. An illegal input stops the action here."""
        played = self.trial(self.operation, input)
        if played["status"] == Status.ILLEGAL:
            raise Unresolved(played)
        return played

    def obtain(self, consent: Consent) -> None:
        if not self.ask_opponent(self.ruleset.get(consent.rule, Record), AGREED, consent.question):
            raise Declined

    def ask_opponent(self, record: Record, name: str, purpose: str) -> bool:
        """A yes or no that the opponent owes before any die of this action is rolled."""
        if name not in self.choices:
            pending = Pending(rule=record.ref, purpose=purpose, field=name, options=(True, False), side=Side.OPPONENT)
            raise Unresolved(None, pending, self.other.name)
        return bool(self.choices[name])


def merged(sent: Json, known: Json, at: str = "/input") -> Json:
    """What a seat sent, with what the match knows. The seat may repeat that, but not contradict it."""
    if isinstance(known, dict) and isinstance(sent, dict):
        return sent | {name: merged(sent.get(name), value, at + pointer(name)) for name, value in known.items()}
    if at == "/input/targets" and isinstance(sent, list):
        return [merged(one, other, f"{at}/{index}") for index, (one, other) in enumerate(_paired(sent, known))]
    if sent is not None and sent != known:
        detail = f"The match has {shown(known)} here. Leave the field out, or propose a correction."
        raise Malformed.at(at, "KNOWN_TO_THE_MATCH", detail)
    return known


def overlaid(under: Json, over: Json, name: str = "") -> Json:
    """`over`, with `under` where it says nothing. A list replaces a list, but for an attack's targets."""
    if isinstance(under, dict) and isinstance(over, dict):
        return under | {key: overlaid(under.get(key), value, key) for key, value in over.items()}
    if name == "targets" and isinstance(under, list) and isinstance(over, list):
        return [overlaid(one, other) for one, other in _paired(under, over)]
    return over


def _paired(first: list[Json], second: list[Json]) -> list[tuple[Json, Json]]:
    return list(zip_longest(first, second, fillvalue={}))
