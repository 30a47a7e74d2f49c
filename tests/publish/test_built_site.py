"""`publish` and the MCP server, on an index of a built site."""

import asyncio
import json
import re
import shutil

import pytest

from tests.publish.test_publish import contents
from tests.repository import FILLER, Repo, page

HOST = "https://example.com/garden/"


def html(name, language="en"):
    start = "/garden/" if language == "en" else f"/garden/{language}/"
    lists = {"Grow": ["water", "soil"], "Pick": ["baskets"]}
    menu = "".join(
        f"<p>{caption} {language}</p><ul>" + "".join(f'<li><a href="{start}{one}/">{one}</a>' for one in own) + "</ul>"
        for caption, own in lists.items()
    )
    address = f"https://example.com{start}{name}/".replace("home/", "")
    return (
        f'<html lang="{language}"><head><title>{name} | Garden</title><link rel="canonical" href="{address}">'
        f'<meta name="description" content="On the {name}."></head><body><nav>{menu}</nav>'
        f'<main><h1 id="top">The {name}</h1><p>All about {name}. {FILLER}</p>'
        f"<pre>sow({{{{ {name} }}}})</pre></main></body>"
    )


def build(folder):
    for language, start in {"en": "site/", "fr": "site/fr/"}.items():
        for name in ("home", "water", "soil", "baskets"):
            folder.write(f"{start}{name}/index.html".replace("home/", ""), html(name, language), add=False)
    return folder


@pytest.fixture
def garden(tmp_path):
    """It has no source and no git."""
    folder = build(Repo(tmp_path / "plain"))
    folder.run("--built", "site")
    return folder


def outline(listing):
    return re.findall(r"(?m)^(?:#+ |> |- \[)([^]\n]+)", listing)


def test_each_language_is_listed_in_the_order_of_its_menus(garden):
    assert garden.run("publish", "site").stderr == ""
    english = ["Pages", "The home", "Grow en", "The water", "The soil", "Pick en", "The baskets"]
    assert outline(garden.read("site/llms.txt")) == [
        "Garden",
        "On the home.",
        *english,
        "Other languages and versions",
        "fr",
    ]
    assert outline(garden.read("site/fr/llms.txt"))[2:] == [name.replace(" en", " fr") for name in english]
    copy = garden.read("site/soil/index.md")
    assert copy.startswith(f"# The soil\n\n> Source: {HOST}soil/\n") and "```\nsow({{ soil }})\n```" in copy
    garden.run("--built", "site", "--check")
    assert "0 files written" in garden.run("publish", "site").stdout


def test_an_index_that_is_behind_the_build_is_not_published(garden):
    garden.edit("site/soil/index.html", "All about", "Less about", add=False)
    assert "soil/index.html: the index is behind" in garden.run("publish", "site", code=1).stderr
    garden.run("--built", "site", "publish", "out", code=1)
    assert not (garden.root / "site/llms.txt").exists()


def test_another_folder_gets_every_page_unless_it_is_a_build_that_lacks_some(garden):
    garden.run("--built", "site", "publish", "empty")
    assert outline(garden.read("empty/llms.txt"))[4:6] == ["Grow en", "The water"]
    shutil.copytree(garden.root / "site", garden.root / "part", ignore=shutil.ignore_patterns("soil"))
    assert "Left out 2 pages" in garden.run("--built", "site", "publish", "part").stderr
    shutil.rmtree(garden.root / "site")
    assert "listed by path" in garden.run("publish", "later").stderr
    assert contents(garden.root / "later").keys() == contents(garden.root / "empty").keys()


@pytest.mark.parametrize("folder", ["site", "out"])
@pytest.mark.parametrize("mark", ["unlisted: true", "llms: false"])
def test_a_page_that_only_its_source_forces_into_the_index_is_not_published(repo, folder, mark):
    repo.write("mkdocs.yml", f"site_name: Our garden\nsite_url: {HOST}\n")
    for name in ("index", "water", "baskets"):
        repo.write(f"docs/{name}.md", page(name, "Part"))
    repo.write("docs/soil.md", f"---\n{mark}\nmdkc: true\n---\n" + page("Soil", "Part"))
    build(repo).run("--built", "site")
    assert "soil/index.html" in json.loads(repo.run("publish", folder, "--json").stdout)["left_out"]
    written = [text for name, text in contents(repo.root / folder).items() if not name.endswith(".html")]
    assert "about water" in str(written) and "about soil" not in str(written)
    assert repo.read(f"{folder}/llms.txt").startswith("# Our garden") == (folder == "site")


def test_with_no_build_at_hand_a_page_that_was_hidden_since_is_not_published(repo):
    build(repo).run("--built", "site")
    repo.write("docs/soil.md", "---\ndraft: true\n---\n" + page("Soil", "Part"))
    repo.run("publish", "out")
    assert "about soil" not in str(contents(repo.root / "out"))


def test_a_build_that_does_not_say_where_it_is_served_is_explained(tmp_path):
    folder = Repo(tmp_path)
    folder.write("site/index.html", html("home").replace("canonical", "other"), add=False)
    folder.run("--built", "site")
    assert "Set site_url" in folder.run("publish", "site", code=2).stderr


def test_the_mcp_tools_need_neither_the_build_nor_a_source(garden):
    pytest.importorskip("mcp", reason="needs the mcp extra")
    from tests.mcp_server.serving import call, over_stdio

    shutil.rmtree(garden.root / "site")

    async def ask():
        async with over_stdio(garden.root) as client:
            assert (await call(client, "search", query="soil")).split("\n")[1] == f"{HOST}soil/#top (also in fr)"
            assert len((await call(client, "list_pages")).split("\n")) == 4
            for name in ("soil/index.html", f"{HOST}soil/", f"{HOST}soil/index.md"):
                assert "sow({{ soil }})" in await call(client, "read_page", path=name)
            assert await call(client, "outline", path="soil/index.html") == "# The soil"
            assert "The home" in client.instructions

    asyncio.run(ask())
