import re

from markdown_it import MarkdownIt

from mdkc_action.github.result import ROWS
from tests.fake_model import error
from tests.repository import FILLER, page

ODD = "x`|<img src=y>*z* @team [a](b) 100%0A,\n::error::no ##[error]no"


def render(markdown):
    return MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(markdown)


def test_the_summary_tells_a_reviewer_what_changed_and_what_it_cost(hub, enrich):
    hub.author.write("mdkc.toml", "input_price = 1000\n")
    hub.push()
    hub.run(**enrich)
    hub.author.write("docs/a.md", page("A", "Soil", "Light"))
    hub.author.edit("docs/b.md", "about Seeds", "about bulbs")
    hub.push()
    summary = hub.run(**enrich).summary
    assert "**2 pages changed**, compared with the artifact mdkc-index of run 1 on main." in summary
    assert "| <code>docs/a.md</code> | 1 | 0 | 1 | <code>Light</code>, <code>Water</code> |" in summary
    assert "| **Total** | **1** | **1** | **1** | |" in summary
    assert "2 chunks enriched, 1 reused" in summary
    assert re.search(r"\*\*Spend:\*\* 2 calls, [\d,]+ tokens, \$\d\.\d\d", summary)


def test_names_headings_and_model_output_stay_text(hub, model, enrich):
    heading = "`<img src=y> | **b** [a](b)`"
    hub.author.write(f"docs/{ODD}.md", f"# {heading}\n\n{FILLER}\n")
    hub.author.write(f"docs/bad {ODD}.md", b"\xe9")
    hub.push()
    model.respond = lambda request: error(401, ODD)
    run = hub.run(mode="commit", **enrich)

    lines = run.log.splitlines()
    assert all(line.startswith(("mdkc-index: ", "::warning title=mdkc-index")) for line in lines)
    assert "##[" not in run.log and "%0A" not in run.log
    (properties,) = [line.split("::")[1] for line in lines if "file=" in line]
    assert properties.count(",") == 1 and properties.endswith("no.md")

    html = render(run.summary)
    tags = {"h3", "p", "strong", "table", "thead", "tbody", "tr", "th", "td", "code", "ul", "li"}
    assert set(re.findall(r"<(\w+)", html)) == tags
    assert "&lt;img src=y&gt; | **b** [a](b)" in html
    assert "@team" not in re.sub("<code>.*?</code>", "", html)


def test_a_large_run_lists_the_first_pages_and_counts_the_rest(hub):
    for number in range(ROWS + 5):
        hub.author.write(f"more/{number}.md", page("P", "&" * 500), add=False)
        hub.author.write(f"bad/{number}.md", b"\xe9", add=False)
    hub.push()
    run = hub.run(mode="write")
    assert "and 7 more pages" in run.summary and "and 5 more findings" in run.summary
    assert len(run.summary) < 50_000
    assert run.log.count("not UTF-8") == ROWS + 5
