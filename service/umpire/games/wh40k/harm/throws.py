"""The re-rolls and triggers that effects put on a throw."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from umpire.games.effects import Effects, Offer
from umpire.games.subject import Subject
from umpire.games.wh40k.harm.checks import NEVER, SIDES, Reroll
from umpire.rulebook.triggers import ArmourHit, Trigger
from umpire.rulebook.vocabulary import Throw

SEVERITY = {hit: rank for rank, hit in enumerate(ArmourHit)}
PLAIN = Trigger()


def rerolls(
    effects: Effects, throw: Throw, subject: Subject, needed: int, rolls: str, *, no_once: str = ""
) -> tuple[Reroll, ...]:
    """The re-rolls that apply, the most generous first. `rolls` is a plural, such as "rolls to hit with the gun".

    `no_once` says why a re-roll of one die for each weapon cannot be played, if it cannot.
    """
    offers = effects.offers(throw, subject)
    if not offers:
        return ()
    found: list[Reroll] = []
    whole = None
    if len(offers) > 1:
        offers.sort(key=lambda offer: (offer.effect.once, bool(offer.effect.faces)))
    for offer in offers:
        effect = offer.effect
        if whole and not effect.successes:
            effects.explain(offer.source, f"adds nothing to {whole.record.name}")
            continue
        if effect.once and no_once:
            effects.skip(offer, no_once)
            continue
        which = f"{'passed' if effect.successes else 'failed'} {rolls}"
        if effect.faces:
            which = f"{rolls} that show {' or '.join(map(str, effect.faces))}"
        text = (
            f"for each weapon or model, one of the {which} is thrown again"
            if effect.once
            else f"{which} are thrown again"
        )
        effects.apply(offer, text, effect=throw)
        found.append(Reroll(offer.record, needed, effect.faces, effect.once, effect.successes))
        whole = whole or (None if effect.faces or effect.once or effect.successes else offer)
    return tuple(found)


def by_face(offers: Sequence[Offer]) -> tuple[tuple[int, ...], list[Trigger]]:
    """The faces of some triggers, ascending. And all that happens below the first, and then from each on."""
    if len(offers) == 1:
        return (face_of(offers[0]),), [PLAIN, then_of(offers[0])]
    faces = tuple(sorted({face_of(offer) for offer in offers}))
    ordered = sorted(offers, key=face_of)
    return faces, [PLAIN, *(_merged([each for each in ordered if face_of(each) <= face]) for face in faces)]


def face_of(offer: Offer) -> int:
    return NEVER if offer.effect.face is None else offer.effect.face


def then_of(offer: Offer) -> Trigger:
    return offer.effect.then or PLAIN


def names(offers: Sequence[Offer]) -> str:
    return " or ".join(dict.fromkeys(offer.record.name for offer in offers))


def _merged(offers: Sequence[Offer]) -> Trigger:
    """The best of each. For damage, that of the higher face."""
    thens = [then_of(offer) for offer in offers]
    if len(thens) == 1:
        return thens[0]
    return Trigger.model_construct(
        hits=1 + sum(then.hits - 1 for then in thens),
        picks_model=any(then.picks_model for then in thens),
        succeeds=any(then.succeeds for then in thens),
        ap=min((then.ap for then in thens if then.ap is not None), default=None),
        instant_death=any(then.instant_death for then in thens),
        add="+".join(then.add for then in thens if then.add) or None,
        at_least=max((then.at_least for then in thens if then.at_least), key=SEVERITY.__getitem__, default=None),
        ignores_saves=any(then.ignores_saves for then in thens),
        damage=next((then.damage for then in reversed(thens) if then.damage), None),
    )


def said(offer: Offer, roll: str) -> str:
    """A trigger in words. `roll` is as in "to wound with the gun"."""
    die, result = _words(offer)
    return f"{die} {roll} {result}"


@lru_cache(maxsize=512)
def _words(offer: Offer) -> tuple[str, str]:
    face = face_of(offer)
    *others, last = list(_results(then_of(offer))) or ["does nothing more"]
    die = "any roll" if face <= 1 else f"a {face}{'+' * (face < SIDES)}"
    return die, " and ".join(filter(None, (", ".join(others), last)))


def _results(then: Trigger) -> Iterator[str]:
    parts = (
        (then.hits > 1, f"scores {then.hits} hits"),
        (then.picks_model, "falls on the model that the attacker picks"),
        (then.succeeds, "always wounds"),
        (then.ap, f"is AP {then.ap}"),
        (then.instant_death, "causes instant death"),
        (then.add, f"adds {then.add}"),
        (then.at_least, _ARMOUR_HITS.get(then.at_least, "")),
        (then.ignores_saves, "allows no save"),
        (then.damage, f"does {then.damage} damage"),
    )
    return (words for holds, words in parts if holds)


_ARMOUR_HITS: dict[ArmourHit | None, str] = {
    ArmourHit.NONE: "does nothing",
    ArmourHit.IMMOBILISING: "immobilises",
    ArmourHit.GLANCING: "at least glances",
    ArmourHit.PENETRATING: "penetrates",
    ArmourHit.EXPLODING: "explodes it",
}
