"""What is fuzzed. Each reader returns on a result or on its parser's own error, so whatever it raises is a finding."""

import io
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from tests.support import COC, MAYHEM, referee
from tools.fuzz import mutating, requests, seeds
from tools.release import FEW_DICE
from umpire.authoring.batches import check
from umpire.authoring.lint import lint
from umpire.authoring.streams import read_items
from umpire.dice.notation import NotationError, parse
from umpire.engine.checks.records import unplayed_parts
from umpire.engine.documents import Verdict
from umpire.engine.examples import LeadingFaces
from umpire.engine.odds import odds
from umpire.engine.receipt import play
from umpire.games.rule_reading import read_rule
from umpire.games.wh40k import characteristics, rule_names, weapon_types
from umpire.games.wh40k.spelling import ProfileError
from umpire.games.wh40k.unit_types import read_unit_types
from umpire.matches.exports import read_export
from umpire.matches.verifying import verify
from umpire.rosters.importing import import_roster
from umpire.rulebook.loader import read_rulesets
from umpire.wire.documents import canonical, decode, read_json
from umpire.wire.errors import UmpireError

PROFILE_READERS = (
    characteristics.alternatives,
    characteristics.read_range,
    characteristics.read_strength,
    characteristics.read_ap,
    characteristics.read_saves,
    characteristics.read_characteristic,
    rule_names.rule_key,
    rule_names.rule_number,
    read_unit_types,
)


@dataclass(frozen=True)
class Target:
    read: Callable[[bytes], None]
    seeds: Callable[[], Iterable[bytes]]
    mutate: Callable[[bytes, mutating.Mutator], bytes]
    max_bytes: int = 400_000
    slow_seconds: float = 3
    """Of processor time, under instrumentation that makes the code several times slower."""


def notation(data: bytes) -> None:
    """What parses can be printed, read back and rolled, and its total is within its bounds."""
    text = data.decode(errors="replace")
    try:
        expression = parse(text)
    except NotationError:
        return
    with suppress(NotationError):  # Printing can lengthen it past the limit.
        assert parse(str(expression)).bounds == expression.bounds, f"{text!r} is printed as {expression}"
    request = {"ruleset": MAYHEM, "input": {"expression": text}}
    with suppress(UmpireError):
        total = referee().resolve("roll", request | {"dice": {"seed": "fuzz"}})["outcome"]["total"]
        assert expression.minimum <= total <= expression.maximum, f"{text!r} rolled {total}"


def profile(data: bytes) -> None:
    """Any cell of a profile, by every reader. A weapon's type reads back as it is printed, since armies carry it so."""
    text = data.decode(errors="replace")
    for read in PROFILE_READERS:
        with suppress(ProfileError):
            read(text)
    try:
        modes = weapon_types.read_weapon_modes(text)
    except ProfileError:
        return
    for mode in modes:
        again = weapon_types.read_weapon_type(str(mode))
        assert (again.category, again.shots) == (mode.category, mode.shots), f"{text!r} is printed as {str(mode)!r}"


def roster(data: bytes) -> None:
    """An army that imports is valid input: it can be checked and converted, and its `ready` inputs can be read."""
    name = (COC, MAYHEM)[len(data) % 2]
    ruleset = referee().library.ruleset(name)
    try:
        army = import_roster(data, ruleset).as_json()
    except UmpireError:
        return
    for operation in ("check-army", "convert-army")[: 1 + (name == COC)]:
        referee().resolve(operation, {"ruleset": name, "input": {"army": army}})


def verified(data: bytes) -> None:
    """A receipt or a match's export gets a verdict that fits its schema."""
    try:
        verdict = verify(referee(), read_json(data))
    except UmpireError:
        return
    canonical(Verdict.read(verdict).as_json())


def exported(data: bytes) -> None:
    """An export that is read one event at a time is the same as when it is read whole."""
    verified(data)
    if export := read_export(io.BytesIO(data)):
        with suppress(UmpireError):
            assert export | {"events": list(export["events"])} == read_json(data)


def batch(data: bytes) -> None:
    """Any file that is given to `umpire verify`, in any encoding."""
    with suppress(UmpireError):
        decode(data)
    for item in read_items(io.BufferedReader(io.BytesIO(data)), "batch.json"):
        check(referee(), item, verify).as_json()


def special_rule(data: bytes) -> None:
    """A number in a rule's brackets is within its range or is refused, and the rule can be played on either side."""
    name = data.decode(errors="replace")
    for game in (MAYHEM, COC):
        reading = read_rule(referee().library.ruleset(game), name)
        if reading.number is not None:
            assert reading.record.parameter.min <= reading.number <= reading.record.parameter.max, name
        volley = {
            "firer": {"ballisticSkill": 4, "specialRules": [name]},
            "weapons": [{"type": f"Assault 4, {name}", "range": 24, "strength": 5}],
            "distance": 6,
            "target": {"toughness": 4, "save": 4, "models": 5, "specialRules": [name]},
        }
        with suppress(UmpireError):
            referee().resolve("shooting", {"ruleset": game, "input": volley, "dice": {"seed": "fuzz"}})


def house_rules(data: bytes) -> None:
    """Read, layer and check a folder, and play the examples of only the records that it changes, which is quick."""
    with _house(data) as folder:
        found = read_rulesets([folder], drafts=True)
        "\n".join(map(str, found.faults)).encode(errors="backslashreplace")
    for stack in (stack for stack in found.stacks.values() if stack.layer in found.layers):
        "\n".join(map(str, unplayed_parts(stack.layer, [stack], referee())))
        entries = (entry for layer in stack.layers for id, entry in layer.entries.items() if id in stack.layer.ids)
        for example in (example for entry in entries if entry.record for example in entry.record.examples):
            with suppress(UmpireError):
                operation = referee().operation(example.operation, stack.ruleset)
                play(operation, stack.ruleset, example.input, LeadingFaces(example.faces, "fuzz"))
                if operation.rolls and len(example.faces) <= FEW_DICE:
                    odds(operation, stack.ruleset, example.input)


def linted(data: bytes) -> None:
    """All of lint, which plays every inherited example too."""
    with _house(data) as folder:
        lint([folder])[0].model_dump_json()


@contextmanager
def _house(data: bytes) -> Iterator[Path]:
    manifest, _, records = data.partition(mutating.NEXT_FILE)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "ruleset.json").write_bytes(manifest)
        (folder / "rules.json").write_bytes(records)
        yield folder


TARGETS = {
    "notation": Target(notation, seeds.notation, mutating.text, max_bytes=300, slow_seconds=0.5),
    "profile": Target(profile, seeds.profile_cells, mutating.text, max_bytes=1200, slow_seconds=0.5),
    "roster": Target(roster, seeds.rosters, mutating.roster),
    "receipt": Target(verified, seeds.receipts, mutating.receipt),
    "export": Target(exported, seeds.exports, mutating.export),
    "batch": Target(batch, seeds.batches, mutating.text, max_bytes=20_000),
    "special-rule": Target(special_rule, seeds.special_rules, mutating.text, max_bytes=300, slow_seconds=1),
    "http": Target(requests.http, requests.http_seeds, mutating.text_and_json, slow_seconds=20),
    "graphql": Target(requests.graphql, requests.graphql_seeds, mutating.text_and_json, slow_seconds=10),
    "tool": Target(requests.tool, requests.tool_seeds, mutating.text_and_json, slow_seconds=20),
    "house-rules": Target(house_rules, seeds.restated_records, mutating.house),
    "lint": Target(linted, seeds.house_rules, mutating.house, slow_seconds=10),
}
