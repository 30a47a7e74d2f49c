"""The server over the SDK's streamable HTTP."""

import os
import socket
from collections.abc import Collection

import uvicorn
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.routing import Route
from starlette.types import ASGIApp

from mdkc_action.errors import MdkcError
from mdkc_action.mcp_server.access import Access
from mdkc_action.mcp_server.connections import TimedConnection
from mdkc_action.mcp_server.guard import MAX_REQUEST_BYTES, Guard, security_settings
from mdkc_action.mcp_server.server import DocsServer
from mdkc_action.mcp_server.watched import WatchedIndex

_SHUTDOWN_SECONDS = 10


def bind(access: Access) -> socket.socket:
    """Take the port before the indexes are read, so that a busy one is known at once. Nothing is accepted yet."""
    # asyncio turns off the delay of small packets only for a socket that names its protocol.
    family = socket.AF_INET6 if access.host.startswith("[") else socket.AF_INET
    listener = socket.socket(family, socket.SOCK_STREAM, socket.IPPROTO_TCP)
    if os.name == "posix":
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    try:
        listener.bind((access.host.strip("[]"), access.port))
    except OSError as error:
        listener.close()
        raise MdkcError(f"--http: cannot listen at {access.host}:{access.port} ({error.strerror}).") from None
    return listener


def serve(server: DocsServer, indexes: Collection[WatchedIndex], access: Access, listener: socket.socket) -> None:
    config = uvicorn.Config(
        _make_app(server, indexes, access),
        http=TimedConnection,
        ws="none",
        log_config=None,
        log_level="error",  # its warnings are about what clients send
        access_log=False,
        server_header=False,
        timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
    )
    uvicorn.Server(config).run([listener])


def _make_app(server: DocsServer, indexes: Collection[WatchedIndex], access: Access) -> ASGIApp:
    async def health(request: Request) -> JSONResponse:
        return JSONResponse({"status": "stale" if any(index.problem for index in indexes) else "ok"})

    # With no sessions, a restart loses nothing, and any one of several servers can answer a request.
    app = server.streamable_http_app(
        json_response=True,
        stateless_http=True,
        max_request_body_size=MAX_REQUEST_BYTES,
        transport_security=security_settings(access),
        custom_starlette_routes=[Route("/health", health)],
    )
    guarded = Guard(app, access)
    if not access.origins:
        return guarded
    return CORSMiddleware(guarded, access.origins, ["POST"], ["*"], expose_headers=["Retry-After"])
