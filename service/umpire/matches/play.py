"""A move that plays an operation on the table: in its moment or because it is due, with the units that it names."""

from collections.abc import Iterator

from umpire.engine.documents import Side
from umpire.engine.referee import Referee
from umpire.games.wh40k.leadership import is_pinned
from umpire.matches import dues
from umpire.matches.action import Action, Forbidden, Scene, overlaid
from umpire.matches.board import MatchDue, MatchSide
from umpire.matches.move import Move
from umpire.matches.parts import PARTS, Part, StruckUnits
from umpire.matches.state import MatchOffer, OfferField
from umpire.matches.units import Cast, Tracked
from umpire.wire.documents import JsonObject
from umpire.wire.errors import Malformed
from umpire.wire.model import Model

_NAMING = ("unitId", "targetUnitId", "targetUnitIds")


class Play(Move):
    def check_moment(self, scene: Scene) -> None:
        """Raise Forbidden unless the move can be made now of the player's own accord."""

    def check_unit(self, scene: Scene, unit: Tracked) -> None:
        """Raise Forbidden unless the unit can act of its own accord."""

    def check_times(self, scene: Scene, unit: Tracked, rule: str, most: int) -> None:
        if unit.state.acted.count(self.name) >= most:
            scene.forbid(rule, "ALREADY_ACTED", f"{unit.state.name} has done that in this phase.", "/unitId")

    def enter(self, action: Action) -> None:
        """Move the game on to the moment of a move that was not due."""

    def resolve(self, action: Action, cast: Cast, due: MatchDue | None) -> JsonObject:
        return action.resolve(self.known(action) | cast.known, cast.usual)

    def settle(self, action: Action, cast: Cast, outcome: JsonObject) -> None:
        """Change the board as the outcome says, beyond its units."""

    def own_offers(self, scene: Scene) -> Iterator[MatchOffer]:
        """The ways to make the move of the player's own accord."""
        if tracked := self.tracked_offer(scene):
            yield tracked
        untracked = self.offer(scene, without=_NAMING)
        if scene.side.units and self.name in PARTS:
            untracked = untracked.model_copy(update={"label": f"{self.label}, with no unit named", "expected": False})
        yield untracked

    def models(self, referee: Referee) -> list[type[Model]]:
        return ([PARTS[self.name].names] if self.name in PARTS else []) + super().models(referee)

    def offers(self, scene: Scene) -> Iterator[MatchOffer]:
        for due in dues.owed(scene, self.name):
            yield self._due_offer(scene, due)
        if scene.allows(self.check_moment):
            yield from self.own_offers(scene)

    def play(self, action: Action) -> None:
        due = dues.claim(action)
        if due is None:
            self.check_moment(action)
            self.enter(action)
        cast = self._cast(action, due)
        outcome = self.resolve(action, cast, due)
        part = PARTS.get(self.name)
        if part:
            part.settle(cast, outcome)
            if cast.unit and part.acts:
                cast.unit.state.acted += (self.name,)
        for unit in cast.everyone:
            _pin(action, unit)
        self.settle(action, cast, outcome)
        self.follow_up(action, cast, outcome)

    def follow_up(self, action: Action, cast: Cast, outcome: JsonObject) -> None:
        dues.owe(action, outcome.get("due", ()), cast.unit, cast.target)

    def _cast(self, action: Action, due: MatchDue | None) -> Cast:
        cast, part = Cast(action.input), PARTS.get(self.name)
        owed = dict(due.input) if due else {}
        if part:
            ids = {name: owed.pop(name) for name in ("unitId", "targetUnitId") if name in owed}
            action.input = action.input | ids
            named = action.take(part.names).as_json()
            if named.get("unitId"):
                cast.unit = _fielded(action, action.side, named["unitId"], "/unitId", part.on_table)
                self._check_able(action, part, cast.unit, freely=due is None)
                part.describe(cast.unit, cast)
            for side, id, at in _targets(action, named):
                cast.targets.append(_fielded(action, side, id, at, True))
                part.describe_target(cast.targets[-1], cast)
            if cast.target and due is None:
                self._check_attacker(action, part, cast)
        cast.usual = overlaid(cast.usual, owed)
        return cast

    def _check_able(self, scene: Scene, part: Part, unit: Tracked, *, freely: bool) -> None:
        if part.acts and freely:
            self.check_unit(scene, unit)
        if part.moves and unit.state.immobilised:
            scene.forbid("vehicle-damage", "IMMOBILISED", f"{unit.state.name} is immobilised.", "/unitId")

    def _check_attacker(self, action: Action, part: Part, cast: Cast) -> None:
        """An attack on a tracked unit has to count against something, or it could be made until it succeeded."""
        if part.only_when_due:
            action.forbid(self.name, "NOT_DUE", "No close combat has called for this.", "/targetUnitId")
        if part.acts and action.side.units and cast.unit is None:
            detail = "This field is required, since the seat has registered an army and names a target."
            raise Malformed.at("/input/unitId", "MISSING_FIELD", detail)

    def tracked_offer(self, scene: Scene, due: MatchDue | None = None) -> MatchOffer | None:
        """The offer with registered units in it, if there are any to name."""
        part, given = PARTS.get(self.name), due.input if due else {}
        if part is None or (part.only_when_due and due is None):
            return None
        names = [field.alias or "" for field in part.names.model_fields.values()]
        own = tuple(self._able(scene, part, freely=due is None)) if "unitId" in names else ()
        enemies = tuple(unit.id for unit in scene.other.units if unit.models and unit.deployed)
        if not (own or "unitId" in given or (enemies and part.names is StruckUnits)):
            return None
        fills = part.fills | (part.target_fills if enemies else {})
        needed = part.on_table is not None
        fields = [
            *(
                OfferField(pointer=f"/{name}", required=needed, options=own if name == "unitId" else enemies)
                for name in names
                if name not in given
            ),
            *(OfferField(pointer=f"/{name}/{each}", required=False) for name in fills for each in fills[name]),
            *(OfferField(pointer=f"/{name}", required=False) for name in part.replaceable if name not in given),
        ]
        return self.offer(scene, *fields, without=[*fills, *given])

    def _able(self, scene: Scene, part: Part, *, freely: bool) -> Iterator[str]:
        for unit in scene.side.units:
            try:
                tracked = _fielded(scene, scene.side, unit.id, "", part.on_table)
                self._check_able(scene, part, tracked, freely=freely)
            except Forbidden:
                continue
            if part.suits(tracked):
                yield unit.id

    def _due_offer(self, scene: Scene, due: MatchDue) -> MatchOffer:
        tracked = self.tracked_offer(scene, due)
        offer = tracked or self.offer(scene, without=[*due.input, *_NAMING])
        # If the seat is yet to name its unit, that unit's own values take the place of the attacker's word.
        replaced = PARTS[self.name].fills if tracked and "unitId" not in due.input else {}
        input = {name: value for name, value in due.input.items() if name not in replaced}
        why = scene.ruleset.records[due.rule.partition("/")[2]].name
        return offer.model_copy(update={"label": f"{self.label} ({why})", "expected": True, "input": input})


def _targets(action: Action, named: JsonObject) -> Iterator[tuple[MatchSide, str, str]]:
    if named.get("targetUnitId"):
        yield action.other, named["targetUnitId"], "/targetUnitId"
    sent, seen = action.input.get("targets"), set()
    for index, id in enumerate(named.get("targetUnitIds", ())):
        target = sent[index] if isinstance(sent, list) and index < len(sent) else None
        side = action.side if isinstance(target, dict) and target.get("side") == Side.ACTING else action.other
        if (side.name, id) in seen:
            raise Malformed.at(f"/input/targetUnitIds/{index}", "DUPLICATE_ID", "This unit is named twice.")
        seen.add((side.name, id))
        yield side, id, f"/targetUnitIds/{index}"


def _fielded(scene: Scene, side: MatchSide, id: str, at: str, on_table: bool | None) -> Tracked:
    unit = Tracked.of(scene, side, id, at)
    if not unit.state.models:
        scene.forbid("casualties", "UNIT_DESTROYED", f"Nothing is left of {unit.state.name}.", at)
    if on_table is True and not unit.state.deployed:
        scene.forbid("reserves", "NOT_DEPLOYED", f"{unit.state.name} is not on the table.", at)
    if on_table is False and unit.state.deployed:
        scene.forbid("reserves", "ALREADY_DEPLOYED", f"{unit.state.name} is on the table already.", at)
    return unit


def _pin(action: Action, unit: Tracked) -> None:
    state, leadership = unit.state, unit.profile.leadership
    if leadership and is_pinned(action.scratch_table(), leadership, state.shock, unpinned=state.unpinned):
        state.pinned = True
