"""Record the shipped versions that are not recorded yet: the digest of each, and receipts that have to go on verifying.

It only ever adds. A version that is recorded has been released, and `tests/test_releases.py` holds it to that.
"""

import json
from collections.abc import Iterator
from pathlib import Path

from tools.generate import ROOT, json_text
from umpire.engine.referee import Referee
from umpire.facade import load_referee
from umpire.rulebook.record import Example
from umpire.rulebook.ruleset import Ruleset
from umpire.wire.documents import JsonObject
from umpire.wire.errors import UmpireError

RELEASED = ROOT / "tests/released"
EACH = 2  # Receipts of one ruleset with the same operation, status and kind of dice.


def release(referee: Referee, folder: Path) -> list[str]:
    """What was added, in words."""
    (folder / "receipts").mkdir(parents=True, exist_ok=True)
    recorded = digests(folder)
    added = []
    for ruleset in referee.library.rulesets:
        if recorded.setdefault(ruleset.pinned, ruleset.digest) != ruleset.digest:
            raise SystemExit(f"{ruleset.pinned} has changed since its release. Put the change in a new version.")
    (folder / "digests.json").write_text(json_text(recorded), encoding="utf-8", newline="\n")
    for ruleset in referee.library.rulesets:
        file = folder / "receipts" / f"{ruleset.id}-{ruleset.version}.jsonl"
        held = {_category(each) for each in receipts(file)}
        if missing := [each for each in _sample(referee, ruleset) if _category(each) not in held]:
            with file.open("a", encoding="utf-8", newline="\n") as corpus:
                corpus.writelines(json.dumps(each, separators=(",", ":")) + "\n" for each in missing)
            added.append(f"{ruleset.pinned}: {len(missing)} receipts")
    return added


def digests(folder: Path) -> dict[str, str]:
    file = folder / "digests.json"
    return json.loads(file.read_bytes()) if file.exists() else {}


def receipts(file: Path) -> list[JsonObject]:
    return [json.loads(line) for line in file.read_bytes().splitlines()] if file.exists() else []


def _category(receipt: JsonObject) -> tuple[str, str, bool]:
    return receipt["operation"], receipt["status"], receipt["dice"]["seed"] is None


def _sample(referee: Referee, ruleset: Ruleset) -> list[JsonObject]:
    """Of each category, those that cite the most rules."""
    categories: dict[tuple[str, str, bool], dict[str, JsonObject]] = {}
    for example in (each for record in ruleset.records.values() for each in record.examples):
        for receipt in _played(referee, ruleset, example):
            categories.setdefault(_category(receipt), {})[receipt["digest"]] = receipt
    sample = []
    for (_, status, from_table), found in sorted(categories.items()):
        ranked = sorted(found.values(), key=lambda each: -len({step["rule"] for step in each["trail"]}))
        sample += ranked[: EACH if from_table and status in ("RESOLVED", "ILLEGAL") else 1]
    return sample


def _played(referee: Referee, ruleset: Ruleset, example: Example) -> Iterator[JsonObject]:
    """The example as it stands, and then short of a die, with a seed, and with its choices put to the players."""
    faces = {"faces": list(example.faces)}
    requests = [(example.input, faces), (example.input | {"ask": True}, faces)]
    if example.faces:
        requests += [(example.input, {"faces": faces["faces"][:-1]}), (example.input, {"seed": ruleset.pinned})]
    for input, dice in requests:
        try:
            receipt = referee.resolve(example.operation, {"ruleset": ruleset.pinned, "input": input, "dice": dice})
        except UmpireError:  # The operation has no choices to ask for, or the input fits only the example's own dice.
            continue
        if "ask" not in input or receipt["status"] == "AWAITING_CHOICE":
            yield receipt


if __name__ == "__main__":
    print("\n".join(release(load_referee(), RELEASED)) or "Every version is recorded already.")
