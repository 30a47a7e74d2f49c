"""An index that 2.0.0 wrote, which every later version must open whole. Never regenerate `format-2/`."""

import json
import shutil
from pathlib import Path

import pytest

from tests.fake_embedder import FakeEmbedder
from tests.index.test_format_1 import paid_for
from tests.repository import Repo

FIXTURE = Path(__file__).with_name("format-2")


@pytest.fixture
def released(repo):
    shutil.copytree(FIXTURE, repo.root, dirs_exist_ok=True)
    repo.commit()
    return repo


def test_it_opens_whole(released):
    read = [json.loads(line) for line in released.run("export").stdout.split("\n")[:-1]]
    assert read == [
        record | {"built": False, "withheld": 0, "gap": None, "cut": None} for record in Repo(FIXTURE).records("index")
    ]
    assert "pots.md" in released.run("search", "clay").stdout


def test_none_of_its_enrichment_is_paid_for_again(released, model):
    report = released.report(*model.flags)
    assert (model.requests, report["pending"], report["reused"]) == ([], 0, 3)
    assert {record["format"] for record in released.records("index")} == {3}
    assert paid_for(released.records("index")) == paid_for(Repo(FIXTURE).records("index"))


def test_a_store_that_holds_it_embeds_nothing_again(released, tmp_path):
    pytest.importorskip("qdrant_client")
    with FakeEmbedder() as embedder:
        sync = ("sync", f"qdrant:{tmp_path / 'store'}", "--namespace", "a", "--embedding-base-url", embedder.url)
        released.run(*sync)
        released.run()
        shutil.rmtree(released.root / ".git/mdkc")
        assert "0 rows written, 3 updated, 0 deleted, 0 unchanged; 0 texts embedded" in released.run(*sync).stdout
