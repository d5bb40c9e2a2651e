"""The odds of large volleys against icepool, and memory over 10,000 different requests."""

import os
import subprocess
import time
from collections.abc import Callable
from fractions import Fraction
from random import Random

from icepool import Die

from tests.games.wh40k.attacking import random_fight, random_volley
from umpire.facade import load_referee
from umpire.wire.errors import Malformed

SHOTS = (60, 200)
RUNS = 15
MAX_SHARE = 1 / 10
REQUESTS = 10_000
READINGS = 5
MAX_GROWTH = 5  # In megabytes, from the first reading to the last.

Odds = dict[str, dict[int, str]]


def run() -> bool:
    referee = load_referee()

    def ours(shots: int) -> Odds:
        measures = referee.odds("shooting", _volley(shots))["measures"]
        return {each["name"]: {chance["value"]: chance["fraction"] for chance in each["chances"]} for each in measures}

    met = True
    for shots in SHOTS:
        if not _icepool(shots).items() <= ours(shots).items():
            raise AssertionError(f"The odds of {shots} shots are not icepool's.")
        own, theirs = _best(ours, shots), _best(_icepool, shots)
        print(
            f"{shots} shots: {own * 1000:.1f} ms of CPU, against icepool's {theirs * 1000:.1f} ms: {own / theirs:.2f}."
        )
        met &= own <= MAX_SHARE * theirs
    print(f"Target: at most {MAX_SHARE:.2f}. Each is the best of {RUNS}, from the rules to the fractions as text.")

    readings, refused = [], 0
    for seed in range(REQUESTS):
        operation, draw = ("close-combat", random_fight) if seed % 10 == 0 else ("shooting", random_volley)
        ruleset, input = draw(Random(seed), size=3)
        try:
            referee.odds(operation, {"ruleset": ruleset, "input": input})
        except Malformed:
            refused += 1
        if (seed + 1) % (REQUESTS // READINGS) == 0:
            readings.append(int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(os.getpid())])) * 1024 / 1e6)
    print(
        f"MB after each {REQUESTS // READINGS:,}: {', '.join(f'{each:.1f}' for each in readings)}. {refused} refused."
    )
    print(f"Target: growth of under {MAX_GROWTH} MB.")
    return met and readings[-1] - readings[0] < MAX_GROWTH


def _volley(shots: int) -> dict:
    """Twin-linked shots at Ballistic Skill 4 and Strength 4, on 20 models of Toughness 4 and a 3+ save."""
    weapon = {"type": "Assault 2, Twin-linked", "range": 18, "strength": 4, "count": shots // 2}
    target = {"toughness": 4, "save": 3, "models": 20}
    input = {"firer": {"ballisticSkill": 4}, "weapons": [weapon], "distance": 12, "target": target}
    return {"ruleset": "coc-40k", "input": input}


def _icepool(shots: int) -> Odds:
    """One die in lowest terms stands for a whole shot, and is summed. New dice have empty caches."""
    d6 = Die(range(1, 7))
    hit = d6.reroll([1, 2], depth=1) >= 3
    wound = hit & (d6 >= 4)
    unsaved, saved = wound & (d6 < 3), wound & (d6 >= 3)
    sums = [shots @ (die + 0).simplify() for die in (hit, wound, unsaved, saved)]
    dice = dict(zip(("hits", "wounds", "unsavedWounds"), sums, strict=False))
    dice |= {"casualties": sums[2].clip(max_outcome=20), "shock": sums[3].clip(max_outcome=1)}
    return {
        name: {value: _text(Fraction(ways, die.denominator())) for value, ways in die.items()}
        for name, die in dice.items()
    }


def _text(chance: Fraction) -> str:
    return f"{chance.numerator}/{chance.denominator}"


def _best(work: Callable[[int], Odds], shots: int) -> float:
    def once() -> float:
        start = time.process_time()
        work(shots)
        return time.process_time() - start

    return min(once() for _ in range(RUNS))
