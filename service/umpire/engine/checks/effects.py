"""What fits the schema, but would never be played as its author meant."""

from collections.abc import Collection, Iterator

from umpire.engine.referee import Referee
from umpire.rulebook.effects import Condition, Effect, EffectType
from umpire.rulebook.faults import Fault, Place, Severity, nearest
from umpire.rulebook.files import Layer
from umpire.rulebook.layering import Stack
from umpire.rulebook.record import Record
from umpire.rulebook.rules import Rule
from umpire.rulebook.ruleset import Ruleset
from umpire.rulebook.stratagems import Stratagem
from umpire.rulebook.vocabulary import Fact, Restriction

_ARITHMETIC = ("set", "multiply", "divide", "add")
_COUNTED = {Fact.TURN, Fact.SHOTS, *(fact for fact in Fact if fact.endswith("_DISTANCE"))}
_LISTED = {Fact.HAS_RULE, Fact.OPPONENT_USES}


def unplayed_parts(layer: Layer, users: list[Stack], referee: Referee) -> Iterator[Fault]:
    """In a layer's own records. `users` are its ruleset and those built on it, any of which may play them."""
    read = {each for stack in users for operation in referee.offered(stack.ruleset) for each in operation.reads}
    known = {id for stack in users for id in stack.ruleset.lineage}
    own = next(stack for stack in users if stack.layer is layer)
    for id, entry in own.entries.items():
        if not (record := entry.record) or not own.is_own(id):
            continue
        stated = entry.written if id in layer.entries else layer.changes[id].fields or {}
        if "effects" in stated and isinstance(record, Rule | Stratagem) and not record.unplayed:
            yield from _effects(record, entry.place, read, own.ruleset)
        if "conditions" in stated and isinstance(record, Stratagem):
            yield from _conditions(record.conditions, entry.place)
        if layer.is_house:
            yield from _unlisted_examples(record, entry.place, known)
            yield from _shared_names(record, entry.place, own.ruleset) if {"name", "aliases"} & {*stated} else ()


def _effects(record: Rule | Stratagem, place: Place, read: Collection[str], ruleset: Ruleset) -> Iterator[Fault]:
    if record.effects and isinstance(record, Rule) and not record.special:
        advice = 'Add "special": true, or make it a stratagem.'
        yield Fault(place.below("/effects"), "UNREAD_EFFECT", "Only a special rule's effects are read.", advice)
        return
    for index, effect in enumerate(record.effects):
        here = place.below(f"/effects/{index}")
        yield from _unread(effect, here, read, ruleset)
        yield from _ill_fitting(effect, here)
        yield from _conditions(effect.conditions, here)


def _unread(effect: Effect, place: Place, read: Collection[str], ruleset: Ruleset) -> Iterator[Fault]:
    if effect.rule:  # Any operation that reads a special rule also reads what grants it.
        granted = ruleset.records.get(effect.rule)
        if isinstance(granted, Rule) and not granted.special:
            detail = f'"{effect.rule}" is not a special rule, so no unit can have it.'
            yield Fault(place.below("/rule"), "UNREAD_EFFECT", detail, 'Name a rule that has "special": true.')
    elif effect.type not in read and effect.target not in read:
        detail = f"No operation of this ruleset reads {effect.target or effect.type}."
        others = sorted(each for each in read if type(each) is type(effect.target))
        advice = f"Those that are read: {', '.join(others)}. " if others else ""
        yield Fault(
            place, "UNREAD_EFFECT", detail, f'{advice}If the players apply it themselves, say so in "unplayed".'
        )


def _ill_fitting(effect: Effect, place: Place) -> Iterator[Fault]:
    given = effect.as_json(defaults=False)
    laboured = effect.restriction is Restriction.LABOURED_MOVE
    if effect.type is EffectType.MODIFY and given.keys().isdisjoint(_ARITHMETIC):
        detail = f"This leaves {effect.value} as it is."
        yield Fault(
            place, "INCOMPLETE_EFFECT", detail, 'Say how it changes, with "set", "multiply", "divide" or "add".'
        )
    if laboured and not effect.roll:
        detail = 'LABOURED_MOVE needs "roll".'
        yield Fault(place, "INCOMPLETE_EFFECT", detail, 'Give the dice that the unit moves by, as in "3D6kh1".')
    if effect.roll and not laboured:
        yield _misplaced(place, "roll", "LABOURED_MOVE")
    if effect.type is not EffectType.MODIFY:
        yield from (_misplaced(place, name, "MODIFY") for name in (*_ARITHMETIC, "limit") if name in given)


def _conditions(conditions: tuple[Condition, ...], holder: Place) -> Iterator[Fault]:
    for index, condition in enumerate(conditions):
        place, fact = holder.below(f"/conditions/{index}"), condition.fact
        ends = [name for name in ("atLeast", "atMost") if name in condition.as_json(defaults=False)]
        if fact not in _COUNTED:
            yield from (_misplaced(place, name, "a fact that is a number") for name in ends)
        elif not ends:
            yield Fault(place, "INCOMPLETE_EFFECT", f"{fact} is a number.", 'Give "atLeast", "atMost" or both.')
        elif (
            condition.at_least is not None and condition.at_most is not None and condition.at_least > condition.at_most
        ):
            yield Fault(place, "INCOMPLETE_EFFECT", 'Its "atLeast" is above its "atMost".', "Swap the two.")
        if fact in _LISTED and not condition.any_of:
            yield Fault(place, "INCOMPLETE_EFFECT", f'{fact} needs "anyOf".', "List the ids of which one will do.")
        elif condition.any_of and fact not in _LISTED:
            yield _misplaced(place, "anyOf", "HAS_RULE or OPPONENT_USES")


def _misplaced(place: Place, name: str, owner: str) -> Fault:
    return Fault(place.below(f"/{name}"), "MISPLACED_FIELD", f'"{name}" is read only for {owner}.', "Take it out.")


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
