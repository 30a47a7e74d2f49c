"""The index that an update is compared with."""

from mdkc_action.pipeline.plan import Options
from mdkc_action.update import update
from mdkc_action.workspace import open_workspace
from tests.repository import Repo


def rebuilt(repo, scratch, **flags):
    """A build from nothing, with no local state to lean on."""
    workspace = open_workspace(repo.root, {"index": str(scratch / "index"), **flags})
    update(type(workspace)(**vars(workspace) | {"state_dir": scratch / "state"}), Options())
    return Repo(scratch).index_files("index")
