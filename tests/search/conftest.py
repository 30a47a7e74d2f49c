import pytest

from mdkc_action import api
from tests.fake_embedder import FakeEmbedder
from tests.repository import FILLER


class Docs:
    """A plain folder of documents, indexed after every change."""

    def __init__(self, root):
        self.root = root

    def add(self, **texts):
        for name, text in texts.items():
            self.write(f"{name}.md", f"# Guide\n\n{text}\n\n{FILLER}\n")
        return self

    def write(self, path, text, **settings):
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        (self.root / path).write_bytes(text.encode())
        api.update(self.root, **settings)

    def search(self, query, **options):
        return api.search(query, self.root, **options)

    def paths(self, query, **options):
        return [hit.record["path"].removesuffix(".md") for hit in self.search(query, **options)]


@pytest.fixture
def docs(tmp_path):
    """With enough other pages that a word found in two or three is still rare."""
    (root := tmp_path / "docs").mkdir()
    for number in range(8):
        (root / f"other{number}.md").write_text(f"# Guide\n\nNumber{number}. {FILLER}\n")
    api.update(root)
    return Docs(root)


@pytest.fixture
def embedder():
    pytest.importorskip("numpy", reason="needs the semantic extra")
    with FakeEmbedder() as server:
        yield server
