"""The exact odds of one pool of dice, by the quickest of three methods that its modifiers allow."""

from collections import Counter
from math import comb, log2

from umpire.dice.distribution import Distribution
from umpire.dice.expression import Drop, Pool, Reroll
from umpire.dice.polynomials import Shape, multiplication_cost, power_cost, slot_width, unpack
from umpire.dice.weights import throws

# The scores of the dice that may still be re-rolled, and of those that have been; both ascending.
_Hand = tuple[tuple[int, ...], tuple[int, ...]]


def distribution(pool: Pool) -> Distribution:
    if _rerolls_after_dropping(pool):
        return _by_hands(pool)
    return _die(pool).repeated(pool.count) if pool.kept == pool.count else _by_rank(pool)


def cost(pool: Pool) -> float:
    """Roughly the microseconds that `distribution` takes."""
    if _rerolls_after_dropping(pool):
        return _by_hands_cost(pool)
    worths = pool.worth(pool.sides) - pool.worth(pool.scores[0]) + 1
    if pool.kept == pool.count:
        return pool.sides * 2 + power_cost(Shape(worths, worths, bits(pool) / pool.count), pool.count)
    return pool.sides * 2 + _by_rank_cost(pool, worths)


def bits(pool: Pool) -> float:
    """A bound on the size of the total weight."""
    return pool.count * log2(len(pool.scores)) * (2 if _rerolled(pool) else 1)


def _rerolled(pool: Pool) -> set[int]:
    return {score for modifier in pool.modifiers if isinstance(modifier, Reroll) for score in modifier.scores}


def _rerolls_after_dropping(pool: Pool) -> bool:
    """If so, the dice are not independent when they are re-rolled."""
    dropped = False
    for modifier in pool.modifiers:
        if isinstance(modifier, Drop):
            dropped |= modifier.count > 0
        elif dropped:
            return True
    return False


def _die(pool: Pool) -> Distribution:
    """What one die is worth after its re-roll."""
    again = _rerolled(pool)
    scores = {score: len(again) + len(pool.scores) * (score not in again) for score in pool.scores}
    return Distribution(scores).map(lambda score: pool.worth(int(score)))


def _ranks(pool: Pool) -> tuple[bool, int]:
    """Whether to rank the dice from the highest, and how many dropped dice come first. The fewer, the less work."""
    high = sum(modifier.count for modifier in pool.modifiers if isinstance(modifier, Drop) and modifier.highest)
    low = pool.count - pool.kept - high
    return high < low, min(high, low)


def _by_rank(pool: Pool) -> Distribution:
    """Deal out the worths in order, choosing how many dice have each, until all the kept dice are known."""
    die = _die(pool)
    descending, start = _ranks(pool)
    stop = start + pool.kept
    width = slot_width(die.total**pool.count)
    # For each number of dice dealt, the weights of the kept dice's totals, packed side by side.
    dealt, finished, later = {0: 1}, 0, die.total
    for worth, weight in sorted(die.weights.items(), reverse=descending):
        later -= weight
        shift = 8 * width * int(worth)
        following: Counter[int] = Counter()
        for done, packed in dealt.items():
            left, first_kept = pool.count - done, max(done, start)
            ways, finishing, rest = 1, (weight + later) ** left, later**left
            for more in range(stop - done if later else 0):
                following[done + more] += packed * ways << shift * max(0, done + more - first_kept)
                finishing -= ways * rest
                ways, rest = ways * (left - more) * weight // (more + 1), rest // later
            finished += packed * finishing << shift * (stop - first_kept)
        dealt = following
    return Distribution(unpack(finished, width))


def _by_rank_cost(pool: Pool, worths: int) -> float:
    stop = _ranks(pool)[1] + pool.kept
    width = bits(pool) + 8
    packed = width * (pool.maximum + 1)
    ways = min(width, stop * (width / pool.count + log2(pool.count)))
    step = 0.6 + multiplication_cost(packed / 3, ways / 3) + packed / 40_000 + multiplication_cost(width, ways)
    finish = 2 + multiplication_cost(packed / 2, width) + 2 * multiplication_cost(width, width)
    # The first worth meets only the empty hand, and the last finishes every hand.
    hands = 1 + max(0, worths - 2) * (stop + 1) / 2
    return hands * stop * step + (1 + (worths - 1) * stop) * finish


def _by_hands(pool: Pool) -> Distribution:
    """Follow every distinct hand through the modifiers."""
    hands: Counter[_Hand] = Counter({(scores, ()): ways for scores, ways in throws(pool.count, pool.scores)})
    count = pool.count
    for modifier in pool.modifiers:
        following: Counter[_Hand] = Counter()
        if isinstance(modifier, Drop):
            count -= modifier.count
            for hand, weight in hands.items():
                following[_dropping(hand, modifier)] += weight
        else:
            again = [list(throws(number, pool.scores)) for number in range(count + 1)]
            for (fresh, spent), weight in hands.items():
                staying = tuple(score for score in fresh if score not in modifier.scores)
                number = len(fresh) - len(staying)
                # Hands that throw fewer dice are scaled up to the same total as those that throw them all.
                scaled = weight * len(pool.scores) ** (count - number)
                for scores, ways in again[number]:
                    following[staying, tuple(sorted(spent + scores))] += scaled * ways
        hands = following
    totals: Counter[int] = Counter()
    for (fresh, spent), weight in hands.items():
        totals[sum(map(pool.worth, fresh + spent))] += weight
    return Distribution(totals)


def _dropping(hand: _Hand, drop: Drop) -> _Hand:
    fresh, spent = hand
    # Of equal dice a re-rolled one goes first, as when they are rolled.
    sign = -1 if drop.highest else 1
    kept = sorted([(sign * score, False) for score in spent] + [(sign * score, True) for score in fresh])[drop.count :]
    kept = kept[::sign]
    return (
        tuple(sign * score for score, is_fresh in kept if is_fresh),
        tuple(sign * score for score, is_fresh in kept if not is_fresh),
    )


def _by_hands_cost(pool: Pool) -> float:
    def distinct(count: int, sides: int) -> int:
        return comb(count + sides - 1, count)

    count, hands = pool.count, distinct(pool.count, pool.sides)
    steps = 2 * hands * (count + 10)
    rerolled = False
    for modifier in pool.modifiers:
        if isinstance(modifier, Drop):
            steps += hands * (count + 10)
            count -= modifier.count
            hands = min(hands, distinct(count, pool.sides * (1 + rerolled)))
        else:
            # Each die is one that stays, fresh or not, or one of those thrown again with its new score.
            hands = distinct(count, pool.sides * (1 + rerolled + len(modifier.scores)) - len(modifier.scores))
            steps += (hands + distinct(count, pool.sides + 1)) * (count + 10)
            rerolled = True
    return min(steps + hands * (count + 10), 10**18) * (0.11 + pool.count / 5000)
