"""Announcing the result of a round, and the tests and rolls that follow it."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from umpire.engine.documents import Due
from umpire.games.effects import Effects
from umpire.games.wh40k.combat.engaged import ROLES, Engaged
from umpire.games.wh40k.combat.inputs import CloseCombatInput, Combatant
from umpire.games.wh40k.combat.melee import Melee
from umpire.games.wh40k.combat.result import Judge, Losses, Result
from umpire.games.wh40k.harm import aftermath
from umpire.games.wh40k.harm.aftermath import force_morale_due, known, stratagems_of
from umpire.games.wh40k.harm.checks import plural
from umpire.games.wh40k.harm.follow_ups import FollowUps
from umpire.games.wh40k.harm.targets import Fighting, ModelGroup, TargetUnit
from umpire.games.wh40k.harm.tracks import DamageTrack, Totals, WoundTrack, commonest
from umpire.games.wh40k.rank import Rank
from umpire.games.wh40k.rulings import read_out
from umpire.rulebook.record import Record
from umpire.rulebook.vocabulary import Event, Permission, Restriction, UnitState, Value
from umpire.wire.model import Model

_LEAST_MODIFIER = -1000


@dataclass
class Ending:
    request: CloseCombatInput
    effects: Effects
    melee: Melee
    judge: Judge
    follow_ups: FollowUps
    result: Result
    totals: dict[Engaged, Totals]
    losses: tuple[Losses, Losses]
    shock: dict[Engaged, int]
    inflicted: dict[Engaged, tuple[UnitState, ...]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.table = self.effects.table
        self.standing = [unit for unit, totals in self.totals.items() if not unit.body.destroyed(totals.lost)]

    def announce(self) -> None:
        table, judge, result = self.table, self.judge, self.result
        scores = [judge.counted(losses) for losses in self.losses]
        names = [
            side[0].name if len(side) == 1 else f"the {ROLES[role]}'s side" for role, side in enumerate(judge.sides)
        ]
        if not judge.chart and scores != [sum(self.totals[unit].unsaved for unit in side) for side in judge.sides]:
            read_out(table, "wounds-that-count")
        if result.loser is not None:
            ending = "is destroyed" if self.losses[result.loser].destroyed else f"loses by {result.margin}"
            verdict = f"{names[result.loser]} {ending}"
        else:
            verdict = "neither side wins"
        counted = f"{'Models' if judge.chart else 'Wounds'} lost: {scores[0]} by {names[0]}"
        text = f"{counted} and {scores[1]} by {names[1]}, so {verdict}."
        table.note(judge.chart or table.ruleset.rule("combat-result"), "RESULT", text, margin=result.margin)
        if judge.chart and result.row:
            table.note(judge.chart, "TABLE", result.row.summary, result=result.row.result, fallBack=result.fall_back)
            if result.loser is not None:
                read_out(table, "result-table-decides")
        if any(map(result.shock, self.standing)):
            read_out(table, "shock-per-unit")

    def due(self) -> Iterator[Due]:
        for unit in self.totals:
            yield from _for(unit, self._losses(unit))
        for unit in self.standing:
            if unit.role == self.result.loser and isinstance(unit.body, WoundTrack):
                yield from self._defeat(unit)
        for unit, totals in self.totals.items():
            if any(foe in self.standing and foe.fights for foe in unit.foes):
                draw = self.result.loser is None
                if draw or not self.judge.chart:
                    self.follow_ups.befall(Event.ROUND_FOUGHT, unit, unit.subject, draw=draw)
            self.inflicted[unit], rolls = self.follow_ups.close(unit, totals)
            yield from rolls
        if self.result.fight_again:
            yield self._next_round()

    def _losses(self, unit: Engaged) -> Iterator[Due]:
        table, body, side, lost = self.table, unit.body, unit.subject.side, self.totals[unit].lost
        groups = unit.sent.groups
        if isinstance(body, WoundTrack):
            for index, group in enumerate(groups):
                if group.leader and lost[index] > body.fresh[index]:
                    for fate in ["KILLED"] * body.groups[index].dead(lost[index]) or ["WOUNDED"]:
                        why = f"A leader of {unit.name} is {fate.lower()}"
                        yield from force_morale_due(table, side, group.rank, fate, why)
        if isinstance(body, DamageTrack):
            yield from aftermath.explosion_due(table, side, self.totals[unit], body.open_topped)
        only_leaders = isinstance(body, WoundTrack) and all(group.leader for group in groups)
        if body.destroyed(lost) and not only_leaders:
            rank = unit.sent.rank or (None if isinstance(body, WoundTrack) else Rank.SUPPORT_UNIT)
            yield from force_morale_due(table, side, rank, "KILLED", f"Nothing is left of {unit.name}")

    def _defeat(self, unit: Engaged) -> Iterator[Due]:
        table, side = self.table, unit.subject.side
        own_roll = self.effects.offers(Event.COMBAT_LOST, unit.subject)
        if own_roll:
            self.follow_ups.befall(Event.COMBAT_LOST, unit, unit.subject, modifier=self._penalty(unit))
        if fearless := self.judge.fearless[unit]:
            self.effects.apply(fearless, f"{unit.name} takes no morale test, and does not break")
            if not self.judge.chart and not own_roll:
                yield from _for(unit, self._no_retreat(unit))
        elif not self.judge.chart:
            yield from _for(unit, [self._morale(table.ruleset.rule("combat-result"), unit, 0)])
            yield from self._pursuit(unit)
        elif unit in self.result.broken:
            yield from _for(unit, force_morale_due(table, side, unit.sent.rank, "BREAKS", "The loser breaks"))
        elif self.result.shock(unit):
            rule = table.ruleset.rule("break-check")
            table.cite(rule, "The loser has fallen back with shock, and has a break check to take.")
            read_out(table, "break-check-shock")
            yield from _for(unit, [self._morale(rule, unit, self.shock[unit])])

    def _morale(self, record: Record, unit: Engaged, shock: int) -> Due:
        more, left = {}, self._survivors(unit)
        if self.effects.in_full:
            feared = (name for foe in unit.foes for name in self.effects.names_with(Value.ENEMY_LEADERSHIP, foe.whole))
            more = known(
                models=left.size,
                states=list(dict.fromkeys([*left.states, UnitState.LOCKED])),
                withCharacter=any(group.leader or group.independent_character for group in left.groups),
                enemyRules=list(dict.fromkeys(feared)),
                turn=self.request.turn,
            )
        side, penalty = unit.subject.side, self._penalty(unit)
        return aftermath.leadership_due(record, self.request, side, unit.sent, "MORALE", shock, penalty, more)

    def _penalty(self, unit: Engaged) -> int:
        """The modifier to a loser's Leadership, for the wounds by which its side lost."""
        rule = self.table.ruleset.rule("combat-result")
        wounds = max(self.losses[unit.role].wounds_lost - self.losses[1 - unit.role].wounds_lost, 0)
        modifier = max(-wounds * rule.number("leadershipPerWound"), _LEAST_MODIFIER)
        if modifier:
            text = f"For losing by {plural(wounds, 'wound')}, its test is at {modifier:+} Leadership."
            self.table.cite(rule, text, modifier=modifier)
        return modifier

    def _pursuit(self, loser: Engaged) -> Iterator[Due]:
        ruleset, side = self.table.ruleset, loser.subject.side.other
        for winner in (foe for foe in loser.foes if foe in self.standing and foe.fights and foe.touches(loser)):
            subject = winner.whole.in_states(ruleset, winner.damage(self.totals[winner].lost))
            if self.effects.first(Restriction.NO_SWEEPING, subject, f"{winner.name} cannot pursue"):
                continue
            own, fled = (
                commonest((group.initiative, group.models) for group in self._survivors(unit).groups)
                for unit in (winner, loser)
            )
            input = {"winnerInitiative": own, "loserInitiative": fled} | stratagems_of(self.request, side)
            if names := self.effects.names_with(Permission.ESCAPE_SWEEP, loser.subject):
                input |= known(loserRules=list(names), margin=self.melee.could_hurt(loser) and self.result.margin)
            ref = ruleset.rule("sweeping-advance").ref
            yield Due(
                operation="sweeping-advance", side=side, rule=ref, input=input, unit=winner.place, target=loser.place
            )

    def _no_retreat(self, unit: Engaged) -> Iterator[Due]:
        table, side = self.table, unit.subject.side
        rule, left = table.ruleset.rule("no-retreat"), self._survivors(unit)
        if rule.switches.get("onlyIfItCanBeHurt") and not self.melee.could_hurt(unit):
            table.cite(rule, f"No foe could hurt {unit.name}, so it takes no wounds for losing.")
            return
        table.cite(rule, "Instead it takes wounds for the margin by which it lost.")
        groups = tuple(ModelGroup.model_validate(_fields(group, ModelGroup)) for group in left.groups)
        target = TargetUnit.model_validate(_fields(left, Fighting) | {"name": left.name, "groups": groups})
        input = {"unit": target.as_json(defaults=False), "margin": self.result.margin}
        yield Due.of("no-retreat", rule, input | stratagems_of(self.request, side), side=side)

    def _next_round(self) -> Due:
        again: dict[str, object] = {"round": self.request.round + 1, "charged": False, "through_cover": False}
        whole = len(self.standing) == len(self.totals)
        for role, side in zip(ROLES, self.judge.sides, strict=True):
            first, *allies = (self._in_next_round(unit, whole) for unit in side if unit in self.standing)
            again |= {role: first, f"{role}_allies": tuple(allies)}
        input = self.request.model_copy(update=again).as_json(defaults=False)
        chart = self.table.ruleset.chart("combat-result-table")
        return Due.of("close-combat", chart, input)

    def _in_next_round(self, unit: Engaged, same_units: bool) -> Combatant:
        """A unit or a group is named by its place, which changes once others are gone."""
        left = self._survivors(unit)
        same_groups = all(len(self._survivors(foe).groups) == len(foe.sent.groups) for foe in unit.foes)
        forgotten = ({} if same_units else {"strikes": ()}) | ({} if same_groups and same_units else {"picked": None})
        damage = unit.damage(self.totals[unit].lost)
        changes = {
            "shock": aftermath.with_shock(left, self.shock[unit]),
            "states": tuple(dict.fromkeys((*left.states, *damage, *self.inflicted[unit]))),
            "groups": tuple(group.model_copy(update=forgotten) for group in left.groups),
        }
        return left.model_copy(update=changes)

    def _survivors(self, unit: Engaged) -> Combatant:
        return unit.survivors(self.totals[unit].lost)


def _for(unit: Engaged, dues: Iterator[Due] | list[Due]) -> Iterator[Due]:
    return (due if unit.place is None else due.model_copy(update={"unit": unit.place}) for due in dues)


def _fields(source: Model, model: type[Model]) -> dict[str, object]:
    return {name: getattr(source, name) for name in model.model_fields}
