"""The documents that an update would change, found with less work than a check and without waiting for another run."""

from collections.abc import Iterator

from mdkc_action.cache.state import LocalState
from mdkc_action.errors import DocumentError, UnavailableError
from mdkc_action.pipeline.plan import Options, Plan, make_plan
from mdkc_action.workspace import Workspace


def look_at(workspace: Workspace, all_cores: bool, allow_mass_delete: bool = False) -> Plan:
    """Make a plan for a command that only reads."""
    with LocalState(workspace.state_dir, read_only=True) as state:
        return make_plan(workspace, state, Options(all_cores=all_cores, allow_mass_delete=allow_mass_delete))


def behind_in(plan: Plan) -> Iterator[str]:
    yield from plan.orphans
    yield from (path for path in plan.stale if path in plan.indexed or _would_be_indexed(path, plan))


def _would_be_indexed(path: str, plan: Plan) -> bool:
    """In a fresh clone, only reading a file that has no records tells a draft from a new page."""
    if path in plan.foreign or plan.store.refusal(path):
        return False
    try:
        return bool(plan.origin.parse(path).page.chunks)
    except (DocumentError, UnavailableError):
        return False
