"""Whether another turn is played."""

from typing import Annotated

from umpire.engine.choices import CHOICE
from umpire.engine.operation import operation
from umpire.engine.table import Table
from umpire.games.effects import Effects, Offer
from umpire.games.inputs import Turn, WithChoices, WithStratagems
from umpire.games.subject import Subject
from umpire.rulebook.vocabulary import Fact, Value
from umpire.wire.model import Model


class GameLengthInput(WithStratagems, WithChoices):
    """The end of a turn."""

    turn: Turn
    """The turn that has just ended."""
    use_stratagem: Annotated[bool | None, CHOICE] = None
    """Whether the owner of a stratagem that can change the die uses it, having seen the die. By default they do."""


class GameLengthOutcome(Model):
    """Whether the game goes on."""

    continues: bool
    """True if another turn is played."""
    needed: int | None
    """The roll that was needed. Null if the turn is never the last."""


@operation("game-length", offered_with="game-length", reads=[Value.GAME_LENGTH_ROLL])
def game_length(request: GameLengthInput, table: Table) -> GameLengthOutcome:
    """Roll for the game to go on into another turn."""
    chart = table.ruleset.chart("game-length")
    needed = chart.row(request.turn).numbers.get("needed")
    with Effects(table, request) as effects:
        if needed is None:
            table.cite(chart, f"The game cannot end with turn {request.turn}.", continues=True)
            return GameLengthOutcome(continues=True, needed=None)

        offers = effects.offers(Value.GAME_LENGTH_ROLL, Subject(facts={Fact.TURN: request.turn}))
        purpose = f"To play on after turn {request.turn}"
        [face] = table.throw(chart, 1, purpose, needed=needed - _most_bonus(request, offers))
        rolled = f"After turn {request.turn} the game goes on with a {needed}+. Rolled {face}"
        if offers:
            table.note(chart, "ROLL", f"{rolled}.", needed=needed)
            bonus = _bonus(request, effects, offers)
            needed -= bonus
            rolled = f"The die counts as {face + bonus}"
        continues = face >= needed
        text = f"{rolled}: the game {'goes on' if continues else 'ends'}."
        table.note(chart, "TEST", text, needed=needed, continues=continues)
        return GameLengthOutcome(continues=continues, needed=needed)


def _most_bonus(request: GameLengthInput, offers: list[Offer]) -> int:
    """What the die can gain from the stratagems that have not been declined."""
    bonus = 0
    for offer in offers:
        if request.use_stratagem is not False or not offer.effect.optional:
            bonus = offer.modified(bonus)
    return bonus


def _bonus(request: GameLengthInput, effects: Effects, offers: list[Offer]) -> int:
    bonus = 0
    for offer in offers:
        purpose = f"Use {offer.record.name}?"
        if offer.effect.optional and not effects.table.choose(
            offer.record, "useStratagem", request.use_stratagem, (True, False), purpose, offer.owner
        ):
            effects.explain(offer.record, "was declined by its owner")
        else:
            bonus = effects.modify(offer, bonus, "the die")
    return bonus
