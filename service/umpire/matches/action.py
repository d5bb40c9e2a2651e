"""One request being played, and how it reaches an operation."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import zip_longest
from typing import Any, TypeVar

from umpire.dice.sources import Dice, TableDice
from umpire.engine import receipt
from umpire.engine.choices import choices_of
from umpire.engine.comparing import shown
from umpire.engine.documents import Pending, Side
from umpire.engine.needs import needs_of
from umpire.engine.operation import AnyOperation, Input, Operation, Outcome
from umpire.engine.table import Table
from umpire.matches.board import MatchDue
from umpire.matches.dice import ResumedDice
from umpire.matches.seat import B, S, Seat
from umpire.rulebook.record import Record, Status
from umpire.wire.documents import Json, JsonObject
from umpire.wire.errors import Malformed, pointer
from umpire.wire.model import Model

M = TypeVar("M", bound=Model)

AGREED = "agreed"
_NOTHING: JsonObject = {}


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


class ItemByItem(list[JsonObject]):
    """A list to whose items a seat can add. Any other list is replaced or repeated whole."""


@dataclass
class Action(Seat[B, S]):
    """A move being made. After a pause it is made again from the start, with the dice and choices so far."""

    input: JsonObject
    new_dice: Callable[[], Dice]
    logged: tuple[int, ...] = ()
    choices: JsonObject = field(default_factory=dict)
    consent: Consent | None = None
    """Asked for once the input is known to be legal."""
    due: MatchDue | None = None
    """The due roll that this is, if it is one."""
    requests: dict[str, Any] = field(default_factory=dict)
    resolution: JsonObject | None = None
    secret: JsonObject | None = None
    text: str = ""
    undoable: bool = False
    """True to make it so, although its move as a rule is not."""

    @property
    def sequence(self) -> int:
        return self.snapshot.sequence + 1

    def filled(self, known: JsonObject, assumed: JsonObject | None = None) -> JsonObject:
        """The seat's input, with what the match knows, over what it assumes unless it is told otherwise."""
        input: JsonObject = overlaid(assumed or {}, merged(self.input, known))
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

    def resolve(
        self, operation: Operation[Input, Outcome], known: JsonObject, assumed: JsonObject | None = None
    ) -> Outcome:
        """Play an operation on the seat's input and what the match knows."""
        input, choices, outcomes = self.filled(known, assumed), choices_of(operation.input), []

        def play(request: Input, table: Table) -> Outcome:
            self.requests[operation.name] = request
            outcomes.append(operation.play(request, table))
            return outcomes[-1]

        # A seat that answers a choice in advance speaks only for itself.
        early = {name: input.pop(name) for name in choices & input.keys()}
        if early:
            operation.input.read(input | early, at="/input", context=self.ruleset)
        needed = needs_of(operation.input).get("/properties/ask")
        if "ask" in operation.input.model_fields and (needed is None or needed in self.ruleset):
            input["ask"] = True
        if self.consent:
            self.check_legal(operation, input)
            self.obtain(self.consent)
        input |= {name: value for name, value in self.choices.items() if name in choices}
        while True:
            dice = ResumedDice(self.logged, self.new_dice())
            played = receipt.play(replace(operation, play=play), self.ruleset, input, dice)
            if played["status"] == Status.RESOLVED:
                self.resolution = played
                return outcomes[-1]
            if played["status"] == Status.ILLEGAL:
                raise Unresolved(played)
            pending = Pending.model_validate(played["pending"])
            chooser = self.named(pending.side)
            if pending.field is None or chooser != self.player or early.get(pending.field) is None:
                raise Unresolved(played, pending, chooser)
            input[pending.field] = self.choices[pending.field] = early.pop(pending.field)

    def input_of(self, operation: Operation[Input, Any]) -> Input:
        """The whole input with which an operation has been resolved."""
        request: Input = self.requests[operation.name]
        return request

    def check_legal(self, operation: AnyOperation, input: JsonObject) -> None:
        """Play an operation as far as its first die. An illegal input stops the action here."""
        played = receipt.play(operation, self.ruleset, input, TableDice(()))
        if played["status"] == Status.ILLEGAL:
            raise Unresolved(played)

    def applied(self, record: Record) -> bool:
        """Whether the trail applies a record."""
        trail = self.resolution["trail"] if self.resolution else ()
        return any(step["rule"] == record.ref and step["kind"] != "NOT_APPLIED" for step in trail)

    def obtain(self, consent: Consent) -> None:
        if not self.ask_opponent(self.ruleset.get(consent.rule, Record), AGREED, consent.question):
            raise Declined

    def ask_opponent(self, record: Record, name: str, purpose: str) -> bool:
        """A yes or no that the opponent owes before any die of this action is rolled."""
        if name not in self.choices:
            pending = Pending(rule=record.ref, purpose=purpose, field=name, options=(True, False), side=Side.OPPONENT)
            raise Unresolved(None, pending, self.other.name)
        return bool(self.choices[name])


AnyAction = Action[Any, Any]


def merged(sent: Json, known: Json, at: str = "/input") -> Json:
    """What a seat sent, with what the match knows. The seat may repeat that, but not contradict it."""
    if isinstance(known, dict) and isinstance(sent, dict):
        return sent | {name: merged(sent.get(name), value, at + pointer(name)) for name, value in known.items()}
    if isinstance(known, ItemByItem) and isinstance(sent, list):
        pairs = enumerate(zip_longest(sent, known, fillvalue=_NOTHING))
        return [merged(one, other, f"{at}/{index}") for index, (one, other) in pairs]
    if sent is not None and sent != known:
        detail = f"The match has {shown(known)} here. Leave the field out, or propose a correction."
        raise Malformed.at(at, "KNOWN_TO_THE_MATCH", detail)
    return known


def overlaid(under: Json, over: Json) -> Json:
    """`over`, with `under` where it says nothing."""
    if isinstance(under, dict) and isinstance(over, dict):
        return under | {key: overlaid(under.get(key), value) for key, value in over.items()}
    if isinstance(under, ItemByItem) and isinstance(over, list):
        return [overlaid(one, other) for one, other in zip_longest(under, over, fillvalue=_NOTHING)]
    return over
