"""Which attacks between two armies come out differently under another ruleset."""

from collections.abc import Iterable, Iterator, Sequence

from umpire.analysis.attacks import CLOSE_COMBAT, SHOOTING
from umpire.analysis.comparison import Matrix
from umpire.analysis.documents import CompareRequest, Variant
from umpire.engine.referee import Referee
from umpire.games.wh40k.army import Army
from umpire.rulebook.ruleset import Ruleset
from umpire.wire.documents import JsonObject

FIGURES = ("pointsDestroyed", "pointsLost", "casualties", "destroyChance", "wounds", "shock", "winChance")


class ChangedAttacks:
    """Each army's shooting and charges at the other. One army alone attacks the standard targets.

    Iterating gives each attack with its figures before and after.
    """

    def __init__(self, referee: Referee, old: Ruleset, new: Ruleset, armies: Sequence[Army]) -> None:
        sides = [(armies[0], armies[1]), (armies[1], armies[0])] if armies[1:] else [(armies[0], None)]
        variants = [(Variant(name="before"), old), (Variant(name="after"), new)]
        self._matrices = [
            Matrix(referee, CompareRequest(ruleset=new.pinned, attacker=by, defender=on, operation=name), new, variants)
            for name in (SHOOTING, CLOSE_COMBAT)
            for by, on in sides
        ]

    def __len__(self) -> int:
        return sum(map(len, self._matrices)) // 2

    def __iter__(self) -> Iterator[JsonObject]:
        for matrix in self._matrices:
            attackers, targets = (army.unit_names() for army in matrix.armies)
            cells = iter(matrix)
            for before, after in zip(cells, cells, strict=True):
                yield {
                    "operation": matrix.operation.name,
                    "attacker": attackers[before["attackerId"]],
                    "target": targets[before["targetId"]],
                    "before": {name: before[name] for name in FIGURES},
                    "after": {name: after[name] for name in FIGURES},
                }


def most_changed(attacks: Iterable[JsonObject]) -> list[JsonObject]:
    """Those that differ, by how many points the change moves, and then by the other figures."""

    def change(attack: JsonObject) -> list[float]:
        destroyed, lost, *others = (
            abs((attack["after"][name] or 0) - (attack["before"][name] or 0)) for name in FIGURES
        )
        return [destroyed + lost, *others]

    return sorted((each for each in attacks if each["before"] != each["after"]), key=change, reverse=True)
