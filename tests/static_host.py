"""A web server on loopback for a folder, as a site's host would serve it."""

import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer


class StaticHost(ThreadingHTTPServer):
    """Put a status and headers in `answers`, by path, to give those in place of a file."""

    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), partial(_Handler, directory=folder))
        folder.mkdir(exist_ok=True)
        self.folder, self.url = folder, f"http://127.0.0.1:{self.server_port}/"
        self.answers, self.asked = {}, []

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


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
