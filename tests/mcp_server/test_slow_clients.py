"""Clients that stall, on a server that the test has started itself."""

import socket
import sys
import time
from contextlib import ExitStack, suppress
from urllib.parse import urlsplit

import pytest

pytest.importorskip("mcp", reason="needs the mcp extra")

from tests.mcp_server.serving import HttpServer, results, wait_for

POST = b"POST /mcp HTTP/1.1\r\nHost: localhost\r\nAccept: application/json\r\nContent-Type: application/json\r\n"
HEALTH = b"GET /health HTTP/1.1\r\nHost: localhost\r\n\r\n"


def command(seconds, setup=""):
    """The real command, with another time for clients."""
    script = f"""
import mdkc_action.cli, mdkc_action.mcp_server.connections
mdkc_action.mcp_server.connections.CLIENT_SECONDS = {seconds}
{setup}
mdkc_action.cli.main()
"""
    return [sys.executable, "-I", "-c", script]


def connect(server, start):
    client = socket.create_connection(("127.0.0.1", urlsplit(server.url).port), timeout=30)
    client.sendall(start)
    return client


def is_dropped(client, more=b""):
    """Sends `more`, and reads whatever has come."""
    client.setblocking(False)
    try:
        client.send(more)
        return not client.recv(1 << 16)
    except BlockingIOError:
        return False
    except ConnectionError:
        return True


def after_start(server):
    return server.log().partition("/mcp\n")[2]


def test_clients_that_stall_are_dropped_quietly_and_a_slow_answer_still_arrives(garden):
    slow_search = """
import time
from mdkc_action.mcp_server.watched import WatchedIndex
search = WatchedIndex.search
WatchedIndex.search = lambda *arguments: time.sleep(2.5) or search(*arguments)
"""
    with HttpServer(garden.root, command=command(1, slow_search)) as server, ExitStack() as stack:
        stalls = [
            (b"", b""),
            (POST + b"Slow: ", b"a"),
            (POST + b"Content-Length: 90000\r\n\r\n", b" "),
            (POST + b"Transfer-Encoding: chunked\r\n\r\n", b"1\r\n \r\n"),
            (b"POST /refused HTTP/1.1\r\nHost: localhost\r\nContent-Length: 90000\r\n\r\n", b" "),
            (HEALTH + POST + b"Slow: ", b"a"),
            (b"no request at all\r\n\r\n", b""),
            (HEALTH.replace(b"Host", b"Connection: upgrade\r\nUpgrade: websocket\r\nHost"), b""),
        ]
        clients = [(stack.enter_context(connect(server, start)), more) for start, more in stalls]
        wait_for(lambda: all([is_dropped(*client) for client in clients]), 30)  # noqa: C419
        assert results(server.ask("search", query="pruning"))
        assert after_start(server) == ""


def test_a_connection_that_keeps_asking_is_kept(garden):
    with HttpServer(garden.root, command=command(1)) as server, connect(server, b"") as client:
        for _ in range(8):
            client.sendall(HEALTH)
            answer = b""
            while not answer.endswith(b"}"):
                answer += (piece := client.recv(1000))
                assert piece
            time.sleep(0.2)


def test_a_client_that_never_reads_its_answers_is_dropped(garden):
    long_id = b"1" * 50_000  # each answer repeats it, so the socket's buffers are soon full
    body = b'{"jsonrpc": "2.0", "id": "%s", "method": "ping"}' % long_id
    request = POST + b"Content-Length: %d\r\n\r\n" % len(body) + body
    with HttpServer(garden.root, "--rate-limit", 10**6, command=command(1)) as server, connect(server, b"") as client:
        with pytest.raises(ConnectionError):
            while True:
                client.sendall(request)
        assert after_start(server) == ""


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no limit on open files to lower")
def test_more_stalled_clients_than_the_server_has_files_keep_nobody_out(garden):
    few_files = "import resource; resource.setrlimit(resource.RLIMIT_NOFILE, (128, 128))"
    with HttpServer(garden.root, command=command(600, few_files)) as server, ExitStack() as stack:
        for _ in range(200):
            with suppress(ConnectionError):
                stack.enter_context(connect(server, POST))
        assert results(server.ask("search", query="pruning"))
        assert len(after_start(server).splitlines()) <= 1
