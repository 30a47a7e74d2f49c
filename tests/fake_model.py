"""An OpenAI-compatible chat server on loopback, which counts requests and misbehaves on demand."""

import hashlib
import json
import re
import threading
import time
from http.server import BaseHTTPRequestHandler

from tests.loopback import LoopbackServer


def completion(content, finish_reason="stop", prompt_tokens=100, **message):
    choice = {
        "index": 0,
        "finish_reason": finish_reason,
        "message": {"role": "assistant", "content": content, **message},
    }
    usage = {"prompt_tokens": prompt_tokens, "completion_tokens": len(content or "") // 4}
    return 200, {"id": "1", "object": "chat.completion", "model": "fake", "choices": [choice], "usage": usage}


def error(status, message, code=None, **headers):
    return status, {"error": {"message": message, "type": code, "code": code}}, headers


def prompt_of(request):
    return "\n".join(message["content"] for message in request["messages"])


def fields_for(request):
    """A reply of a real one's size that depends on the passage alone."""
    tag = hashlib.sha256(request["messages"][-1]["content"].rpartition("<passage")[2].encode()).hexdigest()[:8]
    return {
        "title": f"Title {tag} of a passage",
        "summary": f"Summary {tag} by {request['model']}: it says what is particular to this passage, in about as many "
        "words as a real model would use for that.",
        "keywords": [f"word{tag}", "tray", "wind", "stem", "turn"],
        "entities": [{"name": "Garden", "type": "CONCEPT"}],
        "questions": [f"What is {tag}?", "How are trays turned?"],
        "need": int(tag, 16) % 10,
        "key": f"the subtopic {tag}",
        "related_keys": [],
    }


class FakeModel(LoopbackServer):
    """Set `respond` to a function of the request. It returns (status, body[, headers]), or None for a good reply."""

    daemon_threads = True
    request_queue_size = 128

    def __init__(self, latency=0.0):
        super().__init__(_Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.flags = ("--model", "fake", "--base-url", self.url)
        self.latency = latency
        self.respond = lambda request: None
        self.requests, self.headers = [], []
        self.running = self.most_at_once = 0
        self.turn = threading.Lock()

    def handle_error(self, request, client_address):
        pass  # clients hang up in the tests of time limits and kills

    def take(self):
        """The requests since the last call."""
        requests, self.requests = self.requests, []
        return requests

    def quote(self):
        """From now on every reply repeats the words of its prompt, those about other chunks too."""

        def respond(request):
            words = re.findall(r"\w+", request["messages"][-1]["content"])
            distinct = " ".join(dict.fromkeys(sorted(words, key=len, reverse=True)))
            if '"context"' in request["messages"][0]["content"]:
                return completion(json.dumps({"context": distinct}))
            return completion(json.dumps(fields_for(request) | {"summary": distinct, "key": " ".join(words[-9:-1])}))

        self.respond = respond

    def good_reply(self, request):
        task = request["messages"][0]["content"]
        if '"groups"' in task:
            keys = json.loads(request["messages"][-1]["content"])
            fields = {"groups": [keys[:2]]}
        else:
            fields = {"context": "It stands in the garden guide."} if '"context"' in task else fields_for(request)
        return completion(json.dumps(fields), prompt_tokens=len(prompt_of(request)) // 4)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        server = self.server
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        with server.turn:
            server.requests.append(request)
            server.headers.append({name.lower(): value for name, value in self.headers.items()})
            server.running += 1
            server.most_at_once = max(server.most_at_once, server.running)
        time.sleep(server.latency)
        status, body, *headers = server.respond(request) or server.good_reply(request)
        with server.turn:
            server.running -= 1
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in {"content_type": "application/json", "content_length": len(data), **dict(*headers)}.items():
            self.send_header(name.replace("_", "-"), str(value))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass
