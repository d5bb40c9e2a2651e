"""Every unit of one army against every unit of another."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from importlib.resources import files

from umpire.analysis.attacks import (
    CLOSE_COMBAT,
    SHOOTING,
    Attacks,
    Budget,
    Means,
    NoOdds,
    Setting,
    UnitFields,
    is_armoured,
    models_destroyed,
    points_of,
    ready_units,
)
from umpire.analysis.documents import AttackSituation, CompareRequest, ComparisonCell, Variant
from umpire.analysis.zones import in_needed_zones
from umpire.engine.referee import Referee
from umpire.games.wh40k.army import Army, ArmyUnit
from umpire.rulebook.ruleset import Ruleset
from umpire.wire.documents import Json, JsonObject, read_json
from umpire.wire.errors import Malformed

MAX_CELLS = 30_000
MAX_INPUT_BYTES = 50_000_000

_MEASURES = {
    SHOOTING: ("casualties", "destroyed", "unsavedWounds", "glancingHits", "penetratingHits", "shots", "shock"),
    CLOSE_COMBAT: (
        *("defenderCasualties", "defenderDestroyed", "defenderWoundsLost", "defenderShock"),
        *("attackerCasualties", "attackerWins"),
    ),
}
_EMPTY_CELL = dict.fromkeys(field.alias or name for name, field in ComparisonCell.model_fields.items())


def compare(referee: Referee, body: Json) -> JsonObject:
    """Answer a CompareRequest with a Comparison."""
    matrix = Matrix.read(referee, body)
    return matrix.answer(matrix)


@cache
def standard_targets() -> Army:
    return Army.read(read_json(files(__package__).joinpath("standard_targets.json").read_bytes()))


class Matrix:
    """A comparison that has been checked and found to be within the limits. Iterating over it works out the cells."""

    def __init__(
        self, referee: Referee, request: CompareRequest, ruleset: Ruleset, variants: Sequence[tuple[Variant, Ruleset]]
    ) -> None:
        """Each variant comes with its ruleset, which need not be one of the referee's."""
        self.operation = referee.operation(request.operation, ruleset)
        self.ruleset = ruleset
        self.armies = request.attacker, request.defender or standard_targets()
        _check_cells(len(self.armies[0].units), len(self.armies[1].units), len(variants))
        self._attackers, self._targets = (ready_units(army, ruleset) for army in self.armies)
        budget = Budget()
        self._variants: dict[str, Attacks] = {}
        for index, (variant, rules) in enumerate(variants):
            setting = _setting(request, variant, rules, f"/variants/{index}")
            operation = referee.operation(request.operation, rules)
            self._variants[variant.name] = Attacks(operation, rules, setting, _MEASURES[operation.name], budget)
        self._check_size()

    @classmethod
    def read(cls, referee: Referee, body: Json) -> "Matrix":
        request = CompareRequest.read(body)
        named = referee.library.ruleset
        variants = request.variants or (Variant(name="plain"),)
        return cls(
            referee,
            request,
            named(request.ruleset),
            [(each, named(each.ruleset or request.ruleset)) for each in variants],
        )

    def __len__(self) -> int:
        return len(self._attackers) * len(self._targets) * len(self._variants)

    def __iter__(self) -> Iterator[JsonObject]:
        for attacker in self._attackers:
            for target in self._targets:
                for name, attacks in self._variants.items():
                    heading = {"attackerId": attacker.id, "targetId": target.id, "variant": name}
                    yield _EMPTY_CELL | heading | _figures(attacks, attacker, target)

    def answer(self, cells: Iterable[JsonObject]) -> JsonObject:
        variants = [
            {
                "name": name,
                "ruleset": attacks.ruleset.stamp,
                "stratagems": list(attacks.setting.stratagems),
                "opponentStratagems": list(attacks.setting.opponent_stratagems),
            }
            for name, attacks in self._variants.items()
        ]
        return {
            "operation": self.operation.name,
            "ruleset": self.ruleset.stamp,
            "attackers": _headings(self.armies[0]),
            "targets": _headings(self.armies[1]),
            "variants": variants,
            "cells": list(cells),
        }

    def describe(self) -> str:
        """How the units stand in the first variant."""
        return next(iter(self._variants.values())).setting.described(self.operation.name)

    def _check_size(self) -> None:
        """Every cell repeats its two units, so a few huge units could make a huge answer."""

        def size(sides: Iterable[UnitFields | NoOdds]) -> int:
            return sum(len(each.text) for each in sides if isinstance(each, UnitFields))

        total = 0
        for attacks in self._variants.values():
            total += size(map(attacks.attacker_fields, self._attackers)) * len(self._targets)
            total += size(map(attacks.target_fields, self._targets)) * len(self._attackers)
            if total > MAX_INPUT_BYTES:
                raise _too_large(f"The cells' inputs would come to more than the limit of {MAX_INPUT_BYTES:,} bytes.")


def _check_cells(attackers: int, targets: int, variants: int) -> None:
    if (cells := attackers * targets * variants) > MAX_CELLS:
        sizes = f"{attackers:,} attackers × {targets:,} targets" + f" × {variants} variants" * (variants > 1)
        raise _too_large(f"{sizes} make {cells:,} cells, and the limit is {MAX_CELLS:,}.")


def _too_large(how: str) -> Malformed:
    return Malformed.at("", "COMPARISON_TOO_LARGE", f"{how} Compare fewer units or variants at a time.")


def _setting(request: CompareRequest, variant: Variant, ruleset: Ruleset, at: str) -> Setting:
    # Only now is the ruleset known in which to look up the stratagems.
    variant = Variant.read(variant.as_json(), at=at, context=ruleset)
    setting = Setting(stratagems=variant.stratagems, opponent_stratagems=variant.opponent_stratagems)
    for situation in (request, variant):
        stated = {name: getattr(situation, name) for name in AttackSituation.model_fields}
        setting = replace(setting, **{name: value for name, value in stated.items() if value is not None})
    if setting.cover and f"{setting.cover.words}-cover" not in ruleset:
        if setting.cover_save is None:
            detail = f"{ruleset.id} has no kinds of cover. Give the cover save instead."
            raise Malformed.at(f"{at if variant.cover else ''}/cover", "UNKNOWN_VALUE", detail)
        setting = replace(setting, cover=None)
    return in_needed_zones(setting, ruleset)


def _headings(army: Army) -> list[JsonObject]:
    names = army.unit_names()
    return [
        {"unitId": unit.id, "name": names[unit.id], "points": unit.points, "models": unit.models} for unit in army.units
    ]


def _figures(attacks: Attacks, attacker: ArmyUnit, target: ArmyUnit) -> JsonObject:
    means = attacks.means(attacker, target)
    if isinstance(means, NoOdds):
        return {"reason": means.reason, "reasonCode": means.code.value, "notApplied": [], "rules": []}
    shooting = attacks.operation.name == SHOOTING
    figures = _shooting_figures(target, means) if shooting else _combat_figures(attacker, means)
    destroyed = points_of(target, models_destroyed(target, means))
    # A whole squadron fires, but a close combat is fought by one vehicle.
    spent = points_of(attacker, 1) if is_armoured(attacker) and not shooting else attacker.points
    return figures | {
        "input": means.input,
        "pointsDestroyed": destroyed,
        "pointsPer100": 100 * destroyed / spent if spent > 0 else None,
        "shock": figures["shock"] if "shock-from-armour" in attacks.ruleset else None,
        "notApplied": means.not_applied,
        "rules": means.rules,
    }


def _shooting_figures(target: ArmyUnit, means: Means) -> JsonObject:
    mean = means.of
    return {
        "casualties": mean["casualties"],
        "destroyChance": mean["destroyed"],
        "wounds": mean["glancingHits"] + mean["penetratingHits"] if is_armoured(target) else mean["unsavedWounds"],
        "shots": mean["shots"],
        "shock": mean["shock"],
    }


def _combat_figures(attacker: ArmyUnit, means: Means) -> JsonObject:
    mean = means.of
    return {
        "casualties": mean["defenderCasualties"],
        "destroyChance": mean["defenderDestroyed"],
        "wounds": mean["defenderWoundsLost"],
        "shock": mean["defenderShock"],
        "attackerCasualties": mean["attackerCasualties"],
        "pointsLost": points_of(attacker, mean["attackerCasualties"]),
        "winChance": mean["attackerWins"],
    }
