"""The input `built`, in every mode."""

import shutil

import pytest

from tests.github.test_commit import once, push_another_page, touched
from tests.github.under_act import ACT
from tests.repository import FILLER, page

NAMES = ("index", "pots", "seeds")


def html(name):
    head = f'<title>{name}</title><link rel="canonical" href="https://example.com/{name}.html">'
    return (
        f"<html><head>{head}</head><body><main><h1>Built {name}</h1><p>About {name}. {FILLER}</p></main></body></html>"
    )


def build(work, names=NAMES):
    """An earlier step of the job."""
    for name in names:
        work.write(f"site/{name}.html", html(name), add=False)


@pytest.mark.parametrize("mode", ["artifact", "commit", "write"])
def test_a_build_is_indexed_and_published_and_a_second_run_pays_nothing(hub, model, enrich, mode):
    inputs = {"mode": mode, "built": "site", "publish": "site", "before": build} | enrich
    run = hub.run(**inputs)
    assert (len(model.take()), run.outputs["chunks"], run.annotations("warning")) == (3, "3", [])
    assert "[Built pots](https://example.com/pots.html.md): Summary" in run.checkout.read("site/llms.txt")
    hub.pull()
    hub.push()
    assert (hub.run(**inputs).outputs["pending"], model.take()) == ("0", [])


@pytest.mark.parametrize("branch", ["", "docs-index"])
def test_commit_commits_the_index_alone_from_a_checkout_in_a_folder(hub, branch):
    where = {"checkout": {"path": "code"}, "working_directory": "code", "built": "code/site"}
    hub.run(mode="commit", branch=branch, before=build, **where)
    files = [".mdkc/.gitattributes", *(f".mdkc/chunks/{name}.html.built.md.jsonl" for name in NAMES)]
    assert touched(hub, branch or "main") == files


def test_check_holds_the_committed_index_against_the_build(hub):
    hub.author.write("mdkc.toml", 'built = "site"\n')
    hub.push()
    hub.run(mode="commit", before=build)
    hub.pull()
    hub.push()
    hub.run(mode="check", built="site", before=build)
    run = hub.run(mode="check", built="site", before=lambda work: build(work, [*NAMES, "new"]), fails=True)
    assert run.outputs["documents-changed"] == "1"


def test_an_untracked_source_still_hides_its_page_from_a_commit(hub):
    def generate_and_build(work):
        work.write("docs/seeds.md", "---\nmdkc: false\n---\n" + page("Seeds", "Price"), add=False)
        build(work)

    hub.run(mode="commit", built="site", before=generate_and_build)
    assert [record["path"] for record in hub.clone().records()] == ["index.html", "pots.html"]


@pytest.mark.parametrize("is_during_the_run", [False, True])
def test_a_build_of_an_older_commit_is_not_committed_and_its_replies_are_kept(hub, model, enrich, is_during_the_run):
    push = push_another_page(hub)
    if is_during_the_run:
        hub.github.before_push = once(push)
    else:
        push()
    run = hub.run(mode="commit", built="site", publish="site", before=build, **enrich)
    assert "has moved on" in run.log and (run.outputs["changed"], run.outputs["commit-sha"]) == ("false", "")
    assert (hub.clone().records(), list(hub.uploaded()), len(model.take())) == ([], ["mdkc-index-replies"], 3)
    assert "Summary" in run.checkout.read("site/llms.txt")
    hub.pull()
    hub.push()
    hub.run(mode="commit", built="site", before=build, **enrich)
    assert ([record["enriched_by"] for record in hub.clone().records()], model.take()) == (["fake"] * 3, [])


def test_a_newer_commit_that_changed_only_the_index_is_no_obstacle(hub, enrich):
    hub.run(mode="commit", built="site", before=build)
    assert hub.run(mode="commit", built="site", before=build, **enrich).outputs["commit-sha"] == hub.tip()


def test_a_build_of_a_pull_requests_merge_is_refused_before_it_pays(hub, model, enrich):
    push_another_page(hub)()
    hub.author.git("switch", "-qc", "topic")
    hub.open_pull_request()
    run = hub.run(mode="commit", built="site", before=build, fails=True, **enrich)
    assert "github.head_ref" in run.annotations("error")[0] and model.take() == []


def test_a_forks_build_gets_a_preview(hub, model, enrich):
    hub.open_pull_request(fork=True, head="topic")
    run = hub.run(mode="commit", built="site", before=build, **enrich)
    assert (run.outputs["pending"], model.take(), hub.uploaded()) == ("3", [], {})


def test_shards_of_a_build_are_combined(hub, model, enrich, tmp_path):
    (parts := tmp_path / "parts").mkdir()
    for number in (1, 2):
        run = hub.run(mode="commit", shard=f"{number}/2", built="site", before=build, **enrich)
        shutil.copy(run.outputs["index-path"], parts)
    hub.run(mode="commit", parts=parts, built="site", before=build)
    assert ([record["enriched_by"] for record in hub.clone().records()], len(model.take())) == (["fake"] * 3, 3)


@pytest.mark.parametrize("mode", ["artifact", "commit"])
def test_each_refusal_names_the_input_that_overrules_it(hub, mode):
    def refusal(**inputs):
        return hub.run(mode=mode, fails=True, **inputs).annotations("error")[0]

    def build_little(work):
        build(work, ["index"])

    assert "no such folder" in refusal(built="site")
    hub.run(mode=mode, built="site", before=build)
    assert "the input allow-mass-delete" in refusal(built="site", before=build_little)
    assert hub.run(mode=mode, built="site", before=build_little, allow_mass_delete=True).outputs["chunks"] == "1"
    assert "the input from-source" in refusal()
    assert "Leave out built" in refusal(built="site", from_source=True)
    assert hub.run(mode=mode, from_source=True).outputs["chunks"] == "3"


@pytest.mark.parametrize("hub", [ACT], indirect=True)
def test_the_extra_is_installed_only_for_the_input(hub):
    for name in NAMES:
        hub.author.write(f"site/{name}.html", html(name))
    hub.author.write("mdkc.toml", 'built = "site"\n')
    hub.push()
    assert "Give that folder as the input built too" in hub.run(mode="commit", fails=True).log
    hub.run(mode="commit", built="site", publish="site")
    assert [record["built"] for record in hub.clone().records()] == [True] * 3
