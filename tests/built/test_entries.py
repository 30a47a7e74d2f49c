"""Each documented name is a section, with its signature and its anchor."""

import json

import pytest

from tests.built.pages import PROSE, chunks_of, whole_page

LONG = "(" + ", ".join(f"argument_{number}: int = 0" for number in range(8)) + ")"


def sphinx_entry(name, description="", arguments="(cone)"):
    return (
        f'<dl class="py"><dt class="sig" id="{name}"><span class="sig-name">{name.rpartition(".")[2]}</span>'
        f'<em>{arguments}</em><a class="headerlink" href="#{name}">¶</a></dt><dd>{description}</dd></dl>'
    )


@pytest.mark.parametrize(
    ("html", "name", "anchor", "code"),
    [
        (sphinx_entry("kiln.fire", "Heat it."), "kiln.fire", "kiln.fire", "python\nfire(cone)"),
        (
            '<dl><dt id="HEAT"><span><code>max_heat</code> (<code>integer</code>)</span></dt><dd>Heat it.</dd></dl>',
            "max_heat",
            "HEAT",
            "\nmax_heat (integer)",
        ),
        ('<dl><dt id="o">--cone=N</dt><dd>Heat it.</dd></dl>', "--cone=N", "o", "\n--cone=N"),
        (
            '<dl><dt class="sig" id="o"><span class="sig-name">-c</span> N</dt>'
            '<dt class="sig"><span class="sig-name">--cone</span> N</dt><dd>Heat it.</dd></dl>',
            "-c",
            "o",
            "\n-c N\n--cone N",
        ),
        (
            '<dl class="cpp"><dt class="sig" id="f"><span class="sig-name">T</span> '
            '<span class="sig-name">fire</span>()</dt><dd>Heat it.</dd></dl>',
            "fire",
            "f",
            "cpp\nT fire()",
        ),
        (
            '<h2 class="doc-heading" id="kiln.fire"><code class="highlight">fire(cone)</code></h2><p>Heat it.</p>',
            "kiln.fire",
            "kiln.fire",
            "python\nfire(cone)",
        ),
        (
            '<a id="a1"></a><h2>fire()</h2><div><div class="memproto"><table><tr><td>void fire </td><td>(</td>'
            "<td>int cone, </td></tr><tr><td>int hold</td><td>)</td></tr></table></div><p>Heat it.</p></div>",
            "fire()",
            "a1",
            "\nvoid fire(int cone, int hold)",
        ),
        (
            '<h3 id="fire"><code class="tsd-tag">Static</code><span>fire</span></h3><ul><li>'
            '<div class="tsd-signature">fire(<br>&nbsp;&nbsp;cone,<br>)</div><h4>Returns</h4>Heat it.</li></ul>',
            "fire",
            "fire",
            "\nfire(\n  cone,\n)",
        ),
        (
            '<ul><li><section id="fire(int)"><h3>fire</h3><div class="member-signature">void&nbsp;fire(int)</div>'
            "Heat it.</section></li></ul>",
            "fire",
            "fire(int)",
            "\nvoid fire(int)",
        ),
        (
            '<a name="fire--"></a><ul><li class="blockList"><h4>fire</h4><pre>void fire()</pre>Heat it.</li></ul>',
            "fire",
            "fire--",
            "\nvoid fire()",
        ),
        (
            '<details><summary><section id="method.fire"><a class="src" href="s">Source</a><h4 class="code-header">'
            'fn <a class="fn">fire</a>()</h4></section></summary><h5 id="e">Examples</h5>Heat it.</details>',
            "fire",
            "method.fire",
            "rust\nfn fire()",
        ),
        (
            '<details><summary id="K.fire"><a class="docstring-binding">K.fire</a> — Method</summary>'
            '<pre class="language-julia">fire(cone)</pre>Heat it.</details>',
            "K.fire",
            "K.fire",
            "julia\nfire(cone)",
        ),
    ],
)
def test_an_entry_is_one_section(html, name, anchor, code):
    _, entry = chunks_of(f"<h1>API</h1><p>{PROSE}</p>{html}")
    assert (entry.section_path, entry.anchor) == (("API", name), anchor)
    assert f"```{code}\n```" in entry.text and entry.text.endswith("Heat it.")


def test_each_function_of_an_r_topic_is_an_entry():
    usage = '<h2 id="ref-usage">Usage</h2><div><pre>fire(\n  cone\n)\n\n# S3 method\ncool(x)</pre></div>'
    fire, cool = chunks_of(usage)
    assert (fire.section_path, cool.text) == (("Usage", "fire"), "### cool\n\n```r\n# S3 method\ncool(x)\n```")


def test_members_are_under_their_class_and_text_after_an_entry_is_not():
    kiln = sphinx_entry("Kiln", "<p>A kiln.</p>" + sphinx_entry("Kiln.fire", "Heat it.") + "<p>More on kilns.</p>")
    chunks = chunks_of(f'<h1 id="api">API</h1>{kiln}<p>More on the API.</p>')
    assert [(chunk.section_path[1:], chunk.anchor) for chunk in chunks] == [
        (("Kiln",), "Kiln"),
        (("Kiln", "Kiln.fire"), "Kiln.fire"),
        (("Kiln",), "Kiln"),
        ((), "api"),
    ]
    assert chunks[-1].text == "More on the API."


def test_a_member_is_under_its_group():
    [chunk] = chunks_of('<h2>Functions</h2><h2 class="memtitle">fire()</h2><div class="memproto">fire()</div>')
    assert chunk.section_path == ("Functions", "fire()")


def test_what_the_compiler_derives_is_no_entry():
    derived = '<div id="blanket-implementations-list"><section><h4 class="code-header">fn into()</h4></section></div>'
    [chunk] = chunks_of(f"<h2>Blanket Implementations</h2>{derived}")
    assert chunk.section_path == ("Blanket Implementations",) and "fn into()" in chunk.text


@pytest.mark.parametrize(
    ("description", "is_short"),
    [("", True), ("Bases: <a href='o'>object</a>", True), ("Heat it.", False), ("The cone to reach", False)],
)
def test_a_signature_alone_is_short_however_long_it_is(description, is_short):
    [chunk] = chunks_of(sphinx_entry("fire", description, LONG))
    assert chunk.is_short is is_short


def test_a_label_stays_with_what_it_names():
    parameters = f"<dl><dt>Parameters</dt><dd><p>{PROSE * 8}</p></dd></dl>"
    _, second = chunks_of(sphinx_entry("fire", f"<p>{PROSE * 10}</p>{parameters}"))
    assert second.text.startswith("**Parameters**")


def test_a_section_that_is_only_an_example_is_not_short():
    [chunk] = chunks_of(f"<h2>Example</h2><pre>fire{LONG}</pre>")
    assert not chunk.is_short


def test_search_finds_an_entry_by_its_name(repo):
    members = sphinx_entry("kiln.Kiln.fire", "Heat it.") + sphinx_entry("kiln.Kiln.cool", "Never fire, fire, fire.")
    content = sphinx_entry("kiln.Kiln", "Call fire on a Kiln." + members) + sphinx_entry("kiln.Pot.fire", "Glow.")
    repo.write("site/index.html", whole_page(f"<main><h1>API</h1>{content}</main>"), add=False)
    repo.run("--built", "site")
    for query, anchor in {"cool": "kiln.Kiln.cool", "Kiln.fire": "kiln.Kiln.fire", "Kiln": "kiln.Kiln"}.items():
        found = json.loads(repo.run("search", "--json", query).stdout)
        assert found[0]["anchor"] == anchor


def test_a_term_of_a_glossary_is_no_entry():
    [chunk] = chunks_of(f'<h1>Words</h1><dl><dt id="cone">Cone, as in <code>--cone</code></dt><dd>{PROSE}</dd></dl>')
    assert chunk.section_path[-1] == "Words"


def test_a_heading_takes_the_id_of_the_section_whose_title_block_it_is_in():
    title = '<div class="titlepage"><div><div><h2>Clay</h2></div></div></div>'
    assert (
        chunks_of(f'<h1>Pots</h1><p>{PROSE}</p><div class="sect2" id="CLAY">{title}{PROSE}</div>')[-1].anchor == "CLAY"
    )
