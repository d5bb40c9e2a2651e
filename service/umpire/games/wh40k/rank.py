"""What a unit is in a Chain of Command force.

The rules work only with `Rank`. The other enums are the lists of ranks that requests and answers have, under their
published names. A model with such a field gives it to the rules as its `rank`.
"""

from enum import auto

from umpire.wire.model import Code


class Rank(Code):
    TEAM = auto()
    SQUAD = auto()
    SUPPORT_UNIT = auto()
    JUNIOR_LEADER = auto()
    SENIOR_LEADER = auto()


class Standing(Code):
    """What a unit is to its force's morale."""

    TEAM = auto()
    SQUAD = auto()
    SUPPORT_UNIT = auto()
    JUNIOR_LEADER = auto()
    SENIOR_LEADER = auto()


class OrderKind(Code):
    """What a command die activates. A vehicle counts as a junior leader."""

    TEAM = auto()
    SQUAD = auto()
    JUNIOR_LEADER = auto()
    SENIOR_LEADER = auto()


class ForceElement(Code):
    """A unit's place in a Chain of Command force."""

    SENIOR_LEADER = auto()
    SQUAD = auto()
    TEAM = auto()
    SUPPORT_OPTION = auto()

    @classmethod
    def of(cls, rank: Rank) -> "ForceElement":
        return cls.SUPPORT_OPTION if rank is Rank.SUPPORT_UNIT else cls(rank)


ACTIVATED_RANKS = tuple(map(Rank, OrderKind))
"""The ranks that a command die can activate."""
