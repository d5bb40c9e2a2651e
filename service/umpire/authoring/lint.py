"""Every problem with some rulesets, in one run. Loading refuses the same problems in the same words."""

from collections.abc import Iterable
from pathlib import Path

from umpire import games
from umpire.authoring.slips import slips
from umpire.authoring.trial import Trial
from umpire.engine.referee import Referee
from umpire.rulebook.faults import BadRulesets, Fault, Severity, errors, in_order
from umpire.rulebook.library import Library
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
    return LintReport(valid=not errors(faults), rulesets=rulesets, problems=problems), faults


def checked_referee(folders: Iterable[Path]) -> Referee:
    """Every operation, with the shipped rulesets and those under the folders, or BadRulesets with lint's errors."""
    referee, faults = _examined(survey(folders))
    if errors(faults):
        raise BadRulesets(errors(faults))
    return referee


def draft_referee(folders: Iterable[Path]) -> tuple[Referee, list[Fault]]:
    """The same for rules that are being edited, with the faults that were let pass since the rules can be played."""
    referee, faults = _examined(survey(folders, stand_in=True))
    if any(fault.code != "WRONG_OUTCOME" for fault in errors(faults)):
        raise BadRulesets(errors(faults))
    return referee, errors(faults)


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
        faults += slips(layer, users, referee) if users else []
    rulesets = (trials[name].ruleset if name in trials else stack.ruleset for name, stack in found.stacks.items())
    return Referee(Library(rulesets), operations), in_order(faults)
