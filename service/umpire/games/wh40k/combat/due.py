"""Announcing the result of a round, and the tests and rolls that follow it."""

from collections.abc import Iterator
from dataclasses import dataclass

from umpire.engine.documents import Due, Side
from umpire.games.effects import Effects
from umpire.games.wh40k.combat.inputs import CloseCombatInput, Combatant
from umpire.games.wh40k.combat.parties import Party
from umpire.games.wh40k.combat.result import Judge, Result, Tally
from umpire.games.wh40k.harm.aftermath import force_morale_due, leadership_due, stratagems_of, with_shock
from umpire.games.wh40k.harm.checks import plural
from umpire.games.wh40k.harm.targets import Fighting, ModelGroup, Standing, TargetUnit
from umpire.games.wh40k.harm.units import Lost, Toll, Unit, commonest
from umpire.games.wh40k.rulings import read_out
from umpire.wire.model import Model


@dataclass(frozen=True)
class Ending:
    """Each pair is the attacker's and then the defender's."""

    request: CloseCombatInput
    effects: Effects
    judge: Judge
    result: Result
    tolls: tuple[Toll, ...]
    tallies: tuple[Tally, ...]
    shock: tuple[int, ...]

    def announce(self) -> None:
        table, judge, result = self.effects.table, self.judge, self.result
        (attacker, defender), scores = judge.parties, [judge.score(tally) for tally in self.tallies]
        if not judge.chart and scores != [toll.unsaved for toll in self.tolls]:
            read_out(table, "wounds-that-count")
        if result.loser is not None:
            ending = "is destroyed" if self.tallies[result.loser].destroyed else f"loses by {result.margin}"
            verdict = f"{judge.parties[result.loser].name} {ending}"
        else:
            verdict = "neither side wins"
        counted = f"{'Models' if judge.chart else 'Wounds'} lost: {scores[0]} by {attacker.name}"
        text = f"{counted} and {scores[1]} by {defender.name}, so {verdict}."
        table.note(judge.chart or table.ruleset.rule("combat-result"), "RESULT", text, margin=result.margin)
        if judge.chart and result.row:
            table.note(judge.chart, "TABLE", result.row.summary, result=result.row.result, fallBack=result.fall_back)
            if result.loser is not None:
                read_out(table, "result-table-decides")
        if result.shock:
            read_out(table, "shock-per-unit")

    def due(self) -> Iterator[Due]:
        for party, toll in zip(self.judge.parties, self.tolls, strict=True):
            yield from self._losses(party, toll.lost)
        loser = self.result.loser
        if self.result.fight_again:
            yield self._next_round()
        if loser is None or self.tallies[loser].destroyed or not isinstance(self.judge.parties[loser].body, Unit):
            return
        if fearless := self.judge.fearless[loser]:
            self.effects.apply(fearless, "the loser takes no test, and does not break")
            if not self.judge.chart:
                yield self._no_retreat(loser)
        elif self.judge.chart:
            yield from self._break_check(loser)
        else:
            yield from self._morale_and_pursuit(loser)

    def _losses(self, party: Party, lost: Lost) -> Iterator[Due]:
        table, body, side = self.effects.table, party.body, party.subject.side
        groups = party.combatant.groups
        if isinstance(body, Unit):
            for index, group in enumerate(groups):
                if group.leader and lost[index] > body.fresh[index]:
                    dead = body.groups[index].dead(lost[index])
                    for fate in ["KILLED"] * dead or ["WOUNDED"]:
                        why = f"A leader of {party.name} is {fate.lower()}"
                        yield from force_morale_due(table, side, group.leader, fate, why)
        only_leaders = isinstance(body, Unit) and all(group.leader for group in groups)
        if body.destroyed(lost) and not only_leaders:
            standing = party.combatant.standing or (None if isinstance(body, Unit) else Standing.SUPPORT_UNIT)
            yield from force_morale_due(table, side, standing, "KILLED", f"Nothing is left of {party.name}")

    def _break_check(self, loser: int) -> Iterator[Due]:
        table, party = self.effects.table, self.judge.parties[loser]
        side, unit = party.subject.side, party.combatant
        if self.result.breaks:
            yield from force_morale_due(table, side, unit.standing, "BREAKS", "The loser breaks")
        elif self.result.shock:
            rule = table.ruleset.rule("break-check")
            table.cite(rule, "The loser has fallen back with shock, and has a break check to take.")
            read_out(table, "break-check-shock")
            yield leadership_due(rule, self.request, side, unit, "MORALE", self.shock[loser], self._penalty(loser))

    def _penalty(self, loser: int) -> int:
        """The modifier to the loser's Leadership, for the wounds by which it lost."""
        table = self.effects.table
        rule = table.ruleset.rule("combat-result")
        wounds = max(self.tallies[loser].wounds - self.tallies[1 - loser].wounds, 0)
        modifier = max(-wounds * rule.number("leadershipPerWound"), _LEAST_MODIFIER)
        if modifier:
            text = f"For losing by {plural(wounds, 'wound')}, its test is at {modifier:+} Leadership."
            table.cite(rule, text, modifier=modifier)
        return modifier

    def _morale_and_pursuit(self, loser: int) -> Iterator[Due]:
        ruleset, party = self.effects.table.ruleset, self.judge.parties[loser]
        side = party.subject.side
        rule = ruleset.rule("combat-result")
        yield leadership_due(rule, self.request, side, party.combatant, "MORALE", 0, self._penalty(loser))
        winner, fled = (
            commonest((group.initiative, group.models) for group in self._survivors(index).groups)
            for index in (1 - loser, loser)
        )
        input = {"winnerInitiative": winner, "loserInitiative": fled} | stratagems_of(self.request, side.other)
        yield Due(operation="sweeping-advance", side=side.other, rule=ruleset.rule("sweeping-advance").ref, input=input)

    def _no_retreat(self, loser: int) -> Due:
        table, side = self.effects.table, self.judge.parties[loser].subject.side
        rule, unit = table.ruleset.rule("no-retreat"), self._survivors(loser)
        table.cite(rule, "Instead it takes wounds for the margin by which it lost.")
        groups = tuple(ModelGroup.model_validate(_fields(group, ModelGroup)) for group in unit.groups)
        target = TargetUnit.model_validate(_fields(unit, Fighting) | {"name": unit.name, "groups": groups})
        input = {"unit": target.as_json(defaults=False), "margin": self.result.margin}
        return Due(operation="no-retreat", side=side, rule=rule.ref, input=input | stratagems_of(self.request, side))

    def _next_round(self) -> Due:
        attacker, defender = (
            unit.model_copy(update={"shock": with_shock(unit, self.shock[index])})
            for index, unit in enumerate(map(self._survivors, (0, 1)))
        )
        again = {"attacker": attacker, "defender": defender, "round": self.request.round + 1}
        request = self.request.model_copy(update=again | {"charged": False, "through_cover": False})
        chart = self.effects.table.ruleset.chart("combat-result-table")
        return Due(operation="close-combat", side=Side.ACTING, rule=chart.ref, input=request.as_json(defaults=False))

    def _survivors(self, index: int) -> Combatant:
        return self.judge.parties[index].survivors(self.tolls[index].lost)


_LEAST_MODIFIER = -1000


def _fields(source: Model, model: type[Model]) -> dict[str, object]:
    return {name: getattr(source, name) for name in model.model_fields}
