"""The two armies, and the search among their units for a stratagem's best case."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from umpire.analysis.attacks import CLOSE_COMBAT, SHOOTING, Attacks, Budget, Means, NoOdds, NoOddsReason, Setting
from umpire.analysis.worth.documents import Benefit
from umpire.engine.operation import AnyOperation
from umpire.games.wh40k.army import ArmyUnit
from umpire.rulebook.ruleset import Ruleset
from umpire.rulebook.stratagems import Stratagem
from umpire.wire.documents import JsonObject

LOSSES = {SHOOTING: ("casualties", "destroyed"), CLOSE_COMBAT: ("defenderCasualties", "attackerCasualties")}
MODELS_COVERED = 3


@dataclass
class Armies:
    """The owner's units and the opponent's. The odds of an attack are kept, since many stratagems start from them."""

    operations: Mapping[str, AnyOperation]
    ruleset: Ruleset
    own: Sequence[ArmyUnit]
    theirs: Sequence[ArmyUnit]
    own_names: Mapping[str, str]
    their_names: Mapping[str, str]
    budget: Budget = field(default_factory=Budget)
    _attacks: dict[tuple[str, Setting], Attacks] = field(default_factory=dict)

    def attacks(self, operation: str, setting: Setting) -> Attacks:
        if (operation, setting) not in self._attacks:
            attacks = Attacks(self.operations[operation], self.ruleset, setting, LOSSES[operation], self.budget)
            self._attacks[operation, setting] = attacks
        return self._attacks[operation, setting]


@dataclass(frozen=True)
class Case:
    """One use of a stratagem, and the points that it earns."""

    points: float
    benefit: Benefit
    sentence: str
    assumptions: Sequence[str]
    unit: ArmyUnit | None
    opponents: Sequence[ArmyUnit]
    not_applied: Sequence[str]
    operation: str
    input: JsonObject | None
    input_without: JsonObject | None = None


@dataclass
class Search:
    """What has been found so far about one stratagem."""

    armies: Armies
    stratagem: Stratagem
    best: Case | None = None
    played: bool = False
    """Whether the stratagem had a part in any odds."""
    too_costly: bool = False
    """Whether any odds were left out for their cost."""

    def is_beaten_by(self, points: float) -> bool:
        return points > (self.best.points if self.best else 0) + 1e-9

    def counted(self, means: Means | NoOdds) -> Means | None:
        if isinstance(means, NoOdds):
            self.too_costly |= means.code is NoOddsReason.TOO_COSTLY
            return None
        self.played |= self.stratagem.ref in means.rules
        return means
