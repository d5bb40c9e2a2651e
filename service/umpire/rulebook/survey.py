"""Finding the rulesets in some folders, stacking each on its bases, and collecting every fault on the way."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from umpire.rulebook.bundled import DATA
from umpire.rulebook.faults import Fault, Severity, errors, in_order
from umpire.rulebook.files import Layer, find_rulesets, read_layer
from umpire.rulebook.layering import Stack
from umpire.rulebook.manifest import ruleset_meant


@dataclass(frozen=True)
class Survey:
    stacks: dict[str, Stack]
    """By pinned name, the rulesets whose bases could all be found."""
    given: list[Layer]
    """The layers that come from the folders."""
    faults: list[Fault]


def survey(folders: Iterable[Path], *, stand_in: bool = False) -> Survey:
    """The shipped rulesets and those under the folders.

    One with a shipped id and version takes that one's place. If its rules differ that is an error or, with `stand_in`,
    a warning.
    """
    shipped = _shipped()
    found = {file.resolve(): (file, rest) for folder in folders for file, rest in find_rulesets(folder).items()}
    given = [read_layer(file, rest, shipped) for file, rest in found.values()]
    stand_ins = [layer for layer in given if not layer.is_house]
    for layer in stand_ins:
        layer.fill_gaps_from(shipped[layer.pinned])
    faults: list[Fault] = []
    layers = shipped | _by_name(given, faults)
    stacks = _stacks(layers, {*shipped.values()}, faults)
    faults += [fault for stack in stacks.values() for fault in stack.faults]
    faults += [fault for layer in (*given, *layers.values()) for fault in layer.faults]
    if stand_ins and not errors(faults):
        originals = _stacks(shipped, {*shipped.values()}, [])
        faults += _changed(stand_ins, stacks, originals, Severity.WARNING if stand_in else Severity.ERROR)
    return Survey(stacks, given, in_order(faults))


@cache
def _shipped() -> dict[str, Layer]:
    return {each.pinned: each for each in (read_layer(*found, None) for found in find_rulesets(DATA).items())}


def _by_name(given: list[Layer], faults: list[Fault]) -> dict[str, Layer]:
    layers: dict[str, Layer] = {}
    for layer in given:
        first = layers.setdefault(layer.pinned, layer)
        if first is not layer and layer.manifest:
            detail = f"{layer.pinned} is also at {first.place.source.path}."
            advice = "Give one of the two another id or version."
            faults.append(Fault(layer.place.below("/version"), "DUPLICATE_RULESET", detail, advice))
    return layers


def _stacks(layers: Mapping[str, Layer], shipped: set[Layer], faults: list[Fault]) -> dict[str, Stack]:
    stacks: dict[str, Stack] = {}
    waiting = {name: layer.manifest for name, layer in layers.items() if layer.manifest}
    while ready := [name for name, manifest in waiting.items() if stacks.keys() >= {*manifest.needs.values()}]:
        for name in ready:
            manifest = waiting.pop(name)
            stack = _in_order(layers[name], [each for base in manifest.extends for each in stacks[base].layers], layers)
            stacks[name] = Stack(manifest, stack, shipped.issuperset(stack))
    bases = {name: manifest.needs for name, manifest in waiting.items()}
    faults += [fault for name in waiting for fault in _unmet_bases(layers[name], layers, bases)]
    return stacks


def _in_order(own: Layer, inherited: list[Layer], layers: Mapping[str, Layer]) -> list[Layer]:
    """Each version's changes lie right on the version that it revises, and so below whatever extends either."""

    def versions(layer: Layer) -> list[Layer]:
        return [*versions(layers[layer.revised]), layer] if layer.revised else [layer]

    by_first_version: dict[Layer, list[Layer]] = {}
    for layer in inherited:
        by_first_version.setdefault(versions(layer)[0], []).append(layer)
    below = (layer for group in by_first_version.values() for layer in group)
    return list(dict.fromkeys((*below, *versions(own))))


def _unmet_bases(layer: Layer, layers: Mapping[str, Layer], bases: Mapping[str, dict[str, str]]) -> Iterator[Fault]:
    for pointer, base in bases[layer.pinned].items():
        place = layer.place.below(pointer)
        # A layer whose manifest has a fault is known by its bare id.
        if base not in layers and base.partition("@")[0] not in layers:
            advice = ruleset_meant(base, (name for name in layers if name != layer.pinned)).lstrip()
            yield Fault(place, "UNKNOWN_BASE", f"{base} is not loaded.", advice or "Load its folder too, with --data.")
        elif (cycle := _way(base, layer.pinned, bases)) and layer.pinned == min(cycle):
            detail = f"{layer.pinned} extends {', which extends '.join(cycle)}."
            yield Fault(place, "EXTENDS_CYCLE", detail, 'Take one of these out of "extends".')


def _way(start: str, end: str, bases: Mapping[str, dict[str, str]]) -> list[str] | None:
    """The shortest chain of bases from one ruleset to another."""
    ways, reached = [[start]], {start}
    for way in ways:
        if way[-1] == end:
            return way
        ways += [[*way, base] for base in bases.get(way[-1], {}).values() if base not in reached]
        reached.update(bases.get(way[-1], {}).values())
    return None


def _changed(
    stand_ins: list[Layer], stacks: Mapping[str, Stack], originals: Mapping[str, Stack], severity: Severity
) -> Iterator[Fault]:
    def differs(name: str) -> bool:
        return name in originals and stacks[name].ruleset.digest != originals[name].ruleset.digest

    for layer in stand_ins:
        # A ruleset whose base has changed differs for that reason alone.
        if differs(layer.pinned) and not any(map(differs, stacks[layer.pinned].manifest.needs.values())):
            detail = f"This has other rules than the {layer.pinned} that Umpire ships, so it cannot be played."
            advice = "A pinned version never changes. Give it another id or version."
            yield Fault(layer.place.below("/version"), "PINNED_VERSION_CHANGED", detail, advice, severity)
