"""Warning of what a unit has that its `ready` inputs lack."""

from collections.abc import Iterable

from umpire.games.rule_reading import read_rule
from umpire.games.wh40k.army import ArmyUnit, RosterWarning
from umpire.games.wh40k.army_profiles import is_main_gun
from umpire.games.wh40k.carried_rules import carried_rules, fires_once
from umpire.rosters.warnings import Warnings
from umpire.rulebook.ruleset import GENERAL_RULE, Ruleset
from umpire.wire.errors import quoted


def ready_warnings(unit: ArmyUnit, ruleset: Ruleset) -> Iterable[RosterWarning]:
    if not unit.ready or GENERAL_RULE not in ruleset:
        return ()
    warnings = Warnings(unit.id, unit.name)
    for name in carried_rules(unit):
        if fault := read_rule(ruleset, name).fault:
            warnings.unreadable("specialRules", name, f"{fault} It is left out of the unit's attacks.")
    fired = {weapon.name for weapon in unit.ready.weapons}
    fired.update(*(modes.weapons for modes in unit.weapon_modes if not fired.isdisjoint(modes.weapons)))
    for gun in unit.weapons:
        if gun.name not in fired and gun.category and is_main_gun(gun) and not fires_once(ruleset, gun):
            is_ordinary = gun.strength is not None and gun.category != "bomb"
            why = "its bearer cannot fire all its guns at once" if is_ordinary else "its own rules say how it harms"
            warnings.assumed("ready", gun.name, f"{quoted(gun.name)} is not in the usual volley, as {why}.")
    return warnings.given()
