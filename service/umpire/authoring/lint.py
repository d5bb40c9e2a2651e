"""Every problem with some rulesets, in one run. Loading refuses the same problems in the same words."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from umpire import games
from umpire.authoring.trial import Trial
from umpire.engine.referee import Referee
from umpire.rulebook.effects import EffectType
from umpire.rulebook.faults import BadRulesets, Fault, Place, Severity, in_order, nearest
from umpire.rulebook.files import Layer
from umpire.rulebook.layering import Stack
from umpire.rulebook.library import Library
from umpire.rulebook.record import Record
from umpire.rulebook.rules import Rule
from umpire.rulebook.survey import Survey, survey
from umpire.wire.model import Model


class LintProblem(Model):
    """One thing wrong with a ruleset's file."""

    severity: Severity
    """An error stops the ruleset from being loaded, and a warning does not."""
    code: str
    """A stable code for the kind of problem."""
    file: str
    """The path of the file."""
    line: int
    """The line, counting from 1."""
    pointer: str
    """A JSON pointer into the file."""
    detail: str
    """What is wrong."""
    suggestion: str
    """What to do about it."""


class LintReport(Model):
    """What checking some folders of rulesets found."""

    valid: bool
    """True if there is no error."""
    rulesets: tuple[str, ...]
    """The rulesets in the folders, each as id@version."""
    problems: tuple[LintProblem, ...]
    """The problems, by file and line."""


def lint(folders: Iterable[Path]) -> tuple[LintReport, list[Fault]]:
    found = survey(folders, stand_in=True)
    _, faults = _examined(found)
    problems = tuple(
        LintProblem(
            severity=fault.severity,
            code=fault.code,
            file=str(fault.place.source.path),
            line=fault.place.line,
            pointer=fault.place.pointer,
            detail=fault.detail,
            suggestion=fault.suggestion,
        )
        for fault in faults
    )
    rulesets = tuple(layer.pinned for layer in found.given)
    return LintReport(valid=not _errors(faults), rulesets=rulesets, problems=problems), faults


def checked_referee(folders: Iterable[Path]) -> Referee:
    """Every operation, with the shipped rulesets and those under the folders, or BadRulesets with lint's errors."""
    referee, faults = _examined(survey(folders))
    if errors := _errors(faults):
        raise BadRulesets(errors)
    return referee


def _errors(faults: list[Fault]) -> list[Fault]:
    return [fault for fault in faults if fault.severity is Severity.ERROR]


def _examined(found: Survey) -> tuple[Referee, list[Fault]]:
    """The shipped rulesets are taken on trust: their own tests have played them."""
    operations = games.operations()
    referee = Referee(Library(stack.ruleset for stack in found.stacks.values()), operations)
    trials = {name: Trial(referee, stack) for name, stack in found.stacks.items() if not stack.shipped}
    # What a base cannot play, nor can any ruleset built on it. The base comes first, and says it once.
    tried = {(fault.place, fault.code): fault for trial in reversed(trials.values()) for fault in trial.faults}
    faults = [*found.faults, *tried.values()]
    for layer in found.given:
        users = [stack for stack in found.stacks.values() if layer in stack.layers]
        faults += _unused(layer, users, referee) if users else []
    rulesets = (trials[name].ruleset if name in trials else stack.ruleset for name, stack in found.stacks.items())
    return Referee(Library(rulesets), operations), in_order(faults)


def _unused(layer: Layer, users: list[Stack], referee: Referee) -> Iterator[Fault]:
    """What a layer states that neither it nor any ruleset built on it would ever play."""
    read = {each for stack in users for operation in referee.offered(stack.ruleset) for each in operation.reads}
    known = {id for stack in users for id in stack.ruleset.lineage}
    own = next(stack for stack in users if stack.layer is layer)
    for id, entry in own.entries.items():
        if entry.record and own.is_own(id):
            if id in layer.entries or "effects" in (layer.changes[id].fields or ()):
                yield from _unread_effects(entry.record, entry.place, {*read})
            if layer.is_house:
                yield from _unlisted_examples(entry.record, entry.place, known)


def _unread_effects(record: Record, place: Place, read: set[str]) -> Iterator[Fault]:
    effects = () if record.unplayed else getattr(record, "effects", ())
    if effects and isinstance(record, Rule) and not record.special:
        advice = 'Add "special": true, or make it a stratagem.'
        yield Fault(place.below("/effects"), "UNREAD_EFFECT", "Only a special rule's effects are read.", advice)
        return
    for index, effect in enumerate(effects):
        # Any operation that reads an effect also reads what grants it.
        if effect.type is not EffectType.GRANT and effect.type not in read and effect.target not in read:
            detail = f"No operation of this ruleset reads {effect.target or effect.type}."
            others = sorted(each for each in read if type(each) is type(effect.target))
            advice = f"Those that are read: {', '.join(others)}. " if others else ""
            advice += 'If the players apply it themselves, say so in "unplayed".'
            yield Fault(place.below(f"/effects/{index}"), "UNREAD_EFFECT", detail, advice)


def _unlisted_examples(record: Record, place: Place, known: set[str]) -> Iterator[Fault]:
    for index, example in enumerate(record.examples):
        if example.ruleset and example.ruleset not in known:
            detail = f'"{example.ruleset}" is neither a base of this ruleset nor built on it, so this is not played.'
            advice = nearest(example.ruleset, known, 'Take "ruleset" out.')
            yield Fault(place.below(f"/examples/{index}/ruleset"), "IDLE_EXAMPLE", detail, advice, Severity.WARNING)
