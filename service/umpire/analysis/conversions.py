"""The movement and weapon rules as finished tables. Each row comes from playing an operation, so house rules show."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import product

from umpire.dice.notation import parse
from umpire.dice.sources import SeededDice
from umpire.engine.documents import RulesetStamp
from umpire.engine.odds import odds
from umpire.engine.operation import AnyOperation
from umpire.engine.referee import Referee
from umpire.engine.table import Table
from umpire.games.coc.moving.planning import plan
from umpire.games.coc.moving.route import Route
from umpire.games.wh40k.weapon_fire import Band
from umpire.rulebook.movement import Drive, Ground, MovementType, Rate, Speed
from umpire.rulebook.record import Record
from umpire.rulebook.ruleset import Ruleset
from umpire.rulebook.weapons import Volume, WeaponCategory
from umpire.wire.documents import JsonObject
from umpire.wire.errors import Malformed
from umpire.wire.model import Model

RANGE = 24
DISTANCES = (12, 24, 36)

_MOVING = [rate for rate in Rate if rate is not Rate.STATIONARY]


class WorkedMove(Model):
    """How far a move can go, in inches, with no shock."""

    roll: str | None = None
    """Its dice, in dice notation. Null if the rules forbid the move, as the numbers then are."""
    least: float | None = None
    """The shortest that it can be. For a vehicle that can bog down, 0."""
    mean: float | None = None
    """Its average."""
    most: float | None = None
    """The longest that it can be."""
    reason: str | None = None
    """Why the rules forbid it."""
    rules: tuple[str, ...] = ()
    """The refs of the records that decide it."""


class MovementConversion(WorkedMove):
    """One movement type's move at one rate, on open ground."""

    movement_type: str
    """The movement type's id."""
    name: str
    """Its name."""
    rate: Rate
    """How fast it moves. In Mayhem 40k, NORMAL is a move and AT_THE_DOUBLE is a move and a run."""
    turbo_boost: WorkedMove | None = None
    """The same move with a turbo boost, if it can have one."""


class VehicleConversion(WorkedMove):
    """One kind of vehicle's move at one rate, over one kind of ground."""

    drive: Drive
    """What it moves on."""
    speed: Speed
    """Its class of speed."""
    ground: Ground
    """What it moves over. In Mayhem 40k, BROKEN_GROUND is difficult terrain."""
    rate: Rate
    """How fast it moves. In Mayhem 40k this is NORMAL, which stands for its top speed."""
    immobilised_chance: float | None = None
    """The chance that it bogs down."""


class WeaponConversion(Model):
    """The shots of an example weapon in the hands of infantry, after one move and at one distance."""

    category: str
    """The id of its category."""
    name: str
    """The category's name."""
    type: str
    """The example weapon's type, such as `Heavy 3`."""
    range: float
    """Its printed range."""
    rate: Rate
    """How the firer moved."""
    distance: float
    """The distance to the target."""
    shots: int
    """The shots that it fires."""
    band: Band
    """The band of range that the target is in."""
    hit_modifier: int
    """What is added to each die to hit."""
    rules: tuple[str, ...]
    """The refs of the records that decide it."""


class Conversions(Model):
    """A ruleset's movement and weapon rules, worked out."""

    ruleset: RulesetStamp
    """The rules that were played."""
    movement: tuple[MovementConversion, ...]
    """Each movement type at each rate, by id and rate."""
    vehicles: tuple[VehicleConversion, ...]
    """Vehicles by drive, speed, ground and rate."""
    weapons: tuple[WeaponConversion, ...]
    """Each category of weapon, by id, rate and distance."""


@lru_cache(16)
def conversions(referee: Referee, ruleset: Ruleset) -> Conversions:
    """A table is empty if the ruleset offers no operation to work it out."""
    tables = _Tables({each.name: each for each in referee.offered(ruleset)}, ruleset)
    return Conversions(
        ruleset=RulesetStamp(**ruleset.stamp),
        movement=tuple(tables.movement()),
        vehicles=tuple(tables.vehicles()),
        weapons=tuple(tables.weapons()),
    )


class _WatchedTable(Table):
    """A table that remembers the notation of each roll."""

    def __init__(self, ruleset: Ruleset) -> None:
        super().__init__(ruleset, SeededDice("conversions"))
        self.rolls: list[str] = []

    def roll(self, record: Record, expression: str, purpose: str, *, at_most: int | None = None) -> int:
        self.rolls.append(expression)
        return super().roll(record, expression, purpose, at_most=at_most)

    @property
    def rules(self) -> list[str]:
        return list(dict.fromkeys(step["rule"] for step in self.trail if step["kind"] != "NOT_APPLIED"))


class _Tables:
    def __init__(self, operations: dict[str, AnyOperation], ruleset: Ruleset) -> None:
        self._operations = operations
        self._ruleset = ruleset

    def movement(self) -> Iterator[MovementConversion]:
        for kind in sorted(self._ruleset.all(MovementType), key=lambda each: each.id):
            unit, heading = {"movementTypes": [kind.id]}, {"movement_type": kind.id, "name": kind.name}
            if "movement" in self._operations:
                for rate in _MOVING:
                    boost = self._move("movement", unit | {"rate": rate, "turboBoost": True})[0]
                    move = self._move("movement", unit | {"rate": rate})[0]
                    yield MovementConversion(
                        **heading, **vars(move), rate=rate, turbo_boost=boost if boost.roll else None
                    )
            elif "unit-move" in self._operations:
                move = self._move("unit-move", unit)[0]
                yield MovementConversion(**heading, **vars(move), rate=Rate.NORMAL)
                if "run" in self._operations:
                    both = _one_after_another(move, self._move("run", unit)[0])
                    yield MovementConversion(**heading, **vars(both), rate=Rate.AT_THE_DOUBLE)

    def vehicles(self) -> Iterator[VehicleConversion]:
        routes: dict[tuple[Ground, Rate], JsonObject] = {}
        name = "movement" if "movement" in self._operations else "unit-move"
        if name == "movement":
            routes = {(ground, rate): {"terrain": ground, "rate": rate} for ground, rate in product(Ground, _MOVING)}
        elif name in self._operations:
            routes = {(Ground.OPEN, Rate.NORMAL): {}, (Ground.BROKEN_GROUND, Rate.NORMAL): {"difficult": True}}
        for drive, speed, (ground, rate) in product(Drive, Speed, routes):
            move, bogs = self._move(name, routes[ground, rate] | {"vehicle": {"drive": drive, "speed": speed}})
            yield VehicleConversion(
                **vars(move), drive=drive, speed=speed, ground=ground, rate=rate, immobilised_chance=bogs
            )

    def weapons(self) -> Iterator[WeaponConversion]:
        if "shooting" not in self._operations:
            return
        rates = list(Rate) if "fire-rate" in self._operations else [Rate.STATIONARY, Rate.NORMAL, Rate.AT_THE_DOUBLE]
        for category in sorted(self._ruleset.all(WeaponCategory), key=lambda each: each.id):
            short = [category.short_range.inches] if category.short_range and category.short_range.inches else []
            type = _example_type(category)
            for rate, distance in product(rates, sorted({*DISTANCES, *short})):
                row = {"type": type, "range": RANGE, "rate": rate, "distance": distance}
                yield WeaponConversion(category=category.id, name=category.name, **row, **self._fire(category, row))

    def _played(self, name: str, input: JsonObject) -> tuple[JsonObject, _WatchedTable]:
        operation, table = self._operations[name], _WatchedTable(self._ruleset)
        return dict(operation.play(operation.input.read(input, context=self._ruleset), table)), table

    def _move(self, name: str, input: JsonObject) -> tuple[WorkedMove, float | None]:
        """The move, and the chance of being immobilised."""
        try:
            counted = odds(self._operations[name], self._ruleset, input)
        except Malformed as refusal:
            return WorkedMove(reason=refusal.errors[0].detail), None
        if violations := counted["violations"]:
            return WorkedMove(reason=violations[0]["message"], rules=(violations[0]["rule"],)), None
        measures = {each["name"]: each for each in counted["measures"]}
        inches = [each["value"] for each in measures["distance"]["chances"]]
        table = self._played(name, input)[1]
        if name == "movement":
            roll = plan(Route.read(input, context=self._ruleset), table).notation
        else:
            dice = table.rolls if len(inches) > 1 else []
            roll = _sum([str(inches[-1] - sum(parse(each).maximum for each in dice)), *dice])
        mean, bogs = measures["distance"]["mean"], measures.get("immobilised", {}).get("mean")
        return WorkedMove(roll=roll, least=inches[0], mean=mean, most=inches[-1], rules=tuple(table.rules)), bogs

    def _fire(self, category: WeaponCategory, row: JsonObject) -> JsonObject:
        weapon, distance = {"type": row["type"], "range": RANGE}, row["distance"]
        if "fire-rate" in self._operations:
            fire, table = self._played("fire-rate", weapon | {"distance": distance, "movement": row["rate"]})
            return {name: fire[name] for name in ("shots", "band", "hit_modifier")} | {"rules": table.rules}
        firer = {"ballisticSkill": 3, "movement": row["rate"]}
        volley = {"firer": firer, "weapons": [weapon | {"strength": 4}], "target": {"toughness": 4}}
        fire, table = self._played("shooting", volley | {"distance": distance})
        steps = [step for step in table.trail if step["kind"] == "SHOTS" and "band" in step["values"]]
        band = steps[0]["values"]["band"] if steps else Band.CLOSE if distance <= RANGE else Band.OUT_OF_RANGE
        return {"shots": fire["shots"], "band": band, "hit_modifier": 0, "rules": [category.ref]}


def _example_type(category: WeaponCategory) -> str:
    """A type whose numbers show all that the category can do to them."""
    if category.short_range:
        return f"{category.name} 1"
    return f"{category.name} {'2/4' if any(cell.shots is Volume.REDUCED for cell in category.rates) else 3}"


def _sum(terms: list[str]) -> str:
    return "+".join(term for term in terms if term != "0") or "0"


def _one_after_another(first: WorkedMove, second: WorkedMove) -> WorkedMove:
    if not (first.roll and second.roll):
        return second if first.roll else first
    numbers = {name: getattr(first, name) + getattr(second, name) for name in ("least", "mean", "most")}
    rules = tuple(dict.fromkeys(first.rules + second.rules))
    return WorkedMove(roll=_sum([first.roll, second.roll]), **numbers, rules=rules)
