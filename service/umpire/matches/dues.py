"""The rolls that one outcome calls for, kept until somebody makes them."""

from collections.abc import Iterable

from umpire.engine.documents import Side
from umpire.games.wh40k.leadership import LeadershipTest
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
        binding = _binds(action, name, input)
        owed = MatchDue(player=player, operation=name, rule=due["rule"], input=input, binding=binding)
        action.board.due = (*action.board.due, owed)[-MAX_DUE:]
    action.board.due = tuple(due for due in action.board.due if _can_be_rolled(action.board, due))


def _binds(scene: Scene, name: str, input: JsonObject) -> bool:
    """Whether a player could gain by letting the roll lapse. A client that sends the bare minimum is not held up."""
    if name == "random-event":
        return scene.coc.phases_kept or scene.board.has_armies
    if name in ("leadership", "no-retreat"):
        return "unitId" in input and input.get("test") != LeadershipTest.RALLY
    return name == "perils" or "setback" in input


def owed(scene: Scene, operation: str) -> list[MatchDue]:
    return [due for due in scene.board.due if (due.player, due.operation) == (scene.player, operation)]


def claim(action: Action) -> MatchDue | None:
    """Take off the list the first roll that this action makes: one whose input it does not contradict."""
    for due in owed(action, action.operation):
        asked = ({"test": LeadershipTest.MORALE} if due.operation == "leadership" else {}) | due.input
        if all(action.input.get(name) in (None, value) for name, value in asked.items()):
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
