"""An independent character joining a unit."""

from collections.abc import Iterator

from pydantic.alias_generators import to_camel

from umpire.engine.operation import operation
from umpire.engine.table import Table
from umpire.games.effects import Effects, NotApplied
from umpire.games.inputs import WithStratagems
from umpire.games.subject import special_rule_named
from umpire.games.wh40k.leadership_roll import Leadership
from umpire.games.wh40k.unit_kind import KindOfUnit
from umpire.rulebook.rules import Rule
from umpire.rulebook.vocabulary import Fact, Permission
from umpire.wire.model import Inches, Model


class JoiningUnit(KindOfUnit):
    """A character, or the unit that he joins."""

    leadership: Leadership | None = None
    """Its Leadership."""


class JoinInput(WithStratagems):
    """A character who joins a unit."""

    character: JoiningUnit = JoiningUnit()
    """The character. If he is given any special rules, one of them has to let him join units."""
    unit: JoiningUnit = JoiningUnit()
    """The unit."""
    distance: Inches | None = None
    """How far he is from it. Left out, that is not checked."""


class JoinOutcome(Model):
    """The unit with the character in it."""

    leadership: int | None
    """The Leadership that it tests on. Null if neither was given."""
    special_rules: tuple[str, ...]
    """The unit's special rules and those that he shares with it. Send these with its tests."""
    not_applied: NotApplied


@operation("join", offered_with="joining-units", rolls=False, reads=[Permission.JOIN_UNITS])
def join(request: JoinInput, table: Table) -> JoinOutcome:
    """Check that an independent character may join a unit, and find the Leadership and rules that it then has."""
    ruleset, character, unit = table.ruleset, request.character, request.unit
    rule = ruleset.rule("joining-units")
    with Effects(table, request, (*character.special_rules, *unit.special_rules)) as effects:
        _check(request, effects, rule)
        best = max(filter(None, (character.leadership, unit.leadership)), default=None)
        tests = f", which tests on Leadership {best}" if best else ""
        table.cite(rule, f"The character joins the unit{tests}.", leadership=best)
        rules = (*unit.special_rules, *_shared(request, table, rule))
    return JoinOutcome(leadership=best, special_rules=rules, not_applied=effects.not_applied())


def _shared(request: JoinInput, table: Table, rule: Rule) -> Iterator[str]:
    """The character's rules that the unit gains. The record has a switch for each rule that it speaks of."""
    held = [special_rule_named(table.ruleset, name) for name in request.unit.special_rules]
    for name in request.character.special_rules:
        own = special_rule_named(table.ruleset, name)
        if own is None or own in held:
            continue
        held.append(own)
        shares = rule.switches.get(to_camel(f"shares_{own.id}".replace("-", "_")))
        if shares:
            table.cite(own, f"{own.name} now counts for the whole unit.")
            yield name
        elif shares is False:
            table.cite(rule, f"The unit does not have {own.name}, so he loses it while he is with them.")


def _check(request: JoinInput, effects: Effects, rule: Rule) -> None:
    table, character = effects.table, request.character
    may_join = effects.first(Permission.JOIN_UNITS, character.subject(table.ruleset), "he may join a unit")
    if character.vehicle or (character.special_rules and not may_join):
        table.flag(rule, "NOT_INDEPENDENT", "Only an independent character can join a unit.", "/character")
    if request.unit.vehicle or request.unit.subject(table.ruleset).facts[Fact.MONSTROUS_CREATURE]:
        table.flag(rule, "CANNOT_BE_JOINED", "A character cannot join a vehicle or a monstrous creature.", "/unit")
    if request.distance is not None and request.distance > (reach := rule.number("inches")):
        table.flag(rule, "TOO_FAR", f'A character has to be within {reach}" of the unit that he joins.', "/distance")
    table.stop_if_flagged()
