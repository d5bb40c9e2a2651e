"""The force organisation chart."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from pydantic.alias_generators import to_camel

from umpire.games.armies.findings import FindingCode, Report, Severity
from umpire.games.wh40k.army import ArmyUnit, Formation, Role
from umpire.games.wh40k.unit_types import UnitType
from umpire.wire.model import Model

_LARGE_UNITS = {
    UnitType.SUPER_HEAVY: (Role.HEAVY_SUPPORT, "superHeavySlots"),
    UnitType.FLYER: (Role.FAST_ATTACK, "flyerSlots"),
}


class SlotCount(Model):
    """One row of the chart."""

    detachment_id: str | None
    """The detachment whose chart it is. Null if the whole army shares one."""
    role: Role
    """The kind of slot."""
    used: int
    """How many are taken."""
    min: int
    """How many must be."""
    max: int
    """How many may be."""


def check_chart(units: Sequence[ArmyUnit], formations: Sequence[Formation], report: Report) -> tuple[SlotCount, ...]:
    ruleset = report.table.ruleset
    sharing = ruleset.ruling("detachments")
    if "formations" not in ruleset and formations:
        members = {unit_id for formation in formations for unit_id in formation.unit_ids}
        report.table.cite(sharing, "Formations stand outside the chart.", unitIds=sorted(members))
        units, formations = [unit for unit in units if unit.id not in members], ()
        if not units:
            return ()
    forces: defaultdict[str | None, list[ArmyUnit]] = defaultdict(list)
    for unit in units:
        forces[unit.detachment_id].append(unit)
    apart = sharing.switch("chartEach") and not formations
    if len(forces) > 1:
        text = "Each detachment has a chart of its own." if apart else "All detachments share one chart."
        report.table.cite(sharing, text, chartEach=apart)
    if not apart or len(forces) < 2:
        forces = defaultdict(list, {None: list(units)})
    charts = [_Chart(report, detachment_id, members, formations) for detachment_id, members in forces.items()]
    min(charts, key=_Chart.shortfall).require_compulsory()
    return tuple(row for chart in charts for row in chart.rows())


class _Chart:
    """One chart, filled with some units."""

    def __init__(
        self, report: Report, detachment_id: str | None, units: list[ArmyUnit], formations: Sequence[Formation]
    ) -> None:
        self._report, self._table, self._detachment_id = report, report.table, detachment_id
        self._rule = self._table.ruleset.rule("force-organisation")
        self._most = {role: most for role in Role if (most := self._rule.numbers.get(_key(role, "Max"))) is not None}
        self._least = {role: self._rule.numbers.get(_key(role, "Min"), 0) for role in self._most}
        self._is_primary = False
        self._used: Counter[Role] = Counter()
        self._filled_by: dict[Role, Formation] = {}

        by_id = {unit.id: unit for unit in units}
        slots = {unit.id: self._slots(unit) for unit in units}
        for formation in formations:
            for unit_id, role in self._overflow(formation, slots):
                del slots[unit_id][role]
        for unit_id, wanted in slots.items():
            for role, count in wanted.items():
                self._take(by_id[unit_id], role, count)
        taken = ", ".join(f"{role.printed} {self._used[role]} of {most}" for role, most in self._most.items())
        used = {_key(role): self._used[role] for role in self._most}
        self._table.note(self._rule, "TOTAL", f"Slots taken: {taken}.", detachmentId=detachment_id, **used)

    def _slots(self, unit: ArmyUnit) -> Counter[Role]:
        ruleset = self._table.ruleset
        if "large-units" in ruleset and unit.is_a(*_LARGE_UNITS):
            return self._large_slots(unit)
        if unit.parent_id or unit.role in (Role.DEDICATED_TRANSPORT, Role.NO_SLOT):
            return Counter()
        if unit.role not in self._most:
            slot = "slot" if unit.role is Role.OTHER else f"slot, {unit.role.printed},"
            text = f"{unit.name}: its {slot} is not on the chart, so it takes none. Agree on it, or correct its role."
            ruling = ruleset.ruling("off-the-chart")
            self._report.add(Severity.WARNING, FindingCode.NOT_ON_CHART, ruling, unit, text, role=unit.role)
            return Counter()
        return Counter({unit.role: 1})

    def _large_slots(self, unit: ArmyUnit) -> Counter[Role]:
        rule = self._table.ruleset.rule("large-units")
        slots: Counter[Role] = Counter()
        for kind, (role, number) in _LARGE_UNITS.items():
            if unit.is_a(kind) and role in self._most:
                slots[role] = rule.number(number)
                text = f"{unit.name} is a {kind.words.replace(' ', '-')} and takes {slots[role]} {role.printed} slots."
                self._table.note(rule, "SLOTS", text, unitId=unit.id, role=role, slots=slots[role])
        if len(slots) > 1 or unit.models > 1 or unit.parent_id:
            ruling = self._table.ruleset.ruling("large-unit-slots")
            self._table.cite(ruling, ruling.summary, unitId=unit.id)
        text = f"{unit.name} plays by the Apocalypse rules, which Umpire leaves to the players."
        ruling = self._table.ruleset.ruling("apocalypse-rules")
        self._report.add(Severity.NOTE, FindingCode.RULES_NOT_MODELLED, ruling, unit, text)
        return slots

    def _overflow(self, formation: Formation, slots: dict[str, Counter[Role]]) -> Iterable[tuple[str, Role]]:
        """Let a formation that is too large for the chart fill every kind of slot that it uses: these claims."""
        needed = sum((slots[unit_id] for unit_id in formation.unit_ids), Counter[Role]())
        if all(count <= self._most[role] for role, count in needed.items()):
            return []
        roles = [role for role in needed if role not in self._filled_by]
        for role in roles:
            self._filled_by[role], self._used[role] = formation, self._most[role]
        if roles:
            names = " and ".join(role.printed for role in roles)
            text = f"{formation.name} is larger than the chart. It may be fielded, and fills every {names} slot."
            ruling = self._table.ruleset.ruling("formation-overflow")
            code = FindingCode.FORMATION_FILLS_SLOTS
            self._report.add(Severity.NOTE, code, ruling, None, text, formation=formation.name, roles=list(roles))
        return [(unit_id, role) for unit_id in formation.unit_ids for role in roles if role in slots[unit_id]]

    def _take(self, unit: ArmyUnit, role: Role, count: int) -> None:
        self._used[role] += count
        used, most = self._used[role], self._most[role]
        if formation := self._filled_by.get(role):
            text = f"{unit.name} has no slot: {formation.name} fills all of {role.printed}."
            ruling = self._table.ruleset.ruling("formation-overflow")
            code = FindingCode.SLOT_TAKEN_BY_FORMATION
            self._report.add(Severity.ERROR, code, ruling, unit, text, role=role, formation=formation.name)
        elif used > most:
            text = f"{unit.name} brings {role.printed} to {used}, and the chart allows {most}."
            code = FindingCode.TOO_MANY_CHOICES
            self._report.add(Severity.ERROR, code, self._rule, unit, text, role=role, used=used, max=most)

    def shortfall(self) -> int:
        return sum(max(least - self._used[role], 0) for role, least in self._least.items())

    def require_compulsory(self) -> None:
        self._is_primary = True
        for role, least in self._least.items():
            if (used := self._used[role]) < least:
                text = f"The army needs at least {least} {role.printed}, and has {used}."
                code = FindingCode.TOO_FEW_CHOICES
                self._report.add(Severity.ERROR, code, self._rule, None, text, role=role, used=used, min=least)

    def rows(self) -> Iterable[SlotCount]:
        for role, most in self._most.items():
            least = self._least[role] if self._is_primary else 0
            yield SlotCount(detachment_id=self._detachment_id, role=role, used=self._used[role], min=least, max=most)


def _key(role: Role, end: str = "") -> str:
    return to_camel(role.lower()) + end
