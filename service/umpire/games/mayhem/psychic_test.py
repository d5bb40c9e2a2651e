"""The psychic test of 5th edition."""

from typing import Annotated

from pydantic import Field

from umpire.engine.choices import CHOICE
from umpire.engine.operation import operation
from umpire.engine.table import Table
from umpire.games.effects import Effects, NotApplied
from umpire.games.inputs import ModelCount, Save, WithChoices, WithRules, WithStratagems
from umpire.games.subject import Subject
from umpire.games.wh40k.brotherhoods import pick_model
from umpire.games.wh40k.harm.checks import plural
from umpire.games.wh40k.leadership_roll import Leadership, LeadershipRoll, Remedy
from umpire.games.wh40k.unit_kind import subject_of
from umpire.rulebook.vocabulary import Permission, Throw, Value
from umpire.wire.model import Inches, Model


class PsychicHood(Model):
    """An enemy psyker who tries to cancel the power with a psychic hood."""

    leadership: Leadership
    """His Leadership."""
    distance: Inches | None = None
    """How far he is from the caster. Left out, he is in range."""


class PsychicTestInput(WithRules, WithStratagems, WithChoices):
    """A psyker who uses a power, or a force weapon."""

    leadership: Leadership
    """The psyker's own Leadership. A leader's does not count."""
    invulnerable_save: Save | None = None
    """The psyker's invulnerable save, which is the only one allowed against Perils of the Warp."""
    models: ModelCount | None = None
    """For a brotherhood, how many models it has, so that a die can pick the one who suffers Perils."""
    powers_used: Annotated[int, Field(ge=0, le=10)] = 0
    """The powers that the psyker has already tried in this player turn."""
    hood: PsychicHood | None = None
    """The enemy's psychic hood, if one is used."""
    remedy: Annotated[Remedy | None, CHOICE] = None
    """What to do about a failed test, where a stratagem gives a choice. By default, what helps most."""


class PsychicTestOutcome(Model):
    """Whether the power works, and what it cost."""

    passed: bool
    """True if the psyker passed the test."""
    perils: bool
    """True if the dice brought Perils of the Warp, whether or not the test was passed."""
    cancelled: bool
    """True if a psychic hood cancelled the power."""
    manifested: bool
    """True if the power takes effect."""
    wounds_lost: int
    """The wounds that the psyker loses to Perils."""
    model: int | None
    """Which model of a brotherhood suffers them, counting from 1."""
    not_applied: NotApplied


_READS = (Value.LEADERSHIP, Throw.LEADERSHIP, Permission.IGNORE_NEGATIVE_MODIFIERS)


@operation("psychic-test", offered_with="using-psychic-powers", reads=_READS)
def psychic_test(request: PsychicTestInput, table: Table) -> PsychicTestOutcome:
    """Test a psyker's Leadership to use a power, with Perils of the Warp and an enemy's psychic hood."""
    rule = table.ruleset.rule("using-psychic-powers")
    psyker = subject_of(table.ruleset, request, {})
    with Effects(table, request, request.special_rules) as effects:
        if request.powers_used >= (most := rule.number("powersPerTurn")):
            text = f"A psyker can use {plural(most, 'power')} in a player turn."
            table.forbid(rule, "TOO_MANY_POWERS", text, "/powersUsed")
        tested = LeadershipRoll(effects, psyker, "Psychic test").of(request.leadership, remedy=request.remedy)
        perils = tested.total in (rule.number("lowPerils"), rule.number("highPerils"))
        model, wounds = _perils(request, effects, psyker, tested.total) if perils else (None, 0)
        cancelled = bool(tested.passed and request.hood and _hood_cancels(table, request.hood, request.leadership))
        manifested = tested.passed and not cancelled
        result = "takes effect" if manifested else "is cancelled" if cancelled else "fails"
        table.cite(rule, f"The power {result}.", manifested=manifested)
    return PsychicTestOutcome(
        passed=tested.passed,
        perils=perils,
        cancelled=cancelled,
        manifested=manifested,
        wounds_lost=wounds,
        model=model,
        not_applied=effects.not_applied(),
    )


def _perils(request: PsychicTestInput, effects: Effects, psyker: Subject, total: int | None) -> tuple[int | None, int]:
    """The model of a brotherhood who suffers, and the wounds that are lost."""
    table = effects.table
    rule = table.ruleset.rule("perils-wound")
    wounds = rule.number("wounds")
    table.cite(rule, f"A total of {total} brings Perils of the Warp: {plural(wounds, 'wound')}.", wounds=wounds)
    model = pick_model(effects, psyker, request.models)
    if save := request.invulnerable_save:
        saved = table.successes(rule, wounds, save, "Invulnerable save")
        if saved and rule.switch("rerollsPassedSaves"):
            saved = table.successes(rule, saved, save, "Invulnerable save, rolled again because it passed")
        wounds -= saved
    table.cite(rule, f"The psyker loses {plural(wounds, 'wound') if wounds else 'no wound'}.", woundsLost=wounds)
    return model, wounds


def _hood_cancels(table: Table, hood: PsychicHood, leadership: int) -> bool:
    rule = table.ruleset.rule("psychic-hood")
    if hood.distance is not None and hood.distance > (reach := rule.number("range")):
        table.note(rule, "NOT_APPLIED", f'The psychic hood is {hood.distance:g}" away, and reaches only {reach}".')
        return False
    theirs = table.roll(rule, rule.roll("contest"), "The psychic hood") + hood.leadership
    ours = table.roll(rule, rule.roll("contest"), "The psyker, against the hood") + leadership
    cancels = theirs > ours
    text = f"With Leadership the hood has {theirs} and the psyker {ours}: the hood {'wins' if cancels else 'fails'}."
    table.note(rule, "TEST", text, hood=theirs, psyker=ours, cancelled=cancels)
    return cancels
