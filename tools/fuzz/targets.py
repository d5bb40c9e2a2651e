"""What is fuzzed. Each reader returns on a result or on its parser's own error, so whatever it raises is a finding."""

import json
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from tools.fuzz import mutating, seeds
from tools.fuzz.seeds import referee
from umpire.authoring.lint import lint
from umpire.dice.notation import NotationError, parse
from umpire.engine.documents import Verdict
from umpire.games.wh40k import characteristics, profiles
from umpire.games.wh40k.spelling import ProfileError
from umpire.games.wh40k.unit_types import read_unit_types
from umpire.matches.verifying import verify
from umpire.rosters.importing import import_roster
from umpire.rulebook.survey import survey
from umpire.wire.documents import canonical, read_json
from umpire.wire.errors import UmpireError

PROFILE_READERS = (
    characteristics.alternatives,
    characteristics.read_range,
    characteristics.read_strength,
    characteristics.read_ap,
    characteristics.read_saves,
    characteristics.read_characteristic,
    profiles.rule_key,
    profiles.rule_number,
    read_unit_types,
)


@dataclass(frozen=True)
class Target:
    read: Callable[[bytes], None]
    seeds: Callable[[], Iterable[bytes]]
    mutate: Callable[[bytes, mutating.Mutator], bytes]
    max_bytes: int = 200_000


def notation(data: bytes) -> None:
    """What parses can be printed, read back and rolled, and its total is within its bounds."""
    text = data.decode(errors="replace")
    try:
        expression = parse(text)
    except NotationError:
        return
    with suppress(NotationError):  # Printing can lengthen it past the limit.
        assert parse(str(expression)).bounds == expression.bounds, f"{text!r} is printed as {expression}"
    request = {"ruleset": "mayhem-40k", "input": {"expression": text}}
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
        modes = profiles.read_weapon_modes(text)
    except ProfileError:
        return
    for mode in modes:
        again = profiles.read_weapon_type(str(mode))
        assert (again.category, again.shots) == (mode.category, mode.shots), f"{text!r} is printed as {str(mode)!r}"


def roster(data: bytes) -> None:
    """An army that imports is valid input, and can be checked and converted."""
    ruleset = referee().library.ruleset("coc-40k")
    try:
        army = import_roster(data, ruleset).as_json()
    except UmpireError:
        return
    for name, operation in (("mayhem-40k", "check-army"), ("coc-40k", "check-army"), ("coc-40k", "convert-army")):
        referee().resolve(operation, {"ruleset": name, "input": {"army": army}})


def verified(data: bytes) -> None:
    """A receipt or a match's export gets a verdict that fits its schema."""
    try:
        verdict = verify(referee(), read_json(data))
    except UmpireError:
        return
    canonical(Verdict.read(verdict).as_json())


def house_files(data: bytes) -> None:
    """Reading and layering alone, which is a hundred times as quick as lint."""
    with _house(data) as folder:
        for fault in survey([folder], stand_in=True).faults:
            str(fault).encode()


def house_play(data: bytes) -> None:
    """Lint, which also plays every example under the house's values."""
    with _house(data) as folder:
        json.dumps(lint([folder])[0].as_json())


@contextmanager
def _house(data: bytes) -> Iterator[Path]:
    manifest, _, records = data.partition(mutating.NEXT_FILE)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "ruleset.json").write_bytes(manifest)
        (folder / "rules.json").write_bytes(records)
        yield folder


TARGETS = {
    "notation": Target(notation, seeds.notation, mutating.text, max_bytes=300),
    "profile": Target(profile, seeds.profile_cells, mutating.text, max_bytes=1200),
    "roster": Target(roster, seeds.rosters, mutating.roster),
    "receipt": Target(verified, seeds.receipts, mutating.receipt),
    "export": Target(verified, seeds.exports, mutating.export),
    "house-files": Target(house_files, seeds.restated_records, mutating.house),
    "house-play": Target(house_play, seeds.house_rules, mutating.house),
}
