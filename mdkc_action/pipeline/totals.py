"""Add up what was written and enriched, for the report."""

import os
import time
from collections import Counter
from collections.abc import Iterator

from mdkc_action.messages import count
from mdkc_action.pipeline.report import Coverage, Enriched, Note, Report
from mdkc_action.pipeline.write import Written
from mdkc_action.repo.selection import select_documents


def make_report(written: Written, enriched: Enriched) -> Report:
    plan, settings = written.plan, written.plan.workspace.settings
    every_stamp = [stamp for path in plan.documents if (stamp := written.stamps.get(path))]
    stamps = [stamp for stamp in every_stamp if stamp.records]
    left_out = [stamp for stamp in every_stamp if stamp.is_left_out]
    problems = [
        Note(fault.path, f"{fault.cause}; until then its site gains no page, and loses each one that changes.")
        for fault in plan.sites.faults
    ]
    problems += [Note(path, text) for path, text in sorted(written.problems.items())]
    changed = [written.stamps[path] for path in written.changed if path in written.stamps]
    warnings = [Note(path, text) for path, texts in sorted(written.warnings.items()) for text in texts]
    untracked = [] if plan.is_built else select_documents(plan.status.untracked, settings)
    return Report(
        changed=sorted(written.changed),
        removed=sorted(written.removed),
        documents=len(stamps),
        total_chunks=sum(stamp.records for stamp in stamps),
        pending=sum(stamp.pending(settings) for stamp in stamps) if settings.model else 0,
        outdated=0 if plan.options.re_enrich else sum(stamp.without_need for stamp in stamps),
        chunks=sum(stamp.records for stamp in changed),
        reused=max(sum(stamp.paid for stamp in changed) - enriched.chunks - enriched.refused, 0),
        enriched=enriched.chunks,
        refused=enriched.refused,
        untracked=sum(not plan.sites.hidden_by_path(path) for path in untracked),
        left_out=len(left_out),
        in_doubt=sum(stamp.is_in_doubt for stamp in left_out),
        withheld=sum(stamp.withheld for stamp in every_stamp),
        without_address=sum(stamp.lacks_address for stamp in stamps),
        coverage=_coverage(written),
        spend=enriched.spend.priced(settings),
        problems=[*dict.fromkeys(problems), *enriched.problems],
        warnings=[*warnings, *_emptied_sites(written), *enriched.warnings],
        built=plan.is_built,
        dry_run=plan.options.dry_run,
        seconds=round(time.monotonic() - plan.started, 3),
    )


def _coverage(written: Written) -> Coverage | None:
    options = written.plan.options
    if written.plan.is_built or options.in_hook or options.only or options.shard:
        return None
    from mdkc_action.pipeline.coverage import measure_coverage

    stamps = written.stamps
    pages = {path: stamps[path] for path in written.plan.documents if path in stamps and not stamps[path].is_left_out}
    return measure_coverage(written.plan, pages)[0]


def _emptied_sites(written: Written) -> Iterator[Note]:
    """The hook says so only when it removes pages, and a run that sees only some pages cannot tell."""
    plan, stamps = written.plan, written.stamps
    if plan.options.only or plan.options.shard or (plan.options.in_hook and written.indexed and not written.removed):
        return
    in_doubt = [
        path for path in plan.documents if path in stamps and stamps[path].is_in_doubt and not stamps[path].records
    ]
    advice = "To see why, and what would settle it, run mdkc-index doctor."
    if plan.is_built:
        if plan.documents and not written.indexed:
            cause = f", and {len(in_doubt):,} are in doubt" if in_doubt else ""
            yield Note(None, f"The index is empty: no page of the build is in it{cause}. {advice}")
        return
    doubts = Counter(site.name for path in in_doubt if (site := plan.sites.site_of(path)))
    with_pages = {stamps[path].site for path in written.indexed if path in stamps} if doubts else set()
    for name, pages in doubts.items():
        if name not in with_pages:
            cause = f"it cannot be told whether it publishes {count(pages, 'page')}"
            yield Note(None, f"The site {name or 'here'} has no page in the index, because {cause}. {advice}")


def list_stale(written: Written, require_enriched: bool) -> list[Note]:
    """Each document that a run would change, with the reason."""
    plan = written.plan
    reasons = {path: plan.stale.get(path, "no longer a document") for path in written.changed | written.removed}
    for path in plan.documents if require_enriched else ():
        if (stamp := written.stamps.get(path)) and (pending := stamp.pending(plan.workspace.settings)):
            reasons.setdefault(path, f"{count(pending, 'chunk')} not enriched")
    for path, damage in plan.damaged.items():
        if path in plan.stale or path in plan.orphans:
            reasons[path] = f"{os.path.relpath(plan.store.file(path), plan.workspace.root)} {damage}"
    return [Note(path or None, reason) for path, reason in sorted(reasons.items())]
