import pytest

from tests.rulebook.house import table, write
from umpire import Umpire
from umpire.authoring.lint import lint

NEW, OLD = "mayhem-40k@1.1.0", "mayhem-40k@1.0.0"


@pytest.mark.parametrize(
    ("base", "spans", "gaps"),
    [
        (NEW, [(11, 26), (31, 66)], []),
        (NEW, [(1, 30), (31, 66)], []),
        (NEW, [(11, 25), (32, 66)], ["No row covers 26 to 31."]),
        (NEW, [(12, 66)], ["No row covers 11, which D66 can give."]),
        (OLD, [(11, 26), (31, 66)], ["No row covers 1 to 10, which D66 can give.", "No row covers 27 to 30."]),
    ],
)
def test_a_d66_table_needs_rows_for_just_what_the_dice_can_show(tmp_path, base, spans, gaps):
    folder = write(tmp_path, extends=[base], tables=[table(*spans, roll="D66")])
    assert [problem.detail for problem in lint([folder])[0].problems] == gaps


def test_a_d66_table_is_rolled_on_with_two_dice(tmp_path):
    umpire = Umpire(write(tmp_path, extends=[NEW], tables=[table((11, 26), (31, 66), roll="D66")]))
    assert umpire.resolve("roll", "club", {"table": "weather"}, faces=[4, 2]).outcome["total"] == 42
