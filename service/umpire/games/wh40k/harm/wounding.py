"""Hits on models: the roll to wound, saves, Feel No Pain and casualties."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from umpire.engine.table import Table
from umpire.games.wh40k.harm.checks import Check, plural
from umpire.games.wh40k.harm.saves import Saves
from umpire.games.wh40k.harm.tracks import Lost, Totals, WoundTrack
from umpire.games.wh40k.rulings import read_out
from umpire.games.wh40k.weapon import Hit
from umpire.rulebook.record import Record

ONE = "1"


class Cost(NamedTuple):
    """What an unsaved wound of one kind costs each of a unit's groups."""

    kills: tuple[bool, ...]
    """It removes a model outright."""
    rolls: tuple[str, ...]
    """Otherwise, the wounds that one model loses, in dice notation."""
    times: tuple[int, ...]
    """How many times over."""


@dataclass(eq=False)
class Wounding:
    """What one weapon's hits do to one unit. A wound's kind is what `to_wound` makes of its die."""

    hit: Hit
    track: WoundTrack
    to_wound: Check
    saves: list[list[Saves]]
    """By kind, and then by group."""
    costs: list[Cost]
    """By kind."""
    repeats: int = 1
    """Each wound is saved against so many times, and all that fail fall on one model."""
    hits_again: Record | None = None
    """The rule by which each unsaved wound brings one more hit."""
    only: int | None = None
    """The group that takes every wound, if the hits are aimed."""
    picked: int | None = None
    """The group that takes the wounds for as long as it has models."""

    def queue(self, start: Lost) -> tuple[int, ...]:
        return self.track.queue(start) if self.only is None else ()

    def allocate(self, lost: Lost, queue: tuple[int, ...], turn: int) -> tuple[int, int]:
        """The group that takes the next wound, and how far round the unit the wounds have then been dealt."""
        if self.only is not None:
            return self.only, turn
        if self._picks(lost):
            return self.picked or 0, turn
        return self.track.next_group(lost, queue, turn), (turn + 1) % len(queue) if queue else turn

    def _picks(self, lost: Lost) -> bool:
        return self.picked is not None and self.track.everyone[self.picked].endurance(lost[self.picked], False) > 0

    def one_by_one(self, cost: Cost) -> bool:
        """Whether a wound can cost a model more than it has left, with the excess lost."""
        return self.repeats > 1 or any(roll != ONE for roll in cost.rolls)

    @property
    def is_plain(self) -> bool:
        """Whether a hit is at most one wound, which is saved once and lost once."""
        return self.repeats == 1 and not self.hits_again and all(set(cost.times) == {1} for cost in self.costs)

    def after(self, lost: Lost, index: int, cost: Cost, wounds: int) -> Lost:
        """Once a model of this group has lost so many wounds together."""
        each = self.track.everyone[index].wounds
        for _ in range(cost.times[index] if wounds else 0):
            taken = 1 if cost.kills[index] else min(wounds, each - lost[index] % each)
            lost = self.track.suffer(lost, index, taken, cost.kills)
        return lost

    def throw(self, table: Table, hits: int, totals: Totals, start: Lost, leader: "Wounding | None" = None) -> None:
        """`start` is the unit as the attack found it. With `leader`, one of the hits is his."""
        if leader and (self.hits_again or self.repeats > 1):
            leader.throw(table, 1, totals, start)
            hits, leader = hits - 1, None
        before = totals.unsaved
        self._wound(table, hits, totals, start, leader)
        if self.hits_again and (extra := totals.unsaved - before):
            text = f"{self.hits_again.name}: {plural(extra, 'more hit')} with {self.hit.name}, for the unsaved wounds."
            table.note(self.hits_again, "HITS", text, hits=extra)
            totals.hits += extra
            self._wound(table, extra, totals, start, None)

    def _wound(self, table: Table, hits: int, totals: Totals, start: Lost, leader: "Wounding | None") -> None:
        lots: Counter[tuple[int, int]] = Counter()
        if leader:
            hits -= 1
            if (wounded := leader.to_wound.throw(table, 1)).total:
                lots[wounded.kinds.index(1), len(self.track.groups)] = 1
        passed = self.to_wound.throw(table, hits)
        totals.wounds += passed.total + len(lots)
        if len(self.track.groups) == 1 and self.picked is None and self.repeats == 1:
            lots.update({(kind, self.only or 0): wounds for kind, wounds in enumerate(passed.kinds) if wounds})
            self._save(table, lots, totals)
            return
        waiting = [kind for kind, wounds in enumerate(passed.kinds) for _ in range(wounds)]
        queue = self.queue(start)
        if waiting and len(self.track.groups) > 1 and self.only is None:
            read_out(table, "order-of-wounds")
        while waiting or lots:
            room = self._room(totals.lost, queue, set(waiting)) or len(waiting)
            for kind in waiting[:room]:
                index, totals.turn = self.allocate(totals.lost, queue, totals.turn)
                lots[kind, index] += 1
            self._save(table, lots, totals)
            waiting, lots = waiting[room:], Counter()

    def _room(self, lost: Lost, queue: tuple[int, ...], kinds: set[int]) -> int | None:
        """How many wounds can be saved together, if the rest depend on whether a group survives them."""
        if self.repeats > 1:
            return 1
        index = self.allocate(lost, queue, 0)[0]
        if not self._picks(lost) and (queue or self.only is not None or index == len(self.track.groups) - 1):
            return None
        models, costs = self.track.everyone[index], [self.costs[kind] for kind in kinds]
        wounds = models.endurance(lost[index], any(cost.kills[index] or cost.rolls[index] != ONE for cost in costs))
        return -(-wounds // max((cost.times[index] for cost in costs), default=1))

    def _save(self, table: Table, lots: Counter[tuple[int, int]], totals: Totals) -> None:
        """Take the saves of some wounds, which are listed by their kind and their group."""
        failed = {(index, self.costs[kind]): list[tuple[Check | None, int]]() for kind, index in lots}
        for (kind, index), wounds in sorted(lots.items(), key=lambda lot: lot[0][0]):
            saves, wounds = self.saves[kind][index], wounds * self.repeats
            if len(self.track.groups) > 1 or self.picked is not None:
                special = f" with {self.to_wound.triggered}" if kind and self.to_wound.triggered else ""
                text = f"{plural(wounds, 'wound')}{special} on {self.track.everyone[index].name}."
                table.note(table.ruleset.rule("wound-allocation"), "ALLOCATION", text, group=index, wounds=wounds)
            saved = saves.throw_saves(table, wounds)
            totals.saves += saved
            totals.armour_saves += saved if saves.by_armour else 0
            failed[index, self.costs[kind]].append((saves.feel_no_pain, wounds - saved))
        for (index, cost), parts in failed.items():
            unsaved = sum(wounds for _, wounds in parts)
            for check in {check.purpose + str(check.needed): check for check, _ in parts if check}.values():
                unsaved -= check.throw(table, sum(wounds for each, wounds in parts if each == check)).total
            if unsaved:
                self._suffer(table, index, cost, unsaved, totals)

    def _suffer(self, table: Table, index: int, cost: Cost, unsaved: int, totals: Totals) -> None:
        track, before, rule = self.track, totals.lost, table.ruleset.rule("casualties")
        models = track.everyone[index]
        if self.one_by_one(cost):
            for wounds in [unsaved] if self.repeats > 1 else [1] * unsaved:
                victim = track.victim(totals.lost, index)
                purpose = f"Wounds lost by {track.everyone[victim].name}"
                lost = sum(max(table.roll(rule, cost.rolls[victim], purpose), 0) for _ in range(wounds))
                totals.lost = self.after(totals.lost, victim, cost, lost)
        else:
            totals.lost = track.suffer(before, index, unsaved * cost.times[index], cost.kills)
        totals.unsaved += unsaved
        if cost.kills[index] and models.wounds > 1 and not self.hit.fixed:
            text = f"Each unsaved wound on {models.name} that causes instant death removes a model outright."
            table.cite(table.ruleset.rule("instant-death"), text)
        if track.leader and index < len(track.groups) and totals.lost[-1] > before[-1]:
            read_out(table, "leader-falls-last")
        dead = track.casualties(totals.lost) - track.casualties(before)
        text = f"{plural(unsaved, 'unsaved wound')} on {models.name}: {plural(dead or 'no', 'model')} removed."
        table.note(rule, "CASUALTIES", text.replace("no models", "no model"), unsaved=unsaved, casualties=dead)
