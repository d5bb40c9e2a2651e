"""Checking a receipt by playing it again."""

from collections.abc import Iterator
from itertools import islice

from umpire.engine.comparing import differences, shown
from umpire.engine.documents import FORMAT, DiceRequest, RulesetStamp
from umpire.engine.receipt import findings_of, hashed_part, resolve
from umpire.engine.referee import Referee
from umpire.rulebook.library import Library
from umpire.rulebook.ruleset import Ruleset
from umpire.wire.documents import Json, JsonObject, canonical
from umpire.wire.errors import FieldError, Malformed, NotFound, UmpireError, quoted, shortened

MAX_REWORDINGS = 1000
MAX_QUOTED = 1000


def verify(referee: Referee, receipt: Json) -> JsonObject:
    """The Verdict on a receipt, given as plain JSON. What is no receipt at all is Malformed."""
    if not isinstance(receipt, dict) or not {"ruleset", "trail", "digest"} & receipt.keys():
        raise Malformed.at("", "NOT_A_RECEIPT", "This is not a receipt. Send the whole answer to a resolve request.")
    try:
        replay = _replay(referee, receipt)
    except UmpireError as refusal:
        return verdict(problem_in(refusal), [], [])
    changed = list(islice(rewordings(receipt, replay), MAX_REWORDINGS))
    return verdict(first_problem(receipt, replay), replay["trail"], changed)


def verdict(
    problem: FieldError | None, trail: list[JsonObject], rewordings: list[JsonObject], result: JsonObject | None = None
) -> JsonObject:
    problems = [vars(problem)] if problem else []
    return {"valid": not problems, "problems": problems, "rewordings": rewordings, "result": result, "trail": trail}


def problem_in(refusal: UmpireError) -> FieldError:
    return refusal.errors[0] if refusal.errors else FieldError("", refusal.code, refusal.detail)


def rewordings(receipt: JsonObject, replay: JsonObject, at: str = "") -> Iterator[JsonObject]:
    """Where a receipt's prose, which no digest covers, is not its replay's."""
    yield from reworded(receipt.get("pending"), replay["pending"], "purpose", f"{at}/pending")
    for name, prose in (("violations", "message"), ("trail", "text")):
        if isinstance(receipt.get(name), list) and receipt[name] != replay[name]:
            for index, (stated, actual) in enumerate(zip(receipt[name], replay[name], strict=False)):
                yield from reworded(stated, actual, prose, f"{at}/{name}/{index}")
    for index, (stated, actual) in enumerate(zip(findings_of(receipt), findings_of(replay), strict=False)):
        if isinstance(stated, dict) and "message" in stated:  # Release 1.0.0 wrote none.
            yield from reworded(stated, actual, "message", f"{at}/outcome/findings/{index}")


def reworded(stated: Json, actual: JsonObject | None, field: str, at: str) -> Iterator[JsonObject]:
    """The Rewording of one field of an object, if it has one."""
    if actual and isinstance(stated, dict) and (words := stated.get(field)) != actual[field]:
        words = words if words is None or isinstance(words, str) else shown(words)
        quotes = {"stated": words and shortened(words, MAX_QUOTED), "replayed": shortened(actual[field], MAX_QUOTED)}
        yield {"pointer": f"{at}/{field}", **quotes}


def first_problem(receipt: JsonObject, replay: JsonObject) -> FieldError | None:
    """Where a receipt first departs from its replay, prose aside."""
    stated, actual = hashed_part(receipt), hashed_part(replay)
    if canonical(stated) != canonical(actual):
        first = next(differences(stated, actual))
        detail = f"The receipt has {shown(first.stated)}, but the replay gives {shown(first.actual)}."
        return FieldError(first.pointer, "REPLAY_DIFFERS", detail)
    if receipt.get("digest") != replay["digest"]:
        return FieldError("/digest", "WRONG_DIGEST", "The digest is not the one of this receipt.")
    return None


def stamped_ruleset(library: Library, written: Json) -> Ruleset:
    """The very ruleset that a document's `ruleset` names, or Malformed saying which one is needed."""
    stamp = RulesetStamp.read(written, at="/ruleset")
    pinned = f"{stamp.id}@{stamp.version}"
    try:
        ruleset = library.ruleset(pinned)
    except NotFound:
        detail = f"This needs the ruleset {quoted(pinned)}, which is not loaded. Load its folder, or a newer Umpire."
        raise Malformed.at("/ruleset", "RULESET_NOT_LOADED", detail) from None
    if stamp.digest != ruleset.digest:
        detail = (
            f"This was played under other rules than the {pinned} that is loaded, whose digest is {ruleset.digest}."
        )
        raise Malformed.at("/ruleset/digest", "RULESET_DIFFERS", detail)
    return ruleset


def _replay(referee: Referee, receipt: JsonObject) -> JsonObject:
    for name in ("format", "operation", "ruleset", "input", "dice"):
        if name not in receipt:
            raise Malformed.at(f"/{name}", "MISSING_FIELD", f'The receipt has no "{name}".')
    if receipt["format"] != FORMAT:
        detail = f"The receipt has format {shown(receipt['format'])}, and this release reads up to {FORMAT}."
        raise Malformed.at("/format", "UNKNOWN_FORMAT", detail)
    ruleset = stamped_ruleset(referee.library, receipt["ruleset"])
    try:
        operation = referee.operation(str(receipt["operation"]), ruleset)
    except NotFound as error:
        raise Malformed.at("/operation", error.code, error.detail) from None
    dice = DiceRequest.read(receipt["dice"], at="/dice")
    # Never a fresh seed, and a seed alone: faces that it does not give then show as a difference.
    dice = DiceRequest(faces=dice.faces or ()) if dice.seed is None else DiceRequest(seed=dice.seed)
    return resolve(operation, ruleset, receipt["input"], dice)
