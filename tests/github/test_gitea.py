"""Mode commit against a real server, whose tokens, refusals and partial clones are not of our making."""

import pytest

from tests.github.act import why_not_act
from tests.github.fake_github import FakeGitHub
from tests.github.gitea import GiteaHub, running_gitea
from tests.repository import page

pytestmark = [
    pytest.mark.action_tools,
    pytest.mark.skipif(bool(why_not_act()), reason="Gitea runs in the namespace of .ci/action-tools offline"),
]


@pytest.fixture(scope="module")
def gitea(tmp_path_factory):
    with running_gitea(tmp_path_factory.mktemp("gitea")) as server:
        yield server


@pytest.fixture
def hub(gitea, tmp_path, repo):
    with FakeGitHub(tmp_path / "github") as github:
        hub = GiteaHub(tmp_path, github, repo, gitea)
        repo.write("docs/a.md", page("A", "Soil", "Water"))
        hub.push()
        yield hub


@pytest.mark.parametrize("checkout", [{}, {"sparse-checkout": "docs"}], ids=["shallow", "partial"])
def test_each_push_gets_its_index_and_pays_for_its_change(hub, model, enrich, checkout):
    for calls in (2, 1):
        pushed = hub.tip()
        run = hub.run(mode="commit", checkout=checkout, **enrich)
        assert (len(model.take()), run.outputs["commit-sha"], hub.tip("main^")) == (calls, hub.tip(), pushed)
        hub.clone().run("--check", "--require-enriched")
        hub.pull()
        hub.author.edit("docs/a.md", "about Water", f"about Water and {calls} cans")
        hub.push()


def test_a_push_during_the_run_is_indexed_too_and_nothing_is_paid_twice(hub, model, enrich):
    other = hub.clone()
    other.write("docs/b.md", page("B", "Pots"))
    other.commit("Meanwhile")

    def push_meanwhile(request):
        other.git("push", "-q", code=None)

    model.respond = push_meanwhile
    assert "Somebody pushed meanwhile" in hub.run(mode="commit", **enrich).log
    clone = hub.clone()
    assert clone.git("log", "--format=%s").splitlines() == ["Update the docs index", "Meanwhile", "Change"]
    assert len(model.requests) == len(clone.records()) == 3
    clone.run("--check", "--require-enriched")


def test_a_protected_branch_is_named_as_the_cause_and_the_advice_works(hub):
    hub.protect("main")
    (error,) = hub.run(mode="commit", fails=True).annotations("error")
    assert "The branch is protected. Set branch: docs-index" in error
    hub.run(mode="commit", branch="docs-index")
    assert (hub.tip(), len(hub.clone("docs-index").records())) == (hub.event.sha, 2)


def test_a_token_that_may_only_read_is_named_as_the_cause_and_the_input_replaces_it(hub, gitea):
    reader = {"token": gitea.token("reader", "read:repository")}
    run = hub.run(mode="commit", checkout=reader, fails=True)
    assert "The token may not do that" in run.annotations("error")[0] and reader["token"] not in run.log
    assert hub.run(mode="commit", checkout=reader, token=hub.token).outputs["commit-sha"] == hub.tip()
