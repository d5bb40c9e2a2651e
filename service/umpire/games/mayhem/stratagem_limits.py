"""Whether a stratagem can be used: its moment, its limit and its conditions."""

from collections.abc import Collection, Iterator
from enum import auto
from typing import NamedTuple, Self

from pydantic import model_validator

from umpire.engine.documents import Side
from umpire.engine.table import Table
from umpire.games.inputs import Stratagems, Turn, WithStratagems
from umpire.games.mayhem.units import UnitInPlay
from umpire.games.subject import Subject, acts_on, meets, requirement
from umpire.games.wh40k.rulings import read_out
from umpire.rulebook.effects import Effect, EffectType, Whose
from umpire.rulebook.record import Record
from umpire.rulebook.ruleset import Ruleset
from umpire.rulebook.stratagems import Phase, Stratagem, Timing, UsageLimit
from umpire.rulebook.vocabulary import Fact
from umpire.wire.model import Code, Model, Name, invalid


class Moment(Model):
    """A point in a game."""

    phase: Phase
    """The phase. ANY stands for some phase of a turn."""
    timing: Timing | None = None
    """How far into it. Null means any point of it."""
    active_side: Side = Side.ACTING
    """Whose turn it is."""
    turn: Turn | None = None
    """The number of the turn."""

    @model_validator(mode="after")
    def _exists(self) -> Self:
        if self.timing and self.timing.in_set_up != (self.phase is Phase.SET_UP):
            raise invalid("NO_SUCH_MOMENT", f"The timing {self.timing} is not in the phase {self.phase}.", "timing")
        return self


class SecretNote(Model):
    """What the owner of a stratagem wrote down before deployment."""

    terrain: Name
    """The piece of terrain."""
    turn: Turn
    """The owner's turn in which it takes effect."""


class Situation(WithStratagems):
    """The state of a game, as the owner of a stratagem sees it. What is left out is not checked."""

    moment: Moment | None = None
    """The point that the game has reached."""
    used_this_turn: Stratagems = ()
    """The stratagems that the owner has used in this player turn."""
    used_this_game: Stratagems = ()
    """The stratagems that the owner has used earlier in the game."""
    noted: SecretNote | None = None
    """The owner's note, for a stratagem that holds a secret."""
    unit: UnitInPlay | None = None
    """The unit that has to meet the stratagem's conditions."""

    @property
    def turn(self) -> int | None:
        return self.moment.turn if self.moment else None


class Bar(Code):
    """Why a stratagem cannot be used."""

    NOT_OWNED = auto()
    WRONG_MOMENT = auto()
    LIMIT_REACHED = auto()
    NOT_THE_NOTED_TURN = auto()
    CONDITION_NOT_MET = auto()


class Objection(NamedTuple):
    code: Bar
    record: Record
    reason: str
    """A whole sentence."""


def check_use(table: Table, stratagem: Stratagem, situation: Situation) -> None:
    """Stop with a violation for each thing that bars this use."""
    if situation.unit:
        cite_infantry_ruling(table, stratagem)
    for objection in objections(table.ruleset, stratagem, situation):
        table.flag(objection.record, objection.code, objection.reason, "/stratagem")
    table.stop_if_flagged()


def cite_infantry_ruling(table: Table, stratagem: Stratagem) -> None:
    """Cite the ruling on what counts as infantry, if the stratagem depends on that."""
    if any(condition.fact is Fact.INFANTRY for condition in stratagem.conditions):
        read_out(table, "what-infantry-means")


def objections(ruleset: Ruleset, stratagem: Stratagem, situation: Situation) -> Iterator[Objection]:
    id, name = stratagem.id, stratagem.name
    if id in situation.opponent_stratagems and id not in situation.stratagems:
        yield Objection(Bar.NOT_OWNED, ruleset.rule("stratagem-list"), f"{name} is the opponent's.")
    if situation.moment and not _is_its_moment(stratagem, situation.moment):
        yield Objection(Bar.WRONG_MOMENT, stratagem, f"{name} is used {moment_in_words(stratagem)}.")
    if stratagem.usage is UsageLimit.ONCE_PER_TURN and id in situation.used_this_turn:
        yield Objection(Bar.LIMIT_REACHED, ruleset.ruling("once-per-turn"), f"{name} has been used in this turn.")
    if stratagem.usage is UsageLimit.ONCE_PER_GAME and id in (*situation.used_this_turn, *situation.used_this_game):
        yield Objection(Bar.LIMIT_REACHED, stratagem, f"{name} has had its one use in this game.")
    if stratagem.secret and situation.noted and situation.turn not in (None, situation.noted.turn):
        yield Objection(Bar.NOT_THE_NOTED_TURN, stratagem, f"{name} was not noted for turn {situation.turn}.")
    unit = situation.unit.subject(ruleset, situation.unit.side) if situation.unit else None
    effects = [effect for effect in stratagem.effects if effect.type is not EffectType.PLACE]
    faults = [
        unmet_condition(ruleset, stratagem, each, unit, situation.opponent_stratagems, situation.turn)
        for each in effects
    ]
    if faults and all(faults):
        yield Objection(Bar.CONDITION_NOT_MET, stratagem, faults[0] or "")


def unmet_condition(
    ruleset: Ruleset,
    stratagem: Stratagem,
    effect: Effect,
    unit: Subject | None,
    opposing: Collection[str],
    turn: int | None = None,
) -> str | None:
    """Why an effect of the acting side's stratagem cannot act on a unit, or with none given, on any unit."""
    if unit and not acts_on(effect, unit, Side.ACTING):
        return f"{stratagem.name} acts only on the {effect.units.words}'s units."
    subject = (unit or Subject()).having({Fact.TURN: turn})
    for condition in (*stratagem.conditions, *effect.conditions):
        asked = unit or condition.fact in (Fact.TURN, Fact.OPPONENT_USES)
        if asked and not meets(ruleset, subject, condition, Side.ACTING, opposing):
            return f"{stratagem.name} applies only if {requirement(ruleset, condition)}."
    return None


def _is_its_moment(stratagem: Stratagem, moment: Moment) -> bool:
    if Phase.SET_UP in (stratagem.phase, moment.phase):
        return stratagem.phase is moment.phase and moment.timing in (None, stratagem.timing)
    whose = Whose.OWNER if moment.active_side is Side.ACTING else Whose.OPPONENT
    too_late = stratagem.timing is Timing.START_OF_PHASE and moment.timing is Timing.DURING_PHASE
    in_phase = moment.phase in (*stratagem.usable_in, Phase.ANY)
    return in_phase and whose in stratagem.usable_on and not too_late


def moment_in_words(stratagem: Stratagem) -> str:
    if stratagem.timing.in_set_up:
        return f"in the set-up, {stratagem.timing.words}"
    turn = "either player's turn" if stratagem.turn is Whose.BOTH else f"the {stratagem.turn.words}'s turn"
    if stratagem.phase is Phase.END_OF_TURN:
        return f"at the end of {turn}"
    phase = "any phase" if stratagem.phase is Phase.ANY else f"the {stratagem.phase.words} phase"
    return f"{'at the start of' if stratagem.timing is Timing.START_OF_PHASE else 'in'} {phase} of {turn}"
