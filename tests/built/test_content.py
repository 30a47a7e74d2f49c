"""Which pages, and which parts of a page, are content."""

import pytest

from mdkc_action.built.head import HeadFacts, read_head
from mdkc_action.built.left_out import LeftOut
from mdkc_action.built.limits import MAX_BYTES, MAX_DEPTH
from mdkc_action.built.selectors import Selectors
from mdkc_action.errors import DocumentError, SettingsError
from tests.built.pages import PROSE, read, split, text_of, text_of_page, whole_page

CONTENT = f"<h1>Pots</h1><p>{PROSE}</p>"
MARKDOWN = f"# Pots\n\n{PROSE}"
MENU = '<ul><li><a href="a.html">Glazes</a></li><li><a href="b.html">Kilns</a></li></ul>'


@pytest.mark.parametrize(
    "body",
    [
        f"<header>Kiln</header><nav>{MENU}</nav><main>{CONTENT}</main><footer>Built today</footer>",
        f'<div>Kiln</div><div role="main">{CONTENT}</div>',
        f"<main><div>{MENU} Version 2</div><article>{CONTENT}</article></main>",
        f'<div id="top">Kiln</div><div class="sidebar">{MENU}</div>{CONTENT}<div id="footer">Built today</div>',
        f'<div>Kiln</div><div class="markdown-body">{CONTENT}</div>',
        f'<div class="header"><div class="headertitle"><div class="title">Pots</div></div></div>'
        f'<div class="contents"><p>{PROSE}</p></div><address>Made by a generator</address>',
        f'<main><div class="page has-sidebar with-toc">{CONTENT}</div></main>',
        f'<div class="navheader">Part 2 <a href="a.html">Up</a></div>{CONTENT}<div class="navfooter">Part 3</div>',
        f'<div class="nosearch">Hot and fast</div>{CONTENT}',
        f'<header><h1><a href="/"><img src="a.png" alt="Logo"></a></h1><p>Version 2</p></header>{CONTENT}',
        f"<header><h1>Pots</h1></header><p>{PROSE}</p>",
        f"<form><main>{CONTENT}</main></form>",
        f"<section>{CONTENT}</section><main><nav>{MENU}</nav></main>",
        f"<main><p>Outside</p><div data-pagefind-body>{CONTENT}</div></main>",
    ],
)
def test_the_content_is_found_in_any_layout(body):
    assert text_of_page(whole_page(body)) == MARKDOWN


def test_a_card_is_not_taken_for_the_whole_content():
    assert text_of(f"{CONTENT}<article><p>{PROSE * 9}</p></article>").startswith(MARKDOWN)


@pytest.mark.parametrize(
    "part",
    [
        "<p hidden>SECRET</p>",
        '<p style="color: red; DISPLAY : none">SECRET</p>',
        '<p style="visibility:hidden">SECRET</p>',
        '<p class="sr-only">SECRET</p>',
        '<p style="font-size:0">SECRET</p><p style="left:-9999px">SECRET</p><p style="visibility:collapse">SECRET</p>',
        '<p class="hide">SECRET</p><p class="tw-hidden">SECRET</p><p class="screen-reader-only">SECRET</p>',
        '<p class="d-none">SECRET</p>',
        '<div class="math" hidden>SECRET</div><div class="mermaid hidden">SECRET</div>',
        "<table hidden><tr><td><pre>1</pre></td><td><pre>SECRET</pre></td></tr></table>",
        "<!-- SECRET --><script>SECRET</script><template>SECRET</template><noscript>SECRET</noscript>",
        "<div data-pagefind-ignore>SECRET</div>",
        "<h2 data-search-exclude>SECRET</h2><p>SECRET</p><h3>SECRET</h3><p>SECRET</p>",
        "<pre><span data-pagefind-ignore>SECRET</span><div data-search-exclude>SECRET</div></pre>",
        '<div role="tabpanel" data-pagefind-ignore>SECRET</div>',
        '<div class="docBreadcrumbs_x1">Home</div><div class="pagination-links">Next</div><button>Copy</button>',
        f'<div class="toc">On this page {MENU}{MENU}</div>',
        '<div class="text-muted">Page last updated February 2, 2026</div>',
        '<p><a href="https://git.example/edit">Edit this page</a></p>',
        '<div class="print:hidden">5 mins</div>',
        "<details><summary>Source code in <code>pots.py</code></summary><pre>def dry(): ...</pre></details>",
        '<input type="checkbox">',
    ],
)
def test_what_is_unseen_unsearched_or_the_themes_stays_out(part):
    assert text_of(CONTENT + part) == MARKDOWN


@pytest.mark.parametrize(
    "part",
    [
        '<p hidden="until-found">Kept</p>',
        '<p class="hidden md:block">Kept</p>',
        '<p aria-hidden="true">Kept</p>',
        '<button aria-controls="more">More</button><div id="more" hidden>Kept</div>',
        '<aside class="sidebar"><p>Kept</p></aside>',
        '<p style="opacity:0; font-size:0.9em">Kept</p>',
        '<div class="prompt">Kept</div>',
        '<div class="line-numbers"><pre>Kept</pre></div>',
        '<div class="pagination-example"><pre>Kept</pre></div>',
        '<div class="field-tags">Kept</div>',
        '<section id="pagination"><p>Kept</p></section>',
        "<h2 data-search-exclude>Gone</h2><h2>Next</h2><p>Kept</p>",
        "<h2><button>Kept</button></h2><p>An answer.</p>",
        "<blockquote><p>Dry it.</p><footer>Kept</footer></blockquote>",
        '<div><select></select><div><div class="s" hidden><pre>Kept</pre></div><div class="s"></div></div></div>',
    ],
)
def test_what_a_reader_can_reach_is_kept(part):
    assert "Kept" in text_of(CONTENT + part)


def test_a_table_of_contents_stays_out_as_it_does_from_source():
    sections = '<h2 id="a">Drying</h2><p>Wait.</p><h2 id="b">Firing</h2><p>Heat.</p>'
    contents = '<ul><li><a href="#a">Drying</a></li><li><a href="#b">Firing</a></li></ul>'
    assert text_of(CONTENT + contents + sections) == text_of(CONTENT + sections)


def test_a_new_menu_theme_asset_or_date_changes_nothing():
    def build(number):
        head = f'<link rel="stylesheet" href="site.{number}.css"><script src="app.{number}.js"></script>'
        content = f'<div class="doc_{number}">{CONTENT}<img src="pot.png?v={number}"></div>'
        date = f"<p>Last updated on May {number}, 2026</p>"
        return read(whole_page(f"<nav>{MENU * number}</nav><main>{content}{date}</main>", head)).markdown

    assert build(1) == build(2) != ""


def test_selectors_choose_and_drop():
    html = whole_page('<main><p>Main</p></main><div class="a">One <i>ad</i><div class="a">Two</div></div>')
    assert text_of_page(html, keep=".a", drop=("i",)) == "One\n\nTwo"
    assert text_of_page(html, keep="body", drop=(".a",)) == "Main"
    assert read(html, keep=".none").left_out is LeftOut.NOT_SELECTED
    with pytest.raises(SettingsError, match=r"'a\[' is not a CSS selector"):
        Selectors(drop=("a[",)).check()


DOXYGEN = '<meta name="generator" content="Doxygen 1.9">'
TEASERS = f'<h1>Clay</h1><h2><a href="../a/">Pots</a></h2><p>{PROSE}</p>'
MAIN = f"<main>{CONTENT}</main>"


@pytest.mark.parametrize(
    ("path", "body", "head", "reason"),
    [
        ("a.html", MAIN, '<meta http-equiv="Refresh" content="0;b.html">', LeftOut.REDIRECT),
        ("a.html", MAIN, '<meta http-equiv="refresh" content="300">', None),
        ("a.html", "Redirecting", "<script>location.replace('b.html')</script>", LeftOut.REDIRECT),
        ("a.html", MAIN, '<meta name="ROBOTS" content="NoIndex, follow"><meta name=robots content=a>', LeftOut.NOINDEX),
        ("a.html", MAIN, '<div></div><meta name="robots" content="none">', LeftOut.NOINDEX),
        ("a.html", MAIN, '<meta name="robots" content="max-image-preview:none">', None),
        ("fr/404.html", "<main><h1>Introuvable</h1></main>", "", LeftOut.ERROR),
        ("errors/404.html", f"<main>{CONTENT * 9}</main>", "", None),
        ("search/index.html", '<main><h1>Search</h1><p>Type.</p><input name="q"></main>', "", LeftOut.SEARCH),
        ("search.html", MAIN, "", None),
        ("print.html", f"<main>{CONTENT * 3}</main>", "", LeftOut.PRINT_VIEW),
        ("reference/print.html", MAIN, "", None),
        ("bookindex.html", f"<main>{MENU}</main>", "", LeftOut.INDEX_LIST),
        ("genindex.html", MAIN, "", LeftOut.INDEX_LIST),
        ("tags/clay/index.html", f"<main>{TEASERS}</main>", "", LeftOut.INDEX_LIST),
        ("tags/if/index.html", f'<main>{CONTENT}<h2><a href="#u">Use</a></h2></main>', "", None),
        ("_modules/kiln.html", MAIN, "", LeftOut.SOURCE_LISTING),
        ("kiln_8h_source.html", MAIN, DOXYGEN, LeftOut.SOURCE_LISTING),
        ("functions.html", MAIN, DOXYGEN, LeftOut.INDEX_LIST),
        ("functions.html", MAIN, "", None),
        ("index-all.html", MAIN, "<!-- Generated by javadoc (1.8) -->", LeftOut.INDEX_LIST),
        ("a.html", '<div id="app">Loading...</div><script src="app.js"></script>', "", LeftOut.NEEDS_JAVASCRIPT),
        ("a.html", '<main><h1>API</h1><div id="swagger-ui"></div></main>', "", LeftOut.NEEDS_JAVASCRIPT),
        ("a.html", "<main></main>", "", LeftOut.EMPTY),
    ],
)
def test_pages_that_say_nothing_are_told_apart(path, body, head, reason):
    page = read(whole_page(body, head), path)
    assert (page.left_out, bool(page.markdown)) == (reason, reason is None)


def test_a_template_that_the_build_copied_is_no_page():
    assert read('<!-- A theme -->\n{% extends "base.html" %}<p>Kiln</p>').left_out is LeftOut.ASSET


@pytest.mark.parametrize("tag", ["html", "body"])
def test_a_whole_page_can_be_kept_out_of_search(tag):
    assert read(whole_page(MAIN).replace(f"<{tag}", f"<{tag} data-pagefind-ignore")).markdown == ""


def test_the_head_gives_the_same_facts_alone_as_with_the_page():
    head = (
        '<meta name="description" content="On  pots"><link rel="canonical" href="https://kiln.example/p/">'
        '<meta name="docsearch:version" content="2.1">'
    )
    html = whole_page(MAIN + '<script src="/livereload.js?port=1313"></script>', head).encode()
    facts = HeadFacts("Pots - Kiln", "On pots", "en", "https://kiln.example/p/", "2.1", is_development=True)
    assert read_head(html) == read(html).head == facts
    assert not read(whole_page('<pre>&lt;script src="/livereload.js"&gt;</pre>')).head.is_development


def test_a_page_with_no_title_borrows_that_of_its_head():
    assert split(whole_page(f"<main><p>{PROSE}</p></main>")).borrowed_title == "Pots"


@pytest.mark.parametrize(("encoding", "head"), [("utf-8-sig", ""), ("utf-16", ""), ("cp1251", "<meta charset=cp1251>")])
def test_a_page_reads_the_same_however_it_was_saved(encoding, head):
    html = whole_page("<MAIN><H1>Горшки</H1>\r\n<PRE>a\r\n  b</PRE><P HIDDEN>SECRET</MAIN>", head)
    assert text_of_page(html.encode(encoding)) == "# Горшки\n\n```\na\n  b\n```"


@pytest.mark.parametrize("depth", [MAX_DEPTH + 1, 200_000])
def test_a_page_that_is_nested_too_deeply_is_refused(depth):
    with pytest.raises(DocumentError, match="nested more than 200 levels"):
        read(whole_page("<div>" * depth + "Pots" + "</div>" * depth))


def test_a_page_within_the_limits_is_read_and_a_larger_one_refused():
    assert text_of("<div>" * (MAX_DEPTH - 3) + "Pots") == "Pots"
    with pytest.raises(DocumentError, match="larger than 20,000,000 bytes"):
        read(b" " * (MAX_BYTES + 1))


@pytest.mark.parametrize(
    ("code", "is_shown"),
    [
        ("<style>.other { color: red } /* { */ .b, div.note-2 { display: none }</style>", False),
        ("<style>@import 'a.css'; @media print { p { margin: 0 } } #later { visibility: hidden }</style>", False),
        ("<style>@media print { .note-2 { display: none } }</style>", True),
        ('<style media="print">.note-2 { display: none }</style>', True),
        ("<noscript><style>.note-2 { display: none }</style></noscript>", True),
        ("<style>.note-2 { display: none } :checked + .note-2 { display: block }</style>", True),
        ("<style>#later { display: none }</style><script>show('later')</script>", True),
        ("<style>.other .note-2 { display: none }</style>", True),
        ("<style>.loading { visibility: hidden }</style>", True),
    ],
)
def test_a_style_of_the_page_hides_what_nothing_shows_again(code, is_shown):
    body = f'{code}<main><div class="loading">{CONTENT}<div class="note-2" id="later">Frost</div></div></main>'
    assert text_of_page(whole_page(body)) == MARKDOWN + "\n\nFrost" * is_shown


def test_the_line_of_a_definition_is_left_out_since_every_edit_above_it_moves_it():
    line = '<p>Definition at line <a class="el" href="kiln_8h_source.html#l00015">15</a> of file kiln.h.</p>'
    assert text_of(CONTENT + line) == MARKDOWN


def test_a_table_of_contents_goes_with_its_heading():
    links = '<ul><li><a href="#a">How to wedge the clay</a></li></ul>'
    contents = f'<section id="table_of_contents"><h2>Contents</h2>{links}</section>'
    assert text_of(f'{CONTENT}{contents}<h3 id="a">Clay</h3><p>{PROSE}</p>') == f"{MARKDOWN}\n\n### Clay\n\n{PROSE}"
