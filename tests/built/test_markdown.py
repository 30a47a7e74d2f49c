"""The Markdown that a page's content becomes."""

from html import escape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from selectolax.lexbor import LexborHTMLParser

from tests.built.pages import PROSE, URL, chunks_of, read, split, text_of, text_of_page, whole_page

LINES = "if dry:\n    fire()"


@pytest.mark.parametrize(
    ("html", "info"),
    [
        (f'<pre><code class="language-py">{LINES}\n</code><button>Copy</button></pre>', "py"),
        (f'<div class="highlight-python"><div class="highlight"><pre><span></span>{LINES}</pre></div></div>', "python"),
        (f'<div class="highlight-default"><pre>{LINES}</pre></div>', ""),
        (f'<table><tr><td><pre>1\n2</pre></td><td><pre data-lang="py">{LINES}</pre></td></tr></table>', "py"),
        ('<pre><span class="linenos">1</span>if dry:\n<span class="linenos">2</span>    fire()</pre>', ""),
        ('<pre><span style="user-select:none">1</span>if dry:\n<span style="border:none">    fire()</span></pre>', ""),
        ('<pre><span style="color:#f00">if</span> dry:\n<span style="--light:#000;">    fire()</span></pre>', ""),
        ("<pre><div>if dry:<br></div><div>    fire()<br></div></pre>", ""),
        ("<pre><div><div>if dry:</div></div><div><div>    fire()</div></div></pre>", ""),
        ('<pre><span class="line">if dry:</span><span class="line">    fire()</span></pre>', ""),
        ('<div class="fragment"><div class="line">if dry:</div>\n<div class="line">&nbsp;   fire()</div></div>', ""),
        (f'<div class="prompt"><pre>[1]:</pre></div><b><pre class="sourceCode r">{LINES}</pre></b>', "r"),
        (f'<div class="highlight"><span class="filename">a.py</span><pre>{LINES}</pre></div>', 'text title="a.py"'),
        (f'<div class="mermaid">{LINES}</div>', "mermaid"),
    ],
)
def test_code_is_exact_and_has_its_language(html, info):
    assert text_of(html) == f"```{info}\n{LINES}\n```"


PANELS = '<div role="tabpanel"><p>One</p></div><div role="tabpanel" hidden><p>Two</p></div>'


@pytest.mark.parametrize(
    "html",
    [
        f'<div><ul role="tablist"><li role="tab">pip</li><li role="tab">uv</li></ul><div>{PANELS}</div></div>',
        f'<div role="tablist"><button role="tab">pip</button><button role="tab">uv</button></div>{PANELS}',
        '<div class="tabbed-set"><input><input><div><label>pip</label><label>uv</label></div>'
        '<div class="tabbed-content">'
        '<div class="tabbed-block">One</div><div class="tabbed-block">Two</div></div></div>',
        '<input><label>pip</label><div class="sd-tab-content">One</div>'
        '<input><label>uv</label><div class="sd-tab-content">Two</div>',
        '<div class="ulist tabs"><ul><li>pip</li><li>uv</li></ul></div>'
        '<div><div class="tab-pane">One</div><div class="tab-pane" style="display:none">Two</div></div>',
        '<div class="tab-pane" title="pip">One</div><div class="tab-pane" data-title="uv">Two</div>',
    ],
)
def test_every_tab_is_kept_under_its_label(html):
    assert text_of(html) == "**pip**\n\nOne\n\n**uv**\n\nTwo"


def test_a_closed_box_stays_in_one_chunk():
    box = f"<details><summary>More</summary><p>{PROSE * 5}</p><p>{PROSE * 5}</p></details>"
    _, second = chunks_of(f"<p>{PROSE * 9}</p>{box}")
    assert second.text.startswith("**More**")


def test_tabs_with_prose_are_sections():
    tabs = f'<div class="tab-pane" title="pip">{PROSE * 2}</div><div class="tab-pane" title="uv">{PROSE * 2}</div>'
    chunks = chunks_of(f"<h1>Install</h1>{tabs}<p>{PROSE * 2}</p>")
    assert [chunk.section_path for chunk in chunks] == [("Install", "pip"), ("Install", "uv"), ("Install",)]


@pytest.mark.parametrize(
    ("html", "markdown"),
    [
        ('<div class="admonition note"><p class="admonition-title">Note</p><p>Wait.</p></div>', "**Note**\n\nWait."),
        ('<aside class="callout callout--tip"><p class="x__title">Frost</p>Wait.</aside>', "**Tip: Frost**\n\nWait."),
        ('<div class="alert alert-warning">Wait.</div>', "**Warning**\n\nWait."),
        (
            '<div class="admonitionblock tip"><table><tr><td class="icon"><td class="content">Wait.</table></div>',
            "**Tip**\n\nWait.",
        ),
        ('<div class="NOTE"><h5>Note</h5>Wait.</div>', "**Note**\n\nWait."),
        ('<details class="alert alert--info"><summary>More</summary>Wait.</details>', "**More**\n\nWait."),
        ("<details><summary>Why <b>wait</b>?</summary>It cracks.</details>", "**Why wait?**\n\nIt cracks."),
        ('<ul><li><div class="note">Wait.</div></li></ul>', "- **Note**\n\n  Wait."),
        ('<p class="rubric">Notes</p><p>Wait.</p>', "**Notes**\n\nWait."),
        ("<dl><dt>Cone</dt><dd>A heat.</dd></dl>", "**Cone**\n\nA heat."),
        ('<ul><li><input type="checkbox" checked> Dry</li></ul>', "- [x] Dry"),
        ('<div class="signature">f(<span class="math">x</span>)</div>', "```\nf($x$)\n```"),
        ("<p>2<sup>31</sup></p>", "2<sup>31</sup>"),
        ("<p>max_size, a * b, x[0], __init__, &lt;name&gt;</p>", r"max_size, a * b, x[0], \_\_init\_\_, \<name>"),
        (r"<p><code>a\_b</code> <code>list[<a href='x'>Pot</a>]</code></p>", r"`a\_b` `list[Pot]`"),
        # Tables
        (
            "<table><tr><th>A<th>B<th>C<tr><td rowspan=2>1<td colspan=2>2<tr><td>a|b<td><pre>c|d</pre></table>",
            "| A | B | C |\n| --- | --- | --- |\n| 1 | 2 | |\n|  | a\\|b | `c\\|d` |",
        ),
        (
            '<div class="summary-table"><div class="table-header">A</div><div>1</div><div>2</div></div>',
            "| A |\n| --- |\n| 1 |\n| 2 |",
        ),
        ("<table><tr><td>a<td>b</table>", "|  |  |\n| --- | --- |\n| a | b |"),
        (
            f"<table><tr><th>Step<th>Code<tr><td>Fire<td><pre>{LINES}</pre></table>",
            f"**Step:** Fire\n\n**Code:**\n\n```\n{LINES}\n```",
        ),
        # Formulas
        (r'<p>So <span class="math">\(a_1 * b\)</span>.</p>', "So $a_1 * b$."),
        ('<div class="arithmatex">\\[a\n- b\\]</div>', "$$\na - b\n$$"),
        (
            '<span class="katex"><math><mi>x</mi><annotation encoding="application/x-tex">x^2</annotation></math>'
            '<span class="katex-html" aria-hidden="true">x2</span></span>',
            "$x^2$",
        ),
        ('<script type="math/tex; mode=display">a_1</script>', "$$\na_1\n$$"),
        (r'<img class="formulaInl" alt="$\pi$" src="f.png">', r"$\pi$"),
        (r'<p>\(a_{1} &lt; b\) for $5 or $6</p><script src="mathjax.js"></script>', "$a_{1} < b$ for $5 or $6"),
        # Links and pictures
        ('<a href="../a b.html#x" title="t">A</a>', "[A](https://kiln.example/a%20b.html#x)"),
        ('<p>See <a href="#x">A</a> and <a href="?p=2">B</a>.</p>', f"See [A]({URL}#x) and [B]({URL}?p=2)."),
        ('<a href="a.html">a.html</a>', "[a.html](https://kiln.example/guide/a.html)"),
        ('<a href="#x" class="tsd-index-link">A</a>', f"[A]({URL}#x)"),
        ('<a href="a(1)_b_">A</a> <code>[a](b)</code>', "[A](https://kiln.example/guide/a%281%29_b_) `[a](b)`"),
        ('<a href="javascript:go()">A</a> <a href="//[">B</a>', "A [B](//[)"),
        ('<a href="/a"><h3>A</h3><p>More.</p></a>', "[A](https://kiln.example/a)\n\nMore."),
        ('<img src="data:," data-src="p.png" alt="Pot">', "![Pot](https://kiln.example/guide/p.png)"),
        ('<img src="data:image/png;base64,AAAA" alt="Pot">', "Pot"),
        ('<iframe src="https://tv.example/1" title="Firing"></iframe>', "[Firing](https://tv.example/1)"),
    ],
)
def test_markup_becomes_what_an_author_would_write(html, markdown):
    assert text_of(html) == markdown


def test_the_length_of_the_address_moves_no_boundary():
    html = whole_page(f'<p><a href="a.html">{PROSE}</a></p>' * 30)
    short, long = (split(html, url=f"https://{host}.example/").chunks for host in ("a", "a" * 60))
    assert [chunk.end_line for chunk in short] == [chunk.end_line for chunk in long]


def test_links_start_from_the_base_and_stay_as_written_without_an_address():
    html = whole_page('<a href="a.html">A</a>', '<base href="/v2/">')
    assert text_of_page(html) == "[A](https://kiln.example/v2/a.html)"
    assert read(html, url=None).markdown == "[A](a.html)\n"


@pytest.mark.parametrize(
    ("html", "anchor"),
    [
        ('<h2 id="a{b} 5%" class="anchor">Drying<a href="#x">\u200b</a></h2>', "a{b} 5%"),
        ('<section id="dry"><span id="old"></span><h2>Drying<a href="#dry">¶</a></h2></section>', "dry"),
        ('<h2><a class="anchor" id="dry" href="#dry">#</a>Drying</h2>', "dry"),
        ('<a name="dry"></a><h2><a href="#dry">Drying</a></h2>', "dry"),
        ('<ul><li><section id="dry"><h2>Drying</h2></section></li></ul>', "dry"),
        ("<h2>Drying</h2>", None),
    ],
)
def test_a_heading_has_the_anchor_that_the_page_gives_it(html, anchor):
    _, chunk = chunks_of(f"<h1>Pots</h1><p>{PROSE}</p>{html}<p>Wait.</p>")
    assert (chunk.section_path, chunk.anchor, chunk.text) == (("Pots", "Drying"), anchor, "## Drying\n\nWait.")


def test_the_title_heads_every_section_path():
    chunks = chunks_of("<h1>Pots</h1><p>All.</p><h1>Using {{% note %}} and {#id}</h1><p>Wait.</p>")
    assert chunks[-1].section_path == ("Pots", "Using {{% note %}} and {#id}")


_SYNTAX = [
    *("{{ site.x }}", "{% if a %}", '--8<-- "a.md"', "{{#include a}}", "<!-- a -->", "<Tabs>", "import A from 'a'"),
    *(":::", ":::tab", "!!! note", '=== "a"', "% a", "[a]: b", "{#a}", "# ", "- ", "1. ", "> ", "---", "$$", "```"),
    *("~~~", "`", "*", "_", "\\", "[0]", "[a](b)", "&amp;", "|", "<", "pot", "a_b", "é", " ", "\n", "\n\n", "    "),
]
_TEXTS = st.lists(st.sampled_from(_SYNTAX), max_size=8).map(lambda parts: "".join(parts) + "end")
_PLACES = st.sampled_from(
    [
        "{}",
        "<ul><li>{}</li></ul>",
        "<blockquote>{}</blockquote>",
        '<div class="tab-pane">{}</div>',
        "<ol><li>Step<blockquote><ul><li>{}</li></ul></blockquote></li></ol>",
    ]
)


def _rendered(markdown):
    return LexborHTMLParser(MarkdownIt("commonmark").enable("table").render(markdown))


@settings(max_examples=200, derandomize=True, deadline=None)
@given(_TEXTS, _PLACES, st.sampled_from(["p", "h2"]))
def test_a_pages_text_is_never_read_again_as_markup(text, place, tag):
    shown = _rendered(text_of(place.format(f"<{tag}>{escape(text)}</{tag}><p>After</p>"))).text()
    assert "".join(shown.split()).removeprefix("Step") == "".join(text.split()) + "After"


@settings(max_examples=200, derandomize=True, deadline=None)
@given(_TEXTS, _PLACES)
def test_code_keeps_every_line_wherever_it_stands(text, place):
    code = _rendered(text_of(place.format(f"<pre>start\n{escape(text)}</pre>"))).css_first("pre").text()
    assert code.splitlines() == ["start", *map(str.rstrip, text.splitlines())]


_TAGS = [
    *("p", "b", "a", "h1", "h2", "ul", "li", "table", "tr", "td", "th", "dl", "dt", "dd", "pre", "code", "details"),
    *("summary", "blockquote", "caption", "math", "br", "figure", "figcaption", "legend", "span", "u", "mark"),
    *("small", "abbr", "address", "time", "button", "fieldset", "ruby", "center", "ol", "x-y", "video", "hgroup"),
    *('a href="#a"', 'dt class="sig"', 'div class="note"', 'div role="tabpanel"', 'h3 class="code-header"', "label"),
    *('div class="signature"', 'a class="docstring-binding"', 'div class="math"', 'div class="headertitle"'),
]
_SOUP = st.lists(
    st.sampled_from([*(f"<{tag}>" for tag in _TAGS), *(f"</{tag.split()[0]}>" for tag in _TAGS), *["pot "] * 15]),
    max_size=30,
)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(_SOUP)
def test_any_html_gives_chunks_that_show_no_mark(parts):
    text = text_of("".join(parts))
    assert ":::" not in text and "{#" not in text and "q" not in text


def test_inline_code_that_is_wrapped_in_the_html_has_one_space():
    assert text_of("<p>Use <code>double\n      precision</code> here.</p>") == "Use `double precision` here."
