"""All the rulesets that are loaded, in all their versions."""

from collections.abc import Callable, Iterable, Mapping
from functools import cached_property

from umpire.rulebook.manifest import Manifest, suggested_ruleset
from umpire.rulebook.record import Record
from umpire.rulebook.ruleset import Ruleset
from umpire.wire.errors import NotFound, did_you_mean, quoted


class Library:
    def __init__(
        self, rulesets: Iterable[Ruleset], shipped: Mapping[Manifest, Callable[[], Ruleset]] | None = None
    ) -> None:
        """`shipped` has further rulesets, each with the function that builds it when it is first asked for."""
        self._built = {each.pinned: each for each in rulesets}
        self._build = {manifest.pinned: build for manifest, build in (shipped or {}).items()}
        manifests = sorted((*(each.manifest for each in self._built.values()), *(shipped or ())), key=_id_and_version)
        self._manifests = {each.pinned: each for each in manifests}
        self._newest = {each.id: each.pinned for each in manifests}
        house = {name for name, each in self._built.items() if not each.shipped}
        self._bases = {base for each in manifests if each.pinned not in house for base in each.extends}

    @cached_property
    def newest(self) -> dict[str, Ruleset]:
        """The newest version of each ruleset, by id."""
        return {id: self.ruleset(id) for id in self._newest}

    @property
    def rulesets(self) -> list[Ruleset]:
        """Every version of every ruleset. This builds the older ones, so a server should not start with it."""
        return [self.ruleset(name) for name in self._manifests]

    def versions(self, id: str) -> list[str]:
        """From the oldest to the newest."""
        return [each.version for each in self._manifests.values() if each.id == id]

    def is_base(self, ruleset: Ruleset) -> bool:
        """Whether a shipped ruleset extends it, so that it is no game by itself."""
        return ruleset.pinned in self._bases

    def ruleset(self, name: str) -> Ruleset:
        """`id@version`, or the newest version for a bare id."""
        tidy = name.strip().lower()
        pinned = self._newest.get(tidy, tidy)
        if pinned not in self._manifests:
            hint = suggested_ruleset(name, self._manifests) or f" These are loaded: {', '.join(self._newest)}."
            raise NotFound("UNKNOWN_RULESET", f"There is no ruleset {quoted(name)}.{hint}")
        return self._built.get(pinned) or self._built.setdefault(pinned, self._build[pinned]())

    def record(self, ref: str, seen_by: Ruleset | None = None) -> tuple[Ruleset, Record]:
        """What a trail cites, as the given ruleset has it or else as the one that the ref names."""
        owner, slash, id = ref.partition("/")
        if not slash:
            raise NotFound("UNKNOWN_RECORD", f"{quoted(ref)} is not a ref, which reads ruleset/id.")
        ruleset = seen_by or self.ruleset(owner)
        if owner.partition("@")[0] not in ruleset.lineage or id not in ruleset:
            hint = did_you_mean(ref, (record.ref for record in ruleset.records.values()))
            raise NotFound("UNKNOWN_RECORD", f"{ruleset.pinned} has no record {quoted(ref)}.{hint}")
        return ruleset, ruleset.records[id]


def _id_and_version(manifest: Manifest) -> tuple[str, list[int]]:
    return manifest.id, [int(part) for part in manifest.version.split(".")]
