"""What a check finds. Each finding also has a step in the trail, which holds its values."""

from enum import auto

from umpire.engine.table import Table
from umpire.games.wh40k.army import ArmyUnit
from umpire.rulebook.record import Record
from umpire.wire.documents import Json
from umpire.wire.model import Code, Model


class Severity(Code):
    """How much a finding matters. Only an ERROR makes an army illegal."""

    ERROR = auto()
    WARNING = auto()
    NOTE = auto()


class FindingCode(Code):
    """What was found."""

    OVER_POINTS = auto()
    POINTS_DIFFER = auto()
    OUTSIDE_RECOMMENDED_POINTS = auto()
    TOO_MANY_CHOICES = auto()
    TOO_FEW_CHOICES = auto()
    NOT_ON_CHART = auto()
    FORMATION_FILLS_SLOTS = auto()
    SLOT_TAKEN_BY_FORMATION = auto()
    FORMATIONS_OVER_ALLOWANCE = auto()
    NOTHING_SCORES = auto()
    RULES_NOT_MODELLED = auto()
    FLYER = auto()


class Unchecked(Code):
    """What a check left open: for a codex or a datasheet to settle, or POINTS_LIMIT if none was given."""

    POINTS_LIMIT = auto()
    UNIT_COSTS = auto()
    UNIT_OPTIONS = auto()
    CODEX_LIMITS = auto()
    ALLIES = auto()
    FORMATION_DATASHEETS = auto()


class Finding(Model):
    """One thing that a check found."""

    severity: Severity
    """How much it matters."""
    code: FindingCode
    """What it is."""
    rule: str
    """The ref of the rule that it rests on."""
    unit_id: str | None
    """The unit that it concerns, or null for the whole army."""
    message: str
    """The finding in a sentence, to show to the player. Like all prose, it is left out of the digest."""
    step: int
    """The index of the trail's step that has its values."""


class Report:
    """The findings of one check, as they are made."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.findings: list[Finding] = []
        self.not_checked: list[Unchecked] = []

    def add(
        self, severity: Severity, code: FindingCode, rule: Record, unit: ArmyUnit | None, text: str, **values: Json
    ) -> None:
        unit_id = unit.id if unit else None
        step = len(self.table.trail)
        self.findings.append(
            Finding(severity=severity, code=code, rule=rule.ref, unit_id=unit_id, message=text, step=step)
        )
        self.table.note(rule, "FINDING", text, severity=severity, code=code, unitId=unit_id, **values)

    def skip(self, what: Unchecked, rule: Record, text: str) -> None:
        self.not_checked.append(what)
        self.table.note(rule, "NOT_CHECKED", text, code=what)
