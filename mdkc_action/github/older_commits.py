"""Before a run pays for many chunks, look for their replies in the commits that a shallow clone lacks."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import mkdtemp

from mdkc_action.cache.journal import Journal
from mdkc_action.errors import MdkcError
from mdkc_action.github.job import Job, repository_of
from mdkc_action.github.remote import Remote
from mdkc_action.github.tree import staged_aside
from mdkc_action.index.layout import SUFFIX
from mdkc_action.pipeline.history import import_replies
from mdkc_action.pipeline.origin import ParsedDocuments
from mdkc_action.pipeline.plan import Plan
from mdkc_action.repo.git import Repository
from mdkc_action.repo.process import GitError

MANY_CALLS = 20

# Fetching costs time, so how far back it goes follows from what is at stake.
_COMMITS_PER_CALL = 10
_MOST_COMMITS = 2000


def search_older_commits(job: Job, plan: Plan, journal: Journal, calls: int) -> None:
    """`plan` is from before the run wrote the index, and `calls` are those that it is about to make."""
    # Under a low limit, a run that uses all of it may be one of many.
    if not calls or calls < min(MANY_CALLS, plan.workspace.settings.max_calls or MANY_CALLS):
        return
    repository = repository_of(plan.workspace)
    depth = min(max(calls, MANY_CALLS) * _COMMITS_PER_CALL, _MOST_COMMITS)
    try:
        origin = Remote(repository, job.inputs.token)
        with _history_with_index(job, repository, origin) as holder, origin.deepened(holder, depth):
            origin.fetch_missing({version.blob for version in holder.versions_in_history(f"*{SUFFIX}", depth)})
            workspace = replace(plan.workspace, repository=holder)
            import_replies(plan._replace(workspace=workspace), journal, ParsedDocuments())
    except (MdkcError, GitError) as error:
        job.result.say("warning", f"Older commits were not searched for replies that are already paid for. {error}")


@contextmanager
def _history_with_index(job: Job, repository: Repository, origin: Remote) -> Iterator[Repository]:
    """Give a worktree whose HEAD is the newest commit of the branch that keeps the index."""
    branch = job.inputs.branch
    if branch and (tip := origin.fetch(branch).get(branch)):
        with staged_aside(repository, tip, Path(mkdtemp(prefix="history-", dir=job.folder))) as side:
            yield side
    else:
        yield repository
