"""The tools, on the official SDK."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

from phoenix import __version__
from phoenix.errors import UserError
from phoenix.mcp.tools import CALLER, Tools
from phoenix.text import clean, one_line, without_system_tags


class _Server(MCPServer):
    async def call_tool(self, name: str, arguments: dict[str, Any], *more: Any, **named: Any) -> Any:
        """Refuse an unknown argument, which the SDK would drop without a word."""
        known = [list(tool.input_schema["properties"]) for tool in await self.list_tools() if tool.name == name]
        if known and (unknown := sorted(arguments.keys() - {*known[0]})):
            raise ToolError(f"`{name}` has no argument `{one_line(unknown[0], 40)}`. It takes: {', '.join(known[0])}.")
        context = next(iter(more), named.get("context"))
        CALLER.set(str(((context and context.request_context.meta) or {}).get("sessionId", "")))
        return await super().call_tool(name, arguments, *more, **named)


def server(tools: Tools) -> MCPServer:
    made = _Server("phoenix", version=__version__, log_level="WARNING")
    for tool in (tools.sessions, tools.recall, tools.expand, tools.remember, tools.forget, tools.checkpoint):
        reads, removes = tool in (tools.sessions, tools.recall, tools.expand), tool == tools.forget
        hints = ToolAnnotations(read_only_hint=reads, destructive_hint=removes, open_world_hint=False)
        description = " ".join((tool.__doc__ or "").split())
        made.add_tool(_explained(tools, tool), description=description, annotations=hints, structured_output=False)
    return made


def _explained(tools: Tools, tool: Callable[..., str]) -> Callable[..., str]:
    """Return the tool with its texts made safe for the model. The SDK shows only its own exceptions' messages."""

    @wraps(tool)
    def call(**given: Any) -> str:
        try:
            with tools.at_work():
                return without_system_tags(clean(tool(**given)))
        except (UserError, OSError) as error:
            raise ToolError(without_system_tags(clean(str(error)))) from None

    return call
