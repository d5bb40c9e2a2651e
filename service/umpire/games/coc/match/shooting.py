"""Fire in a unit's own phase, by the teams that have an order, and overwatch in the enemy's."""

from collections.abc import Iterator

from umpire.games.coc.match import charges, teams
from umpire.games.coc.match.play import InPhase, check_own_phase
from umpire.games.coc.match.state import CocAction, CocSeat
from umpire.games.wh40k.match import firing
from umpire.games.wh40k.match.lookup import grouped, units_on_table
from umpire.games.wh40k.match.offering import UnitOffer
from umpire.games.wh40k.match.participants import Units, required_when_guided
from umpire.games.wh40k.match.state import ConditionCode, remembers
from umpire.games.wh40k.match.tracked_unit import TrackedUnit
from umpire.games.wh40k.shooting.inputs import Overwatch
from umpire.games.wh40k.shooting.operation import ShootingOutcome, shooting
from umpire.matches.action import Action
from umpire.matches.board import MatchDue
from umpire.matches.state import MatchOffer, OfferField
from umpire.rulebook.movement import Rate
from umpire.wire.documents import JsonObject

_NO_FIRE = (Rate.TACTICAL, Rate.AT_THE_DOUBLE)


class FiringTeams(firing.FiringUnits, teams.OneTeam):
    """The units of registered armies that fire and are fired at."""


class Shooting(InPhase, firing.Shooting):
    input = FiringTeams
    by_teams = True
    optional_fields = ("/weaponNames", "/target/cover", "/target/coverSave")

    def check(self, seat: CocSeat) -> None:
        if not _out_of_phase(seat):
            check_own_phase(seat)

    def check_unit(self, seat: CocSeat, unit: TrackedUnit) -> None:
        if not _out_of_phase(seat):
            super().check_unit(seat, unit)
        elif not remembers(seat):
            # A unit that has fired on watch can still fire at a charge, which only the table shows.
            watching = isinstance(seat, Action) and seat.input["overwatch"] != Overwatch.CHARGED
            self.check_times(unit, "once-a-phase", unit.profile.teams * (1 if watching else 2))

    def play(self, action: CocAction) -> None:
        if action.due and "overwatch" in action.due.input and remembers(action):
            action.input = action.input | {"overwatch": action.due.input["overwatch"]}
        super().play(action)

    def check_units(self, action: CocAction, units: Units) -> None:
        super().check_units(action, units)
        unit, sight, distance = units.unit, action.board.coc.sight, action.input.get("distance")
        if sight and isinstance(distance, int | float) and distance > sight:
            action.forbid("random-events", "OUT_OF_SIGHT", f'Nobody sees beyond {sight}" in this turn.', "/distance")
        if action.guided and not unit and "overwatch" in action.input:
            raise required_when_guided("unitId")
        if not (unit and remembers(action)):
            return
        teams.name_the_ready_team(unit, self.name, units)
        kind = action.input.get("overwatch")
        if kind == Overwatch.CHARGED and (not action.due or charges.FIRED_AT_A_CHARGE in unit.state.done_this_phase):
            reason = "fires at a charge once, after a move has engaged it."
            unit.forbid(charges.FIRED_AT_A_CHARGE, "NOT_CHARGED", reason, "/overwatch")
        if kind == Overwatch.ON_WATCH:
            if not unit.state.has(ConditionCode.OVERWATCH):
                message = f"No leader has put {unit.name} on overwatch."
                action.forbid("overwatch", "NOT_ON_OVERWATCH", message, "/overwatch")
            if not _out_of_phase(action):
                action.forbid("overwatch", "OWN_PHASE", "Overwatch is fired in the enemy's phase.", "/overwatch")
            self.check_times(unit, "once-a-phase", 1)

    def expected(self, seat: CocSeat) -> bool:
        return super().expected(seat) and not _out_of_phase(seat)

    def offers(self, seat: CocSeat) -> Iterator[MatchOffer]:
        if not _out_of_phase(seat):
            yield from super().offers(seat)
        elif remembers(seat) and seat.side.units:
            watchers, input = self._watchers(seat), {"overwatch": Overwatch.ON_WATCH.value}
            for group in super().unit_offers(seat, watchers) if watchers else ():
                label = (group.label or self.label).replace(self.label, "Overwatch")
                yield self.remembered_offer(seat, group._replace(label=label), input)
        else:
            for offer in super().offers(seat):
                others = (each for each in offer.fields if each.pointer != "/overwatch")
                fields = (self.field("/overwatch", required=True), *others)
                yield offer.model_copy(update={"label": offer.label.replace(self.label, "Overwatch"), "fields": fields})

    def _watchers(self, seat: CocSeat) -> list[TrackedUnit]:
        on_watch = (each for each in units_on_table(seat, seat.side) if each.state.has(ConditionCode.OVERWATCH))
        return [each for each in on_watch if self.name not in each.state.done_this_phase and self.worth_offering(each)]

    def unit_offers(self, seat: CocSeat, units: list[TrackedUnit]) -> Iterator[UnitOffer]:
        def options(unit: TrackedUnit) -> tuple[OfferField, ...] | None:
            ready = teams.ready(unit.state, self.name)
            rate = teams.rate_of(unit.state, ready)
            if (rate in _NO_FIRE and not unit.has_armour) or not teams.weapons_of(unit, ready, unit.weapons()):
                return None
            rates = tuple(each.value for each in Rate if each not in _NO_FIRE)
            may_move = rate is None and "deployment" not in unit.state.done_this_phase
            armed = all(teams.weapons_of(unit, [team], unit.weapons()) for team in ready)
            moves = [self.field("/firer/movement", options=rates)] * may_move
            return *teams.choice(unit.state, self.name) * armed, *moves

        for more, alike in grouped(units, options).items():
            if more is not None:
                for group in super().unit_offers(seat, alike):
                    yield group._replace(fields=(*group.fields, *more))

    def due_offers(self, seat: CocSeat, due: MatchDue) -> Iterator[MatchOffer]:
        if remembers(seat) and {"weapons", "targetUnitId"} <= due.input.keys():  # The hits of Perils have no firer.
            yield self.expected_offer("Hits from the warp", input=due.input)
            return
        if not (remembers(seat) and "overwatch" in due.input and "targetUnitId" in due.input and seat.side.units):
            yield from super().due_offers(seat, due)
            return
        target = seat.other.unit(due.input["targetUnitId"])
        fields = [self.field("/distance", required=True, minimum=1), self.field("/modelsCovered")]
        if any(each.state is target and each.facings() for each in units_on_table(seat, seat.other)):
            fields.append(self.field("/target/facing", required=True))
        charged = due.input["overwatch"] == Overwatch.CHARGED
        firers = list(filter(self.worth_offering, units_on_table(seat, seat.side))) if charged else self._watchers(seat)
        group = UnitOffer([] if "unitId" in due.input else firers, tuple(fields), f"Overwatch at {target.name}")
        yield self.remembered_offer(seat, group, due.input).model_copy(update={"expected": bool(firers)})

    def describe(self, unit: TrackedUnit, units: Units) -> None:
        super().describe(unit, units)
        state = unit.state
        if not (firers := teams.acting(state, units)):
            return
        units.assumed["firer"]["teams"] = len(firers)
        if not state.embarked_in:
            units.known["firer"].pop("movement", None)
        if rate := teams.rate_of(state, firers):
            units.known["firer"]["movement"] = rate.value

    def share_of(self, unit: TrackedUnit, units: Units, weapons: list[JsonObject]) -> list[JsonObject]:
        firers = teams.acting(unit.state, units)
        share = teams.weapons_of(unit, firers, weapons)
        if weapons and not share and "weapons" not in units.sent:
            message = f"{teams.name_of(unit.state, firers)} has no such weapon to fire."
            unit.seat.forbid("teams-of-a-squad", "NO_WEAPON", message, "/unitId")
        return share

    def describe_target(self, target: TrackedUnit, units: Units) -> None:
        super().describe_target(target, units)
        if remembers(target.seat):
            units.assumed["target"]["tactical"] = target.state.has(ConditionCode.TACTICAL)

    def affect(self, action: CocAction, units: Units, outcome: ShootingOutcome) -> None:
        unit, request = units.remembered, action.input_of(shooting)
        if not unit:
            super().affect(action, units, outcome)
            return
        fired = teams.acting(unit.state, units)
        name = teams.name_of(unit.state, fired)
        super().affect(action, units, outcome)
        action.text = f"{action.player}'s {name}{', on overwatch,' * bool(request.overwatch)}"
        action.text += f" {self.unit_phrase(units, outcome)}."
        if request.overwatch is Overwatch.CHARGED:
            unit.state.done_this_phase += (charges.FIRED_AT_A_CHARGE,)
        elif request.overwatch is None:
            teams.record(unit, fired, self.name, request.firer.movement)
            if outcome.shots:
                teams.remove_markers(unit.state, fired)


def _out_of_phase(seat: CocSeat) -> bool:
    """Whether this is overwatch, or an offer of it."""
    asked = not isinstance(seat, Action) or seat.input.get("overwatch") is not None
    return asked and not seat.allows(check_own_phase)
