"""Talk to origin: credentials, branch tips, and a push that only ever fast-forwards."""

import base64
import os
import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from tempfile import TemporaryFile
from typing import TYPE_CHECKING, Any

from mdkc_action.errors import MdkcError
from mdkc_action.github.git_config import configure_git
from mdkc_action.repo.git import Repository
from mdkc_action.repo.process import GitError, gitpython

if TYPE_CHECKING:
    from git import Git

_ADVICE = {
    r"GH001": "A file is too large. Keep the index as a folder, or use mode: artifact.",
    r"GH009|PUSH PROTECTION|cannot contain secrets": (
        "GitHub's push protection found a secret in the index, which repeats the documents' text. Take it out of the "
        "page that GitHub names, or exclude that page; if it is only an example, allow it at GitHub's link."
    ),
    r"verified signatures": (
        "The branch takes only signed commits, and ours are not signed. Set branch: docs-index to keep the index on a "
        "branch that the rule does not cover."
    ),
    r"GH006|GH013|protected branch|rule violation": (
        "The branch is protected. Set branch: docs-index to keep the index on a branch of its own, "
        "or give as token an App's token that may bypass the rule."
    ),
    r"\b40[13]\b|[Pp]ermission|not granted|Authentication failed|could not read Username|not found": (
        "The token may not do that. Add contents: write to the job's permissions, or give a token that may push."
    ),
}


class Remote:
    def __init__(self, repository: Repository, token: str) -> None:
        """Signs in with `token`; without one, as actions/checkout left it, or else as the job."""
        self._repository = repository
        server = os.environ["GITHUB_SERVER_URL"].rstrip("/") + "/"
        if token or not repository.ask("config", "--get-urlmatch", "http.extraheader", server):
            secret = base64.b64encode(f"x-access-token:{token or os.environ.get('MDKC_JOB_TOKEN', '')}".encode())
            # An empty value clears the header that checkout left; GitHub refuses a request with two.
            for header in ("", f"Authorization: Basic {secret.decode()}"):
                configure_git(f"http.{server}.extraheader", header)

    def tips(self, *branches: str) -> dict[str, str]:
        """The commit of each branch that exists."""
        refs = {f"refs/heads/{branch}": branch for branch in branches}
        with self._trying_to("list the branches of origin") as git:
            lines = [line.partition("\t") for line in str(git.ls_remote("origin", *refs)).split("\n")]
        return {refs[ref]: commit for commit, _, ref in lines if ref in refs}

    def fetch(self, *branches: str) -> dict[str, str]:
        """The same, with each commit here. The caller's refs and history stay as they are."""
        tips = self.tips(*branches)
        if wanted := {tip for tip in tips.values() if not self._has(tip)}:
            is_shallow = self._repository.ask("rev-parse", "--is-shallow-repository") == "true"
            self._fetch(*sorted(wanted), depth=1 if is_shallow else None)
        return tips

    @contextmanager
    def deepened(self, worktree: Repository, depth: int) -> Iterator[None]:
        """Give a shallow clone this many commits of a worktree's HEAD. Afterwards its history is as short as it was."""
        file = worktree.common_dir / "shallow"
        if not file.exists():
            yield
            return
        boundary = file.read_bytes()
        try:
            self._fetch(worktree.run("rev-parse", "HEAD").decode().strip(), depth=depth)
            yield
        finally:
            file.write_bytes(boundary)

    def fetch_missing(self, blobs: Collection[str]) -> None:
        """A partial clone gets commits without their files. Left to itself, git would ask for those one at a time."""
        if blobs and self._repository.ask("config", "--type=bool", "remote.origin.promisor") == "true":
            with TemporaryFile() as wanted:
                wanted.write("\n".join(sorted(blobs)).encode())
                wanted.seek(0)
                # Told which commits are here, origin would take their files to be here too.
                self._fetch(setting="fetch.negotiationAlgorithm=noop", stdin=True, istream=wanted)

    def push(self, commit: str, branch: str, branches: tuple[str, ...], seen: Mapping[str, str]) -> bool:
        """False when one of `branches` has moved since it was `seen`."""
        # Asked first because git itself would accept a push that revives a deleted or rewound branch.
        if self.tips(*branches) != seen:
            return False
        refspec = f"{commit}:refs/heads/{branch}"
        try:
            with self._trying_to(f"push to {branch}") as git:
                git.push("origin", refspec, no_follow_tags=True, no_signed=True, recurse_submodules="no")
        except MdkcError:
            if (now := self.tips(*branches)) == seen:
                raise
            return now.get(branch) == commit  # the connection can drop after the push has landed
        return True

    def _has(self, commit: str) -> bool:
        """Asked in any plainer way, a partial clone would fetch the commit with its whole history."""
        return self._repository.ask("rev-list", "--no-walk", "--missing=allow-any", commit) == commit

    def _fetch(self, *commits: str, setting: str | None = None, **options: Any) -> None:
        with self._trying_to("fetch from origin") as git:
            git(c=setting).fetch(
                "origin", *commits, no_tags=True, no_recurse_submodules=True, no_write_fetch_head=True, **options
            )

    @contextmanager
    def _trying_to(self, purpose: str) -> Iterator["Git"]:
        try:
            with gitpython(self._repository.root) as git:
                yield git
        except GitError as error:
            fixes = (fix for pattern, fix in _ADVICE.items() if re.search(pattern, error.stderr))
            advice = next(fixes, "Remove the cause that git names, and run the workflow again.")
            said = " ".join(error.stderr.split())
            raise MdkcError(f"Could not {purpose}. {advice} Git said: {said}") from None
