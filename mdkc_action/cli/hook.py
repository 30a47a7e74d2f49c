"""The hook, once its options are known."""

from mdkc_action.cli.everyday import print_report
from mdkc_action.cli.output import warn
from mdkc_action.errors import BuiltIndexError, Exit, MdkcError, SettingsError
from mdkc_action.hook.commit import check_commit, index_commit, is_behind, is_merging
from mdkc_action.hook.staging import UnstagedError
from mdkc_action.workspace import Workspace


def run_hook(workspace: Workspace, check: bool = False, remind: bool = False) -> Exit:
    try:
        return _run_hook(workspace, check, remind)
    except BuiltIndexError:
        warn("The site's build decides the index, so the hook leaves it as it is.")
        return Exit.DONE


def _run_hook(workspace: Workspace, check: bool, remind: bool) -> Exit:
    if check:
        if (report := check_commit(workspace)).stale or report.problems:
            print_report(report)
        return Exit.STALE if report.stale else Exit.DONE
    try:
        return _watch_merge(workspace, remind) if remind or is_merging() else _index_commit(workspace)
    except UnstagedError as remedy:
        warn("The index is not staged: staging it now could cost you unstaged edits. Run this, and commit again:")
        warn(f"    {remedy}")
        return Exit.STALE
    except (SettingsError, BuiltIndexError):
        raise
    except (MdkcError, OSError) as error:
        warn(f"The index was not updated for this commit: {error}")
        return Exit.DONE


def _index_commit(workspace: Workspace) -> Exit:
    report = index_commit(workspace)
    if report.changed or report.removed or report.problems or report.warnings:
        print_report(report, with_advice=False)
    return Exit.DONE  # a failing model or an unreadable document never blocks a commit


def _watch_merge(workspace: Workspace, is_committed: bool) -> Exit:
    if not is_behind(workspace):
        return Exit.DONE
    if is_committed:
        warn("The index is behind the documents. Run: mdkc-index hook && git commit --amend --no-edit")
        return Exit.DONE
    warn("This merge would leave the index stale. Run git commit, and the hook brings it up to date.")
    return Exit.STALE
