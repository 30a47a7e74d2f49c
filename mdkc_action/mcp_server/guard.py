"""The checks that a request passes before the SDK sees it. Each refusal says its cause and its fix."""

import hmac
import ipaddress
import math
import time
from collections import OrderedDict

from mcp import types
from mcp.server.transport_security import TransportSecurityMiddleware, TransportSecuritySettings
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from mdkc_action.mcp_server.access import Access

MAX_REQUEST_BYTES = 100_000

_WRONG_HOST = 421
_MOST_CLIENTS = 50_000  # past this, the one that was seen longest ago is forgotten


def security_settings(access: Access) -> TransportSecuritySettings:
    hosts = [name for host in access.hosts for name in (host, f"{host}:*")]
    return TransportSecuritySettings(allowed_hosts=hosts, allowed_origins=access.origins)


class Guard:
    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app, self._access = app, access
        self._headers = TransportSecurityMiddleware(security_settings(access))
        self._rate = RateLimit(access.requests_per_minute)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        # A probe of health has no token, and often names the machine by an address that nobody could list beforehand.
        is_checked = scope["type"] == "http" and scope["path"] != "/health"
        refusal = await self._refusal(Request(scope)) if is_checked else None
        await (refusal or self._app)(scope, receive, send)

    async def _refusal(self, request: Request) -> Response | None:
        if refused := await self._headers.validate_request(request):
            header = "host" if refused.status_code == _WRONG_HOST else "origin"
            return _refuse(refused.status_code, f"This {header} is not allowed. The server needs --allow-{header}.")
        if wait := math.ceil(self._rate.wait(request.client.host if request.client else "", time.monotonic())):
            limit = f"The limit is {self._access.requests_per_minute:,} requests a minute"
            return _refuse(429, f"{limit}. Try again in {wait} s.", {"Retry-After": str(wait)})
        if not self._has_token(request):
            message = "Send the server's token in the header Authorization: Bearer TOKEN."
            return _refuse(401, message, {"WWW-Authenticate": "Bearer"})
        if request.scope["path"] != "/mcp":
            return _refuse(404, "The server is at /mcp.")
        if request.method != "POST":
            return _refuse(405, "This is an MCP server, which takes only POST requests.", {"Allow": "POST"})
        length = request.headers.get("content-length", "")
        if length.isdecimal() and int(length) > MAX_REQUEST_BYTES:
            return _refuse(413, f"The request is over the limit of {MAX_REQUEST_BYTES:,} bytes. Shorten it.")
        return None

    def _has_token(self, request: Request) -> bool:
        if self._access.token is None:
            return True
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        return scheme.lower() == "bearer" and hmac.compare_digest(token.strip().encode(), self._access.token.encode())


def _refuse(status: int, message: str, headers: dict[str, str] | None = None) -> Response:
    """A client passes on the message of a JSON-RPC error, where it would hide any other body."""
    error = {"code": types.INVALID_REQUEST, "message": message}
    return JSONResponse({"jsonrpc": "2.0", "id": None, "error": error}, status, headers)


class RateLimit:
    """A client may spend a minute's requests at once, and earns them back evenly."""

    def __init__(self, per_minute: int) -> None:
        self._per_minute = per_minute
        self._clients: OrderedDict[str, tuple[float, float]] = OrderedDict()
        """The requests that each has left, and when that was."""

    def wait(self, address: str, now: float) -> float:
        """Count a request and give 0, or give the seconds until the client may make one."""
        client = _client(address)
        left, then = self._clients.pop(client, (self._per_minute, now))
        left = min(left + (now - then) * self._per_minute / 60, self._per_minute)
        self._clients[client] = (left - 1 if left >= 1 else left, now)
        if len(self._clients) > _MOST_CLIENTS:
            self._clients.popitem(last=False)
        return max(1 - left, 0) * 60 / self._per_minute


def _client(address: str) -> str:
    """One machine commonly has a whole /64 of IPv6 addresses."""
    try:
        parsed = ipaddress.IPv6Address(address)
    except ValueError:
        return address[:64]
    return str(parsed.ipv4_mapped) if parsed.ipv4_mapped else parsed.packed[:8].hex()
