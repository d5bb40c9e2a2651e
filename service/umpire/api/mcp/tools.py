"""The tools that an assistant can call. Their list stays short, so an operation's schema is fetched on demand."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from inspect import getdoc
from pathlib import Path
from typing import Annotated, Any, get_type_hints

from pydantic import Field
from pydantic.json_schema import GenerateJsonSchema

from umpire.analysis import comparison
from umpire.analysis.documents import AttackSituation
from umpire.api.examples import examples_of
from umpire.engine.documents import OddsRequest, ResolveRequest
from umpire.engine.referee import Referee
from umpire.matches import verifying
from umpire.rosters.importing import import_roster
from umpire.rosters.limits import MAX_UPLOAD
from umpire.rulebook.record import Kind
from umpire.rulebook.ruleset import Ruleset
from umpire.rulebook.search import MAX_HITS, Index
from umpire.wire.documents import Json, JsonObject, read_json
from umpire.wire.errors import Malformed, NotFound, UmpireError, did_you_mean, quoted
from umpire.wire.model import Model, Name

EXAMPLES = 2

ObjectOrText = Annotated[Json, Field(json_schema_extra={"anyOf": [{"type": "object"}, {"type": "string"}]})]


@dataclass(frozen=True)
class Tool:
    description: str
    arguments: type[Model]
    run: Callable[[Referee, Any], JsonObject]

    @property
    def schema(self) -> JsonObject:
        return self.arguments.model_json_schema(schema_generator=_WithoutTitles)


class _WithoutTitles(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


TOOLS: dict[str, Tool] = {}


def tool(run: Callable[[Referee, Any], JsonObject]) -> Callable[[Referee, Any], JsonObject]:
    """Declare `(referee, arguments) -> answer` a tool, described by its docstring."""
    TOOLS[run.__name__] = Tool(" ".join((getdoc(run) or "").split()), get_type_hints(run)["asked"], run)
    return run


def call(referee: Referee, name: str, arguments: Json) -> JsonObject:
    """Raises an UmpireError for a bad argument, as the other transports do."""
    if name not in TOOLS:
        raise NotFound("UNKNOWN_TOOL", f"There is no tool {quoted(name)}.{did_you_mean(name, TOOLS)}")
    return TOOLS[name].run(referee, TOOLS[name].arguments.read(arguments))


class Search(Model):
    query: Annotated[str, Field(min_length=1, max_length=200)]
    """A rule's name, or a question in plain words."""
    ruleset: Name | None = None
    """Only in this ruleset. Left out, in all of them."""
    kind: Kind | None = None
    """Only records of this kind."""
    limit: Annotated[int, Field(ge=1, le=MAX_HITS)] = 5
    """The most hits to give."""


@tool
def search(referee: Referee, asked: Search) -> JsonObject:
    """Find rules, stratagems, tables and rulings. Each hit has its summary, and the `ref` that `record` takes."""
    library = referee.library
    rulesets = (library.ruleset(asked.ruleset),) if asked.ruleset else tuple(library.newest.values())
    hits = _index(rulesets).search(asked.query, asked.kind)[: asked.limit]
    shown = {"id", "ref", "kind", "name", "summary"}
    return {"items": [hit.record.model_dump(mode="json", include=shown) | {"score": hit.score} for hit in hits]}


@cache
def _index(rulesets: tuple[Ruleset, ...]) -> Index:
    return Index(rulesets)


class RecordRef(Model):
    ref: Name
    """As a search or a trail gives it, such as `mayhem-40k/game-length`."""
    ruleset: Name | None = None
    """The ruleset whose version of the record is wanted. Left out, the one in the ref."""


@tool
def record(referee: Referee, asked: RecordRef) -> JsonObject:
    """One record in full: its numbers, effects, source and worked examples."""
    library = referee.library
    return library.record(asked.ref, library.ruleset(asked.ruleset) if asked.ruleset else None)[1].as_json()


class OneRuleset(Model):
    ruleset: Name
    """The ruleset's id, with `@version` to pin it."""


@tool
def operations(referee: Referee, asked: OneRuleset) -> JsonObject:
    """List what `resolve` can play under a ruleset."""
    offered = referee.offered(referee.library.ruleset(asked.ruleset))
    return {"items": [{"name": each.name, "summary": each.summary, "hasOdds": each.rolls} for each in offered]}


class OneOperation(Model):
    operation: Name
    """The operation's name, such as `shooting`."""


class SchemaRequest(OneOperation):
    ruleset: Name | None = None
    """The ruleset to take examples from."""


@tool
def operation_schema(referee: Referee, asked: SchemaRequest) -> JsonObject:
    """The JSON Schemas of an operation's input and outcome, with examples. Read it before `resolve` or `odds`."""
    library = referee.library
    ruleset = library.ruleset(asked.ruleset) if asked.ruleset else None
    found = referee.operation(asked.operation, ruleset)
    games = [ruleset] if ruleset else [each for each in library.newest.values() if not library.is_base(each)]
    return {
        "name": found.name,
        "description": found.description,
        "inputSchema": found.input.model_json_schema(schema_generator=_WithoutTitles),
        "outcomeSchema": found.outcome.model_json_schema(schema_generator=_WithoutTitles, mode="serialization"),
        "examples": [
            example.as_json() | {"ruleset": game.id}
            for game in games
            for _, example in examples_of(found.name, game)[:EXAMPLES]
        ],
    }


class Resolve(ResolveRequest, OneOperation):
    pass


@tool
def resolve(referee: Referee, asked: Resolve) -> JsonObject:
    """Play an operation, with fresh dice unless `dice` is given.

    The answer is a receipt: the outcome, and a trail of steps that each cite a rule. Tell the user of anything in
    `notApplied`, since those rules were not played.
    """
    return referee.resolve(asked.operation, _without(asked, "operation"))


class Count(OddsRequest, OneOperation):
    pass


@tool
def odds(referee: Referee, asked: Count) -> JsonObject:
    """The exact chance of each result of an operation, and its mean. It takes the same input as `resolve`."""
    return referee.odds(asked.operation, _without(asked, "operation"))


class Compare(AttackSituation, OneRuleset):
    attacker: ObjectOrText
    """The path of a BattleScribe or New Recruit roster, or an army as `check-army` takes it."""
    defender: ObjectOrText = None
    """The same for the targets. Left out, they are a dozen standard ones."""
    operation: Name | None = None
    """`shooting`, which is the default, or `close-combat`."""
    variants: tuple[JsonObject, ...] | None = None
    """Ways to play each attack, side by side: `name`, and any of `ruleset`, `stratagems` and `opponentStratagems`."""
    brief: bool = False
    """Leave out each cell's `input`, which is most of a large answer."""


@tool
def compare(referee: Referee, asked: Compare) -> JsonObject:
    """The mean casualties and points destroyed when each unit of one army attacks each unit of another."""
    ruleset, body = referee.library.ruleset(asked.ruleset), _without(asked, "brief")
    for side in ("attacker", "defender"):
        if isinstance(body.get(side), str):
            body[side] = _army(body[side], ruleset, f"/{side}")
    answer = comparison.compare(referee, body)
    for cell in answer["cells"] if asked.brief else ():
        del cell["input"]
    return answer


def _army(name: str, ruleset: Ruleset, at: str) -> JsonObject:
    try:
        path = Path(name).expanduser()
        if not path.is_file():  # Opening a pipe would wait for ever.
            raise Malformed.at(at, "UNREADABLE_FILE", f"There is no file {quoted(name)}.")
        with path.open("rb") as file:
            data = file.read(MAX_UPLOAD + 1)
    except (OSError, RuntimeError):
        raise Malformed.at(at, "UNREADABLE_FILE", f"The file {quoted(name)} cannot be read.") from None
    try:
        return import_roster(data, ruleset).as_json(defaults=False)
    except UmpireError as refusal:
        raise Malformed.at(at, refusal.code, refusal.detail) from None


class Verify(Model):
    receipt: ObjectOrText
    """A receipt from `resolve`, or a match's export: whole and unchanged, as an object or as JSON text."""


@tool
def verify(referee: Referee, asked: Verify) -> JsonObject:
    """Play a receipt again with its own dice, and say whether it follows the rules."""
    return verifying.verify(referee, read_json(asked.receipt) if isinstance(asked.receipt, str) else asked.receipt)


def _without(asked: Model, name: str) -> JsonObject:
    return {key: value for key, value in asked.as_json(defaults=False).items() if key != name}
