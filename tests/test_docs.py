"""The manual says what the product does."""

import asyncio
import inspect
import json
import re
import tomllib
from dataclasses import fields
from pathlib import Path

import pytest
from typer.main import get_command

from mdkc_action import api
from mdkc_action.cli.app import make_app
from mdkc_action.config.settings import HELP, SHAPING, Settings
from mdkc_action.index.record import Record
from mdkc_action.pipeline.report import Report
from mdkc_action.sites.registry import GENERATORS
from mdkc_action.workspace import open_workspace
from tests.fake_embedder import FakeEmbedder
from tests.repository import page

PROJECT = Path(__file__).parents[1]
PAGES = [PROJECT / "README.md", *sorted((PROJECT / "docs").rglob("*.md"))]


def name_of(file):
    return file.relative_to(PROJECT).as_posix()


def text_of(name):
    return (PROJECT / name).read_text("utf-8")


def section(name, heading):
    return re.search(rf"(?ms)^#+ {heading}\n(.*?)(?=^#|\Z)", text_of(f"docs/reference/{name}"))[1]


def table(name, heading):
    lines = [line for line in section(name, heading).splitlines() if line.startswith("|")]
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines[2:]]


def first_column(name, heading):
    return {word for row in table(name, heading) for word in re.findall(r"`(\w+)`", row[0])}


def blocks(file, languages):
    return re.findall(rf"^ *```(?:{languages})\n(.*?)^ *```", file.read_text("utf-8"), re.M | re.S)


def commands(file):
    lines = [line for block in blocks(file, "sh") for line in block.splitlines()]
    lines += re.findall(r"^\$ (.*)", file.read_text("utf-8"), re.M)
    return [line for line in lines if line.startswith("mdkc-index")]


@pytest.mark.parametrize("file", [file for file in PAGES if commands(file)], ids=name_of)
def test_the_commands_on_a_page_work(file, repo, model, monkeypatch):
    for extra, module in {"eval": "toktok", "sync": "qdrant_client"}.items():
        if any(f"mdkc-index {extra}" in line for line in commands(file)):
            pytest.importorskip(module)
    repo.write("docs/index.md", page("Queues", "Retry failed jobs"))
    repo.write("docs/pots.md", page("Pots", "Clay", "Plastic"))
    question = {"id": "1", "question": "Which pots are clay?", "scope": None, "gold": [{"path": "docs/pots.md"}]}
    repo.write("questions.jsonl", json.dumps(question) + "\n")
    for export in ("old.jsonl", "new.jsonl"):
        repo.edit("docs/pots.md", "wind", "rain")
        repo.run()
        repo.run("export", "-o", export)
        repo.commit()
    repo.git("tag", "v1.0")
    repo.git("update-ref", "refs/remotes/origin/main", "HEAD")
    for share in (1, 3):
        repo.run("--shard", f"{share}/3", "--index", f"part-{share}-of-3.jsonl")
    with FakeEmbedder() as embedder:
        env = {"OPENAI_BASE_URL": model.url, "MDKC_EMBEDDING_BASE_URL": embedder.url}
        for line in commands(file):
            repo.shell("sh", "-c", line, env=env)


@pytest.mark.parametrize("file", [file for file in PAGES if blocks(file, "toml")], ids=name_of)
def test_the_settings_on_a_page_are_valid(file, repo):
    for block in blocks(file, "toml"):
        repo.write("mdkc.toml", block)
        assert set(open_workspace(repo.root).settings.from_file) == set(tomllib.loads(block))


@pytest.mark.parametrize("file", [*PAGES, PROJECT / "CHANGELOG.md"], ids=name_of)
def test_links_lead_somewhere(file):
    prose = re.sub(r"(?ms)^ *```.*?^ *```|`[^`\n]*`", "", file.read_text("utf-8"))
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = file.parent / path if path else file
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_the_manual_indexes_without_a_warning_and_the_readmes_search_is_real(repo):
    for file in PAGES:
        repo.write(name_of(file), file.read_bytes())
    report = repo.report()
    assert (report["documents"], report["warnings"]) == (len(PAGES), [])
    command, shown = re.search(r"^\$ mdkc-index (.*)\n([^`]*)", text_of("README.md"), re.M).groups()
    assert repo.run(*command.split()).stdout.strip() == shown.strip()


def test_every_page_is_in_the_readme():
    assert all(f"({name_of(file)})" in text_of("README.md") for file in PAGES[1:])


def test_the_table_of_settings_is_the_codes():
    rows = {
        row.split("|")[1]: row for row in text_of("docs/reference/settings.md").splitlines() if row.startswith("| `")
    }
    for setting in fields(Settings):
        if setting.name in HELP:
            (cell,) = (cell for cell in rows if f"`{setting.name}`" in cell)
            assert HELP[setting.name] in rows[cell]
            assert ("*" in cell) == (setting.name in SHAPING)
            if isinstance(setting.default, int | float | str) and setting.default != "":
                assert str(setting.default).removesuffix(".0").lower() in rows[cell].split("|")[2].lower()
    assert len(rows) == len(HELP)


def test_the_tables_of_fields_report_keys_and_generators_are_the_codes():
    assert first_column("records.md", "The record") == set(Record.__annotations__)
    assert first_column("commands.md", "The report") | {"dry_run"} == set(Report().as_json())
    assert first_column("generators.md", "Site generators") == set(GENERATORS) - {""}


def test_the_tables_of_commands_and_options_are_the_codes():
    def flags(command):
        return {max(option.opts, key=len) for option in command.params if option.opts[0].startswith("-")}

    def named(text):
        return set(re.findall(r"`(--?[a-z][-a-z]*)", text))

    root, everywhere = get_command(make_app()), {"-C", "--index"}
    assert named(section("commands.md", "mdkc-index")) == flags(root) - everywhere
    shown = {re.match(r"`([-\w]+)", row[0])[1]: named(row[2]) for row in table("commands.md", "Other commands")}
    for name in ("search", "eval", "mcp"):
        shown[name] |= named("".join(row[0] for row in table("commands.md", "Search methods")))
    assert shown == {name: flags(command) - everywhere for name, command in root.commands.items()}


def test_the_table_of_python_functions_is_the_codes():
    functions = {name: function for name in api.__all__ if inspect.isfunction(function := getattr(api, name))}
    shown = [re.findall(r"\w+", row[0]) for row in table("python.md", "Python")]
    assert {name: arguments for name, *arguments in shown} == {
        name: list(inspect.signature(function).parameters) for name, function in functions.items()
    }


def test_the_table_of_mcp_tools_is_the_servers(repo):
    pytest.importorskip("mcp")
    from tests.mcp_server.serving import over_stdio

    async def list_tools():
        async with over_stdio(repo.root) as client:
            return (await client.list_tools()).tools

    other_site = '[[sites]]\ndocs_dir = "fr"\nname = "jardin"\nlanguage = "fr"\nversion = "2"\n'
    repo.write("mkdocs.yml", "site_name: Garden\n")
    repo.write("mdkc.toml", '[[sites]]\ndocs_dir = "docs"\nlanguage = "en"\nversion = "1"\n' + other_site)
    repo.write("docs/pots.md", page("Pots", "Clay"))
    repo.write("fr/pots.md", page("Pots", "Argile"))
    repo.run()
    shown = {row[0].strip("`"): set(re.findall(r"\w+", row[1])) for row in table("mcp.md", "Tools")}
    assert shown == {tool.name: set(tool.input_schema["properties"]) for tool in asyncio.run(list_tools())}


def test_the_readmes_record_is_a_real_one():
    (shown,) = (json.loads(block) for block in blocks(PAGES[0], "json"))
    records = api.chunk(text_of(shown["path"]), shown["path"])
    assert shown in [{name: record[name] for name in shown} for record in records]
