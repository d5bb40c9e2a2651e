"""The explorer's page, its files, its service worker, and the QR codes that it shows."""

import hashlib
import json
import re
from functools import partial
from pathlib import Path
from typing import Annotated

from pydantic import Field

from umpire.api.declarations import Endpoint, Feature
from umpire.api.http.answers import Answer
from umpire.api.http.call import Call
from umpire.api.service import Service
from umpire.wire.model import Model

FOLDER = Path(__file__).parent.parent / "explorer"
MEDIA_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".svg": "image/svg+xml; charset=utf-8",
    ".png": "image/png",
    ".webmanifest": "application/manifest+json",
}

_PAGE = FOLDER / "index.html"
_WORKER = FOLDER / "service-worker.js"
_JSDOC = re.compile(rb"/\*\*.*?\*/", re.DOTALL)
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "manifest-src 'self'; worker-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'"
)
_HEADERS = {"content-security-policy": _POLICY, "referrer-policy": "no-referrer"}


class Link(Model):
    """What a QR code is to hold. It comes in a body, since an invitation is a secret and addresses are logged."""

    url: Annotated[str, Field(min_length=1, max_length=500)]


def feature(service: Service) -> Feature:
    """Each file has a route of its own, so no address is ever turned into a path on disk."""
    paths = sorted(path for path in FOLDER.rglob("*") if path.suffix in MEDIA_TYPES and path not in (_PAGE, _WORKER))
    files = {f"explorer/{path.relative_to(FOLDER).as_posix()}": path for path in paths}
    endpoints = [
        Endpoint("GET", "/", _page),
        # A service worker answers only for addresses in or below its own folder.
        Endpoint("GET", "/service-worker.js", partial(_worker, {"": _PAGE} | files)),
        Endpoint("POST", "/explorer/qr-code", _qr_code, body=Link, heavy=True),
        *(Endpoint("GET", f"/{address}", partial(_file, path)) for address, path in files.items()),
    ]
    return Feature("Explorer", "The web page.", endpoints)


def _page(call: Call) -> Answer:
    prefix = call.service.settings.root_path
    if prefix and call.scope["path"] == prefix:
        # Without the last slash, the page's relative addresses would fall outside the prefix.
        return Answer(b"", "text/plain", status=308, headers={"location": f"{prefix}/"})
    return _file(_PAGE, call)


def _file(path: Path, _: Call) -> Answer:
    content = path.read_bytes()
    if path.suffix == ".js":
        # Types are an eighth of the page's weight. Their lines stay, so that an error's line number is the source's.
        content = _JSDOC.sub(lambda comment: b"\n" * comment[0].count(b"\n"), content)
    return _served(content, path.suffix)


def _worker(files: dict[str, Path], _: Call) -> Answer:
    """The digest makes the worker's text change with any file of the page, which has a browser install it anew."""
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in files.values())).hexdigest()
    release = json.dumps({"digest": digest, "files": list(files)})
    return _served(f"const RELEASE = {release};\n".encode() + _WORKER.read_bytes(), ".js")


def _served(content: bytes, suffix: str) -> Answer:
    """A browser asks again each time, so it never runs the modules of two releases together."""
    return Answer(content, MEDIA_TYPES[suffix], cache="no-cache", headers=_HEADERS)


def _qr_code(call: Call) -> dict[str, list[str]]:
    """The code's rows with their quiet border, in which a 1 is a dark square."""
    import segno

    code = segno.make_qr(Link.read(call.document).url)
    return {"rows": ["".join(map(str, row)) for row in code.matrix_iter()]}
