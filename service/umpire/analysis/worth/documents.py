"""The request for what each stratagem is worth, and its answer."""

from enum import auto

from umpire.engine.documents import RulesetStamp
from umpire.games.wh40k.army import Army
from umpire.wire.documents import JsonObject
from umpire.wire.model import Code, Model, Name


class StratagemWorthRequest(Model):
    """A request for what each stratagem is worth to an army."""

    ruleset: Name
    """The ruleset's id, with `@version` to pin it."""
    army: Army
    """The army that would own the stratagems."""
    opponent: Army
    """The army that it faces."""


class Benefit(Code):
    """How a stratagem earns its points: it destroys more of the opponent's, or saves some of its owner's."""

    DESTROYS = auto()
    SAVES = auto()


class StratagemWorth(Model):
    """What one use of a stratagem is worth, in its best case."""

    stratagem: str
    """The stratagem's id."""
    name: str
    """Its name."""
    points_per_use: float | None = None
    """The mean points that it destroys or saves. 0 if these armies gain nothing. Null if no odds can price it."""
    basis: str
    """How the figure was reached, with its units and assumptions, or why there is none."""
    benefit: Benefit | None = None
    """Whether the points are destroyed or saved. Null if there are none."""
    unit_id: str | None = None
    """The id of the owner's unit. Null if the stratagem attacks by itself."""
    opponent_unit_ids: tuple[str, ...] = ()
    """The ids of the opponent's units."""
    assumptions: tuple[str, ...] = ()
    """What was taken to be so. `basis` ends with these."""
    not_applied: tuple[str, ...] = ()
    """The special rules that might change the figure, but that Umpire could not play."""
    operation: str | None = None
    """The operation whose odds gave the figure."""
    input: JsonObject | None = None
    """Its input, with the stratagem."""
    input_without: JsonObject | None = None
    """The same without the stratagem. Null if there is then no attack."""


class StratagemWorths(Model):
    """What each stratagem is worth to an army."""

    ruleset: RulesetStamp
    """The rules that were played."""
    items: tuple[StratagemWorth, ...]
    """One for each of the ruleset's stratagems, by id."""
