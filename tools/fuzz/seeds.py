"""Where the fuzzer starts: the project's own examples."""

import json
from collections.abc import Iterator
from contextlib import suppress
from random import Random

from tests.matches.following import choose, throw
from tests.matches.playing import ANN, BOB, Match, Refused
from tests.support import COC, MAYHEM, ROOT, referee
from tools.fuzz.mutating import NEXT_FILE, encoded, zipped
from tools.fuzz.trees import places
from umpire.rosters.documents import read_document
from umpire.rosters.importing import import_roster
from umpire.rulebook.manifest import LISTS
from umpire.rulebook.rules import Rule
from umpire.wire.documents import JsonObject
from umpire.wire.errors import UmpireError

GAMES = (MAYHEM, COC)
PLAYED = ("numbers", "switches", "rolls", "roll", "rows", "effects", "conditions", "markers", "parameter", "ownRoll")


def notation() -> Iterator[bytes]:
    yield from map(str.encode, ("2d6+6", "D3", "(d6+1)*2", "3d6kh1", "4d6r1r2dl1", "10d6>=4", '2D6 − 1"', "-(d6x-2)"))


def profile_cells() -> Iterator[bytes]:
    cells = {"Salvo 2/4", "Assault 2 or Heavy D6+1", "3x Rapid Fire", "Feel No Pain (5+)", "3+/4++", '12"-48"', "x2"}
    for document in (*_roster_documents(), *(input for _, _, input, _ in _examples())):
        cells |= {str(parent[key]) for parent, key in places(document) if key in ("$text", "value", "type")}
    yield from map(str.encode, sorted(cells))


def rosters() -> Iterator[bytes]:
    for file in (ROOT / "examples/rosters").glob("*.ros"):
        data = file.read_bytes()
        yield from (data, data.decode().encode("utf-16"), zipped(data))
    yield from map(encoded, armies_of_one_unit())
    for document in _roster_documents():
        for force in document["roster"]["forces"]:
            for selection in force["selections"]:
                yield encoded({"roster": document["roster"] | {"forces": [force | {"selections": [selection]}]}})


def armies_of_one_unit() -> Iterator[JsonObject]:
    for file in sorted((ROOT / "examples/rosters").glob("*.ros")):
        for unit in import_roster(file.read_bytes(), referee().library.ruleset(COC)).as_json(defaults=False)["units"]:
            yield {"name": "One unit", "units": [unit | {"parentId": None, "detachmentId": None}]}


def special_rules() -> Iterator[bytes]:
    names = ["Hatred (Orks)", "Psyker (Mastery Level 2)", "Preffered Enemy - Orks", 'Fleet (2")', "Poisoned 3+"]
    for game in GAMES:
        for rule in (rule for rule in referee().library.ruleset(game).all(Rule) if rule.special):
            names += [rule.name, *([f"{rule.name} (4+)", f"{rule.name} (2)"] if rule.parameter else [])]
    yield from map(str.encode, dict.fromkeys(names))


def batches() -> Iterator[bytes]:
    receipt = json.loads(next(receipts()))
    claim = {"operation": "roll", "ruleset": COC, "input": {"expression": "D3"}, "dice": {"faces": [3]}}
    documents = [claim | {"outcome": {"total": 2}, "id": "Überall"}, receipt]
    lines = "\r\n".join(json.dumps(each, ensure_ascii=False) for each in documents)
    for text in (lines, json.dumps(documents, indent=1), json.dumps(documents[0], indent=2) * 2):
        yield from (text.encode(encoding, "replace") for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252"))


def receipts() -> Iterator[bytes]:
    for ruleset, operation, input, faces in _examples():
        yield encoded(referee().resolve(operation, {"ruleset": ruleset, "input": input, "dice": {"faces": faces}}))


def exports() -> Iterator[bytes]:
    for game in GAMES:
        for length, real_dice in ((3, False), (20, True), (30, False), (60, False)):
            yield encoded(_played(game, length, real_dice=real_dice))


def house_rules() -> Iterator[bytes]:
    for manifest in sorted((ROOT / "examples/house-rules").glob("*/ruleset.json")):
        for file in sorted({*manifest.parent.glob("*.json")} - {manifest}):
            yield manifest.read_bytes() + NEXT_FILE + file.read_bytes()


def restated_records() -> Iterator[bytes]:
    """The values of each shipped record as a patch, and the first record of each file stated again and removed."""
    yield from house_rules()
    for game in GAMES:
        for record in referee().library.ruleset(game).records.values():
            if values := {name: value for name, value in record.as_json(defaults=False).items() if name in PLAYED}:
                yield _house(game, {"patches": [{"id": record.id} | values]})
    for file in sorted((ROOT / "data").glob("*/*/*.json")):
        for name, records in json.loads(file.read_bytes()).items():
            if name in LISTS:
                yield _house(file.parent.parent.name, {name: records[:1]})
                yield _house(file.parent.parent.name, {"removals": [records[0]["id"]]})


def _house(base: str, records: JsonObject) -> bytes:
    manifest = {"id": "club", "version": "1.0.0", "name": "Club", "summary": "House rules."}
    return encoded(manifest | {"extends": [referee().library.ruleset(base).pinned]}) + NEXT_FILE + encoded(records)


def _roster_documents() -> Iterator[JsonObject]:
    files = sorted((ROOT / "examples/rosters").glob("*.ros"))
    return (read_document(file.read_text(encoding="utf-8")) for file in files)


def _examples() -> Iterator[tuple[str, str, JsonObject, list[int]]]:
    for game in GAMES:
        for record in referee().library.ruleset(game).records.values():
            yield from ((game, each.operation, each.input, list(each.faces)) for each in record.examples)


def _played(game: str, length: int, *, real_dice: bool) -> JsonObject:
    """A match in which each seat takes offers at random."""
    match, random = Match(game, real_dice=real_dice, points=1500, entropy=(str(length), "")), Random(length)
    for _ in range(length):
        player = random.choice((ANN, BOB))
        with suppress(UmpireError, Refused):
            if thrown := throw(match.state(), random):
                match.send(thrown[0], thrown[1], {}, thrown[2])
            elif chosen := choose(match.state(player), random):
                match.send(player, *chosen)
    return match.export()
