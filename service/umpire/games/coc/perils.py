"""Perils of the Warp."""

from typing import Annotated

from umpire.engine.documents import Due, Side
from umpire.engine.operation import operation
from umpire.engine.table import Table
from umpire.games.effects import Effects, NotAppliedIfSent
from umpire.games.inputs import ModelCount, Shock, SpecialRules, needs
from umpire.games.subject import Subject
from umpire.games.wh40k.brotherhoods import pick_model
from umpire.games.wh40k.harm.aftermath import force_morale_due
from umpire.games.wh40k.harm.targets import Wounds
from umpire.games.wh40k.leadership_roll import Leadership, LeadershipRoll
from umpire.games.wh40k.rank import Rank
from umpire.rulebook.rules import Rule
from umpire.wire.model import OMIT_NULL, Model

_RANKS = {True: Rank.SENIOR_LEADER, False: Rank.JUNIOR_LEADER, None: None}


class PerilsInput(Model):
    """A psyker who suffers Perils of the Warp."""

    leadership: Leadership
    """The psyker's Leadership, unmodified."""
    shock: Shock = 0
    """The shock of the psyker's unit."""
    wounds_left: Wounds | None = None
    """The wounds that the psyker has left. Null means enough to survive."""
    senior: bool | None = None
    """Whether the psyker is a senior leader or a junior one, so that a force morale roll can name its setback."""
    leader: Annotated[bool, needs("leaderless-actions")] = True
    """False for a psyker who is not a leader, such as a brood's. His wounds then call for no force morale roll."""
    special_rules: Annotated[SpecialRules, needs("psyker")] = ()
    """The psyker's special rules, such as Brotherhood of Psykers or Psychic Pilot."""
    models: Annotated[ModelCount | None, needs("psyker")] = None
    """For a brotherhood, how many models it has, so that a die can pick the one who suffers."""


class PerilsOutcome(Model):
    """What happens to the psyker. No save of any kind is allowed."""

    result: str
    """The code of the row that was rolled."""
    wounds: int
    """The wounds that the psyker loses."""
    removed: bool
    """True if the psyker is removed, outright or by losing a last wound."""
    hits_on_unit: int
    """The hits that the psyker's unit then takes."""
    power_lost: bool
    """True if the psyker forgets a power."""
    dice_lost: int
    """The dice that the casting pool and the opponent's dispel pool each lose."""
    empowered: bool
    """True if the psyker is empowered."""
    due: tuple[Due, ...]
    """The hits on the psyker's unit, as a volley for the opponent to resolve, and the roll for force morale."""
    model: Annotated[int | None, OMIT_NULL] = None
    """For a brotherhood, which model suffers, counting from 1."""
    not_applied: NotAppliedIfSent = None


@operation("perils", offered_with="psychic-pool")
def perils(request: PerilsInput, table: Table) -> PerilsOutcome:
    """Roll on the Perils of the Warp table."""
    chart, harm = table.ruleset.chart("perils-of-the-warp"), table.ruleset.rule("perils-harm")
    psyker = Subject(special_rules=request.special_rules)
    with Effects(table, special_rules=request.special_rules) as effects:
        model = pick_model(effects, psyker, request.models)
        _, row = table.roll_on(chart, chart.name)
        test = LeadershipRoll(effects, psyker, "The psyker's Leadership test")
        passed = "woundsIfPassed" in row.numbers and test.of(request.leadership, request.shock).passed
    wounds = row.number("woundsIfPassed" if passed else "wounds")
    dragged_under = row.result == "DRAGGED_UNDER" and not passed
    removed = dragged_under or (request.wounds_left is not None and wounds >= request.wounds_left)
    fate = "is removed" if removed else f"loses {wounds or 'no'} wound{'s' * (wounds != 1)}"
    table.cite(chart, f"The psyker {fate}.", wounds=wounds, removed=removed)
    hits = drained = 0
    if dragged_under:
        hits = table.roll(harm, harm.roll("hits"), "Hits on the psyker's unit")
    if row.result == "DRAINED":
        drained = table.roll(harm, harm.roll("drain"), "Dice lost from each pool")
        table.cite(harm, f"The casting pool and the opponent's dispel pool each lose {drained}.", diceLost=drained)
    due = [_hits_due(harm, hits)] if hits > 0 else []
    if request.leader and (removed or wounds):
        state = "KILLED" if removed else "WOUNDED"
        due += force_morale_due(table, Side.ACTING, _RANKS[request.senior], state, f"A leader is {state.lower()}")
    return PerilsOutcome(
        result=row.result,
        wounds=wounds,
        removed=removed,
        hits_on_unit=hits,
        power_lost=row.result == "POWER_LOST",
        dice_lost=drained,
        empowered=row.result == "SURGE" and passed,
        due=tuple(due),
        model=model,
        not_applied=effects.not_applied() if request.special_rules else None,
    )


def _hits_due(harm: Rule, hits: int) -> Due:
    # Witchfire is what hits without a roll.
    weapon = {"name": "the warp", "type": f"Assault {hits}, Witchfire", "range": None}
    profile = {"strength": harm.number("strength"), "ap": harm.number("ap")}
    input = {"firer": {"ballisticSkill": 0}, "weapons": [weapon | profile], "distance": 0}
    return Due.of("shooting", harm, input, side=Side.OPPONENT)
