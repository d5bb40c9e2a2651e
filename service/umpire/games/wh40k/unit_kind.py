"""What sort of thing a unit is, for the operations that need none of its characteristics."""

from umpire.engine.documents import Side
from umpire.games.inputs import Vehicle, WithRules
from umpire.games.subject import Facts, Subject
from umpire.rulebook.movement import Drive
from umpire.rulebook.ruleset import Ruleset
from umpire.rulebook.vocabulary import Fact


def subject_of(ruleset: Ruleset, unit: WithRules, facts: Facts, side: Side = Side.ACTING) -> Subject:
    """Any unit of a request, as effects see it."""
    facts = {Fact.TROOPS: unit.troops, **facts}
    subject = Subject(side, unit.zone, facts, unit.special_rules, chosen=unit.chosen, limits_met=unit.limits_met)
    return subject.moving_as(ruleset, unit.movement_types).in_states(ruleset, unit.states)


class KindOfUnit(WithRules):
    """What sort of thing a unit is."""

    vehicle: Vehicle | None = None
    """Given if it is a vehicle."""

    @property
    def on_foot(self) -> bool:
        """False for a vehicle that is not a walker."""
        return self.vehicle is None or self.vehicle.drive is Drive.WALKER

    def subject(self, ruleset: Ruleset, side: Side = Side.ACTING) -> Subject:
        """The unit with each fact that it has a field of that name for."""
        facts = {fact: vars(self)[fact.lower()] for fact in Fact if fact.lower() in vars(self)}
        return subject_of(ruleset, self, facts | {Fact.VEHICLE: bool(self.vehicle)}, side)
