"""`umpire serve`."""

import os
from typing import Annotated, Any

import typer
from pydantic import TypeAdapter, ValidationError

from umpire.api.settings import Settings, bad_setting, variable
from umpire.cli.options import Data
from umpire.wire.errors import quoted


def _option(flag: str, metavar: str, help: str) -> Any:
    return typer.Option(f"--{flag}", envvar=variable(flag), metavar=metavar, help=help)


def serve(
    host: Annotated[str, _option("host", "ADDRESS", "The address to listen on.")] = Settings.host,
    port: Annotated[str, _option("port", "N", "The port. 0 takes any that is free.")] = str(Settings.port),
    workers: Annotated[str, _option("workers", "N", "How many processes answer.")] = str(Settings.workers),
    data: Data = None,
    database: Annotated[str, _option("database", "URL", "Where matches are kept: SQLite or PostgreSQL.")] = "",
    rate_limit: Annotated[str, _option("rate-limit", "N", "Requests a minute from one address. 0 turns it off.")] = str(
        Settings.rate_limit
    ),
    trusted_proxies: Annotated[
        str, _option("trusted-proxies", "NETWORKS", "Whose X-Forwarded-For is believed, with commas between.")
    ] = "",
    root_path: Annotated[str, _option("root-path", "PATH", "The prefix under which a proxy serves it.")] = "",
    access_log: Annotated[
        bool | None, typer.Option(help="Log every request, as it does unless UMPIRE_ACCESS_LOG is 0.")
    ] = None,
) -> None:
    """Serve REST, GraphQL and the explorer."""
    settings = Settings(
        host.strip() or Settings.host,
        _number("port", port, 0, 65_535),
        _number("workers", workers, 1, 64),
        tuple(data or ()),
        _database(database),
        _number("rate-limit", rate_limit, 0, 1_000_000_000),
        tuple(trusted_proxies.replace(",", " ").split()),
        root_path.strip().rstrip("/"),
        _switch("access-log") if access_log is None else access_log,
    )
    from umpire.api.server import run  # The other commands start faster without the web stack.

    run(settings)


def _number(flag: str, text: str, lowest: int, highest: int) -> int:
    """Read here and not by typer, whose complaint takes several lines of a service's log."""
    digits = text.strip()
    if not (digits.isdecimal() and len(digits) < 12 and lowest <= int(digits) <= highest):
        raise bad_setting(flag, f"{quoted(text)} is not a whole number from {lowest:,} to {highest:,}.")
    return int(digits)


def _switch(flag: str) -> bool:
    """On, unless its variable turns it off."""
    text = os.environ.get(variable(flag), "").strip() or "1"
    try:
        return TypeAdapter(bool).validate_python(text)
    except ValidationError:
        raise bad_setting(flag, f"{quoted(text)} is neither 1 nor 0.") from None


def _database(text: str) -> str | None:
    from umpire.matches.hosting.connection import database_address

    try:
        return database_address(text.strip()) if text.strip() else None
    except ValueError as error:
        raise bad_setting("database", str(error)) from None
