"""What fits the schema, but would never be played as its author meant."""

from collections.abc import Iterator

from umpire.engine.checks.effects import EffectCheck
from umpire.engine.referee import Referee
from umpire.rulebook.effects import RecordWithEffects
from umpire.rulebook.faults import Fault, Place, Severity, nearest
from umpire.rulebook.folders import Layer
from umpire.rulebook.layering import Stack
from umpire.rulebook.record import Record
from umpire.rulebook.rules import Rule
from umpire.rulebook.ruleset import Ruleset
from umpire.rulebook.stratagems import Stratagem
from umpire.rulebook.vocabulary import Fact


def unplayed_parts(layer: Layer, users: list[Stack], referee: Referee) -> Iterator[Fault]:
    """In a layer's own records. `users` are its ruleset and those built on it, any of which may play them."""
    known = {id for stack in users for id in stack.ruleset.lineage}
    own = next(stack for stack in users if stack.layer is layer)
    effects = EffectCheck(own.ruleset, {each for stack in users for each in referee.offered(stack.ruleset)})
    for id, entry in own.entries.items():
        if not (record := entry.record) or not own.is_own(id):
            continue
        stated = entry.written if id in layer.entries else layer.changes[id].fields or {}
        if isinstance(record, RecordWithEffects | Stratagem):
            yield from effects.faults(record, stated, entry.place)
        if layer.is_house:
            yield from _unlisted_examples(record, entry.place, known)
            yield from _shared_names(record, entry.place, own.ruleset) if {"name", "aliases"} & {*stated} else ()
        if layer.is_house and isinstance(record, Rule) and record.special and not _is_shipped(id, own):
            yield from _idle_rule(record, entry.place, own)


def _is_shipped(id: str, stack: Stack) -> bool:
    """A procedure may play such a rule by its id, with no effects."""
    return any(id in layer.entries for layer in stack.layers if not layer.is_house)


def _idle_rule(rule: Rule, place: Place, stack: Stack) -> Iterator[Fault]:
    """A rule that is known is not listed in `notApplied`, so nothing else would show that it is not played."""
    linked = any(link.id == rule.id for entry in stack.entries.values() for link in entry.links)
    if not (rule.effects or rule.own_roll or rule.facts or rule.reminder or rule.unplayed or linked):
        advice = 'Give it "effects" or an "ownRoll". If the players apply it, name its moment in "reminder".'
        yield Fault(place, "IDLE_RULE", "This special rule does nothing.", advice, Severity.WARNING)
    facts = (condition.fact for effect in rule.effects for condition in effect.conditions)
    used = any(effect.parameter for effect in rule.effects) or Fact.PARAMETER in facts or rule.own_roll
    if rule.effects and rule.takes_a_number and not used:
        detail = f"No effect uses the number, so every form of {rule.name} would be played alike."
        advice = 'Say where it goes, with "parameter" on an effect.'
        yield Fault(place.below("/parameter"), "INCOMPLETE_EFFECT", detail, advice)


def _shared_names(record: Record, place: Place, ruleset: Ruleset) -> Iterator[Fault]:
    """A request may give a record by its name, which then has to lead to just one."""
    names = {"/name": record.name} | {f"/aliases/{index}": alias for index, alias in enumerate(record.aliases)}
    for at, name in names.items():
        for other in ruleset.namesakes(name):
            if other.id != record.id and other.kind is record.kind:
                detail = f'A request that says "{name}" could also mean {other.ref}.'
                advice = f'Choose another name or, to replace that record, use its id, "{other.id}".'
                yield Fault(place.below(at), "DUPLICATE_NAME", detail, advice, Severity.WARNING)


def _unlisted_examples(record: Record, place: Place, known: set[str]) -> Iterator[Fault]:
    for index, example in enumerate(record.examples):
        if example.ruleset and example.ruleset not in known:
            detail = f'"{example.ruleset}" is neither a base of this ruleset nor built on it, so this is not played.'
            advice = nearest(example.ruleset, known, 'Take "ruleset" out.')
            yield Fault(place.below(f"/examples/{index}/ruleset"), "IDLE_EXAMPLE", detail, advice, Severity.WARNING)
