import random
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from mdkc_action import api
from mdkc_action.search import catalog
from mdkc_action.workspace import open_workspace
from tests.repository import page

WORDS = ["Roses", "Tulips", "Soil", "Water", "getPaths", "环境变量", "Tools"]


def store_files(docs):
    return list(open_workspace(docs.root).state_dir.glob("search-*.sqlite"))


@pytest.mark.parametrize("index", [".mdkc/chunks", "index.jsonl"])
def test_after_any_changes_results_equal_those_of_a_new_store(docs, index):
    chance = random.Random(7)
    query = " ".join(WORDS)
    for _ in range(25):
        file = docs.root / f"{chance.choice('abcde')}.md"
        if file.exists() and chance.random() < 0.4:
            file.rename(docs.root / f"{chance.choice('abcde')}.{chance.choice(['md', 'txt'])}")
        else:
            file.write_bytes(page("Garden", *chance.sample(WORDS, chance.randint(1, 4))).encode())
        api.update(docs.root, index=index)
        followed = docs.search(query, k=50, index=index)
    for file in store_files(docs):
        file.unlink()
    assert followed
    assert docs.search(query, k=50, index=index) == followed


@pytest.mark.parametrize("index", [".mdkc/chunks", "index.jsonl"])
def test_only_changed_documents_are_read_again(docs, monkeypatch, index):
    api.update(docs.root, index=index)
    docs.search("trays", index=index)
    read, real = [], catalog.read_document
    monkeypatch.setattr(catalog, "read_document", lambda store, path: read.append(path) or real(store, path))
    docs.search("trays", index=index)
    assert read == []
    docs.write("other2.md", page("Roses", "Pruning"), index=index)
    assert docs.paths("roses", index=index) == ["other2"]
    assert docs.paths("number2", index=index) == []
    assert read == ["other2.md"]


@pytest.mark.parametrize("damage", [lambda data: b"junk" * 500, lambda data: data[: len(data) // 2]])
def test_a_damaged_store_is_made_again(docs, damage):
    before = docs.search("number3")
    [file] = store_files(docs)
    file.write_bytes(damage(file.read_bytes()))
    assert docs.search("number3") == before != []


def test_an_upgrade_leaves_no_old_store_behind(docs, monkeypatch):
    docs.search("trays")
    [old] = store_files(docs)
    monkeypatch.setattr(catalog, "__version__", "99.0")
    assert docs.paths("number3") == ["other3"]
    [new] = store_files(docs)
    assert new != old


def test_an_open_searcher_outlives_its_store_being_deleted(docs):
    with api.open_searcher(docs.root) as searcher:
        searcher.search("trays")
        shutil.rmtree(open_workspace(docs.root).state_dir)
        docs.add(roses="Prune roses.")
        assert [hit.record["path"] for hit in searcher.search("roses")] == ["roses.md"]


def test_a_damaged_index_is_refused_until_it_is_repaired(docs):
    docs.search("trays")
    file = docs.root / ".mdkc/chunks/other3.md.jsonl"
    file.write_bytes(file.read_bytes()[:100])
    with pytest.raises(api.MdkcError, match=r"other3\.md\.jsonl: is truncated"):
        docs.search("number3")
    api.update(docs.root)
    assert docs.paths("number3") == ["other3"]


def test_first_searches_at_once_agree(docs):
    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(docs.paths, ["number3"] * 6)) == [["other3"]] * 6
