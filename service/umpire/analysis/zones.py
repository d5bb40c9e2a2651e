"""Standing a unit in the deployment zone that a stratagem asks for."""

from dataclasses import replace

from umpire.analysis.attacks import Setting
from umpire.games.inputs import Zone
from umpire.rulebook.effects import Whose
from umpire.rulebook.ruleset import Ruleset
from umpire.rulebook.stratagems import Stratagem
from umpire.rulebook.vocabulary import Fact


def needed_zones(stratagem: Stratagem) -> tuple[Zone | None, Zone | None]:
    """Where the owner's unit and the opponent's have to stand, each as its own side sees it."""
    own = theirs = None
    for effect in stratagem.effects:
        for condition in (*stratagem.conditions, *effect.conditions):
            if condition.holds and condition.fact in (Fact.IN_OWNERS_ZONE, Fact.IN_OPPONENTS_ZONE):
                at_home = condition.fact is Fact.IN_OWNERS_ZONE
                if effect.units is Whose.OPPONENT:
                    theirs = Zone.ENEMY if at_home else Zone.OWN
                else:
                    own = Zone.OWN if at_home else Zone.ENEMY
    return own, theirs


def in_needed_zones(setting: Setting, ruleset: Ruleset) -> Setting:
    attacker, target = setting.attacker_zone, setting.target_zone
    for id in setting.opponent_stratagems:
        own, theirs = needed_zones(ruleset.get(id, Stratagem))
        attacker, target = theirs or attacker, own or target
    for id in setting.stratagems:
        own, theirs = needed_zones(ruleset.get(id, Stratagem))
        attacker, target = own or attacker, theirs or target
    return replace(setting, attacker_zone=attacker, target_zone=target)
