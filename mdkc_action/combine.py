"""Join indexes that were built apart. As everywhere, content decides: a part is judged against the documents."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from mdkc_action.cache.stamps import StampCache
from mdkc_action.cache.state import LocalState
from mdkc_action.errors import DamagedIndexError, DocumentError, MdkcError, UnavailableError
from mdkc_action.index.snapshot import Snapshot
from mdkc_action.messages import count
from mdkc_action.pipeline.plan import Options, Plan, make_plan
from mdkc_action.pipeline.report import Report
from mdkc_action.pipeline.switching import carry_across
from mdkc_action.repo.selection import Shard
from mdkc_action.update import update
from mdkc_action.workspace import Workspace

_NUMBERED = re.compile(r"(?<!\d)(\d{1,6})-of-(\d{1,6})(?!\d)")
_UNCHANGED = "Nothing was written."


def part_name(shard: Shard) -> str:
    return f"part-{shard.number}-of-{shard.total}"


def combine(workspace: Workspace, parts: Sequence[Path], options: Options) -> Report:
    """Make the index from a complete set of parts, with no call."""
    verify_parts(workspace, parts, options)
    taken = adopt(workspace, parts, options)
    report = update(workspace, replace(options, enrich=False))
    return replace(report, changed=sorted({*taken, *report.changed} - set(report.removed)))


def verify_parts(workspace: Workspace, parts: Sequence[Path], options: Options) -> None:
    """Refuse parts that leave a document out. Even then, what they paid for is in the journal afterwards."""
    with LocalState(workspace.state_dir) as state:
        here = make_plan(workspace, state, options)
        plans = [make_plan(replace(workspace, index=part), state, options) for part in parts]
    for plan in plans:
        for document, damage in plan.damaged.items():
            Snapshot(plan.store).refuse_outer_folder(str(plan.store.location))
            raise DamagedIndexError(f"{plan.store.file(document)}: {damage}. Build that part again. {_UNCHANGED}")
    for part in parts:
        if not part.exists():
            raise MdkcError(f"{part} does not exist. Build that part, and combine again. {_UNCHANGED}")
    if not here.documents:
        raise MdkcError(f"{workspace.root}: no documents here. Combine in a checkout of the commit that was indexed.")

    def has_chunks(document: str) -> bool:
        try:
            return bool(here.origin.parse(document).page.chunks)
        except (DocumentError, UnavailableError):  # no shard could read it either
            return False

    for shard in _absent_shards(parts):
        fix = f"Build it with --shard {shard.number}/{shard.total}, and combine again."
        raise MdkcError(f"Part {shard.number} of {shard.total} is missing. {fix} {_UNCHANGED}")
    uncovered = (path for path in here.documents if all(path in plan.stale for plan in plans))
    if missing := list(filter(has_chunks, uncovered)):
        reasons = (plan.stale[missing[0]] for plan in plans if missing[0] in plan.indexed)
        if reason := next(reasons, None):
            cause = f"a part is missing, or was built from another commit or with other settings ({reason})"
        else:
            cause = "a part is missing"
        raise MdkcError(
            f"No part is up to date for {count(len(missing), 'document')}, such as {missing[0]}: {cause}. "
            f"Give the part of every shard, built from this commit. {_UNCHANGED}"
        )


def adopt(workspace: Workspace, others: Sequence[Path], options: Options, on_tie: bool = True) -> list[str]:
    """Take each document from the index that has it best, and journal what all of them paid for.

    With `on_tie`, records that are as good as ours, and different, are taken too.
    """
    with LocalState(workspace.state_dir) as state, state.lock("index"):
        here = make_plan(workspace, state, options)
        plans = [make_plan(replace(workspace, index=other), state, options) for other in others if other.exists()]
        for plan in plans:
            carry_across(plan, state)
        stamps = {}
        for path in here.documents:
            if path not in here.foreign and (better := _find_better(path, here, plans, on_tie)):
                stamps[path] = better.stamps[path]._replace(version=here.store.write(path, better.store.read(path)))
        here.store.commit()
        StampCache(state.database, here.store).save(stamps)
    return list(stamps)


def _find_better(path: str, here: Plan, others: list[Plan], on_tie: bool) -> Plan | None:
    def rank(plan: Plan) -> tuple[int, int]:
        """Stale records are better than none: they stand in for a document that git cannot give."""
        if path not in plan.indexed or path in plan.damaged:
            return 0, 0
        return (1, 0) if path in plan.stale else (2, -plan.stamps[path].pending(here.workspace.settings))

    best = max(map(rank, others), default=(0, 0))
    candidates = [plan for plan in reversed(others) if rank(plan) == best]
    if best > rank(here):
        return candidates[0]
    if not on_tie or best < rank(here) or path in here.stale or path not in here.indexed:
        return None
    # A shard that ran in place carries the others' records as they were; the part that differs did the work.
    held = here.store.read(path)
    return next((plan for plan in candidates if plan.store.read(path) != held), None)


def _absent_shards(parts: Sequence[Path]) -> list[Shard]:
    """Where every part is named like part-2-of-3, the numbers that no part has."""
    matches = [match for part in parts if (match := _NUMBERED.search(part.name))]
    if not matches or len(matches) < len(parts):
        return []
    given = {Shard(int(match[1]), int(match[2])) for match in matches}
    total, *other_totals = sorted({shard.total for shard in given})
    if other_totals:
        raise MdkcError(f"Parts of {total} are mixed with parts of {other_totals[0]}. Give those of one run.")
    return [shard for number in range(1, total + 1) if (shard := Shard(number, total)) not in given]
