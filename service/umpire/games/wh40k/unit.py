"""A unit in an attack, whatever shape it was sent in."""

from collections.abc import Iterable
from dataclasses import dataclass

from umpire.engine.documents import Side
from umpire.games.effects import Effects
from umpire.games.inputs import WithRules
from umpire.games.subject import Facts, Subject
from umpire.games.wh40k.harm.checks import NEVER
from umpire.games.wh40k.harm.saves import feel_no_pain
from umpire.games.wh40k.harm.targets import Fighting, Resilience
from umpire.games.wh40k.harm.tracks import DAMAGE_BITS, DamageTrack, Lost, Models, WoundTrack, damage_states
from umpire.games.wh40k.unit_kind import subject_of
from umpire.rulebook.vocabulary import Restriction, UnitState, Value
from umpire.wire.errors import Malformed


@dataclass(eq=False)
class Unit:
    name: str
    sent: Fighting
    """What the tests that follow an attack are told of it."""
    subject: Subject
    whole: Subject
    """With the rules of all its groups, for what bears on a unit if any of its models has it."""
    body: WoundTrack | DamageTrack
    initiative: int | None = None
    cover: int = NEVER
    place: int | None = None
    """Which of its side's units it is, in a combat of more than two."""

    def damage(self, lost: Lost) -> list[UnitState]:
        """The states that damage has left a vehicle in."""
        return damage_states(lost[2]) if isinstance(self.body, DamageTrack) else []


def read_subject(
    effects: Effects, sent: WithRules, side: Side, facts: Facts, path: str, kinds: Iterable[str] = ()
) -> Subject:
    """`kinds` are the ids of special rules that other fields of the request imply, where the ruleset has them."""
    ruleset = effects.table.ruleset
    if sent.states and not effects.in_full:
        raise not_in_ruleset(effects, f"{path}/states")
    if implied := tuple(id for id in kinds if effects.in_full and id in ruleset):
        sent = sent.model_copy(update={"special_rules": (*sent.special_rules, *implied)})
    return subject_of(ruleset, sent, facts, side)


def not_in_ruleset(effects: Effects, path: str) -> Malformed:
    detail = f"{effects.table.ruleset.pinned} has no rules for this. Use a later version."
    return Malformed.at(f"/input{path}", "NOT_IN_RULESET", detail)


def with_rules(effects: Effects, unit: Subject, rules: tuple[str, ...]) -> Subject:
    """A unit's subject, for models that have further rules."""
    if not rules:
        return unit
    more = unit.having({}, rules)
    return more.moving_as(effects.table.ruleset, ()) if effects.in_full else more


class ModelReader:
    """Reads the profiles of one unit's models."""

    def __init__(self, effects: Effects, unit: Subject, name: str) -> None:
        self.effects, self.unit = effects, unit
        self.feel_no_pain = feel_no_pain(effects, unit, name)

    def read(
        self,
        name: str,
        profile: Resilience,
        number: int,
        toughness: int,
        rules: tuple[str, ...] = (),
        shared: Resilience | None = None,
    ) -> Models:
        """`shared` is a profile whose invulnerable save and Feel No Pain they have too, where those are better."""
        effects, subject, shared = self.effects, with_rules(self.effects, self.unit, rules), shared or profile
        own_roll = feel_no_pain(effects, subject, name) if rules else None
        wounds = effects.modified(Value.WOUNDS, profile.wounds, subject, f"the Wounds of {name}")
        return Models(
            name,
            subject,
            number,
            max(effects.modified(Value.TOUGHNESS, toughness, subject, f"the Toughness of {name}"), 1),
            max(wounds, profile.wounds_lost + 1),
            profile.wounds_lost,
            profile.save,
            _best(profile.invulnerable_save, shared.invulnerable_save),
            _best(profile.feel_no_pain, shared.feel_no_pain, self.feel_no_pain, own_roll),
        )


def _best(*rolls: int | None) -> int | None:
    return min(filter(None, rolls), default=None)


def read_vehicle(
    effects: Effects,
    model: Models,
    sent: WithRules,
    armour: int,
    hull_points: int | None,
    open_topped: bool,
    other_armour: int | None,
) -> DamageTrack:
    for offer in effects.offers(Restriction.STRUCTURE_POINTS, model.subject):
        effects.skip(offer, "this game has no rules for structure points")
    open_topped = open_topped or bool(effects.first(Restriction.OPEN_TOPPED, model.subject, "damage to it is worse"))
    damage = sum(bit for state, bit in DAMAGE_BITS.items() if state in sent.states)
    return DamageTrack(effects.table, model, armour, hull_points, open_topped, other_armour, damage)
