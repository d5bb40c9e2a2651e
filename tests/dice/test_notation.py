import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from umpire.dice.notation import MAX_LENGTH, MAX_NESTING, DiceText, NotationError, parse
from umpire.wire.errors import Malformed
from umpire.wire.model import Model


@pytest.mark.parametrize(
    ("text", "tidy"),
    [
        ("2d6+6", "2D6+6"),
        ("1d3", "D3"),
        (' 2D6 - 1" ', "2D6-1"),
        ("2\u00a0D6\u2009−\u202f1″", "2D6-1"),
        ("\ufeff2d6\u200b\t–\n1”", "2D6-1"),
        ("2d6'' + 6’’", "2D6+6"),
        ("D6+-1", "D6-1"),
        ("D6 - -1", "D6+1"),
        ("9+2d6", "9+2D6"),
        ("+2d6", "2D6"),
        ("-d6", "-D6"),
        ("d6*100", "D6×100"),
        ("D6 X 10", "D6×10"),
        ("2xd6", "2×D6"),
        ('(d6+1)" × 2', "(D6+1)×2"),
        ("((d6))+(2*3)", "D6+2×3"),
        ("10-(d6-2)", "10-(D6-2)"),
        ("-(d6+1)", "-(D6+1)"),
        ("3D6 KH 1", "3D6kh1"),
        ("6d6DL1dh1kl3", "6D6dl1dh1kl3"),
        ("4d6kh3r1", "4D6kh3r1"),
        ("10d6r2r1 ≥ 4", "10D6r1r2>=4"),
    ],
)
def test_what_people_type_or_paste_is_read_and_printed_as_a_rulebook_would(text, tidy):
    assert str(parse(text)) == tidy


@pytest.mark.parametrize(
    ("text", "position", "cause"),
    [
        ("", 1, "expected a number or dice"),
        ("  ", 3, "expected a number or dice"),
        ("2D6 6", 5, 'found "6"'),
        ("1 000", 3, 'found "000"'),
        ("1\u200b0", 3, 'found "0"'),
        ("d6 d6", 4, 'found "d"'),
        ("3d6kh", 6, 'a number after "kh"'),
        ("d6+", 4, "found nothing more"),
        ("2d6 banana", 5, 'found "banana"'),
        ("2d6 rounds", 5, 'found "rounds"'),
        ("2d", 3, "the number of sides"),
        ("2dkh1", 3, "the number of sides"),
        ("d0", 2, "from 1 to 1,000 sides"),
        ("0d6", 1, "at least one die"),
        ("d6²", 3, 'found "²"'),
        ("\u0662d6", 1, "expected a number or dice"),
        ("d6\x1b[2J", 3, "U+001B"),
        ("d6\ud800", 3, "U+D800"),
        ("1.5", 2, 'found "."'),
        ("d6/2", 3, 'found "/"'),
        ("2d6'", 4, "found"),
        ('2"d6', 3, 'found "d"'),
        ("(d6", 4, "a closing bracket"),
        ("d6)", 3, 'found ")"'),
        ("2(d6)", 2, 'found "("'),
        ("(2d6)kh1", 6, 'found "kh"'),
        ("5d6>4", 4, 'found ">"'),
        ("3d6kh4", 6, "keep 4 of 3 dice"),
        ("3d6kh1kl2", 9, "keep 2 of 1 die"),
        ("3d6kh0", 6, "leaves nothing"),
        ("3d6dl3", 6, "leaves nothing"),
        ("d3r4", 4, "a D3 has no 4"),
        ("d6r0", 4, "a D6 has no 0"),
        ("5d6>=4r1", 7, "successes are counted"),
        ("5d6>=4>=5", 7, "successes are counted"),
        ("999999999d6", 1, "1,000 dice"),
        ("1000d6+d6", 8, "1,000 dice"),
        ("d1001", 2, "1,000 sides"),
        ("2147483648", 1, "2,147,483,647"),
        ("d6>=2147483648", 5, "2,147,483,647"),
        ("2147483642+d6", 11, "2,147,483,647"),
        ("-d6*2000000000*0", 4, "2,147,483,647"),
        ("9" * 5000, MAX_LENGTH + 1, "200 characters"),
        ("(" * 50 + "1" + ")" * 50, MAX_NESTING + 1, "20 deep"),
    ],
    ids=lambda value: ascii(value)[:24],
)
def test_anything_else_is_refused_with_the_position_and_the_cause(text, position, cause):
    with pytest.raises(NotationError) as raised:
        parse(text)
    assert raised.value.position == position
    assert str(raised.value).startswith(f"At position {position}, ")
    assert cause in str(raised.value)


@pytest.mark.parametrize(
    ("text", "minimum", "maximum", "is_random"),
    [
        ("2*3-7", -1, -1, False),
        ("-(4)", -4, -4, False),
        ("2d6+6", 8, 18, True),
        ("d3-d6", -5, 2, True),
        ("(d6-3)*-(d6-2)", -12, 8, True),
        ("5d6dl1dh1", 3, 18, True),
        ("10d6kh4>=4", 0, 4, True),
        ("3d6>=7", 0, 0, True),
        ("3d6>=1", 3, 3, True),
        ("1000d1000", 1000, 1_000_000, True),
        ("2147483641+d6", 2**31 - 6, 2**31 - 1, True),
        pytest.param("(" * MAX_NESTING + "1" + ")" * MAX_NESTING, 1, 1, False, id="deepest"),
        pytest.param("1+" * 99 + "d6", 100, 105, True, id="longest"),
    ],
)
def test_an_expression_knows_its_range_right_up_to_the_limits(text, minimum, maximum, is_random):
    expression = parse(text)
    assert (expression.minimum, expression.maximum, expression.is_random) == (minimum, maximum, is_random)


PIECES = st.sampled_from([*'0126d+-*()x "r', "2d6", "4d3", "kh", "dl", ">=", "999"])


@settings(max_examples=400)
@given(st.text() | st.lists(PIECES, max_size=8).map("".join))
def test_any_text_is_either_read_or_refused_at_a_place_in_it(text):
    try:
        expression, position = parse(text), None
    except NotationError as error:
        expression, position = None, error.position
    if expression is None:
        assert 1 <= position <= len(text) + 1
    else:
        assert {parse(str(expression))} == {expression}


class Charge(Model):
    distance: DiceText


def test_a_field_of_dice_keeps_its_text_as_given():
    assert Charge.read({"distance": ' 2d6 − 1"'}).distance == ' 2d6 − 1"'


def test_a_field_of_dice_points_at_bad_notation():
    with pytest.raises(Malformed) as raised:
        Charge.read({"distance": "2d6 {6}"})
    [error] = raised.value.errors
    assert (error.pointer, error.code) == ("/distance", "BAD_NOTATION")
    assert error.detail == 'At position 5, expected +, -, × or the end of the expression but found "{".'
