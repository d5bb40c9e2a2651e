"""The rolls that one outcome calls for, kept until somebody makes them."""

from collections.abc import Iterable

from umpire.engine.documents import Side
from umpire.matches.action import Action, Scene
from umpire.matches.board import Board, MatchDue
from umpire.matches.parts import PARTS, OwnUnit, UnitAndTarget
from umpire.matches.units import Tracked
from umpire.wire.documents import JsonObject

MAX_DUE = 200

# The match knows these better by the time that the roll is made.
_STALE = ("stratagems", "opponentStratagems", "moment", "usedThisTurn", "usedThisGame", "noted", "unit", "shock")


def owe(action: Action, dues: Iterable[JsonObject], unit: Tracked | None = None, target: Tracked | None = None) -> None:
    """Add an outcome's `due`, each with the tracked unit whose roll it is."""
    for due in dues:
        name, player = due["operation"], action.named(due["side"])
        own, enemy = (unit, target) if due["side"] == Side.ACTING else (target, unit)
        stale = set(_STALE) - {"unit"} if name == "no-retreat" else set(_STALE)
        input = {key: value for key, value in due["input"].items() if key not in stale or (key == "shock" and not own)}
        names = PARTS[name].names if name in PARTS else None
        if own and names and issubclass(names, OwnUnit):
            input["unitId"] = own.state.id
        if enemy and names is UnitAndTarget:
            input["targetUnitId"] = enemy.state.id
        # A client that names no units and no standings need not know of `due`, so nothing holds it up.
        binding = "setback" in input or (name == "leadership" and bool(own) and input.get("test") != "RALLY")
        owed = MatchDue(player=player, operation=name, rule=due["rule"], input=input, binding=binding)
        action.board.due = (*action.board.due, owed)[-MAX_DUE:]
    action.board.due = tuple(due for due in action.board.due if _can_be_rolled(action.board, due))


def owed(scene: Scene, operation: str) -> list[MatchDue]:
    return [due for due in scene.board.due if (due.player, due.operation) == (scene.player, operation)]


def claim(action: Action) -> MatchDue | None:
    """Take off the list the first roll that this action makes: one whose input it does not contradict."""
    for due in owed(action, action.operation):
        if all(action.input.get(name) in (None, value) for name, value in due.input.items()):
            settle(action.board, due)
            return due
    return None


def settle(board: Board, due: MatchDue) -> None:
    board.due = tuple(each for each in board.due if each is not due)


def lapse(board: Board) -> None:
    board.due = tuple(due for due in board.due if due.binding)


def check_paid(scene: Scene) -> None:
    """A player goes on only when they have made the rolls that could hurt them."""
    for due in scene.board.due:
        if due.binding and due.player == scene.player and _can_be_rolled(scene.board, due):
            message = f"{scene.player} has yet to resolve {due.operation}."
            scene.forbid(due.rule.partition("/")[2], "ROLL_DUE", message)


def _can_be_rolled(board: Board, due: MatchDue) -> bool:
    named = ((board.side(due.player), "unitId"), (board.opponent(due.player), "targetUnitId"))
    units = (unit for side, field in named for unit in side.units if unit.id == due.input.get(field))
    return all(unit.models and unit.deployed for unit in units) or due.operation == "deployment"
