"""A made-up army with a little of everything, and numbers that are easy to work by hand.

Every model hits on 3+ with a gun and on 4+ with a blow, wounds the others on 4+, and saves on 4+.
"""

from tests.matches.playing import ANN, BOB, Match
from tests.support import MAYHEM

_STATS = dict.fromkeys(("weaponSkill", "ballisticSkill", "strength", "toughness", "initiative", "save"), 4)
_TROOPER = _STATS | {"wounds": 1, "attacks": 1, "leadership": 7}


def _gun(name, type, strength, count=1, **more):
    category = type.split(",")[0].rstrip(" 123").lower().replace(" ", "-")
    return {"name": name, "type": type, "range": 24, "strength": strength, "count": count, "category": category} | more


def _line(name, count, *weapons, **stats):
    return _TROOPER | {"name": name, "count": count, "weapons": list(weapons)} | stats


def _unit(id, role, lines, weapons, **more):
    models = sum(line["count"] for line in lines)
    unit = {"id": id, "name": id.title(), "role": role, "points": 100, "models": models, "unitTypes": ["INFANTRY"]}
    return unit | {"statLines": lines, "weapons": weapons} | more


_HULL = {"name": "Carrier", "count": 1, "ballisticSkill": 4, "front": 12, "side": 11, "rear": 10, "hullPoints": 3}

COMPANY = {
    "name": "Company",
    "units": [
        _unit(
            "captain",
            "HQ",
            [_line("Captain", 1, "Pistol", wounds=3, leadership=10, leader=True)],
            [_gun("Pistol", "Pistol", 4)],
            specialRules=["Independent Character"],
        ),
        _unit(
            "squad",
            "TROOPS",
            [_line("Trooper", 3, "Rifle"), _line("Gunner", 1, "Flamer")],
            [_gun("Rifle", "Rapid Fire", 4, 3), _gun("Flamer", "Assault 1, Template", 4, range=8)],
        ),
        _unit("raiders", "TROOPS", [_line("Raider", 4, "Carbine")], [_gun("Carbine", "Assault 1", 4, 4)]),
        _unit(
            "suits",
            "ELITES",
            [_line("Hunter", 1, "Lance", wounds=2), _line("Burner", 1, "Torch", wounds=2)],
            [_gun("Lance", "Assault 1", 10, ap=3), _gun("Torch", "Assault 1, Gets Hot", 4)],
            specialRules=["Deep Strike", "It Will Not Die"],
        ),
        _unit(
            "carrier",
            "DEDICATED_TRANSPORT",
            [_HULL | {"weapons": ["Cannon", "Gun", "Rocket"]}],
            [_gun("Cannon", "Heavy 1", 8), _gun("Gun", "Heavy 1", 4), _gun("Rocket", "Heavy 1, One Use Only", 6)],
            unitTypes=["VEHICLE", "TANK", "TRANSPORT"],
            vehicle={"drive": "TRACKED", "speed": "AVERAGE"},
            capacity=5,
            firePoints=1,
        ),
    ],
}


def with_companies(ruleset=MAYHEM, **settings):
    match = Match(ruleset, **settings)
    for player in (ANN, BOB):
        match.send(player, "register-army", {"army": COMPANY})
    return match


def at(unit, target, /, **more):
    return {"unitId": unit, "targetUnitId": target, **more}
