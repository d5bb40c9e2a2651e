"""The order of the set-up, once the auction is over."""

from collections.abc import Iterator
from enum import auto

from umpire.engine.documents import Side
from umpire.engine.operation import operation
from umpire.engine.table import Table
from umpire.games.effects import Effects
from umpire.games.inputs import WithStratagems
from umpire.games.mayhem.stratagem_limits import cite_infantry_ruling
from umpire.games.mayhem.units import ListedUnits
from umpire.games.mayhem.using_stratagems import offer_to_cite, stratagems_named
from umpire.games.rule_reading import unknown_rules
from umpire.rulebook.effects import EffectType
from umpire.rulebook.stratagems import Stratagem, Timing
from umpire.rulebook.vocabulary import Restriction
from umpire.wire.model import Code, Model


class SetUpTask(Code):
    """Something that is done between the auction and the first turn."""

    PLACE_MARKERS = auto()
    NOTE_SECRET = auto()
    USE_STRATAGEM = auto()
    MISSION_SET_UP = auto()
    DICE_OFF = auto()
    FIRST_DEPLOYS = auto()
    SECOND_DEPLOYS = auto()
    INFILTRATORS = auto()
    SCOUT_MOVES = auto()
    SEIZE = auto()


class SetUpInput(WithStratagems):
    """Both players' stratagems, less those set aside, and their units if they wish."""

    units: ListedUnits = ()
    """The acting player's units."""
    opponent_units: ListedUnits = ()
    """The opponent's units."""
    attacker_and_defender: bool = False
    """True where one side attacks and the other defends. Such a mission has no dice-off and no seizing."""


class SetUpStep(Model):
    """One step of the set-up."""

    step: SetUpTask
    """What is done."""
    stratagem: str | None = None
    """The stratagem that it is done for."""
    side: Side | None = None
    """That stratagem's owner."""


class SetUpOutcome(Model):
    """What is left to do before the first turn."""

    steps: tuple[SetUpStep, ...]
    """The steps, in order."""
    in_reserve: tuple[str, ...]
    """The names of the acting player's units that have to start in reserve."""
    opponent_in_reserve: tuple[str, ...]
    """The names of the opponent's units that have to start in reserve."""
    not_applied: tuple[str, ...]
    """The special rules that Umpire does not know."""


@operation("set-up", offered_with="set-up-order", rolls=False, reads=[Restriction.START_IN_RESERVE])
def set_up(request: SetUpInput, table: Table) -> SetUpOutcome:
    """List the steps between the auction and the first turn, and the units that are forced into reserve."""
    for index, id in enumerate(request.opponent_stratagems):
        if id in request.stratagems:
            message = f"{table.ruleset.records[id].name} cannot have two owners."
            table.flag(table.ruleset.rule("stratagem-list"), "ALREADY_SOLD", message, f"/opponentStratagems/{index}")
    table.stop_if_flagged()
    rules = [name for unit in (*request.units, *request.opponent_units) for name in unit.special_rules]
    in_play = stratagems_named(table, (*request.stratagems, *request.opponent_stratagems))
    with Effects(table, request) as effects:
        return SetUpOutcome(
            steps=tuple(_steps(request, effects)),
            in_reserve=_forced_into_reserve(effects, request.units, Side.ACTING, in_play),
            opponent_in_reserve=_forced_into_reserve(effects, request.opponent_units, Side.OPPONENT, in_play),
            not_applied=unknown_rules(table.ruleset, rules),
        )


def _steps(request: SetUpInput, effects: Effects) -> Iterator[SetUpStep]:
    table = effects.table
    order = table.ruleset.chart("set-up-order")
    for row in order.rows:
        if row.result in Timing.__members__:
            table.cite(order, row.summary, step=row.result)
            yield from _stratagem_steps(request, effects, Timing(row.result))
        elif request.attacker_and_defender and row.result in (SetUpTask.DICE_OFF, SetUpTask.SEIZE):
            text = "The mission's own order takes the place of this roll."
            table.cite(table.ruleset.rule("attacker-and-defender"), f"{row.summary} {text}", step=row.result)
        else:
            table.cite(order, row.summary, step=row.result)
            yield SetUpStep(step=SetUpTask(row.result))


def _stratagem_steps(request: SetUpInput, effects: Effects, timing: Timing) -> Iterator[SetUpStep]:
    for side, ids in ((Side.ACTING, request.stratagems), (Side.OPPONENT, request.opponent_stratagems)):
        for stratagem in stratagems_named(effects.table, ids):
            for task, text in _tasks(stratagem, timing):
                effects.apply(offer_to_cite(stratagem, side), text, "SET_UP", step=task, side=side)
                yield SetUpStep(step=task, stratagem=stratagem.id, side=side)


def _tasks(stratagem: Stratagem, timing: Timing) -> Iterator[tuple[SetUpTask, str]]:
    if timing is Timing.BEFORE_DEPLOYMENT and stratagem.markers:
        yield SetUpTask.PLACE_MARKERS, "its owner places its markers"
    if timing is Timing.BEFORE_DEPLOYMENT and stratagem.secret:
        yield SetUpTask.NOTE_SECRET, "its owner secretly notes a piece of terrain and a turn"
    if timing is stratagem.timing and any(effect.type is not EffectType.PLACE for effect in stratagem.effects):
        yield SetUpTask.USE_STRATAGEM, "its owner uses it"


def _forced_into_reserve(effects: Effects, units: ListedUnits, side: Side, in_play: list[Stratagem]) -> tuple[str, ...]:
    ruleset = effects.table.ruleset
    for stratagem in in_play if units else ():
        if any(effect.target is Restriction.START_IN_RESERVE for effect in stratagem.effects):
            cite_infantry_ruling(effects.table, stratagem)
    return tuple(
        unit.name
        for unit in units
        if effects.first(Restriction.START_IN_RESERVE, unit.subject(ruleset, side), f"{unit.name} starts in reserve")
    )
