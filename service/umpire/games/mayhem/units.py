"""A unit, described for the conditions of stratagems."""

from typing import Annotated

from pydantic import Field

from umpire.engine.documents import Side
from umpire.games.inputs import MovementTypes, SpecialRules, Vehicle, Zone
from umpire.games.subject import Subject
from umpire.rulebook.ruleset import Ruleset
from umpire.rulebook.vocabulary import Fact
from umpire.wire.model import Inches, Model, Name


class KindOfUnit(Model):
    """What sort of thing a unit is."""

    movement_types: MovementTypes = ()
    """Its movement types. With none it is infantry, unless it is a vehicle."""
    vehicle: Vehicle | None = None
    """Given if it is a vehicle."""
    special_rules: SpecialRules = ()
    """Its special rules, as a codex prints them."""

    def subject(self, ruleset: Ruleset, side: Side = Side.ACTING, zone: Zone = Zone.NEITHER) -> Subject:
        """The unit with each fact that it has a field of that name for."""
        facts = {fact: getattr(self, fact.lower(), None) for fact in Fact} | {Fact.VEHICLE: bool(self.vehicle)}
        return Subject(side, zone, facts, self.special_rules).moving_as(ruleset, self.movement_types)


class ListedUnit(KindOfUnit):
    """A unit of an army."""

    name: Name
    """What it is called."""
    troops: bool = False
    """True for a Troops choice."""


ListedUnits = Annotated[tuple[ListedUnit, ...], Field(max_length=200)]


class UnitInPlay(KindOfUnit):
    """The unit that a stratagem is to act on. A field that is null is not checked."""

    side: Side = Side.ACTING
    """Whose it is."""
    zone: Zone = Zone.NEITHER
    """The deployment zone that it stands in, as its own side sees it."""
    troops: bool | None = None
    """Whether it is a Troops choice."""
    independent_character: bool | None = None
    """Whether it is an independent character."""
    embarked: bool | None = None
    """Whether it is in a transport."""
    from_reserve: bool | None = None
    """Whether it is arriving from reserve."""
    inside_terrain: bool | None = None
    """Whether it is inside terrain."""
    has_cover: bool | None = None
    """Whether terrain gives it a cover save."""
    gone_to_ground: bool | None = None
    """Whether it has gone to ground."""
    charging: bool | None = None
    """Whether it is charging."""
    destroyed_vehicle: bool | None = None
    """Whether it has just destroyed a vehicle in an assault."""
    template_weapon: bool | None = None
    """Whether it is firing a template weapon."""
    shots: Annotated[int, Field(ge=0, le=10_000)] | None = None
    """How many shots it has."""
    target_distance: Inches | None = None
    """Its distance from its target."""
    marker_distance: Inches | None = None
    """Its distance from the stratagem's marker."""
    enemy_distance: Inches | None = None
    """Its distance from the nearest enemy, or that of the point at which it would enter."""
