import csv
import io
from random import Random

import pytest

from tests.analysis.armies import LANCERS, MOB, RIFLES, TANK, army, gun, mean_odds, random_army, squad
from tests.support import COC, MAYHEM, referee
from umpire import Malformed
from umpire.analysis import comparison
from umpire.analysis.attacks import Budget
from umpire.analysis.comparison import Matrix, compare
from umpire.analysis.sheet import as_csv
from umpire.engine import odds

both_versions = pytest.mark.parametrize("ruleset", [MAYHEM, f"{MAYHEM}@1.0.0"])


def request(attackers, targets, ruleset=MAYHEM, **fields):
    return {"ruleset": ruleset, "attacker": army(*attackers), "defender": targets and army(*targets), **fields}


def cells(*arguments, **fields):
    return compare(referee(), request(*arguments, **fields))["cells"]


def cell(attacker, target, ruleset=MAYHEM, **fields):
    [found] = cells([attacker], [target], ruleset, **fields)
    return found


def refusal(*arguments, **fields):
    with pytest.raises(Malformed) as refused:
        Matrix.read(referee(), request(*arguments, **fields))
    return refused.value.errors[0].pointer, refused.value.errors[0].code


def copies(unit, count):
    return [unit | {"id": f"{unit['id']}-{n}"} for n in range(count)]


@both_versions
def test_a_volley_destroys_its_casualties_share_of_the_targets_points(ruleset):
    # 18 shots hit on 3+ and wound on 3+, with no save. A model costs 6, and the firers 150.
    found = cell(RIFLES, MOB, ruleset)
    assert (found["shots"], found["casualties"], found["pointsDestroyed"], found["pointsPer100"]) == (18, 8, 48, 32)
    assert (found["destroyChance"], found["shock"], found["winChance"], found["notApplied"]) == (0, None, None, [])
    assert "shooting" in {ref.partition("/")[2] for ref in found["rules"]}


@both_versions
@pytest.mark.parametrize(
    ("situation", "casualties"),
    [
        ({"distance": 18}, 4),
        ({"distance": 25}, 0),
        ({"movement": "NORMAL"}, 8),
        ({"movement": "NORMAL", "distance": 18}, 0),
        ({"coverSave": 4}, 4),
    ],
)
def test_the_request_sets_the_distance_the_movement_and_the_cover(ruleset, situation, casualties):
    assert cell(RIFLES, MOB, ruleset, **situation)["casualties"] == casualties


def test_chain_of_command_has_kinds_of_cover():
    assert cell(RIFLES, MOB, COC, cover="HARD")["casualties"] == 4
    assert refusal([RIFLES], [MOB], cover="HARD") == ("/cover", "UNKNOWN_VALUE")


@both_versions
@pytest.mark.parametrize(("facing", "penetrating_faces"), [(None, 2), ("SIDE", 4), ("REAR", 5)])
def test_a_vehicle_counts_by_the_chance_that_a_shot_at_that_facing_destroys_it(ruleset, facing, penetrating_faces):
    # Strength 9 against armour 13, 11 or 10. A penetrating hit destroys on 5+, and a glancing one never.
    chance = 2 / 3 * penetrating_faces / 6 * 1 / 3
    found = cell(LANCERS, TANK, ruleset, facing=facing)
    assert (found["destroyChance"], found["pointsDestroyed"]) == pytest.approx((chance, 90 * chance))


def test_a_blast_covers_no_more_models_than_the_target_has():
    flamer = squad("flamer", 1, 20, gun("Flamer", "Assault 1, Template", None, 4, 5))
    found = cells([flamer], [MOB, squad("pair", 2, 12, toughness=3, save=5)], modelsCovered=6)
    assert [each["casualties"] for each in found] == pytest.approx([6 * 2 / 3, 2 * 2 / 3])


def test_chain_of_command_gives_the_shock():
    # A shot is saved by armour 2/3 × 1/2 × 2/3 of the time, and any such save gives one shock.
    found = cell(squad("one", 1, 15, gun("Rifle", "Rapid Fire", 24, 4, 5)), RIFLES, f"{COC}@1.0.0")
    assert (found["casualties"], found["shock"]) == pytest.approx((2 / 9, 1 - (7 / 9) ** 2))


@both_versions
@pytest.mark.parametrize(("charged", "kills"), [(None, 23 / 144), (False, 1 / 12)])
def test_close_combat_gives_the_attackers_losses_and_its_chance_to_win(ruleset, charged, kills):
    # A blow kills 1/2 × 1/2 × 1/3 of the time. The faster model strikes first, twice if it has charged.
    fast, slow = squad("fast", 1, 30, initiative=5), squad("slow", 1, 20)
    found = cell(fast, slow, ruleset, operation="close-combat", charged=charged)
    dies = (1 - kills) / 12
    assert (found["casualties"], found["pointsDestroyed"], found["winChance"]) == pytest.approx(
        (kills, 20 * kills, kills)
    )
    assert (found["attackerCasualties"], found["pointsLost"]) == pytest.approx((dies, 30 * dies))


def test_variants_stand_side_by_side():
    variants = [
        {"name": "plain"},
        {"name": "re-rolled", "stratagems": ["ammunition-store"]},
        {"name": "night", "opponentStratagems": ["night-fight"]},
        {"name": "near", "distance": 12},
        {"name": "other game", "ruleset": COC, "cover": "HARD"},
    ]
    found = {each["variant"]: each for each in cells([RIFLES], [MOB], distance=18, variants=variants)}
    # Re-rolled, 8 shots in 9 hit. At night, 18" is seen on a 2D6 of 6 or more.
    expected = {"plain": 4, "re-rolled": 16 / 3, "night": 4 * 26 / 36, "near": 8, "other game": 2}
    assert {name: each["casualties"] for name, each in found.items()} == pytest.approx(expected)
    assert [name for name, each in found.items() if "mayhem-40k/ammunition-store" in each["rules"]] == ["re-rolled"]


def test_a_stratagem_that_a_unit_cannot_use_leaves_its_figures_as_they_were():
    variants = [{"name": "snipers", "stratagems": ["master-snipers"]}]
    assert cell(RIFLES, MOB, coverSave=4, variants=variants)["casualties"] == 4


def test_with_no_second_army_there_are_a_dozen_standard_targets():
    found = {each["targetId"]: each for each in cells([RIFLES], None)}
    assert len(found) == 12
    assert all(each["input"] for each in found.values())
    assert found["horde"]["casualties"] == 6  # Toughness 4, and the save is beaten.
    assert found["heavy-vehicle"]["pointsDestroyed"] == 0


def test_a_rule_that_was_not_played_is_named():
    assert cell(RIFLES, MOB | {"specialRules": ["Ancient Grudge"]})["notApplied"] == ["Ancient Grudge"]


def test_a_pair_with_no_odds_says_why_and_fails_no_other_cell():
    blank = {"id": "blank", "name": "Blank", "role": "TROOPS"}
    huge = squad("huge", 1000, 1, gun("Storm", "Assault 4", 24, 4, count=1000))
    found = cells([MOB, huge, RIFLES], [blank, MOB])
    codes = ["CANNOT_ATTACK", "CANNOT_ATTACK", "NO_TARGET", "TOO_COSTLY", "NO_TARGET", None]
    assert [each["reasonCode"] for each in found] == codes
    assert all(each["reason"] and each["input"] is each["casualties"] is None for each in found[:-1])
    assert found[-1]["casualties"] == 8


def test_a_unit_that_costs_nothing_has_no_return_on_its_points():
    assert cell(RIFLES | {"points": 0}, MOB)["pointsPer100"] is None


def test_costly_attacks_use_up_the_budget_but_do_not_starve_cheap_ones(monkeypatch):
    monkeypatch.setattr(Budget, "RESERVE", 0)
    large = squad("large", 100, 1, gun("Storm", "Assault 4", 24, 4, count=100))
    costly, cheap = cells([large, LANCERS], [MOB])
    assert "Compare fewer units" in costly["reason"]
    assert cheap["casualties"] == pytest.approx(2 / 3 * 5 / 6)


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("operation", ["shooting", "close-combat"])
def test_a_cell_is_the_single_odds_of_its_input(operation, seed):
    random = Random(seed)
    ruleset = [MAYHEM, COC, f"{MAYHEM}@1.0.0", f"{COC}@1.0.0"][seed % 4]
    situation = {
        "distance": random.choice([3, 12, 20, 30]),
        "movement": random.choice([None, "NORMAL"]),
        "coverSave": random.choice([None, 3, 5]),
        "facing": random.choice([None, "SIDE", "REAR"]),
        "modelsCovered": random.randint(1, 4),
        "charged": random.random() < 0.5,
    }
    own = random.sample(["ammunition-store", "focused-fire", "power-generator", "precision-strike"], 2)
    theirs = [random.choice(["night-fight", "medical-facility", "shield-generator"])]
    variants = [{"name": "plain"}, {"name": "more", "ruleset": MAYHEM, "stratagems": own, "opponentStratagems": theirs}]
    attackers, targets = ([RIFLES, *random_army(random, 350)["units"]] for _ in range(2))
    found = cells(attackers, targets, ruleset, operation=operation, variants=variants, **situation)
    assert len(found) == len(attackers) * len(targets) * 2
    counted = [each for each in found if each["input"]]
    assert counted
    names = {"casualties": "casualties", "destroyChance": "destroyed", "shots": "shots", "shock": "shock"}
    if operation == "close-combat":
        names = {"casualties": "defenderCasualties", "destroyChance": "defenderDestroyed", "shock": "defenderShock"}
        names |= {"attackerCasualties": "attackerCasualties", "winChance": "attackerWins"}
    for each in counted:
        played = ruleset if each["variant"] == "plain" else MAYHEM
        means, not_applied = mean_odds(operation, played, each["input"])
        expected = {field: means.get(measure) for field, measure in names.items()}
        if played.startswith(MAYHEM):
            expected["shock"] = None
        assert {field: each[field] for field in names} == expected
        assert each["notApplied"] == not_applied


def test_past_the_limit_of_cells_nothing_is_counted(monkeypatch):
    monkeypatch.delattr(odds, "count")
    variants = [{"name": str(n)} for n in range(4)]
    assert len(Matrix.read(referee(), request(copies(RIFLES, 75), copies(MOB, 100), variants=variants))) == 30_000
    assert refusal(copies(RIFLES, 76), copies(MOB, 100), variants=variants) == ("", "COMPARISON_TOO_LARGE")


def test_an_answer_that_would_be_huge_is_refused(monkeypatch):
    monkeypatch.setattr(comparison, "MAX_INPUT_BYTES", 2000)
    assert cells([RIFLES], [MOB])
    assert refusal(copies(RIFLES, 5), copies(MOB, 5)) == ("", "COMPARISON_TOO_LARGE")


@pytest.mark.parametrize(
    ("fields", "pointer"),
    [
        ({"operation": "bid"}, "/operation"),
        ({"distance": -1}, "/distance"),
        ({"variants": [{"name": "a"}, {"name": "a"}]}, "/variants/1/name"),
        ({"variants": [{"name": "a", "stratagems": ["nite-fight"]}]}, "/variants/0/stratagems/0"),
        ({"variants": [{"name": "a", "ruleset": COC, "stratagems": ["ambush"]}]}, "/variants/0/stratagems/0"),
    ],
)
def test_a_bad_request_names_its_field(fields, pointer):
    assert refusal([RIFLES], [MOB], **fields)[0] == pointer


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@SUM(A1)", '=HYPERLINK("x", "a,b")'])
def test_a_name_stays_text_in_a_sheet(name):
    named = {"id": name, "name": name}
    answer = compare(referee(), request([RIFLES | named], [MOB | named], variants=[{"name": name}]))
    [row] = csv.DictReader(io.StringIO(as_csv(answer)))
    assert {row[column] for column in ("attackerId", "attacker", "targetId", "target", "variant")} == {f"'{name}"}
    assert (row["casualties"], row["winChance"]) == ("8.0", "")
