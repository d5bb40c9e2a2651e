"""What every record has."""

from dataclasses import dataclass
from enum import auto
from typing import Annotated

from pydantic import Field

from umpire.dice.notation import DiceText
from umpire.wire.documents import JsonObject
from umpire.wire.errors import UmpireError
from umpire.wire.model import Code, Model, Name

Id = Annotated[str, Field(pattern=r"^[a-z0-9]+(-[a-z0-9]+)*$", max_length=80)]
Key = Annotated[str, Field(pattern=r"^[a-z][A-Za-z0-9]*$")]
Prose = Annotated[str, Field(min_length=1, max_length=4000)]
Number = Annotated[int, Field(ge=-100_000, le=100_000)]
ZeroToTen = Annotated[int, Field(ge=0, le=10)]
OneToTen = Annotated[int, Field(ge=1, le=10)]
Face = Annotated[int, Field(ge=1, le=6)]
ResultCode = Annotated[str, Field(pattern=r"^[A-Z0-9]+(_[A-Z0-9]+)*$", max_length=80)]

# The loader works these fields out, so the schemas of the files leave them out.
DERIVED = Field(json_schema_extra={"readOnly": True})


class RulesetFault(UmpireError):
    """A house ruleset lacks something that a procedure needs, or holds a value that it cannot play."""

    status = 422


class Kind(Code):
    """The list that a record stands in."""

    STRATAGEM = auto()
    MOVEMENT_TYPE = auto()
    VEHICLE_MOVEMENT = auto()
    WEAPON_CATEGORY = auto()
    TABLE = auto()
    RULE = auto()
    RULING = auto()


@dataclass(frozen=True)
class LinkTo:
    """Marks a field that holds the ids of other records, so that the loader checks them and GraphQL follows them."""

    kind: Kind | None = None


class Origin(Code):
    """Where a rule comes from."""

    SOURCE = auto()
    BASE_GAME = auto()
    RULING = auto()
    HOUSE_RULE = auto()


class Status(Code):
    """How far a request got."""

    RESOLVED = auto()
    AWAITING_DICE = auto()
    AWAITING_CHOICE = auto()
    ILLEGAL = auto()


class Provenance(Model):
    """Where to check a record against the printed rules."""

    origin: Origin
    """Whether it is a variant's rule, a base game's, a ruling or a house rule."""
    confirmed: bool = True
    """False for a base-game fact that no document at hand confirmed."""
    document: Name
    """The title of the document."""
    section: Name
    """The heading in that document."""


class Example(Model):
    """A request whose trail cites the record, with its outcome worked from the rules."""

    operation: Id
    """The operation to send it to."""
    ruleset: Id | None = None
    """It is listed only by this ruleset and those built on it. Null means every ruleset that has the record."""
    input: JsonObject
    """The operation's input."""
    faces: tuple[Annotated[int, Field(ge=1, le=1000)], ...] = ()
    """The dice, in the order in which they are thrown."""
    status: Status = Status.RESOLVED
    """The status to expect."""
    outcome: JsonObject | None = None
    """The fields of the outcome that the example is about. Null if the request is not resolved."""


class Record(Model):
    """One rule, as a trail cites it."""

    id: Id
    """Unique within a ruleset. A record replaces an inherited one of the same id."""
    ref: Annotated[str, DERIVED]
    """The ruleset that defines the record, a slash, and the id."""
    kind: Annotated[Kind, DERIVED]
    """The list that it stands in."""
    name: Name
    """What players call it."""
    aliases: tuple[Name, ...] = ()
    """Other names by which input may give it."""
    summary: Prose
    """The rule in our own words."""
    provenance: Provenance
    """Where it comes from."""
    rulings: Annotated[tuple[Id, ...], LinkTo(Kind.RULING), DERIVED] = ()
    """The rulings that concern it."""
    unplayed: Prose | None = None
    """Why no operation plays it: it is advice, say, or is left to the players' eyes."""
    examples: tuple[Example, ...] = ()
    """Requests that show it at work."""


class RecordWithValues(Record):
    """A record whose procedure reads named values, which a house rule can change."""

    numbers: dict[Key, Number] = {}
    """Its whole numbers, by name. Distances are in inches, and a roll needed is its lowest face."""
    switches: dict[Key, bool] = {}
    """Its yes-or-no answers, by name."""
    rolls: dict[Key, DiceText] = {}
    """Its rolls, by name, in dice notation."""

    def number(self, name: str) -> int:
        self._require(name, "numbers")
        return self.numbers[name]

    def switch(self, name: str) -> bool:
        self._require(name, "switches")
        return self.switches[name]

    def roll(self, name: str) -> str:
        self._require(name, "rolls")
        return self.rolls[name]

    def _require(self, name: str, group: str) -> None:
        if name not in getattr(self, group):
            raise RulesetFault("MISSING_VALUE", f'{self.ref} needs "{name}" among its {group}.')
