"""The tools, served by the official `mcp` package."""

import asyncio
import json
from typing import Any

from mcp import types
from mcp.server import Server
from mcp.server.stdio import stdio_server

from umpire.api.mcp.tools import TOOLS, call
from umpire.engine.referee import Referee
from umpire.wire.documents import JsonObject
from umpire.wire.errors import UmpireError

_READ_ONLY = types.ToolAnnotations(read_only_hint=True, open_world_hint=False)


def server(referee: Referee) -> Server[Any]:
    async def list_tools(_: object, __: object) -> types.ListToolsResult:
        return types.ListToolsResult(
            tools=[
                types.Tool(name=name, description=each.description, input_schema=each.schema, annotations=_READ_ONLY)
                for name, each in TOOLS.items()
            ]
        )

    async def call_tool(_: object, asked: types.CallToolRequestParams) -> types.CallToolResult:
        try:
            # A comparison can take seconds, and the client's pings have to be answered meanwhile.
            return _result(await asyncio.to_thread(call, referee, asked.name, asked.arguments or {}))
        except UmpireError as error:
            problem = {"code": error.code, "detail": error.detail, "errors": [vars(each) for each in error.errors]}
            return _result(problem, is_error=True)

    return Server(
        "umpire",
        instructions=_instructions(referee),
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )


async def serve(referee: Referee) -> None:
    """On standard input and output, until the input ends."""
    served = server(referee)
    async with stdio_server() as (reader, writer):
        await served.run(reader, writer, served.create_initialization_options())


def _result(answer: JsonObject, *, is_error: bool = False) -> types.CallToolResult:
    """The protocol asks for a structured answer to be given as text too."""
    text = types.TextContent(text=json.dumps(answer, ensure_ascii=False, separators=(",", ":")))
    return types.CallToolResult(content=[text], structured_content=answer, is_error=is_error)


def _instructions(referee: Referee) -> str:
    library = referee.library
    games = (f"{each.id} ({each.manifest.name})" for each in library.newest.values() if not library.is_base(each))
    return (
        "Umpire plays the rules of fan variants of Warhammer 40,000. Look a rule up with `search`, and let `resolve` "
        f"and `odds` do the dice and the sums. The rulesets are: {', '.join(games)}."
    )
