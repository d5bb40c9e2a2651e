"""The rolls and the choices that a moment of the game calls for. A player who has none is not asked."""

from umpire.games.mayhem.match.held_stratagems import Stratagems, asks_for, attack_of, drifts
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
        own = Stratagems(seat, side)
        for stratagem in filter(drifts, own.unspent()):
            if not own.objections_to(side.mayhem.held(stratagem.id)):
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
        own = Stratagems(seat, side)
        for stratagem in (each for each in own.unspent() if each.timing is Timing.AFTER_DEPLOYMENT):
            if not attack_of(stratagem):
                _offer(seat, side, "use-stratagem", stratagem)
            elif struck := ids(filter(can_be_shot, own.of_opponent().eligible_units(stratagem))):
                _offer(seat, side, "stratagem-attack", stratagem, targetUnitIds=list(struck[:40]))


def after_arrival(seat: MayhemSeat, unit: TrackedUnit) -> None:
    for stratagem in Stratagems(seat, seat.other).unspent() if can_be_shot(unit) else ():
        if attack_of(stratagem) and asks_for(stratagem, Fact.FROM_RESERVE):
            _offer(seat, seat.other, "stratagem-attack", stratagem, targetUnitIds=[unit.id])


def after_wrecking(seat: MayhemSeat, winner: TrackedUnit, wreck: TrackedUnit) -> None:
    own = Stratagems(seat, side := seat.board.side(winner.side.name))
    for stratagem in own.unspent():
        if asks_for(stratagem, Fact.DESTROYED_VEHICLE) and winner.id in ids(own.eligible_units(stratagem)):
            thrown = {"rearArmour": wreck.as_target({"facing": "REAR"})[1]["armour"], "tank": wreck.is_a(UnitType.TANK)}
            _offer(seat, side, "stratagem-attack", stratagem, thrown=thrown)


def _offer(seat: MayhemSeat, side: Player, operation: str, stratagem: Stratagem, **more: object) -> None:
    dues.call_for(seat, side.name, operation, stratagem.id, {"stratagem": stratagem.id, **more}, binding=False)
