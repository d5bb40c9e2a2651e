"""Playing an operation into a receipt."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from umpire.dice.sources import Dice, ImpossibleFace, SeededDice, TableDice
from umpire.engine.documents import FORMAT, DiceRequest
from umpire.engine.operation import AnyOperation
from umpire.engine.stops import Stop, Waiting
from umpire.engine.table import Table
from umpire.engine.time_limit import draw_seed
from umpire.rulebook.record import RulesetFault, Status
from umpire.rulebook.ruleset import Ruleset
from umpire.wire.documents import Json, JsonObject, digest, plain
from umpire.wire.errors import Malformed
from umpire.wire.model import Model


def resolve(operation: AnyOperation, ruleset: Ruleset, input: Json, dice: DiceRequest | None) -> JsonObject:
    """Play a request with the dice that it names."""
    seed, given = (dice.seed, dice.faces) if dice else (None, None)
    if seed is None and given is None:
        seed = draw_seed()
    try:
        receipt = play(operation, ruleset, input, TableDice(given or ()) if seed is None else SeededDice(seed), seed)
    except ImpossibleFace as error:
        detail = f"A D{error.sides} cannot show {error.face}."
        raise Malformed.at(f"/dice/faces/{error.index}", "IMPOSSIBLE_FACE", detail) from None
    if given:
        _check_faces(given, receipt)
    return receipt


def play(operation: AnyOperation, ruleset: Ruleset, input: Json, dice: Dice, seed: str | None = None) -> JsonObject:
    """Play a request with any source of dice. `seed` is only written into the receipt."""
    request = operation.input.read(input, at="/input", context=ruleset)
    table = Table(ruleset, dice, ask=vars(request).get("ask", False))
    status, outcome, pending = Status.RESOLVED, None, None
    try:
        with nullcontext() if ruleset.shipped else house_rule_faults(operation, ruleset):
            outcome = operation.play(request, table).as_json()
    except Stop as stop:
        status, pending = stop.status, stop.pending if isinstance(stop, Waiting) else None
    for step in table.trail:
        step["values"] = plain(step["values"])
    receipt = {
        "format": FORMAT,
        **header(operation, ruleset, request),
        "dice": {"seed": seed, "faces": table.faces},
        "status": status.value,
        "outcome": outcome,
        "pending": pending,
        "violations": table.violations,
        "trail": table.trail,
    }
    receipt["digest"] = digest(hashed_part(receipt))
    return receipt


def header(operation: AnyOperation, ruleset: Ruleset, request: Model) -> JsonObject:
    """What was asked, and under which rules."""
    return {"operation": operation.name, "ruleset": ruleset.stamp, "input": request.as_json(defaults=False)}


def hashed_part(receipt: JsonObject) -> JsonObject:
    """A receipt less its prose and its digest. It may be a forged one, of any shape."""
    bare: JsonObject = _without(receipt, "digest")
    for name, prose in (("trail", "text"), ("violations", "message")):
        if (items := bare.get(name)) and isinstance(items, list):
            bare[name] = [_without(item, prose) for item in items]
    if findings := findings_of(bare):
        bare["outcome"] = bare["outcome"] | {"findings": [_without(item, "message") for item in findings]}
    if bare.get("pending"):
        bare["pending"] = _without(bare["pending"], "purpose")
    return bare


def findings_of(receipt: JsonObject) -> list[Json]:
    """The one part of an outcome that has prose."""
    findings = outcome.get("findings") if isinstance(outcome := receipt.get("outcome"), dict) else None
    return findings if isinstance(findings, list) else []


@contextmanager
def house_rule_faults(operation: AnyOperation, ruleset: Ruleset) -> Iterator[None]:
    """A schema cannot rule out every unplayable number, such as a divisor of 0."""
    try:
        yield
    except (ArithmeticError, LookupError, ValueError) as error:
        if ruleset.shipped or isinstance(error, ImpossibleFace):
            raise
        cause = str(error).partition("\n")[0]
        detail = f"A value in {ruleset.pinned} cannot be played by {operation.name}: {cause}."
        raise RulesetFault("UNPLAYABLE_VALUE", detail) from error


def _without(item: Json, key: str) -> Json:
    if not isinstance(item, dict):
        return item
    rest = item.copy()
    rest.pop(key, None)
    return rest


def _check_faces(given: tuple[int, ...], receipt: JsonObject) -> None:
    used = receipt["dice"]["faces"]
    for index, (face, drawn) in enumerate(zip(given, used, strict=False)):
        if face != drawn:
            detail = f"The seed gives {drawn} here, not {face}. Send either a seed or faces."
            raise Malformed.at(f"/dice/faces/{index}", "SEED_AND_FACES", detail)
    if len(given) > len(used) and receipt["status"] == Status.RESOLVED:
        detail = f"Faces were left over: {len(given)} given, {len(used)} needed."
        raise Malformed.at(f"/dice/faces/{len(used)}", "FACES_LEFT_OVER", detail)
