"""One use of the Action: what started it, how far that can be trusted, and where it works."""

import os
from dataclasses import dataclass, replace
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

import orjson

from mdkc_action.errors import MdkcError
from mdkc_action.github.inputs import MAX_CALLS, MAX_SECONDS, Inputs
from mdkc_action.github.result import Result
from mdkc_action.repo.git import Repository
from mdkc_action.workspace import Workspace, open_workspace

_DEPENDABOT = "dependabot[bot]"


class Event(NamedTuple):
    name: str
    branch: str | None
    """The branch that the run is about: a pull request's head. None for a tag, a merge queue or a fork."""
    default_branch: str
    is_pull_request: bool
    outsider: str | None
    """Who sent these documents, when the run must neither spend nor write."""

    @property
    def trusted_branches(self) -> list[str]:
        """Whose artifacts may be reused, the nearest last."""
        return list(dict.fromkeys(filter(None, (self.default_branch, self.branch))))


def read_event() -> Event:
    name, ref = os.environ["GITHUB_EVENT_NAME"], os.environ.get("GITHUB_REF", "")  # a deployment may have none
    payload = orjson.loads(Path(os.environ["GITHUB_EVENT_PATH"]).read_bytes())
    pull, outsider = payload.get("pull_request"), _outsider(payload)
    pushed = ref.removeprefix("refs/heads/") if ref.startswith("refs/heads/") and name != "merge_group" else None
    branch = None if outsider else pull["head"]["ref"] if pull else pushed
    return Event(name, branch, _dig(payload, "repository", "default_branch") or pushed or "", bool(pull), outsider)


def _outsider(payload: dict[str, Any]) -> str | None:
    """pull_request_target and workflow_run do get secrets for a fork's change, so their absence is no test."""
    ours = _dig(payload, "repository", "id")
    for origin in (("pull_request", "head", "repo"), ("workflow_run", "head_repository")):
        if payload.get(origin[0]) and ((theirs := _dig(payload, *origin, "id")) is None or theirs != ours):
            return "a fork"
    if _dig(payload, "issue", "pull_request"):  # a comment's payload does not say where the pull request is from
        return "a pull request that may be a fork's"
    if _DEPENDABOT in (os.environ.get("GITHUB_ACTOR"), _dig(payload, "pull_request", "user", "login")):
        return "Dependabot"
    return None


def _dig(value: Any, *keys: str) -> Any:
    for key in keys:
        value = (value or {}).get(key)
    return value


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
        if self.inputs.from_source:
            workspace = replace(workspace, built=None)
        if workspace.built and not find_spec("selectolax"):
            raise MdkcError(
                f"built: the settings name {workspace.settings.built}. Give that folder as the input built too, "
                "so that the Action installs what reads it."
            )
        settings = workspace.settings
        if settings.max_calls is None:
            settings = replace(settings, max_calls=MAX_CALLS)
        if settings.max_seconds is None:
            settings = replace(settings, max_seconds=MAX_SECONDS)
        return replace(workspace, settings=settings, state_dir=self.state_dir)


def repository_of(workspace: Workspace) -> Repository:
    if not workspace.repository:
        raise MdkcError(
            f"{workspace.root}: not a git repository. Put actions/checkout before this step, "
            "and if that has a path, give the same as working-directory."
        )
    return workspace.repository
