"""Hits on models: the roll to wound, saves, Feel No Pain and casualties."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from math import lcm, log2

from umpire.dice.distribution import Distribution
from umpire.engine.table import Table
from umpire.games.effects import Effects
from umpire.games.wh40k.harm import spreads
from umpire.games.wh40k.harm.blows import Blow, Protection, protection
from umpire.games.wh40k.harm.checks import NEVER, Check, Reroll, plural
from umpire.games.wh40k.harm.spreads import Chain, Spread, Tries
from umpire.games.wh40k.harm.units import Lost, State, Toll, Unit
from umpire.games.wh40k.rulings import read_out
from umpire.rulebook.record import Record
from umpire.rulebook.vocabulary import Throw


@dataclass(frozen=True)
class Tracking:
    """What a count keeps in its states. Each measure is counted by itself, since together they cost far more."""

    losses: bool = False
    unsaved: bool = False
    armour_saves: bool = False
    """Only whether there has been one."""


@dataclass(frozen=True)
class Wounding:
    """What one weapon's hits do to one unit."""

    blow: Blow
    unit: Unit
    to_wound: Check
    protections: tuple[tuple[Protection, Protection], ...]
    """For each of the unit's groups: against an ordinary wound, and against a rending one."""
    instant: tuple[bool, ...]
    only: int | None = None
    """The group that takes every wound, if the hits are aimed."""

    def aimed_at(self, table: Table, index: int) -> "Wounding":
        """The same hits on one group or on the leader alone, and so against that Toughness."""
        models, check = self.unit.everyone[index], self.to_wound
        reroll = check.reroll.record if check.reroll else None
        to_wound = _to_wound(table, self.blow, models.toughness, f"{models.name} ", reroll, check.rends_on)
        return replace(self, to_wound=to_wound, only=index)

    def throw(self, table: Table, hits: int, toll: Toll, start: Lost, leader: "Wounding | None" = None) -> None:
        """`start` is the unit as the attack found it. With `leader`, one of the hits is his."""
        lots: Counter[tuple[bool, int]] = Counter()
        if leader:
            hits -= 1
            wounded = leader.to_wound.throw(table, 1)
            if wounded.total:
                lots[bool(wounded.rending), len(self.unit.groups)] = 1
        passed = self.to_wound.throw(table, hits)
        toll.wounds += passed.total + lots.total()
        waiting = [False] * passed.ordinary + [True] * passed.rending
        queue = self._queue(start)
        if waiting and len(self.unit.groups) > 1 and self.only is None:
            read_out(table, "order-of-wounds")
        while waiting or lots:
            room = self._room(toll.lost, queue) or len(waiting)
            for rending in waiting[:room]:
                lots[rending, self._next_group(toll.lost, queue, toll.turn)] += 1
                toll.turn += bool(queue)
            self._save(table, lots, toll)
            waiting, lots = waiting[room:], Counter()

    def _queue(self, start: Lost) -> tuple[int, ...]:
        return self.unit.queue(start) if self.only is None else ()

    def _next_group(self, lost: Lost, queue: tuple[int, ...], turn: int) -> int:
        return self.unit.next_group(lost, queue, turn) if self.only is None else self.only

    def _room(self, lost: Lost, queue: tuple[int, ...]) -> int | None:
        """How many wounds can be saved together, if the rest depend on whether the nearest group survives them."""
        index = self._next_group(lost, queue, 0)
        if queue or self.only is not None or index == len(self.unit.groups) - 1:
            return None
        return self.unit.groups[index].endurance(lost[index], self.instant[index])

    def _save(self, table: Table, lots: Counter[tuple[bool, int]], toll: Toll) -> None:
        """Take the saves of some wounds, which are listed by whether they rend and by their group."""
        failed = {index: 0 for _, index in lots}
        shrugs: dict[int, tuple[Check, int]] = {}
        for (rending, index), wounds in sorted(lots.items(), key=lambda lot: lot[0][0]):
            guard = self.protections[index][rending]
            if len(self.unit.groups) > 1:
                text = f"{plural(wounds, 'rending wound' if rending else 'wound')} on {self.unit.everyone[index].name}."
                table.note(table.ruleset.rule("wound-allocation"), "ALLOCATION", text, group=index, wounds=wounds)
            saved = guard.throw_saves(table, wounds)
            toll.saves += saved
            toll.armour_saves += saved if guard.by_armour else 0
            failed[index] += wounds - saved
            if guard.feel_no_pain:
                shrugs[index] = guard.feel_no_pain, wounds - saved + (shrugs[index][1] if index in shrugs else 0)
        for index, unsaved in failed.items():
            if index in shrugs:
                check, wounds = shrugs[index]
                unsaved -= check.throw(table, wounds).total
            if unsaved:
                self._suffer(table, index, unsaved, toll)

    def _suffer(self, table: Table, index: int, unsaved: int, toll: Toll) -> None:
        unit, before = self.unit, toll.lost
        models = unit.everyone[index]
        toll.lost = unit.suffer(before, index, unsaved, self.instant)
        toll.unsaved += unsaved
        if self.instant[index] and models.profile.wounds > 1:
            text = f"Against Toughness {models.toughness}, each unsaved wound from {self.blow.name} kills outright."
            table.cite(table.ruleset.rule("instant-death"), text)
        if unit.leader and index < len(unit.groups) and toll.lost[-1] > before[-1]:
            read_out(table, "leader-falls-last")
        dead = unit.casualties(toll.lost) - unit.casualties(before)
        removed = plural(dead, "model") if dead else "no model"
        text = f"{plural(unsaved, 'unsaved wound')} on {models.name}: {removed} removed."
        table.note(table.ruleset.rule("casualties"), "CASUALTIES", text, unsaved=unsaved, casualties=dead)

    @cached_property
    def _ways(self) -> int:
        chances = (
            chance for pair in self.protections for each in pair for chance in (each.unsaved, each.saved_by_armour)
        )
        return lcm(*(chance.denominator for chance in chances))

    @cached_property
    def _weights(self) -> list[list[tuple[int, int]]]:
        """For ordinary and for rending wounds on each group, the ways to be unsaved and to be saved by armour."""
        kinds = zip(*self.protections, strict=True)
        return [[(int(g.unsaved * self._ways), int(g.saved_by_armour * self._ways)) for g in kind] for kind in kinds]

    @property
    def bits(self) -> float:
        """What one hit adds to the length of a fraction."""
        return log2(self.to_wound.chance.denominator * self.to_wound.rending_share.denominator * self._ways)

    def count(
        self, table: Table, spread: Spread[State], tries: Tries, start: Lost, tracking: Tracking
    ) -> Spread[State]:
        """The unit's states after these hits."""
        if self.only is not None or len(self.unit.groups) == 1:
            return self._count_alike(table, spread, tries, tracking)
        queue = self._queue(start)
        ordinary, rending = (self._chain(table, queue, rends, tracking) for rends in (False, True))
        wounds = spreads.successes(table, tries, self.to_wound.chance)
        if self.to_wound.rending_share:
            return spreads.split(ordinary, rending, self.to_wound.rending_share, spread, wounds)
        return ordinary.repeated(spread, wounds)

    def _chain(self, table: Table, queue: tuple[int, ...], rending: bool, tracking: Tracking) -> Chain[State]:
        weights = self._weights[rending]
        # Where wounds are dealt round, who has died makes no difference to the next save.
        keeps_losses = tracking.losses or not queue

        def step(state: State) -> Iterator[tuple[State, int]]:
            lost, turn, tally = state
            index = self._next_group(lost, queue, turn)
            turn = (turn + 1) % (len(queue) or 1)
            hurt = self.unit.suffer(lost, index, 1, self.instant) if keeps_losses else lost
            unsaved, armour = weights[index]
            yield State(hurt, turn, tally + tracking.unsaved), unsaved
            yield State(lost, turn, 1 if tracking.armour_saves else tally), armour
            yield State(lost, turn, tally), self._ways - unsaved - armour

        return Chain(table, self._ways, step)

    def chance(self, *, armour_save: bool = False) -> Fraction:
        """That a hit ends as an unsaved wound, or as an armour save, when one group takes them all."""
        guards = self.protections[self.only or 0]
        ordinary, rending = (each.saved_by_armour if armour_save else each.unsaved for each in guards)
        return self.to_wound.chance * (ordinary + (rending - ordinary) * self.to_wound.rending_share)

    def _count_alike(self, table: Table, spread: Spread[State], tries: Tries, tracking: Tracking) -> Spread[State]:
        """With one group to take them, only the number of unsaved wounds matters, and not their order."""
        index, unsaved = self.only or 0, self.chance()
        counts = spreads.successes(table, tries, unsaved if tracking.losses or tracking.unsaved else Fraction(0))
        results = {(int(count), False): weight for count, weight in counts.weights.items()}
        if tracking.armour_saves and (armour := self.chance(armour_save=True)):
            results = _with_armour_saves(table, tries, counts, unsaved if tracking.losses else Fraction(0), armour)

        def after(state: State, wounds: int, saved: bool) -> State:
            lost = self.unit.suffer(state.lost, index, wounds, self.instant) if tracking.losses else state.lost
            return State(lost, state.turn, 1 if saved else state.tally + wounds * tracking.unsaved)

        return spreads.combine(table, spread, results, lambda state, result: after(state, *result))


def _with_armour_saves(
    table: Table, tries: Tries, counts: Distribution, unsaved: Fraction, armour: Fraction
) -> dict[tuple[int, bool], int]:
    """Each number of unsaved wounds, parted by whether an armour save was made along with them."""
    none, given_none = spreads.without(table, tries, armour)
    quiet = spreads.successes(table, given_none, unsaved / (1 - armour) if none else Fraction(0))
    whole = lcm(counts.total, quiet.total * none.denominator)
    scale, quiet_scale = whole // counts.total, whole // (quiet.total * none.denominator) * none.numerator
    results = {}
    for count, weight in counts.weights.items():
        results[int(count), False] = quiet.weights.get(count, 0) * quiet_scale
        results[int(count), True] = weight * scale - results[int(count), False]
    return {result: weight for result, weight in results.items() if weight}


def plan_wounding(effects: Effects, blow: Blow, unit: Unit) -> Wounding:
    table = effects.table
    rends_on, rending_ap = _rending(effects, blow)
    throw = Throw.MELEE_TO_WOUND if blow.melee else Throw.TO_WOUND
    offer = effects.first(throw, blow.bearer, f"failed rolls to wound with {blow.name} are thrown again")
    to_wound = _to_wound(table, blow, unit.toughness, "", offer.record if offer else None, rends_on)
    multiple = table.ruleset.rule("instant-death").number("timesToughness")
    instant = tuple(blow.strength >= multiple * models.toughness for models in unit.everyone)
    protections = []
    for models, kills in zip(unit.everyone, instant, strict=True):
        ordinary = protection(table, blow, blow.ap, models.name, models.profile, kills)
        rending = (
            protection(table, blow, rending_ap, models.name, models.profile, kills)
            if rending_ap < blow.ap
            else ordinary
        )
        protections.append((ordinary, rending))
    return Wounding(blow, unit, to_wound, tuple(protections), instant)


def _rending(effects: Effects, blow: Blow) -> tuple[int, int]:
    """The face on which a wound rends, and its AP if it does."""
    table = effects.table
    if blow.sniper:
        needed = blow.sniper.number("woundsOn")
        text = f"{blow.sniper.name}: a hit with {blow.name} wounds on a {needed}+, whatever the Toughness."
        table.cite(blow.sniper, text, needed=needed)
    rule = effects.special_rule("rending", blow.bearer) or blow.sniper
    if not rule or "rendsOn" not in rule.numbers:
        return NEVER, blow.ap
    rends_on, ap = rule.number("rendsOn"), min(blow.ap, rule.number("ap"))
    text = f"{rule.name}: a {rends_on} to wound with {blow.name} always wounds, at AP {ap}."
    table.cite(rule, text, rendsOn=rends_on, ap=ap)
    return rends_on, ap


def _to_wound(table: Table, blow: Blow, toughness: int, whom: str, reroll: Record | None, rends_on: int) -> Check:
    chart = table.ruleset.chart("to-wound")
    purpose = f"To wound {whom}with {blow.name}"
    if blow.sniper:
        needed = blow.sniper.number("woundsOn")
    else:
        needed = chart.row(toughness - blow.strength).numbers.get("needed", NEVER) if blow.strength else NEVER
        purpose += f", Strength {blow.strength} against Toughness {toughness}"
    return Check(chart, purpose, needed, Reroll(reroll, needed) if reroll else None, rends_on)
