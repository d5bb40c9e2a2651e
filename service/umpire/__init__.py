"""Umpire plays the rules of Mayhem 40k and Chain of Command 40k. The names in `__all__` are its public Python API."""

from umpire.analysis.conversions import Conversions
from umpire.analysis.documents import Comparison
from umpire.analysis.worth.documents import StratagemWorths
from umpire.authoring.claims import ClaimVerdict
from umpire.authoring.diff import RulesetDiff
from umpire.engine.documents import Odds, Resolution, Verdict
from umpire.facade import Umpire
from umpire.games.wh40k.army import Army
from umpire.rulebook.faults import BadRulesets
from umpire.rulebook.record import Record, Status
from umpire.wire.errors import Malformed, NotFound, UmpireError

__all__ = [
    "Army",
    "BadRulesets",
    "ClaimVerdict",
    "Comparison",
    "Conversions",
    "Malformed",
    "NotFound",
    "Odds",
    "Record",
    "Resolution",
    "RulesetDiff",
    "Status",
    "StratagemWorths",
    "Umpire",
    "UmpireError",
    "Verdict",
]
