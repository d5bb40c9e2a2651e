"""How good a force is."""

from enum import auto

from umpire.rulebook.rules import Rule
from umpire.rulebook.ruleset import Ruleset
from umpire.wire.model import Code


class ForceQuality(Code):
    """How well trained a force is."""

    GREEN = auto()
    REGULAR = auto()
    ELITE = auto()


def quality_rule(ruleset: Ruleset, quality: ForceQuality) -> Rule:
    return ruleset.rule(f"{quality.words}-force")
