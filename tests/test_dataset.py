import pytest

from tests.support import COC, MAYHEM, referee
from tools.derived.coverage_page import played_by
from tools.pages import newest_rulesets, own_records
from umpire.authoring.lint import lint
from umpire.rulebook.bundled import DATA
from umpire.rulebook.movement import MovementType, VehicleMovement
from umpire.rulebook.stratagems import Stratagem
from umpire.rulebook.vocabulary import COVERED_THROWS, Permission, Restriction, Throw, Value
from umpire.rulebook.weapons import WeaponCategory

RECORDS = [record for ruleset in newest_rulesets() for record in own_records(ruleset)]

# The headings under which the two sources state rules.
SECTIONS = {
    MAYHEM: """Army and Stratagem/Formation Totals; Mission Selection; Table Setup; Bidding for Stratagems;
        Setup & First Turn; Scoring; Force Organization Chart; Formations; Stratagems""",
    COC: """Not Yet Implemented; Force Org and How It Relates to 40k; Patrol Phase; Leader Initiative; Psychic Pool;
        Deployment; Movement; Unit Facing; Terrain and Visibility; Dangerous Terrain Checks; Movement Conversion;
        Infantry Fire; Warhammer Weapons and Movement; Vehicles; Close Combat; Shock; Pinned; Broken;
        CoC Rules Chapters 16 and 17; Missions""",
}


@pytest.mark.parametrize(
    ("ruleset", "kind", "count"),
    [(MAYHEM, Stratagem, 36), (COC, MovementType, 14), (COC, VehicleMovement, 5), (COC, WeaponCategory, 6)],
)
def test_a_variant_has_as_many_of_a_kind_as_its_source(ruleset, kind, count):
    records = referee().library.ruleset(ruleset).all(kind)
    assert [record.ref.partition("/")[0] for record in records] == [ruleset] * count


@pytest.mark.parametrize("ruleset", SECTIONS)
def test_every_section_of_a_source_has_a_record(ruleset):
    covered = {record.provenance.section.lower() for record in own_records(referee().library.ruleset(ruleset))}
    assert {heading.strip().lower() for heading in SECTIONS[ruleset].split(";")} - covered == set()


def test_a_record_is_either_played_with_examples_or_says_why_not():
    played = played_by()
    shown = {record.ref for ruleset in newest_rulesets() for record in ruleset.records.values() if record.examples}
    assert [r.ref for r in RECORDS if r.ref not in played and not r.unplayed] == []
    assert [r.ref for r in RECORDS if r.ref in played and (r.unplayed or r.ref not in shown)] == []


def test_no_other_record_has_a_stratagems_id():
    stratagems = {record.id for record in RECORDS if isinstance(record, Stratagem)}
    assert [r.ref for r in RECORDS if r.id in stratagems and not isinstance(r, Stratagem)] == []


def test_some_operation_reads_each_word_of_the_effect_vocabulary():
    read = {(type(target), target) for operation in referee().operations.values() for target in operation.reads}
    read |= {(Throw, throw) for throw, each in COVERED_THROWS.items() if all((Throw, one) in read for one in each)}
    assert {(type(target), target) for target in (*Value, *Throw, *Permission, *Restriction)} - read == set()


@pytest.mark.parametrize("ruleset", newest_rulesets(), ids=lambda ruleset: ruleset.id)
def test_each_operation_that_a_ruleset_offers_has_an_example_that_resolves(ruleset):
    examples = (example for record in ruleset.records.values() for example in record.examples)
    shown = {example.operation for example in examples if example.status == "RESOLVED"}
    assert shown == {operation.name for operation in referee().offered(ruleset)}


def test_the_shipped_data_fits_the_schemas_and_passes_lint():
    """Umpire takes this on trust when it starts."""
    assert [str(fault) for fault in lint([DATA])[1]] == []
