"""What one use of each stratagem destroys or saves, in its best case between two armies."""

from collections.abc import Generator, Iterable, Iterator
from dataclasses import dataclass, field
from enum import auto

from umpire.analysis.attacks import (
    CLOSE_COMBAT,
    SHOOTING,
    Attacks,
    Budget,
    Means,
    NoOdds,
    NoOddsReason,
    Part,
    Setting,
    is_armoured,
    models_destroyed,
    points_of,
    ready_units,
)
from umpire.analysis.best_cases import MODELS_COVERED, Trial, trials, unpriced_worth
from umpire.analysis.comparison import stamp
from umpire.analysis.zones import needed_zones
from umpire.engine.documents import RulesetStamp
from umpire.engine.referee import Referee
from umpire.games.inputs import Zone
from umpire.games.subject import requirement
from umpire.games.wh40k.army import Army, ArmyUnit, Role
from umpire.games.wh40k.unit_types import UnitType
from umpire.rulebook.effects import Effect, Whose
from umpire.rulebook.movement import Rate
from umpire.rulebook.stratagems import Duration, Stratagem
from umpire.rulebook.vocabulary import Fact, Restriction
from umpire.wire.documents import Json, JsonObject
from umpire.wire.errors import Malformed, UmpireError
from umpire.wire.model import Code, Model, Name

MAX_PAIRS = 2_500
_MOST_TARGETS = 40  # In one `stratagem-attack`.
_LOSSES = {SHOOTING: ("casualties", "destroyed"), CLOSE_COMBAT: ("defenderCasualties", "attackerCasualties")}
# The facts that say where a unit is, and so cannot be true of a whole army at once.
_PLACES = {Fact.IN_OWNERS_ZONE, Fact.INSIDE_TERRAIN, Fact.FROM_RESERVE, *(f for f in Fact if f.endswith("DISTANCE"))}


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


def stratagem_worth(referee: Referee, body: Json) -> JsonObject:
    """Answer a StratagemWorthRequest with StratagemWorths."""
    valuation = Valuation(referee, body)
    return valuation.answer(valuation)


@dataclass
class _Best:
    """The best case found so far."""

    points: float = 0
    fields: JsonObject = field(default_factory=dict)
    counted: bool = False
    """Whether any attack had odds."""
    too_costly: bool = False

    def has_odds(self, means: Means | NoOdds) -> Means | None:
        if isinstance(means, Means):
            self.counted = True
            return means
        self.too_costly |= means.code is NoOddsReason.TOO_COSTLY
        return None


class Valuation:
    """A request that is within the limit. Iterating gives each item, and None after each step towards the next."""

    def __init__(self, referee: Referee, body: Json) -> None:
        request = StratagemWorthRequest.read(body)
        if (pairs := len(request.army.units) * len(request.opponent.units)) > MAX_PAIRS:
            detail = f"These armies make {pairs:,} pairs of units, and the limit is {MAX_PAIRS:,}."
            raise Malformed.at("", "COMPARISON_TOO_LARGE", detail)
        self._operations = referee.operations
        self._ruleset = ruleset = referee.library.ruleset(request.ruleset)
        self._own, self._theirs = ready_units(request.army, ruleset), ready_units(request.opponent, ruleset)
        self._own_names, self._their_names = request.army.unit_names(), request.opponent.unit_names()
        self.stratagems = sorted(ruleset.all(Stratagem), key=lambda each: each.id)
        self._budget = Budget()
        self._attacks: dict[tuple[str, Setting], Attacks] = {}

    def __iter__(self) -> Iterator[JsonObject | None]:
        for stratagem in self.stratagems:
            fields = yield from self._worth(stratagem)
            yield StratagemWorth(stratagem=stratagem.id, name=stratagem.name, **fields).as_json()

    def answer(self, steps: Iterable[JsonObject | None]) -> JsonObject:
        return {"ruleset": stamp(self._ruleset), "items": list(filter(None, steps))}

    def _worth(self, stratagem: Stratagem) -> Generator[None, None, JsonObject]:
        best, ruleset = _Best(), self._ruleset
        unpriced = unpriced_worth(stratagem, ruleset)
        if attack := next((effect for effect in stratagem.effects if effect.attack), None):
            yield from self._try_own_attack(stratagem, attack, best)
        elif to_try := trials(stratagem, ruleset, self._operations):
            played = False
            for trial in to_try:
                played |= yield from self._try_change(stratagem, trial, best)
            if not played and best.counted and _only_grants_procedures(stratagem, self):
                return _no_figure(unpriced)
        elif _endangers(stratagem):
            yield from self._try_dangerous_ground(stratagem, best)
        else:
            return _no_figure(unpriced)
        if not best.fields:
            return self._no_gain(stratagem, best)
        assumptions = [*best.fields["assumptions"], *self._caveats(stratagem, best)]
        basis = " ".join([best.fields["basis"], *assumptions])
        return best.fields | {"points_per_use": best.points, "assumptions": assumptions, "basis": basis}

    def _no_gain(self, stratagem: Stratagem, best: _Best) -> JsonObject:
        if best.too_costly:
            return {"basis": "The odds of the attacks that it could change would take too long to work out."}
        conditions = self._conditions(stratagem)
        needs = f" It applies only if {conditions}." if conditions else ""
        return {"points_per_use": 0, "basis": f"It gains nothing in any attack between these two armies.{needs}"}

    def _conditions(self, stratagem: Stratagem) -> str:
        return " and ".join(requirement(self._ruleset, each) for each in stratagem.conditions)

    def _caveats(self, stratagem: Stratagem, best: _Best) -> Iterator[str]:
        if conditions := self._conditions(stratagem):
            yield f"It is assumed that {conditions}."
        if any(effect.units is Whose.BOTH for effect in stratagem.effects):
            yield "It acts on both sides, and what it does for the opponent is not counted."
        if best.fields["input_without"] and (stratagem.standing or stratagem.duration is not Duration.ACTION):
            yield "This is one attack, and the stratagem can bear on several."
        if best.too_costly:
            yield "Some attacks were left out, as their odds would take too long to work out."

    # A stratagem that changes an attack

    def _means(self, name: str, setting: Setting, attacker: ArmyUnit, target: ArmyUnit) -> Means | NoOdds:
        return self._attacks_in(name, setting).means(attacker, target)

    def _attacks_in(self, name: str, setting: Setting) -> Attacks:
        if (name, setting) not in self._attacks:
            operation = self._operations[name]
            self._attacks[name, setting] = Attacks(operation, self._ruleset, setting, _LOSSES[name], self._budget)
        return self._attacks[name, setting]

    def _try_change(self, stratagem: Stratagem, trial: Trial, best: _Best) -> Generator[None, None, bool]:
        """Count every pair of units with the stratagem and without it. True if it was ever played."""
        name, played = trial.operation.name, False
        attackers, targets = (self._own, self._theirs) if trial.owner_attacks else (self._theirs, self._own)
        pairs = []
        for attacker in attackers:
            settings = trial.settings(stratagem, attacker)
            for target in targets:
                own, theirs = (attacker, target) if trial.owner_attacks else (target, attacker)
                if trial.admits(own, theirs) and (
                    base := best.has_odds(self._means(name, settings[0], attacker, target))
                ):
                    pairs.append((_most_to_gain(trial, attacker, target, base), attacker, target, settings[1], base))
                    yield
        for most, attacker, target, setting, base in sorted(pairs, key=lambda pair: -pair[0]):
            if most <= best.points:
                break
            if changed := best.has_odds(self._means(name, setting, attacker, target)):
                played |= stratagem.ref in changed.rules
                before, after = _net_points(attacker, target, base), _net_points(attacker, target, changed)
                gain = after - before if trial.owner_attacks else before - after
                if gain > best.points + 1e-9:
                    best.points = gain
                    best.fields = self._change_fields(trial, setting, attacker, target, base, changed)
            yield
        return played

    def _change_fields(
        self, trial: Trial, setting: Setting, attacker: ArmyUnit, target: ArmyUnit, base: Means, changed: Means
    ) -> JsonObject:
        own, theirs = (attacker, target) if trial.owner_attacks else (target, attacker)
        names = f"your {self._own_names[own.id]}", f"their {self._their_names[theirs.id]}"
        by, on = names if trial.owner_attacks else reversed(names)
        shooting = trial.operation.name == SHOOTING
        attack = f'Fire from {by} at {on}, {setting.distance:g}" away,' if shooting else f"A charge by {by} on {on}"
        before, after = (_net_points(attacker, target, means) for means in (base, changed))
        net = "" if shooting else " The points that the charging unit loses are taken off."
        return {
            "basis": f"{attack} destroys {after:.1f} points with it and {before:.1f} without.{net}",
            "benefit": Benefit.DESTROYS if trial.owner_attacks else Benefit.SAVES,
            "unit_id": own.id,
            "opponent_unit_ids": [theirs.id],
            "assumptions": list(_shooting_assumptions(setting, target)) if shooting else ["One round is fought."],
            "not_applied": changed.not_applied,
            "operation": trial.operation.name,
            "input": changed.input,
            "input_without": base.input,
        }

    # A stratagem that does harm by itself

    def _harm(self, name: str, input: JsonObject, best: _Best) -> Means | None:
        operation = self._operations[name]
        try:
            request = operation.input.read(input, context=self._ruleset)
        except UmpireError:
            return None
        wanted = [measure for measure in _LOSSES[SHOOTING] if measure in operation.measures.values()]
        return best.has_odds(self._budget.means(operation, self._ruleset, request, input, wanted))

    def _targets(self, stratagem: Stratagem) -> Iterator[tuple[ArmyUnit, JsonObject]]:
        """Each of the opponent's units, as the `target` of an attack where the stratagem needs it to be."""
        attacks = self._attacks_in(SHOOTING, Setting(target_zone=needed_zones(stratagem)[1] or Zone.NEITHER))
        for unit in self._theirs:
            if isinstance(part := attacks.target_part(unit), Part):
                yield unit, part.json["target"]

    def _try_own_attack(self, stratagem: Stratagem, effect: Effect, best: _Best) -> Iterator[None]:
        assert effect.attack
        facts = {each.fact for each in (*stratagem.conditions, *effect.conditions) if each.holds}
        use: JsonObject = {"stratagem": stratagem.id}
        if effect.attack.ram_distance is not None or Fact.DESTROYED_VEHICLE in facts:
            if not (wreck := self._heaviest_vehicle()):
                return
            use["thrown"] = wreck
        maker = self._maker(use, stratagem, best) if effect.units is Whose.OWNER else None
        if effect.units is Whose.OWNER and not maker:
            return
        if maker:
            use["unit"] = _unit_in_play(maker, stratagem)
        struck = []
        for unit, target in self._targets(stratagem):
            aimed = target | {"troops": unit.role is Role.TROOPS}
            aimed |= {"modelsCovered": MODELS_COVERED} if effect.attack.blast else {}
            if means := self._harm("stratagem-attack", use | {"targets": [aimed]}, best):
                struck.append((points_of(unit, models_destroyed(unit, means)), unit, means))
            yield
        if struck and not (effect.attack.every_unit and facts.isdisjoint(_PLACES)):
            struck = [max(struck, key=lambda each: each[0])]
        if points := sum(each[0] for each in struck):
            targets = [means.input["targets"][0] for _, _, means in struck]
            by = f"Made by your {self._own_names[maker.id]}, its" if maker else "Its"
            names = ", ".join(self._their_names[unit.id] for _, unit, _ in struck)
            stance = "A vehicle is hit on its front." if is_armoured(struck[0][1]) else "The target is in the open."
            covers = [f"The blast covers up to {MODELS_COVERED} models."] if effect.attack.blast else []
            best.points = points
            best.fields = _harm_fields([(unit, means) for _, unit, means in struck]) | {
                "basis": f"{by} attack on their {names} destroys {points:.1f} points.",
                "unit_id": maker and maker.id,
                "assumptions": [stance, *covers],
                "operation": "stratagem-attack",
                "input": use | {"targets": targets} if len(targets) <= _MOST_TARGETS else None,
            }

    def _maker(self, use: JsonObject, stratagem: Stratagem, best: _Best) -> ArmyUnit | None:
        """One of the owner's units that the rules allow to make the stratagem's attack."""
        for unit in self._own:
            if self._harm("stratagem-attack", use | {"unit": _unit_in_play(unit, stratagem), "targets": []}, best):
                return unit
        return None

    def _heaviest_vehicle(self) -> JsonObject | None:
        hulls = [
            (min(line.rear, 20), unit.is_a(UnitType.TANK))
            for unit in self._theirs
            for line in unit.stat_lines
            if line.rear and unit.vehicle
        ]
        return dict(zip(("rearArmour", "tank"), max(hulls), strict=True)) if hulls else None

    def _try_dangerous_ground(self, stratagem: Stratagem, best: _Best) -> Iterator[None]:
        for unit, target in self._targets(stratagem):
            if is_armoured(unit):
                continue  # A vehicle is only immobilised.
            profile = target | max(target.get("groups", [{}]), key=lambda group: group.get("models", 1))
            input = {name: profile[name] for name in _ON_FOOT if name in profile} | {"models": max(unit.models, 1)}
            means = self._harm("dangerous-terrain", input, best)
            if means and (points := points_of(unit, means.of["casualties"])) > best.points:
                best.points = points
                best.fields = _harm_fields([(unit, means)]) | {
                    "basis": f"One move by their {self._their_names[unit.id]} over its dangerous ground destroys "
                    f"{points:.1f} points.",
                    "assumptions": ["Every model tests, with the unit's commonest profile."],
                    "operation": "dangerous-terrain",
                    "input": input,
                }
            yield


_ON_FOOT = ("wounds", "save", "invulnerableSave", "feelNoPain", "movementTypes", "specialRules")


def _no_figure(unpriced: str | None) -> JsonObject:
    if unpriced:
        return {"basis": f"Its worth is {unpriced}. No attack's odds can put that in points."}
    return {"basis": "It changes nothing that the odds of an attack count, so they cannot put it in points."}


def _only_grants_procedures(stratagem: Stratagem, valuation: Valuation) -> bool:
    rules = [effect.rule and valuation._ruleset.rule(effect.rule) for effect in stratagem.effects]
    return all(rule and not rule.effects for rule in rules)


def _endangers(stratagem: Stratagem) -> bool:
    on_opponent = (each for each in stratagem.effects if each.units is not Whose.OWNER)
    marked = bool(stratagem.markers and stratagem.markers.dangerous)
    return marked or any(each.restriction is Restriction.DANGEROUS_GROUND for each in on_opponent)


def _net_points(attacker: ArmyUnit, target: ArmyUnit, means: Means) -> float:
    lost = points_of(attacker, means.of.get("attackerCasualties", 0))
    return points_of(target, models_destroyed(target, means)) - lost


def _most_to_gain(trial: Trial, attacker: ArmyUnit, target: ArmyUnit, base: Means) -> float:
    """No stratagem can save more than is lost, or destroy more than is left, so most pairs need not be tried."""
    net = _net_points(attacker, target, base)
    if trial.owner_attacks:
        return points_of(target, max(target.models, 1)) - net
    return net if trial.operation.name == SHOOTING else net + points_of(attacker, max(attacker.models, 1))


def _shooting_assumptions(setting: Setting, target: ArmyUnit) -> Iterator[str]:
    firer = "stands still" if setting.movement is Rate.STATIONARY else "has moved"
    cover = f"has a {setting.cover_save}+ cover save" if setting.cover_save else "is in the open"
    stance = "is behind the stratagem's markers" if setting.behind else cover
    stance += " and has gone to ground" if setting.gone_to_ground else ""
    yield f"The firer {firer}{' at night' if setting.night else ''}, and the target {stance}."
    if is_armoured(target):
        yield "The vehicle is hit on its front."
    elif target.models > 1:
        yield f"A blast or a template covers up to {setting.models_covered} models."


def _unit_in_play(unit: ArmyUnit, stratagem: Stratagem) -> JsonObject:
    kind = unit.model_dump(mode="json", include={"movement_types", "vehicle", "special_rules"}, exclude_defaults=True)
    return kind | {"troops": unit.role is Role.TROOPS, "zone": (needed_zones(stratagem)[0] or Zone.NEITHER).value}


def _harm_fields(struck: list[tuple[ArmyUnit, Means]]) -> JsonObject:
    return {
        "benefit": Benefit.DESTROYS,
        "opponent_unit_ids": [unit.id for unit, _ in struck],
        "not_applied": list(dict.fromkeys(name for _, means in struck for name in means.not_applied)),
        "input_without": None,
    }
