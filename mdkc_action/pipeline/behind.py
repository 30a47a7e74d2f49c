"""Count the documents that an update would change, with less work than a check and without waiting for another run."""

from mdkc_action.cache.state import LocalState
from mdkc_action.pipeline.build import build_documents
from mdkc_action.pipeline.document import ParsedDocuments
from mdkc_action.pipeline.plan import Options, make_plan
from mdkc_action.workspace import Workspace


def find_behind(workspace: Workspace) -> tuple[int, list[str]]:
    """How many there are, and the documents and included files on which that depends."""
    with LocalState(workspace.state_dir, read_only=True) as state:
        parsed = ParsedDocuments()
        plan = make_plan(workspace, state, Options(dry_run=True, enrich=False), parsed)
        # Only building a file that is not in the index tells a new page from a draft.
        unindexed = build_documents(plan, plan.stale.keys() - plan.indexed.keys(), parsed, state)
        new = sum(bool(built.data) for built in unindexed)
    included = {include["path"] for stamp in plan.stamps.values() for include in stamp.includes}
    behind = new + len(plan.stale.keys() & plan.indexed.keys()) + len(plan.orphans)
    return behind, sorted({*plan.documents, *plan.orphans, *included})
