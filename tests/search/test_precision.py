"""Names, symbols, slips, what a page says of itself, and what a search says of its results."""

import json
import random
import string

import pytest

from mdkc_action import api
from tests.fake_model import FakeModel, error
from tests.repository import FILLER, page

REFERENCE = {
    "`jest.fn(implementation?)`": ["jest.fn", "jest.fn()", "jest.fn(() => 1)", "`jest.fn`", "fn"],
    "`test(name, fn)`": ["test"],
    "`test.only(name, fn)`": ["test.only"],
    "`.toBe(value)`": [".toBe", "toBe", "tobe"],
    "`bail` \\[number]": ["bail"],
    "`-u`, `--update`": ["--update", "-u"],
    "`--shard=<n>`": ["--shard", "--shard=2"],
    "`Str::after()`": ["Str::after", "after"],
    "`$ref`": ["$ref"],
    "C++": ["C++", "c++"],
    "C#": ["C#"],
    "C": ["C"],
    "What is it for?": ["what is it for"],
}


@pytest.mark.parametrize("method", [{}, {"mode": "hybrid"}, {"mode": "hybrid", "model": "fake"}], ids=str)
def test_a_name_finds_its_own_section_before_any_that_use_it(docs, embedder, model, method):
    names = " ".join(name for names in REFERENCE.values() for name in names)
    docs.add(usage=f"{names} {names} {names}")
    sections = (f"## {heading}\n\nSection{number} says. {FILLER}\n\n" for number, heading in enumerate(REFERENCE))
    docs.write("api.md", "# API\n\n" + "".join(sections), model=method.get("model"), base_url=model.url)
    with api.open_searcher(docs.root, **method, **embedder.settings) as searcher:
        for number, queries in enumerate(REFERENCE.values()):
            for query in queries:
                assert f"Section{number} " in searcher.search(query)[0].record["text"], query


def test_a_short_section_is_found_in_the_chunk_that_it_joined(docs):
    docs.add(usage="Use dryRun, dryRun and dryRun.")
    docs.write("api.md", f"# API\n\n## `first`\n\n{FILLER}\n\n## `dryRun`\n\nA flag.\n")
    assert docs.paths("dryRun")[0] == "api"


@pytest.mark.parametrize(
    ("name", "rival"), [("--frozen", "frozen"), ("C++", "C#"), ("C#", "C++"), ("$ref", "ref"), (".env", "env")]
)
def test_symbols_count(docs, name, rival):
    docs.add(own=f"Pass `{name}` there. {FILLER}", rival=f"So {rival} is {rival}, and {rival} again.")
    assert docs.paths(name)[0] == docs.paths(f"why pass {name}")[0] == "own"


def test_a_query_may_start_with_a_dash(repo):
    repo.write("a.md", page("Flags", "`--frozen`", "`-watch`", "`--json`"))
    repo.run()
    for query in (["--frozen"], ["-watch"], ["--", "--json"], ["use", "--frozen"]):
        [hit] = json.loads(repo.run("search", "--json", "-k1", *query).stdout)
        assert hit["section_path"][-1] == query[-1]
    assert "Did you mean --json?" in repo.run("search", "flags", "--jsn").stderr


@pytest.mark.parametrize("typed", ["fuchsua", "fuchia", "fcuhsia", "ffuchsia", "Fuchisa", "winter fuchsai"])
def test_a_word_that_matches_nothing_is_mended_and_said(docs, typed):
    results = docs.add(fuchsia="Bring a fuchsia in for the winter.").search(typed)
    word = typed.split()[-1]
    assert (results[0].record["path"], results[0].corrections) == ("fuchsia.md", {word: "fuchsia"})
    assert results.notes == [f'No page has "{word}", so the search was for "fuchsia".']
    assert "fuchsia" in [results[0].snippet[start:end] for start, end in results[0].highlights]


def test_any_one_slip_in_a_long_word_is_mended(docs):
    rng, word = random.Random(0), "pelargonium"
    docs.add(found=f"Pot a {word}.")
    for _ in range(40):
        at, letter = rng.randrange(len(word)), rng.choice(string.ascii_lowercase)
        typed = word[:at] + rng.choice(["", letter, letter + word[at]]) + word[at + 1 :]
        assert docs.paths(f"pot {typed}")[0] == "found"
        assert docs.paths(typed) == ["found"]


def test_a_word_that_is_merely_absent_or_withdrawn_is_not_guessed(docs):
    docs.add(a="We serve a secretword daily.")
    assert not docs.search("daily nerve")[0].corrections
    assert docs.paths("secretwor") == ["a"]
    docs.add(a="We serve it daily.")
    assert docs.search("secretwor") == []


@pytest.mark.parametrize(
    ("text", "query"),
    [
        ("כָּתַב", "כתב"),
        ("كتب", "كَتَبَ"),
        ("A caf&eacute; &amp; more", "café"),
        ("Regen\xadwas\xadser\xadton\xadne", "Tonne"),
        ("Regen&shy;wasser&shy;tonne", "Regenwassertonne"),
    ],
)
def test_what_a_reader_does_not_type_is_ignored(docs, text, query):
    [hit] = docs.add(a=text).search(query)
    assert not hit.corrections


@pytest.mark.parametrize("query", ["chlorosis", "magnesium", "diagnosis", "ailments", "yellowing"])
def test_a_page_is_found_by_what_its_author_says_of_it(docs, query):
    front = "---\ndescription: On chlorosis\nkeywords: magnesium, salts\ntags: [diagnosis, {a: 1}]\n---\n"
    docs.write("ailments/yellowing.md", front + page("Leaves", "Spraying", "Feeding"))
    assert docs.paths(query) == ["ailments/yellowing"]


@pytest.mark.parametrize(
    ("path", "heading", "mode"),
    [
        ("CHANGELOG.md", "Week {}", "lexical"),
        ("CHANGELOG.md", "Week {}", "hybrid"),
        ("release-notes/kiln.md", "Week {}", "lexical"),
        ("news.md", "1.{}.0", "lexical"),
    ],
)
def test_a_changelog_ranks_below_a_guide_unless_changes_are_asked_for(docs, embedder, path, heading, mode):
    def first(query):
        return docs.search(query, mode=mode, **embedder.settings)[0].record["path"]

    def entries(heading, mentions):
        text = "Glaze timer. " * mentions + FILLER
        return "# Kiln\n\n" + "".join(f"## {heading.format(number)}\n\n{text}\n\n" for number in range(3))

    docs.write("guide.md", entries("Week {}", 2))
    docs.write("diary.md", entries("Week {}", 3))
    assert first("glaze timer") == "diary.md"
    (docs.root / "diary.md").unlink()
    docs.write(path, entries(heading, 3))
    assert first("glaze timer") == "guide.md"
    assert first("glaze timer in 1.2") == first("what changed in the glaze timer") == path


@pytest.mark.parametrize("dot", [".", ""])
def test_a_page_with_numbered_sections_is_no_changelog(docs, dot):
    docs.add(guide="Set the glaze timer like this.")
    sections = (f"## 2.4.{number}{dot} Dials\n\nGlaze timer: the glaze timer. {FILLER}\n\n" for number in range(3))
    docs.write("dials.md", f"# 2.4{dot} Kiln\n\n" + "".join(sections))
    assert docs.paths("glaze timer")[0] == "dials"


@pytest.mark.parametrize(
    ("name", "word"),
    [
        ("deno", "demo"),
        ("redis", "redistribute"),
        ("preact", "react"),
        ("Netlify", "netlike"),
        ("SaaS", "sass"),
        ("Fastify", "fastly"),
        ("Scrapy", "scrappy"),
        ("Postman", "postmen"),
    ],
)
def test_a_products_name_is_not_mended_into_another_word(docs, name, word):
    docs.add(a=f"Deploy the {word}.")
    assert docs.search(name) == []
    [hit] = docs.search(f"deploy to {name}")
    assert (hit.corrections, hit.absent) == ({}, (name,))


def test_a_guess_that_is_in_doubt_is_only_offered(docs):
    notes = docs.add(a="Bring a fuchsia in.").search("fuch").notes
    assert notes == ['No page has "fuch" (the nearest word is "fuchsia").', "Nothing was found."]


@pytest.mark.parametrize(
    ("query", "absent", "relevant"),
    [
        ("when to prune my roses", (), True),
        ("when to prune my climbing roses", ("climbing",), True),
        ("Climbing roses: when to prune", ("Climbing",), True),
        ("Prune Climbing Roses", ("Climbing",), True),
        ("when to prune roses with Felco", ("Felco",), False),
        ("sourdough starter for dry flour", ("sourdough", "starter", "flour"), False),
    ],
)
def test_words_on_no_page_are_named_and_only_they_make_results_doubtful(docs, query, absent, relevant):
    results = docs.add(a="Prune the roses in a dry spell.").search(query)
    assert [(hit.absent, hit.relevant) for hit in results] == [(absent, relevant)]
    assert all(f'"{word}"' in results.notes[0] for word in absent)
    assert len(results.notes) == bool(absent) + (not relevant)


def test_a_search_says_when_the_index_is_behind(repo):
    def behind():
        return repo.run("search", "soil").stderr

    repo.write("a.md", page("Garden", "Soil"))
    repo.write("draft.md", "---\ndraft: true\n---\n" + page("Draft", "Soil"))
    repo.run()
    assert behind() == ""
    for change in (
        lambda: repo.edit("a.md", "wind", "rain", add=False),
        lambda: repo.write("b.md", page("Shed", "Soil")),
        lambda: (repo.root / "b.md").unlink(),
    ):
        change()
        assert behind() == behind() == "The index is behind the documents: 1 page changed. Run mdkc-index.\n"
        repo.run()
        assert behind() == ""
    repo.commit()
    assert repo.clone(repo.root.parent / "clone").run("search", "soil").stderr == ""


def test_a_plain_folder_can_be_behind_too(docs):
    assert docs.add(a="Roses.").search("roses").notes == []
    (docs.root / "a.md").write_text(page("Tulips", "Bulbs"))
    assert "behind" in docs.search("roses").notes[0]


@pytest.fixture
def reranker(docs):
    """It prefers texts about pruning, and lists the best first."""

    def respond(request):
        scores = [{"index": n, "relevance_score": "prune" in text} for n, text in enumerate(request["documents"])]
        return 200, {"results": sorted(scores, key=lambda score: -score["relevance_score"])}

    docs.add(a="Roses, roses and roses.", b="You prune roses.", c="Roses and roses.")
    with FakeModel() as server:
        server.respond = respond
        yield server


def test_reranking_at_an_endpoint(docs, reranker, monkeypatch):
    monkeypatch.setenv("MDKC_API_KEY", "our-own-key")
    assert docs.paths("roses")[0] == "a"
    assert docs.paths("roses", rerank=True, rerank_base_url=reranker.url, rerank_model="big")[0] == "b"
    assert (reranker.requests[0]["model"], reranker.requests[0]["query"]) == ("big", "roses")
    assert reranker.headers[0]["authorization"] == "Bearer our-own-key"


def test_teis_reranker_works(docs, reranker):
    def respond(request):
        if "texts" not in request:
            return 422, b"Failed to deserialize the JSON body into the target type: missing field `texts` at line 1"
        scores = [{"index": n, "score": float("prune" in text)} for n, text in enumerate(request["texts"])]
        return 200, sorted(scores, key=lambda score: -score["score"])

    reranker.respond = respond
    with api.open_searcher(docs.root, rerank=True, rerank_base_url=reranker.url) as searcher:
        assert [searcher.search("roses")[0].record["path"] for _ in range(2)] == ["b.md"] * 2
    assert len(reranker.requests) == 3


def test_a_reranker_that_only_the_settings_file_names_gets_no_key(docs, reranker, monkeypatch):
    for name in ("MDKC_API_KEY", "OPENAI_API_KEY"):
        monkeypatch.setenv(name, "our-own-key")
    (docs.root / "mdkc.toml").write_text(f'rerank_base_url = "{reranker.url}"\n')
    assert docs.paths("roses", rerank=True)[0] == "b"
    assert "our-own-key" not in str(reranker.headers)


@pytest.mark.parametrize(
    ("response", "message"),
    [((200, {"results": []}), "did not score each text"), ((200, b"<html>"), "did not"), (error(401, "No"), "key")],
)
def test_a_reranker_that_fails_is_a_clear_error(docs, reranker, response, message):
    reranker.respond = lambda request: response
    with pytest.raises(api.MdkcError, match=f"Reranking failed: .*{message}"):
        docs.search("roses", rerank=True, rerank_base_url=reranker.url)
