"""Conditions and effects, in the words of a trail."""

from collections.abc import Iterator

from umpire.rulebook.effects import Condition, RecordWithEffects
from umpire.rulebook.ruleset import Ruleset
from umpire.rulebook.stratagems import Stratagem
from umpire.rulebook.vocabulary import Fact, Value


def requirement(ruleset: Ruleset, condition: Condition, noun: str = "the unit") -> str:
    """A condition as a clause, to follow "only if"."""
    ends = (("at least", condition.at_least), ("at most", condition.at_most))
    span = " and ".join(f"{words} {end:g}" for words, end in ends if end is not None)
    clause = _CLAUSES[condition.fact].format(
        noun=noun,
        be="is" if condition.holds else "is not",
        has="has" if condition.holds else "does not have",
        has_done="has" if condition.holds else "has not",
        range=span,
        away=f'within {condition.at_most}"' if condition.at_least is None else f'{span}" away',
        any_of=" or ".join(ruleset.records[id].name for id in condition.any_of) or "it",
    )
    return clause.replace("the unit", "the enemy") if condition.of_enemy else clause


def unmet(ruleset: Ruleset, condition: Condition) -> str:
    """Why a record did nothing, as the words that follow its name."""
    if condition.fact is Fact.CHOSEN and condition.holds and not condition.any_of:
        return "has an option that the request has not chosen"
    return f"applies only if {requirement(ruleset, condition)}"


def bearing(ruleset: Ruleset, record: Stratagem | RecordWithEffects) -> str:
    """What a record that did nothing is for, as the words that follow its name."""
    topics = list(dict.fromkeys(_topics(ruleset, record)))
    return f"bears on {' and '.join(topics)}, and changes nothing here" if topics else "has no bearing here"


def _topics(ruleset: Ruleset, record: Stratagem | RecordWithEffects) -> Iterator[str]:
    granted = [ruleset.records.get(effect.rule or "") for effect in record.effects]
    for holder in (record, *(each for each in granted if isinstance(each, RecordWithEffects))):
        for target in (effect.target or "" for effect in holder.effects):
            yield from (topic for topic, words in _TOPICS.items() if any(word in target for word in words))


def printed(value: Value | None, number: int) -> str:
    roll = value is not None and value.endswith(("_SAVE", "_ON", "FEEL_NO_PAIN"))
    if number > 6 and (roll or value is Value.AP):
        return "none"
    return f"{number}+" if roll else str(number)


_TOPICS = {
    "Leadership tests": ("LEADERSHIP", "PASS_MORALE", "PASS_PINNING", "PASS_RALLY", "NEGATIVE_MODIFIERS"),
    "rolls to hit": ("TO_HIT", "BALLISTIC_SKILL"),
    "rolls to wound": ("TO_WOUND",),
    "the roll for scatter": ("SCATTER",),
    "the roll for sight at night": ("SIGHT",),
    "cover saves": ("COVER",),
    "moves": ("LABOURED_MOVE", "MOVE_DISTANCE", "_TERRAIN"),
    "reserves": ("RESERVE", "OUTFLANK", "ENTER_FROM"),
}

_CLAUSES = {
    Fact.IN_OWNERS_ZONE: "{noun} {be} in the deployment zone of the stratagem's owner",
    Fact.IN_OPPONENTS_ZONE: "{noun} {be} in the deployment zone of the owner's opponent",
    Fact.INSIDE_TERRAIN: "the unit {be} inside terrain",
    Fact.HAS_COVER: "the unit {be} in cover already",
    Fact.GONE_TO_GROUND: "the unit {has_done} gone to ground",
    Fact.INFANTRY: "the unit {be} infantry",
    Fact.JUMP_UNIT: "the unit {be} a jump unit",
    Fact.BIKE: "the unit {be} on bikes",
    Fact.BEAST: "the unit {be} beasts or cavalry",
    Fact.VEHICLE: "the unit {be} a vehicle",
    Fact.TROOPS: "the unit {be} a Troops choice",
    Fact.MONSTROUS_CREATURE: "the unit {be} a monstrous creature",
    Fact.INDEPENDENT_CHARACTER: "the model {be} an independent character",
    Fact.EMBARKED: "the unit {be} in a transport",
    Fact.FROM_RESERVE: "the unit {be} coming from reserve",
    Fact.CHARGING: "the unit {be} charging",
    Fact.CLOSE_COMBAT: "the attack {be} made in close combat",
    Fact.DESTROYED_VEHICLE: "the unit {be} the one that has just destroyed a vehicle in an assault",
    Fact.TEMPLATE_WEAPON: "the weapon {be} a template weapon",
    Fact.HAS_RULE: "the unit or its weapon {has} {any_of}",
    Fact.OPPONENT_USES: "the owner's opponent {be} using {any_of}",
    Fact.TURN: "the turn {be} {range}",
    Fact.SHOTS: "the number of shots {be} {range}",
    Fact.TARGET_DISTANCE: "the target {be} {away}",
    Fact.MARKER_DISTANCE: "the marker {be} {away}",
    Fact.ENEMY_DISTANCE: "the nearest enemy {be} {away}",
    Fact.CENTRE_DISTANCE: "the centre of the table {be} {away}",
    Fact.STRENGTH_OVER_TOUGHNESS: "the Strength less the Toughness {be} {range}",
    Fact.PERCENT_OF_RANGE: "the distance {be} {range}% of the weapon's range",
    Fact.CHOSEN: "the request {has_done} chosen {any_of}",
    Fact.PARAMETER: "it {be} sent with a number",
    Fact.GARGANTUAN: "the unit {be} a gargantuan creature",
    Fact.FLYING: "the unit {be} a flying creature",
    Fact.SKIMMER: "the unit {be} a skimmer",
    Fact.WALKER: "the unit {be} a walker",
    Fact.BUILDING: "the unit {be} a building",
    Fact.ARTILLERY: "the unit {be} artillery",
    Fact.SUPER_HEAVY: "the unit {be} a super-heavy vehicle",
    Fact.MOVED: "the unit {has_done} moved",
    Fact.FLAT_OUT: "the unit {has_done} gone flat out",
    Fact.TURBO_BOOSTED: "the unit {has_done} turbo-boosted",
    Fact.SNAP_SHOT: "the shot {be} a snap shot",
    Fact.CHARGE_OVERWATCH: "the unit {be} firing at a charge",
    Fact.UNSEEN_TARGET: "the target {be} out of sight",
    Fact.REAR_ARMOUR: "the unit {be} hit on its rear armour",
    Fact.INSTANT_DEATH: "the wound {be} one that causes instant death",
    Fact.CHARGED: "the unit {has_done} just been charged",
    Fact.DISORDERED: "the unit {has_done} charged more than one unit",
    Fact.OUTNUMBERED: "the unit {be} outnumbered",
    Fact.PAIRED_WEAPONS: "the model {has} a second such weapon",
    Fact.LOCKED: "the unit {be} locked in combat already",
    Fact.SHAKEN: "the unit {be} shaken",
    Fact.STUNNED: "the unit {be} stunned",
    Fact.IMMOBILISED: "the unit {be} immobilised",
    Fact.PENETRATED: "the unit {has_done} suffered a penetrating hit",
    Fact.MORALE_TEST: "the test {be} a morale test",
    Fact.PINNING_TEST: "the test {be} a pinning test",
    Fact.RALLY_TEST: "the test {be} a test to rally",
    Fact.MORALE_OR_PINNING_TEST: "the test {be} a morale or pinning test",
}
