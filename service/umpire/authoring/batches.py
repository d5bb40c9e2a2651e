"""Checking many receipts, claims and matches, each by itself."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import auto

from umpire.authoring.claims import check_claim
from umpire.authoring.streams import Item
from umpire.engine.referee import Referee
from umpire.engine.verifying import verify
from umpire.matches.verifying import is_export
from umpire.wire.documents import Json, JsonObject
from umpire.wire.errors import FieldError, UmpireError, shortened
from umpire.wire.model import Code

# Answers with a verdict that has `valid` and `problems`.
Checker = Callable[[Referee, Json], JsonObject]


class Result(Code):
    """How one document of a batch came out."""

    VALID = auto()
    INVALID = auto()
    UNREADABLE = auto()


@dataclass(frozen=True)
class Checked:
    item: Item
    noun: str
    """What the document is: a receipt, a claim or a match."""
    verdict: JsonObject | None = None
    error: UmpireError | None = None
    """Why there is no verdict."""

    @property
    def result(self) -> Result:
        if self.verdict is None:
            return Result.UNREADABLE
        return Result.VALID if self.verdict["valid"] else Result.INVALID

    @property
    def label(self) -> str:
        """The document's own id, or else its operation."""
        document = self.item.document if isinstance(self.item.document, dict) else {}
        return shortened(str(document.get("id") or document.get("operation") or ""))

    @property
    def problems(self) -> list[FieldError]:
        if self.error:
            return list(self.error.errors) or [FieldError("", self.error.code, self.error.detail)]
        verdict = self.verdict or {}
        found = verdict.get("problems") or verdict.get("differences", ())
        return [FieldError(each["pointer"], each.get("code", "CLAIM_DIFFERS"), each["detail"]) for each in found]

    def as_json(self) -> JsonObject:
        place = {"source": self.item.source, "line": self.item.line, "label": self.label}
        return place | {"result": self.result.value, "problems": [vars(each) for each in self.problems]}


def check(referee: Referee, item: Item, check_match: Checker) -> Checked:
    """Tell by its fields what a document is, and check it as that."""
    if item.error:
        return Checked(item, "document", error=item.error)
    fields = item.document if isinstance(item.document, dict) else {}
    checker: Checker
    if is_export(item.document):
        noun, checker = "match", check_match
    elif isinstance(fields.get("ruleset"), str) and "trail" not in fields and {"outcome", "status"} & fields.keys():
        noun, checker = "claim", check_claim
    else:
        noun, checker = "receipt", verify
    try:
        return Checked(item, noun, checker(referee, item.document))
    except UmpireError as error:
        return Checked(item, noun, error=error)
