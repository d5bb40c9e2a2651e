"""Every problem with some rulesets, in one run. Loading refuses the same problems in the same words."""

from collections.abc import Iterable
from pathlib import Path

from umpire import games
from umpire.engine.loading import check
from umpire.engine.referee import Referee
from umpire.rulebook.faults import BadRulesets, Fault, Severity, errors
from umpire.rulebook.loader import read_rulesets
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
    found = read_rulesets(folders, drafts=True)
    _, faults = check(games.games(), found)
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
    rulesets = tuple(layer.pinned for layer in found.layers)
    return LintReport(valid=not errors(faults), rulesets=rulesets, problems=problems), faults


def draft_referee(folders: Iterable[Path]) -> tuple[Referee, list[Fault]]:
    """A referee for rules that are being edited, and their examples that do not hold yet. Other errors are raised."""
    referee, faults = check(games.games(), read_rulesets(folders, drafts=True))
    if any(fault.code != "WRONG_OUTCOME" for fault in errors(faults)):
        raise BadRulesets(errors(faults))
    return referee, errors(faults)
