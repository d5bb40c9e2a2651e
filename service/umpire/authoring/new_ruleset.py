"""A new folder of house rules."""

import json
import re
import unicodedata
from pathlib import Path

from umpire.rulebook.bundled import SCHEMAS
from umpire.rulebook.folders import MANIFEST
from umpire.rulebook.library import Library
from umpire.rulebook.manifest import LISTS, Manifest
from umpire.rulebook.schema_errors import as_id
from umpire.wire.documents import JsonObject
from umpire.wire.errors import Malformed, UmpireError, quoted

RECORDS = "rules.json"
# Hidden, so that the loader passes it by. A copy works offline, and on any machine that the folder is taken to.
_SCHEMAS = ".schemas"


def start(folder: Path, bases: list[str], library: Library, id: str | None = None) -> Manifest:
    """Write a ruleset that extends the newest versions of the bases, or the pinned ones, and changes nothing yet."""
    extended = [library.ruleset(name) for name in bases]
    title = " ".join(re.findall(r"[^\W_]+", folder.resolve().name))[:80] or "House rules"
    id = id or _id_from(title)
    if library.versions(id):
        raise Malformed.at("", "ID_TAKEN", f"There is a ruleset {quoted(id)} already. Choose another with --id.")
    written = {
        "id": id,
        "version": "1.0.0",
        "name": title[0].upper() + title[1:],
        "summary": f"Our changes to {' and '.join(each.manifest.name for each in extended)}.",
        "extends": list(dict.fromkeys(each.pinned for each in extended)),
    }
    manifest = Manifest.read(written)
    records: JsonObject = {name: [] for name in ("patches", "removals", *LISTS)}
    files = {
        MANIFEST: _text({"$schema": f"{_SCHEMAS}/ruleset.json"} | written),
        RECORDS: _text({"$schema": f"{_SCHEMAS}/records.json"} | records),
        **{f"{_SCHEMAS}/{name}": (SCHEMAS / name).read_bytes() for name in ("ruleset.json", "records.json")},
    }
    _write(folder, files)
    return manifest


def _id_from(title: str) -> str:
    letters = unicodedata.normalize("NFKD", title.casefold()).encode("ascii", "ignore").decode()
    return as_id(letters[:80]) or "house-rules"


def _text(document: JsonObject) -> bytes:
    return (json.dumps(document, indent=2, ensure_ascii=False) + "\n").encode()


def _write(folder: Path, files: dict[str, bytes]) -> None:
    try:
        if there := next((each for each in folder.glob("*.[jJ][sS][oO][nN]") if each.name[0] != "."), None):
            raise UmpireError("FOLDER_IN_USE", f"{there} is there already. Start in a folder with no JSON files.")
        (folder / _SCHEMAS).mkdir(parents=True, exist_ok=True)
        for name, data in files.items():
            (folder / name).write_bytes(data)
    except OSError as error:
        raise UmpireError("UNWRITABLE_FILE", f"Cannot write in {folder}: {error.strerror}.") from None
