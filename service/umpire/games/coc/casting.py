"""Casting a psychic power, and denying it."""

from fractions import Fraction
from typing import Annotated

from pydantic import Field

from umpire.dice.distribution import Distribution
from umpire.dice.rolling import listed
from umpire.engine.choices import CHOICE
from umpire.engine.documents import Due, Side
from umpire.engine.operation import Counted, operation
from umpire.engine.table import Table
from umpire.games.coc.psychic_pools import PoolDice
from umpire.games.effects import Effects, NotAppliedIfSent
from umpire.games.inputs import SpecialRules, WithChoices, needs
from umpire.games.subject import Subject
from umpire.games.wh40k.harm.aftermath import known
from umpire.games.wh40k.harm.checks import plural
from umpire.rulebook.vocabulary import Value
from umpire.wire.model import Model


class PsychicTarget(Model):
    """What helps the enemy unit that a power targets to deny it."""

    psyker: bool = False
    """True if it has a psyker."""
    higher_mastery_level: bool = False
    """True if that psyker's mastery level is above the caster's."""
    adamantium_will: bool = False
    """True if it has Adamantium Will."""
    special_rules: Annotated[SpecialRules, needs("psyker")] = ()
    """Its special rules, such as `Psyker (Mastery Level 2)`, from which those three can be worked out instead."""


class CastPowerInput(WithChoices):
    """A psyker's attempt at one power, which takes one leader action."""

    cost: Annotated[int, Field(ge=1, le=10)]
    """The power's warp charge cost."""
    dice: Annotated[int, Field(ge=1, le=50)]
    """How many dice the psyker throws."""
    casting: PoolDice
    """The dice in the caster's casting pool."""
    opponent_dispel: PoolDice = 0
    """The dice in the opponent's dispel pool."""
    special_rules: Annotated[SpecialRules, needs("psyker")] = ()
    """The caster's special rules. Without a mastery level among them, it is 1."""
    target: PsychicTarget | None = None
    """The enemy unit that it targets, if any."""
    deny_dice: Annotated[PoolDice | None, CHOICE] = None
    """How many dice the opponent throws to deny it, having seen the casting roll. By default, none."""

    @property
    def all_rules(self) -> tuple[str, ...]:
        return (*self.special_rules, *(self.target.special_rules if self.target else ()))


class CastPowerOutcome(Model):
    """Whether the power works."""

    manifested: bool
    """True if it was cast and not denied."""
    harnessed: int
    """The charges that the psyker harnessed."""
    denied: bool
    """True if the opponent cancelled them all."""
    perils: bool
    """True if the psyker suffers Perils of the Warp, whether or not the power works."""
    casting: int
    """The dice left in the casting pool."""
    opponent_dispel: int
    """The dice left in the opponent's dispel pool."""
    due: tuple[Due, ...]
    """The roll for Perils."""
    not_applied: NotAppliedIfSent = None


def _check_pools(request: CastPowerInput, table: Table) -> None:
    pools = table.ruleset.rule("psychic-pool")
    if request.dice > request.casting:
        table.flag(pools, "NOT_ENOUGH_DICE", f"The casting pool has {request.casting}, not {request.dice}.", "/dice")
    if (request.deny_dice or 0) > request.opponent_dispel:
        message = f"The dispel pool has {request.opponent_dispel}, not {request.deny_dice}."
        table.flag(pools, "NOT_ENOUGH_DICE", message, "/denyDice")
    table.stop_if_flagged()


def _deny(request: CastPowerInput, effects: Effects, harnessed: int) -> tuple[bool, int]:
    """Whether a power is denied, and the dice that the opponent spent on trying."""
    table = effects.table
    if harnessed < request.cost or not request.opponent_dispel:
        return False, 0
    rule = table.ruleset.rule("deny-the-witch")
    question = f"How many dice does the opponent throw against {plural(harnessed, 'charge')}?"
    options = range(request.opponent_dispel + 1)
    dice = table.choose(rule, "denyDice", request.deny_dice, options, question, Side.OPPONENT)
    if dice < harnessed:
        why = "too few dice are thrown to cancel every charge" if dice else "the opponent makes no attempt"
        table.cite(rule, f"Deny the Witch: {why}.", dice=dice)
        return False, dice
    bonus = _denial_bonus(request, effects, request.target) if request.target else 0
    return table.successes(rule, dice, rule.number("needed") - bonus, "Deny the Witch") >= harnessed, dice


_DENIAL_BONUSES = {
    "psyker": "a psyker",
    "higherMasteryLevel": "a higher mastery level",
    "adamantiumWill": "Adamantium Will",
}


def _denial_bonus(request: CastPowerInput, effects: Effects, target: PsychicTarget) -> int:
    table, unit = effects.table, Subject(Side.OPPONENT, special_rules=target.special_rules)
    rule = table.ruleset.rule("deny-the-witch")
    theirs = _mastery_level(effects, unit, "the target")
    ours = theirs and _mastery_level(effects, Subject(special_rules=request.special_rules), "the caster")
    has = {
        "psyker": target.psyker or theirs > 0,
        "higherMasteryLevel": target.higher_mastery_level or theirs > (ours or 1),
        "adamantiumWill": target.adamantium_will and not effects.has_rule("adamantium-will", unit),
    }
    helps = [name for name, holds in has.items() if holds]
    if bonus := sum(map(rule.number, helps)):
        text = (
            f"For {' and '.join(_DENIAL_BONUSES[name] for name in helps)}, the target adds {bonus} to each die to deny."
        )
        table.note(rule, "MODIFIER", text, amount=bonus, sources=helps)
    return effects.modified(Value.DENY_ROLL, bonus, unit, "each die to deny")


def _mastery_level(effects: Effects, unit: Subject, name: str) -> int:
    best = max(effects.offers(Value.MASTERY_LEVEL, unit), key=lambda offer: offer.modified(0), default=None)
    if best is None:
        return 0
    effects.apply(best, f"{name} has mastery level {best.modified(0)}", level=best.modified(0))
    return best.modified(0)


def _count(request: CastPowerInput, table: Table) -> Counted:
    _check_pools(request, table)
    rule = table.ruleset.rule("psychic-test")
    harnessed = table.successes(rule, request.dice, rule.number("needed"), "Psychic test")
    effects = Effects(table, special_rules=request.all_rules)
    denied, spent = _deny(request, effects, harnessed)
    # Each measure is counted by itself, so the sixes need not be tied to the successes.
    risky = Distribution.binomial(request.dice, Fraction(sum(f >= rule.number("perilsFace") for f in range(1, 7)), 6))
    return {
        "not_applied": effects.not_applied(),
        "manifested": harnessed >= request.cost and not denied,
        "harnessed": harnessed,
        "denied": denied,
        "perils": risky.map(lambda count: int(count >= rule.number("perilsCount"))),
        "casting": request.casting - request.dice,
        "opponent_dispel": request.opponent_dispel - spent,
    }


@operation("cast-power", offered_with="psychic-pool", reads=[Value.DENY_ROLL, Value.MASTERY_LEVEL], count=_count)
def cast_power(request: CastPowerInput, table: Table) -> CastPowerOutcome:
    """Take a psychic test, and let the opponent try to deny the power."""
    _check_pools(request, table)
    rule = table.ruleset.rule("psychic-test")
    needed, perils_face = rule.number("needed"), rule.number("perilsFace")
    faces = table.throw(rule, request.dice, "Psychic test", needed=needed)
    harnessed = sum(face >= needed for face in faces)
    charges = f"{plural(harnessed, 'charge')} harnessed, against a cost of {request.cost}"
    text = f"Psychic test, needing {needed}+. Rolled {listed(faces)}: {charges}."
    table.note(rule, "TEST", text, needed=needed, successes=harnessed, cost=request.cost)
    risky = sum(face >= perils_face for face in faces)
    perils = risky >= rule.number("perilsCount")
    if perils:
        table.cite(rule, f"With {risky} dice showing {perils_face}, the psyker suffers Perils of the Warp.")

    with Effects(table, special_rules=request.all_rules) as effects:
        denied, spent = _deny(request, effects, harnessed)
    manifested = harnessed >= request.cost and not denied
    result = "takes effect" if manifested else "is denied" if denied else "fails"
    table.cite(rule, f"The power {result}.", manifested=manifested)
    return CastPowerOutcome(
        manifested=manifested,
        harnessed=harnessed,
        denied=denied,
        perils=perils,
        casting=request.casting - request.dice,
        opponent_dispel=request.opponent_dispel - spent,
        due=(Due.of("perils", rule, known(specialRules=list(request.special_rules))),) if perils else (),
        not_applied=effects.not_applied() if request.all_rules else None,
    )
