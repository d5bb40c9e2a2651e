"""Finding the rulesets in some folders, stacking each on its bases, and collecting every fault on the way."""

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

from umpire.rulebook.bundled import DATA
from umpire.rulebook.faults import BadRulesets, Fault, Severity, errors, in_order
from umpire.rulebook.folders import Layer, find_rulesets, read_layer
from umpire.rulebook.layering import Stack
from umpire.rulebook.library import Library
from umpire.rulebook.manifest import Manifest, suggested_ruleset
from umpire.rulebook.ruleset import Ruleset


@dataclass(frozen=True)
class LoadedFolders:
    """What some folders hold."""

    layers: list[Layer]
    """What each ruleset in the folders states itself."""
    stacks: dict[str, Stack]
    """By pinned name, the rulesets that have one of those layers, if all their bases could be found."""
    faults: list[Fault]

    def library(self, rulesets: Iterable[Ruleset] | None = None) -> Library:
        """The shipped rulesets, with those of the stacks or else with `rulesets` in their place."""
        shipped = {
            manifest: partial(_shipped_ruleset, manifest)
            for manifest in _shipped_stacks()
            if manifest.pinned not in self.stacks
        }
        return Library((each.ruleset for each in self.stacks.values()) if rulesets is None else rulesets, shipped)


def read_rulesets(folders: Iterable[Path], *, drafts: bool = False) -> LoadedFolders:
    """The rulesets under the folders.

    A copy of a shipped version takes that one's place. If its rules differ that is an error or, with `drafts`, a
    warning.
    """
    shipped = _shipped_layers()
    found = {file.resolve(): (file, rest) for folder in folders for file, rest in find_rulesets(folder).items()}
    given = [read_layer(file, rest, shipped) for file, rest in found.values()]
    copies = [layer for layer in given if not layer.is_house]
    for layer in copies:
        layer.fill_gaps_from(shipped[layer.pinned])
    faults: list[Fault] = []
    layers = shipped | _by_name(given, faults)
    stacks = {
        manifest.pinned: Stack(manifest, stack, shipped=False)
        for manifest, stack in _layers_in_order(layers, faults).items()
        if not all(layer.is_shipped for layer in stack)
    }
    faults += _without_bases(given, layers)
    faults += [fault for stack in stacks.values() for fault in stack.faults]
    faults += [fault for layer in (*given, *layers.values()) for fault in layer.faults]
    if not errors(faults):
        faults += _changed_copies(copies, stacks, Severity.WARNING if drafts else Severity.ERROR)
    return LoadedFolders(given, stacks, in_order(faults))


@cache
def _shipped_layers() -> dict[str, Layer]:
    return {each.pinned: each for each in (read_layer(*found, None) for found in find_rulesets(DATA).items())}


@cache
def _shipped_stacks() -> dict[Manifest, list[Layer]]:
    return _layers_in_order(_shipped_layers(), [])


@cache
def _shipped_ruleset(manifest: Manifest) -> Ruleset:
    stack = Stack(manifest, _shipped_stacks()[manifest], shipped=True)
    if found := errors(stack.faults):
        raise BadRulesets(found)
    return stack.ruleset


def _by_name(given: list[Layer], faults: list[Fault]) -> dict[str, Layer]:
    layers: dict[str, Layer] = {}
    for layer in given:
        first = layers.setdefault(layer.pinned, layer)
        if first is not layer and layer.manifest:
            detail = f"{layer.pinned} is also at {first.place.source.path}."
            advice = "Give one of the two another id or version."
            faults.append(Fault(layer.place.below("/version"), "DUPLICATE_RULESET", detail, advice))
    return layers


def _layers_in_order(layers: Mapping[str, Layer], faults: list[Fault]) -> dict[Manifest, list[Layer]]:
    """Each ruleset's layers, from the deepest base to its own. A ruleset comes after those that it needs."""
    stacks: dict[str, list[Layer]] = {}
    manifests = {name: layer.manifest for name, layer in layers.items() if layer.manifest}
    waiting = dict(manifests)
    while ready := [name for name, manifest in waiting.items() if stacks.keys() >= {*manifest.needs.values()}]:
        for name in ready:
            inherited = [layer for base in waiting.pop(name).extends for layer in stacks[base]]
            stacks[name] = _with_earlier_versions(layers[name], inherited, layers)
    bases = {name: manifest.needs for name, manifest in waiting.items()}
    faults += [fault for name in waiting for fault in _unmet_bases(layers[name], layers, bases)]
    return {manifests[name]: stack for name, stack in stacks.items()}


def _with_earlier_versions(own: Layer, inherited: list[Layer], layers: Mapping[str, Layer]) -> list[Layer]:
    """Each version's changes lie right on the version that it revises, and so below whatever extends either."""

    def versions(layer: Layer) -> list[Layer]:
        return [*versions(layers[layer.revised]), layer] if layer.revised else [layer]

    by_first_version: dict[Layer, list[Layer]] = {}
    for layer in inherited:
        by_first_version.setdefault(versions(layer)[0], []).append(layer)
    below = (layer for group in by_first_version.values() for layer in group)
    return list(dict.fromkeys((*below, *versions(own))))


def _without_bases(given: list[Layer], layers: Mapping[str, Layer]) -> Iterator[Fault]:
    """A version names its bases itself, and one that forgot to would lose all their records."""
    for layer in given:
        earlier = layers[layer.revised].manifest if layer.revised in layers and layer.revised else None
        if earlier and earlier.extends and layer.manifest and "extends" not in layer.manifest.model_fields_set:
            advice = f'Add "extends": {json.dumps(earlier.extends)}, or newer versions of those.'
            yield Fault(layer.place.below("/extends"), "MISSING_FIELD", '"extends" is not inherited.', advice)


def _unmet_bases(layer: Layer, layers: Mapping[str, Layer], bases: Mapping[str, dict[str, str]]) -> Iterator[Fault]:
    for pointer, base in bases[layer.pinned].items():
        place = layer.place.below(pointer)
        # A layer whose manifest has a fault is known by its bare id.
        if base not in layers and base.partition("@")[0] not in layers:
            advice = suggested_ruleset(base, (name for name in layers if name != layer.pinned)).lstrip()
            yield Fault(place, "UNKNOWN_BASE", f"{base} is not loaded.", advice or "Load its folder too, with --data.")
        elif (cycle := _chain_of_bases(base, layer.pinned, bases)) and layer.pinned == min(cycle):
            detail = f"{layer.pinned} extends {', which extends '.join(cycle)}."
            yield Fault(place, "EXTENDS_CYCLE", detail, 'Take one of these out of "extends".')


def _chain_of_bases(start: str, end: str, bases: Mapping[str, dict[str, str]]) -> list[str] | None:
    """The shortest chain of bases from one ruleset to another."""
    ways, reached = [[start]], {start}
    for way in ways:
        if way[-1] == end:
            return way
        ways += [[*way, base] for base in bases.get(way[-1], {}).values() if base not in reached]
        reached.update(bases.get(way[-1], {}).values())
    return None


def _changed_copies(copies: list[Layer], stacks: Mapping[str, Stack], severity: Severity) -> Iterator[Fault]:
    originals = {manifest.pinned: manifest for manifest in _shipped_stacks()}

    def differs(name: str) -> bool:
        if name not in originals or name not in stacks:
            return False
        return stacks[name].ruleset.digest != _shipped_ruleset(originals[name]).digest

    for layer in copies:
        # A ruleset whose base has changed differs for that reason alone.
        if differs(layer.pinned) and not any(map(differs, stacks[layer.pinned].manifest.needs.values())):
            detail = f"This has other rules than the {layer.pinned} that Umpire ships, so it cannot be played."
            advice = "A pinned version never changes. Give it another id or version."
            yield Fault(layer.place.below("/version"), "PINNED_VERSION_CHANGED", detail, advice, severity)
