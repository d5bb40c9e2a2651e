"""The closed lists of what an effect can ask about and act on."""

from enum import auto

from umpire.wire.model import Code


class Fact(Code):
    """What a condition asks about a unit. TURN, SHOTS and the distances are numbers; the others are yes or no."""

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


class Value(Code):
    """A number that an effect can modify.

    A `_ROLL` is added to the die, so more is better. COVER_SAVE and AP are the numbers as printed, with none
    counted as 7, so less is better.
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


class Throw(Code):
    """A throw whose failures an effect can have rolled again."""

    TO_HIT = auto()
    TO_WOUND = auto()
    MELEE_TO_HIT = auto()
    MELEE_TO_WOUND = auto()
    SIGHT = auto()
    SCATTER = auto()
    LEADERSHIP = auto()
    RESERVES = auto()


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


class Restriction(Code):
    """Something that an effect imposes on a unit."""

    SEEN_AS_AT_NIGHT = auto()
    STRIKE_CHARACTERS = auto()
    LABOURED_MOVE = auto()
    DANGEROUS_GROUND = auto()
    START_IN_RESERVE = auto()
    NO_OUTFLANKING = auto()
    DESTROYED_BY_MISHAP = auto()


Target = Value | Throw | Permission | Restriction
