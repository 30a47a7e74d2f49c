"""Put what was built into the index, and drop the orphans. A dry run only works out what that would change."""

import errno
from collections.abc import Iterable
from typing import NamedTuple

from mdkc_action.cache.stamps import NO_RECORDS, Stamp, StampCache
from mdkc_action.cache.state import LocalState
from mdkc_action.index.attributes import stop_ignoring_folders, write_attributes
from mdkc_action.index.record import CHUNKER
from mdkc_action.index.single import STRAY
from mdkc_action.pipeline.build import Built
from mdkc_action.pipeline.plan import Plan

_BAD_NAME = (errno.ENAMETOOLONG, errno.EISDIR, errno.ENOTDIR, errno.EEXIST)


class Written(NamedTuple):
    plan: Plan
    indexed: dict[str, int]
    """Each document that has records now, and their version."""
    stamps: dict[str, Stamp]
    """Those of the whole index, as it is now."""
    changed: set[str]
    removed: set[str]
    problems: dict[str, str]
    warnings: dict[str, list[str]]

    def pending_documents(self) -> list[str]:
        """Those that this run should ask the model about."""
        settings, options = self.plan.workspace.settings, self.plan.options
        if not (settings.model and options.enrich):
            return []
        return [
            path
            for path in (self.plan.stale if options.in_hook else self.plan.documents)
            if path not in self.problems
            and (stamp := self.stamps.get(path))
            and stamp.chunker == CHUNKER
            and (stamp.records if options.re_enrich else stamp.pending(settings))
        ]

    def after(self, earlier: "Written") -> "Written":
        """Both rounds of writes, as if they were one."""
        return self._replace(
            plan=self.plan._replace(started=earlier.plan.started),
            changed=(earlier.changed - self.removed) | self.changed,
            removed=(earlier.removed - self.changed) | self.removed,
            warnings=earlier.warnings | self.warnings,
        )


def write_documents(plan: Plan, documents: Iterable[Built], state: LocalState) -> Written:
    written = Written(plan, dict(plan.indexed), dict(plan.stamps), set(), set(), {}, {})
    for path in plan.orphans:  # first, or a rename that only changes case would delete its own new file
        _replace_records(written, path, b"")
    stamps = {}
    for built in documents:
        path = built.path
        state.journal.add(built.carried)
        if problem := _replace_records(written, path, built.data) or built.problem:
            written.problems[path] = problem
        elif built.stamp:
            stamps[path] = built.stamp._replace(version=written.indexed.get(path, NO_RECORDS))
        if built.warnings:
            written.warnings[path] = list(built.warnings)
    written.stamps.update(stamps)
    if not plan.options.dry_run:
        _finish(plan, stamps, state)
        repository, index = plan.workspace.repository, plan.workspace.index_in_repository
        if plan.is_built and repository and index and written.changed - plan.indexed.keys():
            stop_ignoring_folders(repository, index)
    return written


def _replace_records(written: Written, path: str, data: bytes | None) -> str | None:
    """Returns the problem, if the document's name cannot be an index file's."""
    store, dry_run = written.plan.store, written.plan.options.dry_run
    if data:
        try:
            written.indexed[path] = NO_RECORDS if dry_run else store.write(path, data)
        except OSError as error:
            if error.errno not in _BAD_NAME:
                raise
            return f"its index file cannot be made ({error.strerror}). Rename it."
        written.changed.add(path)
    elif data is not None and path in written.indexed:
        if not dry_run:
            store.remove(path)
        del written.indexed[path]
        written.stamps.pop(path, None)
        if path != STRAY:
            written.removed.add(path)
    return None


def _finish(plan: Plan, stamps: dict[str, Stamp], state: LocalState) -> None:
    plan.store.commit()
    if plan.options.shard:  # a shard with no documents still has a part to hand on
        plan.store.create()
    cache = StampCache(state.database, plan.store)
    cache.forget(plan.orphans)
    cache.save(stamps)
    if plan.workspace.repository and plan.workspace.index_in_repository:
        write_attributes(plan.workspace.repository, plan.workspace.index)
