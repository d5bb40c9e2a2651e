"""Every rule that some names could give a unit, with its effects. This knows nothing of the moment, so it is cached."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache

from umpire.engine.documents import Side
from umpire.games.numbered_rules import effects_of
from umpire.games.rule_reading import read_rule
from umpire.rulebook.effects import Condition, Effect, EffectType, ParameterUse, RecordWithEffects, Whose
from umpire.rulebook.movement import MovementType
from umpire.rulebook.rules import ParameterKind, Rule
from umpire.rulebook.ruleset import GENERAL_RULE, Ruleset
from umpire.rulebook.stratagems import Stratagem
from umpire.rulebook.vocabulary import COVERED_THROWS, Fact, Target, Throw, Value
from umpire.rulebook.weapons import WeaponCategory

_MOST_GRANTS = 500
_ALWAYS_LOWERS = (Value.INVULNERABLE_SAVE, Value.MOVING_COVER_SAVE, Value.FEEL_NO_PAIN)


@dataclass(frozen=True, eq=False, slots=True)
class Held:
    """A special rule, a movement type or a weapon category, as a unit came by it."""

    record: RecordWithEffects
    name: str
    """What `notApplied` would call it."""
    number: int | None = None
    limit: str = ""
    grant: "Offer | None" = None
    on_weapon: bool = False

    @property
    def certain(self) -> bool:
        """Whether the unit has it at every moment."""
        grant = self.grant
        return not self.limit and (not grant or bool(grant.held and grant.held.certain and not grant.effect.conditions))


@dataclass(frozen=True, eq=False)
class Offer:
    """An effect of a stratagem, or of something that a unit has."""

    record: Stratagem | RecordWithEffects
    effect: Effect
    owner: Side
    held: Held | None = None
    place: int = 0
    """Which of the record's effects it is."""

    @property
    def granted_by(self) -> "Offer | None":
        return self.held.grant if self.held else None

    @property
    def source(self) -> Stratagem | RecordWithEffects:
        """The stratagem or the special rule that the request named."""
        return self.granted_by.source if self.granted_by else self.record

    @cached_property
    def conditions(self) -> tuple[Condition, ...]:
        shared = self.record.conditions if isinstance(self.record, Stratagem) else ()
        return shared + self.effect.conditions

    @cached_property
    def always(self) -> bool:
        """Whether it holds at every moment, unless it is cancelled."""
        return bool(self.held and self.held.certain and not self.conditions)

    @cached_property
    def only_lowers(self) -> bool:
        return self.effect.only_lowers or any(self.effect.value is value for value in _ALWAYS_LOWERS)

    def modified(self, number: int, rolled: int = 0) -> int:
        effect = self.effect
        start = number if effect.set is None else min(number, effect.set) if self.only_lowers else effect.set
        changed = -(-start * effect.multiply // effect.divide) + effect.add + rolled
        if effect.limit is None:
            return changed
        if changed > number:
            return max(number, min(changed, effect.limit))
        return min(number, max(changed, effect.limit))


Using = tuple[tuple[str, Side], ...]
"""The stratagems in use, each with its owner."""

Index = dict[int, tuple[Offer, ...]]
"""Offers, by the `key` of what they act on, and by the `id` of each fact that they ask about."""


def key(wanted: Target | EffectType, *, trigger: bool = False) -> int:
    """Members of two enums can be equal as text, so they are told apart by identity."""
    return -id(wanted) if trigger else id(wanted)


@dataclass(frozen=True, eq=False)
class HeldRules:
    by_id: dict[str, tuple[Held, ...]]
    """Each way in which the unit may have a rule, the best first."""
    certain: frozenset[str]
    facts: frozenset[Fact]
    """What those that are certain make it."""
    offers: tuple[Offer, ...]


@lru_cache(maxsize=1024)
def held_rules(
    ruleset: Ruleset,
    side: Side,
    unit_rules: tuple[str, ...],
    weapon_rules: tuple[str, ...] = (),
    category: str | None = None,
    shooting: bool = False,
    using: Using = (),
) -> HeldRules:
    in_full = GENERAL_RULE in ruleset
    found = [*_named(ruleset, unit_rules, False), *_named(ruleset, weapon_rules, True)]
    if category and in_full:
        found.append(Held(ruleset.get(category, WeaponCategory), category, on_weapon=True))
    named = len(found)
    if not in_full:
        found += [granted for held in found for granted in _grants(ruleset, held, side)]
    for offer in _stratagem_offers(ruleset, using):
        if offer.effect.type is EffectType.GRANT:
            found += _granted(ruleset, offer, on_weapon=True)
    kept = []
    for held in found:
        if not (shooting and not held.on_weapon and isinstance(held.record, Rule) and held.record.weapon):
            kept.append(held)
            if in_full and len(found) < named + _MOST_GRANTS:
                found += _grants(ruleset, held, side)
    by_id: defaultdict[str, list[Held]] = defaultdict(list)
    for held in kept:
        by_id[held.record.id].append(held)
    ways = {id: tuple(sorted(each, key=_worth) if in_full else each) for id, each in by_id.items()}
    certain = [held.record for held in kept if held.certain and (in_full or not held.grant)]
    offers = tuple(offer for each in ways.values() for held in each for offer in _offers(held, side))
    facts = frozenset(fact for record in certain for fact in record.facts)
    return HeldRules(ways, frozenset(record.id for record in certain), facts, offers)


@lru_cache(maxsize=1024)
def index(ruleset: Ruleset, own: HeldRules, enemy: HeldRules | None, using: Using) -> Index:
    """What may act on a unit: its own rules, then its enemy's, then the stratagems."""
    offers = [offer for offer in own.offers if offer.effect.units is not Whose.OPPONENT]
    offers += (offer for offer in (enemy.offers if enemy else ()) if offer.effect.units is not Whose.OWNER)
    found: defaultdict[int, list[Offer]] = defaultdict(list)
    for offer in (*offers, *_stratagem_offers(ruleset, using)):
        effect, target = offer.effect, offer.effect.target
        for each_key in {key(effect.type), *(id(condition.fact) for condition in offer.conditions)}:
            found[each_key].append(offer)
        for each in COVERED_THROWS.get(target, (target,)) if isinstance(target, Throw) else (target,) if target else ():
            found[key(each, trigger=effect.type is EffectType.TRIGGER)].append(offer)
    return {each: tuple(offers) for each, offers in found.items()}


def _stratagem_offers(ruleset: Ruleset, using: Using) -> Iterator[Offer]:
    for id, owner in using:
        stratagem = ruleset.get(id, Stratagem)
        yield from (Offer(stratagem, effect, owner, None, place) for place, effect in enumerate(stratagem.effects))


def _named(ruleset: Ruleset, names: tuple[str, ...], on_weapon: bool) -> Iterator[Held]:
    for name in dict.fromkeys(names):
        if (reading := read_rule(ruleset, name)).record:
            yield Held(reading.record, name, reading.number, reading.limit, None, on_weapon)


def _grants(ruleset: Ruleset, held: Held, side: Side) -> list[Held]:
    offers = [offer for offer in _offers(held, side) if offer.effect.type is EffectType.GRANT]
    if isinstance(held.record, MovementType):
        conferred = (
            Effect(type=EffectType.GRANT, rule=id) for id in (*held.record.acts_as, *held.record.special_rules)
        )
        offers += (Offer(held.record, effect, side, held) for effect in conferred)
    return [
        granted
        for offer in offers
        if offer.effect.units is not Whose.OPPONENT
        for granted in _granted(ruleset, offer, on_weapon=held.on_weapon)
    ]


def _granted(ruleset: Ruleset, grant: Offer, *, on_weapon: bool) -> list[Held]:
    record, link = ruleset.records.get(grant.effect.rule or ""), grant.held
    while link and link.record is not record:
        link = link.grant.held if link.grant else None
    if link or not isinstance(record, RecordWithEffects):
        return []
    name = grant.held.name if grant.held and isinstance(grant.record, Rule) else record.name
    return [Held(record, name, grant.effect.set, "", grant, on_weapon)]


def _worth(held: Held) -> float:
    """Lower is better. A rule sent with no number has the one that its first such effect states."""
    record = held.record
    if not isinstance(record, Rule) or not record.parameter:
        return 0
    stated = (effect.face or effect.set or abs(effect.add) or 1 for effect in record.effects if effect.parameter)
    number = held.number or next(stated, record.numbers.get("needed", 1))
    return number if record.parameter.kind is ParameterKind.ROLL else -number


def _offers(held: Held, side: Side) -> Iterator[Offer]:
    for place, effect in enumerate(effects_of(held.record)):
        forms = [condition for condition in effect.conditions if condition.fact is Fact.PARAMETER]
        if any(condition.holds == (held.number is None) for condition in forms):
            continue
        changes = _with_number(effect, held.number) if held.number is not None else {}
        if forms:
            changes["conditions"] = tuple(condition for condition in effect.conditions if condition not in forms)
        yield Offer(held.record, effect.model_copy(update=changes) if changes else effect, side, held, place)


def _with_number(effect: Effect, number: int) -> dict[str, object]:
    match effect.parameter:
        case ParameterUse.ADD:
            return {"add": -number if effect.add < 0 else number, "roll": None}
        case ParameterUse.HITS if effect.attack:
            return {"attack": effect.attack.model_copy(update={"hits": str(number)})}
        case ParameterUse.SET | ParameterUse.FACE:
            return {effect.parameter.lower(): number}
    return {}
