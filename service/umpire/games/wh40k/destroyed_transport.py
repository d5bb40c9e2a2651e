"""What a destroyed vehicle does to its passengers and to those around it."""

from umpire.dice import counting
from umpire.engine.documents import Due, Side
from umpire.engine.operation import Counted, operation
from umpire.engine.table import Table
from umpire.games.effects import Effects, NotApplied
from umpire.games.inputs import WithStratagems
from umpire.games.wh40k.automatic_hits import hits_from
from umpire.games.wh40k.harm.aftermath import force_morale_due, heavy_losses, hits_due, leadership_due
from umpire.games.wh40k.harm.checks import plural
from umpire.games.wh40k.harm.targets import Losses, TargetUnit
from umpire.games.wh40k.shooting.volley import Harm, Volley
from umpire.games.wh40k.shooting.volley_odds import count_volley
from umpire.wire.errors import Malformed
from umpire.wire.model import Model


class DestroyedTransportInput(WithStratagems):
    """A vehicle that has been destroyed, with or without passengers. The acting player is its owner."""

    explodes: bool = False
    """True if it explodes, and false if it is wrecked."""
    open_topped: bool = False
    """True if it is open-topped."""
    passengers: TargetUnit | None = None
    """The unit inside it, with `models` or `groups`."""
    no_room: Losses = 0
    """For a wreck, how many passengers cannot be placed as they get out."""


class DestroyedTransportOutcome(Model):
    """What the vehicle's end cost."""

    radius: int | None
    """Every other model within this many inches is hit by the explosion. Null for a wreck."""
    hits: int
    """The hits on the passengers."""
    casualties: int
    """The passengers removed."""
    passengers: Harm | None
    """What an explosion did to them. Null for a wreck, or if there are none."""
    due: tuple[Due, ...]
    """The explosion's hits on other units, and then the passengers' tests."""
    not_applied: NotApplied


def _count(request: DestroyedTransportInput, table: Table) -> Counted:
    if not (request.explodes and request.passengers):
        return vars(destroyed_transport.play(request, table))
    effects = Effects(table, request, request.passengers.all_rules)
    counted = count_volley(_blast(request, effects, request.passengers))
    radius = table.ruleset.dice(table.ruleset.rule("explosion").roll("radius"))
    table.spend(counting.cost(radius))
    return {
        "radius": counting.distribution(radius),
        "hits": counted["hits"],
        "casualties": counted["casualties"],
        "not_applied": effects.not_applied(),
    }


@operation("destroyed-transport", offered_with="destroyed-transports", count=_count)
def destroyed_transport(request: DestroyedTransportInput, table: Table) -> DestroyedTransportOutcome:
    """Roll for a destroyed vehicle's explosion, and see what becomes of its passengers."""
    rule, explosion = table.ruleset.rule("destroyed-transports"), table.ruleset.rule("explosion")
    passengers = request.passengers
    size = _size(passengers) if passengers else 0
    if request.no_room > size:
        raise Malformed.at("/input/noRoom", "OUT_OF_RANGE", f"The vehicle has only {plural(size, 'passenger')}.")
    rules = passengers.all_rules if passengers else ()
    radius, harm, casualties = None, None, 0
    due: list[Due] = []
    with Effects(table, request, rules) as effects:
        if request.explodes:
            radius = max(table.roll(explosion, explosion.roll("radius"), "The explosion's radius"), 0)
            text = f'Each model outside it and within {radius}" takes a Strength {explosion.number("strength")} hit.'
            table.cite(explosion, text, radius=radius)
            due.append(hits_due(explosion, Side.ACTING))
        if passengers is None:
            table.cite(rule, "The vehicle has no passengers.")
        elif request.explodes:
            harm = _blast(request, effects, passengers).throw()
            casualties = harm.casualties
            due += [] if harm.destroyed else [_pinning_due(request, table, passengers, size - casualties, harm.shock)]
            due += harm.due
        else:
            casualties = request.no_room
            due += _leave_wreck(request, table, passengers, size)
    return DestroyedTransportOutcome(
        radius=radius,
        hits=harm.hits if harm else 0,
        casualties=casualties,
        passengers=harm,
        due=tuple(due),
        not_applied=effects.not_applied(),
    )


def _size(passengers: TargetUnit) -> int:
    if passengers.armour is not None:
        raise Malformed.at("/input/passengers/armour", "NOT_INFANTRY", "Passengers have a Toughness, not armour.")
    if passengers.groups:
        return sum(group.models for group in passengers.groups) + bool(passengers.leader)
    if passengers.models is None:
        raise Malformed.at("/input/passengers/models", "MISSING_FIELD", "Say how many passengers there are.")
    return passengers.models


def _blast(request: DestroyedTransportInput, effects: Effects, passengers: TargetUnit) -> Volley:
    rule = effects.table.ruleset.rule("destroyed-transports")
    strength = rule.number("openToppedStrength" if request.open_topped else "strength")
    effects.table.cite(rule, f"Each passenger takes a Strength {strength} hit.", strength=strength)
    named = passengers.model_copy(update={"name": passengers.name or "the passengers"})
    return hits_from(effects, request, rule, _size(passengers), named, Side.ACTING, strength, "the explosion")


def _leave_wreck(request: DestroyedTransportInput, table: Table, passengers: TargetUnit, size: int) -> list[Due]:
    lost = request.no_room
    fate = f", and {plural(lost, 'model')} with no room {'is' if lost == 1 else 'are'} lost" if lost else ""
    table.cite(table.ruleset.rule("destroyed-transports"), f"The passengers leave the wreck{fate}.", casualties=lost)
    if lost == size:
        return force_morale_due(table, Side.ACTING, passengers.rank, "KILLED", "The unit is wiped out")
    due = [_pinning_due(request, table, passengers, size - lost, 0)]
    if lost and (rule := heavy_losses(table, lost, size, passengers.earlier_casualties, passengers.supporting_models)):
        due.append(leadership_due(rule, request, Side.ACTING, passengers, "MORALE", 0, more={"models": size - lost}))
    return due


def _pinning_due(request: WithStratagems, table: Table, passengers: TargetUnit, left: int, shock: int) -> Due:
    rule = table.ruleset.rule("destroyed-transports")
    table.cite(rule, "The passengers have a pinning test to take.")
    return leadership_due(rule, request, Side.ACTING, passengers, "PINNING", shock, more={"models": left})
