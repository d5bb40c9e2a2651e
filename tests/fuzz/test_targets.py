"""The fuzzer's targets, with no fuzzer: on every input that once broke one, and on a few seeded changes."""

from pathlib import Path

import pytest

from tools.fuzz.mutating import Mutator
from tools.fuzz.targets import TARGETS

INPUTS = sorted((Path(__file__).parent / "inputs").glob("*/*"))


@pytest.mark.parametrize("file", INPUTS, ids=lambda file: f"{file.parent.name}/{file.name}")
def test_what_once_broke_a_parser_gets_a_result_or_a_clear_error(file):
    TARGETS[file.parent.name].read(file.read_bytes())


@pytest.mark.parametrize("name", TARGETS)
def test_a_target_has_seeds_and_changes_them(name):
    target = TARGETS[name]
    seeds = list(target.seeds())
    mutator = Mutator(seeds, raw=lambda data: data[1:])
    mutator.random.seed(name)
    changed = {target.mutate(seeds[0], mutator) for _ in range(4)} - {seeds[0]}
    assert changed
    for data in changed:
        target.read(data)
