"""The effects that any hit asks for, whether it is a shot or a blow."""

from umpire.rulebook.effects import EffectType
from umpire.rulebook.vocabulary import Event, Permission, Restriction, Target, Throw, Value

HIT_READS: list[Target | EffectType] = [
    *(Value.TOUGHNESS, Value.WOUNDS, Value.ARMOUR, Value.AP, Value.STRENGTH_AGAINST_ARMOUR),
    *(Value.TO_WOUND_ROLL, Value.WOUNDS_ON, Value.TOUGHNESS_TO_WOUND, Throw.INSTEAD_OF_WOUNDING),
    *(Permission.WOUND_ON_ARMOUR_SAVE, Permission.WOUND_AGAINST_INITIATIVE, Permission.HIT_AGAIN_AFTER_WOUNDS),
    *(Value.ARMOUR_SAVE, Value.INVULNERABLE_SAVE, Value.FEEL_NO_PAIN, Throw.ARMOUR_SAVE, Throw.INVULNERABLE_SAVE),
    *(Permission.IGNORE_ARMOUR_SAVES, Permission.IGNORE_FEEL_NO_PAIN),
    *(Value.TOUGHNESS_FOR_INSTANT_DEATH, Value.INSTANT_DEATH_WOUNDS, Value.WOUNDS_PER_WOUND, Value.WOUNDS_LOST),
    *(Value.TARGET_ARMOUR, Value.PENETRATION_DICE, Value.EXTRA_PENETRATION_DICE, Value.PENETRATION_ROLL),
    *(Value.SECOND_PENETRATION_ON, Value.DAMAGE_ROLL, Throw.PENETRATION, Throw.INSTEAD_OF_PENETRATION, Throw.DAMAGE),
    *(
        Permission.SHAKE_VEHICLES,
        Restriction.OPEN_TOPPED,
        Restriction.STRUCTURE_POINTS,
        EffectType.CONVERT,
        EffectType.CANCEL,
    ),
    *(Event.HIT, Event.WOUNDED, Event.WOUND_LOST, Event.MODEL_LOST, Event.ENEMY_SURVIVES_WOUND),
]
