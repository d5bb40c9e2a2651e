"""A small made-up army, with numbers that are easy to work by hand."""

_TROOPER = {
    "weaponSkill": 4,
    "ballisticSkill": 4,
    "strength": 4,
    "toughness": 4,
    "wounds": 1,
    "initiative": 4,
    "attacks": 1,
    "leadership": 7,
    "save": 4,
}
_RIFLE = {"name": "Rifle", "type": "Assault 1", "range": 24, "strength": 4, "category": "assault"}


def _unit(id, role, models, **stats):
    return {
        "id": id,
        "name": id.title(),
        "role": role,
        "points": 100,
        "models": models,
        "unitTypes": ["INFANTRY"],
        "statLines": [_TROOPER | {"name": id.title(), "count": models, "weapons": ["Rifle"]} | stats],
        "weapons": [_RIFLE | {"count": models}],
    }


ARMY = {
    "name": "Patrol",
    "units": [
        _unit("captain", "HQ", 1, wounds=3, leader=True),
        _unit("rifles", "TROOPS", 4),
        _unit("scouts", "TROOPS", 4),
    ],
}

TANK = {
    "id": "tank",
    "name": "Tank",
    "role": "HEAVY_SUPPORT",
    "points": 100,
    "models": 1,
    "unitTypes": ["VEHICLE"],
    "vehicle": {"drive": "TRACKED", "speed": "AVERAGE"},
    "statLines": [
        {"name": "Tank", "count": 1, "ballisticSkill": 4, "front": 10, "side": 10, "rear": 10, "hullPoints": 3}
    ],
}

# One shot that hits on 3+ and wounds on 4+, with no save.
SHOT = {
    "firer": {"ballisticSkill": 4},
    "weapons": [{"type": "Assault 1", "range": 24, "strength": 4}],
    "distance": 12,
    "target": {"toughness": 4},
}
