"""Playing operations in tests. Every receipt made here is also checked as a client would check it."""

from collections import Counter, defaultdict
from fractions import Fraction
from functools import cache
from itertools import combinations_with_replacement, product
from math import factorial, prod
from pathlib import Path

from umpire.engine.verifying import verify
from umpire.facade import load_referee

ROOT = Path(__file__).resolve().parent.parent
MAYHEM = "mayhem-40k"
COC = "coc-40k"

referee = cache(load_referee)


def resolve(operation, ruleset, input, faces=(), *, seed=None):
    dice = {"faces": list(faces)} if seed is None else {"seed": seed}
    receipt = referee().resolve(operation, {"ruleset": ruleset, "input": input, "dice": dice})
    explained = [face for step in receipt["trail"] for face in step["faces"]]
    used = receipt["dice"]["faces"]
    assert explained == (used[: len(explained)] if receipt["status"] == "AWAITING_DICE" else used)
    assert receipt["trail"] or receipt["pending"]
    assert verify(referee(), receipt)["problems"] == []
    return receipt


def outcome(operation, ruleset, input, faces=()):
    receipt = resolve(operation, ruleset, input, faces)
    assert receipt["status"] == "RESOLVED", (receipt["pending"], receipt["violations"])
    return receipt["outcome"]


def violation(operation, ruleset, input, faces=()):
    """The first violation, as (the rule's id, code, path)."""
    first = resolve(operation, ruleset, input, faces)["violations"][0]
    return first["rule"].partition("/")[2], first["code"], first["path"]


def cited(receipt):
    """The ids of the records that a trail applies."""
    return {step["rule"].partition("/")[2] for step in receipt["trail"] if step["kind"] != "NOT_APPLIED"}


def odds(operation, ruleset, input):
    """The stated odds, as {measure: {value: chance}}."""
    measures = referee().odds(operation, {"ruleset": ruleset, "input": input})["measures"]
    return {m["name"]: {c["value"]: Fraction(c["fraction"]) for c in m["chances"]} for m in measures}


def walked_odds(operation, ruleset, input, *, ordered=True):
    """The odds found by sending every way that the dice can fall through the resolver.

    Without `ordered`, each throw is sent in ascending order only, and weighted by its arrangements.
    """
    found = {name: defaultdict(Fraction) for name in referee().operation(operation).measures.values()}
    waiting, given = [((), Fraction(1))], set()
    while waiting:
        faces, chance = waiting.pop()
        receipt = referee().resolve(operation, {"ruleset": ruleset, "input": input, "dice": {"faces": faces}})
        if pending := receipt["pending"]:
            count, die = pending["count"], range(1, pending["sides"] + 1)
            for throw in product(die, repeat=count) if ordered else combinations_with_replacement(die, count):
                ways = 1 if ordered else factorial(count) // prod(map(factorial, Counter(throw).values()))
                waiting.append((faces + throw, chance * ways / len(die) ** count))
        else:
            for name, chances in found.items():
                chances[receipt["outcome"].get(name) or 0] += chance
            given |= receipt["outcome"].keys()
    return {name: dict(chances) for name, chances in found.items() if name in given}
