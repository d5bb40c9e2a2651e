"""From engagement range to the close combat: the defender tests or fires first."""

from collections.abc import Iterator
from functools import partial
from typing import Annotated, Any

from umpire.games.coc.match import teams
from umpire.games.coc.match.play import InPhase
from umpire.games.coc.match.state import CocAction, CocCharge, CocSeat
from umpire.games.inputs import needs
from umpire.games.wh40k.combat.operation import CloseCombatOutcome, close_combat
from umpire.games.wh40k.leadership import LeadershipTest
from umpire.games.wh40k.match import fighting
from umpire.games.wh40k.match.lookup import grouped, ids, unit_by_id, unit_in_play
from umpire.games.wh40k.match.offering import UnitOffer, options_of
from umpire.games.wh40k.match.participants import OwnUnit, Units
from umpire.games.wh40k.match.state import MEMORY, remembers
from umpire.games.wh40k.match.tracked_unit import TrackedUnit
from umpire.games.wh40k.shooting.inputs import Overwatch
from umpire.games.wh40k.unit_types import UnitType
from umpire.matches import dues
from umpire.matches.board import MatchDue
from umpire.matches.state import MatchOffer, OfferField
from umpire.wire.documents import JsonObject
from umpire.wire.errors import Malformed
from umpire.wire.model import Name

FIRED_AT_A_CHARGE = "charge-overwatch"
_ENGAGEMENT = "engagement-range"


class EngagingUnit(OwnUnit):
    """The unit of a registered army that may come into engagement range."""

    target_unit_id: Annotated[Name | None, needs(MEMORY)] = None
    """The id of the opponent's unit that it means to engage, which is `enemyDistance` away."""


def can_engage(unit: TrackedUnit) -> bool:
    state = unit.state
    return not (close_combat.name in state.done_this_phase or state.embarked_in) and fighting.can_attack(unit)


def target_of(action: CocAction, units: Units) -> TrackedUnit | None:
    """The enemy that a move means to engage, if it can."""
    id = units.named_as(EngagingUnit).target_unit_id
    measured = action.input.get("enemyDistance") is not None
    if (id and not measured) or (measured and action.guided and not id):
        missing = "enemyDistance" if id else "targetUnitId"
        raise Malformed.at(f"/input/{missing}", "MISSING_FIELD", "To engage, give both the enemy and its distance.")
    if not (id and units.unit):
        return None
    target = unit_in_play(action, action.other, id, "/targetUnitId")
    target.check_unattached("/targetUnitId")
    if not (can_engage(units.unit) and fighting.can_be_attacked(target)):
        reason = f"cannot attack {target.name} in this phase."
        units.unit.forbid("close-combat", "CANNOT_FIGHT", reason, "/targetUnitId")
    return target


def declare(action: CocAction, unit: TrackedUnit, target: TrackedUnit | None) -> str:
    """Call for what the defender does first, and give the words for the event's text."""
    id, defender = unit.id, {"unitId": target.id} if target else {}
    action.board.coc.charge = CocCharge(player=action.player, unit_id=id, target_unit_id=defender.get("unitId"))
    if target and target.state.broken:
        test = defender | {"test": LeadershipTest.BROKEN_CHARGED.value}
        dues.call_for(action, action.other.name, "leadership", "broken-charged", test, binding=True)
    elif target is None or _fires_at_charges(action, target):
        fire = defender | {"targetUnitId": id, "overwatch": Overwatch.CHARGED.value}
        dues.call_for(action, action.other.name, "shooting", FIRED_AT_A_CHARGE, fire, binding=False)
    if not action.guided:
        _call_for_combat(action, action.board.coc.charge)
    return f", and engages {target.name if target else 'the enemy'}"


def _fires_at_charges(seat: CocSeat, unit: TrackedUnit) -> bool:
    may = not unit.has_armour or unit.is_a(UnitType.WALKER)
    shooting = seat.moves["shooting"]
    assert isinstance(shooting, InPhase)
    return may and FIRED_AT_A_CHARGE not in unit.state.done_this_phase and shooting.worth_offering(unit)


def go_on(seat: CocSeat) -> None:
    """In a guided match the combat falls due once the defender has had their say."""
    board, charge = seat.board, seat.board.coc.charge
    if charge is None or any(due.operation == close_combat.name for due in board.due):
        return
    if seat.guided and not board.due and not board.side(charge.player).unit(charge.unit_id).broken:
        _call_for_combat(seat, charge)
    if not (seat.guided and board.due):
        board.coc.charge = None


def _call_for_combat(seat: CocSeat, charge: CocCharge) -> None:
    input = {"unitId": charge.unit_id} | ({"targetUnitId": charge.target_unit_id} if charge.target_unit_id else {})
    dues.call_for(seat, charge.player, close_combat.name, _ENGAGEMENT, input, binding=seat.guided)


class CloseCombat(InPhase, fighting.CloseCombat):
    """Outside a guided match, a unit that has an order can also attack with no move that engaged."""

    optional_fields = ("/throughCover",)
    in_steps = ()

    def check_unit(self, seat: CocSeat, unit: TrackedUnit) -> None:
        super().check_unit(seat, unit)
        if remembers(seat) and unit.state.broken:
            unit.forbid("orders-when-broken", "BROKEN", "is broken.")

    def check_units(self, action: CocAction, units: Units) -> None:
        target, charge = units.target, action.board.coc.charge
        if not (target and target.state.broken and remembers(action)) or (action.due and charge is None):
            return
        untested = any(due.binding and due.input.get("unitId") == target.id for due in action.board.due)
        if untested or charge is None or charge.target_unit_id != target.id:
            reason = "is broken, and first tests against a move that engages it."
            target.forbid("broken-charged", "ROLL_DUE", reason, "/targetUnitId")

    def expected(self, seat: CocSeat) -> bool:
        return super().expected(seat) and not (remembers(seat) and seat.side.units)

    def unit_offers(self, seat: CocSeat, units: list[TrackedUnit]) -> Iterator[UnitOffer]:
        enemies = ids(fighting.attackable(seat))
        for options, alike in grouped(units, partial(options_of, in_combat=True)).items() if enemies else ():
            target = self.choice("/targetUnitId", enemies)
            yield UnitOffer(alike, (target, self.field("/charged"), *self.unit_options("/attacker", options)))

    def due_offers(self, seat: CocSeat, due: MatchDue) -> Iterator[MatchOffer]:
        fields: tuple[OfferField, ...] = ()
        if remembers(seat) and "unitId" in due.input:
            if "targetUnitId" not in due.input and (enemies := ids(fighting.attackable(seat))):
                fields = (self.choice("/targetUnitId", enemies),)
            elif "targetUnitId" not in due.input and "defender" not in due.input:
                if seat.guided:
                    return
                fields = (self.field("/defender", required=True),)
            unit = unit_by_id(seat, seat.side, due.input["unitId"])
            fields += self.unit_options("/attacker", options_of(unit, in_combat=True))
        yield self.due_offer(seat, due, *fields)

    def is_binding(self, seat: CocSeat, input: JsonObject) -> bool:
        return remembers(seat) and "unitId" in input and "targetUnitId" in input

    def resolve(self, action: CocAction, units: Units) -> Any:
        if units.remembered:
            units.assumed["turn"] = action.board.turn or None
            if action.due and "round" not in action.due.input:
                units.assumed["charged"] = True
        return super().resolve(action, units)

    def affect(self, action: CocAction, units: Units, outcome: CloseCombatOutcome) -> None:
        super().affect(action, units, outcome)
        if remembers(action):
            action.board.coc.charge = None
            action.board.due = tuple(due for due in action.board.due if due.input.get("overwatch") is None)
            for unit in units.everyone:
                teams.remove_markers(unit.state)

    def unit_phrase(self, units: Units, outcome: CloseCombatOutcome) -> str:
        who = "the loser falls" if outcome.attacker_wins or outcome.defender_wins else "both fall"
        return super().unit_phrase(units, outcome) + (f': {who} back {outcome.fall_back}"' if outcome.fall_back else "")
