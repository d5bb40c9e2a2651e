"""What an attack is aimed at, as a request describes it."""

from enum import auto
from typing import Annotated, Self

from pydantic import Field, model_validator

from umpire.games.inputs import (
    OMIT_UNSET,
    Characteristic,
    ModelCount,
    OwnRules,
    Save,
    Shock,
    Stratagems,
    WithRules,
    needs,
)
from umpire.games.wh40k.leadership_roll import Leadership
from umpire.games.wh40k.rank import Rank, Standing
from umpire.rulebook.ruleset import GENERAL_RULE
from umpire.wire.model import Code, Inches, Model, Name, invalid

Toughness = Annotated[int, Field(ge=1, le=10)]
Wounds = Annotated[int, Field(ge=1, le=100)]
WoundsLost = Annotated[int, Field(ge=0, le=99)]
Armour = Annotated[int, Field(ge=1, le=20)]
Ap = Annotated[int, Field(ge=1, le=6)]
Losses = Annotated[int, Field(ge=0, le=1000)]


class Cover(Code):
    """The kinds of cover in Chain of Command."""

    LIGHT = auto()
    HARD = auto()
    BUNKER = auto()


class Facing(Code):
    """A side of a vehicle."""

    FRONT = auto()
    SIDE = auto()
    REAR = auto()


class Resilience(Model):
    """What keeps a model alive, apart from its Toughness."""

    wounds: Wounds = 1
    """Each model's Wounds."""
    wounds_lost: WoundsLost = 0
    """The wounds that one of the models has lost already."""
    save: Save | None = None
    """The armour save."""
    invulnerable_save: Save | None = None
    """The invulnerable save."""
    feel_no_pain: Save | None = None
    """The roll needed for Feel No Pain."""

    @model_validator(mode="after")
    def _is_alive(self) -> Self:
        if self.wounds_lost >= self.wounds:
            raise invalid("OUT_OF_RANGE", "A model that has lost all its wounds is a casualty already.", "woundsLost")
        return self


class ModelGroup(Resilience):
    """Identical models in a unit."""

    name: Name | None = None
    """What the trail calls them."""
    models: ModelCount = 1
    """How many there are."""
    toughness: Toughness
    """Their Toughness."""
    special_rules: OwnRules = ()
    """The special rules that they have beyond the unit's, such as a character's Eternal Warrior."""


class TargetLeader(Resilience):
    """A leader among the target's models. He has the unit's invulnerable save and Feel No Pain, or else his own."""

    toughness: Toughness
    """His Toughness."""
    senior: Annotated[bool, needs("losses-and-force-morale")] = False
    """True for a senior leader."""
    look_out_sir: Annotated[bool, needs("look-out-sir")] = False
    """True to roll Look Out, Sir if he is hit."""
    independent_character: bool = False
    """True if he is an independent character, for whom Look Out, Sir is easier."""
    special_rules: OwnRules = ()
    """The special rules that he has beyond the unit's."""


class Fighting(WithRules):
    """What the tests that follow an attack need to know of a unit."""

    leadership: Leadership | None = None
    """Its Leadership, which is passed on to any test that falls due."""
    shock: Shock = 0
    """The shock that it has already."""
    standing: Annotated[Standing | None, needs("losses-and-force-morale")] = None
    """What it is to its force's morale, for the roll that falls due if it is wiped out."""

    @property
    def rank(self) -> Rank | None:
        return Rank(self.standing) if self.standing else None


class TargetUnit(Resilience, Fighting):
    """A unit under fire. Give `toughness` if its models are alike, `groups` if they differ, or a vehicle's `armour`."""

    name: Name | None = None
    """What the trail calls it."""
    toughness: Toughness | None = None
    """Its models' Toughness."""
    models: ModelCount | None = None
    """How many models it has, counting its leader. Null sets no limit on the casualties."""
    groups: Annotated[tuple[ModelGroup, ...], Field(max_length=30)] = ()
    """Its kinds of model, in the order in which they take wounds. A `leader` is not listed among them."""
    leader: TargetLeader | None = None
    """A leader whom the volley may hit."""
    armour: Armour | None = None
    """The armour value of the facing that is hit, which makes the target a vehicle."""
    facing: Annotated[Facing | None, OMIT_UNSET] = None
    """Which facing `armour` is. Null means the front."""
    side_armour: Annotated[Armour | None, OMIT_UNSET] = None
    """Its side armour, which a barrage strikes. Null means that `armour` is struck all the same."""
    initiative: Annotated[Characteristic | None, OMIT_UNSET] = None
    """The Initiative that most of its models have, for rules such as Blind and Monofilament."""
    guns: Annotated[ModelCount | None, needs(GENERAL_RULE), OMIT_UNSET] = None
    """For Artillery in 5th edition, how many guns it has besides its models. Null sets no limit on those lost."""
    hull_points: Annotated[Wounds | None, needs("hull-points")] = None
    """The hull points that a vehicle or a building has left."""
    open_topped: bool = False
    """True for an open-topped vehicle."""
    building: bool = False
    """True for a building that the players have given an armour value."""
    flyer: bool = False
    """True for a flyer, for which neither game has rules."""
    structure_points: Losses = 0
    """A super-heavy vehicle's structure points, for which neither game has rules."""
    cover_save: Save | None = None
    """The cover save that the terrain gives it."""
    cover: Annotated[Cover | None, needs("hard-cover")] = None
    """The kind of cover that it is in, which gives a save in Chain of Command."""
    behind: Stratagems = ()
    """The stratagems whose markers it is shot at through, which may give it a cover save."""
    inside_terrain: Annotated[bool, needs("stratagem-list")] = False
    """True if it is inside the terrain, rather than behind it."""
    marker_distance: Annotated[Inches | None, needs("stratagem-list")] = None
    """Its distance from the marker of a stratagem that protects it. Null means near enough."""
    gone_to_ground: bool = False
    """True if it has gone to ground."""
    tactical: Annotated[bool, needs("tactical-cover")] = False
    """True if it made a tactical move."""
    pinned: Annotated[bool, needs("pinned")] = False
    """True if shock has pinned it."""
    earlier_casualties: Losses = 0
    """The models that it has lost earlier in this phase, which count towards a morale test."""
    supporting_models: Annotated[Losses, needs("mutual-support")] = 0
    """The models in its squad's other teams that are near enough for mutual support."""

    @model_validator(mode="after")
    def _is_one_kind_of_target(self) -> Self:
        if self.armour is None and self.toughness is None and not self.groups:
            raise invalid("MISSING_FIELD", 'Give "toughness", "groups" or "armour".', "toughness")
        if self.armour is None and (self.building or self.hull_points):
            raise invalid("MISSING_FIELD", 'A vehicle or a building needs "armour".', "armour")
        if self.groups and (own := self._own_profile()):
            raise invalid("ONE_OF", f'With "groups", each group has its own "{own}".', own)
        return self

    @property
    def models_rules(self) -> tuple[str, ...]:
        own = tuple(name for group in self.groups for name in group.special_rules)
        return own + self.leader.special_rules if self.leader else own

    @property
    def all_rules(self) -> tuple[str, ...]:
        return self.special_rules + self.models_rules

    def _own_profile(self) -> str | None:
        fields = TargetUnit.model_fields
        given = (name for name in ModelGroup.model_fields if getattr(self, name) != fields[name].default)
        return next((fields[name].alias for name in given if name not in ("name", "special_rules")), None)


class GroupLosses(Model):
    """What one group of identical models has lost."""

    casualties: int
    """The models removed."""
    wounds_lost: int
    """The wounds that one of the survivors has now lost."""
