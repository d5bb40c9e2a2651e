"""The units of registered armies, as an action sees and changes them."""

from dataclasses import dataclass, field

from umpire.games.inputs import MAX_SHOCK
from umpire.matches.action import Scene
from umpire.matches.board import MatchSide, MatchUnit
from umpire.matches.corrections import unit_named
from umpire.matches.profiles import UnitProfile
from umpire.wire.documents import JsonObject


@dataclass(frozen=True)
class Tracked:
    owner: str
    state: MatchUnit
    profile: UnitProfile
    takes_shock: bool

    @classmethod
    def of(cls, scene: Scene, side: MatchSide, id: str, at: str) -> "Tracked":
        state = unit_named(side, id, "/input" + at)
        profile = UnitProfile.model_validate_json(scene.fold.profiles[side.name][id])
        return cls(side.name, state, profile, side.coc is not None)

    @property
    def shock(self) -> JsonObject:
        return {"shock": self.state.shock} if self.takes_shock else {}

    @property
    def pinned(self) -> JsonObject:
        return {"pinned": self.state.pinned} if self.takes_shock else {}

    def moves(self, *names: str) -> JsonObject:
        return {name: value for name, value in self.profile.moves.items() if name in names}

    def as_target(self) -> tuple[JsonObject, JsonObject]:
        """What is known of it under attack, and what a seat may put otherwise."""
        usual = self.profile.target(self.state) | self.standing()
        known = {"models": usual["models"]} if "models" in usual else {}
        if self.state.pinned and not self.takes_shock:
            known["goneToGround"] = True
        return known | self.shock | self.pinned, usual | {"earlierCasualties": self.state.lost_this_phase}

    def standing(self) -> JsonObject:
        return {"standing": self.profile.standing.value} if self.profile.standing else {}

    def lose(self, models: int) -> None:
        models = min(models, self.state.models)
        self.state.models -= models
        self.state.lost_this_phase += models

    def immobilise(self, happened: bool) -> None:
        """The rest of a squadron drives on, so only a lone vehicle is held."""
        self.state.immobilised |= happened and self.state.models == 1

    def gain_shock(self, shock: int) -> None:
        self.state.shock = min(self.state.shock + shock, MAX_SHOCK)
        if shock:
            self.state.unpinned = False

    def suffer(self, harm: JsonObject) -> None:
        """Take the outcome of an attack."""
        state = self.state
        was = self.profile.target(state)
        if "armour" not in was:
            apart = "leader" in was and "leaderWounds" in harm and len(harm["losses"]) > 1
            groups = harm["losses"][:-1] if apart else harm["losses"]
            state.wounds_lost = max((group["woundsLost"] for group in groups), default=0)
            self.lose(harm["casualties"])
        elif harm["destroyed"]:
            self.lose(1)
            state.wounds_lost = 0
        else:
            state.wounds_lost += harm.get("hullPointsLost", 0)
            self.immobilise("IMMOBILISED" in harm.get("damage", ()))
        state.pinned |= harm.get("pinned", False) and self.takes_shock
        state.leader_wounds_lost += harm.get("leaderWounds", 0)
        state.leader_lost |= harm.get("leaderKilled", False)
        self.gain_shock(harm["shock"])


@dataclass
class Cast:
    """The tracked units of one action, and what they add to its input."""

    sent: JsonObject
    unit: Tracked | None = None
    targets: list[Tracked] = field(default_factory=list)
    known: JsonObject = field(default_factory=dict)
    """What the seat cannot contradict."""
    usual: JsonObject = field(default_factory=dict)
    """What holds unless the seat says otherwise."""

    @property
    def target(self) -> Tracked | None:
        return self.targets[0] if self.targets else None

    @property
    def everyone(self) -> list[Tracked]:
        return [self.unit, *self.targets] if self.unit else self.targets
