"""Setting a part of the state to what it is on the table."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated

from pydantic import Field
from pydantic.alias_generators import to_camel

from umpire.games.inputs import Shock, Turn
from umpire.games.wh40k.army_profiles import Names
from umpire.games.wh40k.match.lookup import track
from umpire.games.wh40k.match.state import ArmyAction, ArmyBoard, ArmySeat, ArmySide, ConditionCode, remembers
from umpire.games.wh40k.match.unit_corrections import REMEMBERED, correct_unit
from umpire.matches.agreements import Propose
from umpire.matches.errors import Conflict
from umpire.matches.state import MatchOffer, OfferField, ProposalKind
from umpire.rulebook.movement import Rate
from umpire.rulebook.stratagems import Phase
from umpire.wire.documents import JsonObject
from umpire.wire.errors import Malformed
from umpire.wire.model import Model, Name

Few = Annotated[int, Field(ge=0, le=100)]
IdOrNone = Annotated[str, Field(max_length=200)]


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
    models_left: Annotated[tuple[Annotated[int, Field(ge=0, le=1000)], ...], Field(max_length=1000)] | None = None
    """The unit's models of each stat line that it was registered with."""
    wounds_lost: Annotated[int, Field(ge=0, le=99)] | None = None
    """The wounds, or a vehicle's hull points, that the model which is hit next has lost."""
    rate: Rate | None = None
    """How the unit has moved."""
    conditions: Annotated[tuple[ConditionCode, ...], Field(max_length=len(ConditionCode))] | None = None
    """All that holds of the unit. One that is new lasts through its next turn."""
    weapons_lost: Names | None = None
    """The vehicle's destroyed weapons."""
    weapons_spent: Names | None = None
    """The one-use weapons that the unit has fired."""
    embarked_in: IdOrNone | None = None
    """The id of the unit's transport, or "" for none."""
    joined_to: IdOrNone | None = None
    """The id of the unit that the character has joined, or "" for none."""
    locked_with: Names | None = None
    """The ids of the enemy units that the unit is in close combat with."""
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
_NOT_VALUES = {"reason", "player", "unit_id"}


class ProposeCorrection(Propose):
    """Ask to set a part of the state to what it is on the table."""

    name = "propose-correction"
    input = CorrectionInput
    kind = ProposalKind.CORRECTION

    def check(self, seat: ArmySeat) -> None:
        if not all(seat.moves[pause.operation].allowed_while_paused for pause in seat.board.paused):
            raise Conflict("ACTION_PAUSED", "Finish or undo the paused action before a correction.")

    def offers(self, seat: ArmySeat) -> Iterator[MatchOffer]:
        units = tuple(dict.fromkeys(unit.id for unit in seat.board.all_units))
        narrowed = {"/player": seat.header.players, "/activePlayer": seat.header.players, "/unitId": units}
        fields = (OfferField(pointer=pointer, required=False, options=each) for pointer, each in narrowed.items())
        yield self.offer(seat, *fields, without=[to_camel(name) for name in _out_of_place(seat)])

    def play(self, action: ArmyAction) -> None:
        request = action.read(CorrectionInput)
        request = request.model_copy(update={"player": request.player or action.player})
        words = _correct(action, action.board.model_copy(deep=True), request)
        self.propose(action, request.as_json(defaults=False), words, request.reason)

    def carry_out(self, action: ArmyAction, details: JsonObject) -> None:
        action.undoable = True
        action.text = f"{action.player} agrees to {_correct(action, action.board, CorrectionInput.read(details))}."


def _out_of_place(seat: ArmySeat) -> set[str]:
    """The fields that have nothing to correct in this game, or not yet."""
    of_a_unit = (*_OF_A_UNIT, *(REMEMBERED if remembers(seat) else ())) if seat.board.has_armies else ()
    in_place = {*_NOT_VALUES, *seat.board.correctable(seat.player), *of_a_unit}
    return CorrectionInput.model_fields.keys() - in_place


def _correct(seat: ArmySeat, board: ArmyBoard[ArmySide], request: CorrectionInput) -> str:
    """Change the board, and say how in words."""
    side = board.side(seat.header.player(request.player or "", "/input/player"))
    values = request.model_dump(by_alias=False, exclude=_NOT_VALUES, exclude_none=True)
    _check(seat, request, set(values))
    words = []
    for name, value in values.items():
        if name in _OF_A_UNIT or name in REMEMBERED:
            unit = side.unit(request.unit_id or "", "/unitId")
            correct_unit(track(replace(seat, board=board), side, unit), name, value)
            whose = f" of {side.name}'s {unit.name}"
        else:
            setattr(board.correctable(side.name)[name], name, value)
            whose = "" if name in ("turn", "active_player", "phase") else f" of {side.name}"
        words.append(f"{name.replace('_', ' ')}{whose} to {_said(value)}")
    return "set " + ", ".join(words)


def _said(value: object) -> str:
    if isinstance(value, tuple):
        return " and ".join(map(str, value)) or "none"
    return str(value).lower() if isinstance(value, bool) else str(value) or "none"


def _check(seat: ArmySeat, request: CorrectionInput, names: set[str]) -> None:
    if not names:
        raise Malformed.at("/input", "NOTHING_TO_CORRECT", "Give at least one value to set.")
    for name in sorted(map(to_camel, names & _out_of_place(seat))):
        raise Malformed.at(f"/input/{name}", "NOTHING_TO_CORRECT", f'This match has no "{name}" to correct just now.')
    if request.active_player:
        seat.header.player(request.active_player, "/input/activePlayer")
    if request.phase in (Phase.ANY, Phase.SET_UP):
        raise Malformed.at("/input/phase", "UNKNOWN_VALUE", "This should be a phase of a turn.")
