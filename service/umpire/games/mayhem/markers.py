"""Placing a stratagem's markers."""

from typing import Annotated

from pydantic import Field

from umpire.engine.documents import Side
from umpire.engine.naming import StratagemId
from umpire.engine.operation import operation
from umpire.engine.table import Table
from umpire.games.effects import Effects, Offer
from umpire.games.inputs import WithStratagems, Zone
from umpire.games.mayhem.stratagem_limits import Bar, Moment
from umpire.games.subject import Subject, meets, requirement
from umpire.rulebook.effects import EffectType
from umpire.rulebook.stratagems import Markers, Phase, Stratagem, Timing
from umpire.rulebook.vocabulary import Fact
from umpire.wire.model import Inches, Model


class MarkerPlace(Model):
    """Where one marker is put, and how big it is. A field that is null is not checked."""

    zone: Zone = Zone.NEITHER
    """The deployment zone that any part of it is in, as its owner sees it."""
    centre_distance: Inches | None = None
    """Its distance from the centre of the table."""
    length: Inches | None = None
    """Its length."""
    height: Inches | None = None
    """Its height."""


class PlaceMarkersInput(WithStratagems):
    """All the markers that the acting player puts down for one stratagem."""

    stratagem: StratagemId
    """The stratagem."""
    markers: Annotated[tuple[MarkerPlace, ...], Field(min_length=1, max_length=100)]
    """Each marker. The owner need not place them all."""
    moment: Moment | None = None
    """The point that the game has reached. Null is not checked."""


class PlaceMarkersOutcome(Model):
    """Markers that have been placed."""

    placed: int
    """How many."""
    unplaced: int
    """How many more the stratagem would have allowed."""
    cover_save: int | None
    """The cover save of a target that is behind one. Null if they give none."""


def marker_effect(table: Table, id: str) -> tuple[Offer, Markers]:
    """The effect by which one of the acting side's stratagems has markers, and those markers."""
    stratagem = table.ruleset.get(id, Stratagem)
    if stratagem.markers is None:
        table.forbid(stratagem, "NO_MARKERS", f"{stratagem.name} has no markers.", "/stratagem")
    effect = next(effect for effect in stratagem.effects if effect.type is EffectType.PLACE)
    return Offer(stratagem, effect, Side.ACTING), stratagem.markers


@operation("place-markers", offered_with="stratagem-list", rolls=False, reads=[EffectType.PLACE])
def place_markers(request: PlaceMarkersInput, table: Table) -> PlaceMarkersOutcome:
    """Check the number, sizes and places of a stratagem's markers."""
    offer, markers = marker_effect(table, request.stratagem)
    moment, placed = request.moment, len(request.markers)
    if moment and (moment.phase is not Phase.SET_UP or moment.timing is Timing.AFTER_DEPLOYMENT):
        order = table.ruleset.chart("set-up-order")
        table.flag(order, Bar.WRONG_MOMENT, "Markers go down before deployment.", "/moment")
    if placed > markers.count:
        message = f"{offer.record.name} allows {markers.count}, not {placed}."
        table.flag(offer.record, "TOO_MANY_MARKERS", message, f"/markers/{markers.count}")
    for index, place in enumerate(request.markers):
        for code, message in _faults(request, table, markers, place):
            table.flag(offer.record, code, message, f"/markers/{index}")
    table.stop_if_flagged()
    with Effects(table, request) as effects:
        effects.apply(offer, f"{placed} of {markers.count} placed", "PLACEMENT", placed=placed)
    return PlaceMarkersOutcome(placed=placed, unplaced=markers.count - placed, cover_save=markers.cover_save)


def _faults(request: PlaceMarkersInput, table: Table, markers: Markers, place: MarkerPlace) -> list[tuple[str, str]]:
    spot = Subject(zone=place.zone, facts={Fact.CENTRE_DISTANCE: place.centre_distance})
    faults = [
        ("WRONG_PLACE", f"A {markers.name} can be placed only if {requirement(table.ruleset, condition, 'it')}.")
        for condition in markers.placing
        if not meets(table.ruleset, spot, condition, Side.ACTING, request.opponent_stratagems)
    ]
    for size, most, word in ((place.length, markers.length, "long"), (place.height, markers.max_height, "high")):
        if size and most and size > most:
            faults.append(("WRONG_SIZE", f'A {markers.name} is no more than {most}" {word}, not {size:g}".'))
    return faults
