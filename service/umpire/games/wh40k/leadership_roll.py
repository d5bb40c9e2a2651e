"""The 2D6 of a Leadership test, with its modifiers and second chances."""

from enum import auto
from typing import Annotated, NamedTuple

from pydantic import Field

from umpire.games.effects import Effects, Offer
from umpire.games.subject import Subject
from umpire.rulebook.stratagems import Stratagem
from umpire.rulebook.vocabulary import Fact, Permission, Throw, Value
from umpire.wire.model import Code

Leadership = Annotated[int, Field(ge=1, le=10)]


class Remedy(Code):
    """What can be done about a failed Leadership test."""

    IGNORE_MODIFIERS = auto()
    REROLL = auto()
    NONE = auto()


class LeadershipResult(NamedTuple):
    passed: bool
    needed: int | None
    total: int | None = None
    """What the dice that stood came to."""


_KINDS_OF_TEST = (Fact.MORALE_TEST, Fact.PINNING_TEST, Fact.RALLY_TEST)


def taking(unit: Subject, test: Fact | None) -> Subject:
    """The unit as it takes one kind of test, or with None a test that is of none of the kinds."""
    kinds = {kind: kind is test for kind in _KINDS_OF_TEST}
    return unit.having(kinds | {Fact.MORALE_OR_PINNING_TEST: kinds[Fact.MORALE_TEST] or kinds[Fact.PINNING_TEST]})


class LeadershipRoll:
    """One test by a unit. `purpose` heads its roll, and `enemy` has the rules of the foes that bear on it."""

    def __init__(
        self, effects: Effects, unit: Subject, purpose: str, test: Fact | None = None, enemy: Subject | None = None
    ) -> None:
        self.effects, self.unit, self.purpose = effects, taking(unit, test), purpose
        self.enemy = taking(enemy, test) if enemy else None

    def of(self, leadership: int, shock: int = 0, modifier: int = 0, remedy: Remedy | None = None) -> LeadershipResult:
        """Test a unit's Leadership, after all that modifies it."""
        table = self.effects.table
        modified = self.effects.modified(Value.LEADERSHIP, leadership, self.unit, "Leadership")
        if modifier:
            rule = table.ruleset.rule("leadership-test")
            table.note(rule, "MODIFIER", f"The test is taken at {modifier:+} Leadership.", amount=modifier)
        unpenalised = max(leadership, modified) + max(modifier, 0)
        for offer in self.effects.offers(Value.ENEMY_LEADERSHIP, self.enemy) if self.enemy else ():
            amount = offer.modified(0)
            self.effects.apply(offer, f"{amount:+} to the unit's Leadership", "MODIFIER", amount=amount)
            modifier, unpenalised = modifier + amount, unpenalised + max(amount, 0)
        shocked = self._shock(shock)
        needed = modified + modifier - shocked
        offers = self.effects.offers(Permission.IGNORE_NEGATIVE_MODIFIERS, self.unit)
        if shocked and offers:
            ruling = table.ruleset.ruling("shock-is-a-modifier")
            ignored = ruling.switch("canBeIgnored")
            table.cite(ruling, f"Shock {'counts' if ignored else 'does not count'} as a modifier that can be ignored.")
            unpenalised -= 0 if ignored else shocked
        for offer in offers:
            self.effects.explain(offer.source, "is not needed")
        if needed < unpenalised and (standing := [offer for offer in offers if not _is_a_choice(offer)]):
            needed = self._ignore_modifiers(standing[0], unpenalised)
        return self.against(max(needed, 0), unpenalised, remedy)

    def against(self, needed: int, unpenalised: int = 0, remedy: Remedy | None = None) -> LeadershipResult:
        """Roll for `needed` or less. `unpenalised` is what would be needed with no negative modifiers."""
        total, passed = self._roll(needed, self.purpose)
        rerolls = self.effects.offers(Throw.LEADERSHIP, self.unit)
        ignores = self.effects.offers(Permission.IGNORE_NEGATIVE_MODIFIERS, self.unit)
        remedies = {Remedy.IGNORE_MODIFIERS: ignores if total <= unpenalised else [], Remedy.REROLL: rerolls}
        offered = {remedy: offers[0] for remedy, offers in remedies.items() if offers}
        for offer in offered.values():
            self.effects.explain(offer.source, "is not needed" if passed else "was not used")
        if passed or not offered:
            return LeadershipResult(passed, needed, total)

        best = next(iter(offered.values()))
        question = f"The test has failed. Use {best.source.name}?"
        remedy = self.effects.table.choose(best.record, "remedy", remedy, (*offered, Remedy.NONE), question, best.owner)
        if remedy not in offered:
            return LeadershipResult(False, needed, total)
        if remedy is Remedy.IGNORE_MODIFIERS:
            return LeadershipResult(True, self._ignore_modifiers(offered[remedy], unpenalised), total)
        self.effects.apply(offered[remedy], "the failed test is rolled again")
        total, passed = self._roll(needed, f"{self.purpose}, re-roll")
        return LeadershipResult(passed, needed, total)

    def _roll(self, needed: int, purpose: str) -> tuple[int, bool]:
        table = self.effects.table
        rule = table.ruleset.rule("leadership-test")
        total = table.roll(rule, rule.roll("test"), f"{purpose}, for {needed} or less", at_most=needed)
        passed = total <= max(needed, rule.number("alwaysPasses"))
        result = "fails" if not passed else "passes" if total <= needed else "always passes"
        text = f"A total of {total} against {needed} {result}."
        table.note(rule, "TEST", text, total=total, atMost=needed, passed=passed)
        return total, passed

    def _ignore_modifiers(self, offer: Offer, needed: int) -> int:
        self.effects.apply(offer, f"negative modifiers are ignored, so the test is against {needed}", atMost=needed)
        return needed

    def _shock(self, shock: int) -> int:
        """The Leadership that shock costs."""
        table = self.effects.table
        if not shock:
            return 0
        if "shock-leadership" not in table.ruleset:
            table.note(table.ruleset.rule("leadership-test"), "NOT_APPLIED", "This game has no shock.")
            return 0
        rule = table.ruleset.rule("shock-leadership")
        lost = shock * rule.number("perShock")
        table.note(rule, "MODIFIER", f"{shock} shock: -{lost} Leadership.", amount=-lost)
        return lost


def _is_a_choice(offer: Offer) -> bool:
    return isinstance(offer.record, Stratagem) and offer.record.choose_one
