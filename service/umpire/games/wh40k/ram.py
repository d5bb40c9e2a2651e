"""One vehicle ramming another."""

from umpire.engine.documents import Due, Side
from umpire.engine.operation import Counted, operation
from umpire.engine.table import Table
from umpire.games.effects import Effects, NotApplied
from umpire.games.inputs import WithStratagems
from umpire.games.values import positive
from umpire.games.wh40k.automatic_hits import hits_from
from umpire.games.wh40k.shooting.volley import Harm, Volley
from umpire.games.wh40k.shooting.volley_odds import count_volley
from umpire.games.wh40k.tank_shock import CollidingVehicle, check_tank
from umpire.rulebook.ruleset import GENERAL_RULE
from umpire.rulebook.vocabulary import UnitState
from umpire.wire.model import Inches, Model

_NAMES = {Side.ACTING: "the rammer", Side.OPPONENT: "the target"}


class RamInput(WithStratagems):
    """A tank that rams an enemy vehicle. It does not fire in this turn."""

    rammer: CollidingVehicle = CollidingVehicle()
    """The acting player's tank, with its front armour."""
    target: CollidingVehicle = CollidingVehicle()
    """The vehicle that it rams, with the armour of the face that it touches."""
    distance: Inches = 0
    """How far the rammer has moved when they touch. In 5th edition this adds to both hits."""

    @property
    def all_rules(self) -> tuple[str, ...]:
        return (*self.rammer.special_rules, *self.target.special_rules)


class RamOutcome(Model):
    """What the collision did to each vehicle."""

    dodged: bool
    """True if a skimmer got out of the way, so that neither is hit."""
    rammer_strength: int
    """The Strength of the hit that the rammer inflicts."""
    target_strength: int
    """The Strength of the hit that it takes in return."""
    target_destroyed: bool
    """True if the target is destroyed."""
    rammer_destroyed: bool
    """True if the rammer is."""
    target_harm: Harm | None
    """What the hit did to the target. Null if it dodged."""
    rammer_harm: Harm | None
    """What the hit in return did to the rammer. Null if the target dodged."""
    due: tuple[Due, ...]
    """What follows for the target, and then for the rammer."""
    not_applied: NotApplied


def _count(request: RamInput, table: Table) -> Counted:
    effects = Effects(table, request, request.all_rules)
    dodged, dealt, taken = _collide(request, effects)
    return {
        "dodged": dodged,
        "rammer_strength": dealt,
        "target_strength": taken,
        "target_destroyed": not dodged and count_volley(_hit(request, effects, Side.OPPONENT, dealt))["destroyed"],
        "rammer_destroyed": not dodged and count_volley(_hit(request, effects, Side.ACTING, taken))["destroyed"],
        "not_applied": effects.not_applied(),
    }


@operation("ram", offered_with="tank-shock", count=_count)
def ram(request: RamInput, table: Table) -> RamOutcome:
    """Ram an enemy vehicle with a tank. Each takes one hit, at the other's Strength."""
    with Effects(table, request, request.all_rules) as effects:
        dodged, dealt, taken = _collide(request, effects)
        target = None if dodged else _hit(request, effects, Side.OPPONENT, dealt).throw()
        rammer = None if dodged else _hit(request, effects, Side.ACTING, taken).throw()
    return RamOutcome(
        dodged=dodged,
        rammer_strength=dealt,
        target_strength=taken,
        target_destroyed=bool(target and target.destroyed),
        rammer_destroyed=bool(rammer and rammer.destroyed),
        target_harm=target,
        rammer_harm=rammer,
        due=tuple(due for harm in (target, rammer) if harm for due in harm.due),
        not_applied=effects.not_applied(),
    )


def _collide(request: RamInput, effects: Effects) -> tuple[bool, int, int]:
    """Whether the target dodges, and if not, the Strengths of the rammer's hit and of the target's."""
    table, target = effects.table, request.target
    rule = table.ruleset.rule("ramming")
    target.check(effects, "/target")
    check_tank(effects, request.rammer, rule, "/rammer")
    can_dodge = UnitState.IMMOBILISED not in target.states and rule.switch("skimmersDodge")
    can_dodge = can_dodge and (target.skimmer or target.has_any(effects, "The target", "skimmer"))
    if can_dodge and table.test(rule, rule.number("dodge"), "The skimmer dodges"):
        table.cite(rule, "The skimmer gets out of the way, and the rammer stops beside it.", dodged=True)
        return True, 0, 0
    dealt = _strength(request, effects, "The rammer", request.rammer, tank=True)
    tank = target.has_any(effects, "The target", "tank") if target.tank is None else target.tank
    return False, dealt, _strength(request, effects, "The target", target, tank=tank)


def _strength(request: RamInput, effects: Effects, name: str, vehicle: CollidingVehicle, *, tank: bool) -> int:
    table = effects.table
    rule = table.ruleset.rule("ramming")
    if "armourDivisor" in rule.numbers:
        parts = {f"armour {vehicle.armour}": -(-vehicle.armour // positive(rule, "armourDivisor"))}
    else:
        parts = {
            f"armour {vehicle.armour}": max(vehicle.armour - rule.number("armourOver"), 0),
            f'a ram from {request.distance:g}"': int(request.distance // positive(rule, "inchesPerPoint")),
        }
    parts["being a tank"] = rule.number("tank") if tank else 0
    if "heavy" in rule.numbers and (vehicle.heavy or vehicle.has_any(effects, name, "heavy-vehicle", "super-heavy")):
        parts["being heavy"] = rule.number("heavy")
    total = sum(parts.values())
    strength = min(max(total, 0), table.ruleset.rule(GENERAL_RULE).number("highest"))
    working = ", ".join(f"{amount} for {cause}" for cause, amount in parts.items() if amount) or "nothing adds to it"
    capped = f", and {strength} at most" if total > strength else ""
    table.cite(rule, f"{name} strikes at Strength {strength}: {working}{capped}.", strength=strength)
    return strength


def _hit(request: RamInput, effects: Effects, side: Side, strength: int) -> Volley:
    vehicle = request.rammer if side is Side.ACTING else request.target
    rule = effects.table.ruleset.rule("ramming")
    return hits_from(effects, request, rule, 1, vehicle.as_target(_NAMES[side]), side, strength, _NAMES[side.other])
