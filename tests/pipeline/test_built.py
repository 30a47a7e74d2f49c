"""A built site goes through the same steps as source files do."""

import json
import os
import pickle
import random
import shutil

import pytest

from mdkc_action import api
from mdkc_action.pipeline.behind import look_at
from mdkc_action.workspace import open_workspace
from tests.pipeline.built_sites import HOST, build, field, html, paths
from tests.repository import Repo, page

pytest.importorskip("selectolax")

PAGES = ["beds.html", "index.html", "pots/index.html"]


@pytest.fixture
def built(repo):
    repo.write(".gitignore", "site\n")
    repo.write("mdkc.toml", f'built = "site"\nsite_url = "{HOST}"\n')
    build(repo, *PAGES)
    repo.run()
    repo.commit()
    return repo


def test_pages_need_no_source_and_no_git(tmp_path):
    folder = Repo(tmp_path)
    build(folder, *PAGES)
    assert folder.report("--built", "site", env={"MDKC_SITE_URL": HOST})["built"]
    assert list(field(folder, "url").values()) == [f"{HOST}beds.html#clay", f"{HOST}#clay", f"{HOST}pots/#clay"]
    assert {(record["format"], record["built"], record["language"]) for record in folder.records()} == {(3, True, "en")}


def test_a_new_theme_changes_no_record_and_an_edit_only_its_page(built, tmp_path):
    for path in PAGES:
        built.edit(f"site/{path}", "Menu", "A new menu", add=False)
        built.edit(f"site/{path}", "</title>", " 2.0</title>", add=False)
    built.run("--check")
    assert built.report()["changed"] == []
    built.edit("site/beds.html", "wind", "rain", add=False)
    clone = built.clone(tmp_path / "clone")
    stale = clone.report("--check", "--built", str(built.root / "site"), code=1)["stale"]
    assert [note["path"] for note in stale] == built.report()["changed"] == ["beds.html"]


def test_a_page_whose_bytes_are_the_same_is_not_converted_again(built, monkeypatch):
    from mdkc_action.pipeline.built_site import pages

    converted, real = [], pages.read_page
    monkeypatch.setattr(pages, "read_page", lambda path, *rest: converted.append(path) or real(path, *rest))
    build(built, *PAGES)
    built.edit("site/beds.html", "wind", "rain", add=False)
    assert api.update(built.root).changed == converted == ["beds.html"]


def test_a_worker_that_is_spawned_can_be_given_the_pages(built):
    origin = look_at(open_workspace(built.root), all_cores=False).origin
    assert pickle.loads(pickle.dumps(origin)).parse("beds.html") == origin.parse("beds.html")


def test_a_page_that_pagefind_would_pass_over_stays_out(built):
    build(built, "beds.html", more="<pre>&lt;main data-pagefind-body&gt;</pre>")
    assert built.report()["removed"] == []
    for path in PAGES[1:]:
        built.edit(f"site/{path}", "<main", "<main data-pagefind-body", add=False)
    assert built.report()["removed"] == ["beds.html"]


def test_selectors_choose_the_content(built):
    built.write(
        "site/beds.html", html("Beds", "Soil", more='<div id="x"><p>Kept.</p><p class="a">Gone.</p></div>'), add=False
    )
    built.run("--allow-mass-delete", env={"MDKC_KEEP_SELECTOR": "#x", "MDKC_DROP_SELECTORS": ":is(.a, .b),.c"})
    assert field(built, "text") == {"beds.html": "Kept."}
    assert "not a CSS selector" in built.run(env={"MDKC_KEEP_SELECTOR": "[["}, code=2).stderr


@pytest.mark.parametrize("harm", ["missing", "emptied", "most pages gone", "most pages blank", "development"])
def test_a_folder_that_is_no_whole_build_changes_nothing(built, harm):
    before = built.index_files()
    if harm in ("missing", "emptied"):
        shutil.rmtree(built.root / "site")
    if harm == "emptied":
        built.write("site/style.css", "", add=False)
    for path in PAGES[:2]:
        if harm == "most pages gone":
            (built.root / "site" / path).unlink()
        elif harm == "most pages blank":
            built.write(f"site/{path}", "", add=False)
        elif harm == "development":
            build(built, path, head='<script src="/livereload.js?port=1313"></script>')
    for flags in ([], ["--check"]):
        assert "Nothing was changed" in built.run(*flags, code=2).stderr
    assert built.index_files() == before
    built.run("doctor", code=2 if harm == "development" else 0)
    built.run("--allow-mass-delete", code=2 if harm == "development" else 0)
    assert len(paths(built)) == {"missing": 0, "emptied": 0, "development": 3}.get(harm, 1)


def test_the_folder_above_a_build_is_refused(repo):
    build(repo, *(f"html/{path}" for path in PAGES))
    assert f"Name {os.path.join('site', 'html')}." in repo.run("--built", "site", code=2).stderr


def test_settings_may_hide_most_pages_without_leave(built):
    assert built.report(env={"MDKC_EXCLUDE": "beds.html,pots/"})["removed"] == ["beds.html", "pots/index.html"]


def test_a_draft_that_a_development_server_left_behind_stays_out(built):
    build(built, *(f"a{number}.html" for number in range(20)))
    build(built, "a1.html", head='<script src="/livereload.js?port=1313"></script>')
    assert "a1.html: a development server" in built.run(code=3).stderr
    assert "a1.html" not in paths(built) and "a2.html" in paths(built)


@pytest.mark.skipif(os.name == "nt", reason="making a symbolic link takes a privilege")
def test_nothing_committed_leads_out_of_the_tree_and_no_link_out_of_the_folder(built, tmp_path):
    outside = Repo(tmp_path / "outside")
    build(outside, "secret.html")
    (built.root / "site/folder").symlink_to(outside.root / "site")
    (built.root / "site/file.html").symlink_to(outside.root / "site/secret.html")
    assert built.report()["changed"] == []
    for setting in ("../outside/site", "site/folder", ".git"):
        built.write("mdkc.toml", f'built = "{setting}"\n')
        assert "leads out of the working tree" in built.run(code=2).stderr
        built.run("search", "clay")
        built.run("hook")


def test_a_run_with_no_build_names_both_ways_on(built):
    built.write("mdkc.toml", "")
    built.write("a.md", page("A", "One"))
    for flags in ([], ["--check"], ["--all"]):
        message = built.run(*flags, code=2).stderr
        assert "--built" in message and "--from-source" in message
    assert paths(built) == PAGES
    built.write("b.md", page("B", "One"))
    built.run("--from-source", "--only", "a.md")
    assert field(built, "built") == {"a.md": False}


@pytest.mark.parametrize("settings", ['built = "site"\n', ""])
@pytest.mark.parametrize("flags", [[], ["--check"]])
def test_the_hook_says_one_line_and_changes_nothing(built, settings, flags):
    built.write("mdkc.toml", settings)
    built.write("a.md", page("A", "One"))
    built.edit("site/beds.html", "wind", "rain", add=False)
    done = built.run("hook", *flags)
    assert (done.stdout + done.stderr).splitlines() == [
        "The site's build decides the index, so the hook leaves it as it is."
    ]
    assert ".mdkc" not in built.git("status", "--short")


def test_only_changed_text_is_paid_for(built, model, tmp_path):
    assert built.report(*model.flags)["calls"] == 3
    built.commit()
    clone = built.clone(tmp_path / "clone")
    shutil.copytree(built.root / "site", clone.root / "site")
    clone.edit("site/beds.html", "wind", "rain", add=False)
    (clone.root / "site/pots").rename(clone.root / "site/jars")
    report = clone.report(*model.flags)
    assert (report["calls"], report["pending"]) == (1, 0)


@pytest.mark.parametrize("index", [".mdkc/chunks", "index.jsonl"])
def test_a_merge_gives_valid_files_with_the_replies_of_both_sides(built, model, tmp_path, index):
    shutil.rmtree(built.root / ".mdkc")
    built.write("mdkc.toml", built.read("mdkc.toml") + f'index = "{index}"\n')
    built.run("init")

    def publish(*sections):
        built.write("site/beds.html", html("Beds", *sections), add=False)
        built.run(*model.flags)
        built.commit()

    publish("Soil", "Secret")
    built.git("switch", "-qc", "other")
    publish("Soil", "Secret", "Frost")
    built.git("switch", "-q", "main")
    publish("Mulch", "Soil")
    built.git("merge", "other")
    assert "Secret" not in built.run("export").stdout
    built.write("site/beds.html", html("Beds", "Mulch", "Soil", "Frost"), add=False)
    clone = built.clone(tmp_path / "clone", "--depth=1")
    report = clone.report("--built", str(built.root / "site"), *model.flags)
    assert (report["changed"], report["calls"], report["pending"]) == (["beds.html"], 0, 0)


def test_git_takes_the_records_of_a_folder_whose_name_it_ignores(built):
    build(built, "site/index.html")
    built.run()
    built.commit()
    assert "site/index.html.built.md.jsonl" in built.git("ls-files")


def test_shards_combine_into_the_same_index(built):
    whole = built.index_files()
    shutil.rmtree(built.root / ".mdkc/chunks")
    for shard in (1, 2):
        built.run("--shard", f"{shard}/2", "--index", f"part-{shard}-of-2.jsonl")
    built.run("combine", "part-1-of-2.jsonl", "part-2-of-2.jsonl")
    assert built.index_files() == whole


@pytest.mark.parametrize("settings", ['built = "site"\n', ""])
def test_reading_needs_no_folder(built, tmp_path, settings):
    built.edit("site/beds.html", "wind", "rain", add=False)
    built.run()
    built.commit()
    clone = built.clone(tmp_path / "clone")
    clone.write("mdkc.toml", settings)
    found = clone.run("search", "rain")
    assert "beds.html" in found.stdout and not found.stderr
    assert f"{HOST}beds.html#clay" in clone.run("show", "beds.html").stdout
    assert "such as beds.html" in clone.run("show", "README.md", code=2).stderr
    assert "beds.html" in clone.run("diff", "HEAD~").stdout
    assert "built site, 3 pages" in clone.run("doctor").stdout
    assert api.search("rain", clone.root)[0].record["path"] == "beds.html"
    assert len(list(api.read_index(clone.root))) == 3
    pytest.importorskip("toktok")
    clone.write("q.jsonl", json.dumps({"id": 1, "question": "rain", "gold": [{"url": f"{HOST}beds.html"}]}))
    assert "windows-512c" in clone.run("eval", "q.jsonl", "--arm", "free").stdout


def test_doctor_names_what_stays_out_and_holds_the_index_against_a_folder(built):
    built.write(
        "site/app.html", '<html><body><div id="root"></div><script src="a.js"></script></body></html>', add=False
    )
    build(built, "plans.html", head='<meta name="robots" content="noindex">')
    assert "2 built pages left out" in built.run().stdout
    found = json.loads(built.run("doctor", "--json").stdout)
    assert [(one["path"], "JavaScript" in one["reason"]) for one in found["not_read"]] == [("app.html", True)]
    assert [one["path"] for one in found["left_out"]] == ["plans.html"]
    assert "noindex" in built.run("show", "site/plans.html", code=2).stderr
    built.run("doctor", "--built", "site")
    built.edit("site/beds.html", 'id="clay"', "", add=False)
    assert "no such anchor" in built.run("doctor", "--built", "site", code=1).stdout


@pytest.mark.parametrize("seed", range(2))
def test_an_update_equals_a_build_from_nothing(repo, seed):
    chance, names = random.Random(seed), ["a", "b", "v1/a", "c/d"]
    choices = {
        "mkdocs.yml": ["", f"site_url: {HOST}", "exclude_docs: b.md"],
        "mdkc.toml": ["", "skip_when = {a = 1}", f"site_url = '{HOST}x'", "exclude = ['/a/']", "max_chars = 100"],
        **{f"docs/{name}.md": ["", "---\nmdkc: false\n---", "---\na: 1\n---", "---\ntags: [x]\n---"] for name in names},
        **{
            f"site/{name}/index.html": [html(name, "A"), html(name, "A", "B"), html(name, language="fr"), ""]
            for name in names
        },
    }
    repo.write(".gitignore", "site\n")
    build(repo, "index.html")
    for step in range(10):
        for path in chance.sample(sorted(choices), 3 if step else len(choices)):
            repo.write(path, chance.choice(choices[path]), add=False)
        repo.git("add", "-A")
        if chance.random() < 0.25:
            shutil.rmtree(repo.root / ".git/mdkc", ignore_errors=True)
        repo.run("--built", "site", "--allow-mass-delete")
        fresh = Repo(repo.root.parent / f"fresh{step}")
        shutil.copytree(repo.root, fresh.root, ignore=shutil.ignore_patterns(".git", ".mdkc"))
        fresh.run("--built", "site")
        assert repo.index_files() == fresh.index_files(), step
