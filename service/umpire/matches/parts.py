"""What each operation needs to know of the tracked units in it, and what its outcome does to them."""

from typing import Annotated, ClassVar

from pydantic import Field

from umpire.games.coc.command_dice import OrderKind
from umpire.matches.units import Cast, Tracked
from umpire.wire.documents import JsonObject
from umpire.wire.model import Model, Name


class OwnUnit(Model):
    """The unit of a registered army that acts."""

    unit_id: Name | None = None
    """The id of one of the seat's own units. The match fills in its profile and state, and tracks it."""


class UnitAndTarget(OwnUnit):
    """The units of registered armies that attack and are attacked."""

    target_unit_id: Name | None = None
    """The id of the opponent's unit that is attacked."""


class StruckUnits(Model):
    """The units of a registered army that a stratagem strikes."""

    target_unit_ids: Annotated[tuple[Name, ...], Field(max_length=40)] = ()
    """The unit for each of the first `targets`. It is the opponent's, unless the target's `side` is ACTING."""


class Part:
    """The part that tracked units play in one operation."""

    names: ClassVar[type[Model]] = OwnUnit
    acts: ClassVar[bool] = False
    """True if it is the unit's own doing, of which it has only so much in a phase."""
    moves: ClassVar[bool] = False
    only_when_due: ClassVar[bool] = False
    """True if it can touch the opponent's unit only when an outcome has called for it."""
    on_table: ClassVar[bool | None] = True
    """Where the unit has to be. None is either."""
    fills: ClassVar[dict[str, tuple[str, ...]]] = {}
    """The input fields that the unit fills, each with its parts that only the table can tell."""
    target_fills: ClassVar[dict[str, tuple[str, ...]]] = {}
    replaceable: ClassVar[tuple[str, ...]] = ()
    """Those of the unit's fields that are offered all the same."""

    def suits(self, unit: Tracked) -> bool:
        """Whether the unit is worth offering for it."""
        return True

    def describe(self, unit: Tracked, cast: Cast) -> None:
        """Add the acting unit to the input."""

    def describe_target(self, target: Tracked, cast: Cast) -> None:
        """Add a unit that is attacked to the input."""

    def settle(self, cast: Cast, outcome: JsonObject) -> None:
        """Change the units as the outcome says."""


class Shooting(Part):
    names, acts = UnitAndTarget, True
    fills = {"firer": ("movement", "zone"), "weapons": ()}
    target_fills = {"target": ("coverSave", "cover", "zone", "insideTerrain", "goneToGround", "tactical", "armour")}
    replaceable = ("weapons",)

    def suits(self, unit: Tracked) -> bool:
        return "firer" in unit.profile.ready and bool(unit.profile.weapons(unit.state))

    def describe(self, unit: Tracked, cast: Cast) -> None:
        cast.known["firer"] = unit.shock | unit.pinned | ({"broken": unit.state.broken} if unit.takes_shock else {})
        cast.usual["firer"] = unit.profile.ready.get("firer", {}) | {"teams": unit.profile.teams}
        if unit.state.rate:
            cast.known["firer"]["movement"] = unit.state.rate.value
        if weapons := unit.profile.weapons(unit.state):
            cast.usual["weapons"] = weapons

    def describe_target(self, target: Tracked, cast: Cast) -> None:
        cast.known["target"], cast.usual["target"] = target.as_target()

    def settle(self, cast: Cast, outcome: JsonObject) -> None:
        if cast.target:
            cast.target.suffer(outcome)


class StratagemAttack(Part):
    names = StruckUnits
    target_fills = {"targets": ("0/zone", "0/coverSave", "0/modelsCovered")}

    def describe_target(self, target: Tracked, cast: Cast) -> None:
        known, usual = target.as_target()
        cast.known.setdefault("targets", []).append(known | {"troops": target.profile.troops})
        cast.usual.setdefault("targets", []).append(usual)

    def settle(self, cast: Cast, outcome: JsonObject) -> None:
        for target, harm in zip(cast.targets, outcome["results"], strict=False):
            target.suffer(harm)


class CloseCombat(Part):
    names, acts = UnitAndTarget, True
    fills, target_fills = {"attacker": ("zone",)}, {"defender": ("zone",)}

    def describe(self, unit: Tracked, cast: Cast, role: str = "attacker") -> None:
        cast.known[role] = unit.shock
        cast.usual[role] = unit.profile.combatant(unit.state) | unit.standing()

    def describe_target(self, target: Tracked, cast: Cast) -> None:
        self.describe(target, cast, "defender")

    def settle(self, cast: Cast, outcome: JsonObject) -> None:
        for unit, role, foe in ((cast.unit, "attacker", "defender"), (cast.target, "defender", "attacker")):
            if unit:
                harm = {name: outcome[role + name.title()] for name in ("casualties", "shock", "destroyed")}
                taken = {name: outcome[f"on{role.title()}"][name] for name in ("losses", "damage")}
                unit.suffer(harm | taken | {"hullPointsLost": outcome[f"{role}WoundsLost"]})
                unit.state.broken |= outcome["loserBreaks"] and outcome[f"{foe}Wins"]


class NoRetreat(Part):
    def settle(self, cast: Cast, outcome: JsonObject) -> None:
        if cast.unit:
            cast.unit.suffer(outcome)


class SweepingAdvance(Part):
    names, only_when_due = UnitAndTarget, True
    target_fills = {"loserBroke": ()}

    def describe_target(self, target: Tracked, cast: Cast) -> None:
        cast.known["loserBroke"] = target.state.broken

    def settle(self, cast: Cast, outcome: JsonObject) -> None:
        if cast.target and outcome["destroyed"]:
            cast.target.lose(cast.target.state.models)


class Leadership(Part):
    fills = dict.fromkeys(
        ("leadership", "shock", "movementTypes", "specialRules", "models", "startingModels", "unpinned", "standing"), ()
    )

    replaceable = ("leadership",)

    def suits(self, unit: Tracked) -> bool:
        return unit.profile.leadership is not None

    def describe(self, unit: Tracked, cast: Cast) -> None:
        state, profile = unit.state, unit.profile
        counts = {"models": state.models, "startingModels": max(state.starting_models, state.models)}
        cast.known |= unit.shock | counts | {"unpinned": state.unpinned}
        cast.usual |= unit.moves("movementTypes", "specialRules") | unit.standing()
        if profile.leadership:
            cast.usual["leadership"] = profile.leadership

    def settle(self, cast: Cast, outcome: JsonObject) -> None:
        if cast.unit:
            state = cast.unit.state
            state.pinned |= outcome["pinned"]
            state.broken = outcome["broken"] or (state.broken and not outcome["rallied"])
            state.rallied = state.broken and (outcome["rallied"] or (state.rallied and outcome["fallBack"] is None))
            cast.unit.lose(state.models * outcome["destroyed"])


class Movement(Part):
    acts = moves = True
    fills = dict.fromkeys(("movementTypes", "vehicle", "shock", "pinned", "broken"), ())

    def describe(self, unit: Tracked, cast: Cast) -> None:
        cast.known |= unit.shock | unit.pinned | {"broken": unit.state.broken}
        cast.usual |= unit.moves("movementTypes", "vehicle")

    def settle(self, cast: Cast, outcome: JsonObject) -> None:
        if cast.unit:
            cast.unit.gain_shock(outcome["shockGained"])
            cast.unit.immobilise(outcome["immobilised"])


class AssaultMove(Part):
    acts = moves = True
    fills = dict.fromkeys(("movementTypes", "shock"), ())

    def describe(self, unit: Tracked, cast: Cast) -> None:
        cast.known |= unit.shock
        cast.usual |= unit.moves("movementTypes")


class DangerousTerrain(Part):
    _RESILIENCE = ("save", "invulnerableSave", "wounds", "woundsLost", "feelNoPain")
    _STATE = ("otherModels", "earlierCasualties", "leadership", "shock", "standing")
    fills = dict.fromkeys(("movementTypes", "vehicle", "specialRules", *_RESILIENCE, *_STATE), ())

    def describe(self, unit: Tracked, cast: Cast) -> None:
        state, first = unit.state, unit.profile.foremost(unit.state)
        crossing = cast.sent.get("models")
        crossing = min(crossing, state.models) if isinstance(crossing, int) else state.models
        cast.known |= unit.shock | {"models": crossing, "otherModels": state.models - max(crossing, 0)}
        cast.usual |= unit.profile.moves | unit.standing() | {n: first[n] for n in self._RESILIENCE if n in first}
        cast.usual |= {"leadership": unit.profile.leadership, "earlierCasualties": state.lost_this_phase}

    def settle(self, cast: Cast, outcome: JsonObject) -> None:
        if cast.unit:
            cast.unit.immobilise(outcome["immobilised"])
        if (unit := cast.unit) and outcome["unsavedWounds"]:
            each = cast.usual.get("wounds", 1)
            unit.state.wounds_lost = (unit.state.wounds_lost + outcome["unsavedWounds"]) % each
            unit.lose(outcome["casualties"])


class UnitMove(DangerousTerrain):
    acts = moves = True

    def describe(self, unit: Tracked, cast: Cast) -> None:
        super().describe(unit, cast)
        cast.known["troops"] = unit.profile.troops


class Deployment(Part):
    acts, on_table = True, False

    def settle(self, cast: Cast, outcome: JsonObject) -> None:
        if cast.unit:
            cast.unit.state.deployed = outcome["arrives"]


class Reserves(Deployment):
    fills = dict.fromkeys(("movementTypes", "vehicle", "specialRules"), ())

    def describe(self, unit: Tracked, cast: Cast) -> None:
        cast.usual |= unit.profile.moves


class Landing(Part):
    def settle(self, cast: Cast, outcome: JsonObject) -> None:
        if cast.unit:
            cast.unit.state.deployed = outcome["onTable"]


class Mishap(Part):
    def settle(self, cast: Cast, outcome: JsonObject) -> None:
        if cast.unit:
            cast.unit.lose(cast.unit.state.models * outcome["destroyed"])


class Perils(Part):
    """The psyker is the unit's leader, if it has one."""

    fills = dict.fromkeys(("leadership", "shock", "woundsLeft", "senior"), ())

    def suits(self, unit: Tracked) -> bool:
        return unit.profile.leadership is not None

    def describe(self, unit: Tracked, cast: Cast) -> None:
        profile = unit.profile
        psyker = profile.target(unit.state).get("leader") or profile.foremost(unit.state)
        left = psyker.get("hullPoints") or psyker.get("wounds", 1) - psyker.get("woundsLost", 0)
        cast.known |= unit.shock | {"woundsLeft": left}
        if profile.leadership:
            cast.usual["leadership"] = profile.leadership
        if (senior := OrderKind.SENIOR_LEADER in profile.activates_as) or profile.junior_leader:
            cast.usual["senior"] = senior

    def settle(self, cast: Cast, outcome: JsonObject) -> None:
        if unit := cast.unit:
            state = unit.state
            if "leader" in unit.profile.ready.get("target", {}) and not state.leader_lost:
                state.leader_wounds_lost += outcome["wounds"]
                state.leader_lost = outcome["removed"]
            else:
                state.wounds_lost = 0 if outcome["removed"] else state.wounds_lost + outcome["wounds"]
            unit.lose(int(outcome["removed"]))


class Named(Part):
    """The unit is only named, for the move to read."""

    on_table = None


PARTS: dict[str, Part] = {
    "assault-move": AssaultMove(),
    "cast-power": Part(),
    "close-combat": CloseCombat(),
    "command-die": Named(),
    "dangerous-terrain": DangerousTerrain(),
    "deep-strike-landing": Landing(),
    "deep-strike-mishap": Mishap(),
    "deployment": Deployment(),
    "leadership": Leadership(),
    "movement": Movement(),
    "no-retreat": NoRetreat(),
    "perils": Perils(),
    "reserves": Reserves(),
    "shooting": Shooting(),
    "stratagem-attack": StratagemAttack(),
    "sweeping-advance": SweepingAdvance(),
    "unit-move": UnitMove(),
    "use-stratagem": Named(),
}
