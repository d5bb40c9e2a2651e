import json
from collections import defaultdict
from itertools import islice

import pytest
from jsonschema import Draft202012Validator

from tests.cli.running import run
from tests.support import ROOT, referee
from umpire.authoring.claims import check_claim
from umpire.authoring.vectors import Suite
from umpire.dice.sources import SeededDice
from umpire.wire.errors import NotFound


@pytest.fixture(scope="module")
def suite():
    return Suite(referee(), "tests")


@pytest.fixture(scope="module")
def vectors(suite):
    return list(islice(suite, 800))


def test_an_operation_that_the_ruleset_lacks_is_refused_with_those_that_have_it():
    with pytest.raises(NotFound, match="Try mayhem-40k"):
        Suite(referee(), "seed", ["coc-40k"], ["bid"])


def test_the_smallest_suite_has_every_operation_legal_and_illegal(suite, vectors):
    covered = {(each["operation"], each["status"]) for each in vectors[: suite.covering_size]}
    examples = (e for each in referee().library.rulesets for record in each.records.values() for e in record.examples)
    assert covered >= {(name, "RESOLVED") for name in referee().operations}
    assert covered >= {(each.operation, "ILLEGAL") for each in examples if each.status == "ILLEGAL"}
    assert len(covered) == suite.covering_size


def test_every_vector_follows_the_published_schema_and_is_a_valid_claim(vectors):
    schema = Draft202012Validator(json.loads((ROOT / "schema/vector.json").read_bytes()))
    for vector in vectors:
        schema.validate(vector)
        verdict = check_claim(referee(), vector | {"dice": {"faces": vector["dice"]["faces"]}})
        assert (verdict["differences"], verdict["unchecked"]) == ([], [])


def test_a_vectors_seed_gives_its_faces(vectors):
    seeded = [each["dice"] for each in vectors if each["operation"] == "game-length" and each["dice"]["seed"]]
    assert seeded
    assert all(SeededDice(dice["seed"]).draw(len(dice["faces"]), 6) == dice["faces"] for dice in seeded)


def test_a_suite_goes_well_beyond_the_examples(vectors):
    requests = defaultdict(set)
    for each in vectors:
        requests[each["operation"]].add(json.dumps([each["input"], each["dice"]["faces"]]))
    assert sum(map(len, requests.values())) > 0.85 * len(vectors)
    assert min(map(len, requests.values())) > 1


def test_a_claim_with_the_wrong_violation_is_wrong(vectors):
    illegal = next(each for each in vectors if len(each["violations"]) == 1)
    verdict = check_claim(referee(), illegal | {"violations": [{"code": "UNSPORTING"}]})
    assert [each["pointer"] for each in verdict["differences"]] == ["/violations/0/code"]


def test_the_seed_alone_decides_the_suite_and_a_small_one_starts_a_large_one():
    def written(count, seed):
        return run("vectors", "-n", count, "--seed", seed, "--operation", "bid", "--operation", "roll").out

    assert len(written(40, "a").splitlines()) == 40
    assert written(40, "a").startswith(written(7, "a"))
    assert written(7, "a") != written(7, "b")


def test_a_suite_too_small_to_cover_everything_says_so(tmp_path):
    done = run("vectors", "-n", 1, "--operation", "bid", "-o", tmp_path / "suite.jsonl")
    assert "it takes 2 vectors" in done.err
    assert run("verify", tmp_path / "suite.jsonl").code == 0


def test_an_operation_that_the_ruleset_does_not_offer_is_refused():
    assert run("vectors", "--ruleset", "coc-40k", "--operation", "bid").code == 2
