"""The tools as an MCP server: their schemas, the check of their arguments, and their errors."""

import logging
from collections.abc import Mapping
from typing import Any

import anyio
from mcp import MCPError, types
from mcp.server import Server, ServerRequestContext
from mcp.server.stdio import stdio_server
from pydantic import BaseModel, ValidationError

from mdkc_action import __version__
from mdkc_action.errors import MdkcError
from mdkc_action.mcp_server.indexes import Index
from mdkc_action.mcp_server.overview import Overview, instructions
from mdkc_action.mcp_server.tools import TOOLS, Tool
from mdkc_action.search.scope import ALL

_READ_ONLY = types.ToolAnnotations(read_only_hint=True, idempotent_hint=True, open_world_hint=False)
_THREADS = 8
_MOST_WAITING = 500


class DocsServer(Server[Any]):
    def __init__(self, indexes: Mapping[str, Index], title: str = "", description: str = "") -> None:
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
        async with stdio_server() as (reading, writing):
            await self.run(reading, writing, self.create_initialization_options())

    async def _list_tools(self, context: ServerRequestContext[Any], _: object) -> types.ListToolsResult:
        overviews = {name: await anyio.to_thread.run_sync(index.overview) for name, index in self._indexes.items()}
        tools = [
            types.Tool(
                name=name,
                description=tool.run.__doc__,
                input_schema=_input_schema(tool, overviews),
                output_schema=tool.gives.model_json_schema(),
                annotations=_READ_ONLY,
            )
            for name, tool in TOOLS.items()
        ]
        return types.ListToolsResult(tools=tools)

    async def _call_tool(
        self, context: ServerRequestContext[Any], call: types.CallToolRequestParams
    ) -> types.CallToolResult:
        if call.name not in TOOLS:
            raise MCPError(types.INVALID_PARAMS, f"No tool has that name. The tools are {', '.join(TOOLS)}.")
        if self._threads.statistics().tasks_waiting >= _MOST_WAITING:
            return _error("The server is busy. Try again in a few seconds.")
        try:
            answer = await anyio.to_thread.run_sync(
                self._run, TOOLS[call.name], call.arguments or {}, limiter=self._threads
            )
        except MdkcError as error:
            return _error(str(error))
        except Exception:  # the SDK would pass its message to the client, and it may name the server's files
            logging.getLogger("mdkc_action").exception("The tool %s failed.", call.name)
            return _error("The server failed. Its log has the cause.")
        content = types.TextContent(text=answer.model_dump_json())
        return types.CallToolResult(content=[content], structured_content=answer.model_dump())

    def _run(self, tool: Tool, arguments: dict[str, Any]) -> BaseModel:
        try:
            asked = tool.takes.model_validate(arguments)
        except ValidationError as error:
            raise MdkcError(_explain(error, tool)) from None
        name = next(iter(self._indexes)) if asked.index is None and len(self._indexes) == 1 else asked.index
        if name is None or name not in self._indexes:
            raise MdkcError(f"index: should be one of {', '.join(self._indexes)}.")
        return tool.run(self._indexes[name], asked)


def _input_schema(tool: Tool, overviews: Mapping[str, Overview]) -> dict[str, Any]:
    """Offer what the indexes have as enums, and leave out an argument for which they have nothing."""
    schema = tool.takes.model_json_schema()
    properties = schema["properties"]
    options = {"index": list(overviews) if len(overviews) > 1 else []}
    for facet in properties.keys() & {"site", "language", "version"}:
        values = dict.fromkeys(value for overview in overviews.values() for value in overview.choices.get(facet, ()))
        options[facet] = [*values, ALL] if values else []
    for name, choices in options.items():
        if choices:
            properties[name] = {"type": "string", "enum": choices, "description": properties[name]["description"]}
        else:
            del properties[name]
    if options["index"]:
        schema["required"] = ["index", *schema.get("required", [])]
    return schema


def _explain(error: ValidationError, tool: Tool) -> str:
    unknown = f"There is no such argument; the arguments are {', '.join(tool.takes.model_fields)}"
    return " ".join(
        f"{problem['loc'][0]}: {unknown if problem['type'] == 'extra_forbidden' else problem['msg']}."
        for problem in error.errors()[:5]
    )


def _error(message: str) -> types.CallToolResult:
    return types.CallToolResult(content=[types.TextContent(text=message)], is_error=True)
