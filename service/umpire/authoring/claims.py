"""Checking an outcome that somebody else worked out."""

from collections.abc import Iterator
from typing import Annotated, Self

from pydantic import Field, model_validator

from umpire.engine.comparing import ABSENT, Difference, differences, shown
from umpire.engine.documents import DiceRequest, OddsRequest, Step
from umpire.engine.receipt import resolve
from umpire.engine.referee import Referee
from umpire.rulebook.record import Status
from umpire.wire.documents import Json, JsonObject
from umpire.wire.errors import Malformed, did_you_mean, pointer
from umpire.wire.model import Model, Name, invalid

FORMAT = 1
MAX_DIFFERENCES = 100


class ClaimedViolation(Model):
    """A reason why the rules forbid the request. A field that is left out is not checked."""

    code: Name
    """The stable code of the violation."""
    rule: Name | None = None
    """The ref of the record that forbids it."""
    path: Name | None = None
    """A JSON pointer to the part of the request at fault."""


class Claim(OddsRequest):
    """A request, with the answer that a client worked out for itself. A conformance vector is a claim too."""

    operation: Name
    """The operation that was played."""
    dice: DiceRequest | None = None
    """The dice that were used. Left out, it claims that none is rolled."""
    status: Status = Status.RESOLVED
    """The status that the client came to."""
    outcome: JsonObject | None = None
    """The outcome that it came to. A field that is left out is not checked."""
    violations: Annotated[tuple[ClaimedViolation, ...], Field(max_length=1000)] | None = None
    """For ILLEGAL, all the violations in order. Left out, they are not checked."""
    id: Name | None = None
    """A label of the client's own, which names the claim in the report of a batch."""
    ruleset_digest: Name | None = None
    """The digest that the ruleset has to have."""
    format: Annotated[int, Field(ge=1, le=FORMAT)] = FORMAT
    """The version of this document's format."""

    @model_validator(mode="after")
    def _claims_something(self) -> Self:
        if self.status is Status.RESOLVED and not self.outcome:
            raise invalid("EMPTY_CLAIM", "Give at least one field of the outcome, or another status.", "outcome")
        return self


class ClaimDifference(Model):
    """A field that a claim has wrong."""

    pointer: str
    """A JSON pointer into the claim."""
    claimed: Json | None
    """What the claim has there. Null if it has nothing."""
    actual: Json | None
    """What the rules give. Null if they give nothing."""
    detail: str
    """The difference in words."""


class ClaimVerdict(Model):
    """Whether a claim is right."""

    valid: bool
    """True if all that was claimed is what the rules give."""
    differences: tuple[ClaimDifference, ...]
    """The fields that differ, up to the first hundred."""
    unchecked: tuple[str, ...]
    """Pointers to the fields of the outcome that the claim left out."""
    status: Status
    """The status that the rules give."""
    outcome: JsonObject | None
    """The outcome that the rules give."""
    trail: tuple[Step, ...]
    """Every die and modifier, which shows why."""


def check_claim(referee: Referee, body: Json) -> JsonObject:
    """Play a Claim, and answer with a ClaimVerdict."""
    claim = Claim.read(body)
    receipt = _replay(referee, claim)
    found = [_described(each, receipt) for each in _differences(claim, receipt)]
    left_out = [pointer("outcome", name) for name in receipt["outcome"] or () if name not in (claim.outcome or ())]
    return {
        "valid": not found,
        "differences": found[:MAX_DIFFERENCES],
        "unchecked": left_out,
        **{name: receipt[name] for name in ("status", "outcome", "trail")},
    }


def _replay(referee: Referee, claim: Claim) -> JsonObject:
    ruleset = referee.library.ruleset(claim.ruleset)
    operation = referee.operation(claim.operation, ruleset)
    if claim.ruleset_digest not in (None, ruleset.digest):
        detail = f"This is for other rules than the {ruleset.pinned} that is loaded, whose digest is {ruleset.digest}."
        raise Malformed.at("/rulesetDigest", "RULESET_DIFFERS", detail)
    seed, faces = (claim.dice.seed, claim.dice.faces or ()) if claim.dice else (None, ())
    try:
        return resolve(operation, ruleset, claim.input, DiceRequest(seed=seed, faces=faces))
    except Malformed as refusal:
        if refusal.code != "FACES_LEFT_OVER":
            raise
        # Rolling too many dice is a mistake in the claim, and the trail shows which were called for.
        needed = int(refusal.errors[0].pointer.rpartition("/")[2])
        return resolve(operation, ruleset, claim.input, DiceRequest(seed=seed, faces=faces[:needed]))


def _differences(claim: Claim, receipt: JsonObject) -> Iterator[Difference]:
    if claim.status != receipt["status"]:
        yield Difference("/status", claim.status.value, receipt["status"])
        return
    given, used = claim.dice and claim.dice.faces, receipt["dice"]["faces"]
    if given and claim.status is Status.RESOLVED and len(given) != len(used):
        yield Difference("/dice/faces", list(given), used)
    yield from differences(claim.outcome or None, receipt["outcome"], "/outcome", partial=True)
    if claim.violations is not None:
        stated = [each.as_json(defaults=False) for each in claim.violations]
        actual = [{name: each[name] for name in ClaimedViolation.model_fields} for each in receipt["violations"]]
        yield from differences(stated, actual, "/violations", partial=True)


def _described(difference: Difference, receipt: JsonObject) -> JsonObject:
    detail = f"The claim has {shown(difference.stated)}, but the rules give {shown(difference.actual)}."
    parent, _, name = difference.pointer.rpartition("/")
    if parent == "/outcome" and difference.actual is ABSENT:
        detail += did_you_mean(name, receipt["outcome"])
    elif difference.pointer == "/status" and receipt["violations"]:
        detail += f" {receipt['violations'][0]['message']}"
    elif difference.pointer == "/status" and receipt["pending"]:
        detail += f" Still to come: {receipt['pending']['purpose']}"
    claimed, actual = (None if side is ABSENT else side for side in (difference.stated, difference.actual))
    return {"pointer": difference.pointer, "claimed": claimed, "actual": actual, "detail": detail}
