"""Eight real sites and Laravel's docs, with markdown-it-py as the judge of what is text and what is code."""

import re
from collections import Counter

import pytest

from mdkc_action.markdown.source import normalise
from mdkc_action.readers.front_matter import read_front_matter
from tests.chunking.pages import documents, page
from tests.chunking.properties import check_lines, check_passage, has_open_fence, words
from tests.markdown.oracle import ORACLE

CORPORA = ["hugo", "mkdocs-material", "myst", "redux-toolkit", "rustbook", "vite", "laravel"]
LARGE_CORPORA = [pytest.param(name, marks=pytest.mark.release) for name in ("astro", "fastapi")]
# Generous on purpose: whatever this matches may be left out, and nothing else may.
MAY_GO = re.compile(
    r"<!--.*?-->|\{\s*/\*.*?\*/\s*\}|<(script|style)\b.*?</\1>|^(?:import|export) .*?(?:\n\n(?![\s}\])<])|\Z)"
    r"|\{:? *(?:[#.]|[-\w]+=)[^{}\n]*\}|<(?:a|span|div) [^<>]*(?:name|id)=[^<>]*>(?: *</\w+>)?"
    r"|data:[\w/+]*;base64,[\w+/=]+"
    r"|^[ >]*\[[^]\n]+\]: *\n? *\S+(?: [^\n]*)?$|^\([^\n]+\)=$|^%[^\n]*|^\+\+\+[^\n]*|\{%-? *(?:end)?raw *-?%\}"
    r"|(?:^#+ [^\n]*\n+)?(?:<div[^\n]*\n+)?(?:^[-* \d.]*\[[^\n]*\]\(#[^\n]*\n+)+(?:</div>)?|^\[(?:TOC|\[toc\])\]",
    re.M | re.S,
)
MARKUP = re.compile(
    r"""<(svg|video|iframe|head)\b.*?</\1>|</?[A-Za-z](?:"[^"]*"|\{\{.*?\}\}|\{`.*?`\}|=>|[^<>])*>|&#?\w+;""", re.S
)
DIRECTIVES = re.compile(
    r"^ *:[-\w]+:.*|^(?:lineno-start|emphasize-lines): .*|^ +options:\n(?: {6}.*\n)+|^```\{toctree\}[^`]*", re.M
)
UNSEARCHED = re.compile(r"^### [^\n]*\{ data-search-exclude \}\n.*?(?=^#{1,3} |\Z)", re.M | re.S)
PLAINLY_GOES = re.compile(r"""import .* from .*|<a name="[^"]*"></a>| *- \[.*\]\(#.*\)|""")


@pytest.fixture(scope="module", params=CORPORA + LARGE_CORPORA)
def pages(request):
    folder = request.getfixturevalue("laravel" if request.param == "laravel" else "corpora")
    found = []
    for path, text in documents(folder if request.param == "laravel" else folder / request.param).items():
        text = normalise(text)
        front = read_front_matter(text)
        if not (split := page(text, path)).placement.hidden:
            found.append((path, text, text[front.end :], split))
    return found


def test_lines_are_in_order_and_fences_are_balanced(pages):
    for _, text, _, found in pages:
        check_lines(text, found)
    unbalanced = [
        (path, chunk.start_line)
        for path, _, body, found in pages
        for chunk in found.chunks
        if has_open_fence(chunk.text) and not has_open_fence(body)
    ]
    assert unbalanced == []


def test_the_model_sees_only_what_the_reuse_key_covers(pages):
    for _, _, _, found in pages:
        for chunk in found.chunks:
            check_passage(chunk)


def test_no_visible_word_is_lost(pages):
    lost = {}
    for path, _, body, found in pages:
        kept = "\n".join(chunk.text for chunk in found.chunks)
        gone = Counter(body.split("\n")) - Counter(kept.split("\n"))
        if found.withheld or all(
            PLAINLY_GOES.fullmatch(line) or line.partition(" { #")[0] + "\n" in kept for line in gone
        ):
            continue
        expected = words(MARKUP.sub(" ", MAY_GO.sub(" ", DIRECTIVES.sub("", UNSEARCHED.sub("", body)))))
        # Where a tag is dropped, the letters on either side of it become one word.
        if missing := [word for word in expected - words(kept) if kept.count(word) < expected[word]]:
            lost[path] = missing[:8]
    assert lost == {} and sum(bool(found.withheld) for *_, found in pages) < len(pages) / 40


def test_code_is_kept_and_holds_no_heading(pages):
    faults = []
    for path, text, body, found in pages[:: 1 + len(pages) // 60]:
        kept = {line.strip(" \t>") for chunk in found.chunks for line in chunk.text.split("\n")}
        titles = {title for chunk in found.chunks for title in chunk.section_path}
        for token in ORACLE.parse(body):
            # Inside JSX the oracle misses opening fences, and takes closing ones, with no language, for them.
            if token.type == "fence" and token.info and "{" not in token.info:
                for line in (line.strip(" \t>") for line in token.content.split("\n")):
                    is_title = (
                        line.startswith("#") and line.lstrip("# ") in titles and text.count(line[1:].lstrip("#")) == 1
                    )
                    if is_title or (line and line not in kept):
                        faults.append((path, line))
    assert faults == []
