"""What a run does with a repository's sites."""

import random
import shutil
import subprocess
import sys
import time
from datetime import UTC, datetime, timedelta
from itertools import permutations

import pytest

from tests.repository import FILLER, page

HOST = "https://garden.example/"
MKDOCS = f"site_url: {HOST}\nnav:\n- Pots: pots.md\n- Beds: beds.md\n"
UNTITLED = f"## Care\n\nSome advice on terracotta. {FILLER}\n"


@pytest.fixture
def site(repo):
    repo.write("mkdocs.yml", MKDOCS)
    repo.write("docs/pots.md", UNTITLED)
    repo.write("docs/beds.md", page("Raised beds", "Soil"))
    repo.write("NOTES.md", page("Notes", "Ours"))
    repo.run()
    repo.commit()
    return repo


def urls(repo):
    return {record["path"]: record["url"] for record in repo.records()}


def test_the_site_is_found_with_no_init_and_the_summary_says_what_is_left_out(site):
    assert urls(site) == {"docs/pots.md": HOST + "pots/#care", "docs/beds.md": HOST + "beds/#soil"}
    site.edit("mkdocs.yml", f"site_url: {HOST}\n", "")
    assert "1 Markdown file left out and 2 pages with no address." in site.run().stdout


def test_site_none_turns_recognition_off(site):
    site.run(env={"MDKC_SITE": "none"})
    assert urls(site) == dict.fromkeys(["NOTES.md", "docs/pots.md", "docs/beds.md"])


@pytest.mark.parametrize(
    ("old", "new", "changed", "removed"),
    [
        ("nav:", "copyright: Ours\nnav:", [], []),
        ("Beds:", "Borders:", [], []),
        ("Pots:", "Big pots:", ["docs/pots.md"], []),
        ("nav:", "exclude_docs: beds.md\nnav:", [], ["docs/beds.md"]),
        ("garden.", "yard.", ["docs/beds.md", "docs/pots.md"], []),
    ],
)
def test_a_configuration_edit_changes_only_the_pages_it_bears_on(site, tmp_path, old, new, changed, removed):
    site.edit("mkdocs.yml", old, new)
    site.commit()
    checked = site.clone(tmp_path / "clone").report("--check", code=1 if changed + removed else 0)
    assert [note["path"] for note in checked["stale"]] == changed + removed
    report = site.report()
    assert (report["changed"], report["removed"]) == (changed, removed)


def test_a_setting_for_one_folder_changes_only_its_pages(site):
    site.write("docs/v1/pots.md", page("Pots", "Clay"))
    site.run()
    site.write("mdkc.toml", 'skip_when = {a = 1}\n[[sites]]\ndocs_dir = "docs/v1"\nversion = 1\nlatest = false\n')
    assert site.report()["changed"] == ["docs/v1/pots.md"]
    assert [(record["version"], record["latest"]) for record in site.records()][-1] == ("1", False)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('skip_when = "internal"', "skip_when: should be a table"),
        ('[sites]\ndocs_dir = "a"', "[[sites]]"),
        ('[[sites]]\ndocs_dir = "a"\nurl = "b"', "table 1: url: unknown key"),
        ('[[sites]]\nname = "a"', "table 1: docs_dir: is missing"),
        ('[[sites]]\ndocs_dir = "a"\nsite = "b"', "table 1: site: should be one of"),
        ('[[sites]]\ndocs_dir = "a"\nlanguage = "English"', "table 1: language"),
    ],
)
def test_a_bad_site_setting_is_refused(repo, text, message):
    repo.write("mdkc.toml", text)
    assert message in repo.run(code=2).stderr


@pytest.mark.parametrize("configuration", ["mkdocs.yml", "docusaurus.config.ts"])
def test_an_ordinary_hook_run_parses_no_configuration(repo, configuration):
    repo.write(configuration, MKDOCS if "mkdocs" in configuration else "export default {presets: ['classic']}")
    repo.write("docs/pots.md", page("Pots", "Clay"))
    repo.run("hook")
    repo.commit()
    repo.write("docs/new.md", page("New", "Clay"))
    loaded = repo.shell(
        sys.executable, "-X", "importtime", "-m", "mdkc_action", "hook", stdin=subprocess.DEVNULL
    ).stderr
    assert "docs/new.md" in urls(repo)
    assert not {"yaml", "tree_sitter", "wcmatch", "tomllib"} & {line.split()[-1] for line in loaded.splitlines()}


def test_a_borrowed_title_is_not_shown_to_the_model_and_costs_no_call_when_it_changes(site, model, tmp_path):
    site.edit("mkdocs.yml", "Pots:", "Urns:")
    site.run(*model.flags)
    assert site.records()[-1]["section_path"] == ["Urns", "Care"] and "Urns" not in str(model.requests)
    site.commit()
    clone = site.clone(tmp_path / "clone")
    clone.git("mv", "docs/pots.md", "docs/clay-jars.md")
    report = clone.report(*model.flags)
    assert (report["calls"], report["pending"]) == (0, 0)
    assert clone.records()[-1]["section_path"] == ["Clay jars", "Care"]


def test_a_reply_that_happens_to_use_the_borrowed_title_is_still_reused(site, model, tmp_path):
    site.edit("mkdocs.yml", "Pots:", "Amphorae2000:")
    site.run(*model.flags)
    file = ".mdkc/chunks/docs/pots.md.jsonl"
    site.edit(file, '"summary":"', '"summary":"Amphorae2000 ')
    site.commit()
    assert site.clone(tmp_path / "clone").report("--all", *model.flags)["calls"] == 0


def test_an_included_file_is_indexed_once_for_as_long_as_it_is_included(site):
    site.write("mkdocs.yml", MKDOCS + "markdown_extensions: [pymdownx.snippets: {base_path: docs}]\n")
    site.write("docs/part.md", f"## Frost\n\n{FILLER}\n")
    site.write("docs/titled.md", f"---\ntitle: Wind\n---\n{FILLER}\n")
    site.write("docs/long.md", f"{FILLER}\n\nMore.\n")
    includes = '\n--8<-- "part.md"\n\n--8<-- "titled.md"\n\n--8<-- "long.md:3:"\n\n--8<-- "pots.md"\n'
    site.write("docs/beds.md", page("Beds", "Soil") + includes)
    site.run()
    assert set(urls(site)) == {f"docs/{name}.md" for name in ("beds", "pots", "titled", "long")}
    assert "another page includes it" in site.run("show", "docs/part.md", code=2).stderr
    site.write("docs/beds.md", "---\ndraft: true\n---\n" + includes)
    assert site.report()["changed"] == ["docs/part.md"]


def test_shards_agree_on_which_files_are_included(repo):
    for number in range(6):
        repo.write(f"host{number}.md", page("Host", "One") + f'\n--8<-- "part{number}.md"\n')
        repo.write(f"part{number}.md", FILLER)
    for shard in (1, 2):
        repo.run("--shard", f"{shard}/2", "--index", f"part-{shard}-of-2.jsonl")
    parts = repo.records("part-1-of-2.jsonl") + repo.records("part-2-of-2.jsonl")
    assert {record["path"] for record in parts} == {f"host{number}.md" for number in range(6)}


def test_an_embargo_ends_and_a_page_expires_with_no_edit(repo):
    soon = datetime.now(UTC).replace(microsecond=0) + timedelta(seconds=4)
    repo.write("hugo.toml", "")
    repo.write("content/new.md", f"---\npublishDate: {soon.isoformat()}\n---\n{FILLER}")
    repo.write("content/old.md", f"---\nexpiryDate: {soon.isoformat()}\n---\n{FILLER}")
    repo.run()
    assert list(urls(repo)) == ["content/old.md"] or datetime.now(UTC) >= soon
    time.sleep(max((soon - datetime.now(UTC)).total_seconds(), 0))
    repo.run()
    assert list(urls(repo)) == ["content/new.md"]


def test_a_cascade_in_toml_hides_a_section_without_being_taken_for_a_slip(repo):
    repo.write("hugo.toml", "")
    repo.write("content/next/_index.md", f"+++\n[cascade]\ndraft = true\n+++\n{FILLER}")
    repo.write("content/next/a.md", FILLER)
    repo.write("content/a.md", FILLER)
    repo.run()
    assert list(urls(repo)) == ["content/a.md"]


def test_an_unreadable_configuration_keeps_its_records_gains_no_page_and_blocks_no_commit(site, model):
    before = site.index_files()
    site.write("mkdocs.yml", MKDOCS + "exclude_docs: [")
    site.write("docs/secret.md", page("Secret", "One"))
    assert "mkdocs.yml: not valid YAML" in site.run(*model.flags, "--all", code=3).stderr
    assert "mkdocs.yml" in site.run("hook").stderr
    site.run("--check", code=3)
    assert site.index_files() == before and not model.requests

    site.write("docs/beds.md", "---\nunlisted: true\n---\n" + FILLER)
    assert site.report(code=3)["removed"] == ["docs/beds.md"]
    site.write("mkdocs.yml", MKDOCS)
    assert site.report()["changed"] == ["docs/secret.md"]


JEKYLL = {
    "_config.yml": f"url: {HOST}\n",
    "_data/shed.yml": "code: Tulip\ncolour: Green\n",
    "_includes/key.md": "The key is under Tulip.\n",
    "own.md": "---\n---\n# Own\n\nTulip\n",
    "data.md": "---\n---\n# Data\n\n{{ site.data.shed.code }}\n",
    "host.md": "---\n---\n# Host\n\n{% include key.md %}\n",
    "same.md": "---\n---\n# Same\n\n{{ site.data.shed.colour }} at {{ site.url }}\n",
}


@pytest.fixture
def jekyll(repo):
    for path, text in JEKYLL.items():
        repo.write(path, text)
    repo.run()
    return repo


@pytest.mark.parametrize(
    ("edited", "lost"), [("own.md", "own.md"), ("_data/shed.yml", "data.md"), ("_includes/key.md", "host.md")]
)
def test_a_page_of_an_unreadable_site_loses_its_old_text(jekyll, edited, lost):
    jekyll.write("_config.yml", "url: [")
    jekyll.edit(edited, "Tulip", "Secret")
    assert jekyll.report(code=3)["removed"] == [lost]
    assert "Secret" not in str(jekyll.records())


def test_an_unreadable_configuration_freezes_only_its_own_site(jekyll):
    jekyll.write("deploy/_config.yml", "{{- if .Values.x }}\nx: 1\n")
    jekyll.edit("own.md", "Tulip", "Rose")
    assert jekyll.report()["changed"] == ["own.md"]
    jekyll.write("deploy/notes.md", "---\n---\n" + FILLER)
    jekyll.edit("own.md", "Rose", "Iris")
    assert jekyll.report(code=3, env={"MDKC_SITE_URL": HOST})["changed"] == ["own.md"]


def test_a_configuration_that_was_cut_short_still_has_the_pages_that_were_its_own(repo):
    repo.write("web/mkdocs.yml", "docs_dir: ../docs\nexclude_docs: secret.md\n")
    repo.write("docs/pots.md", UNTITLED)
    repo.write("docs/secret.md", UNTITLED)
    repo.run()
    repo.write("web/mkdocs.yml", "docs_dir: [")
    assert repo.report(code=3)["documents_changed"] == 0


@pytest.mark.parametrize(
    ("path", "old", "new"), [("_config.yml", "url:", "exclude: [own.md]\nurl:"), ("_data/shed.yml", "Tulip", "Rose")]
)
def test_search_knows_when_a_configuration_or_a_data_file_is_newer(jekyll, path, old, new):
    assert "behind" not in jekyll.run("search", "tulip").stderr
    jekyll.edit(path, old, new, add=False)
    assert "behind the documents: 1 page" in jekyll.run("search", "tulip").stderr


def test_a_fault_in_a_file_that_is_no_page_is_not_reported(site):
    site.write("tests/latin.md", b"caf\xe9")
    assert site.report()["problems"] == []


def test_broken_front_matter_that_may_opt_out_publishes_nothing(site):
    site.write("docs/beds.md", "---\ntitle: a: b\nunlisted: true\n---\n" + FILLER)
    assert "`unlisted`" in site.run(code=3).stderr and "docs/beds.md" not in urls(site)


def test_the_merge_driver_gives_a_sites_page_the_records_of_a_run(site):
    site.run("init")
    site.write("docs/pots.md", UNTITLED + "\n" + "\n".join(f"## {name}\n\n{name}. {FILLER}\n" for name in "ABC"))
    site.run()
    site.commit()
    site.git("branch", "other")
    for branch, old in (("other", "terracotta"), ("main", "C. ")):
        site.git("switch", "-q", branch)
        site.edit("docs/pots.md", old, "changed ")
        site.run()
        site.commit()
    site.git("merge", "other")
    site.run("--check")
    assert site.records()[-1]["section_path"] == ["Pots", "C"]


def test_init_says_what_it_found_and_writes_none_of_it_down(site):
    assert f"mkdocs site in mkdocs.yml, published at {HOST}" in site.run("init").stdout
    assert all(line.startswith("#") for line in site.read("mdkc.toml").splitlines() if line)


FRONTS = ["", "title: T", "draft: true", "slug: s", "publishDate: 2999-01-01", "expiryDate: 2001-01-01", "mdkc: true"]
FRONTS += ["audience: staff", "cascade: {draft: true}", "cascade: {params: {audience: staff}}", "unlisted: true"]
CONFIGURATIONS = {
    "hugo.toml": ["", f"baseURL = '{HOST}'", "ignoreFiles = ['b']", "[languages.en]\n[languages.fr]"],
    "mkdocs.yml": ["", MKDOCS, "nav: [{A: a.md}]", "nav: [{B: a.md}, c.md]", "exclude_docs: b.md"],
    "docs/CNAME": ["a.example"],
    "mdkc.toml": [
        "",
        "skip_when = {audience = 'staff'}",
        "site = 'none'",
        f"site_url = '{HOST}x'",
        "include = ['*.md']",
    ],
}
PAGES = ["content/_index.md", "content/s/_index.md", "content/s/a.md", "content/s/a.fr.md", "content/b/index.md"]
PAGES += ["content/b/c.md", "docs/a.md", "docs/b.md", "docs/c.md", "docs/index.md", "docs/README.md", "README.md"]


@pytest.mark.parametrize("seed", range(4))
def test_an_update_equals_a_build_from_nothing(repo, seed):
    chance = random.Random(seed)

    def change(path):
        if path in CONFIGURATIONS:
            return repo.write(path, chance.choice(CONFIGURATIONS[path]), add=False)
        front = chance.choice(FRONTS) if chance.random() < 0.5 else ""
        include = f'--8<-- "{chance.choice(PAGES[6:9])}"' if chance.random() < 0.5 else ""
        return repo.write(
            path, f"---\n{front}\n---\n{chance.choice(['', '# H'])}\n\n{FILLER}\n\n{include}\n", add=False
        )

    for path in [*PAGES, "hugo.toml", "mkdocs.yml"]:
        change(path)
    for step in range(12):
        for path in chance.sample([*PAGES, *PAGES[6:10] * 2, *CONFIGURATIONS], 2):
            if chance.random() < 0.2:
                (repo.root / path).unlink(missing_ok=True)
            else:
                change(path)
        repo.git("add", "-A")
        if chance.random() < 0.25:  # as in a fresh clone
            shutil.rmtree(repo.root / ".git/mdkc", ignore_errors=True)
        repo.run()
        fresh = type(repo).create(repo.root.parent / f"fresh{step}")
        shutil.copytree(repo.root, fresh.root, ignore=shutil.ignore_patterns(".git", ".mdkc"), dirs_exist_ok=True)
        fresh.git("add", "-A")
        fresh.run()
        assert repo.index_files() == fresh.index_files(), step


@pytest.mark.parametrize("order", list(permutations(["docs/1.0", "docs/2.0", "docs/2.0/beta"])))
def test_each_folder_of_a_site_takes_its_own_table_in_any_order(repo, order):
    repo.write("hugo.toml", 'baseURL = "https://kiln.test/"\n')
    for folder in ("blog", *order):
        repo.write(f"content/{folder}/pots.md", page("Pots", "Clay"))
    repo.write("mdkc.toml", "".join(f'[[sites]]\ndocs_dir = "content/{one}"\nversion = "{one}"\n' for one in order))
    repo.run()
    assert {record["url"]: record["version"] for record in repo.records()} == {
        f"https://kiln.test/{folder}/pots/#clay": folder if folder in order else None for folder in ("blog", *order)
    }
