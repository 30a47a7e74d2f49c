"""A web server on loopback for a folder, as a site's host would serve it."""

from functools import partial
from http.server import SimpleHTTPRequestHandler

from tests.loopback import LoopbackServer


class StaticHost(LoopbackServer):
    """Put a status and headers in `answers`, by path, to give those in place of a file."""

    def __init__(self, folder):
        super().__init__(partial(_Handler, directory=folder))
        folder.mkdir(exist_ok=True)
        self.folder, self.url = folder, f"http://127.0.0.1:{self.server_port}/"
        self.answers, self.asked = {}, []


class _Handler(SimpleHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        if self.path not in self.server.answers:
            return super().do_GET()
        status, headers = self.server.answers[self.path]
        self.send_response(status)
        for name, value in (headers | {"Content-Length": "0"}).items():
            self.send_header(name, value)
        self.end_headers()

    def log_message(self, *_):
        pass
