"""`umpire serve`."""

from typing import Annotated

import typer

from umpire.api.settings import Settings
from umpire.cli.options import Data


def serve(
    host: Annotated[str, typer.Option(envvar="UMPIRE_HOST", help="The address to listen on.")] = Settings.host,
    port: Annotated[
        int, typer.Option(envvar="UMPIRE_PORT", min=0, max=65535, help="The port. 0 takes any that is free.")
    ] = Settings.port,
    workers: Annotated[
        int, typer.Option(envvar="UMPIRE_WORKERS", min=1, max=64, help="How many processes answer.")
    ] = Settings.workers,
    data: Data = None,
    database: Annotated[
        str | None,
        typer.Option(envvar="UMPIRE_DATABASE", metavar="URL", help="Where matches are kept: SQLite or PostgreSQL."),
    ] = None,
    rate_limit: Annotated[
        int,
        typer.Option(envvar="UMPIRE_RATE_LIMIT", min=0, help="Requests a minute from one address. 0 turns it off."),
    ] = Settings.rate_limit,
    trusted_proxies: Annotated[
        str,
        typer.Option(
            envvar="UMPIRE_TRUSTED_PROXIES",
            metavar="NETWORKS",
            help="Addresses or networks, with commas between, whose X-Forwarded-For is believed.",
        ),
    ] = "",
    root_path: Annotated[
        str, typer.Option(envvar="UMPIRE_ROOT_PATH", metavar="PATH", help="The prefix under which a proxy serves it.")
    ] = "",
    access_log: Annotated[bool, typer.Option(envvar="UMPIRE_ACCESS_LOG", help="Log every request.")] = True,
) -> None:
    """Serve REST, GraphQL and the explorer."""
    from umpire.api.server import run  # The other commands start faster without the web stack.

    proxies = tuple(trusted_proxies.replace(",", " ").split())
    run(
        Settings(
            host, port, workers, tuple(data or ()), database, rate_limit, proxies, root_path.rstrip("/"), access_log
        )
    )
