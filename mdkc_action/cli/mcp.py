"""The `mcp` command."""

from dataclasses import dataclass
from typing import Annotated

import typer

from mdkc_action.cli.options import Location, OptionGroup, SearchOptions
from mdkc_action.errors import MdkcError
from mdkc_action.extras import require

_INDEXES = "Indexes to serve. SOURCE is a site's URL, a repository's folder or an index file. Default: this folder's."
_REFRESH = "How often to look for a new index. Default: 2, or 60 for a URL."


@dataclass
class HttpOptions(OptionGroup):
    http: Annotated[str | None, typer.Option(metavar="[HOST:]PORT", help="Serve at /mcp, on loopback by default.")] = (
        None
    )
    allow_host: Annotated[list[str] | None, typer.Option(metavar="NAME", help="A name that clients use.")] = None
    allow_origin: Annotated[list[str] | None, typer.Option(metavar="URL", help="A web page that may call.")] = None
    public: Annotated[bool, typer.Option("--public", help="Serve other machines with no MDKC_MCP_TOKEN.")] = False
    rate_limit: Annotated[int, typer.Option(min=1, metavar="N", help="Requests a minute from one address.")] = 600


def mcp_command(
    location: Location,
    options: SearchOptions,
    web: HttpOptions,
    indexes: Annotated[list[str] | None, typer.Argument(metavar="[[NAME=]SOURCE]...", help=_INDEXES)] = None,
    refresh: Annotated[float | None, typer.Option(min=0.1, max=1e6, metavar="SECONDS", help=_REFRESH)] = None,
    title: Annotated[str, typer.Option(metavar="TEXT", help="The product's name. Default: the site's.")] = "",
    description: Annotated[str, typer.Option(metavar="TEXT", help="What the docs cover. Default: the site's.")] = "",
) -> None:
    """Serve indexes to MCP clients, over stdio or HTTP."""
    require("mcp", "The MCP server", "mcp")
    from mdkc_action.mcp_server.access import choose_access
    from mdkc_action.mcp_server.serving import Service, serve_http, serve_stdio
    from mdkc_action.mcp_server.sources import parse_sources

    sources = parse_sources(indexes or (), location.flags(**options.flags()))
    if len(sources) > 1 and (title or description):
        raise MdkcError("--title and --description are for a single index. Several are told apart by their names.")
    service = Service(sources, options.method(), refresh, title, description)
    if web.http is not None:
        hosts, origins = web.allow_host or (), web.allow_origin or ()
        serve_http(service, choose_access(web.http, hosts, origins, web.rate_limit, web.public))
    elif web != HttpOptions():
        raise MdkcError("--allow-host, --allow-origin, --public and --rate-limit need --http.")
    else:
        serve_stdio(service)
