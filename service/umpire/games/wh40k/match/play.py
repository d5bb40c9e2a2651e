"""A move that plays an operation with the units that it names, in its moment or because it is due."""

from collections.abc import Iterable
from typing import Any

from umpire.engine.documents import Due, Side
from umpire.games.wh40k.match import changes
from umpire.games.wh40k.match.offering import OfferedPlay
from umpire.games.wh40k.match.participants import OwnUnit, StruckUnits, UnitAndTarget, Units, required_when_guided
from umpire.games.wh40k.match.state import MEMORY, ArmyAction, remembers
from umpire.games.wh40k.match.tracked_unit import TrackedUnit
from umpire.matches import dues
from umpire.matches.action import AnyAction, Consent, overlaid
from umpire.matches.board import MatchDue
from umpire.matches.seat import AnySeat
from umpire.wire.documents import JsonObject
from umpire.wire.errors import Malformed

_OF_THE_MOMENT = ("stratagems", "opponentStratagems", "moment", "usedThisTurn", "usedThisGame", "noted")
_OF_THE_UNIT = ("leadership", "specialRules", "movementTypes", "states", "unit", "attacker", "defender")


class UnitPlay(OfferedPlay):
    """Fills an operation's input from the match's units, and applies its outcome to them.

    To have units named, set `input` to a model of `participants`. `play` calls the first seven methods in order.
    """

    stale_fields: tuple[str, ...] = _OF_THE_MOMENT
    """The fields of a due roll that the match knows better by the time that the roll is made."""
    reread_fields: tuple[str, ...] = _OF_THE_UNIT
    """Those that are then read from the unit, where the match remembers it."""

    def check_units(self, action: AnyAction, units: Units) -> None:
        """Raise Forbidden unless these units can take part, once each is known to be in the game."""

    def describe(self, unit: TrackedUnit, units: Units) -> None:
        """Add the acting unit to the input."""

    def describe_target(self, target: TrackedUnit, units: Units) -> None:
        """Add a unit that is attacked to the input."""

    def resolve(self, action: AnyAction, units: Units) -> Any:
        return action.resolve(self.operation, self.known(action) | units.known, units.assumed)

    def affect(self, action: AnyAction, units: Units, outcome: Any) -> None:
        """Change the units as the outcome says."""

    def follow_up(self, action: AnyAction, units: Units, outcome: Any) -> None:
        """Call for the rolls that follow."""
        add_dues(action, getattr(outcome, "due", ()), units.unit, units.target)

    def unit_phrase(self, units: Units, outcome: Any) -> str:
        """What a remembered unit did, for the event's text. What changed is added to it."""
        return self.phrase(outcome) + (f" against {units.target.name}" if units.target else "")

    def play(self, action: AnyAction) -> None:
        units = Units.named_by(action, self.input)
        self._check(action, units)
        self._describe(action, units)
        before = [(each.model_copy(), each) for each in units.states] if remembers(action) else []
        altered = self._have_changes_agreed(action, units) if before else ""
        outcome = self.resolve(action, units)
        if units.unit and self.acts:
            # It has acted with the models and the weapons that it had, so those are settled.
            units.unit.state.casualties, units.unit.state.weapons_to_pick = (), 0
        self.affect(action, units, outcome)
        if units.unit and self.acts:
            self.count_action(units.unit)
        for unit in units.everyone:
            unit.pin_if_shocked()
        self.apply(action, outcome)
        self.follow_up(action, units, outcome)
        if before and units.unit and not action.text:
            action.text = f"{action.player}'s {units.unit.name} {self.unit_phrase(units, outcome)}."
        action.text = action.text or f"{action.player} {self.phrase(outcome)}."
        alone = units.unit and not (units.targets or units.allies) and units.unit.state
        for was, state in before:
            action.text += changes.sentence("It" if state is alone else state.name, was, state, action.board.has_shock)
        action.text += altered

    def is_binding(self, seat: AnySeat, input: JsonObject) -> bool:
        """Whether a player could gain by letting this roll lapse when it is due."""
        return False

    def odds_input(self, action: AnyAction) -> JsonObject:
        units = self.units_for_odds(action)
        return action.filled(self.known(action) | units.known, units.assumed)

    def units_for_odds(self, action: AnyAction) -> Units:
        """Either player's unit can be named, wherever it is. The action becomes that player's."""
        action.input = dict(action.input)
        player, id = action.input.pop("player", None), action.input.get("unitId")
        if player is None:
            owners = (side for side in (action.side, action.other) if any(unit.id == id for unit in side.units))
            player = next(owners, action.side).name
        action.player = action.header.player(str(player), "/input/player")
        units = Units.named_by(action, self.input)
        for unit in units.everyone:
            unit.check_in_play("/unitId" if unit is units.unit else "/targetUnitId", None)
        self._describe(action, units)
        return units

    def count_action(self, unit: TrackedUnit) -> None:
        for each in unit.with_characters:
            each.state.done_this_phase += (self.name,)
            each.state.done_this_turn += (self.name,) * remembers(unit.seat)

    def _check(self, action: ArmyAction, units: Units) -> None:
        if isinstance(units.named, UnitAndTarget) and units.named.player not in (None, action.player):
            raise Malformed.at("/input/player", "KNOWN_TO_THE_MATCH", "A seat acts only with its own units.")
        if units.unit:
            self.check_able(action, units.unit, freely=not action.due)
        elif action.guided and self.takes(OwnUnit) and self.on_table is not None and not action.due:
            raise required_when_guided("unitId")
        for target, at in zip(units.targets, units.target_fields, strict=True):
            target.check_in_play(at)
            target.check_unattached(at)
        if units.target and not action.due:
            self._check_attacker(action, units)
        elif action.guided and self.takes(UnitAndTarget) and self.acts and not action.due:
            raise required_when_guided("targetUnitId")
        self.check_units(action, units)

    def _describe(self, action: ArmyAction, units: Units) -> None:
        if units.unit:
            self.describe(units.unit, units)
        for target in units.targets:
            self.describe_target(target, units)
        if action.due:
            given = {name: value for name, value in action.due.input.items() if name not in self.own_fields}
            units.assumed = overlaid(units.assumed, given)

    def _check_attacker(self, action: ArmyAction, units: Units) -> None:
        """An attack on a tracked unit has to count against something, or it could be made until it succeeded."""
        if self.only_when_due:
            rule = self.name if self.name in action.ruleset else MEMORY
            action.forbid(rule, "NOT_DUE", "Nothing has called for this.", "/targetUnitId")
        if self.acts and action.side.units and units.unit is None:
            detail = "This field is required, since the seat has registered an army and names a target."
            raise Malformed.at("/input/unitId", "MISSING_FIELD", detail)

    def _have_changes_agreed(self, action: ArmyAction, units: Units) -> str:
        """The opponent has a say in a test, and in a guided match in anything. Otherwise the log tells them."""
        fields = ", ".join(dict.fromkeys(changes.overridden_fields(action.input, overlaid(units.assumed, units.known))))
        if fields and (action.guided or action.due or not (self.acts or units.targets)):
            question = f"{action.player} has changed {fields}. Does {action.other.name} agree?"
            action.consent = Consent(MEMORY, f"{action.consent.question} {question}" if action.consent else question)
        return fields and f" {action.player} changed {fields}."


def add_dues(
    action: ArmyAction, called_for: Iterable[Due], unit: TrackedUnit | None = None, target: TrackedUnit | None = None
) -> None:
    """Add an outcome's `due`, each with the tracked unit whose roll it is."""
    owed = []
    for due in called_for:
        move = action.moves.get(due.operation)
        own, enemy = (unit, target) if due.side is Side.ACTING else (target, unit)
        # A remembered vehicle calls for its own wreck, with its passengers.
        if not isinstance(move, UnitPlay) or (own and due.operation == "destroyed-transport"):
            continue
        stale = move.stale_fields
        if own:
            stale += ("shock", *(move.reread_fields if remembers(action) else ()))
        input = {name: value for name, value in due.as_json()["input"].items() if name not in stale}
        if own and move.takes(OwnUnit):
            input["unitId"] = own.id
        if own and move.takes(StruckUnits) and "hits" in input:
            input["ownUnitIds"] = [own.id]
        if enemy and move.takes(UnitAndTarget):
            input["targetUnitId"] = enemy.id
        player, binding = action.named(due.side), move.is_binding(action, input) and not due.optional
        owed.append(MatchDue(player=player, operation=move.name, rule=due.rule, input=input, binding=binding))
    dues.add(action.board, *owed)
