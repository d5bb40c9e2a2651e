"""A move that plays an operation with the units that it names, in its moment or because it is due."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import replace
from typing import Any, ClassVar, NamedTuple, TypeVar

from pydantic.fields import FieldInfo

from umpire.engine.documents import Due, Side
from umpire.games.wh40k.match import changes
from umpire.games.wh40k.match.conditions import ConditionCode
from umpire.games.wh40k.match.involved import (
    NAMING,
    OwnUnit,
    StruckUnits,
    UnitAndTarget,
    Units,
    check_apart,
    check_fielded,
    exposed,
)
from umpire.games.wh40k.match.modelled import track, tracked
from umpire.games.wh40k.match.state import MEMORY, ArmyAction, ArmySeat, ArmySide, remembers
from umpire.games.wh40k.match.units import TrackedUnit
from umpire.matches import dues
from umpire.matches.action import AnyAction, Consent, overlaid
from umpire.matches.board import MatchDue
from umpire.matches.move import Play
from umpire.matches.seat import AnySeat, Forbidden
from umpire.matches.state import MatchOffer, OfferField
from umpire.rulebook.vocabulary import Fact
from umpire.wire.documents import JsonObject
from umpire.wire.errors import Malformed
from umpire.wire.model import Model

Key = TypeVar("Key", bound=Hashable)


class Way(NamedTuple):
    """One offer: any of these units can make the move with any of these fields' options."""

    units: list[TrackedUnit]
    fields: tuple[OfferField, ...] = ()
    label: str | None = None


def grouped(units: Iterable[TrackedUnit], key: Callable[[TrackedUnit], Key]) -> dict[Key, list[TrackedUnit]]:
    groups: dict[Key, list[TrackedUnit]] = {}
    for unit in units:
        groups.setdefault(key(unit), []).append(unit)
    return groups


def ids(units: Iterable[TrackedUnit]) -> tuple[str, ...]:
    return tuple(unit.state.id for unit in units)


def options_of(unit: TrackedUnit, *, in_combat: bool = False) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The rules whose option it can take in an attack of its own, and the foes or terrain that any are limited to."""
    key = ("options", in_combat)
    if key not in unit.answers:
        asking = (each for each in unit.rules.offers if any(one.fact is Fact.CHOSEN for one in each.effect.conditions))
        chosen = {each.record.id for each in asking if in_combat} - {"jink", "force"}
        limits = {held.limit for ways in unit.rules.by_id.values() for held in ways if held.limit}
        unit.answers[key] = tuple(sorted(chosen)), tuple(sorted(limits))
    options: tuple[tuple[str, ...], tuple[str, ...]] = unit.answers[key]
    return options


class UnitPlay(Play):
    """Fills an operation's input from the match's units, and applies its outcome to them.

    To have units named, set `input` to one of the models in `involved`. Then `describe` adds them to the operation's
    input, `affect` changes them, and `asks` lists what the players read off the table.
    """

    acts = False
    """True if it is the unit's own doing, of which it has only so much in a phase."""
    moves = False
    """True if the unit moves, so that one which is immobilised, or a lone stunned vehicle, cannot make it."""
    only_when_due = False
    """True if it can touch the opponent's unit only when an outcome has called for it."""
    on_table: bool | None = True
    """Where the unit has to be. None is either."""
    from_transports = False
    """True if a passenger can make it."""
    asks: tuple[str, ...] | None = None
    """Pointers to the optional fields that an offer shows, if the match `remembers` its units.

    With (), it shows none. With None, it shows every field that the units do not fill.
    """
    fills: ClassVar[dict[str, tuple[str, ...]]] = {}
    """The input fields that the unit fills, each with its parts that only the table can tell."""
    target_fills: ClassVar[dict[str, tuple[str, ...]]] = {}
    replaceable: tuple[str, ...] = ()
    """Those of the unit's fields that are offered all the same."""
    stale: tuple[str, ...] = ("stratagems", "opponentStratagems", "moment", "usedThisTurn", "usedThisGame", "noted")
    """The fields of a due roll that the match knows better by the time that the roll is made."""
    afresh: tuple[str, ...] = ("leadership", "specialRules", "movementTypes", "states", "unit", "attacker", "defender")
    """Those that are then read from the unit, where the match remembers it."""

    def check_unit(self, seat: AnySeat, unit: TrackedUnit) -> None:
        """Raise Forbidden unless the unit can act of its own accord."""

    def check_units(self, action: AnyAction, units: Units) -> None:
        """Raise Forbidden unless these units can take part, once each is known to be in the game."""

    def suits(self, unit: TrackedUnit) -> bool:
        """Whether the unit is worth offering for it."""
        return True

    def ways(self, seat: AnySeat, units: list[TrackedUnit]) -> Iterator[Way]:
        """The offers for the remembered units that can make the move."""
        yield Way(units)

    def describe(self, unit: TrackedUnit, units: Units) -> None:
        """Add the acting unit to the input."""

    def describe_target(self, target: TrackedUnit, units: Units) -> None:
        """Add a unit that is attacked to the input."""

    def affect(self, action: AnyAction, units: Units, outcome: Any) -> None:
        """Change the units as the outcome says."""

    def unit_deed(self, units: Units, outcome: Any) -> str:
        """What a remembered unit did, for the event's text. What changed is added to it."""
        return self.deed(outcome) + (f" against {units.target.state.name}" if units.target else "")

    def binds(self, seat: AnySeat, input: JsonObject) -> bool:
        """Whether a player could gain by letting this roll lapse when it is due."""
        return False

    # Playing

    def play(self, action: AnyAction) -> None:
        units = self._named(action)
        self._check(action, units)
        self._describe(units, action.due)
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
            action.text = f"{action.player}'s {units.unit.state.name} {self.unit_deed(units, outcome)}."
        action.text = action.text or f"{action.player} {self.deed(outcome)}."
        alone = units.unit and not (units.targets or units.allies) and units.unit.state
        for was, state in before:
            action.text += changes.told("It" if state is alone else state.name, was, state, action.board.has_shock)
        action.text += altered

    def odds_input(self, action: AnyAction) -> JsonObject:
        """Either player's unit can be named, wherever it is."""
        sent = dict(action.input)
        player, id = sent.pop("player", None), sent.get("unitId")
        if player is None:
            owners = (side for side in (action.side, action.other) if any(unit.id == id for unit in side.units))
            player = next(owners, action.side).name
        action = replace(action, player=action.header.player(str(player), "/input/player"), input=sent)
        units = self._named(action)
        for unit in units.everyone:
            check_fielded(action, unit.state, "/unitId" if unit is units.unit else "/targetUnitId", None)
        self._describe(units, None)
        return action.filled(self.known_for_odds(action) | units.known, units.assumed)

    def known_for_odds(self, action: AnyAction) -> JsonObject:
        return self.known(action)

    def resolve(self, action: AnyAction, units: Units) -> Any:
        return action.resolve(self.operation, self.known(action) | units.known, units.assumed)

    def count_action(self, unit: TrackedUnit) -> None:
        for each in unit.party:
            each.state.acted += (self.name,)
            each.state.done += (self.name,) * remembers(unit.seat)

    def follow_up(self, action: AnyAction, units: Units, outcome: Any) -> None:
        owe(action, getattr(outcome, "due", ()), units.unit, units.target)

    def takes(self, model: type[Model]) -> bool:
        return issubclass(self.input or Model, model)

    def check_times(self, seat: AnySeat, unit: TrackedUnit, rule: str, most: int) -> None:
        if unit.state.acted.count(self.name) >= most:
            seat.forbid(rule, "ALREADY_ACTED", f"{unit.state.name} has done that in this phase.", "/unitId")

    def _named(self, action: ArmyAction) -> Units:
        units, due = Units(action.input), action.due
        if self.input:
            action.input = action.input | {name: due.input[name] for name in NAMING if due and name in due.input}
            units.named = named = action.take(self.input)
            if isinstance(named, OwnUnit) and named.unit_id:
                units.unit = track(action, action.side, action.side.unit(named.unit_id, "/unitId"))
            units.targets = [track(action, side, side.unit(id, at)) for side, id, at in _targets(action, named)]
            if isinstance(named, StruckUnits) and not units.targets and "targets" not in action.input:
                units.known |= {"targets": []} if "targetUnitIds" in units.sent else {}
        return units

    def _check(self, action: ArmyAction, units: Units) -> None:
        if isinstance(units.named, UnitAndTarget) and units.named.player not in (None, action.player):
            raise Malformed.at("/input/player", "KNOWN_TO_THE_MATCH", "A seat acts only with its own units.")
        if units.unit:
            self.check_able(action, units.unit, freely=not action.due)
        elif action.guided and self.takes(OwnUnit) and self.on_table is not None and not action.due:
            raise Malformed.at("/input/unitId", "MISSING_FIELD", "This field is required in a guided match.")
        for target, (side, _, at) in zip(units.targets, _targets(action, units.named), strict=True):
            check_fielded(action, target.state, at, True)
            check_apart(action, side, target.state, at)
        if units.target and not action.due:
            self._check_attacker(action, units)
        elif action.guided and self.takes(UnitAndTarget) and self.acts and not action.due:
            raise Malformed.at("/input/targetUnitId", "MISSING_FIELD", "This field is required in a guided match.")
        self.check_units(action, units)

    def _describe(self, units: Units, due: MatchDue | None) -> None:
        if units.unit:
            self.describe(units.unit, units)
        for target in list(units.targets):
            self.describe_target(target, units)
        own = {each.alias for each in self.input.model_fields.values()} if self.input else ()
        units.assumed = overlaid(
            units.assumed, {n: each for n, each in due.input.items() if n not in own} if due else {}
        )

    def check_able(self, seat: ArmySeat, unit: TrackedUnit, *, freely: bool) -> None:
        state = unit.state
        check_fielded(seat, state, "/unitId", self.on_table)
        if self.acts and freely:
            check_apart(seat, unit.side, state, "/unitId", may_be_embarked=self.from_transports)
            self.check_unit(seat, unit)
            for due in seat.board.due if remembers(seat) else ():
                if due.binding and (due.player, due.input.get("unitId")) == (seat.player, state.id):
                    message = f"{state.name} has yet to resolve {due.operation}."
                    seat.forbid(due.rule.partition("/")[2], "ROLL_DUE", message, "/unitId")
        if self.moves and state.immobilised:
            seat.forbid("vehicle-damage", "IMMOBILISED", f"{state.name} is immobilised.", "/unitId")
        if self.moves and state.models == 1 and state.has(ConditionCode.STUNNED):
            seat.forbid("vehicle-damage", "STUNNED", f"{state.name} is stunned, and cannot move.", "/unitId")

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
        fields = ", ".join(dict.fromkeys(changes.altered(action.input, overlaid(units.assumed, units.known))))
        if fields and (action.guided or action.due or not (self.acts or units.targets)):
            question = f"{action.player} has changed {fields}. Does {action.other.name} agree?"
            action.consent = Consent(MEMORY, f"{action.consent.question} {question}" if action.consent else question)
        return fields and f" {action.player} changed {fields}."

    # Offering

    def offers(self, seat: AnySeat) -> Iterator[MatchOffer]:
        if self.asks is not None and remembers(seat):
            able = [] if self.only_when_due or not self.takes(OwnUnit) else self.able(seat, freely=True)
            ways = (way for way in self.ways(seat, able) if way.units) if able else ()
            yield from (self.offer_of(seat, way) for way in ways)
        elif offer := self.tracked_offer(seat):
            yield offer
        if not (seat.guided and self.input):
            enemies = (
                () if seat.side.units or not (self.acts and self.takes(UnitAndTarget)) else exposed(seat, seat.other)
            )
            target = self.field("/targetUnitId", options=ids(enemies))
            untracked = self.offer(seat, target, without=[each.alias or "" for each in self._own_fields()])
            if seat.side.units and self.input:
                update = {"label": f"{self.label}, with no unit named", "expected": False}
                untracked = untracked.model_copy(update=update)
            yield untracked

    def _own_fields(self) -> Iterable[FieldInfo]:
        return self.input.model_fields.values() if self.input else ()

    def offer_of(self, seat: AnySeat, way: Way, input: JsonObject | None = None) -> MatchOffer:
        """An offer with remembered units, which has only what the table shows."""
        named = [self.field("/unitId", required=True, options=ids(way.units))] if way.units else []
        fields = {each.pointer: each for each in (*named, *way.fields)}
        input = dict(input or {})
        for each in self.asked(seat):
            if each.pointer not in fields and each.pointer[1:] not in input and each.options != ():
                fields[each.pointer] = each
        for pointer in (each.pointer for each in way.fields if each.required and each.pointer.count("/") == 2):
            input.setdefault(pointer.split("/")[1], {})
        label, expected = way.label or self.label, self.expected(seat)
        return MatchOffer(operation=self.name, label=label, expected=expected, input=input, fields=(*fields.values(),))

    def unit_options(self, role: str, options: tuple[tuple[str, ...], ...]) -> tuple[OfferField, ...]:
        named = zip(("chosen", "limitsMet"), options, strict=True)
        return tuple(self.field(f"{role}/{name}", options=each) for name, each in named if each)

    def asked(self, seat: AnySeat) -> list[OfferField]:
        return [self.field(pointer) for pointer in self.asks or ()]

    def tracked_offer(self, seat: ArmySeat, due: MatchDue | None = None) -> MatchOffer | None:
        """The offer with registered units in it, if there are any to name."""
        if self.input is None or (self.only_when_due and due is None):
            return None
        given = due.input if due else {}
        own = ids(self.able(seat, freely=due is None)) if self.takes(OwnUnit) else ()
        enemies = ids(exposed(seat, seat.other))
        if not (own or "unitId" in given or (enemies and self.takes(StruckUnits))):
            return None
        fills = self.fills | (self.target_fills if enemies else {})
        names = [each.alias or "" for each in self._own_fields() if each.alias not in given]
        options = {"unitId": own, "targetUnitId": enemies, "targetUnitIds": enemies}
        fields = [
            *(
                self.field(f"/{n}", required=self.on_table is not None, options=options[n])
                for n in names
                if n in options
            ),
            *(self.field(f"/{name}/{each}") for name in fills for each in fills[name]),
            *(self.field(f"/{name}") for name in self.replaceable if name not in given),
        ]
        return self.offer(seat, *fields, without=[*fills, *given, *names])

    def able(self, seat: ArmySeat, *, freely: bool) -> list[TrackedUnit]:
        able = []
        for unit in tracked(seat, seat.side):
            try:
                self.check_able(seat, unit, freely=freely)
            except Forbidden:
                continue
            if self.suits(unit):
                able.append(unit)
        return able

    def due_offers(self, seat: AnySeat, due: MatchDue) -> Iterator[MatchOffer]:
        why = seat.ruleset.records[due.rule.partition("/")[2]].name
        if self.asks is not None and remembers(seat) and "unitId" in due.input:
            offer, input = self.offer_of(seat, Way([]), due.input), due.input
            why = f"{seat.side.unit(due.input['unitId']).name}: {why}"
        else:
            tracked = self.tracked_offer(seat, due)
            offer = tracked or self.offer(seat, without=[*due.input, *NAMING])
            # If the seat is yet to name its unit, that unit's own values take the place of the attacker's word.
            replaced = self.fills if tracked and "unitId" not in due.input else {}
            input = {name: value for name, value in due.input.items() if name not in replaced}
        yield offer.model_copy(update={"label": f"{self.label} ({why})", "expected": True, "input": input})


def owe(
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
        stale = (*move.stale, "shock", *(move.afresh if remembers(action) else ())) if own else move.stale
        input = {name: value for name, value in due.as_json()["input"].items() if name not in stale}
        if own and move.takes(OwnUnit):
            input["unitId"] = own.state.id
        if own and move.takes(StruckUnits) and "hits" in input:
            input["ownUnitIds"] = [own.state.id]
        if enemy and move.takes(UnitAndTarget):
            input["targetUnitId"] = enemy.state.id
        player, binding = action.named(due.side), move.binds(action, input) and not due.optional
        owed.append(MatchDue(player=player, operation=move.name, rule=due.rule, input=input, binding=binding))
    dues.add(action.board, *owed)


def _targets(action: ArmyAction, named: Model | None) -> Iterator[tuple[ArmySide, str, str]]:
    if isinstance(named, UnitAndTarget) and named.target_unit_id:
        yield action.other, named.target_unit_id, "/targetUnitId"
    if not isinstance(named, StruckUnits):
        return
    sent, struck = action.input.get("targets"), []
    for index, id in enumerate(named.target_unit_ids):
        target = sent[index] if isinstance(sent, list) and index < len(sent) else None
        side = action.side if isinstance(target, dict) and target.get("side") == Side.ACTING else action.other
        struck.append((side, id, f"/targetUnitIds/{index}"))
    struck += ((action.side, id, f"/ownUnitIds/{index}") for index, id in enumerate(named.own_unit_ids))
    for index, (side, id, at) in enumerate(struck):
        if any(side is earlier and id == same for earlier, same, _ in struck[:index]):
            raise Malformed.at(f"/input{at}", "DUPLICATE_ID", "This unit is named twice.")
        yield side, id, at
