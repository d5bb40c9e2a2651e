"""The rolls and the choices that a moment of the game calls for. A player who has none is not asked."""

from umpire.games.mayhem.match import held_stratagems
from umpire.games.mayhem.match.state import MayhemSeat, Player
from umpire.games.mayhem.reserves import reserves
from umpire.games.wh40k.leadership import LeadershipTest
from umpire.games.wh40k.match.firing import can_be_shot
from umpire.games.wh40k.match.lookup import ids
from umpire.games.wh40k.match.tracked_unit import TrackedUnit
from umpire.games.wh40k.unit_types import UnitType
from umpire.matches import dues
from umpire.rulebook.stratagems import Phase, Stratagem, Timing
from umpire.rulebook.vocabulary import Fact


def open_phase(seat: MayhemSeat) -> None:
    board, game = seat.board, seat.board.mayhem
    game.phase_opened = True
    if game.phase is Phase.MOVEMENT and board.active_player:
        _call_on_units(seat, board.side(board.active_player))
    for side in board.sides:
        for stratagem in held_stratagems.in_hand(seat, side):
            if held_stratagems.drifts(stratagem) and not held_stratagems.objections_to(
                seat, side, side.mayhem.held(stratagem.id)
            ):
                _offer(seat, side, "move-marker", stratagem)


def _call_on_units(seat: MayhemSeat, side: Player) -> None:
    certain = seat.ask(reserves, {"turn": seat.board.turn})
    comes_on = certain is None or certain.arrives
    for unit in (each for each in side.units if each.models and not each.attached_to):
        if not unit.deployed and comes_on:
            dues.call_for(seat, side.name, reserves.name, "reserves", {"unitId": unit.id}, binding=True)
        elif unit.deployed and unit.broken:
            # Only the table shows whether an enemy is too near for it to try, so the test can be passed on.
            test = {"unitId": unit.id, "test": LeadershipTest.RALLY.value}
            dues.call_for(seat, side.name, "leadership", "regroup", test, binding=False)


def after_deployment(seat: MayhemSeat) -> None:
    for side in seat.board.sides:
        for stratagem in (
            each for each in held_stratagems.in_hand(seat, side) if each.timing is Timing.AFTER_DEPLOYMENT
        ):
            if not held_stratagems.attack_of(stratagem):
                _offer(seat, side, "use-stratagem", stratagem)
            else:
                struck = ids(
                    filter(can_be_shot, held_stratagems.eligible_units(seat, seat.board.opponent(side.name), stratagem))
                )
                if struck:
                    _offer(seat, side, "stratagem-attack", stratagem, targetUnitIds=list(struck[:40]))


def after_arrival(seat: MayhemSeat, unit: TrackedUnit) -> None:
    for stratagem in held_stratagems.in_hand(seat, seat.other) if can_be_shot(unit) else ():
        if held_stratagems.attack_of(stratagem) and held_stratagems.asks_for(stratagem, Fact.FROM_RESERVE):
            _offer(seat, seat.other, "stratagem-attack", stratagem, targetUnitIds=[unit.id])


def after_wrecking(seat: MayhemSeat, winner: TrackedUnit, wreck: TrackedUnit) -> None:
    side = seat.board.side(winner.side.name)
    for stratagem in (
        each for each in held_stratagems.in_hand(seat, side) if held_stratagems.asks_for(each, Fact.DESTROYED_VEHICLE)
    ):
        if winner.id in ids(held_stratagems.eligible_units(seat, side, stratagem)):
            thrown = {"rearArmour": wreck.as_target({"facing": "REAR"})[1]["armour"], "tank": wreck.is_a(UnitType.TANK)}
            _offer(seat, side, "stratagem-attack", stratagem, thrown=thrown)


def _offer(seat: MayhemSeat, side: Player, operation: str, stratagem: Stratagem, **more: object) -> None:
    dues.call_for(seat, side.name, operation, stratagem.id, {"stratagem": stratagem.id, **more}, binding=False)
