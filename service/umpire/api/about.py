"""What the server says of itself: its health, and the documents that describe its API."""

import asyncio
from functools import cache
from pathlib import Path

from umpire.api.declarations import Feature, Keep, endpoint
from umpire.api.http.answers import FRESH, Answer
from umpire.api.http.call import Call
from umpire.api.http.logs import logger
from umpire.api.http.metrics import MEDIA_TYPE
from umpire.api.http.refusals import Problem
from umpire.api.service import Service
from umpire.rulebook.bundled import SCHEMAS
from umpire.wire.errors import NotFound, Unavailable, did_you_mean, quoted
from umpire.wire.model import Model

OPENAPI = SCHEMAS.parent / "openapi" / "openapi.json"
READY_SECONDS = 2


class Health(Model):
    """The server is up."""

    status: str
    """Always `ok`."""


def schema_file(name: str) -> Path:
    """The generated files are served as they are: deriving them takes longer than the rest of a start."""
    known = _schema_files()
    if name not in known:
        raise NotFound("UNKNOWN_SCHEMA", f"There is no schema {quoted(name)}.{did_you_mean(name, known)}")
    return known[name]


@cache
def _schema_files() -> dict[str, Path]:
    return {path.stem: path for path in SCHEMAS.glob("*.json")}


def feature(_: Service) -> Feature:
    return Feature(
        "Server",
        "Health, and descriptions of the API.",
        [health, ready, metrics, openapi, sdl, schema],
        path_parameters={
            "name": "Such as `records`, `ruleset`, `receipt`, or an operation's `roll-input` and `roll-outcome`."
        },
        answered_schemas={"problem": Problem},
    )


@endpoint("GET", "/health", answer=Health)
async def health(_: Call) -> Health:
    """Liveness: the process answers."""
    return Health(status="ok")


@endpoint("GET", "/ready", answer=Health)
async def ready(call: Call) -> Health:
    """Readiness: the database can be read and written too."""
    if call.service.closing:
        raise Unavailable("NOT_READY", "The server is shutting down.")
    try:
        await asyncio.wait_for(call.service.host.connection.check(), READY_SECONDS)
    except Exception as error:
        logger.warning("The database cannot be used: %s.", type(error).__name__)
        raise Unavailable("NOT_READY", "The database cannot be used.") from None
    return Health(status="ok")


@endpoint("GET", "/metrics", media_type="text/plain")
def metrics(call: Call) -> Answer:
    """Prometheus metrics, of all workers together."""
    return Answer(call.service.metrics.text(), MEDIA_TYPE)


@endpoint("GET", "/openapi.json", keep=Keep.ANSWER)
def openapi(call: Call) -> Answer:
    """This document."""
    prefix = call.service.settings.root_path or "/"
    return Answer(OPENAPI.read_bytes().replace(b'"url": "/"', b'"url": "%b"' % prefix.encode(), 1), cache=FRESH)


@endpoint("GET", "/schema.graphql", media_type="text/plain", keep=Keep.ANSWER)
def sdl(_: Call) -> Answer:
    """The schema of the GraphQL API, which is served at `/graphql`."""
    return Answer((SCHEMAS / "schema.graphql").read_bytes(), "text/plain; charset=utf-8", cache=FRESH)


@endpoint("GET", "/schemas/{name}.json", media_type="application/schema+json", keep=Keep.ANSWER)
def schema(call: Call) -> Answer:
    """A JSON Schema (2020-12)."""
    return Answer(schema_file(call.path["name"]).read_bytes(), "application/schema+json", cache=FRESH)
