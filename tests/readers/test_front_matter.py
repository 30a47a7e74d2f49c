import random

import orjson
import pytest
import yaml

from mdkc_action.errors import DocumentError
from mdkc_action.markdown.source import normalise
from mdkc_action.readers.front_matter import read_front_matter
from tests.chunking.pages import WATER, page, paths, shown


def with_front(front, **settings):
    return page(f"---\n{front}\n---\n{WATER}", **settings)


def test_the_title_heads_the_path_once():
    assert paths(f"---\ntitle: Garden\n---\n# garden\n{WATER}\n## Pots\n{WATER}") == [("Garden",), ("Garden", "Pots")]
    assert paths(f"---\ntitle: 1.10\n---\n# Notes\n{WATER}") == [("1.10", "Notes")]


def test_chosen_keys_become_metadata():
    found = with_front("owner: me\ntags: [a, 2]\nday: 2024-13-45\nx: !ENV y", metadata_keys=("day", "tags", "absent"))
    assert (found.metadata, found.warnings) == ({"day": "2024-13-45", "tags": ["a", 2]}, [])


@pytest.mark.parametrize("front", ["draft: true", "Draft: 'yes'", "mdkc: false", "published: false"])
def test_drafts_are_skipped(front):
    assert with_front(front).chunks == []
    assert page(f"+++\ndraft = true\n+++\n{WATER}").chunks == []


@pytest.mark.parametrize("front", ["draft: false", "draft:", "mdkc: true", "published: 2024-01-01", "title: A draft"])
def test_other_pages_are_not(front):
    assert with_front(front).chunks[0].text == WATER


def test_broken_front_matter_is_a_warning_and_the_body_is_indexed():
    found = with_front("owner: me\ntitle: a: b")
    assert [chunk.text for chunk in found.chunks] == [WATER]
    assert "not valid YAML" in found.warnings[0] and "line 3" in found.warnings[0]


@pytest.mark.parametrize(
    "text",
    [
        "---\ntitle: a: b\ndraft: true\n---\n",
        "---\ndraft:true\n---\n",
        "---\ndraft: ture\n---\n",
        "---\nmdkc: false\n\n",
        "+++\ndraft = tru\n+++\n",
    ],
)
def test_a_typo_publishes_nothing(text):
    with pytest.raises(DocumentError, match=r"draft|mdkc"):
        page(text + WATER)


@pytest.mark.parametrize(
    "text",
    [
        "---\n\nA first draft of the plan.\n\n---\n\nMore.",
        "--------\n\n--------\n\nMore.",
        "-----\nNote: wear gloves\n\n-----\n\nMore.",
    ],
)
def test_prose_between_thematic_breaks_is_no_front_matter(text):
    assert (shown(text), page(text).warnings) == (text, [])


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40)) + "tags: *a40"
MERGES = "a0: &a0 {x: 1}\n" + "".join(f"a{n + 1}: &a{n + 1} {{<<: [*a{n}, *a{n}]}}\n" for n in range(40)) + "tags: *a40"


@pytest.mark.parametrize(
    "front",
    [
        "tags: [.nan, .inf, 99999999999999999999999, 2024-01-01, !!binary aGk=, !!set {a}, {1: 2}]",
        "tags: " + "9" * 5000,
        "tags: 0x" + "f" * 5000,
        'title: "\\ud800"\nx: ' + "y" * 5000,
        "tags: &a [*a]",
        "tags: !!bool maybe",
        "tags: " + "[" * 1900 + "]" * 1900,
        "tags:\n" + "- " * 50_000,
        BOMB,
        MERGES,
    ],
    ids=range(10),
)
def test_any_value_is_json_or_a_warning(front):
    found = with_front(front)
    assert found.chunks[0].text == WATER
    assert found.warnings or orjson.loads(orjson.dumps(found.metadata)) == found.metadata != {}


def test_front_matter_reads_as_pyyaml_reads_it():
    chance = random.Random(0)
    scraps = [*"ab1 :#'\"[],-.~\\é\xa0", "no", "null", ": ", "\n", "\n  k: ", "\n  - ", "\nk: ", "1e3", "0x1"]
    scraps += ["|-\n  a", ">-\n  a", "\n  b", "\n# c"]
    for _ in range(1500):
        source = normalise("k: " + "".join(chance.choices(scraps, k=chance.randint(1, 5)))).removesuffix("\n")
        found = read_front_matter(f"---\n{source}\n---\n")
        try:
            expected = orjson.loads(orjson.dumps(yaml.safe_load(source)["k"], option=orjson.OPT_NON_STR_KEYS))
        except (yaml.YAMLError, TypeError):
            continue
        assert found.values["k"] == expected, source


def test_a_key_that_hides_a_page_counts_under_an_unusual_marker():
    assert page(f"-----\nHidden: true\n-----\n{WATER}").chunks == []
