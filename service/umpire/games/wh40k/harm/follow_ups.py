"""The states and the rolls that special rules bring on, once something has befallen a unit."""

from collections import defaultdict

from umpire.engine.documents import Due
from umpire.games.effects import Effects, Offer
from umpire.games.inputs import WithStratagems
from umpire.games.subject import Subject
from umpire.games.wh40k.harm.aftermath import known, stratagems_of
from umpire.games.wh40k.harm.tracks import Totals, WoundTrack
from umpire.games.wh40k.unit import Unit
from umpire.rulebook.effects import EffectType
from umpire.rulebook.vocabulary import Event, UnitState
from umpire.wire.documents import Json, JsonObject


class FollowUps:
    def __init__(self, effects: Effects, request: WithStratagems) -> None:
        self.effects, self.request = effects, request
        self._found: defaultdict[Unit | None, dict[str, tuple[Offer, JsonObject]]] = defaultdict(dict)

    def befall(self, event: Event, unit: Unit | None, subject: Subject, **input: Json) -> bool:
        """Note what follows for a unit, or with None for a firer. True if anything does."""
        offers = self.effects.offers(event, subject)
        for offer in offers:
            self._found[unit].setdefault(offer.record.id, (offer, input))
        return bool(offers)

    def after_hits(self, before: Totals, after: Totals, unit: Unit, bearer: Subject, attacker: Unit | None) -> None:
        """What one weapon's hits have brought on, for their target and for whoever dealt them."""
        effects = self.effects
        if after.hits == before.hits:
            return
        target, hurt = effects.against(unit.whole, bearer), after.lost != before.lost
        if effects.may_have(EffectType.FOLLOW_UP, target):
            models = isinstance(unit.body, WoundTrack)
            events = {Event.HIT: True, Event.WOUNDED: after.wounds > before.wounds, Event.WOUND_LOST: hurt and models}
            for event in (event for event, happened in events.items() if happened):
                self.befall(event, unit, target)
        if hurt and isinstance(unit.body, WoundTrack) and effects.may_have(Event.ENEMY_SURVIVES_WOUND, bearer):
            changed = zip(unit.body.everyone, before.lost, after.lost, strict=True)
            if any(was != now and now % models.wounds for models, was, now in changed):
                self.befall(Event.ENEMY_SURVIVES_WOUND, attacker, bearer)

    def close(self, unit: Unit, totals: Totals) -> tuple[tuple[UnitState, ...], list[Due]]:
        """The states that a unit is left in, and the rolls that it has to make."""
        if unit.body.destroyed(totals.lost):
            return (), []
        if isinstance(unit.body, WoundTrack) and (fallen := unit.body.casualties(totals.lost)):
            self.befall(Event.MODEL_LOST, unit, unit.whole, models=fallen)
        states = []
        for offer, _ in self._found[unit].values():
            if state := offer.effect.state:
                self.effects.apply(offer, f"{unit.name} is {state.words}", state=state)
                states.append(state)
        return tuple(dict.fromkeys(states)), self.due(unit, unit.sent.leadership)

    def due(self, unit: Unit | None, leadership: int | None) -> list[Due]:
        found = []
        for offer, more in self._found[unit].values():
            if not (operation := offer.effect.operation):
                continue
            side = unit.subject.side if unit else offer.owner
            verb = "may make" if offer.effect.optional else "has to make"
            self.effects.apply(offer, f"{unit.name if unit else 'the firer'} {verb} a roll for it")
            input = known(leadership=leadership) if operation in ("rule-roll", "psychic-test") else {}
            if operation == "rule-roll":
                name = offer.held.name if offer.held and offer.held.number else offer.record.name
                profile = known(initiative=unit.initiative, shock=unit.sent.shock) if unit else {}
                input |= {"rule": name} | profile | more
            input |= stratagems_of(self.request, side)
            place, optional = unit.place if unit else None, offer.effect.optional or None
            found.append(
                Due(operation=operation, side=side, rule=offer.record.ref, input=input, unit=place, optional=optional)
            )
        return found
