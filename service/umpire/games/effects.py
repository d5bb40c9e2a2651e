"""Applying stratagems and special rules. A procedure asks for an effect; the data says who has one."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Self

from umpire.engine.documents import Side
from umpire.engine.table import Table
from umpire.games.inputs import WithStratagems
from umpire.games.subject import Subject, acts_on, meets, requirement, special_rule_named
from umpire.rulebook.effects import Effect, EffectType, Whose
from umpire.rulebook.rules import Rule
from umpire.rulebook.stratagems import Stratagem
from umpire.rulebook.vocabulary import Permission, Restriction, Target, Throw, Value
from umpire.wire.documents import Json


@dataclass(frozen=True)
class Offer:
    """An effect whose conditions a unit meets."""

    record: Stratagem | Rule
    effect: Effect
    owner: Side
    granted_by: "Offer | None" = None

    @property
    def source(self) -> Stratagem | Rule:
        """The stratagem or the special rule that the request named."""
        return (self.granted_by or self).record

    def modified(self, number: int) -> int:
        effect = self.effect
        changed = -(-(number if effect.set is None else effect.set) * effect.multiply // effect.divide) + effect.add
        if effect.limit is None:
            return changed
        if changed > number:
            return max(number, min(changed, effect.limit))
        return min(number, max(changed, effect.limit))


class Effects:
    """The stratagems and special rules of one request.

    Leaving the `with` block adds a step for each that was named but did nothing, saying why.
    """

    def __init__(self, table: Table, request: WithStratagems | None = None, special_rules: Iterable[str] = ()) -> None:
        self.table = table
        self._using = {
            Side.ACTING: request.stratagems if request else (),
            Side.OPPONENT: request.opponent_stratagems if request else (),
        }
        self._stratagems = [
            (table.ruleset.get(id, Stratagem), side) for side, ids in self._using.items() for id in dict.fromkeys(ids)
        ]
        self._named_rules = self._rules(special_rules)
        self._applied: dict[str, Effect | None] = {}
        self._reasons: dict[str, str] = {}
        self._grounds: dict[str, tuple[str, ...]] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, stop: type[BaseException] | None, *_: object) -> None:
        if stop:
            return
        named: list[Stratagem | Rule] = [*(stratagem for stratagem, _side in self._stratagems), *self._named_rules]
        for id, record in {record.id: record for record in named}.items():
            if id not in self._applied:
                reason = self._reasons.get(id, "has no bearing here")
                self.table.note(record, "NOT_APPLIED", f"{record.name} {reason}.")
                self._read_out(self._grounds.get(id, ()))

    # Asking, which leaves no step

    def offers(self, wanted: Target | EffectType, subject: Subject) -> list[Offer]:
        """The effects on this target, or of this type, that the unit would get: its special rules' first."""
        found = [
            Offer(rule, effect, subject.side, grant)
            for rule, grant in self._held(subject)
            for effect in rule.effects
            if self._fits(rule, effect, wanted, subject.side, subject)
        ]
        return found + self._stratagem_offers(wanted, subject)

    def has_rule(self, id: str, subject: Subject) -> bool:
        return any(rule.id == id for rule, _ in self._held(subject))

    def explain(self, record: Stratagem | Rule, reason: str, rulings: tuple[str, ...] = ()) -> None:
        """Say why a record does nothing here, as the words that follow its name, and which rulings make it so."""
        self._reasons[record.id] = reason
        self._grounds[record.id] = rulings

    # Applying, which leaves a step

    def apply(self, offer: Offer, text: str, /, kind: str = "EFFECT", **values: Json) -> None:
        """Cite an effect, after what granted it and before its rulings. `text` follows the record's name."""
        self._cite_grant(offer.granted_by, offer.record)
        self._applied[offer.record.id] = offer.effect
        self.table.note(offer.record, kind, f"{offer.record.name}: {text}.", **values)
        self._read_out(offer.effect.rulings)

    def _read_out(self, rulings: Iterable[str]) -> None:
        for id in rulings:
            if id not in self._applied:
                self._applied[id] = None
                ruling = self.table.ruleset.ruling(id)
                self.table.cite(ruling, ruling.summary)

    def modify(self, offer: Offer, number: int, label: str) -> int:
        """Apply one MODIFY effect to a number that the trail calls `label`."""
        changed = offer.modified(number)
        if offer.effect.value in _ROLLS:
            text = f"{changed - number:+} to {label}"
        else:
            before, after = (_printed(offer.effect.value, each) for each in (number, changed))
            text = f"{label} stays at {before}" if changed == number else f"{label} goes from {before} to {after}"
        self.apply(offer, text, "MODIFIER", value=offer.effect.value, before=number, after=changed)
        return changed

    def modified(self, value: Value, number: int, subject: Subject, label: str) -> int:
        """A number after every effect on it. For a `_ROLL`, start from 0 to get the bonus to the die."""
        for offer in self.offers(value, subject):
            number = self.modify(offer, number, label)
        return number

    def first(self, wanted: Throw | Permission | Restriction, subject: Subject, text: str) -> Offer | None:
        """Apply a re-roll, a permission or a restriction, if the unit has it. A second source adds nothing."""
        offers = self.offers(wanted, subject)
        for spare in offers[1:]:
            self.explain(spare.source, f"adds nothing to {offers[0].record.name}")
        if offers:
            self.apply(offers[0], text, effect=wanted)
        return offers[0] if offers else None

    def special_rule(self, id: str, subject: Subject) -> Rule | None:
        """A special rule that the procedure plays by its numbers, and is about to cite."""
        for rule, grant in self._held(subject):
            if rule.id == id:
                self._cite_grant(grant, rule)
                self._applied[id] = None
                return rule
        return None

    def _cite_grant(self, grant: Offer | None, rule: Stratagem | Rule) -> None:
        if grant and self._applied.get(grant.record.id) is not grant.effect:
            self.apply(grant, f"this grants {rule.name}", granted=rule.id)

    def _held(self, subject: Subject) -> Iterator[tuple[Rule, Offer | None]]:
        """A unit's special rules, each once, with what granted it if it is not the unit's own."""
        held: dict[str, Offer | None] = {rule.id: None for rule in self._rules(subject.special_rules)}
        grants = [
            Offer(rule, effect, subject.side)
            for rule in map(self.table.ruleset.rule, held)
            for effect in rule.effects
            if self._fits(rule, effect, EffectType.GRANT, subject.side, subject)
        ]
        for grant in grants + self._stratagem_offers(EffectType.GRANT, subject):
            self._reasons[grant.record.id] = "grants a rule that changes nothing here"
            held.setdefault(grant.effect.rule or "", grant)
        return ((self.table.ruleset.rule(id), grant) for id, grant in held.items())

    def _rules(self, names: Iterable[str]) -> list[Rule]:
        return [rule for name in names if (rule := special_rule_named(self.table.ruleset, name))]

    def _stratagem_offers(self, wanted: Target | EffectType, subject: Subject) -> list[Offer]:
        found: dict[int, Offer] = {}  # One that both sides list still acts once.
        for stratagem, owner in self._stratagems:
            for effect in stratagem.effects:
                spent = stratagem.choose_one and self._applied.get(stratagem.id, effect) is not effect
                if not spent and self._fits(stratagem, effect, wanted, owner, subject):
                    found.setdefault(id(effect), Offer(stratagem, effect, owner))
        return list(found.values())

    def _fits(
        self, record: Stratagem | Rule, effect: Effect, wanted: Target | EffectType, owner: Side, subject: Subject
    ) -> bool:
        if wanted is not effect.target and wanted is not effect.type:
            return False
        if not acts_on(effect, subject, owner):
            whose = "its owner's side" if effect.units is Whose.OWNER else "its owner's opponent"
            self._reasons.setdefault(record.id, f"acts only on {whose}")
            return False
        ruleset = self.table.ruleset
        for condition in (*(record.conditions if isinstance(record, Stratagem) else ()), *effect.conditions):
            if not meets(ruleset, subject, condition, owner, self._using[owner.other]):
                self.explain(record, f"applies only if {requirement(ruleset, condition)}", condition.rulings)
                return False
        return True


_ROLLS = frozenset(value for value in Value if value.endswith("_ROLL"))


def _printed(value: Value | None, number: int) -> str:
    if value in (Value.COVER_SAVE, Value.AP) and number > 6:
        return "none"
    return f"{number}+" if value is Value.COVER_SAVE else str(number)
