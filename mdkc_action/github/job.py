"""One use of the Action: what it was given, where it works, and what has come of it so far."""

from dataclasses import dataclass, replace
from pathlib import Path

from mdkc_action.errors import MdkcError
from mdkc_action.github.event import Event
from mdkc_action.github.inputs import MAX_CALLS, Inputs
from mdkc_action.github.result import Result
from mdkc_action.repo.git import Repository
from mdkc_action.workspace import Workspace, open_workspace


@dataclass
class Job:
    inputs: Inputs
    event: Event
    result: Result
    folder: Path
    """This use's own, under the runner's temporary folder."""

    @property
    def state_dir(self) -> Path:
        """Shared by the uses in one job. Under .git it would pile up on a self-hosted runner."""
        return self.folder.parent / "state"

    def open(self, directory: str | Path, staged: bool = False) -> Workspace:
        workspace = open_workspace(directory, self.inputs.flags, staged, read_only=True)
        settings = workspace.settings
        if settings.max_calls is None:
            settings = replace(settings, max_calls=MAX_CALLS)
        return replace(workspace, settings=settings, state_dir=self.state_dir)


def repository_of(workspace: Workspace) -> Repository:
    if not workspace.repository:
        raise MdkcError(
            f"{workspace.root}: not a git repository. Put actions/checkout before this step, "
            "and if that has a path, give the same as working-directory."
        )
    return workspace.repository
