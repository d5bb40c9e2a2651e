"""How two rulesets differ: in their records, and then in play."""

from collections.abc import Iterable, Iterator
from enum import auto

from umpire.authoring.json_changes import changes
from umpire.authoring.play_changes import PlayChange, play_changes
from umpire.engine.documents import RulesetStamp
from umpire.engine.referee import Referee
from umpire.rulebook.prose import NAMED_VALUES, PROSE
from umpire.rulebook.record import Kind, Record
from umpire.rulebook.ruleset import Ruleset
from umpire.wire.documents import Json, JsonObject
from umpire.wire.model import Code, Model

# The loader works out the first two, and examples show in play.
_NOT_COMPARED = {"ref", "rulings", "examples"}


class ChangeType(Code):
    """What became of a record."""

    ADDED = auto()
    REMOVED = auto()
    CHANGED = auto()


class FieldChange(Model):
    """A field of a record that differs."""

    pointer: str
    """A JSON pointer into the record."""
    before: Json | None
    """Its value in the first ruleset. Null if it has none."""
    after: Json | None
    """Its value in the second. Null if it has none."""
    prose: bool
    """True if it is only wording, which no operation plays."""


class RecordChange(Model):
    """A record that is not the same in two rulesets."""

    id: str
    """The record's id."""
    ref: str
    """Its ref in the second ruleset or, if it was removed, in the first."""
    name: str
    """What players call it."""
    kind: Kind
    """The list that it stands in."""
    change: ChangeType
    """What became of it."""
    fields: tuple[FieldChange, ...]
    """For a changed record, the fields that differ."""


class RulesetDiff(Model):
    """What changes on going from one ruleset to another."""

    before: RulesetStamp
    """The first ruleset."""
    after: RulesetStamp
    """The second ruleset."""
    records: tuple[RecordChange, ...]
    """The records that are added, removed or changed, by id."""
    changes_play: bool
    """True if any example comes out differently."""
    play: tuple[PlayChange, ...]
    """The examples, of either ruleset or of a base, whose outcome or odds differ."""
    untried: tuple[str, ...]
    """The ids of the records whose rules differ but which have no example, so that a change in play may not show."""


def diff(referee: Referee, before: str, after: str) -> JsonObject:
    """The RulesetDiff of two rulesets, each named by its id, with `@version` to pin it."""
    return compare(referee, referee.library.ruleset(before), referee.library.ruleset(after))


def compare(referee: Referee, old: Ruleset, new: Ruleset) -> JsonObject:
    """The rulesets need not be loaded together, so they may be two drafts of one version."""
    records = tuple(_record_changes(old, new))
    changed = [each.id for each in records if not each.fields or not all(field.prose for field in each.fields)]
    lineage = {*old.lineage[:-1], *new.lineage[:-1]}
    bases = [each for each in referee.library.rulesets if each.id in lineage]
    play = tuple(play_changes(referee, old, new, bases)) if changed else ()
    return RulesetDiff(
        before=RulesetStamp(**old.stamp),
        after=RulesetStamp(**new.stamp),
        records=records,
        changes_play=bool(play),
        play=play,
        untried=tuple(id for id in changed if _has_no_example(id, (old, new, *bases))),
    ).as_json()


def _has_no_example(id: str, rulesets: Iterable[Ruleset]) -> bool:
    records = [each.records[id] for each in rulesets if id in each]
    return not any(each.examples for each in records) and not all(each.unplayed for each in records)


def _record_changes(old: Ruleset, new: Ruleset) -> Iterator[RecordChange]:
    for id in sorted({*old.records, *new.records}):
        before, after = old.records.get(id), new.records.get(id)
        fields = tuple(_field_changes(before, after)) if before and after else ()
        if (record := after or before) and (fields or not (before and after)):
            change = ChangeType.CHANGED if fields else ChangeType.ADDED if after else ChangeType.REMOVED
            yield RecordChange(id=id, ref=record.ref, name=record.name, kind=record.kind, change=change, fields=fields)


def _field_changes(before: Record, after: Record) -> Iterator[FieldChange]:
    was, now = (each.model_dump(mode="json", exclude=_NOT_COMPARED) for each in (before, after))
    for found in changes(was, now):
        path = set(found.pointer.split("/"))
        prose = not path.isdisjoint(PROSE) and path.isdisjoint(NAMED_VALUES)
        yield FieldChange(pointer=found.pointer, before=found.before, after=found.after, prose=prose)
