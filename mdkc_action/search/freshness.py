"""Whether the index is behind the documents. The full check is made only when a file has changed since the last."""

import os
from datetime import UTC, datetime
from hashlib import sha256

import orjson

from mdkc_action.search.catalog import Catalog
from mdkc_action.workspace import Workspace

_NOTE = "behind"


def documents_behind(workspace: Workspace, catalog: Catalog) -> int:
    """How many documents an update would change. An index that a flag names may be anyone's, and is never behind.

    Nor is that of a built site, since the build that is here may well be the older of the two.
    """
    if not workspace.has_own_index or workspace.built:
        return 0
    workspace = workspace.reopen()  # a server outlasts edits to the settings
    if note := catalog.recall(_NOTE):
        behind, files, signature = orjson.loads(note)
        if signature == _signature(workspace, catalog, files):
            return int(behind)
    from mdkc_action.pipeline.answers import site_inputs
    from mdkc_action.pipeline.behind import behind_in, look_at

    if workspace.has_built_index():
        catalog.remember(_NOTE, orjson.dumps([0, [], _signature(workspace, catalog, [])]).decode())
        return 0
    plan = look_at(workspace, all_cores=False)
    behind = len(list(behind_in(plan)))
    included = {include["path"] for stamp in plan.stamps.values() for include in stamp.includes}
    files = sorted({*plan.documents, *plan.orphans, *included, *site_inputs(plan.sites)})
    files = [path for path in files if path.isprintable()]  # JSON cannot hold a name that is not text
    catalog.remember(_NOTE, orjson.dumps([behind, files, _signature(workspace, catalog, files)]).decode())
    return int(behind)


def _signature(workspace: Workspace, catalog: Catalog, files: list[str]) -> str:
    """Git's staging area tells of new pages, or in a plain folder the times of the folders do."""
    root, repository = str(workspace.root), workspace.repository
    if repository:
        lists = [str(repository.git_dir / "index")]
    else:
        lists = sorted({root, *(os.path.dirname(f"{root}/{path}") for path in files)})
    times = [_changed_at(file) for file in (*lists, *(f"{root}/{path}" for path in files))]
    today = datetime.now(UTC).date()  # an embargo may end
    return sha256(ascii((today, workspace.settings, catalog.followed(), times)).encode()).hexdigest()


def _changed_at(file: str) -> int | None:
    try:
        stat = os.lstat(file)
    except OSError:
        return None
    return max(stat.st_mtime_ns, stat.st_ctime_ns)
