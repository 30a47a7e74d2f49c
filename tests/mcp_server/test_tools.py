import asyncio
import json
import random
import re
from contextlib import ExitStack, closing

import pytest

pytest.importorskip("mcp", reason="needs the mcp extra")

from mdkc_action import api
from mdkc_action.errors import MdkcError
from mdkc_action.markdown.prose import estimate_tokens
from mdkc_action.mcp_server import reading, searching
from mdkc_action.mcp_server.arguments import OutlineArguments, ReadPageArguments, SearchArguments
from mdkc_action.mcp_server.indexes import LiveIndex
from mdkc_action.search.method import Method
from mdkc_action.workspace import open_workspace
from tests.mcp_server.serving import HttpServer, call, over_stdio, results, titles
from tests.repository import FILLER, page

ROSES = "versioned_docs/version-2/roses.md"
CURSOR = re.compile(r"\n\(.* more\. cursor: (.*)\)\Z")


async def every_part(client, tool, **arguments):
    parts = [await call(client, tool, **arguments)]
    while cursor := CURSOR.search(parts[-1]):
        parts.append(await call(client, tool, **arguments, cursor=cursor[1]))
    return [CURSOR.sub("", part) for part in parts]


@pytest.mark.parametrize(("transport", "mode"), [("stdio", "auto"), ("http", "auto"), ("http", "legacy")])
def test_the_sdks_client_does_a_whole_task(garden, transport, mode):
    async def task(connection):
        async with connection as client:
            for said in ('"Garden"', '"How to grow things"', "herbs/", '"en", "fr"'):
                assert said in client.instructions
            schemas = {tool.name: tool.input_schema for tool in (await client.list_tools()).tools}
            assert schemas["search"]["properties"]["language"]["enum"] == ["en", "fr", "all"]
            assert schemas["search"]["properties"]["version"]["enum"] == ["2", "1", "all"]
            assert {schema["additionalProperties"] for schema in schemas.values()} == {False}

            lists = await every_part(client, "list_pages", limit=2)
            listed = re.findall(r"\.md: (\w+)", "\n".join(lists))
            assert (listed, len(lists)) == (["Basil", "Mint", "Sage", "Thyme", "Roses"], 3)
            assert ": Rosiers" in await call(client, "list_pages", language="fr")

            url = "https://example.com/docs/roses"
            found = await call(client, "search", query="pruning")
            assert found == f"## Roses > Pruning\n{url}#pruning\n\nAll about Pruning in Roses. {FILLER}"
            parts = await every_part(client, "read_page", path=url, max_tokens=200)
            assert len(parts) > 2
            assert "".join(parts) == f"Roses: {url}\n\n{garden.read(ROSES).strip()}"
            assert "/docs/1/roses#grafting" in await call(client, "search", query="grafting", version="1")
            lines = await call(client, "search", query="about Prun.*Roses", regex=True)
            assert lines == f"## Roses > Pruning\n{url}#pruning\n> All about Pruning in Roses. {FILLER}"

            assert "lang: There is no such argument" in await call(client, "search", query="soil", lang="fr")
            assert "Error: language: none of" in await call(client, "search", query="soil", language="de")
            assert "at most 4 wildcards" in await call(client, "list_pages", path="*a" * 30)

    with ExitStack() as stack:
        if transport == "http":
            asyncio.run(task(stack.enter_context(HttpServer(garden.root)).connect(mode=mode)))
        else:
            asyncio.run(task(over_stdio(garden.root, mode=mode)))


@pytest.fixture
def indexes(repo):
    with closing(LiveIndex(open_workspace(repo.root), Method())) as live:
        yield {"docs": live}


def search(indexes, query, **arguments):
    return searching.search(indexes, SearchArguments(query=query, **arguments))


def read(indexes, path, **arguments):
    return reading.read_page(indexes, ReadPageArguments(path=path, **arguments))


def test_the_best_passages_come_whole_and_the_rest_as_lines(garden, indexes):
    answer = search(indexes, "trays")
    assert (answer.count(FILLER), len(results(answer))) == (3, 8)
    assert search(indexes, "trays", passages=0).count("\n") == 7
    everything = results(search(indexes, "trays", k=20, passages=20, max_tokens=50_000))
    for budget in (200, 500, 900):
        answer = search(indexes, "trays", k=20, passages=20, max_tokens=budget)
        assert results(answer) == everything[: len(results(answer))]
        assert 0.7 * budget < estimate_tokens(answer) <= 1.05 * budget


def test_a_passage_far_behind_the_best_gets_a_line_unless_it_is_asked_for(garden, indexes):
    assert search(indexes, "pruning trays").count(FILLER) == 1
    assert search(indexes, "pruning trays", passages=3).count(FILLER) == 3


def test_a_passage_spends_nothing_on_links_to_its_own_page(garden, indexes):
    garden.edit(ROSES, "All about Pruning", "After [feeding](#soil) and [tea](herbs/mint.md), pruning")
    api.update(garden.root)
    assert "After feeding and [tea](https://example.com/docs/herbs/mint)," in search(indexes, "pruning")


def test_a_passage_over_the_budget_is_named_and_never_cut(repo, indexes):
    repo.write("long.md", f"# Long\n\n{FILLER * 12}")
    api.update(repo.root)
    assert search(indexes, "trays", max_tokens=200) == "- Long: long.md#long (the best, but over max_tokens)"


def test_a_long_section_says_so_and_takes_one_line(repo, indexes):
    repo.write("long.md", "# Long\n\n## Trays\n\n" + f"{FILLER * 10}\n\n" * 6 + "## Pots\n\nTrays or pots. " * 9)
    api.update(repo.root)
    answer = search(indexes, "trays wind", passages=1)
    assert answer.count("(The section has more.)") == 1
    assert titles(answer)[:2] == ["Long > Trays", "Long > Pots"]


@pytest.mark.parametrize("settings", ["", 'site_url = "https://example.com/"'])
@pytest.mark.parametrize("seed", range(3))
def test_every_link_leads_to_its_own_section_and_no_further(repo, indexes, settings, seed):
    chance, level, sections = random.Random(seed), 1, []
    for number in range(12):
        level = chance.randint(2, min(level + 1, 4))
        sections.append((level, chance.choice(["Usage", "Größe", "`a.b()`", "C#", f"Part {number}"]), f"mark{number}x"))
    repo.write("mdkc.toml", settings)
    repo.write(
        "c#/a b.md", "# Top\n\n" + "".join(f"{'#' * n} {name}\n\n{mark} {FILLER}\n\n" for n, name, mark in sections)
    )
    api.update(repo.root)
    for place, (level, _, mark) in enumerate(sections):
        link = search(indexes, mark, k=1).split("\n")[1]
        end = next((later for later in range(place + 1, 12) if sections[later][0] <= level), 12)
        assert re.findall(r"mark\d+x", read(indexes, link)) == [mark for _, _, mark in sections[place:end]]


def test_an_outline_is_a_tenth_of_its_page_and_each_line_names_a_section(repo, indexes):
    entries = "".join(f"#### Option number {number}\n\nIt is on.\n\n" for number in range(30))
    sections = (f"## {name}\n\n{FILLER}\n\n### Usage\n\n{name} {FILLER}\n\n{entries}" for name in ("Sow", "Reap"))
    repo.write("a.md", "# Tools\n\n```sh\n# no heading\n```\n\n" + "".join(sections))
    api.update(repo.root)
    outline = reading.outline(indexes, OutlineArguments(path="a.md"))
    assert outline.split("\n")[:-1] == ["# Tools", "## Sow", "### Sow > Usage", "## Reap", "### Reap > Usage"]
    assert len(outline) < len(repo.read("a.md")) / 10
    section = read(indexes, "a.md#Reap > Usage")
    assert f"Reap {FILLER}" in section and f"Sow {FILLER}" not in section
    assert "Option number 7" in reading.outline(indexes, OutlineArguments(path="a.md#Reap > Usage"))


def test_one_search_covers_every_index(repo, indexes, tmp_path):
    repo.write("README.md", page("Garden", "Roses", "Soil", "Water"))
    api.update(repo.root)
    (other := tmp_path / "kiln").mkdir()
    (other / "README.md").write_text(page("Kiln", "Glaze", "Cones"))
    (other / "clay.md").write_text(page("Clay", "Wedging"))
    api.update(other)
    with closing(LiveIndex(open_workspace(other), Method())) as kiln:
        both = indexes | {"kiln": kiln}
        assert results(search(both, "glaze trays"))[0] == ("Kiln > Glaze", "kiln:README.md#glaze")
        assert results(search(both, "roses trays"))[0] == ("Garden > Roses", "docs:README.md#roses")
        assert "No page has" not in search(both, "glaze") + search(both, '"about glaze"')
        assert search(both, "zigbee").count('No page has "zigbee"') == 1
        assert "All about Glaze" in read(both, "kiln:README.md#glaze")
        assert titles(search(both, "trays", path="clay.md")) == ["Clay > Wedging"]
        assert len(results(search(both, "trays", index="docs"))) == 3
        with pytest.raises(MdkcError, match="several indexes"):
            read(both, "README.md")


def test_exact_matches_stay_within_the_budget_and_say_what_is_left(garden, indexes):
    answer = search(indexes, '"turn them every day"', k=3)
    assert len(results(answer)) == 3
    assert answer.startswith("In all there are matches in 26 passages on 5 pages.")
    assert "did not fit" in search(indexes, '"turn them every day"', k=50, max_tokens=200)
    assert search(indexes, '"turn them every night"').startswith("No line matches.")


@pytest.mark.parametrize("seed", range(8))
def test_the_parts_of_any_page_fit_and_add_up(repo, indexes, seed):
    chance = random.Random(seed)
    blocks = [FILLER, "水をやる。" * 300, "x" * 3000, "```\n" + "sow()\n" * 300 + "```", "## More"]
    text = "\n\n".join(["# Page", *chance.choices(blocks, k=8), FILLER])
    repo.write("page.md", text)
    api.update(repo.root)
    budget = chance.choice([200, 333, 5000])
    parts = [read(indexes, "page.md", max_tokens=budget).removeprefix("Page: page.md\n\n")]
    while cursor := CURSOR.search(parts[-1]):
        parts[-1:] = CURSOR.sub("", parts[-1]), read(indexes, "page.md", max_tokens=budget, cursor=cursor[1])
    assert "".join(parts) == text
    assert max(map(estimate_tokens, parts)) <= budget


def test_a_cursor_into_a_page_that_has_changed_is_refused(garden, indexes):
    cursor = CURSOR.search(read(indexes, ROSES, max_tokens=200))[1]
    garden.edit(ROSES, "Soil", "Earth")
    api.update(garden.root)
    with pytest.raises(MdkcError, match="read it from the start"):
        read(indexes, ROSES, cursor=cursor)


def test_a_page_is_found_by_any_form_of_its_address(garden, indexes):
    for link in (f"https://example.com/docs/roses{ending}" for ending in ("", "/", ".md", "?from=chat", "#")):
        assert read(indexes, link) == read(indexes, ROSES) == read(indexes, "/docs/roses")


def test_docs_with_no_site_are_named_by_their_readme(repo, indexes):
    repo.write("README.md", page("Trowel", "Use"))
    repo.write("docs/api.md", page("Calls", "Dig"))
    api.update(repo.root)
    assert indexes["docs"].overview().title == "Trowel"
    assert "docs/" in json.dumps(indexes["docs"].overview().topics)
