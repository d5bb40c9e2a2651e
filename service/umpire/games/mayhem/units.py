"""A unit, described for the conditions of stratagems."""

from typing import Annotated

from pydantic import Field

from umpire.engine.documents import Side
from umpire.games.wh40k.unit_kind import KindOfUnit
from umpire.wire.model import Inches, Name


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
