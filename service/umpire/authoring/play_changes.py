"""What changes in play between two rulesets, found by playing the same examples under each."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction

from umpire.authoring.json_changes import changes
from umpire.dice.sources import ImpossibleFace, TableDice
from umpire.engine.comparing import shown
from umpire.engine.odds import odds
from umpire.engine.receipt import play
from umpire.engine.referee import Referee
from umpire.rulebook.record import Example, Status
from umpire.rulebook.ruleset import Ruleset
from umpire.wire.documents import Json, JsonObject, canonical
from umpire.wire.errors import UmpireError
from umpire.wire.model import Model

_REFUSED = "REFUSED"


class OutcomeChange(Model):
    """A part of an answer that differs for the same dice."""

    faces: tuple[int, ...]
    """The dice."""
    pointer: str
    """A JSON pointer into the answer. A `/status` of REFUSED means that the ruleset does not take the request."""
    before: Json | None
    """Its value under the first ruleset. Null if it has none."""
    after: Json | None
    """Its value under the second. Null if it has none."""
    text: str
    """The change in words."""


class OddsChange(Model):
    """A measure whose chances differ."""

    measure: str
    """The field of the outcome."""
    mean_before: float
    """Its average under the first ruleset. For a yes or no, the chance of yes."""
    mean_after: float
    """The same under the second."""
    text: str
    """The change in words."""


class PlayChange(Model):
    """A request, taken from the examples, that comes out differently."""

    operation: str
    """The operation."""
    input: JsonObject
    """Its input."""
    outcomes: tuple[OutcomeChange, ...]
    """What differs with the examples' own dice."""
    odds: tuple[OddsChange, ...]
    """What differs over every way that the dice can fall."""


@dataclass(frozen=True)
class _ExamplePlayer:
    referee: Referee
    ruleset: Ruleset

    def answer(self, example: Example) -> JsonObject:
        """What the players would notice. Which record is cited for it makes no difference to them."""
        try:
            operation = self.referee.operation(example.operation, self.ruleset)
            receipt = play(operation, self.ruleset, example.input, TableDice(example.faces))
        except (UmpireError, ImpossibleFace):
            return {"status": _REFUSED}
        noticed: JsonObject = _without_citations(
            {name: receipt[name] for name in ("status", "outcome", "pending", "violations")}
        )
        return noticed

    def measures(self, example: Example) -> list[JsonObject]:
        try:
            operation = self.referee.operation(example.operation, self.ruleset)
            found: list[JsonObject] = (
                odds(operation, self.ruleset, example.input)["measures"] if operation.rolls else []
            )
        except UmpireError:
            return []
        return found


def play_changes(referee: Referee, old: Ruleset, new: Ruleset, bases: Iterable[Ruleset] = ()) -> Iterator[PlayChange]:
    """Where both have changed a record, the examples that reach it may be left only in their `bases`."""
    before, after = _ExamplePlayer(referee, old), _ExamplePlayer(referee, new)
    for examples in _requests((old, new, *bases)):
        first = examples[0]
        answers = [(each.faces, before.answer(each), after.answer(each)) for each in examples]
        outcomes = tuple(change for each in answers for change in _outcome_changes(*each))
        # With no dice on either side, the odds would only say the outcome again.
        rolls = any(faces or Status.AWAITING_DICE in (was["status"], now["status"]) for faces, was, now in answers)
        chances = tuple(_odds_changes(before.measures(first), after.measures(first), _flags(answers))) if rolls else ()
        if outcomes or chances:
            yield PlayChange(operation=first.operation, input=first.input, outcomes=outcomes, odds=chances)


def _requests(rulesets: Iterable[Ruleset]) -> list[list[Example]]:
    """Their examples, in groups that differ only in their dice."""
    groups: dict[tuple[str, bytes], dict[tuple[int, ...], Example]] = {}
    for record in (record for ruleset in rulesets for record in ruleset.records.values()):
        for example in record.examples:
            groups.setdefault((example.operation, canonical(example.input)), {}).setdefault(example.faces, example)
    return [list(groups[key].values()) for key in sorted(groups)]


def _flags(answers: list[tuple[tuple[int, ...], JsonObject, JsonObject]]) -> set[str]:
    outcomes = (answer.get("outcome") or {} for _, *pair in answers for answer in pair)
    return {name for outcome in outcomes for name, value in outcome.items() if isinstance(value, bool)}


def _outcome_changes(faces: tuple[int, ...], before: JsonObject, after: JsonObject) -> Iterator[OutcomeChange]:
    rolled = f"with {json.dumps(faces)}, " if faces else ""
    if before["status"] != after["status"]:
        text = f"{rolled}it is {_status_in_words(after)}, not {_status_in_words(before)}"
        yield OutcomeChange(faces=faces, pointer="/status", before=before["status"], after=after["status"], text=text)
        return
    for found in changes(before, after):
        text = f"{rolled}{found.pointer.removeprefix('/outcome')[1:]} {found.words}"
        yield OutcomeChange(faces=faces, pointer=found.pointer, before=found.before, after=found.after, text=text)


def _status_in_words(answer: JsonObject) -> str:
    if answer.get("outcome"):
        return f"{answer['status']} as {shown(answer['outcome'])}"
    violations = ", ".join(each["code"] for each in answer.get("violations", ()))
    return f"{answer['status']} ({violations})" if violations else str(answer["status"])


def _without_citations(value: Json) -> Json:
    if isinstance(value, list):
        return [_without_citations(item) for item in value]
    if isinstance(value, dict):
        return {
            key: _without_citations(item) for key, item in value.items() if key not in ("rule", "message", "purpose")
        }
    return value


def _odds_changes(before: list[JsonObject], after: list[JsonObject], flags: set[str]) -> Iterator[OddsChange]:
    # Where one side has no odds, the request is refused or illegal there, which its status shows.
    earlier = {measure["name"]: measure for measure in before}
    for new in after:
        if (old := earlier.get(new["name"])) and old["chances"] != new["chances"]:
            text = _chances_in_words(old, new, is_flag=old["name"] in flags)
            yield OddsChange(measure=old["name"], mean_before=old["mean"], mean_after=new["mean"], text=text)


def _chances_in_words(old: JsonObject, new: JsonObject, *, is_flag: bool) -> str:
    name = old["name"]
    if is_flag:
        return "{} {}% of the time, not {}%".format(name, *_distinct_decimals(100 * new["mean"], 100 * old["mean"], 0))
    if len(old["chances"]) == len(new["chances"]) == 1:
        return f"{name} is always {new['chances'][0]['value']}, not {old['chances'][0]['value']}"
    if old["mean"] != new["mean"]:
        return "{} averages {}, not {}".format(name, *_distinct_decimals(new["mean"], old["mean"], 2))
    was, now = ({each["value"]: Fraction(each["fraction"]) for each in side["chances"]} for side in (old, new))
    value = max(sorted(was | now), key=lambda each: abs(float(was.get(each, 0) - now.get(each, 0))))
    chances = _distinct_decimals(float(100 * now.get(value, 0)), float(100 * was.get(value, 0)), 0)
    return "{} is {} {}% of the time, not {}%".format(name, value, *chances)


def _distinct_decimals(first: float, second: float, places: int) -> tuple[str, str]:
    """Two numbers with as few decimal places as it takes to tell them apart."""
    while places < 12 and f"{first:.{places}f}" == f"{second:.{places}f}":
        places += 1
    return f"{first:.{places}f}", f"{second:.{places}f}"
