"""A volley of 20 shots beside release 1.0.0's, and the same with five special rules."""

import json
import os
import subprocess
import sys

from bench.release import checked_out
from tests.support import ROOT

ROUNDS = 5
MAX_PLAIN = 1.0
MAX_WITH_RULES = 1.5

# It runs in a process of its own for each side, so it may use only what the release had.
TIMER = """
import json, sys, time
from umpire.facade import load_referee

def microseconds(body):
    start = time.process_time()
    for seed in range(100):
        referee.resolve("shooting", body | {"dice": {"seed": str(seed)}})
    return (time.process_time() - start) * 1e4

referee, bodies = load_referee(), json.loads(sys.argv[1])
print(json.dumps([min(times) for times in zip(*([microseconds(body) for body in bodies] for _ in range(6)))]))
"""


def run() -> bool:
    games = ("mayhem-40k", "coc-40k")
    plain = [_volley(game) for game in games]
    rules = ["Twin-linked", "Rending", "Poisoned (3+)"], ["Preferred Enemy"], ["Stealth"]
    with checked_out() as release:
        rounds = [
            _timed(release, plain) + _timed(ROOT, plain + [_volley(each, *rules) for each in games])
            for _ in range(ROUNDS)
        ]
    best, met = [min(times) for times in zip(*rounds, strict=True)], True
    for index, game in enumerate(games):
        then, now, with_rules = best[index :: len(games)]
        print(f"{game}: {now:.0f} µs of CPU, against the release's {then:.0f}: {now / then:.2f}.", end=" ")
        print(f"With five rules {with_rules:.0f} µs, {with_rules / now:.2f} times as long.")
        met &= now <= MAX_PLAIN * then and with_rules <= MAX_WITH_RULES * now
    print(
        f"Targets: at most {MAX_PLAIN:.2f} and {MAX_WITH_RULES:.2f}. Each is from the request to the receipt's digest."
    )
    return met


def _volley(ruleset: str, weapon_rules=(), firer_rules=(), target_rules=()) -> dict:
    """Ten rapid-firing guns at ten armoured models in cover."""
    weapon = {"type": ", ".join(["Rapid Fire", *weapon_rules]), "range": 24, "strength": 4, "ap": 5, "count": 10}
    target = {"toughness": 4, "save": 3, "coverSave": 5, "models": 10, "leadership": 8, "specialRules": target_rules}
    firer = {"ballisticSkill": 4, "specialRules": firer_rules}
    return {"ruleset": ruleset, "input": {"firer": firer, "weapons": [weapon], "distance": 12, "target": target}}


def _timed(folder: object, bodies: list[dict]) -> list[float]:
    environment = os.environ | {"PYTHONPATH": f"{folder}/service"}
    return json.loads(subprocess.check_output([sys.executable, "-c", TIMER, json.dumps(bodies)], env=environment))
