"""From a file's bytes to a roster's text: out of its zip, and out of whatever encoding it was saved in."""

import codecs
import io
import re
import zipfile
import zlib
from pathlib import PurePosixPath

from umpire.rosters.limits import MAX_UNPACKED, MAX_UPLOAD, MAX_ZIP_ENTRIES
from umpire.wire.documents import decode
from umpire.wire.errors import TooLarge, Unreadable, quoted

SEND_INSTEAD = "Send the roster as BattleScribe or New Recruit saves it: a .ros, .rosz or .json file."

_ZIP = b"PK\x03\x04", b"PK\x05\x06"
_HEAD = 4096
_OTHER_FILES = {
    b"%PDF": "a PDF",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"\x1f\x8b": "a gzip archive",
    b"7z\xbc\xaf": "a 7-Zip archive",
    b"Rar!": "a RAR archive",
    b"{\\rtf": "a word processor's document",
}


def not_a_roster(code: str, what: str) -> Unreadable:
    return Unreadable(code, f"This is {what}, not a roster. {SEND_INSTEAD}")


def roster_text(data: bytes) -> str:
    if len(data) > MAX_UPLOAD:
        raise TooLarge("ROSTER_TOO_LARGE", f"A roster file may be at most {MAX_UPLOAD // 2**20} MiB.")
    # Twice, since compressing a .rosz to send it puts one zip inside another.
    for _ in range(2):
        if data.startswith(_ZIP):
            data = _unzipped(data)
    if data.startswith(_ZIP):
        raise not_a_roster("NOT_A_ROSTER", "a zip inside two others")
    for signature, what in _OTHER_FILES.items():
        if data.startswith(signature):
            raise not_a_roster("NOT_A_ROSTER", what)
    text = _decoded(data.removeprefix(codecs.BOM_UTF8)).strip("\ufeff\0\x1a \t\r\n")
    if not text:
        raise Unreadable("EMPTY_FILE", f"The file is empty. {SEND_INSTEAD}")
    return text


def _decoded(data: bytes) -> str:
    """The library takes no file with a flaw, and Umpire 1.0.0 read two kinds, which have to go on being read."""
    try:
        return decode(data)
    except Unreadable:
        if b"\0" not in data[:_HEAD]:  # It has one of the five bytes that Windows-1252 lacks.
            return data.decode("cp1252", errors="replace")
        if len(data) % 2:  # It ends in half a character of UTF-16.
            return decode(data[:-1])
        raise


def _unzipped(data: bytes) -> bytes:
    if data.count(b"PK\x01\x02") > MAX_ZIP_ENTRIES:
        raise TooLarge("ROSTER_TOO_LARGE", f"A roster's zip may have at most {MAX_ZIP_ENTRIES} entries.")
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            content = _read(archive, _roster_entry(archive), MAX_UNPACKED + 1)
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError, OverflowError):
        raise Unreadable(
            "TRUNCATED_FILE", "This zip is truncated or damaged. Save or download it again, and send all of it."
        ) from None
    if len(content) > MAX_UNPACKED:
        raise TooLarge("ROSTER_TOO_LARGE", f"A roster may unpack to at most {MAX_UNPACKED // 2**20} MiB.")
    return content


def _roster_entry(archive: zipfile.ZipFile) -> zipfile.ZipInfo:
    entries = [entry for entry in archive.infolist() if entry.file_size and not _is_system_file(entry.filename)]
    if not entries:
        raise Unreadable("EMPTY_FILE", f"The zip is empty. {SEND_INSTEAD}")
    if len(entries) == 1:
        return entries[0]
    rosters = [entry for entry in entries if _begins_a_roster(entry, _read(archive, entry, _HEAD))]
    if len(rosters) == 1:
        return rosters[0]
    names = ", ".join(quoted(entry.filename) for entry in (rosters or entries)[:3])
    if rosters:
        raise Unreadable("SEVERAL_ROSTERS", f"The zip holds {len(rosters)} rosters ({names}). Send one at a time.")
    raise not_a_roster("NOT_A_ROSTER", f"a zip of other files ({names})")


def _is_system_file(name: str) -> bool:
    path = PurePosixPath(name.replace("\\", "/"))
    return "__MACOSX" in path.parts or path.name.startswith("._") or path.name in (".DS_Store", "Thumbs.db")


def _begins_a_roster(entry: zipfile.ZipInfo, head: bytes) -> bool:
    if head.startswith(_ZIP):
        return entry.filename.lower().endswith((".rosz", ".ros", ".zip"))
    return bool(re.search(rb'<(?:\w+:)?roster\b|\{\s*"roster"\s*:', head.replace(b"\0", b"")))


def _read(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, most: int) -> bytes:
    if entry.flag_bits & 1:
        raise Unreadable("UNSUPPORTED_ZIP", "The zip needs a password. Unpack it, and send the roster inside.")
    # The other methods cannot be stopped at a limit.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise Unreadable("UNSUPPORTED_ZIP", "The zip is not packed with Deflate. Unpack it, and send the roster.")
    with archive.open(entry) as file:
        return file.read(most)
