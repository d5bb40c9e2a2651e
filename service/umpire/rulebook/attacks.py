"""The profile of an attack that a stratagem or a special rule makes."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from umpire.dice.notation import DiceText
from umpire.rulebook.record import Face, Id, Kind, LinkTo, OneToTen
from umpire.wire.model import Model, invalid


class Attack(Model):
    """An attack with a profile of its own. It hits by one of `hits`, `ballisticSkill`, `hitsOn`, `blast` and `blow`.

    If a stratagem's effect acts on the owner's units, one of those makes the attack and has to meet the conditions.
    Otherwise the conditions are for each target. A special rule's attack is made in close combat, by each model.
    """

    hits: DiceText | None = None
    """How many automatic hits it scores on a unit."""
    ballistic_skill: OneToTen | None = None
    """It is one shot, fired with this Ballistic Skill."""
    hits_on: Face | None = None
    """It scores one hit on a unit with this roll or more."""
    blast: bool = False
    """It hits each model that it covers once it has landed."""
    blow: bool = False
    """For a special rule: it is one blow, which takes the place of the model's own, as a grenade does."""
    initiative: OneToTen | None = None
    """For a special rule's further attack, the Initiative at which it is made."""
    markers: DiceText | None = None
    """For a special rule's `hitsOn`, how many blast markers there are. Each rolls once, for all that it covers."""
    removes_on: Face | None = None
    """With `markers`, the roll that removes those models or explodes a vehicle. A lesser hit penetrates a vehicle."""
    every_unit: bool = False
    """True if one use attacks every unit that meets the conditions. A blast strikes all that it covers in any case."""
    strength: OneToTen | None = None
    """Its Strength. Null if one of its special rules says how it wounds, or if it is the model's own."""
    ap: Face | None = None
    """Its AP. Null means none."""
    special_rules: Annotated[tuple[Id, ...], LinkTo(Kind.RULE)] = ()
    """The special rules that it has."""
    ram_distance: Annotated[int, Field(ge=0, le=100)] | None = None
    """For a thrown vehicle: a vehicle that it hits is rammed, as if after a move of this many inches."""

    @model_validator(mode="after")
    def _hits_in_one_way(self) -> Self:
        if sum(map(bool, (self.hits, self.ballistic_skill, self.hits_on, self.blast, self.blow))) != 1:
            ways = '"hits", "ballisticSkill", "hitsOn", "blast" and "blow"'
            raise invalid("ONE_OF", f"An attack needs exactly one of {ways}.")
        return self
