"""A weapon's hit, and the saves that stand in its way."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from umpire.engine.table import Table
from umpire.games.effects import Effects
from umpire.games.subject import Subject, special_rule_named
from umpire.games.wh40k.harm.checks import NEVER, Check
from umpire.games.wh40k.harm.targets import Resilience
from umpire.games.wh40k.profiles import rule_number
from umpire.rulebook.rules import Rule


@dataclass(frozen=True)
class Blow:
    """One hit, with its Strength and AP already modified."""

    name: str
    bearer: Subject
    """Whoever deals it, with the weapon's special rules."""
    strength: int
    ap: int
    cover: int = NEVER
    """The cover save that the target has against it."""
    ignores_armour: bool = False
    sniper: Rule | None = None
    melee: bool = False
    best_of_dice: int = 1
    """It penetrates with the highest of so many D6."""
    extra_dice: int = 0
    """And adds so many more."""


@dataclass(frozen=True)
class Protection:
    """The rolls that one kind of model has against one kind of wound."""

    save: Check | None
    by_armour: bool
    feel_no_pain: Check | None
    save_denied: str
    """Why it has no armour save, or no save at all. Empty if there is nothing to say."""
    feel_no_pain_denied: str

    @cached_property
    def unsaved(self) -> Fraction:
        """The chance that a wound gets past both rolls."""
        saved, ignored = (check.chance if check else Fraction(0) for check in (self.save, self.feel_no_pain))
        return (1 - saved) * (1 - ignored)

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


def protection(table: Table, blow: Blow, ap: int, name: str, profile: Resilience, instant: bool) -> Protection:
    """The best save against a wound of this AP, and Feel No Pain if it is allowed."""
    saves = table.ruleset.rule("saves")
    save_denied = feel_no_pain_denied = ""
    armour = profile.save or NEVER
    if profile.save and (blow.ignores_armour or ap <= armour):
        cause = "The attack" if blow.ignores_armour else f"AP {ap}"
        save_denied = f"{cause} cancels the {armour}+ armour save of {name}."
        armour = NEVER
    # Armour comes last, so that it loses a tie: it is the one that brings shock.
    options = {"Invulnerable": profile.invulnerable_save or NEVER, "Cover": blow.cover, "Armour": armour}
    best = min(options, key=options.__getitem__)
    save = Check(saves, f"{best} saves for {name}", options[best]) if options[best] < NEVER else None
    if not save and not save_denied:
        save_denied = f"There is no save for {name}."
    feel_no_pain = None
    if profile.feel_no_pain:
        rule = table.ruleset.rule("feel-no-pain")
        if cause := _denies_feel_no_pain(rule, blow, ap, instant):
            feel_no_pain_denied = f"{rule.name} does not help against {cause}."
        else:
            feel_no_pain = Check(rule, f"{rule.name} for {name}", profile.feel_no_pain)
    return Protection(save, best == "Armour", feel_no_pain, save_denied, feel_no_pain_denied)


def _denies_feel_no_pain(rule: Rule, blow: Blow, ap: int, instant: bool) -> str:
    if instant and rule.switch("deniedByInstantDeath"):
        return "instant death"
    if blow.ignores_armour and rule.switch("deniedByIgnoringArmour"):
        return "an attack that allows no armour save"
    return f"AP {ap}" if ap <= rule.numbers.get("deniedByAp", 0) else ""


def feel_no_pain(effects: Effects, unit: Subject) -> int | None:
    """The roll that a unit needs if it has the special rule, which may be printed with its own number."""
    rule = effects.special_rule("feel-no-pain", unit)
    if rule is None:
        return None
    names = [name for name in unit.special_rules if special_rule_named(effects.table.ruleset, name) is rule]
    printed = [number for name in names if (number := rule_number(name)) and 1 < number < NEVER]
    needed = min(printed, default=rule.number("needed"))
    effects.table.cite(rule, f"{rule.name} cancels an unsaved wound on a {needed}+.", needed=needed)
    return needed


def sharing(profile: Resilience, **rolls: int | None) -> Resilience:
    """A profile with some of its unit's rolls, where those are better than its own."""
    better = {name: roll for name, roll in rolls.items() if roll and roll < (getattr(profile, name) or NEVER)}
    return profile.model_copy(update=better) if better else profile
