"""Hits that come from no unit: a stratagem's, an explosion's or a blaze's."""

from collections.abc import Iterator
from typing import Any

from umpire.engine.documents import Side
from umpire.games.wh40k.automatic_hits import AutomaticHitsOutcome, automatic_hits
from umpire.games.wh40k.match import wording
from umpire.games.wh40k.match.firing import can_be_shot
from umpire.games.wh40k.match.lookup import ids, units_on_table
from umpire.games.wh40k.match.participants import StruckUnits, Units
from umpire.games.wh40k.match.play import UnitPlay, add_dues
from umpire.games.wh40k.match.state import remembers
from umpire.games.wh40k.match.tracked_unit import TrackedUnit
from umpire.matches.action import AnyAction, ItemByItem
from umpire.matches.board import MatchDue
from umpire.matches.seat import AnySeat
from umpire.matches.state import MatchOffer
from umpire.wire.documents import JsonObject


class HitsOnSeveral(UnitPlay):
    """A move whose outcome has one of its `results` for each of its `targets`."""

    input = StruckUnits

    def describe_target(self, target: TrackedUnit, units: Units) -> None:
        described, sent = units.assumed.setdefault("targets", ItemByItem()), units.sent.get("targets")
        stated = sent[len(described)] if isinstance(sent, list) and len(sent) > len(described) else None
        known, assumed = target.as_target(stated)
        if remembers(target.seat):
            known["side"] = (Side.ACTING if target.side.name == target.seat.player else Side.OPPONENT).value
        units.known.setdefault("targets", ItemByItem()).append(known)
        described.append(assumed)

    def affect(self, action: AnyAction, units: Units, outcome: Any) -> None:
        for target, harm in zip(units.targets, outcome.results, strict=False):
            target.suffer(harm)

    def follow_up(self, action: AnyAction, units: Units, outcome: Any) -> None:
        for index, harm in enumerate(outcome.results):
            struck = units.targets[index] if index < len(units.targets) else None
            add_dues(action, harm.due, struck, struck)


class AutomaticHits(HitsOnSeveral):
    operation = automatic_hits
    only_when_due = True

    def is_binding(self, seat: AnySeat, input: JsonObject) -> bool:
        return "ownUnitIds" in input or seat.guided

    def due_offers(self, seat: AnySeat, due: MatchDue) -> Iterator[MatchOffer]:
        why, fields = seat.ruleset.records[due.rule_id].name, []
        if "ownUnitIds" not in due.input:
            for pointer, side in (("/targetUnitIds", seat.other), ("/ownUnitIds", seat.side)):
                if near := ids(filter(can_be_shot, units_on_table(seat, side))):
                    fields.append(self.field(pointer, options=near))
            fields += (self.field("/hits"), self.field("/targets"))
        yield self.expected_offer(f"Hits ({why})", *fields, input=due.input)

    def phrase(self, outcome: AutomaticHitsOutcome) -> str:
        return f"resolves {wording.plural(outcome.hits, 'automatic hit')}"
