"""The saves that stand in a hit's way, and the rolls such as Feel No Pain that follow them."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from umpire.engine.table import Table
from umpire.games.effects import Effects
from umpire.games.subject import Subject
from umpire.games.wh40k.harm import throws
from umpire.games.wh40k.harm.checks import NEVER, Check
from umpire.games.wh40k.harm.tracks import Models
from umpire.games.wh40k.weapon import Hit
from umpire.rulebook.rules import Rule
from umpire.rulebook.vocabulary import Fact, Permission, Throw, Value

BEST_SAVE = 2
_THROWS = {"Invulnerable": Throw.INVULNERABLE_SAVE, "Cover": Throw.COVER_SAVE, "Armour": Throw.ARMOUR_SAVE}


@dataclass
class Saves:
    """The rolls that one kind of model has against one kind of wound."""

    save: Check | None = None
    by_armour: bool = False
    feel_no_pain: Check | None = None
    save_denied: str = ""
    """Why it has no armour save, or no save at all. Empty if there is nothing to say."""
    feel_no_pain_denied: str = ""

    @property
    def key(self) -> tuple[int, int, bool]:
        """All that the odds depend on."""
        return (
            self.save.passes if self.save else 0,
            self.feel_no_pain.passes if self.feel_no_pain else 0,
            self.by_armour,
        )

    @cached_property
    def unsaved(self) -> Fraction:
        """The chance that a wound gets past both rolls."""
        through = 1 - self.save.chance if self.save else Fraction(1)
        return through * (1 - self.feel_no_pain.chance) if self.feel_no_pain else through

    @property
    def saved_by_armour(self) -> Fraction:
        return self.save.chance if self.save and self.by_armour else Fraction(0)

    def throw_saves(self, table: Table, wounds: int) -> int:
        """The saves made. Feel No Pain is left to the caller, who throws it once for a weapon's wounds of all kinds."""
        if self.save_denied:
            table.cite(table.ruleset.rule("saves"), self.save_denied)
        saved = self.save.throw(table, wounds).total if self.save else 0
        if self.feel_no_pain_denied and saved < wounds:
            table.note(table.ruleset.rule("feel-no-pain"), "NOT_APPLIED", self.feel_no_pain_denied)
        return saved


def armour_save(effects: Effects, models: Models, subject: Subject) -> int:
    save = effects.modified(Value.ARMOUR_SAVE, models.save or NEVER, subject, f"the armour save of {models.name}")
    return max(save, BEST_SAVE)


def saves_against(effects: Effects, hit: Hit, models: Models, subject: Subject, instant: bool = False) -> Saves:
    """The best save that some models have left, and Feel No Pain if it is allowed. `subject` is they, against `hit`."""
    name, denied = models.name, ""
    armour = armour_save(effects, models, subject)
    if armour < NEVER and (hit.ignores_armour or hit.ap <= armour):
        denied = (
            f"{'The attack' if hit.ignores_armour else f'AP {hit.ap}'} cancels the {armour}+ armour save of {name}."
        )
        armour = NEVER
    label = f"the invulnerable save of {name}"
    invulnerable = effects.modified(Value.INVULNERABLE_SAVE, models.invulnerable_save or NEVER, subject, label)
    # Armour comes last, so that it loses a tie: it is the one that brings shock.
    options = {"Invulnerable": max(invulnerable, BEST_SAVE), "Cover": hit.cover, "Armour": armour}
    best, save = min(options, key=options.__getitem__), None
    if options[best] < NEVER:
        rerolls = throws.rerolls(effects, _THROWS[best], subject, options[best], f"{best.lower()} saves for {name}")
        save = Check(effects.table.ruleset.rule("saves"), f"{best} saves for {name}", options[best], rerolls)
    elif not denied:
        denied = f"There is no save for {name}."
    last_roll, not_rolled = _last_roll(effects, hit, models, subject, instant)
    return Saves(save, best == "Armour", last_roll, denied, not_rolled)


def _last_roll(effects: Effects, hit: Hit, models: Models, subject: Subject, instant: bool) -> tuple[Check | None, str]:
    """The best of Feel No Pain and its like, since only one is rolled. Or else why Feel No Pain is not."""
    if not models.feel_no_pain and not effects.may_have(Value.FEEL_NO_PAIN, subject):
        return None, ""
    rule = effects.table.ruleset.rule("feel-no-pain")
    text = f"nothing shrugs off an unsaved wound from {hit.name}"
    if effects.first(Permission.IGNORE_FEEL_NO_PAIN, hit.bearer, text):
        return None, ""
    cause = _denies_feel_no_pain(rule, hit, instant) if models.feel_no_pain else ""
    check = Check(rule, f"{rule.name} for {models.name}", NEVER if cause else models.feel_no_pain or NEVER)
    label = f"the roll of {models.name} to shrug off {'instant death' if instant else 'a wound'}"
    for offer in effects.in_order(Value.FEEL_NO_PAIN, subject.having({Fact.INSTANT_DEATH: instant})):
        needed = max(effects.modify(offer, check.needed, label), BEST_SAVE)
        record = offer.record if offer.effect.set and needed < check.needed else check.record
        check = Check(record, f"{record.name} for {models.name}", needed)
    if check.needed < NEVER:
        return check, ""
    return None, cause and f"{rule.name} does not help against {cause}."


def _denies_feel_no_pain(rule: Rule, hit: Hit, instant: bool) -> str:
    if instant and rule.switch("deniedByInstantDeath"):
        return "instant death"
    if hit.ignores_armour and rule.switch("deniedByIgnoringArmour"):
        return "an attack that allows no armour save"
    return f"AP {hit.ap}" if hit.ap <= rule.numbers.get("deniedByAp", 0) else ""


def feel_no_pain(effects: Effects, unit: Subject, name: str = "the unit") -> int | None:
    """The roll that a unit needs if it has the special rule, which may be printed with its own number."""
    rule = effects.special_rule("feel-no-pain", unit)
    if rule is None:
        return None
    ways = list(effects.all_held(rule.id, unit))
    printed = [held.number for held in ways if held.number and 1 < held.number < NEVER]
    usual = [rule.number("needed")] if not printed or (effects.in_full and len(printed) < len(ways)) else []
    needed = min(printed + usual)
    effects.table.cite(rule, f"{rule.name}: {name} shrugs off an unsaved wound on a {needed}+.", needed=needed)
    return needed
