"""`umpire mcp`."""

from importlib.util import find_spec

from umpire.cli.options import Data
from umpire.facade import load_referee
from umpire.wire.errors import UmpireError


def mcp(data: Data = None) -> None:
    """Serve an assistant over the Model Context Protocol, on standard input and output."""
    if find_spec("mcp") is None:
        raise UmpireError("MISSING_EXTRA", "This command needs an extra: pip install 'wargame-umpire[mcp]'")
    # Every command imports this module, and these take over half a second.
    import asyncio

    from umpire.api.mcp.server import serve

    asyncio.run(serve(load_referee(data or ())))
