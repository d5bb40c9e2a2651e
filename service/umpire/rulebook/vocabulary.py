"""The closed lists of what an effect can ask about and act on."""

from enum import auto

from umpire.wire.model import Code


class Fact(Code):
    """What a condition asks about a unit, its weapon or the moment.

    TURN, SHOTS, STRENGTH_OVER_TOUGHNESS, PERCENT_OF_RANGE and the distances are numbers. The others are yes or no.
    CHOSEN is true if the request takes the rule's option, and PARAMETER if the rule was sent with a number.
    """

    IN_OWNERS_ZONE = auto()
    IN_OPPONENTS_ZONE = auto()
    INSIDE_TERRAIN = auto()
    HAS_COVER = auto()
    GONE_TO_GROUND = auto()
    INFANTRY = auto()
    JUMP_UNIT = auto()
    BIKE = auto()
    BEAST = auto()
    VEHICLE = auto()
    TROOPS = auto()
    MONSTROUS_CREATURE = auto()
    INDEPENDENT_CHARACTER = auto()
    EMBARKED = auto()
    FROM_RESERVE = auto()
    CHARGING = auto()
    CLOSE_COMBAT = auto()
    DESTROYED_VEHICLE = auto()
    TEMPLATE_WEAPON = auto()
    HAS_RULE = auto()
    OPPONENT_USES = auto()
    TURN = auto()
    SHOTS = auto()
    TARGET_DISTANCE = auto()
    MARKER_DISTANCE = auto()
    ENEMY_DISTANCE = auto()
    CENTRE_DISTANCE = auto()
    STRENGTH_OVER_TOUGHNESS = auto()
    PERCENT_OF_RANGE = auto()
    CHOSEN = auto()
    PARAMETER = auto()
    GARGANTUAN = auto()
    FLYING = auto()
    SKIMMER = auto()
    WALKER = auto()
    BUILDING = auto()
    ARTILLERY = auto()
    SUPER_HEAVY = auto()
    MOVED = auto()
    FLAT_OUT = auto()
    TURBO_BOOSTED = auto()
    SNAP_SHOT = auto()
    CHARGE_OVERWATCH = auto()
    UNSEEN_TARGET = auto()
    REAR_ARMOUR = auto()
    INSTANT_DEATH = auto()
    CHARGED = auto()
    DISORDERED = auto()
    OUTNUMBERED = auto()
    PAIRED_WEAPONS = auto()
    LOCKED = auto()
    SHAKEN = auto()
    STUNNED = auto()
    IMMOBILISED = auto()
    MORALE_TEST = auto()
    PINNING_TEST = auto()
    RALLY_TEST = auto()
    MORALE_OR_PINNING_TEST = auto()
    PENETRATED = auto()


class Value(Code):
    """A number that an effect can modify.

    A `_ROLL` is added to the die, so more is better. A `_SAVE`, an `_ON`, FEEL_NO_PAIN and AP are the numbers as
    printed, with none counted as 7, so less is better. BALLISTIC_SKILL, STRENGTH and TO_HIT_ROLL are for shots.
    """

    BALLISTIC_SKILL = auto()
    SHOTS = auto()
    STRENGTH = auto()
    AP = auto()
    COVER_SAVE = auto()
    TO_HIT_ROLL = auto()
    WEAPON_SKILL = auto()
    INITIATIVE = auto()
    ATTACKS = auto()
    MELEE_STRENGTH = auto()
    LEADERSHIP = auto()
    MOVE_DISTANCE = auto()
    RESERVES_ROLL = auto()
    SEIZE_ROLL = auto()
    GAME_LENGTH_ROLL = auto()
    TOUGHNESS = auto()
    WOUNDS = auto()
    ARMOUR_SAVE = auto()
    INVULNERABLE_SAVE = auto()
    MOVING_COVER_SAVE = auto()
    FEEL_NO_PAIN = auto()
    ARMOUR = auto()
    RANGE = auto()
    MINIMUM_RANGE = auto()
    SNAP_SHOT_SKILL = auto()
    FULL_SKILL_WEAPONS = auto()
    WEAPONS_PER_MODEL = auto()
    MELEE_TO_HIT_ROLL = auto()
    MELEE_HITS_ON = auto()
    CHARGE_ATTACKS = auto()
    TO_WOUND_ROLL = auto()
    WOUNDS_ON = auto()
    TOUGHNESS_TO_WOUND = auto()
    TOUGHNESS_FOR_INSTANT_DEATH = auto()
    INSTANT_DEATH_WOUNDS = auto()
    WOUNDS_PER_WOUND = auto()
    WOUNDS_LOST = auto()
    HITS_TAKEN = auto()
    STRENGTH_AGAINST_ARMOUR = auto()
    TARGET_ARMOUR = auto()
    PENETRATION_DICE = auto()
    EXTRA_PENETRATION_DICE = auto()
    PENETRATION_ROLL = auto()
    SECOND_PENETRATION_ON = auto()
    DAMAGE_ROLL = auto()
    ENEMY_LEADERSHIP = auto()
    DENY_ROLL = auto()
    TRANSPORT_PLACES = auto()
    RUN_DISTANCE = auto()
    CHARGE_DISTANCE = auto()
    MASTERY_LEVEL = auto()


class Throw(Code):
    """A throw that an effect can have rolled again, or whose faces can set an effect off.

    TO_HIT and TO_WOUND are for shots, the MELEE_ throws for blows, and the ANY_ throws for both, or for every save.
    A trigger on an INSTEAD_OF_ throw makes a plain D6 take the place of that roll.
    """

    TO_HIT = auto()
    TO_WOUND = auto()
    MELEE_TO_HIT = auto()
    MELEE_TO_WOUND = auto()
    SIGHT = auto()
    SCATTER = auto()
    LEADERSHIP = auto()
    RESERVES = auto()
    ANY_TO_HIT = auto()
    ANY_TO_WOUND = auto()
    ANY_SAVE = auto()
    ARMOUR_SAVE = auto()
    INVULNERABLE_SAVE = auto()
    COVER_SAVE = auto()
    PENETRATION = auto()
    DAMAGE = auto()
    INSTEAD_OF_WOUNDING = auto()
    INSTEAD_OF_PENETRATION = auto()
    DANGEROUS_TERRAIN = auto()
    OUTFLANK_EDGE = auto()
    CHARGE_DIE = auto()


class Permission(Code):
    """Something that an effect lets a unit do."""

    IGNORE_COVER = auto()
    IGNORE_ARMOUR_SAVES = auto()
    FIRE_AS_STATIONARY = auto()
    IGNORE_NEGATIVE_MODIFIERS = auto()
    PASS_MORALE = auto()
    PASS_PINNING = auto()
    PASS_RALLY = auto()
    IGNORE_TERRAIN = auto()
    PASS_DANGEROUS_TERRAIN = auto()
    DESTROY_OBSTACLES = auto()
    ENTER_FROM_MARKER = auto()
    ENTER_FROM_ANY_EDGE = auto()
    RETURN_TO_RESERVE = auto()
    SCORE = auto()
    IGNORE_FEEL_NO_PAIN = auto()
    WOUND_ON_ARMOUR_SAVE = auto()
    WOUND_AGAINST_INITIATIVE = auto()
    HIT_AGAIN_AFTER_WOUNDS = auto()
    STRIKE_SIDE_ARMOUR = auto()
    SHAKE_VEHICLES = auto()
    FIRE_ALL_WEAPONS = auto()
    SNAP_FIRE_OTHER_WEAPONS = auto()
    FIRE_AS_FAST = auto()
    FIRE_AT_CHARGERS = auto()
    FIGHT_AS_RIDER = auto()
    ATTACK_FOR_EACH_WEAPON = auto()
    PASS_FEAR = auto()
    ESCAPE_SWEEP = auto()
    PASS_TANK_SHOCK = auto()
    CHARGE_AFTER_RUNNING = auto()
    CHARGE_AFTER_DISEMBARKING = auto()
    TURBO_BOOST = auto()
    LAND_WITHOUT_SCATTER = auto()
    SHORT_SCATTER = auto()
    JOIN_UNITS = auto()
    REGROUP_AT_ANY_STRENGTH = auto()
    HOLD_CONTESTED_OBJECTIVES = auto()


class Restriction(Code):
    """Something that an effect imposes on a unit."""

    SEEN_AS_AT_NIGHT = auto()
    STRIKE_CHARACTERS = auto()
    LABOURED_MOVE = auto()
    DANGEROUS_GROUND = auto()
    START_IN_RESERVE = auto()
    NO_OUTFLANKING = auto()
    DESTROYED_BY_MISHAP = auto()
    NO_FIRE = auto()
    SNAP_SHOTS = auto()
    NO_SNAP_SHOTS = auto()
    FIRED_ALONE = auto()
    OVERHEATS = auto()
    NO_GOING_TO_GROUND = auto()
    NO_CHARGE_ATTACKS = auto()
    NO_TWO_WEAPON_ATTACK = auto()
    NO_SWEEPING = auto()
    STRUCK_ON_REAR_ARMOUR = auto()
    HIT_AUTOMATICALLY = auto()
    GUNS_AND_CREW = auto()
    OPEN_TOPPED = auto()
    STRUCTURE_POINTS = auto()
    ALWAYS_IN_DIFFICULT_TERRAIN = auto()
    NO_RUNNING = auto()
    NO_SCORING = auto()
    FULL_SCATTER = auto()
    COMBAT_SPEED_AT_MOST = auto()


class Event(Code):
    """Something that befalls a unit in an attack, on which an effect can follow."""

    HIT = auto()
    WOUNDED = auto()
    WOUND_LOST = auto()
    MODEL_LOST = auto()
    ENEMY_SURVIVES_WOUND = auto()
    ROUND_FOUGHT = auto()
    COMBAT_LOST = auto()


class UnitState(Code):
    """Something that has happened to a unit, and still holds.

    SNAP_SHOTS is for a unit that may fire nothing better, such as a passenger. PENETRATED is for a vehicle that has
    suffered a penetrating hit, and LOCKED for a unit that was in combat before this round's charge.
    """

    BLINDED = auto()
    CONCUSSED = auto()
    STRUCK_DOWN = auto()
    ABLAZE = auto()
    GONE_TO_GROUND = auto()
    LOCKED = auto()
    SNAP_SHOTS = auto()
    FLAT_OUT = auto()
    TURBO_BOOSTED = auto()
    SHAKEN = auto()
    STUNNED = auto()
    IMMOBILISED = auto()
    PENETRATED = auto()


Target = Value | Throw | Permission | Restriction | Event

NUMBERS = frozenset(
    {Fact.TURN, Fact.SHOTS, Fact.STRENGTH_OVER_TOUGHNESS, Fact.PERCENT_OF_RANGE}
    | {fact for fact in Fact if fact.endswith("_DISTANCE")}
)
"""The facts that are numbers."""

COVERED_THROWS = {
    Throw.ANY_TO_HIT: (Throw.TO_HIT, Throw.MELEE_TO_HIT),
    Throw.ANY_TO_WOUND: (Throw.TO_WOUND, Throw.MELEE_TO_WOUND),
    Throw.ANY_SAVE: (Throw.ARMOUR_SAVE, Throw.INVULNERABLE_SAVE, Throw.COVER_SAVE),
}
