"""A shallow clone lacks the commits in which an index once had the replies that a run is about to pay for."""

import pytest

from mdkc_action.github.older_commits import MANY_CALLS
from tests.repository import page

LONG_PAGE = page("Long", *map(str, range(MANY_CALLS)))


def withdraw_and_restore(hub, **inputs):
    """The page's replies are then in no artifact, and three commits back in the index's history."""
    hub.author.write("docs/long.md", LONG_PAGE)
    hub.push()
    hub.run(**inputs)
    hub.pull()
    hub.author.git("rm", "-q", "docs/long.md")
    for name in "cd":
        hub.author.write(f"docs/{name}.md", page(name, "Pots"))
        hub.push()
        hub.run(**inputs)
        hub.pull()
    hub.author.write("docs/long.md", LONG_PAGE)
    hub.push()
    hub.github.artifacts.clear()


@pytest.mark.parametrize(
    ("branch", "inputs"),
    [
        ("", {"mode": "commit"}),
        ("", {"mode": "write", "checkout": {"persist-credentials": False}}),
        ("", {"mode": "artifact", "max_calls": 5}),
        ("", {"mode": "commit", "checkout": {"sparse-checkout": "docs"}}),
        ("docs-index", {"mode": "commit"}),
        ("docs-index", {"mode": "commit", "checkout": {"fetch-depth": 0}}),
    ],
    ids=["commit", "write", "low limit", "partial clone", "index branch", "index branch in a full clone"],
)
def test_a_page_that_comes_back_is_not_paid_for_again(hub, model, enrich, branch, inputs):
    withdraw_and_restore(hub, mode="commit", branch=branch, **enrich)
    model.take()
    run = hub.run(branch=branch, **inputs, **enrich)
    assert (model.take(), run.outputs["pending"], run.annotations("warning")) == ([], "0", [])
    if "fetch-depth" not in inputs.get("checkout", {}):
        assert run.checkout.git("rev-list", "--count", hub.event.sha) == "1\n"
    run.checkout.git("fsck", "--connectivity-only")


def test_history_is_asked_for_only_before_many_calls_and_a_failure_only_warns(hub, model, enrich):
    def lose_origin(checkout):
        checkout.git("remote", "set-url", "origin", str(checkout.root / "gone"))

    assert hub.run(mode="write", before=lose_origin, **enrich).annotations("warning") == []
    hub.author.write("docs/long.md", LONG_PAGE)
    hub.push()
    run = hub.run(mode="write", before=lose_origin, **enrich)
    assert "Older commits were not searched" in run.annotations("warning")[0]
    assert run.outputs["pending"] == "0"
