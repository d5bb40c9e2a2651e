"""Record the shipped versions that are not recorded yet: the digest of each, and receipts that have to go on verifying.

For a game, it also records what every example is answered with, and the example rosters as they are imported.

It only ever adds. A version that is recorded has been released, and `tests/test_releases.py` holds it to that.
"""

import json
import tarfile
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from tools.generate import ROOT, json_text
from umpire.engine.referee import Referee
from umpire.facade import load_referee
from umpire.rosters.importing import import_roster
from umpire.rulebook.record import Example
from umpire.rulebook.ruleset import Ruleset
from umpire.wire.documents import JsonObject, digest, plain
from umpire.wire.errors import UmpireError

RELEASED = ROOT / "tests/released"
EACH = 2  # Receipts of one ruleset with the same operation, status and kind of dice.
FEW_DICE = 8  # With more, the odds may take too long for a test.


def release(referee: Referee, folder: Path) -> list[str]:
    """What was added, in words."""
    (folder / "receipts").mkdir(parents=True, exist_ok=True)
    recorded = digests(folder)
    library, added = referee.library, []
    games = [each for each in library.rulesets if each.pinned not in recorded and not library.is_base(each)]
    for ruleset in referee.library.rulesets:
        if recorded.setdefault(ruleset.pinned, ruleset.digest) != ruleset.digest:
            raise SystemExit(f"{ruleset.pinned} has changed since its release. Put the change in a new version.")
    (folder / "digests.json").write_text(json_text(recorded), encoding="utf-8", newline="\n")
    for ruleset in referee.library.rulesets:
        file = folder / "receipts" / f"{ruleset.id}-{ruleset.version}.jsonl"
        held = {_category(each) for each in receipts(file)}
        if missing := [each for each in _sample(referee, ruleset) if _category(each) not in held]:
            _append(file, missing)
            added.append(f"{ruleset.pinned}: {len(missing)} receipts")
    for game in games:
        _append(folder / "requests.jsonl", requests := _answered_examples(referee, game))
        _append(folder / "armies.jsonl", armies := list(_imported_armies(referee, game)))
        added.append(f"{game.pinned}: {len(requests)} requests and {len(armies)} armies")
    return added


def digests(folder: Path) -> dict[str, str]:
    file = folder / "digests.json"
    return json.loads(file.read_bytes()) if file.exists() else {}


def receipts(file: Path) -> list[JsonObject]:
    return [json.loads(line) for line in file.read_bytes().splitlines()] if file.exists() else []


def _append(file: Path, documents: list[JsonObject]) -> None:
    with file.open("a", encoding="utf-8", newline="\n") as lines:
        lines.writelines(json.dumps(each, separators=(",", ":")) + "\n" for each in documents)


def _answered_examples(referee: Referee, game: Ruleset) -> list[JsonObject]:
    """Examples can be edited after a release, so they hold nothing to it by themselves."""
    found = {}
    for example in (each for record in game.records.values() for each in record.examples):
        body = {"ruleset": game.pinned, "input": example.input}
        request = _answered(referee, example.operation, body | {"dice": {"faces": list(example.faces)}})
        if len(example.faces) <= FEW_DICE:
            with suppress(UmpireError):  # It is illegal, or has no odds.
                request["odds"] = digest(plain(referee.odds(example.operation, body)["measures"]))
        found[request["digest"]] = request
    return list(found.values())


def _imported_armies(referee: Referee, game: Ruleset) -> Iterator[JsonObject]:
    operations = [each.name for each in referee.offered(game) if each.name in ("check-army", "convert-army")]
    for file in sorted((ROOT / "examples/rosters").glob("*.ros")):
        army = import_roster(file.read_bytes(), game).as_json(defaults=False)
        body = {"ruleset": game.pinned, "input": {"army": army}, "dice": {"seed": file.stem}}
        yield {"army": army, "requests": [_answered(referee, name, body) | {"input": {}} for name in operations]}


def _answered(referee: Referee, operation: str, body: JsonObject) -> JsonObject:
    return {"operation": operation, **body, "digest": referee.resolve(operation, body)["digest"]}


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


def release_schemas(folder: Path) -> list[str]:
    """The published schemas, which may only grow from now on, under the package's version."""
    version = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["version"]
    if (file := folder / f"schemas-{version}.tar.gz").exists():
        return [f"The schemas of Umpire {version} are recorded already. For a new release, raise it in pyproject.toml."]
    with tarfile.open(file, "w:gz") as archive:
        for name in ("openapi", "schema"):
            archive.add(ROOT / name, name)
    return [f"Umpire {version}: its schemas"]


if __name__ == "__main__":
    print("\n".join(release(load_referee(), RELEASED) + release_schemas(RELEASED)))
