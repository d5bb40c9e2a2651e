"""Setting a part of the state to what it is on the table."""

from typing import Annotated

from pydantic import Field
from pydantic.alias_generators import to_camel

from umpire.games.inputs import Shock, Turn
from umpire.matches.board import Board, MatchSide, MatchUnit, Tally
from umpire.rulebook.stratagems import Phase
from umpire.wire.errors import Malformed, did_you_mean, quoted
from umpire.wire.model import Model, Name

Few = Annotated[int, Field(ge=0, le=100)]


class CorrectionInput(Model):
    """The values to set. Give only those that are wrong."""

    reason: Annotated[str, Field(max_length=1000)] = ""
    """Why."""
    player: Name | None = None
    """Whose side or unit is corrected. Left out, the proposer's."""
    unit_id: Name | None = None
    """The unit that is corrected."""
    models: Annotated[int, Field(ge=0, le=1000)] | None = None
    """The unit's models."""
    shock: Shock | None = None
    """The unit's shock."""
    pinned: bool | None = None
    """Whether the unit is pinned."""
    broken: bool | None = None
    """Whether the unit is broken."""
    rallied: bool | None = None
    """Whether the broken unit has rallied."""
    immobilised: bool | None = None
    """Whether the vehicle is immobilised."""
    deployed: bool | None = None
    """Whether the unit is on the table."""
    force_morale: Annotated[int, Field(ge=1, le=100)] | None = None
    """The side's force morale."""
    command_dice_lost: Few | None = None
    """The command dice that the side has lost."""
    pips: Annotated[int, Field(ge=0, le=5)] | None = None
    """The side's pips."""
    chain_of_command_dice: Few | None = None
    """The side's Chain of Command dice."""
    casting_pool: Few | None = None
    """The side's psychic dice for casting."""
    dispel_pool: Few | None = None
    """The side's psychic dice for dispelling."""
    turn: Turn | None = None
    """The turn."""
    active_player: Name | None = None
    """Whose turn or phase it is."""
    phase: Phase | None = None
    """The phase, in Mayhem 40k."""


_OF_A_UNIT = ("models", "shock", "pinned", "broken", "rallied", "immobilised", "deployed")
_OF_A_FORCE = ("force_morale", "command_dice_lost", "pips", "chain_of_command_dice", "casting_pool", "dispel_pool")
_OF_THE_TURN = ("turn", "active_player", "phase")


def out_of_place(board: Board) -> set[str]:
    """The fields that have nothing to correct in this game, or not yet."""
    names = [
        *(() if board.has_armies else _OF_A_UNIT),
        *(() if board.coc else _OF_A_FORCE),
        *(() if board.turn else _OF_THE_TURN),
        *(() if board.mayhem else ("phase",)),
        *(("active_player",) if board.coc and board.coc.command_roll else ()),
    ]
    return set(map(to_camel, names))


def correct(board: Board, request: CorrectionInput) -> str:
    """Change the board, and say how in words."""
    side = side_named(board, request.player or "", "/input/player")
    values = request.model_dump(by_alias=False, exclude={"reason", "player", "unit_id"}, exclude_none=True)
    _check(board, request, list(values))
    words = []
    for name, value in values.items():
        holder: Tally | None = board.mayhem if name == "phase" else board
        whose = ""
        if name in _OF_A_UNIT:
            unit = unit_named(side, request.unit_id or "", "/input/unitId")
            holder, whose = unit, f" of {side.name}'s {unit.name}"
        elif name in _OF_A_FORCE:
            holder, whose = side.coc, f" of {side.name}"
        setattr(holder, name, value)
        words.append(f"{name.replace('_', ' ')}{whose} to {str(value).lower() if isinstance(value, bool) else value}")
    return "set " + ", ".join(words)


def side_named(board: Board, name: str, at: str) -> MatchSide:
    names = [side.name for side in board.sides]
    if name not in names:
        raise Malformed.at(at, "UNKNOWN_PLAYER", f"No player is called {quoted(name)}.{did_you_mean(name, names)}")
    return board.side(name)


def unit_named(side: MatchSide, id: str, at: str) -> MatchUnit:
    for unit in side.units:
        if unit.id == id:
            return unit
    hint = did_you_mean(id, (unit.id for unit in side.units)) if side.units else " They have registered no army."
    raise Malformed.at(at, "UNKNOWN_UNIT", f"{side.name} has no unit with the id {quoted(id)}.{hint}")


def _check(board: Board, request: CorrectionInput, names: list[str]) -> None:
    if not names:
        raise Malformed.at("/input", "NOTHING_TO_CORRECT", "Give at least one value to set.")
    for name in sorted(out_of_place(board).intersection(map(to_camel, names))):
        raise Malformed.at(f"/input/{name}", "NOTHING_TO_CORRECT", f'This match has no "{name}" to correct just now.')
    if request.active_player:
        side_named(board, request.active_player, "/input/activePlayer")
    if request.phase in (Phase.ANY, Phase.SET_UP):
        raise Malformed.at("/input/phase", "UNKNOWN_VALUE", "This should be a phase of a turn.")
