"""Run the one pipeline for the Action: first take what others have paid for, then pay within one budget."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from mdkc_action.cache.state import LocalState
from mdkc_action.combine import adopt, verify_parts
from mdkc_action.config.settings import Settings
from mdkc_action.errors import MdkcError
from mdkc_action.github.api import Unavailable
from mdkc_action.github.job import Job
from mdkc_action.github.older_commits import search_older_commits
from mdkc_action.github.previous_index import check_records
from mdkc_action.github.reply_artifacts import ReplyArtifacts
from mdkc_action.github.runner import log
from mdkc_action.pipeline.plan import Options, Plan
from mdkc_action.pipeline.report import Report, Spend
from mdkc_action.pipeline.totals import make_report
from mdkc_action.update import run_steps, update
from mdkc_action.workspace import Workspace

_QUIET_SECONDS = 30


@dataclass
class Indexer:
    job: Job
    checkout: Workspace
    _replies: ReplyArtifacts | None = None
    _last_line: float = 0.0
    _seconds_used: float = 0.0

    def take(self, workspace: Workspace, others: Sequence[Path], staged: bool = False, on_tie: bool = True) -> None:
        """Take from other indexes what they have better. With `on_tie`, also what they have as good."""
        if existing := [other for other in others if other.exists()]:
            adopt(workspace, existing, self._options(staged), on_tie)

    def preview(self, workspace: Workspace) -> None:
        """Build with what is already paid for, and call nothing."""
        report, result = update(workspace, replace(self._options(staged=False), enrich=False)), self.job.result
        # A branch can vanish after the first attempt has paid.
        result.report, result.index = replace(report, spend=result.report.spend), workspace.index

    def copy_for_checkout(self, index: Path) -> Path:
        """Make an index of the files that are checked out from that of another commit, with no call."""
        copy = replace(self.checkout, index=self.job.folder / "checkout.jsonl")
        self.take(copy, [index])
        update(copy, replace(self._options(staged=False), enrich=False))
        return copy.index

    def build(self, workspace: Workspace, staged: bool = False) -> None:
        """After a lost race this is called again, and finds the first call's replies in the journal."""
        parts, result, started = self.job.inputs.find_parts(), self.job.result, time.monotonic()
        if parts and not self._replies:
            # The journal first gets the index's own replies. What the parts add is then uploaded, come what may.
            adopt(workspace, [], self._options(staged))
            self._replies = ReplyArtifacts(self.job)
            self._verify(parts)
        self.take(workspace, parts, staged)
        limited = replace(workspace, settings=self._with_what_is_left(workspace.settings))
        report = self._update(limited, staged)
        self._seconds_used += time.monotonic() - started
        result.report, result.index = _with_first_attempt(report, result.report, workspace.settings), workspace.index

    def _update(self, workspace: Workspace, staged: bool) -> Report:
        plans: list[Plan] = []
        with LocalState(workspace.state_dir) as state:

            def before_paying(estimate: Spend) -> bool:
                search_older_commits(self.job, plans[0], state.journal, estimate.calls)
                return True

            options = replace(self._options(staged), fetch_replies=self._fetch_replies, confirm=before_paying)
            return make_report(*run_steps(workspace, options, state, approve=plans.append))

    def _with_what_is_left(self, settings: Settings) -> Settings:
        calls = max((settings.max_calls or 0) - self.job.result.report.spend.calls, 0)
        seconds = max((settings.max_seconds or 0) - self._seconds_used, 0)
        return replace(settings, max_calls=calls, max_seconds=seconds)

    def _fetch_replies(self) -> None:
        self._replies = self._replies or ReplyArtifacts(self.job)
        self._replies.fetch()

    def _verify(self, parts: list[Path]) -> None:
        for part in parts:
            try:
                check_records(part)
            except Unavailable as error:
                raise MdkcError(f"{part.name}: {error} Run its job again.") from None
        # Against the commit that the matrix saw: the branch may have moved on since.
        verify_parts(self.checkout, parts, self._options(staged=False))

    def _options(self, staged: bool) -> Options:
        self._last_line = time.monotonic()
        return replace(self.job.inputs.options, staged=staged, progress=self._show)

    def _show(self, step: str, done: int, total: int) -> None:
        if time.monotonic() > self._last_line + _QUIET_SECONDS:
            self._last_line = time.monotonic()
            log(f"{step}: {done:,} of {total:,}")


def _with_first_attempt(report: Report, first: Report, settings: Settings) -> Report:
    # The first attempt names the user's limit; a later one knows only what was left of it.
    about_the_run = [note for note in first.warnings if not note.path]
    return replace(
        report,
        enriched=report.enriched + first.enriched,
        refused=report.refused + first.refused,
        spend=(report.spend + first.spend).priced(settings),
        warnings=[note for note in report.warnings if note.path or not about_the_run] + about_the_run,
    )
