"""Whatever one page raises, the others are indexed, and that page is named and keeps no old text."""

import pytest

from mdkc_action import api
from mdkc_action.chunking import split
from mdkc_action.sites.site_map import SiteMap
from tests.repository import FILLER, page

HALF = '"\\ud800"'
BAD_PAGES = [
    f"---\ntitle: {HALF}\n---\n{FILLER}",
    f"---\ntags: [{HALF}]\n---\n{FILLER}",
    f"---\nslug: {HALF}\n---\n{FILLER}",
    f"---\nslug: {HALF}\nunlisted: true\n---\n{FILLER}",
    f"---\nname: {HALF}\n---\n{{{{ page.name }}}} {{frontMatter.name}} {FILLER}",
    f"export const name = {HALF};\n\n# {{name}}\n\n<Card title={{{HALF}}} /> &#xD800; [a](%ED%A0%80.md)",
    f"---\ntags: {'[' * 3000}{']' * 3000}\n---\n{FILLER}",
    "---\ntags: &a [*a]\n---\n" + FILLER,
    "---\ntags: [123456789012345678901234567890]\ndate: 9999-99-99\n---\n" + FILLER,
    "<div>" * 3000 + FILLER,
]
SITES = {
    "_config.yml": "url: https://garden.example",
    "docusaurus.config.js": "export default {url: 'https://garden.example', presets: ['classic']}",
    "hugo.toml": "baseURL = 'https://garden.example/'\ncontentDir = 'docs'",
    "mkdocs.yml": "site_url: https://garden.example/",
}


@pytest.mark.parametrize("configuration", SITES)
def test_pages_that_no_record_can_hold_end_no_command(repo, model, configuration):
    names = [f"bad{number}.md{'x' if 'export' in text else ''}" for number, text in enumerate(BAD_PAGES)]
    links = "".join(f"[It]({name}) " for name in names)
    repo.write(configuration, SITES[configuration])
    for name in names:
        repo.write(f"docs/{name}", "---\n---\n" + page("Secret", "One"))
    repo.write("docs/good.md", f"---\n---\n{page('Good', 'One')}\n{links}\n")
    repo.run()
    for name, text in zip(names, BAD_PAGES, strict=True):
        repo.write(f"docs/{name}", text)
    repo.edit("docs/good.md", "wind", "rain")
    for command in (
        ["--check"],
        ["search", "good"],
        ["doctor"],
        ["doctor", "--json"],
        model.flags,
        ["hook"],
        ["--all"],
    ):
        assert repo.run(*command, code=None).returncode != 2
    texts = {record["path"]: record["embed_text"] for record in repo.records()}
    assert "rain" in texts["docs/good.md"] and "Secret" not in str(texts)


@pytest.mark.parametrize("error", [KeyError("Tulip"), RecursionError(), MemoryError()])
@pytest.mark.parametrize(("owner", "function"), [(split, "split_document"), (SiteMap, "place")])
def test_a_bug_in_a_parser_costs_only_its_page(repo, monkeypatch, error, owner, function):
    repo.write("mkdocs.yml", SITES["mkdocs.yml"])
    repo.write("docs/bad.md", page("Bad", "One"))
    repo.write("docs/good.md", page("Good", "One") + "\n[It](bad.md)\n")
    api.update(repo.root)
    real = getattr(owner, function)

    def failing(*arguments):
        if "docs/bad.md" in arguments:
            raise error
        return real(*arguments)

    monkeypatch.setattr(owner, function, failing)
    repo.edit("docs/bad.md", "wind", "rain")
    repo.edit("docs/good.md", "wind", "rain")
    report = api.update(repo.root)
    assert (report.changed, report.removed) == (["docs/good.md"], ["docs/bad.md"])
    assert [note.path for note in report.problems] == ["docs/bad.md"] and "Tulip" not in str(report.problems)


def test_half_a_character_in_a_configuration_or_its_data_ends_no_run(repo):
    repo.write("_config.yml", SITES["_config.yml"])
    repo.write("_data/shed.yml", f"code: {HALF}\n")
    repo.write("bad.md", "---\n---\n{{ site.data.shed.code }}\n")
    repo.write("good.md", "---\n---\n" + page("Good", "One"))
    repo.write("book/mkdocs.yml", f"nav: [{{{HALF}: a.md}}]\n")
    repo.write("book/docs/a.md", FILLER)
    assert "good.md" in repo.report(code=None)["changed"]
