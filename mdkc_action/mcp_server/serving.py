"""Opens the indexes, serves them until the process is ended, and cleans up."""

import logging
import signal
import sys
from collections.abc import Sequence
from contextlib import ExitStack, closing
from typing import NamedTuple

import anyio

from mdkc_action.mcp_server import web
from mdkc_action.mcp_server.access import Access
from mdkc_action.mcp_server.indexes import LiveIndex, ServedIndex
from mdkc_action.mcp_server.log import start_log
from mdkc_action.mcp_server.server import DocsServer
from mdkc_action.mcp_server.sources import IndexSource
from mdkc_action.mcp_server.watched import WatchedIndex
from mdkc_action.messages import printable
from mdkc_action.search.method import Method

_log = logging.getLogger("mdkc_action")


class Service(NamedTuple):
    sources: Sequence[IndexSource]
    method: Method
    refresh_seconds: float | None
    title: str
    description: str


def serve_stdio(service: Service) -> None:
    with ExitStack() as stack:
        indexes: dict[str, ServedIndex] = {}
        for source in service.sources:
            if source.mirror:
                indexes[source.name] = WatchedIndex(source, service.method, service.refresh_seconds)
            else:
                indexes[source.name] = LiveIndex(source.open(), service.method)
            stack.callback(indexes[source.name].close)
        anyio.run(DocsServer(indexes, service.title, service.description).run_stdio)


def serve_http(service: Service, access: Access) -> None:
    start_log()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())  # by default it would leave the snapshots on the disk
    with ExitStack() as stack:
        listener = stack.enter_context(web.bind(access))
        indexes = {}
        for source in service.sources:
            work = "reading the index and embedding what is new" if service.method.mode == "hybrid" else "reading"
            _log.info("%s: %s.", printable(source.name), work)
            index = WatchedIndex(source, service.method, service.refresh_seconds)
            indexes[source.name] = stack.enter_context(closing(index))
        listener.listen()
        _log.info("Serving at http://%s:%d/mcp", access.host, listener.getsockname()[1])
        web.serve(DocsServer(indexes, service.title, service.description), indexes.values(), access, listener)
