"""Holding vectors in memory changes no ranking."""

import random
import shutil

import pytest

from mdkc_action import api
from mdkc_action.search.method import Method
from mdkc_action.search.searcher import Searcher
from mdkc_action.workspace import open_workspace
from tests.fake_embedder import FakeEmbedder

pytest.importorskip("numpy", reason="needs the semantic extra")

WORDS = [f"{colour}{plant}" for colour in ("red", "blue", "wild") for plant in ("rose", "mint", "fern", "sage")]


@pytest.mark.parametrize("fusion", ["scores", "ranks"])
def test_held_vectors_give_the_same_results_as_read_ones(repo, fusion):
    chance = random.Random(fusion)
    texts = [" ".join(chance.choices(WORDS, k=25)) for _ in range(150)]  # few, so that many chunks tie

    def write(number):
        sections = [f"## {chance.choice(WORDS[:2])}\n\n{chance.choice(texts)}" for _ in range(30)]
        repo.write(f"part-{number % 3}/{number}.md", "\n\n".join(["# Plants", *sections]))

    for number in range(24):
        write(number)
    api.update(repo.root)
    with FakeEmbedder() as embedder:
        workspace, method = open_workspace(repo.root, embedder.settings), Method("hybrid", fusion)
        with Searcher(workspace, method) as reading, Searcher(workspace, method, holds_vectors=True) as holding:
            for turn, paths in enumerate([["part-2/"], [], ["part-0/3.md"], ["part-1/"]] * 3):
                if turn in (4, 8):
                    write(turn)
                    api.update(repo.root)
                if turn == 6:  # the same index, in a new catalog whose rows are numbered in another order
                    shutil.rmtree(repo.root / ".git/mdkc")
                query = " ".join(chance.choices([*WORDS, "automobile"], k=chance.randint(1, 4)))
                found = holding.search(query, 60, paths)
                assert len(found) >= 30
                assert found == reading.search(query, 60, paths)
