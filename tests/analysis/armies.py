"""Armies for tests and benchmarks: units written by hand, and whole lists drawn at random."""

import json

from tests.support import referee

LINE = {"weaponSkill": 4, "ballisticSkill": 4, "strength": 4, "toughness": 4, "wounds": 1, "initiative": 4}
LINE |= {"attacks": 1, "leadership": 8, "save": 3}


def gun(name, type, range, strength, ap=None, count=1):
    return {"name": name, "type": type, "range": range, "strength": strength, "ap": ap, "count": count}


def squad(id, models, points, *weapons, rules=(), role="TROOPS", **line):
    """By default its models have 4 for everything, one wound, one attack and a 3+ save."""
    stat_line = {"name": "Trooper", "count": models, "unitTypes": ["INFANTRY"], **LINE, **line}
    unit = {"id": id, "name": id.capitalize(), "role": role, "points": points, "models": models}
    return unit | {"statLines": [stat_line], "weapons": list(weapons), "specialRules": list(rules)}


def tank(id, points, front, side, rear, *weapons):
    types = ["VEHICLE", "TANK"]
    hull = {"name": "Hull", "unitTypes": types, "ballisticSkill": 4, "front": front, "side": side, "rear": rear}
    unit = {"id": id, "name": id.capitalize(), "role": "HEAVY_SUPPORT", "points": points, "unitTypes": types}
    drive = {"drive": "TRACKED", "speed": "AVERAGE"}
    return unit | {"vehicle": drive, "statLines": [hull | {"hullPoints": 3}], "weapons": list(weapons)}


def army(*units):
    return {"name": "Army", "units": list(units)}


RIFLES = squad("rifles", 9, 150, gun("Rifle", "Rapid Fire", 24, 4, 5, count=9))
LANCERS = squad("lancers", 1, 50, gun("Lance", "Heavy 1", 48, 9, 3), role="HEAVY_SUPPORT")
MOB = squad("mob", 20, 120, toughness=3, save=5, weaponSkill=3, strength=3, initiative=3)
TANK = tank("tank", 90, 13, 11, 10)

_SMALL_ARMS = (("Rapid Fire", 24, 3), ("Rapid Fire", 24, 4, 5), ("Assault 2", 18, 4, 6), ("Pistol", 12, 4, 5))
_BIG_GUNS = (
    *(("Heavy 1", 48, 9, 2), ("Heavy 3", 36, 5, 4), ("Assault 1, Melta", 12, 8, 1), ("Heavy 2, Twin-linked", 48, 7, 4)),
    *(("Heavy 1, Blast", 48, 4, 6), ("Heavy 4, Rending", 24, 6, 4), ("Rapid Fire, Gets Hot", 24, 7, 2)),
)
_RULES = ("Feel No Pain", "Furious Charge", "Fearless", "Stealth", "Preferred Enemy", "Ancient Grudge")


def random_army(random, points):
    """Squads with a leader and a special weapon, monsters and tanks, up to the points. No two units are alike."""
    units = []
    while (left := points - sum(unit["points"] for unit in units)) > 0:
        id, cost = f"unit-{random.getrandbits(32):x}", min(random.randrange(90, 240, 5), left)
        big = [gun(f"Gun {n}", *each) for n, each in enumerate(random.sample(_BIG_GUNS, 2))]
        line = {name: random.randint(3, 5) for name in ("weaponSkill", "ballisticSkill", "initiative", "save")}
        kind = random.random()
        if kind < 0.3:
            units.append(tank(id, cost, random.randint(11, 14), random.randint(10, 12), 10, *big))
        elif kind < 0.4:
            units.append(squad(id, 1, cost, big[0], toughness=6, strength=6, wounds=4, attacks=4, **line))
        else:
            models = random.choice((5, 5, 8, 10, 10, 15))
            arms = gun("Small arm", *random.choice(_SMALL_ARMS), count=models - 1)
            rules, toughness = random.sample(_RULES, random.randint(0, 1)), random.randint(3, 4)
            unit = squad(id, models, cost, arms, big[0], rules=rules, toughness=toughness, **line)
            [troopers] = unit["statLines"]
            leader = troopers | {"name": "Sergeant", "count": 1, "leader": True, "attacks": 2}
            units.append(unit | {"statLines": [troopers | {"count": models - 1}, leader]})
    return army(*units)


def mean_odds(operation, ruleset, input):
    """The single odds, as their means and what was not applied."""
    answer = referee().odds(operation, {"ruleset": ruleset, "input": input})
    return {measure["name"]: measure["mean"] for measure in answer["measures"]}, answer["notApplied"]


def house_rules(folder, extends, **records):
    """Write the ruleset `club`, and give its folder."""
    manifest = {"id": "club", "version": "1.0.0", "name": "Club", "summary": "A club's rules.", "extends": [extends]}
    (folder / "ruleset.json").write_text(json.dumps(manifest))
    (folder / "rules.json").write_text(json.dumps(records))
    return folder
