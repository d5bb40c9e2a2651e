"""A seeded conformance suite, which an engine in any language can run with no server."""

from collections.abc import Iterator, Sequence
from itertools import count, cycle
from typing import Annotated

from pydantic import Field

from umpire.authoring.claims import FORMAT
from umpire.authoring.random_inputs import SeededChoices, Variations
from umpire.dice.sources import SeededDice
from umpire.engine.documents import DiceUsed
from umpire.engine.examples import LeadingFaces
from umpire.engine.operation import AnyOperation
from umpire.engine.receipt import play
from umpire.engine.referee import Referee
from umpire.rulebook.record import Example, Status
from umpire.rulebook.ruleset import Ruleset
from umpire.wire.documents import JsonObject
from umpire.wire.errors import NotFound, UmpireError
from umpire.wire.model import Model

_TRIES = 25
_SEARCH = 150  # Tries at an illegal request, for an operation whose examples have none.
_MAX_SOURCES = 200
_MAX_FACES = 500


class VectorViolation(Model):
    """A reason why the rules forbid the request."""

    code: str
    """The stable code of the violation."""
    rule: str
    """The ref of the record that forbids it."""
    path: str
    """A JSON pointer to the part of the request at fault."""


class Vector(Model):
    """One line of a conformance suite: a request, its dice, and the answer that the rules give."""

    format: Annotated[int, Field(ge=FORMAT, le=FORMAT)]
    """The version of this document's format."""
    id: str
    """Its operation and its line in the suite."""
    operation: str
    """The operation to play."""
    ruleset: str
    """The ruleset, as id@version."""
    ruleset_digest: str
    """That ruleset's digest."""
    input: JsonObject
    """The input, with ids resolved and defaults left out."""
    dice: DiceUsed
    """The faces to use, in order, and the seed that gives them, if there is one."""
    status: Status
    """RESOLVED or ILLEGAL."""
    outcome: JsonObject | None
    """The whole outcome. Null if the request is illegal."""
    violations: tuple[VectorViolation, ...]
    """Why it is illegal, in order."""


class _RequestMaker:
    """The requests of one operation under one ruleset, made by varying its examples."""

    def __init__(self, operation: AnyOperation, ruleset: Ruleset, examples: list[Example], seed: str) -> None:
        self.operation = operation
        self._ruleset = ruleset
        self._seed = f"{seed}/{ruleset.id}/{operation.name}"
        self._choose = SeededChoices(self._seed)
        self._serial = count()
        own = [each for each in examples if each.operation == operation.name]
        self._variations = Variations(operation.input.model_json_schema(), ruleset, (each.input for each in own))
        self._sources: dict[Status, list[JsonObject]] = {Status.RESOLVED: [], Status.ILLEGAL: []}
        for each in own:
            self._keep(self._play({name: value for name, value in each.input.items() if name != "ask"}, each.faces))
        for _ in range(_SEARCH):
            if self._sources[Status.ILLEGAL] or not self._sources[Status.RESOLVED]:
                break
            varied = self._varied(Status.RESOLVED)
            self._keep(varied if varied and varied["status"] == Status.ILLEGAL else None)

    def can_give(self, status: Status) -> bool:
        return bool(self._sources[status])

    def next(self, status: Status) -> JsonObject:
        """A receipt of that status."""
        for _ in range(_TRIES):
            # A legal request that is changed a little finds new ways to be illegal.
            source = Status.RESOLVED if self.can_give(Status.RESOLVED) and self._choose.one_in(2) else status
            if (varied := self._varied(source)) and varied["status"] == status:
                if self._choose.one_in(4):
                    self._keep(varied)
                return varied
        return self._choose.pick(self._sources[status])

    def _varied(self, status: Status) -> JsonObject | None:
        source = self._choose.pick(self._sources[status])
        # An example's own faces reach the rare branches, and orders make sense only with their roll.
        faces = source["dice"]["faces"] if self._choose.one_in(3) else ()
        return self._play(self._variations.varied(source["input"], self._choose), faces)

    def _play(self, input: JsonObject, faces: Sequence[int]) -> JsonObject | None:
        seed = f"{self._seed}/{next(self._serial)}"
        dice = LeadingFaces(faces, seed) if faces else SeededDice(seed)
        try:
            receipt = play(self.operation, self._ruleset, input, dice, None if faces else seed)
        except UmpireError:
            return None
        return receipt if len(receipt["dice"]["faces"]) <= _MAX_FACES else None

    def _keep(self, receipt: JsonObject | None) -> None:
        if receipt and len(sources := self._sources[Status(receipt["status"])]) < _MAX_SOURCES:
            sources.append(receipt)


class Suite:
    """An endless run of vectors. The same seed gives the same run, so a small suite is the start of a larger one."""

    def __init__(
        self, referee: Referee, seed: str, rulesets: Sequence[str] = (), operations: Sequence[str] = ()
    ) -> None:
        chosen = list(dict.fromkeys(map(referee.library.ruleset, rulesets))) or _games(referee)
        wanted = {referee.operation(name, chosen[0] if len(chosen) == 1 else None) for name in operations}
        makers = [
            _RequestMaker(
                operation, ruleset, [each for record in ruleset.records.values() for each in record.examples], seed
            )
            for ruleset in chosen
            for operation in referee.offered(ruleset)
            if operation in wanted or not wanted
        ]
        turns = [(maker, status) for status in (Status.RESOLVED, Status.ILLEGAL) for maker in makers]
        turns = [(maker, status) for maker, status in turns if maker.can_give(status)]
        if missing := sorted(each.name for each in wanted - {maker.operation for maker, _ in turns}):
            raise NotFound("NO_VECTORS", f"These rulesets have no example of {', '.join(missing)} to start from.")
        if not turns:
            raise NotFound("NO_VECTORS", "These rulesets have no example to start from.")
        # Each operation comes once legal and once illegal, before any comes again under another ruleset.
        firsts = {(maker.operation, status): (maker, status) for maker, status in reversed(turns)}.values()
        self._turns = sorted(turns, key=lambda turn: turn not in firsts)
        self.covering_size = len(firsts)
        """The fewest vectors that have every operation legal and, where it can be, illegal."""

    def __iter__(self) -> Iterator[JsonObject]:
        for number, (maker, status) in enumerate(cycle(self._turns), 1):
            yield _vector(maker.next(status), number)


def _games(referee: Referee) -> list[Ruleset]:
    """The newest version of each ruleset, less the shipped ones that are only bases of other shipped ones."""
    newest = referee.library.newest
    bases = {id for ruleset in newest.values() if ruleset.shipped for id in ruleset.lineage[:-1] if id != ruleset.id}
    return [ruleset for ruleset in newest.values() if ruleset.id not in bases]


def _vector(receipt: JsonObject, number: int) -> JsonObject:
    stamp = receipt["ruleset"]
    return {
        "format": FORMAT,
        "id": f"{receipt['operation']}-{number}",
        "operation": receipt["operation"],
        "ruleset": f"{stamp['id']}@{stamp['version']}",
        "rulesetDigest": stamp["digest"],
        **{name: receipt[name] for name in ("input", "dice", "status", "outcome")},
        "violations": [{name: each[name] for name in VectorViolation.model_fields} for each in receipt["violations"]],
    }
