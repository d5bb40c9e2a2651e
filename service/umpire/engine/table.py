"""The table at which an operation is played: the rules, the dice, and the trail so far."""

from collections.abc import Sequence
from typing import NoReturn, TypeVar

from umpire.dice import rolling
from umpire.dice.expression import Pool
from umpire.dice.sources import Dice
from umpire.engine.documents import MAX_FACES, Pending, Side
from umpire.engine.stops import Illegal, Waiting
from umpire.engine.time_limit import check_time_limit
from umpire.rulebook.record import Record, RulesetFault, Status
from umpire.rulebook.rules import Chart, Row
from umpire.rulebook.ruleset import Ruleset
from umpire.wire.documents import Json, JsonObject
from umpire.wire.errors import Malformed

Option = TypeVar("Option", bound=bool | int | str)

DIE_MICROSECONDS = 10  # With the work that follows from it.


class Table:
    """Every die is drawn here and explained by the next step, so a trail cannot leave one out.

    A `purpose` is a short heading for a roll, such as "To hit" or "Turn 5 ends". It opens the step's text, and is what
    a player is told when the dice are awaited.
    """

    keeps_trail = True

    def __init__(self, ruleset: Ruleset, dice: Dice, *, ask: bool = False) -> None:
        self.ruleset = ruleset
        self.ask = ask
        self.trail: list[JsonObject] = []
        self.violations: list[JsonObject] = []
        self.faces: list[int] = []
        self._dice = dice
        self._unexplained: tuple[list[int], int] | None = None

    # The trail

    def note(self, record: Record, kind: str, text: str, /, **values: Json) -> None:
        """Add a step, which takes the faces of the last throw. Name its values in camelCase."""
        check_time_limit()
        faces: list[int] = []
        if self._unexplained:
            faces, values["sides"] = self._unexplained
            self._unexplained = None
        self.trail.append({"kind": kind, "rule": record.ref, "text": text, "faces": faces, "values": values})

    def cite(self, record: Record, text: str, /, **values: Json) -> None:
        """Add a step saying that a rule or a ruling decided something."""
        self.note(record, "RULE", text, **values)

    # Dice

    def throw(
        self, record: Record, count: int, purpose: str, *, sides: int = 6, needed: int | None = None
    ) -> list[int]:
        """Throw dice for the caller to `note`. They are alike: no number in an outcome may depend on their order."""
        if self._unexplained:
            raise RuntimeError("The last throw has no step.")
        if len(self.faces) + count > MAX_FACES:
            raise Malformed.at("/input", "TOO_MANY_DICE", f"This would take more than {MAX_FACES:,} dice.")
        if count <= 0:
            return []
        check_time_limit(count * DIE_MICROSECONDS)
        faces = self._dice.draw(count, sides)
        self.faces += faces
        if len(faces) < count:
            pending = Pending(rule=record.ref, purpose=purpose, count=count - len(faces), sides=sides, needed=needed)
            raise Waiting(Status.AWAITING_DICE, pending.as_json())
        self._unexplained = (list(faces), sides)
        return faces

    def test(self, record: Record, needed: int, purpose: str) -> bool:
        """Roll a D6 for `needed` or more."""
        return self.successes(record, 1, needed, purpose) == 1

    def successes(self, record: Record, count: int, needed: int, purpose: str) -> int:
        """Roll some D6 and count those that show `needed` or more. None is drawn if none could."""
        if needed > 6 or count <= 0:
            why = f"a D6 cannot show {needed}" if needed > 6 else "there are no dice"
            self.note(record, "TEST", f"{purpose}: {why}, so nothing is rolled.", needed=needed, successes=0)
            return 0
        faces = self.throw(record, count, purpose, needed=needed)
        passed = sum(face >= needed for face in faces)
        result = ("a success" if passed else "a failure") if count == 1 else f"{passed} of {count} succeed"
        text = f"{purpose}, needing {needed}+. Rolled {rolling.listed(faces)}: {result}."
        self.note(record, "TEST", text, needed=needed, successes=passed)
        return passed

    def roll(self, record: Record, expression: str, purpose: str, *, at_most: int | None = None) -> int:
        """Roll dice notation, with a step for each throw. `at_most` is the total to stay within, if there is one."""
        parsed = self.ruleset.dice(expression)
        try:
            return rolling.roll(parsed, _Thrower(self, record, purpose))
        except Waiting as waiting:
            if at_most is not None:
                waiting.pending |= {"needed": at_most, "rollUnder": True}
            elif isinstance(parsed, Pool) and parsed.sides == waiting.pending["sides"]:
                waiting.pending["needed"] = parsed.needed
            raise

    def roll_on(self, chart: Chart, purpose: str, modifier: int = 0) -> tuple[int, Row]:
        """Roll on a table: the modified total, and its row."""
        if chart.roll is None:
            raise RulesetFault("MISSING_VALUE", f'The table {chart.ref} needs a "roll".')
        total = self.roll(chart, chart.roll, purpose) + modifier
        row = chart.row(total)
        score = f"{total - modifier} {modifier:+} makes {total}" if modifier else str(total)
        text = f"{chart.name}, {score}: {row.summary}"
        self.note(chart, "TABLE", text, total=total, modifier=modifier, result=row.result)
        return total, row

    def dice_off(self, record: Record, ties: Record, players: Sequence[str], purpose: str) -> str:
        """Two players roll a D6 each until one is higher, and that one wins."""
        while True:
            first, second = self.throw(record, 2, f"{purpose} ({players[0]}, then {players[1]})")
            rolled = f"{purpose}: {players[0]} rolled {first} and {players[1]} rolled {second}."
            if first != second:
                winner = players[0] if first > second else players[1]
                self.note(record, "DICE_OFF", f"{rolled} {winner} wins.", players=list(players), winner=winner)
                return winner
            self.note(ties, "DICE_OFF", f"{rolled} Both roll again.", players=list(players), winner=None)

    def spend(self, cost: int) -> None:
        """Declare the microseconds that counting some odds will take, before counting them."""

    # Stopping short

    def choose(
        self,
        record: Record,
        field: str,
        given: Option | None,
        options: Sequence[Option],
        purpose: str,
        side: Side = Side.ACTING,
    ) -> Option:
        """A decision that follows a die: as given in the input `field`, or asked for, or else the first option."""
        if given is not None:
            return given
        if self.ask:
            pending = Pending(rule=record.ref, purpose=purpose, field=field, options=tuple(options), side=side)
            raise Waiting(Status.AWAITING_CHOICE, pending.as_json())
        return options[0]

    def flag(self, record: Record, code: str, message: str, path: str) -> None:
        """Record a violation and go on looking for more. `path` starts inside the input, as in "/orders/0"."""
        path = "/input" + path
        self.violations.append({"rule": record.ref, "code": code, "message": message, "path": path})
        self.note(record, "VIOLATION", message, code=code, path=path)

    def stop_if_flagged(self) -> None:
        if self.violations:
            raise Illegal

    def forbid(self, record: Record, code: str, message: str, path: str) -> NoReturn:
        """Record a violation and stop."""
        self.flag(record, code, message, path)
        raise Illegal


class _Thrower:
    """Rolls dice notation at a table."""

    def __init__(self, table: Table, record: Record, purpose: str) -> None:
        self.table = table
        self.record = record
        self.purpose = purpose

    def throw(self, count: int, sides: int, reroll: bool) -> list[int]:
        return self.table.throw(self.record, count, self.purpose + (", re-roll" if reroll else ""), sides=sides)

    def report(self, event: rolling.Thrown) -> None:
        ruling = "d3" if event.halved else "d66" if event.paired else None
        self.table.note(
            self.table.ruleset.ruling(ruling) if ruling else self.record,
            "REROLL" if event.reroll else "ROLL",
            f"{self.purpose} ({event.dice}): {rolling.describe(event)}.",
            scores=list(event.scores),
            rerolled=list(event.rerolled),
            dropped=list(event.dropped),
            kept=list(event.kept),
            needed=event.needed,
            total=event.total,
        )
