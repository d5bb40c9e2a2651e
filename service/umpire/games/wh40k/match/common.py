"""The moves that stand beside every one of these games."""

from collections.abc import Iterator

from umpire.games.roll import RollOutcome, roll
from umpire.games.wh40k.match.corrections import ProposeCorrection
from umpire.games.wh40k.match.picking import PickCasualties, PickWeapon
from umpire.matches.move import Move, Play
from umpire.matches.seat import AnySeat
from umpire.matches.state import MatchOffer, OfferField
from umpire.rulebook.rules import Chart


class Roll(Play):
    operation = roll
    allowed_while_paused = True

    def offers(self, seat: AnySeat) -> Iterator[MatchOffer]:
        yield MatchOffer(operation=self.name, label=self.label, fields=(OfferField(pointer="/expression"),))
        tables = OfferField(pointer="/table", options=tuple(each.id for each in seat.ruleset.all(Chart) if each.roll))
        yield MatchOffer(operation=self.name, label="Roll on a table", fields=(tables,))

    def phrase(self, outcome: RollOutcome) -> str:
        return f"rolls {outcome.total}"


MOVES: tuple[Move, ...] = (PickCasualties(), PickWeapon(), Roll(), ProposeCorrection())
