"""Working out what a weapon's hits need to wound a unit, and what each kind of wound then does."""

from dataclasses import replace
from functools import partial

from umpire.games.effects import Effects, Offer
from umpire.games.subject import Subject
from umpire.games.wh40k.harm import throws
from umpire.games.wh40k.harm.checks import AUTOMATIC, NEVER, SIDES, Check
from umpire.games.wh40k.harm.saves import BEST_SAVE, Saves, armour_save, saves_against
from umpire.games.wh40k.harm.tracks import Models, WoundTrack, commonest
from umpire.games.wh40k.harm.wounding import ONE, Cost, Wounding
from umpire.games.wh40k.unit import Unit
from umpire.games.wh40k.weapon import Hit
from umpire.rulebook.triggers import Trigger
from umpire.rulebook.vocabulary import Fact, Permission, Throw, Value

_MOST_TIMES = 10


def plan_wounding(effects: Effects, hit: Hit, unit: Unit, track: WoundTrack) -> Wounding:
    subjects = [effects.against(models.subject, hit.bearer) for models in track.everyone]
    to_wound, kinds = _to_wound(effects, hit, unit, track, None)
    saves, costs = [], []
    for kind in kinds:
        struck = replace(hit, ap=kind.ap) if kind.ap is not None and kind.ap < hit.ap else hit
        each = [_wound(effects, struck, kind, *group) for group in zip(track.everyone, subjects, strict=True)]
        rolls, kills, damage, times = zip(*each, strict=True)
        saves.append(list(rolls))
        costs.append(Cost(kills, damage, times))
    repeats = effects.modified(
        Value.WOUNDS_PER_WOUND, 1, hit.bearer, f"the number of saves for a wound from {hit.name}"
    )
    text = f"each unsaved wound from {hit.name} brings one more hit"
    again = effects.first(Permission.HIT_AGAIN_AFTER_WOUNDS, hit.bearer, text)
    return Wounding(hit, track, to_wound, saves, costs, _times(repeats), again.record if again else None)


def aimed_at(effects: Effects, wounding: Wounding, unit: Unit, index: int) -> Wounding:
    """The same hits on one group or on the leader alone, and so against that Toughness."""
    with effects.quietly():
        to_wound = _to_wound(effects, wounding.hit, unit, wounding.track, index)[0]
    usual = wounding.to_wound
    # A wound's kinds were worked out for the whole unit.
    to_wound = replace(to_wound, triggers=usual.triggers, succeeds_on=usual.succeeds_on)
    return replace(wounding, to_wound=to_wound, only=index)


def _to_wound(
    effects: Effects, hit: Hit, unit: Unit, track: WoundTrack, only: int | None
) -> tuple[Check, list[Trigger]]:
    chart, bearer = effects.table.ruleset.chart("to-wound"), hit.bearer
    purpose = f"To wound {'' if only is None else f'{track.everyone[only].name} '}with {hit.name}"
    if hit.fixed:
        return Check(hit.fixed[0], purpose, AUTOMATIC), [hit.fixed[1]]
    if offers := effects.triggers(Throw.INSTEAD_OF_WOUNDING, bearer):
        throw, needed, record = Throw.INSTEAD_OF_WOUNDING, NEVER, offers[0].record
    else:
        throw = Throw.MELEE_TO_WOUND if hit.melee else Throw.TO_WOUND
        toughness = _toughness(effects, hit, unit, track.toughness if only is None else track.everyone[only].toughness)
        if effects.may_have(throw, bearer):
            bearer = bearer.having({Fact.STRENGTH_OVER_TOUGHNESS: hit.strength - toughness})
        needed = by_strength = (
            chart.row(toughness - hit.strength).numbers.get("needed", NEVER) if hit.strength else NEVER
        )
        needed = _needed(effects, hit, bearer, needed, track.groups if only is None else (track.everyone[only],))
        if needed == by_strength and hit.strength:
            purpose += f", Strength {hit.strength} against Toughness {toughness}"
        if (bonus := effects.modified(Value.TO_WOUND_ROLL, 0, bearer, f"the roll to wound with {hit.name}")) and (
            needed < NEVER
        ):
            needed = min(max(needed - bonus, BEST_SAVE), NEVER)
        offers, record = effects.triggers(throw, bearer), chart  # type: ignore[assignment]
    if not offers:
        rerolls = throws.rerolls(effects, throw, bearer, needed, f"rolls to wound with {hit.name}")
        return Check(record, purpose, needed, rerolls), [throws.PLAIN]
    for offer in offers:
        _announce(effects, offer, hit)
    faces, kinds = throws.by_face(offers)
    succeeds_on = min((face for face, kind in zip(faces, kinds[1:], strict=True) if kind.succeeds), default=NEVER)
    if faces == (1,) and succeeds_on == 1:
        needed = AUTOMATIC
    rerolls = throws.rerolls(effects, throw, bearer, needed, f"rolls to wound with {hit.name}")
    named = throws.names([offer for offer in offers if throws.face_of(offer) > 1 and needed < NEVER])
    return Check(record, purpose, needed, rerolls, faces, succeeds_on, named), kinds


def _announce(effects: Effects, offer: Offer, hit: Hit) -> None:
    ap = min(hit.ap, then.ap) if (then := throws.then_of(offer)).ap is not None else hit.ap
    effects.apply(offer, throws.said(offer, f"to wound with {hit.name}"), "RULE", rendsOn=offer.effect.face, ap=ap)


def _toughness(effects: Effects, hit: Hit, unit: Unit, toughness: int) -> int:
    """What the Strength is set against."""
    if effects.may_have(Value.TOUGHNESS_TO_WOUND, target := effects.against(unit.whole, hit.bearer)):
        toughness = effects.modified(Value.TOUGHNESS_TO_WOUND, toughness, target, "the Toughness that is wounded")
    for offer in effects.offers(Permission.WOUND_AGAINST_INITIATIVE, hit.bearer)[:1]:
        if unit.initiative is None:
            effects.skip(offer, "the request does not give the target's initiative")
        else:
            toughness = unit.initiative
            effects.apply(offer, f"the target's Initiative of {toughness} stands for its Toughness against {hit.name}")
    return toughness


def _needed(effects: Effects, hit: Hit, bearer: Subject, needed: int, groups: tuple[Models, ...]) -> int:
    for offer in effects.offers(Permission.WOUND_ON_ARMOUR_SAVE, bearer)[:1]:
        saves = ((armour_save(effects, each, effects.against(each.subject, bearer)), each.number) for each in groups)
        needed = min(commonest(saves), SIDES)
        effects.apply(offer, f"a hit with {hit.name} wounds on {needed}+, by the target's armour save", needed=needed)
    # The best of several such rules holds, and any that only offers a better roll comes after.
    offers = effects.offers(Value.WOUNDS_ON, bearer)
    if len(offers) > 1:
        offers.sort(key=lambda offer: (offer.only_lowers, -(offer.effect.set or 0)))
    for offer in offers:
        changed = max(offer.modified(needed), 1)
        if offer.only_lowers and changed == needed:
            effects.explain(offer.source, f"is not needed, as {hit.name} wounds on {needed}+ without it")
            continue
        needed = changed
        text = f"a hit with {hit.name} wounds on {needed}+, whatever the Toughness"
        effects.apply(offer, text, "RULE", needed=needed)
    return needed


def _wound(effects: Effects, hit: Hit, kind: Trigger, models: Models, subject: Subject) -> tuple[Saves, bool, str, int]:
    """One kind of wound on one group: its saves, and its part of a `Cost`."""
    instant = kills = kind.instant_death or _is_overwhelming(effects, hit, models, subject)
    if kind.ignores_saves:
        saves = Saves(save_denied=f"No save of any kind is allowed for {models.name}.")
    else:
        saves = saves_against(effects, hit, models, subject, instant)
    roll = kind.damage or ONE
    if instant and models.wounds > 1 and not hit.fixed:
        for offer in effects.offers(Value.INSTANT_DEATH_WOUNDS, subject)[:1]:
            kills, roll = False, kind.damage or offer.effect.roll or str(offer.effect.set or 1)
            effects.apply(offer, f"instant death costs {models.name} {roll} of its Wounds, and not all", wounds=roll)
    times = 1
    if effects.may_have(Value.WOUNDS_LOST, subject):
        label = f"the number of wounds that each unsaved one from {hit.name} costs"
        times = effects.modified(Value.WOUNDS_LOST, 1, subject.having({Fact.INSTANT_DEATH: instant}), label)
    return saves, kills, ONE if kills or models.wounds == 1 else roll, _times(times)


def _is_overwhelming(effects: Effects, hit: Hit, models: Models, subject: Subject) -> bool:
    """Whether the Strength alone causes instant death. The trail names a rule only if it turns the answer."""
    multiple = effects.table.ruleset.rule("instant-death").number("timesToughness")
    plainly = hit.strength >= multiple * models.toughness
    if not effects.may_have(Value.TOUGHNESS_FOR_INSTANT_DEATH, subject):
        return plainly
    label = f"the Toughness of {models.name} for instant death"
    toughness = partial(effects.modified, Value.TOUGHNESS_FOR_INSTANT_DEATH, models.toughness, subject, label)
    with effects.quietly():
        same = plainly == (hit.strength >= multiple * toughness())
    return plainly if same else hit.strength >= multiple * toughness()


def _times(number: int) -> int:
    return min(max(number, 1), _MOST_TIMES)
