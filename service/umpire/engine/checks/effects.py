"""Effects and conditions that nothing would read, or that would be read in another way than they were meant."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import combinations

from umpire.engine.operation import AnyOperation
from umpire.rulebook.effects import Condition, Effect, EffectType, ParameterUse, RecordWithEffects, Whose
from umpire.rulebook.faults import Fault, Place, Severity, nearest
from umpire.rulebook.rules import Chart, Rule
from umpire.rulebook.ruleset import GENERAL_RULE, Ruleset
from umpire.rulebook.stratagems import Stratagem
from umpire.rulebook.vocabulary import COVERED_THROWS, NUMBERS, Fact, Permission, Restriction, Target, Throw, Value

EffectOwner = RecordWithEffects | Stratagem

_ARITHMETIC = ("set", "multiply", "divide", "add", "roll")
_TYPES_WITH = {
    **dict.fromkeys(("multiply", "divide", "add", "limit"), (EffectType.MODIFY,)),
    "set": (EffectType.MODIFY, EffectType.GRANT),
}
_TYPES_FOR = {
    ParameterUse.SET: _TYPES_WITH["set"],
    ParameterUse.ADD: _TYPES_WITH["add"],
    ParameterUse.FACE: (EffectType.TRIGGER,),
    ParameterUse.HITS: (EffectType.ATTACK,),
}
_ROLLING = (EffectType.MODIFY, EffectType.CONVERT, Restriction.LABOURED_MOVE, Permission.SHORT_SCATTER)
_NEED_IDS = (Fact.HAS_RULE, Fact.OPPONENT_USES)
_TAKE_IDS = (*_NEED_IDS, Fact.CHOSEN)
_ALWAYS_KNOWN = (*_TAKE_IDS, Fact.IN_OWNERS_ZONE, Fact.IN_OPPONENTS_ZONE)
_ONLY_FOR_RULES = "a special rule's attack", ("blow", "initiative", "markers", "removesOn")
_ONLY_FOR_STRATAGEMS = "a stratagem's attack", ("ballisticSkill", "blast", "everyUnit", "ramDistance")
_DAMAGE_TABLE = "vehicle-damage"


class EffectCheck:
    """Checks the effects of a ruleset's records against the operations that may play them."""

    def __init__(self, ruleset: Ruleset, operations: Collection[AnyOperation]) -> None:
        self._ruleset = ruleset
        self._is_old = GENERAL_RULE not in ruleset
        self._operations = [operation.name for operation in operations]
        # Two lists of the vocabulary can have the same word, so each goes with its list.
        self._read = {(type(word), word) for operation in operations for word in operation.reads}

    def faults(self, record: EffectOwner, stated: Collection[str], place: Place) -> Iterator[Fault]:
        """In the fields that the ruleset itself has `stated`."""
        if "conditions" in stated and isinstance(record, Stratagem):
            yield from _condition_faults(record.conditions, record, place)
        if "effects" not in stated or record.unplayed:
            return
        if record.effects and isinstance(record, Rule) and not record.special:
            advice = 'Add "special": true, or make it a stratagem.'
            yield Fault(place.below("/effects"), "UNREAD_EFFECT", "Only a special rule's effects are read.", advice)
            return
        for index, effect in enumerate(record.effects):
            here = place.below(f"/effects/{index}")
            yield from self._unread(effect, here)
            yield from self._unknown_names(effect, here)
            yield from self._attack_faults(effect, record, here)
            yield from _field_faults(effect, here)
            yield from _parameter_faults(effect, record, here)
            yield from _condition_faults(effect.conditions, record, here)
            if self._is_old:
                yield from _needs_newer_base(effect, record, here)
        if isinstance(record, Stratagem) and self._is_old:
            yield from _opposite_conditions(record, place)

    def _is_read(self, word: Target | EffectType | None) -> bool:
        covered = COVERED_THROWS.get(word, ()) if isinstance(word, Throw) else ()
        return any((type(each), each) in self._read for each in (word, *covered))

    def _unread(self, effect: Effect, place: Place) -> Iterator[Fault]:
        if effect.rule:  # Any operation that reads a special rule also reads what grants or cancels it.
            named = self._ruleset.records.get(effect.rule)
            detail = f'"{effect.rule}" is not a special rule, so no unit can have it.'
            if named and not (named.special if isinstance(named, Rule) else isinstance(named, RecordWithEffects)):
                yield Fault(place.below("/rule"), "UNREAD_EFFECT", detail, 'Name a rule that has "special": true.')
        elif not (self._is_read(effect.type) or self._is_read(effect.target)):
            detail = f"No operation of this ruleset reads {effect.target or effect.type}."
            others = sorted(word for kind, word in self._read if kind is type(effect.target))
            advice = f"Those that are read: {', '.join(others)}. " if others else ""
            yield Fault(
                place, "UNREAD_EFFECT", detail, f'{advice}If the players apply it themselves, say so in "unplayed".'
            )

    def _unknown_names(self, effect: Effect, place: Place) -> Iterator[Fault]:
        if effect.operation and effect.operation not in self._operations:
            detail = f'This ruleset has no operation "{effect.operation}".'
            advice = nearest(effect.operation, self._operations, "`umpire operations` lists them.")
            yield Fault(place.below("/operation"), "DANGLING_REF", detail, advice)
        table = self._ruleset.records.get(_DAMAGE_TABLE)
        known = [row.result for row in table.rows] if isinstance(table, Chart) else []
        named = {f"/results/{index}": code for index, code in enumerate(effect.results)} | {"/into": effect.into}
        for at, code in named.items():
            if code and code not in known:
                advice = nearest(code, known, f"It has {', '.join(known) or 'none'}.")
                yield Fault(place.below(at), "DANGLING_REF", f"The damage table has no result {code}.", advice)

    def _attack_faults(self, effect: Effect, record: EffectOwner, place: Place) -> Iterator[Fault]:
        given = effect.attack.as_json(defaults=False) if effect.attack else {}
        owner, names = _ONLY_FOR_RULES if isinstance(record, Stratagem) else _ONLY_FOR_STRATAGEMS
        for fault in (_misplaced(place.below("/attack"), name, owner) for name in names if name in given):
            # House rules that an earlier release loaded have to go on loading.
            yield replace(fault, severity=Severity.WARNING) if self._is_old else fault


def _needs_newer_base(effect: Effect, record: EffectOwner, place: Place) -> Iterator[Fault]:
    """What is played only by the general rule."""
    advice = 'Move "extends" on to the newest version of the game.'
    if effect.type is EffectType.CANCEL or effect.parameter or not isinstance(record, Rule | Stratagem):
        yield Fault(place, "UNREAD_EFFECT", "The version that this ruleset extends cannot play this effect.", advice)
    elif isinstance(record, Rule) and effect.units is not Whose.OWNER:
        detail = "In the version that this ruleset extends, a special rule never acts on the enemy."
        yield Fault(place.below("/units"), "UNREAD_EFFECT", detail, advice, Severity.WARNING)


def _field_faults(effect: Effect, place: Place) -> Iterator[Fault]:
    given = effect.as_json(defaults=False)
    if effect.type is EffectType.MODIFY and given.keys().isdisjoint(_ARITHMETIC):
        advice = 'Say how it changes, with "set", "multiply", "divide", "add" or "roll".'
        yield Fault(place, "INCOMPLETE_EFFECT", f"This leaves {effect.value} as it is.", advice)
    if effect.roll and effect.type not in _ROLLING and effect.target not in _ROLLING:
        yield _misplaced(place, "roll", _either(_ROLLING))
    if effect.restriction is Restriction.LABOURED_MOVE and not effect.roll:
        detail = 'LABOURED_MOVE needs "roll".'
        yield Fault(place, "INCOMPLETE_EFFECT", detail, 'Give the dice that the unit moves by, as in "3D6kh1".')
    for name, types in _TYPES_WITH.items():
        if name in given and effect.type not in types:
            yield _misplaced(place, name, _either(types))
    if effect.optional and effect.value is not Value.GAME_LENGTH_ROLL and not effect.operation:
        detail = '"optional" is read only for GAME_LENGTH_ROLL and for a roll that falls due, so this always applies.'
        advice = 'To let a request choose it, give it the condition {"fact": "CHOSEN"}.'
        yield Fault(place.below("/optional"), "MISPLACED_FIELD", detail, advice, Severity.WARNING)


def _parameter_faults(effect: Effect, record: EffectOwner, place: Place) -> Iterator[Fault]:
    if effect.parameter and not _takes_a_number(record):
        yield _needs_parameter(place.below("/parameter"))
    elif effect.parameter and effect.type not in _TYPES_FOR[effect.parameter]:
        detail = f"{effect.parameter} is for an effect of type {_either(_TYPES_FOR[effect.parameter])}."
        yield Fault(place.below("/parameter"), "MISPLACED_FIELD", detail, "Name the field that the number goes in.")


def _takes_a_number(record: EffectOwner) -> bool:
    return isinstance(record, Rule) and record.takes_a_number


def _needs_parameter(place: Place) -> Fault:
    advice = 'Give a special rule a "parameter" of the kind ROLL or NUMBER, or take this out.'
    return Fault(place, "INCOMPLETE_EFFECT", "This record is never sent with a number.", advice)


def _condition_faults(conditions: tuple[Condition, ...], record: EffectOwner, holder: Place) -> Iterator[Fault]:
    for index, condition in enumerate(conditions):
        place, fact = holder.below(f"/conditions/{index}"), condition.fact
        ends = [name for name in ("atLeast", "atMost") if name in condition.as_json(defaults=False)]
        low, high = condition.span
        if fact not in NUMBERS:
            yield from (_misplaced(place, name, "a fact that is a number") for name in ends)
        elif not ends:
            yield Fault(place, "INCOMPLETE_EFFECT", f"{fact} is a number.", 'Give "atLeast", "atMost" or both.')
        elif low > high:
            yield Fault(place, "INCOMPLETE_EFFECT", 'Its "atLeast" is above its "atMost".', "Swap the two.")
        if fact in _NEED_IDS and not condition.any_of:
            yield Fault(place, "INCOMPLETE_EFFECT", f'{fact} needs "anyOf".', "List the ids of which one will do.")
        elif condition.any_of and fact not in _TAKE_IDS:
            yield _misplaced(place, "anyOf", _either(_TAKE_IDS))
        if fact is Fact.PARAMETER and not _takes_a_number(record):
            yield _needs_parameter(place)


def _opposite_conditions(stratagem: Stratagem, place: Place) -> Iterator[Fault]:
    """Without the general rule, each condition on a fact that a request does not state is taken to hold."""
    for (_, first), (index, second) in combinations(enumerate(stratagem.effects), 2):
        pairs = ((one, other) for one in first.conditions for other in second.conditions if one.excludes(other))
        fact = next((one.fact for one, _ in pairs if one.fact not in _ALWAYS_KNOWN), None)
        if fact and first.target == second.target and not stratagem.choose_one:
            detail = f"Where a request does not state {fact}, this effect applies as well as its opposite."
            advice = "Extend the newest version of the game, in which only the first of the two does."
            yield Fault(place.below(f"/effects/{index}"), "UNSTATED_FACT", detail, advice, Severity.WARNING)


def _misplaced(place: Place, name: str, owner: str) -> Fault:
    return Fault(place.below(f"/{name}"), "MISPLACED_FIELD", f'"{name}" is read only for {owner}.', "Take it out.")


def _either(words: Collection[str]) -> str:
    return " or ".join(words)
