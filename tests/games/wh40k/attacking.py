"""Requests for shooting and close combat: written out, or drawn at random from every feature."""

from collections import Counter, defaultdict
from fractions import Fraction
from itertools import combinations_with_replacement
from math import factorial, prod

from tests.support import COC, MAYHEM, referee

MARINES = {"toughness": 4, "save": 3}


def gun(type="Assault 1", strength=4, **more):
    return {"type": type, "range": 24, "strength": strength, **more}


def volley(weapons, target, *, skill=4, firer=None, distance=12, **more):
    weapons = weapons if isinstance(weapons, list) else [weapons]
    firer = {"ballisticSkill": skill, **(firer or {})}
    return {"firer": firer, "weapons": weapons, "distance": distance, "target": target, **more}


def fighters(*rules, **more):
    weapon = {"weapon": {"specialRules": list(rules)}} if rules else {}
    return {"weaponSkill": 4, "strength": 4, "toughness": 4, "initiative": 4, **weapon, **more}


def unit(*groups, **more):
    return {"groups": list(groups), **more}


def fight(attacker, defender, **more):
    return {"attacker": attacker, "defender": defender, **more}


def mean(chances):
    return sum(value * chance for value, chance in chances.items())


def some(random, chance=0.3, **fields):
    """Each field with this chance, and with one of its values."""
    return {name: random.choice(values) for name, values in fields.items() if random.random() < chance}


def _profile(random):
    wounds = random.choice([1, 1, 2, 3])
    saves = some(random, 0.7, save=[2, 3, 5]) | some(random, 0.2, invulnerableSave=[3, 5], feelNoPain=[4, 5])
    return {"toughness": random.choice([3, 4, 4, 8]), "wounds": wounds, **saves} | some(random, woundsLost=[wounds - 1])


def _target(random, size):
    cover = some(random, 0.2, coverSave=[3, 5], cover=["HARD"], goneToGround=[True], tactical=[True], pinned=[True])
    cover |= some(random, zone=["OWN"], insideTerrain=[True], leadership=[1, 7], standing=["TEAM", "SUPPORT_UNIT"])
    if random.random() < 0.25:
        return cover | {"armour": random.choice([10, 12, 14])} | some(random, 0.5, hullPoints=[1, 2], openTopped=[True])
    cover |= some(random, 0.4, leader=[_profile(random) | some(random, 0.5, lookOutSir=[True], senior=[True])])
    if random.random() < 0.5:
        groups = [_profile(random) | {"models": random.randint(1, size)} for _ in range(random.randint(2, 3))]
        return cover | {"groups": groups}
    return cover | _profile(random) | some(random, 0.8, models=[1, 2, 2 * size])


def _weapon(random, size):
    type = random.choice(["Assault 1", "Assault 2", "Heavy 1", "Heavy D3", "Rapid Fire", "Ordnance 1", "Salvo 1/2"])
    rules = ["Rending", "Rending", "Twin-linked", "Sniper", "Melta", "Pinning", "Blast", "Template", "Witchfire"]
    type = ", ".join([type, *random.sample(rules, random.choice([0, 1, 1, 2]))])
    extras = some(random, 0.5, ap=[1, 2, 3, 5]) | some(random, 0.2, modelsCovered=[[2], [0, 1]])
    return gun(type, random.choice([3, 4, 6, 8, 8]), count=random.randint(1, size), **extras)


def _stratagems(random, ruleset, own, opposing):
    if ruleset != MAYHEM:
        return {}
    return {"stratagems": random.sample(own, 1), "opponentStratagems": random.sample(opposing, 1)}


def random_volley(random, size=1):
    ruleset = random.choice([MAYHEM, COC])
    firer = some(random, 0.15, shock=[1], pinned=[True], movement=["MOVE_AND_FIRE", "NORMAL"])
    firer |= some(random, 0.15, vehicle=[{"drive": "TRACKED", "speed": "AVERAGE"}], specialRules=[["Acute Senses"]])
    own = ["ammunition-store", "power-generator", "focused-fire", "precision-strike", "fuel-dump", "master-snipers"]
    more = _stratagems(random, ruleset, own, ["medical-facility", "shield-generator", "fortifications", "rain-snow"])
    more |= some(random, 0.1, night=[True]) | some(random, 0.15 * (ruleset == COC), overwatch=["CHARGED"])
    weapons = [_weapon(random, size) for _ in range(random.choice([1, 2, 2]))]
    skill, distance = random.choice([2, 4, 7]), random.choice([6, 6, 13, 13, 30])
    firer["zone"] = "OWN"
    return ruleset, volley(weapons, _target(random, size + 1), skill=skill, firer=firer, distance=distance, **more)


def _combatant(random, size, *, walks):
    def group():
        rules = random.sample(["Rending", "Power Weapon", "Power Fist", "Unwieldy"], random.choice([0, 1]))
        profile = fighters(
            *rules, **_profile(random), initiative=random.choice([2, 4]), attacks=random.randint(0, size)
        )
        profile |= some(random, 0.5, weaponSkill=[1, 5], strength=[6, 8], independentCharacter=[True])
        return profile | some(random, 0.15, models=[2 * size], engaged=[1], leader=["JUNIOR_LEADER"], attacks=[2])

    more = some(random, 0.2, specialRules=[["Fearless"]], movementTypes=[["monstrous-creature"]], standing=["SQUAD"])
    if random.random() < 0.2:
        hull = {"armour": 10, "walker": walks or random.random() < 0.5} | some(random, 0.5, hullPoints=[1, 2])
        return unit(group() | {"models": 1}, vehicle=hull | some(random, 0.5, moved=["COMBAT_SPEED"]), **more)
    return unit(*(group() for _ in range(random.randint(1, 2))), zone="OWN", **more)


def random_fight(random, size=1):
    ruleset = random.choice([MAYHEM, COC])
    more = _stratagems(random, ruleset, ["forced-honor", "medical-facility"], ["forced-honor", "medical-facility"])
    more |= some(random, 0.2, charged=[True], throughCover=[True], round=[3])
    return ruleset, fight(_combatant(random, size, walks=True), _combatant(random, size, walks=False), **more)


def _kinds_of_face(pending):
    """Faces that a throw treats alike: one to stand for each kind, and how many it stands for."""
    faces, needed = range(1, pending["sides"] + 1), pending["needed"]
    if needed is None or pending["rule"].endswith("/vehicle-hits"):
        return dict.fromkeys(faces, 1)
    kinds = defaultdict(list)
    for face in faces:
        kinds[face >= needed, face == 6 and pending["purpose"].startswith("To wound")].append(face)
    return {max(alike) if not passes else min(alike): len(alike) for (passes, _), alike in kinds.items()}


def walked_by_kind(operation, ruleset, input, most):
    """Like `walked_odds`, but with one face for all that pass and one for all that fail. None past `most` requests."""
    found = {name: defaultdict(Fraction) for name in referee().operation(operation).measures.values()}
    waiting, stated = [((), Fraction(1))], set()
    for faces, chance in waiting:
        if len(waiting) > most:
            return None
        receipt = referee().resolve(operation, {"ruleset": ruleset, "input": input, "dice": {"faces": faces}})
        if not (pending := receipt["pending"]):
            stated |= receipt["outcome"].keys()
            for name, chances in found.items():
                chances[receipt["outcome"].get(name) or 0] += chance
            continue
        kinds, count = _kinds_of_face(pending), pending["count"]
        for throw in combinations_with_replacement(kinds, count):
            ways = factorial(count) // prod(map(factorial, Counter(throw).values())) * prod(map(kinds.get, throw))
            waiting.append((faces + throw, chance * ways / pending["sides"] ** count))
    return {name: dict(chances) for name, chances in found.items() if name in stated}
