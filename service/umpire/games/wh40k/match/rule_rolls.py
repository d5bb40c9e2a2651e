"""The rolls that special rules have to themselves, such as Blind's test or It Will Not Die."""

from collections.abc import Iterator

from umpire.games.rule_reading import special_rule_named
from umpire.games.wh40k.match.lookup import grouped, units_left
from umpire.games.wh40k.match.offering import UnitOffer
from umpire.games.wh40k.match.participants import OwnUnit, Units
from umpire.games.wh40k.match.play import UnitPlay
from umpire.games.wh40k.match.state import MEMORY, ArmySeat, ArmySide, ConditionCode
from umpire.games.wh40k.match.tracked_unit import TrackedUnit
from umpire.games.wh40k.rule_roll import RuleRollOutcome, rule_roll
from umpire.matches import dues
from umpire.matches.action import AnyAction
from umpire.matches.seat import AnySeat
from umpire.rulebook.rules import Rule, RuleMoment
from umpire.wire.documents import JsonObject

_BLAZE = "soul-blaze"


class RuleRoll(UnitPlay):
    operation = rule_roll
    input = OwnUnit

    def check_units(self, action: AnyAction, units: Units) -> None:
        rule = special_rule_named(action.ruleset, str(action.input.get("rule")))
        if units.unit and not action.due and (rule is None or rule.id not in _at_will(units.unit)):
            units.unit.forbid(MEMORY, "NOT_DUE", "has no such roll to make now.", "/rule")

    def unit_offers(self, seat: AnySeat, units: list[TrackedUnit]) -> Iterator[UnitOffer]:
        own_turn = seat.board.active_player == seat.player
        for rules, alike in grouped(units, _at_will).items() if own_turn else ():
            if rules:
                yield UnitOffer(alike, (self.choice("/rule", rules),))

    def is_binding(self, seat: AnySeat, input: JsonObject) -> bool:
        """It is if a result could hurt the unit."""
        rule = special_rule_named(seat.ruleset, input.get("rule", ""))
        results = (rule.own_roll.passed, rule.own_roll.failed) if rule and rule.own_roll else ()
        hurts = any(each.hits or each.wounds_per_point or each.code in ConditionCode.__members__ for each in results)
        return hurts and "unitId" in input

    def describe(self, unit: TrackedUnit, units: Units) -> None:
        units.known |= unit.shock_state("shock")
        units.assumed |= unit.traits("movementTypes", "specialRules") | unit.states()
        units.assumed |= {"leadership": unit.leadership, "initiative": unit.target().get("initiative") or 1}

    def affect(self, action: AnyAction, units: Units, outcome: RuleRollOutcome) -> None:
        unit, rule = units.unit, special_rule_named(action.ruleset, action.input_of(rule_roll).rule)
        if not (unit and rule):
            return
        unit.state.done_this_turn += () if action.due else (self.name,)
        unit.state.immobilised &= not (rule.id == "repair" and outcome.passed)
        unit.state.done_this_phase += ("shooting",) * (rule.reminder is RuleMoment.SHOOTING)
        unit.heal(outcome.wounds_restored)
        unit.wound(outcome.wounds_lost)
        returned = unit.state.lost_this_phase if outcome.result == "RESTORED" else outcome.models_returned
        if returned:
            unit.set_models(min(unit.state.models + returned, unit.state.starting_models))
        if outcome.result == "BANISHED":
            unit.lose(unit.state.models)
        if outcome.result in ConditionCode.__members__:
            unit.gain_through_next_turn(ConditionCode(outcome.result))
        if outcome.distance is not None:
            unit.state.locked_with = ()
        if rule.id == _BLAZE and not outcome.due:
            unit.state.remove_condition(ConditionCode.ABLAZE)
        action.text = f"{action.player}'s {unit.name} rolls for {rule.name}: {_words(outcome)}."

    def phrase(self, outcome: RuleRollOutcome) -> str:
        return f"rolls for a special rule: {_words(outcome)}"


def _at_will(unit: TrackedUnit) -> tuple[str, ...]:
    """The rules whose roll no outcome calls for, such as Repair. A unit makes one in a turn, and may fire or repair."""
    if rule_roll.name in unit.state.done_this_turn:
        return ()
    moments = [RuleMoment.START_OF_TURN, *[RuleMoment.SHOOTING] * ("shooting" not in unit.state.done_this_phase)]
    return tuple(rule.id for rule, _ in _with_own_roll(unit, *moments))


def _with_own_roll(unit: TrackedUnit, *moments: RuleMoment) -> Iterator[tuple[Rule, int | None]]:
    """Its rules that have a roll at these moments, each with its number."""
    for best, *_ in unit.rules.by_id.values():
        if isinstance(rule := best.record, Rule) and rule.own_roll and rule.reminder in moments:
            yield rule, best.number


def _words(outcome: RuleRollOutcome) -> str:
    return outcome.result.replace("_", " ").lower() + (f' {outcome.distance}"' if outcome.distance else "")


def call_at_turn_end(seat: ArmySeat, *ended: ArmySide) -> None:
    """Units that are ablaze burn, and the wounded of these sides may recover."""
    for side in seat.board.sides:
        for unit in (each for each in units_left(seat, side) if each.state.deployed):
            for name, rule in _at_turn_end(unit, own=any(side is each for each in ended)):
                input = {"unitId": unit.id, "rule": name}
                dues.call_for(seat, side.name, rule_roll.name, rule.id, input, binding=rule.id == _BLAZE)


def _at_turn_end(unit: TrackedUnit, *, own: bool) -> Iterator[tuple[str, Rule]]:
    state, ruleset = unit.state, unit.seat.ruleset
    if state.has(ConditionCode.ABLAZE) and _BLAZE in ruleset:
        yield ruleset.rule(_BLAZE).name, ruleset.rule(_BLAZE)
    if own and (state.wounds_lost or any(state.wounds_taken)):
        for rule, number in _with_own_roll(unit, RuleMoment.END_OF_TURN):
            if rule.id != _BLAZE:
                yield f"{rule.name} ({number}+)" if number else rule.name, rule
