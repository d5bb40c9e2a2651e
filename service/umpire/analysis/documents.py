"""The request to compare two armies, and its answer."""

from typing import Annotated, Self

from pydantic import Field, field_validator, model_validator

from umpire.analysis.attacks import CLOSE_COMBAT, SHOOTING, NoOddsReason
from umpire.engine.documents import RulesetStamp
from umpire.games.inputs import Save, WithStratagems
from umpire.games.wh40k.army import Army
from umpire.games.wh40k.harm.targets import Cover, Facing
from umpire.rulebook.movement import Rate
from umpire.wire.documents import JsonObject
from umpire.wire.errors import did_you_mean, quoted
from umpire.wire.model import Inches, Model, Name, invalid

MAX_VARIANTS = 50


class AttackSituation(Model):
    """How the two units stand. What a variant leaves out is as the request has it."""

    distance: Inches | None = None
    """For shooting, the distance to the target. By default 12."""
    movement: Rate | None = None
    """For shooting, how the attacker moved. By default it stood still."""
    cover: Cover | None = None
    """The target's kind of cover, in Chain of Command 40k. A charge then goes through cover."""
    cover_save: Save | None = None
    """The target's cover save, in either game. A charge then goes through cover."""
    facing: Facing | None = None
    """For shooting, the side of a vehicle that is hit. By default its front."""
    models_covered: Annotated[int, Field(ge=1, le=100)] | None = None
    """For shooting, the models under each blast or template, if the target has so many. By default 1."""
    charged: bool | None = None
    """For close combat, whether the attacker has just charged. By default it has."""


class Variant(AttackSituation, WithStratagems):
    """One way to play every attack. The attacker is the acting player."""

    name: Name
    """What its cells call it."""
    ruleset: Name | None = None
    """Another ruleset than the request's."""


class CompareRequest(AttackSituation):
    """A request for the odds of every unit of one army against every unit of another."""

    ruleset: Name
    """The ruleset's id, with `@version` to pin it."""
    attacker: Army
    """The army that attacks."""
    defender: Army | None = None
    """The army that is attacked. Left out, it is a dozen standard targets."""
    operation: Name = SHOOTING
    """The kind of attack: `shooting` or `close-combat`."""
    variants: Annotated[tuple[Variant, ...], Field(max_length=MAX_VARIANTS)] | None = None
    """The variants to set side by side. Left out, there is one, named `plain`."""

    @field_validator("operation")
    @classmethod
    def _is_an_attack(cls, name: str) -> str:
        if name not in (SHOOTING, CLOSE_COMBAT):
            hint = did_you_mean(name, (SHOOTING, CLOSE_COMBAT))
            raise invalid("UNKNOWN_VALUE", f'This should be "{SHOOTING}" or "{CLOSE_COMBAT}".{hint}')
        return name

    @model_validator(mode="after")
    def _names_differ(self) -> Self:
        names = [variant.name for variant in self.variants or ()]
        for index, name in enumerate(names):
            if name in names[:index]:
                raise invalid("DUPLICATE_ID", f"The name {quoted(name)} is used twice.", "variants", index, "name")
        return self


class ComparedUnit(Model):
    """The heading of a row or a column."""

    unit_id: str
    """The unit's id in its army."""
    name: str
    """Its name. Units of one name are numbered."""
    points: float
    """What it costs."""
    models: int
    """How many models it has."""


class ComparedVariant(Model):
    """A variant, as it was played."""

    name: str
    """What its cells call it."""
    ruleset: RulesetStamp
    """The rules that its cells were counted by."""
    stratagems: tuple[str, ...]
    """The ids of the attacker's stratagems."""
    opponent_stratagems: tuple[str, ...]
    """The ids of the defender's."""


class ComparisonCell(Model):
    """One unit's attack on one target, in one variant. The numbers are exact means, and are null where `input` is."""

    attacker_id: str
    """The attacking unit's id."""
    target_id: str
    """The target's id."""
    variant: str
    """The variant's name."""
    input: JsonObject | None
    """The input that gives these odds, under the variant's ruleset. Null if there are none."""
    reason: str | None
    """Why there are no odds, in words."""
    reason_code: NoOddsReason | None
    """The same as a code."""
    casualties: float | None
    """The models that the target loses. For a vehicle that is shot at this is 0: see `destroyChance`."""
    points_destroyed: float | None
    """What the lost models cost, each at an equal share of its unit's points. A vehicle counts if it is destroyed."""
    points_per_100: float | None
    """The points destroyed for each 100 points of the attacker. Null if the attacker costs nothing."""
    destroy_chance: float | None
    """The chance that the target is wiped out or, for a vehicle, destroyed."""
    wounds: float | None
    """The unsaved wounds. For a vehicle, the glancing and penetrating hits."""
    shots: float | None
    """For shooting, the shots fired. With 0, the target is out of range or the attacker's move stops its fire."""
    shock: float | None
    """The shock that the target gains. Null in a game that has no shock."""
    attacker_casualties: float | None
    """For close combat, the models that the attacker loses."""
    points_lost: float | None
    """For close combat, what those cost."""
    win_chance: float | None
    """For close combat, the chance that the attacker wins the round."""
    not_applied: tuple[str, ...]
    """The special rules that might change these odds, but that Umpire could not play."""
    rules: tuple[str, ...]
    """The refs of the rules and stratagems that were applied."""


class Comparison(Model):
    """Every unit of one army against every unit of another."""

    operation: str
    """The kind of attack."""
    ruleset: RulesetStamp
    """The request's ruleset. A variant may have another."""
    attackers: tuple[ComparedUnit, ...]
    """The attacking units."""
    targets: tuple[ComparedUnit, ...]
    """Their targets."""
    variants: tuple[ComparedVariant, ...]
    """The variants."""
    cells: tuple[ComparisonCell, ...]
    """One for each attacker, target and variant, sorted in that order."""
