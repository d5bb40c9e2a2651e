"""The requests that the engine takes and the answers that it gives."""

from enum import auto
from typing import Annotated

from pydantic import Field

from umpire.rulebook.record import Record, Status
from umpire.wire.documents import JsonObject
from umpire.wire.model import OMIT_NULL, Code, Model, Name

FORMAT = 1
MAX_FACES = 20_000


class Side(Code):
    """A player, as seen from the request."""

    ACTING = auto()
    OPPONENT = auto()

    @property
    def other(self) -> "Side":
        return Side.OPPONENT if self is Side.ACTING else Side.ACTING


class DiceRequest(Model):
    """Where the dice come from. With neither field, the server draws a seed. With both, they have to agree."""

    seed: Annotated[str, Field(max_length=1000)] | None = None
    """Any text. The same seed gives the same dice."""
    faces: Annotated[tuple[Annotated[int, Field(ge=1, le=1000)], ...], Field(max_length=MAX_FACES)] | None = None
    """The dice as they were rolled on the table, in order."""


class OddsRequest(Model):
    """A request for the odds of an operation."""

    ruleset: Name
    """The ruleset's id, with `@version` to pin it."""
    input: JsonObject = {}
    """The operation's input."""


class ResolveRequest(OddsRequest):
    """A request to play an operation."""

    dice: DiceRequest | None = None
    """Where the dice come from. Left out, the server draws them."""


class RulesetStamp(Model):
    """Exactly which rules were played."""

    id: str
    """The ruleset's id."""
    version: str
    """Its version."""
    digest: str
    """A hash of its rules, prose aside."""


class DiceUsed(Model):
    """The dice of a resolution."""

    seed: str | None
    """The seed that they came from. Null if they were rolled on the table."""
    faces: tuple[int, ...]
    """Every face that was used, in order."""


class Step(Model):
    """One step of a trail."""

    kind: str
    """A stable code for what happened, such as ROLL, TEST or MODIFIER."""
    rule: str
    """The ref of the record that it rests on."""
    text: str
    """A sentence to read out at the table."""
    faces: tuple[int, ...]
    """The dice thrown in this step."""
    values: JsonObject
    """The step's numbers and names, from which a client can draw or translate it."""


class Violation(Model):
    """Why the rules forbid a request."""

    rule: str
    """The ref of the record that forbids it."""
    code: str
    """A stable code for the offence."""
    message: str
    """The offence in words."""
    path: str
    """A JSON pointer to the part of the request at fault."""


class Pending(Model):
    """What a resolution is waiting for: dice, or a player's choice."""

    rule: str
    """The ref of the record that calls for it."""
    purpose: str
    """What it is for, in words."""
    count: int | None = None
    """For dice, how many are still to be rolled in this throw."""
    sides: int | None = None
    """For dice, their number of sides."""
    needed: int | None = None
    """For dice, the number to beat, if there is one: the lowest face that succeeds, unless `rollUnder`."""
    roll_under: bool = False
    """True if the dice have to total `needed` or less, as in a Leadership test."""
    field: str | None = None
    """For a choice, the input field to set."""
    options: tuple[bool | int | str, ...] | None = None
    """For a choice, the values that the field can take."""
    side: Side | None = None
    """For a choice, whose it is."""


class Due(Model):
    """Something that the rules now call for."""

    operation: str
    """The operation that resolves it."""
    side: Side
    """Whose roll it is."""
    rule: str
    """The ref of the record that calls for it."""
    input: JsonObject
    """As much of that operation's input as is known."""
    unit: Annotated[int | None, OMIT_NULL] = None
    """After a combat of more than two units, which of that side's it is for: 0 for the first, and then its allies."""
    target: Annotated[int | None, OMIT_NULL] = None
    """For a sweeping advance after such a combat, which of the other side's units is pursued."""
    optional: Annotated[bool | None, OMIT_NULL] = None
    """True if its player may leave it unrolled."""

    @classmethod
    def of(cls, operation: str, record: Record, input: JsonObject | None = None, side: Side = Side.ACTING) -> "Due":
        return cls(operation=operation, side=side, rule=record.ref, input=input or {})


class Resolution(Model):
    """The answer to a request. As JSON it is a receipt, which anyone can replay."""

    format: int
    """The version of the receipt's format."""
    operation: str
    """The operation that was played."""
    ruleset: RulesetStamp
    """The rules that it was played by."""
    input: JsonObject
    """The input, with ids resolved and defaults left out."""
    dice: DiceUsed
    """The dice."""
    status: Status
    """How far it got."""
    outcome: JsonObject | None
    """The result. Null unless the status is RESOLVED."""
    pending: Pending | None
    """What it is waiting for."""
    violations: tuple[Violation, ...]
    """Why it is ILLEGAL."""
    trail: tuple[Step, ...]
    """Every die and modifier in order, each with its rule."""
    digest: str
    """SHA-256 of the receipt's canonical JSON, less its prose and this field."""


class Discrepancy(Model):
    """A place where a document does not bear checking."""

    pointer: str
    """A JSON pointer to the place."""
    code: str
    """A stable code for what is wrong."""
    detail: str
    """What is wrong, in words."""


class Rewording(Model):
    """A place where a document's prose is not the replay's."""

    pointer: str
    """A JSON pointer to the place."""
    stated: str | None
    """The document's words, cut to 1,000 characters. Null if it has none."""
    replayed: str
    """The replay's words, cut likewise."""


class Verdict(Model):
    """What replaying a receipt or an exported match showed."""

    valid: bool
    """True if the replay reproduces the receipt."""
    problems: tuple[Discrepancy, ...]
    """The first place that differs."""
    rewordings: tuple[Rewording, ...] = ()
    """Up to 1,000 places where the prose differs. It stays valid: a later release may word a step otherwise."""
    result: JsonObject | None = None
    """How a match ended, as its replay shows. Null for a receipt, and for an export that is not valid."""
    trail: tuple[Step, ...]
    """The replay's trail. Show this one: the receipt's own words could be anything."""


class Chance(Model):
    """The chance of one value."""

    value: float
    """The value. False is 0, true is 1 and null is 0."""
    fraction: str
    """Its exact chance, in lowest terms."""
    probability: float
    """The same as a number."""


class Measure(Model):
    """The distribution of one field of an outcome."""

    name: str
    """The field."""
    mean: float
    """Its average."""
    chances: tuple[Chance, ...]
    """Each value that it can have, ascending."""


class Odds(Model):
    """The exact odds of a request."""

    operation: str
    """The operation that was counted."""
    ruleset: RulesetStamp
    """The rules that it was counted by."""
    input: JsonObject
    """The input, with ids resolved and defaults left out."""
    measures: tuple[Measure, ...]
    """Each numeric or yes-or-no field of the outcome. Empty if the rules forbid the request."""
    violations: tuple[Violation, ...]
    """Why the rules forbid it."""
    not_applied: tuple[str, ...] = ()
    """The special rules, as they were sent, that Umpire does not know, or could not play here although they might
    change the answer."""
