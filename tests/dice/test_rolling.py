import pytest

from umpire.dice.notation import parse
from umpire.dice.rolling import describe, roll


class Script:
    """Hands out the given throws, and holds `roll` to one report after each."""

    def __init__(self, *throws):
        self.throws, self.asked, self.events = throws, [], []

    def throw(self, count, sides, reroll):
        assert len(self.asked) == len(self.events)
        self.asked.append((count, sides, reroll))
        faces = self.throws[len(self.events)]
        assert len(faces) == count
        return faces

    def report(self, event):
        self.events.append(event)
        assert len(self.asked) == len(self.events)


def played(text, *throws):
    script = Script(*throws)
    total = roll(parse(text), script)
    assert len(script.events) == len(throws)
    return total, script


@pytest.mark.parametrize(
    ("text", "throws", "total"),
    [
        ("7", [], 7),
        ("2d6+6", [[3, 4]], 13),
        ("6d3", [[1, 2, 3, 4, 5, 6]], 12),
        ("1+2d6*2", [[1, 2]], 7),
        ("(d6+1)*2", [[4]], 10),
        ("10-d6-2", [[3]], 5),
        ("d6-d20", [[2], [15]], -13),
        ("-d6*3", [[2]], -6),
        ("3d6kh1", [[2, 6, 3]], 6),
        ("3d6kl1", [[2, 6, 3]], 2),
        ("3d6dh1", [[2, 6, 3]], 5),
        ("3d6dl1", [[2, 2, 2]], 4),
        ("4d6dl1dh1", [[5, 1, 6, 3]], 8),
        ("5d6>=4", [[1, 4, 6, 3, 4]], 3),
        ("4d6r1", [[1, 3, 1, 5], [1, 6]], 15),
        ("4d6r1", [[2, 3, 4, 5]], 14),
        ("2d6r1kh1", [[1, 3], [5]], 5),
        ("2d6kh1r1", [[1, 3]], 3),
        ("4d6kh3r1", [[1, 1, 4, 5], [2]], 11),
        ("3d6r1r2", [[1, 2, 6], [2, 1]], 9),
        ("3d6r1dh1r2", [[1, 2, 6], [2], [5]], 7),
        ("2d3r1", [[2, 3], [6]], 5),
        ("3d3>=2", [[2, 3, 6]], 2),
    ],
)
def test_an_expression_totals_as_worked_by_hand(text, throws, total):
    assert played(text, *throws)[0] == total


def test_dice_are_thrown_from_left_to_right_with_a_re_roll_straight_after_its_throw():
    _, script = played("2d8r1+d3*d20", [1, 2], [3], [4], [5])
    assert script.asked == [(2, 8, False), (1, 8, True), (1, 6, False), (1, 20, False)]


def test_each_report_holds_what_is_known_by_then():
    _, script = played("4d6r1dl2>=4", [1, 3, 1, 5], [6, 2])
    first, second = script.events
    assert (first.dice, first.rerolled, first.dropped, first.kept) == ("4D6", (0, 2), (), (3, 5))
    assert (first.needed, first.total) == (None, None)
    assert (second.dice, second.dropped, second.dropped_earlier, second.kept) == ("2D6", (1,), (3,), (5, 6))
    assert (second.needed, second.total) == (4, 2)


def test_of_equal_dice_the_re_rolled_one_is_dropped_and_the_other_may_still_be_re_rolled():
    assert played("2d6r1kh1r2", [1, 2], [2], [6])[0] == 6


@pytest.mark.parametrize(
    ("text", "throws", "clauses"),
    [
        ("2d6", [[3, 4]], ["rolled 3, 4"]),
        ("d3", [[5]], ["rolled 5, halved to 3"]),
        ("3d6dl1", [[2, 6, 4]], ["rolled 2, 6, 4 and dropped the 2"]),
        ("3d6dl1", [[2, 2, 2]], ["rolled 2, 2, 2 and dropped one 2"]),
        ("5d6kh1", [[1, 2, 2, 3, 6]], ["rolled 1, 2, 2, 3, 6 and dropped the 1, the 2s and the 3"]),
        ("3d6kh1", [[4, 4, 4]], ["rolled 4, 4, 4 and dropped 2 of the 4s"]),
        ("2d3kh1", [[2, 6]], ["rolled 2, 6, halved to 1, 3, and dropped the 1"]),
        ("3d6>=4", [[1, 4, 6]], ["rolled 1, 4, 6: 2 of them are 4+"]),
        ("2d6>=4", [[1, 4]], ["rolled 1, 4: 1 of them is 4+"]),
        ("2d6>=4", [[1, 3]], ["rolled 1, 3: none of them is 4+"]),
        ("d6>=4", [[3]], ["rolled 3: the 3 misses the 4+"]),
        ("3d6dh1>=4", [[4, 5, 6]], ["rolled 4, 5, 6 and dropped the 6: 2 of those left are 4+"]),
        ("d6r1", [[1], [1]], ["rolled 1; the 1 is rolled again", "re-rolled 1"]),
        (
            "4d6r1",
            [[1, 3, 1, 5], [1, 6]],
            ["rolled 1, 3, 1, 5; the 1s are rolled again", "re-rolled 1, 6, leaving 3, 5, 1, 6"],
        ),
        (
            "2d6r1kh1",
            [[1, 3], [5]],
            ["rolled 1, 3; the 1 is rolled again", "re-rolled 5 and dropped the 3"],
        ),
        (
            "2d6kh1r1",
            [[1, 1], [4]],
            ["rolled 1, 1 and dropped one 1; the 1 is rolled again", "re-rolled 4"],
        ),
    ],
)
def test_each_throw_reads_aloud(text, throws, clauses):
    assert [describe(event) for event in played(text, *throws)[1].events] == clauses
