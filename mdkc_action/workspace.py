"""Where a command works: the repository or folder, its settings, its index and its local state."""

import hashlib
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields, replace
from functools import partial
from pathlib import Path
from typing import Any

from mdkc_action.config.loading import find_settings_file, load_settings, refuse_misnamed_settings
from mdkc_action.config.settings import Settings
from mdkc_action.errors import MdkcError, SettingsError
from mdkc_action.index.layout import Store, Stored, is_built_page
from mdkc_action.index.reader import open_store
from mdkc_action.repo.git import Repository, find_repository


@dataclass(frozen=True)
class Workspace:
    root: Path
    repository: Repository | None
    settings: Settings
    index: Path
    state_dir: Path
    """The folder of local state, shared by a repository's worktrees."""
    load_settings: Callable[[], Settings]
    """Reads the settings again, from where they came."""
    loaded: Settings
    """What that gave at first. A caller may have changed `settings` since."""
    open_index: Store | None = None
    """A store to use for `index`, where the caller has one that is more than the files at that path."""
    built: Path | None = None
    """The folder that the `built` setting names. Only `built_folder` checks it, so that reading needs none."""

    def built_folder(self) -> Path | None:
        if self.built and "built" in self.settings.from_file and not _is_in_tree(self.built, self.root):
            raise SettingsError(
                f"built: {self.settings.built} leads out of the working tree, to {self.built}. "
                "Only --built or MDKC_BUILT may do that; a file or a symbolic link in the repository may not."
            )
        return self.built

    def has_build(self) -> bool:
        return self.built is not None and self.built.is_dir()

    def has_built_index(self) -> bool:
        return any(map(is_built_page, self.store().versions()))

    def reopen(self) -> "Workspace":
        """The same workspace, with any edit that was made to the settings file meanwhile."""
        now, names = self.load_settings(), (setting.name for setting in fields(Settings))
        edits = {name: value for name in names if (value := getattr(now, name)) != getattr(self.loaded, name)}
        return replace(self, settings=replace(self.settings, **edits), loaded=now) if edits else self

    @property
    def index_in_repository(self) -> str | None:
        """The index's repository path; None outside git, or for an index kept somewhere else."""
        inside = self.repository and self.index.is_relative_to(self.root)
        return self.index.relative_to(self.root).as_posix() if inside else None

    @property
    def has_own_index(self) -> bool:
        """False for an index that a flag or a variable names, which may be of anyone's documents."""
        return self.settings.index == Settings.index or "index" in self.settings.from_file

    def store(self) -> Store:
        """The index as it is now."""
        if self.open_index and self.open_index.location == self.index:
            return self.open_index
        elsewhere = {}
        if self.repository and (index := self.index_in_repository):
            for path, blob in self.repository.outside_sparse_checkout(index).items():
                elsewhere[(self.root / path).as_posix()] = Stored(blob, self.repository.read_blob)
        return open_store(self.index, elsewhere)


def open_workspace(
    directory: str | Path = ".", flags: Mapping[str, Any] | None = None, staged: bool = False, read_only: bool = False
) -> Workspace:
    """`flags` override settings; None and "" mean unset. With `staged`, the staged settings file counts."""
    directory = Path(directory).resolve()
    if not directory.is_dir():
        raise MdkcError(f"{directory}: no such folder.")
    repository = find_repository(directory)
    if staged and not repository:
        raise MdkcError(f"{directory}: not a git repository, so it has no staging area.")
    root = repository.root if repository else directory
    state_dir = repository.common_dir / "mdkc" if repository else _user_state_dir(root)
    read = partial(_read_settings_file, root, repository if staged else None)
    refuse_misnamed_settings(os.listdir(root))
    load = partial(load_settings, read, flags or {}, state_dir / "settings.json", remember=not read_only)
    settings = load()
    # A path typed on the command line is relative to where it was typed.
    base = directory if flags and flags.get("index") else root
    where = f"{find_settings_file(read)}: index" if "index" in settings.from_file else "index"
    index = _locate_index(base, root, settings, where)
    built = _locate(directory if flags and flags.get("built") else root, settings, "built") if settings.built else None
    return Workspace(root, repository, settings, index, state_dir, load, settings, built=built)


def _read_settings_file(root: Path, staged_in: Repository | None, name: str) -> bytes | None:
    if staged_in and (blob := staged_in.staged_files(name).get(name)):
        return staged_in.read_blob(blob)
    return (root / name).read_bytes() if (root / name).is_file() else None


def _locate(base: Path, settings: Settings, name: str) -> Path:
    """A settings file is shared between systems, so a backslash in it must mean the same on all of them."""
    path: str = getattr(settings, name)
    return (base / (path.replace("\\", "/") if name in settings.from_file else path)).resolve()


def _is_in_tree(path: Path, root: Path) -> bool:
    return path.is_relative_to(root) and ".git" not in (part.lower() for part in path.relative_to(root).parts)


def _locate_index(base: Path, root: Path, settings: Settings, where: str) -> Path:
    index = _locate(base, settings, "index")
    chosen_by_user = "index" not in settings.from_file and settings.index != Settings.index
    if root.is_relative_to(index):
        raise MdkcError(
            f"{where}: {settings.index} holds the documents themselves. Give the index a folder of its own."
        )
    if not _is_in_tree(index, root) and not chosen_by_user:
        raise MdkcError(
            f"{where}: {settings.index} leads out of the working tree, to {index}. "
            "Only --index or MDKC_INDEX may do that; a file or a symbolic link in the repository may not."
        )
    return index


def _user_state_dir(root: Path) -> Path:
    from platformdirs import user_cache_path

    return user_cache_path("mdkc-index", appauthor=False) / hashlib.sha256(os.fsencode(root)).hexdigest()[:16]
