"""Random sets of special rules, counted by the odds and then thrown every way that the dice can fall."""

from dataclasses import replace
from random import Random

import pytest

from tests.games.wh40k.attacking import fight, fighters, gun, some, unit, volley
from tests.support import COC, MAYHEM, referee, resolve
from umpire.engine.odds import Memo, count
from umpire.wire.errors import Malformed

HITTING = ["Master-crafted", "Twin-linked", "Tesla", "Gets Hot", "Precision Shots (5+)", "Blast", "Template", "Skyfire"]
WOUNDING = [
    *("Poisoned (3+)", "Fleshbane", "Shred", "Rending (5+)", "Sniper", "Graviton", "Gauss", "Bladestorm", "Destroyer"),
    *("Instant Death", "Murderous Strike", "Breaching (4+)", "Brutal (2)", "Deflagrate", "Monofilament", "Plasma Wave"),
]
PIERCING = [
    *("Melta", "Armourbane", "Lance", "Haywire", "Graviton", "Gauss", "Rending (5+)", "Sunder", "Exoshock (4+)"),
    *("Destroyer", "Machine Destroyer", "Primary Weapon", "Barrage", "Wrecker"),
]
MELEE = ["Master-crafted", "Thunder Hammer", "Lightning Claws", "Witchblade", "Chainfist", "Unwieldy", "Reach (1)"]
ATTACKING = ["Preferred Enemy", "Tank Hunters", "Monster Hunter", "Hatred", "Furious Charge", "Smash", "Rage"]
FIGHTING = ["Hammer of Wrath", "Stomp", "Rampage", "Fear", "Counter-attack", "Precision Strikes (5+)", "Krak Grenades"]
ON_MODELS = [
    *("Eternal Warrior", "Feel No Pain", "Reanimation Protocols", "Daemon of Tzeentch", "Swarms", "Shrouded (5+)"),
    *("Stealth", "Artillery", "Gargantuan Creature", "Battle-hardened (1)", "Bike"),
]
ON_VEHICLES = [
    *("Quantum Shielding", "Living Metal", "Squadron", "Super-heavy", "Venerable", "Armoured Ceramite"),
    *("Vulnerable to Blasts", "Shrouded (5+)"),
]
CHOICES = {"Venerable", "Smash", "Krak Grenades"}


def rules(random, *lists):
    names = [name for each in lists for name in random.sample(each, random.choice([0, 1, 1, 2]))]
    return {"specialRules": names, "chosen": [name for name in names if name in CHOICES]}


def profile(random):
    saves = some(random, 0.5, save=[3, 5]) | some(random, 0.15, invulnerableSave=[4], woundsLost=[0])
    return {"toughness": random.choice([3, 4, 6]), "wounds": random.choice([1, 2, 3]), **saves}


def random_volley(random):
    if random.random() < 0.3:
        target = {"armour": 11} | some(random, 0.6, hullPoints=[2, 3]) | rules(random, ON_VEHICLES)
        harming = PIERCING
    else:
        groups = [profile(random) | {"models": random.randint(1, 2)} for _ in range(random.choice([1, 1, 2, 3]))]
        target = {"groups": groups, "initiative": 3, "leadership": 1} | rules(random, ON_MODELS)
        target |= some(random, 0.3, leader=[profile(random) | some(random, 0.5, lookOutSir=[True])])
        harming = WOUNDING
    types = [random.choice(["Assault 1", "Assault 1", "Assault 2"]) for _ in range(random.choice([1, 1, 2]))]
    types = [", ".join([type, *rules(random, HITTING, harming)["specialRules"]]) for type in types]
    weapons = [gun(type, random.choice([4, 6, 8]), **some(random, ap=[2, 4], modelsCovered=[[2]])) for type in types]
    more = some(random, 0.7 * ("groups" in target), picked=[len(target.get("groups", ())) - ("leader" not in target)])
    firer = rules(random, ATTACKING) | some(random, save=[3])
    return volley(weapons, target | some(random, 0.2, coverSave=[5]), skill=random.choice([4, 7]), firer=firer, **more)


def combatant(random, *, attacks):
    def group():
        own = fighters(*rules(random, MELEE, random.choice([WOUNDING, PIERCING, MELEE]))["specialRules"])
        own |= profile(random) | {"initiative": random.choice([2, 4]), "attacks": random.randint(0, attacks)}
        return own | some(random, strength=[6], picked=[0])

    if random.random() < 0.25:
        hull = {"armour": 10, "rearArmour": 9, "walker": True} | some(random, 0.5, hullPoints=[2])
        return unit(group(), vehicle=hull, **rules(random, ON_VEHICLES))
    return unit(*(group() for _ in range(random.choice([1, 1, 2]))), leadership=7) | rules(
        random, random.choice([ATTACKING, FIGHTING, ON_MODELS])
    )


def random_fight(random):
    allies = some(random, 0.15, defenderAllies=[[combatant(random, attacks=0)]])
    sides = combatant(random, attacks=2), combatant(random, attacks=1)
    return fight(*sides, **allies, **some(random, 0.25, charged=[True]))


def both_ways(name, ruleset, input, most_throws):
    """The odds as they are counted, and as they come out of the throws. None if there are too many of those."""
    operation, ruleset = referee().operation(name), referee().library.ruleset(ruleset)
    request = operation.input.read(input, context=ruleset)
    try:
        thrown = count(replace(operation, count=None), ruleset, request, limit=100 * most_throws)
    except Malformed:
        return None
    counted = count(operation, ruleset, request)
    return (counted.measures, set(counted.not_applied)), (thrown.measures, set(thrown.not_applied))


DRAWN = [("shooting", random_volley), ("close-combat", random_fight)]


@pytest.mark.parametrize(("operation", "draw"), DRAWN)
@pytest.mark.parametrize("ruleset", [MAYHEM, COC])
def test_the_odds_of_any_set_of_rules_are_those_of_its_throws(operation, draw, ruleset):
    random, checked = Random(ruleset), 0
    while checked < 15:
        input = draw(random)
        if found := both_ways(operation, ruleset, input, most_throws=300):
            assert found[0] == found[1], input
            checked += 1


@pytest.mark.parametrize(("name", "draw"), DRAWN)
def test_counts_that_share_their_working_and_skip_measures_give_what_each_gives_alone(name, draw):
    random, memo, operation = Random(name), Memo(), referee().operation(name)
    for _ in range(200):
        ruleset, input = referee().library.ruleset(random.choice([MAYHEM, COC])), draw(random)
        request, wanted = operation.input.read(input, context=ruleset), random.sample([*operation.measures.values()], 4)
        alone = count(operation, ruleset, request).measures
        shared = count(operation, ruleset, request, wanted=wanted, memo=memo).measures
        assert shared == {measure: alone[measure] for measure in wanted if measure in alone}, input


@pytest.mark.parametrize(("operation", "draw"), DRAWN)
@pytest.mark.parametrize("ruleset", [MAYHEM, COC])
def test_any_set_of_rules_resolves_and_whatever_falls_due_can_be_sent(operation, draw, ruleset):
    unknown = {"leadership": {"leadership": 7}, "sweeping-advance": {"loserBroke": True}}
    unknown["force-morale"] = {"morale": 8, "setback": "TEAM_BREAKS"}
    for seed in range(100):
        for due in resolve(operation, ruleset, draw(Random(seed)), seed=str(seed))["outcome"]["due"]:
            following = unknown.get(due["operation"], {}) | due["input"]
            assert resolve(due["operation"], ruleset, following, seed="due")["status"] == "RESOLVED"
