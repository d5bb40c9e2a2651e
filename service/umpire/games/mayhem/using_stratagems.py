"""Declaring stratagems, asking which can be used, and using one."""

from umpire.engine.documents import Due, Side
from umpire.engine.naming import StratagemId
from umpire.engine.operation import operation
from umpire.engine.table import Table
from umpire.games.effects import Effects, Offer
from umpire.games.inputs import Stratagems, WithStratagems
from umpire.games.mayhem.stratagem_limits import (
    Bar,
    Situation,
    check_use,
    cite_infantry_ruling,
    moment_in_words,
    objections,
)
from umpire.rulebook.stratagems import Duration, Stratagem
from umpire.rulebook.vocabulary import Permission
from umpire.wire.model import Model


class DeclareStratagemsInput(WithStratagems):
    """One player's declaration after the auction."""

    won: Stratagems
    """The stratagems that the player won."""
    in_force: Stratagems = ()
    """The standing stratagems that they put in force."""


class DeclareStratagemsOutcome(Model):
    """What becomes of the stratagems that a player won."""

    in_force: tuple[str, ...]
    """The standing stratagems that apply for the whole game."""
    set_aside: tuple[str, ...]
    """The standing stratagems that have no effect in this game."""
    in_hand: tuple[str, ...]
    """The others, which are used when their moment comes."""


@operation("declare-stratagems", offered_with="owning-is-not-using", rolls=False)
def declare_stratagems(request: DeclareStratagemsInput, table: Table) -> DeclareStratagemsOutcome:
    """Say which of a player's standing stratagems are in force."""
    ruling = table.ruleset.ruling("owning-is-not-using")
    table.cite(ruling, ruling.summary)
    for index, id in enumerate(request.in_force):
        stratagem, path = table.ruleset.get(id, Stratagem), f"/inForce/{index}"
        if id not in request.won:
            table.flag(table.ruleset.rule("stratagem-list"), Bar.NOT_OWNED, f"{stratagem.name} was not won.", path)
        elif not stratagem.standing:
            text = f"{stratagem.name} is not declared: it is used {moment_in_words(stratagem)}."
            table.flag(ruling, "NOT_STANDING", text, path)
    table.stop_if_flagged()

    fates: dict[str, list[str]] = {"in force": [], "set aside": [], "in hand": []}
    for stratagem in stratagems_named(table, request.won):
        fate = "in force" if stratagem.id in request.in_force else "set aside" if stratagem.standing else "in hand"
        fates[fate].append(stratagem.id)
        table.note(stratagem, "DECLARATION", f"{stratagem.name} is {fate}.", inForce=fate == "in force")
    in_force, set_aside, in_hand = map(tuple, fates.values())
    return DeclareStratagemsOutcome(in_force=in_force, set_aside=set_aside, in_hand=in_hand)


class AvailableStratagemsInput(Situation):
    """A player's stratagems at some point of a game."""


class BarredStratagem(Model):
    """A stratagem that cannot be used now."""

    stratagem: str
    """Its id."""
    code: Bar
    """The first thing that bars it."""


class AvailableStratagemsOutcome(Model):
    """Which of a player's stratagems apply."""

    available: tuple[str, ...]
    """Those that apply or can be used now."""
    unavailable: tuple[BarredStratagem, ...]
    """The others."""
    lasting: tuple[str, ...]
    """Those whose earlier use still holds, whether or not they can be used again."""


@operation("available-stratagems", offered_with="stratagem-list", rolls=False)
def available_stratagems(request: AvailableStratagemsInput, table: Table) -> AvailableStratagemsOutcome:
    """Say what the acting player's stratagems can do now, for the unit described or for any."""
    stratagems = stratagems_named(table, request.stratagems)
    available, barred = [], []
    for stratagem in stratagems:
        if request.unit:
            cite_infantry_ruling(table, stratagem)
        if found := list(objections(table.ruleset, stratagem, request)):
            barred.append(BarredStratagem(stratagem=stratagem.id, code=found[0].code))
            table.note(found[0].record, "NOT_APPLIED", found[0].reason, **barred[-1].as_json())
        else:
            available.append(stratagem.id)
            table.note(stratagem, "AVAILABLE", f"{stratagem.name} can be used.")
    text = f"The player can use {len(available)} of the {len(stratagems)} listed."
    table.cite(table.ruleset.rule("stratagem-list"), text, available=len(available))
    lasting = tuple(stratagem.id for stratagem in stratagems if _still_holds(stratagem, request))
    return AvailableStratagemsOutcome(available=tuple(available), unavailable=tuple(barred), lasting=lasting)


def _still_holds(stratagem: Stratagem, situation: Situation) -> bool:
    if stratagem.duration is Duration.GAME:
        return stratagem.standing or stratagem.id in (*situation.used_this_turn, *situation.used_this_game)
    if stratagem.duration is Duration.ACTION or stratagem.id not in situation.used_this_turn:
        return False
    return stratagem.duration is Duration.TURN or not situation.moment or situation.moment.phase is stratagem.phase


class UseStratagemInput(Situation):
    """One use of a stratagem by the acting player."""

    stratagem: StratagemId
    """The stratagem."""


class UseStratagemOutcome(Model):
    """A use that the rules allow."""

    stratagem: str
    """The stratagem's id."""
    duration: Duration
    """How long this use holds. For so long, list the stratagem in each request that it bears on."""
    due: tuple[Due, ...]
    """The rolls of a stratagem that moves a marker or makes an attack."""


@operation("use-stratagem", offered_with="stratagem-list", rolls=False, reads=[Permission.RETURN_TO_RESERVE])
def use_stratagem(request: UseStratagemInput, table: Table) -> UseStratagemOutcome:
    """Check one use of a stratagem against its moment, its limit and its conditions."""
    stratagem = table.ruleset.get(request.stratagem, Stratagem)
    check_use(table, stratagem, request)
    with Effects(table, request) as effects:
        text = f"it is used, {_DURATION_WORDS[stratagem.duration]}"
        effects.apply(offer_to_cite(stratagem, Side.ACTING), text, "USE", duration=stratagem.duration)
        table.cite(stratagem, stratagem.summary)
    due = attack_due(stratagem, request)
    if stratagem.markers and stratagem.markers.drift:
        due = (_due("move-marker", stratagem, request),)
    return UseStratagemOutcome(stratagem=stratagem.id, duration=stratagem.duration, due=due)


def attack_due(stratagem: Stratagem, situation: Situation, side: Side = Side.ACTING) -> tuple[Due, ...]:
    attacks = any(effect.attack for effect in stratagem.effects)
    return (_due("stratagem-attack", stratagem, situation, side),) if attacks else ()


def _due(name: str, stratagem: Stratagem, situation: Situation, side: Side = Side.ACTING) -> Due:
    shared = {field.alias for field in Situation.model_fields.values()}
    known = {key: value for key, value in situation.as_json(defaults=False).items() if key in shared}
    return Due.of(name, stratagem, {"stratagem": stratagem.id, **known}, side=side)


def offer_to_cite(stratagem: Stratagem, owner: Side) -> Offer:
    """A stratagem to cite where none of its effects is played yet, and so none of their rulings is read out."""
    return Offer(stratagem, stratagem.effects[0].model_copy(update={"rulings": ()}), owner)


def stratagems_named(table: Table, ids: Stratagems) -> list[Stratagem]:
    return [table.ruleset.get(id, Stratagem) for id in dict.fromkeys(ids)]


_DURATION_WORDS = {
    Duration.ACTION: "for this one action",
    Duration.PHASE: "and holds for the rest of the phase",
    Duration.TURN: "and holds for the rest of this player's turn",
    Duration.GAME: "and holds for the rest of the game",
}
