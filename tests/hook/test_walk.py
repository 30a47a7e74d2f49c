"""A seeded random walk of ordinary git commands."""

import random

import pytest

from tests.hook.conftest import under
from tests.repository import page

NAMES = ["a.md", "docs/b.md", "docs/c.md", "d.md", "notes.txt"]


def work_of(repo):
    return {name: repo.read(name) for name in NAMES if (repo.root / name).exists()}


@under("plain", "prek", "pre-commit", "lefthook")
@pytest.mark.parametrize(("seed", "filtered"), [(0, False), (1, True)])
def test_no_edit_is_lost_and_every_hooked_commit_is_fresh(hooked, seed, filtered):
    if filtered:
        hooked.git("config", "filter.redact.clean", "sed s/Plaintext/Redacted/g")
        hooked.git("config", "filter.redact.smudge", "sed s/Redacted/Plaintext/g")
        hooked.write(".git/info/attributes", "*.md filter=redact\n", add=False)
    rng = random.Random(f"{seed}{hooked.runner}")
    commits = 0
    for step in range(28):
        for name in rng.sample(NAMES, 2):
            if rng.random() < 0.15:
                (hooked.root / name).unlink(missing_ok=True)
            else:
                hooked.write(name, page(name, "One", f"Plaintext {step}"), add=False)
        hooked.git("add", "--", rng.choice(NAMES), code=None)
        work = work_of(hooked)
        action = rng.choice(["commit", "commit", "commit", "by hand", "unstage", "undo", "abort", "skip", "stash"])
        if action == "commit":
            named = hooked.git("diff", "HEAD", "--name-only", "--diff-filter=M", "--", *NAMES).split()[:1]
            arguments = rng.choice([[], [], ["-a"], ["--amend"], named])
            hooked.commit_as_told("--allow-empty", *arguments)
            hooked.committed()
            commits += 1
        elif action == "by hand":
            hooked.run()
        elif action == "unstage":
            hooked.git("reset", "-q")
        elif action == "undo":
            hooked.git("reset", "-q", rng.choice(["--mixed", "--soft"]), "HEAD~1", "--", code=None)
        elif action == "abort":
            hooked.git("commit", "-m", "", *rng.choice([[], ["-a"]]), code=1)
        elif action == "skip":
            hooked.git("commit", "--no-verify", "--allow-empty", "-m", "Unhooked")
        else:
            hooked.git("stash", "-q")
            hooked.git("stash", "pop", "-q", code=None)
            work = work_of(hooked)
        assert work_of(hooked) == work, (step, action)
        assert not filtered or "Plaintext" not in str(hooked.records())
    assert commits >= 4
