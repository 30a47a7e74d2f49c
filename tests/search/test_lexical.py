import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from mdkc_action import api
from mdkc_action.search.lexical import WEIGHTS
from mdkc_action.search.matching import Matcher
from mdkc_action.search.scope import Filters, choose_scope
from mdkc_action.search.snippet import snippet
from mdkc_action.search.words import parse_query
from tests.fake_model import completion, fields_for
from tests.repository import FILLER, page


def marked(hit):
    return [hit.snippet[start:end] for start, end in hit.highlights]


@pytest.mark.parametrize(
    ("text", "query", "highlighted"),
    [
        ("She was watering the roses.", "waters", ["watering"]),
        ("Meet at the Café.", "cafe", ["Café"]),
        ("Meet at the Cafe\u0301.", "CAFÉ", ["Café"]),
        ("Call `getStaticPaths` first.", "static paths", ["StaticPaths"]),
        ("Call `getStaticPaths` first.", "getstaticpaths", ["getStaticPaths"]),
        ("Call `get_static_paths` first.", "getStaticPaths", ["get_static_paths"]),
        ("Send an `XMLHttpRequest` first.", "http", ["Http"]),
        ("Set `MAX_RETRY_COUNT` first.", "retry", ["RETRY"]),
        ("The APIs are stable.", "api", ["APIs"]),
        ("使用环境变量来配置应用。", "环境变量", ["环境变量"]),
        ("Astroのルーティングについて", "ルーティング", ["ルーティング"]),
        ("Astroのルーティングについて", "astro", ["Astro"]),
        ("환경변수를 설정합니다", "환경변수", ["환경변수"]),
        ("他养了一只猫。", "猫", ["猫"]),
        ("यह किताब अच्छी है", "किताब", ["किताब"]),
        ("⚠️Warning: hot.", "warning", ["Warning"]),
        ("Use a where clause.", "where", ["where"]),
    ],
)
def test_a_word_is_found_in_any_form_and_highlighted(docs, text, query, highlighted):
    [hit] = docs.add(wanted=text).search(query)
    assert hit.record["path"] == "wanted.md"
    assert marked(hit) == highlighted


def test_characters_out_of_order_are_not_a_chinese_word(docs):
    assert docs.add(right="京都很美。", wrong="东京是首都。").paths("京都") == ["right"]


def test_question_words_find_nothing_by_themselves(docs):
    docs.add(chatty="What is it, and how do I do it? Why would they?", roses="Prune roses in March.")
    assert docs.paths("How do I prune the roses?") == ["roses"]


def test_a_stop_word_in_capitals_is_a_word(docs):
    assert docs.add(sql="Add a HAVING line.").paths("what is HAVING for") == ["sql"]


def test_a_heading_counts_for_more_than_a_mention(docs):
    docs.write("a.md", f"# Guide\n\n## Soil\n\nCompost, and more compost. {FILLER}\n")
    docs.write("b.md", f"# Guide\n\n## Compost\n\nSoil, and more soil. {FILLER}\n")
    assert docs.paths("compost") == ["b", "a"]
    assert docs.paths("soil") == ["a", "b"]


def test_words_side_by_side_count_for_more(docs):
    docs.add(apart="Frame the shed when cold.", together="The shed when cold frame.")
    assert docs.paths("cold frame") == ["together", "apart"]


def test_in_a_large_index_common_words_still_count_for_the_chunks_with_rare_ones(docs):
    sections = (
        f"## Part {n}\n\n{'rare ' * (n < 40)}{'usual ' * (n % 3 == 0)}{'x ' * (60 + n)}\n\n" for n in range(200)
    )
    docs.write("a.md", "".join(sections))
    with api.open_searcher(docs.root) as searcher:
        matcher = searcher.read(lambda catalog: Matcher(catalog, choose_scope(catalog, Filters(), "")))
        pruned, full = (matcher.scores(parse_query("usual or rare").terms, depth, WEIGHTS) for depth in (3, 500))
    assert list(pruned.items()) == list(full.items())[:3]


def test_generated_fields_are_searched(docs, model):
    docs.write("a.md", page("Roses", "Pruning"), model="fake", base_url=model.url)
    [record] = [record for record in api.read_index(docs.root) if record["path"] == "a.md"]
    assert record["keywords"][0] not in record["text"]
    assert docs.paths(record["keywords"][0]) == ["a"]


@pytest.mark.parametrize(
    "query", ['"roses', "roses*", "NOT roses", "roses AND", "body:roses", "NEAR(roses", "-roses ^", "roses'; --\0"]
)
def test_query_syntax_is_just_text(docs, query):
    assert docs.add(roses="Prune roses.").paths(query)[0] == "roses"


@settings(max_examples=60, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(noise=st.text(st.characters(), max_size=30))
def test_any_text_is_a_query(docs, noise):
    assert "other3" in docs.paths(f"number3 {noise}")


def test_a_pasted_page_is_a_query(docs):
    assert docs.paths("number3 " + " ".join(f"w{number}" for number in range(20_000))) == ["other3"]


@pytest.mark.parametrize("query", ["", "  ", "?!", "zebra"])
def test_no_match_is_no_result(docs, query):
    assert docs.search(query) == []


def test_paths_narrow_the_search(docs):
    for path in ("guide/a.md", "guide/[slug].md", "guide/s.md", "api/a.md"):
        docs.write(path, f"# Roses\n\n{FILLER}\n")
    assert docs.paths("roses", paths=["api"]) == ["api/a"]
    assert docs.paths("roses", paths="api/") == ["api/a"]
    assert docs.paths("roses", paths=["a.md", "!api/*"]) == ["guide/a"]
    assert docs.paths("roses", paths=["guide/[slug].md"]) == ["guide/[slug]"]
    with pytest.raises(api.MdkcError, match=r"no indexed document matches gide/.*such as api/a\.md"):
        docs.search("roses", paths=["gide/"])


def test_adjacent_chunks_follow_their_result_once(docs):
    docs.write("a.md", page("Garden", "Soil", "Roses", "Tulips", "Water", "Tools"))
    assert len(docs.search("roses")) == 1
    hits = docs.search("roses tulips", expand="adjacent")
    assert [hit.record["section_path"][-1] for hit in hits] == ["Roses", "Soil", "Tulips", "Water"]
    assert [hit.via for hit in hits] == [None, hits[0].record["chunk_id"], None, hits[2].record["chunk_id"]]


def test_related_keys_bring_their_chunks(docs, model):
    def respond(request):
        passage = request["messages"][-1]["content"].rpartition("<passage")[2]
        key = next(word for word in ("Soil", "Tools", "Roses") if f"about {word}" in passage).lower()
        return completion(json.dumps(fields_for(request) | {"key": key, "related_keys": ["soil"] * (key == "roses")}))

    api.update(docs.root, model="fake", base_url=model.url)
    model.respond = respond
    docs.write("a.md", page("Garden", "Soil", "Tools", "Roses"), model="fake", base_url=model.url)
    assert [hit.record["key"] for hit in docs.search("roses", expand="related")] == ["roses", "soil"]


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ('Use [clay `pots`](https://kiln.test/pots/#clay_(fired) "Pots").', "Use clay `pots`."),
        ("![A clay pot](https://kiln.test/clay.png)", "A clay pot"),
        ("Call `clay[0](pots)` now.", "Call `clay[0](pots)` now."),
        ("```js\nclay[0](pots)\n```", "```js clay[0](pots) ```"),
    ],
)
def test_a_snippet_shows_a_link_as_its_label_and_leaves_code_alone(text, shown):
    found = snippet(text, None, parse_query("clay"))
    assert (found.text, [found.text[start:end] for start, end in found.highlights]) == (shown, ["clay"])
