"""Who deploys first, and who takes the first turn."""

from typing import Annotated, Self

from pydantic import model_validator

from umpire.engine.choices import CHOICE
from umpire.engine.documents import Side
from umpire.engine.operation import operation
from umpire.engine.table import Table
from umpire.games.effects import Effects
from umpire.games.inputs import WithChoices, WithStratagems
from umpire.games.mayhem.players import TwoPlayers, check_known, dice_off, other
from umpire.games.subject import Subject
from umpire.rulebook.rules import Rule
from umpire.rulebook.vocabulary import Value
from umpire.wire.model import Model, Name, invalid


class MissionOrder(Model):
    """The order that a mission lays down where one side attacks and the other defends."""

    deploys_first: Name
    """Who deploys first."""
    first_turn: Name
    """Who takes the first turn."""


class FirstTurnInput(WithStratagems, WithChoices):
    """Two players who are ready to deploy. The first is the acting side."""

    players: TwoPlayers
    """Their names, in the order in which they dice off."""
    winner_goes_second: Annotated[bool | None, CHOICE] = None
    """Whether the winner of the dice-off chooses to go second. By default they go first."""
    attacker_and_defender: MissionOrder | None = None
    """Given where the mission has its own order, for an attacker and a defender. Nothing is rolled."""
    seize_later: bool = False
    """True to stop after the dice-off, so that the players can deploy. Then send `deploysFirst`."""
    deploys_first: Name | None = None
    """Who has deployed first. There is then no dice-off, only the roll to seize the initiative."""

    @model_validator(mode="after")
    def _follows_the_mission(self) -> Self:
        if self.deploys_first:
            check_known(self.deploys_first, self.players, "deploysFirst")
            if self.seize_later or self.attacker_and_defender:
                raise invalid("ONE_OF", "This asks for the roll to seize, which the request rules out.", "deploysFirst")
        if self.attacker_and_defender:
            for field, name in self.attacker_and_defender.as_json().items():
                check_known(name, self.players, "attackerAndDefender", field)
            if self.winner_goes_second:
                raise invalid("ONE_OF", "A mission with its own order has no dice-off to win.", "winnerGoesSecond")
        return self

    def side(self, name: str) -> Side:
        return Side.ACTING if name == self.players[0] else Side.OPPONENT


class FirstTurnOutcome(Model):
    """The order of deployment and of play."""

    roll_off_winner: str | None
    """Who won the dice-off. Null if there was none."""
    deploys_first: str
    """Who deploys first."""
    seized: bool
    """True if the other player seized the initiative."""
    first_turn: str
    """Who takes the first turn."""


@operation("first-turn", offered_with="first-turn", reads=[Value.SEIZE_ROLL])
def first_turn(request: FirstTurnInput, table: Table) -> FirstTurnOutcome:
    """Dice off for deployment and the first turn, then roll to seize the initiative."""
    rule = table.ruleset.rule("first-turn")
    with Effects(table, request) as effects:
        if mission := request.attacker_and_defender:
            text = (
                f"The mission's order stands: {mission.deploys_first} deploys first, and {mission.first_turn} starts."
            )
            table.cite(table.ruleset.rule("attacker-and-defender"), text, **mission.as_json())
            return FirstTurnOutcome(roll_off_winner=None, seized=False, **vars(mission))

        winner, first = (None, request.deploys_first) if request.deploys_first else _choose_order(request, table, rule)
        if request.seize_later:
            return FirstTurnOutcome(roll_off_winner=winner, deploys_first=first, seized=False, first_turn=first)
        second = other(first, request.players)
        seize = table.ruleset.rule("seize-the-initiative")
        bonus = effects.modified(Value.SEIZE_ROLL, 0, Subject(side=request.side(second)), "the roll to seize")
        seized = table.test(seize, seize.number("needed") - bonus, f"For {second} to seize the initiative")
        starts = second if seized else first
        table.cite(rule, f"{starts} takes the first turn.", firstTurn=starts)
        return FirstTurnOutcome(roll_off_winner=winner, deploys_first=first, seized=seized, first_turn=starts)


def _choose_order(request: FirstTurnInput, table: Table, rule: Rule) -> tuple[str, str]:
    """The winner of the dice-off, and who deploys first."""
    winner = dice_off(table, rule, request.players, "To choose who goes first")
    purpose, side = f"Does {winner} go second?", request.side(winner)
    waits = table.choose(rule, "winnerGoesSecond", request.winner_goes_second, (False, True), purpose, side)
    first = other(winner, request.players) if waits else winner
    second = other(first, request.players)
    text = f"{winner} chooses to go {'second' if waits else 'first'}, so {first} deploys and then {second}."
    table.cite(rule, text, deploysFirst=first)
    return winner, first
