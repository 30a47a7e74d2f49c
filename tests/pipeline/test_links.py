"""Symbolic links are followed to tracked files, and to nothing else."""

import os

import pytest

from tests.repository import page

pytestmark = pytest.mark.skipif(os.name == "nt", reason="making a symbolic link takes a privilege")


@pytest.fixture
def site(repo):
    repo.write("mkdocs.yml", "site_url: https://garden.example/\n")
    repo.write("docs/index.md", page("Home", "Pots"))
    repo.write("tools/guide/hose.md", page("Hose", "Reel"))
    repo.write("CHANGES.md", page("Changes", "One"))
    return repo


def link(repo, links):
    for path, target in links.items():
        (repo.root / path).symlink_to(target)
        repo.git("add", path)


def routes(repo):
    repo.run()
    return {one["path"]: one["url"].partition("#")[0].removeprefix("https://garden.example/") for one in repo.records()}


def test_a_linked_file_or_folder_is_served_where_the_link_is(site, tmp_path):
    link(site, {"NEWS.md": "CHANGES.md", "docs/news.md": "../NEWS.md", "docs/tools": "../tools/guide"})
    assert routes(site) == {"docs/index.md": "", "docs/news.md": "news/", "docs/tools/hose.md": "tools/hose/"}
    site.edit("CHANGES.md", "One", "Two", add=False)
    assert site.report()["changed"] == ["docs/news.md"]
    site.commit()
    site.clone(tmp_path / "plain", "-c", "core.symlinks=false").run("--check")


def test_a_page_is_indexed_once_and_a_link_brings_back_nothing_that_is_left_out(site, tmp_path):
    (tmp_path / "outside.md").write_text(page("Outside", "Secret"))
    site.write("untracked.md", page("Untracked", "Secret"), add=False)
    for path in ("private/a.md", "_drafts/b.md", ".env", "notes.txt", "docs/hidden.md"):
        site.write(path, page("Hidden", "Secret"))
    site.write("mdkc.toml", 'exclude = ["private/"]\n')
    site.write("mkdocs.yml", "site_url: https://garden.example/\nexclude_docs: hidden.md\n")
    targets = ["index.md", "hidden.md", "../private/a.md", "../_drafts/b.md", "../.env", "../notes.txt"]
    targets += ["../untracked.md", "../../outside.md", str(tmp_path / "outside.md"), "9.md"]
    link(site, {f"docs/{number}.md": target for number, target in enumerate(targets)} | {"docs/up": ".."})
    assert list(routes(site)) == ["docs/index.md"]
    assert "a symbolic link that leads to no tracked page (7)" in site.run("doctor").stdout
