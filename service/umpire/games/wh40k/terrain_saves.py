"""The rolls that can stop a wound from dangerous terrain."""

from collections.abc import Iterator

from umpire.games.effects import Effects
from umpire.games.subject import Subject
from umpire.games.wh40k.harm import throws
from umpire.games.wh40k.harm.checks import NEVER, Check
from umpire.games.wh40k.harm.saves import BEST_SAVE, feel_no_pain
from umpire.games.wh40k.harm.targets import Resilience
from umpire.rulebook.record import Record
from umpire.rulebook.vocabulary import Fact, Throw, Value

_SAVES = {
    "armour": (Value.ARMOUR_SAVE, Throw.ARMOUR_SAVE),
    "invulnerable": (Value.INVULNERABLE_SAVE, Throw.INVULNERABLE_SAVE),
}


def saves_against_terrain(effects: Effects, unit: Subject, model: Resilience) -> Iterator[Check]:
    """The best save and then Feel No Pain, each if it is allowed. The second is cited only when it is asked for."""
    yield from _best_save(effects, unit, model)
    yield from _feel_no_pain(effects, unit, model)


def _best_save(effects: Effects, unit: Subject, model: Resilience) -> Iterator[Check]:
    rule = effects.table.ruleset.rule("dangerous-terrain")
    printed = {"armour": model.save, "invulnerable": model.invulnerable_save}
    allowed = [
        (max(effects.modified(value, printed[name] or NEVER, unit, f"the {name} save"), BEST_SAVE), name)
        for name, (value, _) in _SAVES.items()
        if rule.switch(f"{name}Save")
    ]
    save, name = min(allowed, default=(NEVER, ""))
    if save < NEVER:
        rerolls = throws.rerolls(effects, _SAVES[name][1], unit, save, f"{name} saves")
        yield Check(rule, f"{name.capitalize()} saves", save, rerolls)
    elif any(printed.values()):
        effects.table.note(rule, "NOT_APPLIED", "The unit's save is not allowed against dangerous terrain.")


def _feel_no_pain(effects: Effects, unit: Subject, model: Resilience) -> Iterator[Check]:
    """Only the best of Feel No Pain and the rules like it is rolled."""
    table = effects.table
    rule = table.ruleset.rule("feel-no-pain")
    needed = min(model.feel_no_pain or NEVER, feel_no_pain(effects, unit) or NEVER)
    no_armour = not table.ruleset.rule("dangerous-terrain").switch("armourSave")
    if needed < NEVER and no_armour and rule.switch("deniedByIgnoringArmour"):
        table.note(rule, "NOT_APPLIED", f"{rule.name} does not help against a wound that allows no armour save.")
        needed = NEVER
    record: Record = rule
    for offer in effects.in_order(Value.FEEL_NO_PAIN, unit):
        if any(each.of_enemy or each.fact is Fact.CLOSE_COMBAT for each in offer.effect.conditions):
            effects.explain(offer.source, "helps only against an attack")
        elif (better := max(effects.modify(offer, needed, "the roll to shrug off a wound"), BEST_SAVE)) < needed:
            record, needed = offer.record if offer.effect.set else record, better
    if needed < NEVER:
        yield Check(record, record.name, needed)
