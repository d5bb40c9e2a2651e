"""The explorer's page and its files."""

from functools import partial
from pathlib import Path

from umpire.api.declarations import Endpoint, Feature
from umpire.api.http.answers import Answer
from umpire.api.http.call import Call
from umpire.api.service import Service

FOLDER = Path(__file__).parent.parent / "explorer"
MEDIA_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
)
_HEADERS = {"content-security-policy": _POLICY, "referrer-policy": "no-referrer"}


def feature(service: Service) -> Feature:
    """Each file has a route of its own, so no address is ever turned into a path on disk."""
    files = [path for path in FOLDER.rglob("*") if path.suffix in MEDIA_TYPES and path.suffix != ".html"]
    endpoints = [
        Endpoint("GET", f"/explorer/{path.relative_to(FOLDER).as_posix()}", partial(_file, path)) for path in files
    ]
    return Feature("Explorer", "The web page.", [Endpoint("GET", "/", _page), *endpoints])


def _page(call: Call) -> Answer:
    prefix = call.service.settings.root_path
    if prefix and call.scope["path"] == prefix:
        # Without the last slash, the page's relative addresses would fall outside the prefix.
        return Answer(b"", "text/plain", status=308, headers={"location": f"{prefix}/"})
    return _file(FOLDER / "index.html", call)


def _file(path: Path, _: Call) -> Answer:
    """A browser asks again each time, so it never runs the modules of two releases together."""
    return Answer(path.read_bytes(), f"{MEDIA_TYPES[path.suffix]}; charset=utf-8", cache="no-cache", headers=_HEADERS)
