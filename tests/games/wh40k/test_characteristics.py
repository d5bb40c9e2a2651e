import pytest

from umpire.games.wh40k.characteristics import (
    Alternative,
    Ap,
    Range,
    Saves,
    Strength,
    alternatives,
    read_ap,
    read_characteristic,
    read_range,
    read_saves,
    read_strength,
)
from umpire.games.wh40k.spelling import ProfileError


@pytest.mark.parametrize(
    ("reader", "spellings", "expected"),
    [
        (read_range, ["12", '12"', " 12” ", "12''", 'Up to 12"', "0-12", '12" (thrown)'], Range("INCHES", 12)),
        (read_range, ['12" - 60"', "12-60", "12–60″", '12"60"'], Range("INCHES", 60, 12)),
        (read_range, ["Template", "template*", "Tempalte"], Range("TEMPLATE")),
        (read_range, ["18 + Template"], Range("TEMPLATE", 18)),
        (read_range, ["-", "Melee", "n/a", ""], Range("MELEE")),
        (read_range, ['48"-Unlimited', 'Over 48"'], Range("UNLIMITED", minimum=48)),
        (read_range, ["3+D3", 'D3+3"'], Range("RANDOM", dice="D3+3")),
        (read_strength, ["7", "7*", "S7", "7 (8 when overcharged)"], Strength("FIXED", 7)),
        (read_strength, ["User", "as user", "S"], Strength("USER")),
        (read_strength, ["+2", "+ 2", "User+2", "S +2"], Strength("USER", bonus=2)),
        (read_strength, ["-1", "−1"], Strength("USER", bonus=-1)),
        (read_strength, ["x2", "X2", "2x", "×2", "Sx2", "x2 (Max 10)"], Strength("USER", multiplier=2)),
        (read_strength, ["D", "Destroyer"], Strength("DESTROYER")),
        (read_strength, ["D6"], Strength("RANDOM", dice="D6")),
        (read_strength, ["X", "*", "X*"], Strength("SPECIAL")),
        (read_ap, ["2", "AP2", "2*"], Ap("FIXED", 2)),
        (read_ap, ["-", "—", "AP -", ""], Ap("NONE")),
        (read_ap, ["D6", "D6, rolled anew"], Ap("RANDOM", dice="D6")),
        (read_saves, ["2", "2+", "2+*", "2+/-"], Saves(2)),
        (read_saves, ["3+/4++", "3+ / 4+", "3+ (4++)", "3+, 4+ inv", "3+ 4++"], Saves(3, 4)),
        (read_saves, ["-/4++", "4++"], Saves(None, 4)),
        (read_saves, ["-", ""], Saves()),
        (read_characteristic, ["4", "4(5)", "4*", '4"'], 4),
        (read_characteristic, ["-", " "], None),
    ],
)
def test_every_spelling_of_a_value_reads_the_same(reader, spellings, expected):
    assert [reader(text) for text in spellings] == [expected] * len(spellings)


@pytest.mark.parametrize(
    ("reader", "text"),
    [
        (read_range, "6'"),
        (read_range, "far"),
        (read_range, "10001"),
        (read_strength, "0"),
        (read_strength, "2+"),
        (read_ap, "-1"),
        (read_ap, "7"),
        (read_saves, "1+"),
        (read_saves, "3+ (2+)"),
        (read_characteristic, "D6"),
        (read_characteristic, "400"),
    ],
)
def test_a_doubtful_value_is_refused_by_name(reader, text):
    with pytest.raises(ProfileError) as refusal:
        reader(text)
    assert text in str(refusal.value)


def test_a_value_for_each_mode_is_split_with_its_label():
    assert alternatives('24" (Bolt)/ Template (Flame)') == [
        Alternative('24" (Bolt)', "Bolt"),
        Alternative("Template (Flame)", "Flame"),
    ]
    assert alternatives("N/A") == [Alternative("N/A")]
