"""The tools as an MCP server: their schemas, the check of their arguments, and their errors."""

import logging
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import anyio
from mcp import MCPError, types
from mcp.server import Server, ServerRequestContext
from mcp.server.stdio import stdio_server
from pydantic import ValidationError

from mdkc_action import __version__
from mdkc_action.errors import MdkcError
from mdkc_action.mcp_server import arguments, reading, searching
from mdkc_action.mcp_server.indexes import Indexes
from mdkc_action.mcp_server.overview import Overview, instructions
from mdkc_action.publish.page import without_controls
from mdkc_action.search.scope import ALL


class _Tool(NamedTuple):
    run: Callable[[Indexes, Any], str]
    """Its docstring is the tool's description."""
    takes: type[arguments.ToolArguments]


_TOOLS = {
    "search": _Tool(searching.search, arguments.SearchArguments),
    "read_page": _Tool(reading.read_page, arguments.ReadPageArguments),
    "outline": _Tool(reading.outline, arguments.OutlineArguments),
    "list_pages": _Tool(reading.list_pages, arguments.ListPagesArguments),
}
_READ_ONLY = types.ToolAnnotations(read_only_hint=True, idempotent_hint=True, open_world_hint=False)
_THREADS = 8
_MOST_WAITING = 500


class DocsServer(Server[Any]):
    def __init__(self, indexes: Indexes, title: str = "", description: str = "") -> None:
        """`title` and `description` stand in for what an index says of itself."""
        self._indexes, self._title, self._description = indexes, title, description
        self._threads = anyio.CapacityLimiter(_THREADS)
        super().__init__(
            "mdkc-index",
            version=__version__,
            on_list_tools=self._list_tools,
            on_call_tool=self._call_tool,
            get_tool_input_schema=lambda name: None,  # no argument is mirrored in a header
        )

    @property
    def instructions(self) -> str | None:
        """They are made when a client asks, since an index can change."""
        overviews = {name: index.overview() for name, index in self._indexes.items()}
        given: dict[str, Any] = {"title": self._title, "description": self._description}
        given = {field: text for field, text in given.items() if text}
        return instructions({name: overview._replace(**given) for name, overview in overviews.items()})

    @instructions.setter
    def instructions(self, _: str | None) -> None:
        """The SDK's constructor sets this attribute."""

    async def run_stdio(self) -> None:
        async with stdio_server() as (incoming, outgoing):
            await self.run(incoming, outgoing, self.create_initialization_options())

    async def _list_tools(self, context: ServerRequestContext[Any], _: object) -> types.ListToolsResult:
        overviews = {name: await anyio.to_thread.run_sync(index.overview) for name, index in self._indexes.items()}
        tools = [
            types.Tool(
                name=name,
                description=" ".join((tool.run.__doc__ or "").split()),
                input_schema=_input_schema(tool, overviews),
                annotations=_READ_ONLY,
            )
            for name, tool in _TOOLS.items()
        ]
        return types.ListToolsResult(tools=tools)

    async def _call_tool(
        self, context: ServerRequestContext[Any], call: types.CallToolRequestParams
    ) -> types.CallToolResult:
        if call.name not in _TOOLS:
            raise MCPError(types.INVALID_PARAMS, f"No tool has that name. The tools are {', '.join(_TOOLS)}.")
        if self._threads.statistics().tasks_waiting >= _MOST_WAITING:
            return _error("The server is busy. Try again in a few seconds.")
        try:
            answer = await anyio.to_thread.run_sync(
                self._run, _TOOLS[call.name], call.arguments or {}, limiter=self._threads
            )
        except MdkcError as error:
            return _error(str(error))
        except Exception:  # the SDK would pass its message to the client, and it may name the server's files
            logging.getLogger("mdkc_action").exception("The tool %s failed.", call.name)
            return _error("The server failed. Its log has the cause.")
        # There is no structured form: a client that got both might hand its model the same text twice.
        return types.CallToolResult(content=[types.TextContent(text=answer)])

    def _run(self, tool: _Tool, given: dict[str, Any]) -> str:
        try:
            asked = tool.takes.model_validate({name: value for name, value in given.items() if value is not None})
        except ValidationError as error:
            raise MdkcError(_explain(error, tool)) from None
        return without_controls(tool.run(self._indexes, asked))


def _input_schema(tool: _Tool, overviews: Mapping[str, Overview]) -> dict[str, Any]:
    """Offer what the indexes have as enums. A model reads all of this, so whatever tells it nothing is left out."""
    schema = tool.takes.model_json_schema()
    options = {"index": list(overviews)}
    for facet in ("site", "language", "version"):
        options[facet] = list(dict.fromkeys(one for own in overviews.values() for one in own.choices.get(facet, ())))
    properties = {}
    for name, written in schema["properties"].items():
        told = {key: value for key, value in written.items() if key not in ("title", "maxLength") and value != ""}
        if name not in options:
            properties[name] = told
        elif len(options[name]) > 1:
            properties[name] = told | {"enum": [*options[name], ALL]}
    required = schema.get("required", [])
    return {"type": "object", "properties": properties, "required": required, "additionalProperties": False}


def _explain(error: ValidationError, tool: _Tool) -> str:
    unknown = f"There is no such argument; the arguments are {', '.join(tool.takes.model_fields)}"
    return " ".join(
        f"{problem['loc'][0]}: {unknown if problem['type'] == 'extra_forbidden' else problem['msg']}."
        for problem in error.errors()[:5]
    )


def _error(message: str) -> types.CallToolResult:
    return types.CallToolResult(content=[types.TextContent(text=message)], is_error=True)
