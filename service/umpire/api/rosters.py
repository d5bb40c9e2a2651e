"""Reading an army list from another tool's file."""

from base64 import b64decode
from typing import Annotated

import pydantic

from umpire.api.declarations import Feature, Field, endpoint
from umpire.api.graphql.nodes import SCOPE, unscoped
from umpire.api.http.call import Call
from umpire.api.service import Service
from umpire.games.armies.checking import ArmyTerms, CheckArmyOutcome
from umpire.games.armies.converting import ConvertArmyOutcome
from umpire.games.armies.corrections import Corrections
from umpire.games.wh40k.army import Army
from umpire.rosters import importing
from umpire.rosters.limits import MAX_UPLOAD
from umpire.wire.documents import Json, JsonObject
from umpire.wire.errors import Malformed
from umpire.wire.model import Model, Name

PRICE = 50_000
FOLLOW_UP_PRICE = 5000


class RosterQuery(Model):
    """How to read a roster."""

    ruleset: Name
    """The ruleset that the army is for."""


class RosterArguments(RosterQuery):
    """A roster to read."""

    file: Annotated[str, pydantic.Field(max_length=MAX_UPLOAD * 2)]
    """The file's bytes in base64."""


class ConversionArguments(Model):
    """How to convert an imported army."""

    corrections: Corrections = ()
    """What the roster does not show, or shows wrongly."""


class CheckArguments(ArmyTerms, ConversionArguments):
    """How to check an imported army."""


def feature(_: Service) -> Feature:
    queries = [
        import_roster.as_field(_from_base64, RosterArguments, name="roster", price=PRICE),
        _on_army("check", "Whether the army is legal", "check-army", CheckArmyOutcome, CheckArguments),
        _on_army("conversion", "Its reference sheet", "convert-army", ConvertArmyOutcome, ConversionArguments),
    ]
    return Feature("Rosters", "Army lists from other tools.", [import_roster], queries, sent_schemas={"army": Army})


@endpoint("POST", "/v1/rosters", query=RosterQuery, upload=True, max_body=MAX_UPLOAD, answer=Army, heavy=True)
def import_roster(call: Call) -> Army:
    """Read a `.ros`, `.rosz` or New Recruit JSON file into an army. The format is told from the content."""
    return importing.import_roster(call.body, call.ruleset(call.query.ruleset))


def _on_army(name: str, about: str, operation: str, outcome: type[Model], arguments: type[Model]) -> Field:
    def resolve(call: Call, sent: JsonObject, army: JsonObject) -> Json:
        if not call.service.referee.operation(operation).offered_by(call.ruleset(army[SCOPE])):
            return None
        body = {"ruleset": army[SCOPE], "input": sent | {"army": unscoped(army)}}
        return call.service.referee.resolve(operation, body)["outcome"]

    about = f"{about}, as `{operation}` gives it. Null if the ruleset does not offer that."
    return Field(name, about, resolve, outcome | None, arguments, on=Army, heavy=True, price=FOLLOW_UP_PRICE)


def _from_base64(call: Call, arguments: JsonObject) -> Army:
    asked = RosterArguments.read(arguments)
    try:
        data = b64decode("".join(asked.file.split()), validate=True)
    except ValueError:
        raise Malformed.at("/file", "INVALID_TEXT", "This should be the file's bytes in base64.") from None
    return importing.import_roster(data, call.ruleset(asked.ruleset))
