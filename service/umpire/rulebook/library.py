"""All the rulesets that are loaded, in all their versions."""

from collections.abc import Iterable

from umpire.rulebook.manifest import ruleset_meant
from umpire.rulebook.record import Record
from umpire.rulebook.ruleset import Ruleset
from umpire.wire.errors import NotFound, did_you_mean, quoted


class Library:
    def __init__(self, rulesets: Iterable[Ruleset]) -> None:
        self.rulesets = sorted(rulesets, key=lambda each: (each.id, [int(part) for part in each.version.split(".")]))
        self.newest = {each.id: each for each in self.rulesets}
        self._named = self.newest | {each.pinned: each for each in self.rulesets}

    def ruleset(self, name: str) -> Ruleset:
        """`id@version`, or the newest version for a bare id."""
        found = self._named.get(name.strip().lower())
        if found is None:
            loaded = ", ".join(self.newest)
            hint = ruleset_meant(name, (each.pinned for each in self.rulesets)) or f" These are loaded: {loaded}."
            raise NotFound("UNKNOWN_RULESET", f"There is no ruleset {quoted(name)}.{hint}")
        return found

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
