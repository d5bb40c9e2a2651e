"""Whether a unit arrives from reserve, and where."""

from enum import auto

from umpire.engine.documents import Due, Side
from umpire.engine.operation import operation
from umpire.engine.table import Table
from umpire.games.effects import Effects, NotApplied
from umpire.games.inputs import Turn, WithStratagems
from umpire.games.mayhem.stratagem_limits import Bar, Situation, cite_infantry_ruling, unmet_condition
from umpire.games.mayhem.using_stratagems import attack_due, offer_to_cite, stratagems_named
from umpire.games.subject import Subject
from umpire.games.wh40k.harm.aftermath import stratagems_of
from umpire.games.wh40k.outflanking import WithEdgeChoice, roll_edge
from umpire.games.wh40k.rulings import read_out
from umpire.games.wh40k.unit_kind import KindOfUnit
from umpire.rulebook.effects import EffectType
from umpire.rulebook.rules import Rule
from umpire.rulebook.stratagems import Stratagem
from umpire.rulebook.vocabulary import Fact, Permission, Restriction, Throw, Value
from umpire.wire.model import Code, Inches, Model


class WayIn(Code):
    """How a unit means to come on: at its own edge, by outflanking, by deep strike, or at a stratagem's marker."""

    TABLE_EDGE = auto()
    OUTFLANK = auto()
    DEEP_STRIKE = auto()
    MARKER = auto()


class EntryEdge(Code):
    """The edge at which a unit comes on. CHOICE is the left or the right, and ANY is any of the four."""

    OWN = auto()
    LEFT = auto()
    RIGHT = auto()
    CHOICE = auto()
    ANY = auto()


class ReservesInput(KindOfUnit, WithStratagems, WithEdgeChoice):
    """A unit in reserve, at the start of its side's turn."""

    turn: Turn
    """The turn."""
    entry: WayIn = WayIn.TABLE_EDGE
    """How it means to come on."""
    embarked: bool = False
    """True if it is in a transport."""
    enemy_distance: Inches | None = None
    """From the marker or the point of an edge that it would use, to the nearest enemy. Null is not checked."""


class ReservesOutcome(Model):
    """Whether the unit arrives."""

    arrives: bool
    """True if it comes on in this turn."""
    needed: int | None
    """The roll that was needed. Null if no die is rolled."""
    edge: EntryEdge | None
    """The edge at which it comes on. Null if it does not arrive, or does not come by an edge."""
    due: tuple[Due, ...]
    """Its deep strike, and any attack that the opponent's stratagems make on it."""
    not_applied: NotApplied


_READS = (
    Value.RESERVES_ROLL,
    Throw.RESERVES,
    Throw.OUTFLANK_EDGE,
    Permission.ENTER_FROM_MARKER,
    Permission.ENTER_FROM_ANY_EDGE,
    Restriction.NO_OUTFLANKING,
)


@operation("reserves", offered_with="base-game", reads=_READS)
def reserves(request: ReservesInput, table: Table) -> ReservesOutcome:
    """Roll for a unit in reserve, and for its edge if it outflanks."""
    unit = request.subject(table.ruleset).having({Fact.FROM_RESERVE: True, Fact.TURN: request.turn})
    with Effects(table, request, request.special_rules) as effects:
        _check_entry(request, effects, unit)
        arrives, needed = _roll_to_arrive(request.turn, effects, unit)
        return ReservesOutcome(
            arrives=arrives,
            needed=needed,
            edge=_enter(request, effects, unit) if arrives else None,
            due=_due(request, effects, unit) if arrives else (),
            not_applied=effects.not_applied(),
        )


def _check_entry(request: ReservesInput, effects: Effects, unit: Subject) -> None:
    table = effects.table
    if request.entry is WayIn.OUTFLANK:
        allowing = [rule for rule in table.ruleset.all(Rule) if rule.switches.get("outflanks")]
        held = next(filter(None, (effects.special_rule(rule.id, unit) for rule in allowing)), None)
        if held is None:
            message = f"To outflank, a unit needs {' or '.join(rule.name for rule in allowing)}."
            table.forbid(table.ruleset.chart("outflanking"), "CANNOT_OUTFLANK", message, "/entry")
        table.cite(held, f"{held.name} lets the unit outflank.")
    if request.entry is WayIn.MARKER:
        _check_marker(request, effects, unit)


def _check_marker(request: ReservesInput, effects: Effects, unit: Subject) -> None:
    table = effects.table
    routes = [
        (stratagem, effect)
        for stratagem in stratagems_named(table, request.stratagems)
        for effect in stratagem.effects
        if effect.target is Permission.ENTER_FROM_MARKER
    ]
    for stratagem, _ in routes:
        cite_infantry_ruling(table, stratagem)
    if not effects.offers(Permission.ENTER_FROM_MARKER, unit):
        for stratagem, effect in routes:
            reason = unmet_condition(table.ruleset, stratagem, effect, unit, request.opponent_stratagems, request.turn)
            if reason:
                table.forbid(stratagem, Bar.CONDITION_NOT_MET, reason, "/entry")
        message = "None of the stratagems listed lets the unit come on at a marker."
        table.forbid(table.ruleset.chart("reserves"), "NO_MARKERS", message, "/entry")


def _roll_to_arrive(turn: int, effects: Effects, unit: Subject) -> tuple[bool, int | None]:
    table = effects.table
    chart = table.ruleset.chart("reserves")
    row = chart.row(turn)
    table.cite(chart, f"Turn {turn}: {row.summary}", result=row.result)
    if "needed" not in row.numbers:
        for offer in effects.offers(Value.RESERVES_ROLL, unit):
            effects.explain(offer.source, "does nothing in a turn that has no roll")
            for id in offer.effect.rulings:
                read_out(table, id)
        return row.result == "ARRIVES", None
    needed = max(1, row.number("needed") - effects.modified(Value.RESERVES_ROLL, 0, unit, "the reserves roll"))
    arrives = table.test(chart, needed, "To arrive")
    if not arrives and effects.first(Throw.RESERVES, unit, "the roll is made again"):
        arrives = table.test(chart, needed, "To arrive, re-roll")
    return arrives, needed


def _enter(request: ReservesInput, effects: Effects, unit: Subject) -> EntryEdge | None:
    table, way = effects.table, request.entry
    if way is WayIn.DEEP_STRIKE:
        effects.special_rule("deep-strike", unit)
        table.cite(table.ruleset.rule("deep-strike"), "The unit arrives by deep strike.")
        return None
    if way is WayIn.MARKER:
        effects.first(Permission.ENTER_FROM_MARKER, unit, "the unit comes on at the marker, and may shoot and charge")
        return None
    if effects.first(Permission.ENTER_FROM_ANY_EDGE, unit, "the unit comes on at any edge that it likes"):
        return EntryEdge.ANY
    if way is WayIn.OUTFLANK and not effects.first(Restriction.NO_OUTFLANKING, unit, "the unit cannot outflank"):
        chart = table.ruleset.chart("outflanking")
        return EntryEdge(roll_edge(effects, unit, chart, "Outflanking", request.reroll_edge))
    table.cite(table.ruleset.chart("reserves"), "The unit comes on at its own table edge.", edge=EntryEdge.OWN)
    return EntryEdge.OWN


def _due(request: ReservesInput, effects: Effects, unit: Subject) -> tuple[Due, ...]:
    due: list[Due] = []
    if request.entry is WayIn.DEEP_STRIKE:
        rule = effects.table.ruleset.rule("deep-strike")
        due.append(Due.of("deep-strike", rule, stratagems_of(request, Side.ACTING)))
    theirs = Situation(stratagems=request.opponent_stratagems, opponent_stratagems=request.stratagems)
    for offer in effects.offers(EffectType.ATTACK, unit):
        awaits_reserves = any(condition.fact is Fact.FROM_RESERVE for condition in offer.conditions)
        if isinstance(offer.record, Stratagem) and offer.owner is Side.OPPONENT and awaits_reserves:
            effects.apply(offer_to_cite(offer.record, offer.owner), "the opponent may attack the unit as it arrives")
            due += attack_due(offer.record, theirs, Side.OPPONENT)
    return tuple(due)
