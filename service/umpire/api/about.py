"""What the server says of itself: its health, and the documents that describe its API."""

import asyncio
from functools import cache
from pathlib import Path

from umpire.api.declarations import Endpoint, Feature, Keep
from umpire.api.http import metrics
from umpire.api.http.answers import FRESH, Answer
from umpire.api.http.call import Call
from umpire.api.http.logs import logger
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


def feature(service: Service) -> Feature:
    endpoints = [
        Endpoint("GET", "/health", _health, "health", "Liveness: the process answers.", answer=Health),
        Endpoint(
            "GET", "/ready", _ready, "ready", "Readiness: the database can be read and written too.", answer=Health
        ),
        Endpoint(
            "GET",
            "/metrics",
            lambda _: Answer(service.metrics.text(), metrics.MEDIA_TYPE),
            "metrics",
            "Prometheus metrics, of all workers together.",
            media_type="text/plain",
        ),
        Endpoint("GET", "/openapi.json", _openapi, "openapi", "This document.", keep=Keep.ANSWER),
        Endpoint(
            "GET",
            "/schema.graphql",
            lambda _: Answer((SCHEMAS / "schema.graphql").read_bytes(), "text/plain; charset=utf-8", cache=FRESH),
            "sdl",
            "The schema of the GraphQL API, which is served at `/graphql`.",
            media_type="text/plain",
            keep=Keep.ANSWER,
        ),
        Endpoint(
            "GET",
            "/schemas/{name}.json",
            lambda call: Answer(schema_file(call.path["name"]).read_bytes(), "application/schema+json", cache=FRESH),
            "schema",
            "A JSON Schema (2020-12).",
            {"name": "Such as `records`, `ruleset`, `receipt`, or an operation's `roll-input` and `roll-outcome`."},
            media_type="application/schema+json",
            keep=Keep.ANSWER,
        ),
    ]
    return Feature("Server", "Health, and descriptions of the API.", endpoints, answered_schemas={"problem": Problem})


async def _health(_: Call) -> dict[str, str]:
    return {"status": "ok"}


async def _ready(call: Call) -> dict[str, str]:
    if call.service.closing.is_set():
        raise Unavailable("NOT_READY", "The server is shutting down.")
    for name, check in call.service.readiness.items():
        try:
            await asyncio.wait_for(check(), READY_SECONDS)
        except Exception as error:
            logger.warning("The %s cannot be used: %s.", name, type(error).__name__)
            raise Unavailable("NOT_READY", f"The {name} cannot be used.") from None
    return await _health(call)


def _openapi(call: Call) -> Answer:
    prefix = call.service.settings.root_path or "/"
    return Answer(OPENAPI.read_bytes().replace(b'"url": "/"', b'"url": "%b"' % prefix.encode(), 1), cache=FRESH)
