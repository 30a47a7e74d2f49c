"""An OpenAI-compatible embeddings server on loopback. Its vectors count words, and it knows a few synonyms."""

import re
import zlib

from tests.fake_model import FakeModel

SYNONYMS = {"automobile": "car", "physician": "doctor"}


def vector_of(text, size=128):
    vector = [0.01] + [0.0] * (size - 1)
    for word in re.findall(r"\w+", text.lower()):
        vector[zlib.crc32(SYNONYMS.get(word, word).encode()) % size] += 1
    return vector


class FakeEmbedder(FakeModel):
    size = 128

    def __init__(self):
        super().__init__()
        self.flags = ("--embedding-model", "fake", "--embedding-base-url", self.url)
        self.settings = {"embedding_model": "fake", "embedding_base_url": self.url}

    def texts(self):
        """What was embedded since the last call."""
        return [text for request in self.take() for text in request["input"]]

    def good_reply(self, request):
        data = [{"index": n, "embedding": vector_of(text, self.size)} for n, text in enumerate(request["input"])]
        return 200, {"object": "list", "model": request["model"], "data": data[::-1]}  # the order is not promised
