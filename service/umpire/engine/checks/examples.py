"""A house ruleset's own examples have to hold, and those that it inherits have to be playable."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from umpire.engine.comparing import ABSENT, shown
from umpire.engine.documents import DiceRequest
from umpire.engine.examples import LeadingFaces, applied, mismatches
from umpire.engine.receipt import play, resolve
from umpire.engine.referee import Referee
from umpire.rulebook.faults import Fault, Place, Severity, nearest
from umpire.rulebook.layering import Stack
from umpire.rulebook.record import Example, Record, RulesetFault, Status
from umpire.rulebook.ruleset import Ruleset
from umpire.wire.documents import JsonObject
from umpire.wire.errors import UmpireError

_WORD = re.compile(r"[a-z0-9]+(?:-[a-z0-9]+)*")
_QUOTED = re.compile(r"[\"']([a-z0-9-]+)[\"']")


class ExampleCheck:
    """Plays the examples of one ruleset, and collects `faults`."""

    def __init__(self, referee: Referee, stack: Stack) -> None:
        self._referee = referee
        self._stack = stack
        self._unplayable: dict[Place, Fault] = {}
        self._house_ids = {id for layer in stack.layers if layer.is_house for id in layer.ids}
        self._stale: set[int] = set()
        self.faults: list[Fault] = []
        for record, example, place in self._own_examples():
            self.faults += self._check(record, example, place)
        for record, example in self._inherited_examples():
            if not self._still_holds(record, example):
                self._stale.add(id(example))
        self._check_operations()
        self.faults += self._unplayable.values()

    @property
    def ruleset(self) -> Ruleset:
        """The ruleset, less the inherited examples that its changes have made untrue."""

        def current(record: Record) -> Record:
            examples = tuple(example for example in record.examples if id(example) not in self._stale)
            return record.model_copy(update={"examples": examples})

        ruleset = self._stack.ruleset
        return replace(ruleset, records={id: current(record) for id, record in ruleset.records.items()})

    def _own_examples(self) -> Iterator[tuple[Record, Example, Place]]:
        stack, lineage = self._stack, self._stack.ruleset.lineage
        for id, entry in stack.entries.items():
            played = (id, *(link.id for link in entry.links if link.pointer.startswith("/effects/")))
            if entry.record and stack.faulty_ids.isdisjoint(played):
                for index, example in enumerate(entry.record.examples):
                    named_here = example.ruleset == stack.layer.id and lineage.count(stack.layer.id) == 1
                    if named_here or (stack.is_own(id) and example.ruleset in (None, *lineage)):
                        yield entry.record, example, entry.place.below(f"/examples/{index}")

    def _inherited_examples(self) -> Iterator[tuple[Record, Example]]:
        """Those of patched and removed records too, since they lead to the very values that have changed."""
        stack = self._stack
        stated = [entry.record for layer in stack.layers[:-1] for entry in layer.entries.values()]
        in_force = [entry.record for id, entry in stack.entries.items() if not stack.is_own(id)]
        for record in {id(each): each for each in (*stated, *in_force) if each}.values():
            yield from ((record, each) for each in record.examples if each.ruleset in (None, *stack.ruleset.lineage))

    def _check_operations(self) -> None:
        """Matches and other operations count on each operation that a game has, and on the record that brings it."""
        stack = self._stack
        for operation in self._referee.operations.values():
            for id in operation.offered_with:
                if id in stack.removed and id in self._house_ids and not operation.offered_by(stack.ruleset):
                    self._unplayable.setdefault(stack.removed[id], self._still_needed(id, operation.name))

    def _check(self, record: Record, example: Example, place: Place) -> Iterator[Fault]:
        try:
            receipt = self._resolve(example)
        except RulesetFault as error:
            self._report_cause(record, example, error)
        except UmpireError as error:
            if not self._touches_a_fault(example, [error.detail, *(each.detail for each in error.errors)]):
                yield from _refused(error, place)
        else:
            if not self._touches_a_fault(example, [step["rule"] for step in receipt["trail"]]):
                yield from _wrong_outcomes(record, example, receipt, place)

    def _still_holds(self, record: Record, example: Example) -> bool:
        try:
            receipt = self._play(example, self._stack.ruleset)
            played = receipt["dice"]["faces"] == list(example.faces)
            if not played and example.status is not Status.RESOLVED:
                receipt, played = self._resolve(example), True
        except RulesetFault as error:
            self._report_cause(record, example, error)
            return False
        except UmpireError:  # It names something that is gone, such as a stratagem or a whole operation.
            return False
        return played and not any(mismatches(example, receipt)) and record.id in applied(receipt)

    def _resolve(self, example: Example) -> JsonObject:
        """With just its own dice."""
        operation = self._referee.operation(example.operation, self._stack.ruleset)
        return resolve(operation, self._stack.ruleset, example.input, DiceRequest(faces=example.faces))

    def _play(self, example: Example, ruleset: Ruleset) -> JsonObject:
        """To the end, with more dice if it needs them."""
        operation = self._referee.operation(example.operation, ruleset)
        return play(operation, ruleset, example.input, LeadingFaces(example.faces, "check"))

    def _touches_a_fault(self, example: Example, texts: Iterable[str]) -> bool:
        """Whether an example touches something about which a fault has been reported."""
        if not self._stack.faulty_ids:
            return False
        written = json.dumps(example.input).lower()
        words = _WORD.findall(" ".join((*texts, written, re.sub(r"(?<=\w) (?=\w)", "-", written))))
        return not self._stack.faulty_ids.isdisjoint(words)

    def _report_cause(self, record: Record, example: Example, error: RulesetFault) -> None:
        """Put the fault on the removal or the house record that it comes from, once."""
        stack = self._stack
        named = _WORD.findall(error.detail.replace(example.operation + ":", ""))
        if self._touches_a_fault(example, [error.detail, record.id]):
            return
        gone = [id for id in _QUOTED.findall(error.detail) if id in stack.removed]
        suspects = (id for id in (*named, record.id, *self._applied_by_bases(example)) if id in self._house_ids)
        culprit = next((id for id in (*gone, *suspects) if id in stack.entries or id in stack.removed), None)
        if culprit and culprit in stack.removed:
            fault = self._still_needed(culprit, example.operation)
        else:
            advice = f"Compare it with what it replaces. It fails on {example.operation} {shown(example.input)}"
            place = stack.entries[culprit].place if culprit else stack.layer.place
            fault = Fault(place, "UNPLAYABLE", error.detail, advice)
        self._unplayable.setdefault(fault.place, fault)

    def _still_needed(self, id: str, operation: str) -> Fault:
        detail = f'"{id}" is removed, but the operation {operation} needs it.'
        return Fault(self._stack.removed[id], "STILL_NEEDED", detail, "Keep it, and patch what you want to change.")

    def _applied_by_bases(self, example: Example) -> Iterator[str]:
        for base in self._stack.manifest.extends:
            try:
                yield from sorted(applied(self._play(example, self._referee.library.ruleset(base))))
            except UmpireError:
                continue


def _refused(error: UmpireError, place: Place) -> Iterator[Fault]:
    advice = "`umpire operations` lists the operations, and describes the input of each."
    if not error.errors:
        yield Fault(place.below("/operation"), "BAD_EXAMPLE", error.detail, advice)
    misspelt = " ".join(each.detail for each in error.errors if each.code == "UNKNOWN_FIELD")
    for each in error.errors:
        if each.code != "MISSING_FIELD" or f'mean "{each.pointer.rpartition("/")[2]}"' not in misspelt:
            on_dice = each.pointer.startswith("/dice")
            here = place.below(each.pointer.removeprefix("/dice"))
            yield Fault(here, "BAD_EXAMPLE", each.detail, "List just the dice that are thrown." if on_dice else advice)


def _wrong_outcomes(record: Record, example: Example, receipt: JsonObject, place: Place) -> Iterator[Fault]:
    for wrong in mismatches(example, receipt):
        detail = f"The example has {shown(wrong.stated)}, but the rules give {shown(wrong.actual)}."
        advice = "Correct the example or the rule. `umpire resolve` shows the working."
        if wrong.pointer == "/status" and receipt["violations"]:
            advice = receipt["violations"][0]["message"]
        elif wrong.pointer == "/status" and receipt["status"] == Status.AWAITING_DICE:
            advice = f"Add the faces for: {receipt['pending']['purpose']}."
        elif wrong.actual is ABSENT:
            advice = nearest(wrong.pointer.rpartition("/")[2], receipt["outcome"], advice)
        yield Fault(place.below(wrong.pointer), "WRONG_OUTCOME", detail, advice)
    if record.id not in applied(receipt) and not any(mismatches(example, receipt)):
        detail = f'The trail of this example does not apply "{record.id}".'
        advice = "Give it an input on which the record bears."
        yield Fault(place, "IDLE_EXAMPLE", detail, advice, Severity.WARNING)
