"""Applying stratagems and special rules. A procedure asks for an effect; the data says who has one."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Annotated, Self

from pydantic import Field

from umpire.engine.documents import Side
from umpire.engine.table import Table
from umpire.games.effect_words import bearing, printed, requirement, unmet
from umpire.games.held_rules import Held, HeldRules, Index, Offer, index, key
from umpire.games.inputs import WithStratagems
from umpire.games.rule_reading import NO_NUMBER, read_rule, unknown_rules
from umpire.games.subject import Subject, acts_on, verdict
from umpire.games.wh40k.spelling import squeezed
from umpire.rulebook.effects import Condition, Effect, EffectType, RecordWithEffects, Whose
from umpire.rulebook.movement import MovementType
from umpire.rulebook.rules import Rule
from umpire.rulebook.ruleset import GENERAL_RULE
from umpire.rulebook.stratagems import Stratagem
from umpire.rulebook.vocabulary import NUMBERS, Fact, Permission, Restriction, Target, Throw, Value
from umpire.wire.documents import Json
from umpire.wire.errors import quoted
from umpire.wire.model import OMIT_NULL

__all__ = ["Effects", "NotApplied", "NotAppliedIfSent", "Offer"]

_NOT_APPLIED = "The special rules that Umpire does not know, or could not play here."
NotApplied = Annotated[tuple[str, ...], Field(description=_NOT_APPLIED)]
NotAppliedIfSent = Annotated[
    tuple[str, ...] | None, OMIT_NULL, Field(description=f"{_NOT_APPLIED} Left out if none was sent.")
]

_ROLLS = frozenset(value for value in Value if value.endswith("_ROLL"))
_CHARACTERISTICS = frozenset(
    {Value.BALLISTIC_SKILL, Value.WEAPON_SKILL, Value.STRENGTH, Value.MELEE_STRENGTH}
    | {Value.TOUGHNESS, Value.INITIATIVE, Value.LEADERSHIP}
)


class Effects:
    """The stratagems and special rules of one request.

    Leaving the `with` block adds a step for each that was named but did nothing, saying why.
    """

    def __init__(self, table: Table, request: WithStratagems | None = None, special_rules: Iterable[str] = ()) -> None:
        self.table = table
        self.in_full = GENERAL_RULE in table.ruleset
        """Whether the ruleset plays special rules in full: their brackets, what they grant, and what is left out."""
        self._using = {
            Side.ACTING: request.stratagems if request else (),
            Side.OPPONENT: request.opponent_stratagems if request else (),
        }
        self._stratagems = tuple((id, side) for side, ids in self._using.items() for id in dict.fromkeys(ids))
        self._names = dict.fromkeys(special_rules)
        self._seen: dict[int, tuple[Subject, HeldRules, Index]] = {}
        self._facing: dict[tuple[int, int], tuple[Subject, Subject]] = {}
        self._quiet = False
        self._applied: dict[str, Effect | None] = {}
        self._said: set[str] = set()
        self._reasons: dict[str, str | Condition] = {}
        self._grounds: dict[str, tuple[str, ...]] = {}
        self._skipped: dict[str, tuple[Stratagem | RecordWithEffects, str]] = {}
        self._assumed: dict[str, set[Condition]] = {}
        self._rolled: dict[tuple[str, Side], int] = {}
        self.take_test: Callable[[Offer, Subject], bool] = self._no_test
        """Takes the Leadership test of an effect that has one, and says whether the effect then applies."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, stop: type[BaseException] | None, *_: object) -> None:
        if stop:
            return
        table, ruleset = self.table, self.table.ruleset
        named: list[Stratagem | RecordWithEffects] = [ruleset.get(id, Stratagem) for id, _side in self._stratagems]
        named += filter(None, (read_rule(ruleset, name).record for name in self._names))
        skipped = {record.id for record, _why in self._skipped.values()}
        for id, record in {record.id: record for record in named}.items():
            reason = self._reasons.get(id)
            # A real unit has many rules, and the trail is about this roll.
            silent = self.in_full and not isinstance(record, Stratagem) and (not reason or id in skipped)
            if id not in self._applied and not silent:
                reason = unmet(ruleset, reason) if isinstance(reason, Condition) else reason
                table.note(record, "NOT_APPLIED", f"{record.name} {reason or bearing(ruleset, record)}.")
                self._read_out(self._grounds.get(id, ()), id)
        for name, (record, why) in self._skipped.items():
            table.note(record, "NOT_APPLIED", f"{name} is not played, as {why}.")
        if self.in_full and (unknown := unknown_rules(ruleset, self._names)):
            text = f"Umpire does not know {', '.join(map(quoted, unknown))}. The answer leaves that out."
            table.note(ruleset.rule(GENERAL_RULE), "NOT_APPLIED", text)

    def not_applied(self) -> tuple[str, ...]:
        """The rules, as they were sent, that are unknown, or that might have changed the answer but were not played."""
        missed = {*unknown_rules(self.table.ruleset, self._names), *self._skipped}
        return tuple(name for name in self._names | self._skipped if name in missed)

    # Asking, which leaves no step

    def offers(self, wanted: Target | EffectType, subject: Subject) -> list[Offer]:
        """The effects on this target, or of this type, that the unit would get: its special rules' first."""
        found = (self._seen.get(id(subject)) or self._see(subject))[2].get(id(wanted))
        return self._fitting(found, subject) if found else []

    def triggers(self, throw: Throw, subject: Subject) -> list[Offer]:
        found = self._see(subject)[2].get(key(throw, trigger=True))
        return self._fitting(found, subject) if found else []

    def attacks(self, subject: Subject) -> list[Offer]:
        """Those that the unit's special rules make in close combat. A stratagem's attack is an operation."""
        offers = self._see(subject)[2].get(key(EffectType.ATTACK), ()) if self.in_full else ()
        return self._fitting((offer for offer in offers if offer.held), subject)

    def may_have(self, wanted: Target | EffectType, subject: Subject) -> bool:
        """Whether there is any such effect, whatever its conditions."""
        return key(wanted) in self._see(subject)[2]

    def in_order(self, value: Value, subject: Subject) -> list[Offer]:
        """The effects on a number, in the order in which they change it."""
        offers = self.offers(value, subject)
        return sorted(offers, key=_turn) if self.in_full and len(offers) > 1 else offers

    def asks_about(self, fact: Fact, subject: Subject) -> bool:
        """Whether any effect that may act on the unit has a condition on this fact."""
        return id(fact) in self._see(subject)[2]

    def names_with(self, wanted: Target, subject: Subject) -> list[str]:
        """The unit's rules that may have such an effect, as they were sent."""
        offers = self._see(subject)[2].get(key(wanted), ())
        return [offer.held.name for offer in offers if offer.held and (offer.held.number or not offer.held.grant)]

    def against(self, subject: Subject, enemy: Subject) -> Subject:
        """As `subject.against(enemy)`, but the same object each time, whose rules are looked up only once."""
        pair = id(subject), id(enemy)
        if pair not in self._facing:
            self._facing[pair] = subject, subject.against(enemy)
        return self._facing[pair][1]

    def held(self, id: str, subject: Subject) -> Held | None:
        """A special rule that the unit has now, with its best number."""
        return next(self.all_held(id, subject), None)

    def all_held(self, id: str, subject: Subject) -> Iterator[Held]:
        ways = self._see(subject)[1].by_id.get(id, ())
        return (held for held in ways if self._has(held, subject, subject.enemy) and self._within_limit(held, subject))

    def has_rule(self, id: str, subject: Subject) -> bool:
        return self.held(id, subject) is not None

    def movement_types(self, subject: Subject) -> list[MovementType]:
        """The movement types that were sent, printed among the unit's rules, or granted."""
        records = (ways[0].record for ways in self._see(subject)[1].by_id.values())
        return [record for record in records if isinstance(record, MovementType) and self.held(record.id, subject)]

    def explain(
        self, record: Stratagem | RecordWithEffects, reason: str | Condition, rulings: tuple[str, ...] = ()
    ) -> None:
        """Say why a record does nothing here, as the words that follow its name, and which rulings make it so."""
        self._reasons[record.id] = reason
        self._grounds[record.id] = rulings

    def skip(self, what: Offer | Held, why: str) -> None:
        """List a rule in `notApplied`. `why` follows "is not played, as"."""
        held = what.held if isinstance(what, Offer) else what
        self._skipped.setdefault(held.name if held else what.record.name, (what.record, why))

    def leave_out(self, name: str, record: RecordWithEffects, why: str) -> None:
        """List something else that was sent in `notApplied`."""
        self._skipped.setdefault(name, (record, why))

    def name(self, special_rules: Iterable[str]) -> None:
        """Add to the rules that the request named."""
        self._names |= dict.fromkeys(special_rules)

    def expect(self, offer: Offer) -> None:
        """The procedure cites this rule itself, if it comes to matter."""
        self._applied.setdefault(offer.source.id, None)

    @contextmanager
    def quietly(self) -> Iterator[None]:
        """Leave no steps, while something that the trail has explained is worked out again."""
        self._quiet = True
        yield
        self._quiet = False

    # Applying, which leaves a step

    def apply(self, offer: Offer, text: str, /, kind: str = "EFFECT", **values: Json) -> None:
        """Cite an effect, after what granted it and before its rulings. `text` follows the record's name."""
        if self._quiet:
            return
        record, held = offer.record, offer.held
        if held and held.grant:
            self._cite_grant(held.grant, record)
        self._applied[record.id] = offer.effect
        text = f"{_title(held) if held and self.in_full else record.name}: {text}."
        if not (self.in_full and kind != "ATTACK" and text in self._said):
            self._said.add(text)
            self.table.note(record, kind, text, **values)
        if offer.effect.rulings:
            self._read_out(offer.effect.rulings, record.id)

    def modify(self, offer: Offer, number: int, label: str) -> int:
        """Apply one MODIFY effect to a number that the trail calls `label`."""
        value = offer.effect.value
        changed = offer.modified(number, self._roll(offer))
        if self.in_full and value in _CHARACTERISTICS:
            changed = max(min(changed, max(self.table.ruleset.rule(GENERAL_RULE).number("highest"), number)), 0)
        if offer.effect.only_if_any and number > 6:
            self.explain(offer.source, "only improves a save that the unit has")
            return number
        if value in _ROLLS:
            text = f"{changed - number:+} to {label}"
        else:
            before, after = printed(value, number), printed(value, changed)
            text = f"{label} stays at {before}" if changed == number else f"{label} goes from {before} to {after}"
        if changed == number and self.in_full and offer.held:
            self.explain(offer.source, f"changes nothing: {text}")
        else:
            self.apply(offer, text, "MODIFIER", value=value, before=number, after=changed)
        return changed

    def modified(self, value: Value, number: int, subject: Subject, label: str) -> int:
        """A number after every effect on it. For a `_ROLL`, start from 0 to get the bonus to the die."""
        if id(value) not in (self._seen.get(id(subject)) or self._see(subject))[2]:
            return number
        for offer in self.in_order(value, subject):
            if not offer.effect.test or self.take_test(offer, subject):
                number = self.modify(offer, number, label)
        return number

    def first(self, wanted: Throw | Permission | Restriction, subject: Subject, text: str) -> Offer | None:
        """Apply a re-roll, a permission or a restriction, if the unit has it. A second source adds nothing."""
        if not (offers := self.offers(wanted, subject)):
            return None
        for spare in offers[1:]:
            self.explain(spare.source, f"adds nothing to {offers[0].record.name}")
        self.apply(offers[0], text, effect=wanted)
        return offers[0]

    def special_rule(self, id: str, subject: Subject) -> Rule | None:
        """A special rule that the procedure plays by its numbers, and is about to cite."""
        if id not in self._see(subject)[1].by_id or not (held := self.held(id, subject)):
            return None
        self.use(held)
        return held.record if isinstance(held.record, Rule) else None

    def use(self, held: Held) -> None:
        """Cite what granted a rule that the procedure is about to cite."""
        self._cite_grant(held.grant, held.record)
        self._applied[held.record.id] = None

    def _no_test(self, offer: Offer, subject: Subject) -> bool:
        self.skip(offer, "its Leadership test is taken only in close combat")
        return False

    def _roll(self, offer: Offer) -> int:
        """What an effect adds by a roll, which is made once for a side."""
        if not offer.effect.roll:
            return 0
        roll = offer.record.id, offer.owner
        if roll not in self._rolled:
            self._rolled[roll] = self.table.roll(offer.record, offer.effect.roll, offer.record.name)
        return self._rolled[roll]

    def _read_out(self, rulings: Iterable[str], cited_by: str) -> None:
        for id in rulings:
            if id not in self._applied:
                self._applied[id] = None
                ruling = self.table.ruleset.ruling(id)
                self.table.cite(ruling, ruling.readings.get(cited_by, ruling.summary))

    def _cite_grant(self, grant: Offer | None, rule: Stratagem | RecordWithEffects) -> None:
        if grant and self._applied.get(grant.record.id) is not grant.effect:
            self.apply(grant, f"this grants {rule.name}", granted=rule.id)

    # Whether an effect holds

    def _see(self, subject: Subject) -> tuple[Subject, HeldRules, Index]:
        if not (seen := self._seen.get(id(subject))):
            ruleset, using = self.table.ruleset, self._stratagems
            own = subject.rules(ruleset, using)
            enemy = subject.enemy.rules(ruleset, using) if subject.enemy and self.in_full else None
            seen = self._seen[id(subject)] = subject, own, index(ruleset, own, enemy, using)
        return seen

    def _fitting(self, offers: Iterable[Offer], subject: Subject) -> list[Offer]:
        """An effect counts once, however many times a unit has its rule and even if both sides list it."""
        found: dict[tuple[str, int, bool], Offer] = {}
        for offer in offers:
            theirs = bool(offer.held and subject.enemy and offer.owner is not subject.side)
            if (each := (offer.record.id, offer.place, theirs)) not in found and self._fits(offer, subject, theirs):
                found[each] = offer
        return list(found.values())

    def _fits(self, offer: Offer, subject: Subject, theirs: bool) -> bool:
        held = offer.held
        if held is None:
            return self._stratagem_fits(offer, subject, subject.enemy)
        if offer.always and not theirs and key(EffectType.CANCEL) not in self._see(subject)[2]:
            return True
        holder, other = (subject.enemy, subject) if theirs and subject.enemy else (subject, subject.enemy)
        return (
            self._has(held, holder, other)
            and self._conditions_hold(offer, subject, subject.enemy, holder)
            and not (self.in_full and self._is_cancelled(held, holder, other))
            and self._within_limit(held, holder)
        )

    def _stratagem_fits(self, offer: Offer, subject: Subject, enemy: Subject | None) -> bool:
        record, effect = offer.record, offer.effect
        if isinstance(record, Stratagem) and record.choose_one and self._applied.get(record.id, effect) is not effect:
            return False
        if not acts_on(effect, subject, offer.owner):
            whose = "its owner's side" if effect.units is Whose.OWNER else "its owner's opponent"
            self._reasons.setdefault(record.id, f"acts only on {whose}")
            return False
        return self._conditions_hold(offer, subject, enemy, subject)

    def _has(self, held: Held, holder: Subject, enemy: Subject | None) -> bool:
        """Whether all that would grant a rule holds now."""
        grant = held.grant
        if grant is None:
            return True
        if grant.held is None:
            return self._stratagem_fits(grant, holder, enemy)
        return self._has(grant.held, holder, enemy) and self._conditions_hold(grant, holder, enemy, holder)

    def _conditions_hold(self, offer: Offer, subject: Subject, enemy: Subject | None, holder: Subject) -> bool:
        record, ruleset, opposing, unstated = offer.record, self.table.ruleset, self._using[offer.owner.other], None
        for condition in offer.conditions:
            asked = holder if condition.fact is Fact.CHOSEN else enemy if condition.of_enemy else subject
            holds = verdict(ruleset, asked, condition, offer.owner, opposing, record.id) if asked else None
            if holds is None and self.in_full and offer.held and (condition.fact in NUMBERS or _is_troops(condition)):
                unstated = condition
            elif not (self._assume(offer, condition) if holds is None else holds):
                self.explain(record, condition, condition.rulings)
                return False
        if unstated:
            self.skip(offer, f"the request does not say whether {requirement(ruleset, unstated)}")
        return not unstated

    def _assume(self, offer: Offer, condition: Condition) -> bool:
        """Whether a condition is taken to hold when its fact is unstated. No fact is taken both ways."""
        if not self.in_full:
            return True
        if offer.held:
            return not condition.holds
        assumed = self._assumed.setdefault(offer.record.id, set())
        if any(map(condition.excludes, assumed)):
            return False
        assumed.add(condition)
        return True

    def _is_cancelled(self, held: Held, holder: Subject, enemy: Subject | None) -> bool:
        if enemy and holder.enemy is not enemy:
            holder = holder.against(enemy)
        for offer in self._see(holder)[2].get(key(EffectType.CANCEL), ()):
            cancelled = next((each for each in _chain(held) if each.record.id == offer.effect.rule), None)
            if cancelled and offer.held not in [*_chain(held)] and self._can_cancel(offer, holder):
                self._applied.setdefault(cancelled.record.id, None)
                self.apply(offer, f"{cancelled.record.name} does not count here", cancelled=cancelled.record.id)
                return True
        return False

    def _can_cancel(self, offer: Offer, subject: Subject) -> bool:
        """What cancels cannot itself be cancelled."""
        if offer.held is None:
            return self._stratagem_fits(offer, subject, subject.enemy)
        theirs = subject.enemy if offer.owner is not subject.side else None
        holder, other = (theirs, subject) if theirs else (subject, subject.enemy)
        return (
            self._has(offer.held, holder, other)
            and self._conditions_hold(offer, subject, subject.enemy, holder)
            and self._within_limit(offer.held, holder)
        )

    def _within_limit(self, held: Held, holder: Subject) -> bool:
        for each in _chain(held):
            if each.limit and {squeezed(each.limit), squeezed(each.name)}.isdisjoint(map(squeezed, holder.limits_met)):
                why = f"the request does not say that {quoted(each.limit)} holds"
                self.skip(each, "it was sent without its number" if each.limit == NO_NUMBER else why)
                return False
        return True


def _chain(held: Held | None) -> Iterator[Held]:
    """A rule, then what granted it, and so on."""
    while held:
        yield held
        held = held.grant.held if held.grant else None


def _is_troops(condition: Condition) -> bool:
    return condition.fact is Fact.TROOPS


@lru_cache(maxsize=1024)
def _title(held: Held) -> str:
    """A rule's name, with the number that it has."""
    record = held.record
    if held.number is None or not isinstance(record, Rule) or not record.parameter:
        return record.name
    return f"{record.name} ({held.number}{'+' * (record.parameter.kind == 'ROLL')})"


def _turn(offer: Offer) -> int:
    """A number is multiplied, then added to, then set. What only offers a better one comes before all that."""
    effect = offer.effect
    if effect.set is not None:
        return 0 if offer.only_lowers else 4
    return 1 if effect.multiply != effect.divide else 3 if effect.only_if_any else 2
