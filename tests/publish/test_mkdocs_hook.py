"""The recipe for MkDocs' own ways to deploy, with real MkDocs and mike."""

import gzip
from pathlib import Path

import pytest

from tests.repository import page

pytest.importorskip("mike", reason="needs the extra test-sites")

HOOK = Path(__file__).parents[2] / "examples/mkdocs_hook.py"


@pytest.mark.parametrize(
    ("command", "folder"), [("mkdocs gh-deploy", ""), ("mike deploy --push 1.0 latest", "1.0/")], ids=["mkdocs", "mike"]
)
def test_what_publish_wrote_is_deployed_and_nothing_is_paid_again(repo, model, tmp_path, command, folder):
    repo.write("mkdocs.yml", f"site_name: Garden\nsite_url: https://example.com/\nhooks: [{HOOK.name}]\n")
    repo.write(HOOK.name, HOOK.read_bytes())
    repo.write("mdkc.toml", f'model = "fake"\nbase_url = "{model.url}"\n')
    repo.write("docs/index.md", page("Welcome", "Soil"))
    repo.write("docs/pots.md", page("Pots", "Clay"))
    repo.run()
    repo.commit()
    work = repo.clone(tmp_path / "work", "--depth=1")
    work.shell(*command.split())

    site = repo.clone(tmp_path / "site", "--branch=gh-pages")
    assert f"(https://example.com/{folder}pots/index.md)" in site.read(f"{folder}llms.txt")
    assert "All about Clay" in site.read(f"{folder}pots/index.md")
    assert b"by fake" in gzip.decompress((site.root / folder / "mdkc-index.jsonl.gz").read_bytes())
    assert len(model.requests) == 2 and work.git("status", "--short", "--untracked-files=no") == ""
