"""Run the one pipeline for the Action: first take what others have paid for, then pay within one budget."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from mdkc_action.combine import adopt, verify_parts
from mdkc_action.errors import MdkcError
from mdkc_action.github.artifacts import Unavailable
from mdkc_action.github.earlier import check_records
from mdkc_action.github.job import Job
from mdkc_action.github.rescue import Rescue
from mdkc_action.github.runner import log
from mdkc_action.pipeline.options import Options
from mdkc_action.pipeline.report import Report
from mdkc_action.update import update
from mdkc_action.workspace import Workspace

_QUIET_SECONDS = 30


@dataclass
class Builder:
    job: Job
    checkout: Workspace
    _rescue: Rescue | None = None
    _last_line: float = 0.0

    def preview(self, workspace: Workspace, earlier: Sequence[Path]) -> None:
        """Build with what is already paid for, and call nothing."""
        options = self._options(staged=False)
        adopt(workspace, earlier, options)
        report = update(replace(workspace, settings=replace(workspace.settings, model=None)), options)
        report.pending = self._pending(workspace, options)
        self.job.result.report, self.job.result.index = report, workspace.index

    def build(self, workspace: Workspace, earlier: Sequence[Path] = (), staged: bool = False) -> None:
        """After a lost race this is called again, and finds the first call's replies in the journal."""
        options, parts, result = self._options(staged), self.job.inputs.find_parts(), self.job.result
        adopt(workspace, earlier, options)
        if not self._rescue:
            self._rescue = Rescue(self.job)
            self._verify(parts)
        if parts:
            adopt(workspace, parts, options)
        if self._pending(workspace, options):
            self._rescue.fetch()
        left = max((workspace.settings.max_calls or 0) - result.report.spend.calls, 0)
        report = update(replace(workspace, settings=replace(workspace.settings, max_calls=left)), options)
        _add_earlier_attempt(report, result.report)
        report.spend.price(workspace.settings)
        result.report, result.index = report, workspace.index

    def _verify(self, parts: list[Path]) -> None:
        for part in parts:
            try:
                check_records(part)
            except Unavailable as error:
                raise MdkcError(f"{part.name}: {error} Run its job again.") from None
        if parts:  # against the commit that the matrix saw: the branch may have moved on since
            verify_parts(self.checkout, parts, self._options(staged=False))

    def _pending(self, workspace: Workspace, options: Options) -> int:
        return update(workspace, replace(options, dry_run=True)).pending if workspace.settings.model else 0

    def _options(self, staged: bool) -> Options:
        self._last_line = time.monotonic()
        return Options(staged=staged, shard=self.job.inputs.share, all_cores=True, progress=self._show)

    def _show(self, step: str, done: int, total: int) -> None:
        if time.monotonic() > self._last_line + _QUIET_SECONDS:
            self._last_line = time.monotonic()
            log(f"{step}: {done:,} of {total:,}")


def _add_earlier_attempt(report: Report, earlier: Report) -> None:
    report.enriched += earlier.enriched
    report.refused += earlier.refused
    report.spend.calls += earlier.spend.calls
    report.spend.input_tokens += earlier.spend.input_tokens
    report.spend.output_tokens += earlier.spend.output_tokens
    # The first attempt names the user's limit; a later one knows only what was left of it.
    if about_the_run := [note for note in earlier.warnings if not note.path]:
        report.warnings = [note for note in report.warnings if note.path] + about_the_run
