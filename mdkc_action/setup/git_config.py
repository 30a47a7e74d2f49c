"""The merge driver and the plain hook. Both run this very Python, which editors and git clients seldom have on PATH."""

import os
import re
import shlex
import sys
from importlib.metadata import files as installed_files
from pathlib import Path

from mdkc_action.errors import MdkcError
from mdkc_action.index.attributes import ATTRIBUTES, VERSION_1_ATTRIBUTES, attributes_file
from mdkc_action.index.layout import OWN_FILES, SUFFIX
from mdkc_action.repo.git import Repository
from mdkc_action.setup.files import SetupFiles

_PYTHON = Path(sys.executable).as_posix()
_OPT_IN = b"# Other repositories share this folder of hooks.\ngit config mdkc.python >/dev/null || exit 0\n"
_MERGE_HOOKS = {
    "pre-merge-commit": "mdkc-index hook || exit",
    "post-rewrite": "mdkc-index hook --remind",
    "post-commit": "mdkc-index hook --remind",
}


def install_driver(files: SetupFiles, repository: Repository, index: Path) -> None:
    # -P: a repository's own json.py must not be imported.
    command = f"{shlex.quote(_PYTHON).replace('%', '%%')} -P -m mdkc_action merge-driver -- %O %A %B %P"
    current = repository.ask("config", "merge.mdkc.driver")
    if current != command and (current is None or "mdkc_action merge-driver" in current):
        repository.run("config", "--local", "merge.mdkc.driver", command)
        files.lines.append("Set up the merge driver in this clone.")
    if attributes := attributes_file(repository.root, index):
        if attributes.is_outdated():
            attributes.path.unlink()
        if not repository.is_left_out(attributes.path) and not files.create(attributes.path, attributes.content()):
            return  # the user has edited it, perhaps to merge in another way
    else:
        file, line = _shared_attributes(index)
        outdated = _shared_attributes(index, VERSION_1_ATTRIBUTES)[1].strip()
        if file.is_file() and outdated in (text := file.read_bytes()).splitlines():
            file.write_bytes(text.replace(outdated, line.strip()))
            files.lines.append(f"Brought the index's line in {files.name(file)} up to date.")
        files.add_line(file, line)
    files.add_line(*_local_attributes(repository, index))


def undo_driver(files: SetupFiles, repository: Repository, index: Path) -> None:
    if "mdkc_action merge-driver" in (repository.ask("config", "--local", "merge.mdkc.driver") or ""):
        repository.run("config", "--local", "--unset", "merge.mdkc.driver")
        files.lines.append("Removed the merge driver.")
    if index.is_relative_to(repository.root):
        files.remove_lines(*_local_attributes(repository, index))
    if index.exists():
        files.lines.append(f"Kept the index, {files.name(index)}.")
        return
    own = attributes_file(repository.root, index)
    files.remove_lines(*((own.path, own.content()) if own else _shared_attributes(index)))


def install_hook(files: SetupFiles, repository: Repository) -> None:
    folder, script = _hooks(repository)
    if not files.create(folder / "pre-commit", script, mode=0o777, renew=True):
        raise MdkcError(
            f"{files.name(folder / 'pre-commit')}: another hook is there, and was left alone. "
            "Add the line `mdkc-index hook || exit` to it, or use --pre-commit if it is pre-commit's."
        )
    install_merge_hooks(files, repository)


def install_merge_hooks(files: SetupFiles, repository: Repository) -> None:
    """Git runs no pre-commit hook for a clean merge, a rebase, a cherry-pick or a revert."""
    folder, script = _hooks(repository)
    for name, line in _MERGE_HOOKS.items():
        if not files.create(folder / name, script, mode=0o777, renew=True):
            files.lines.append(f"Kept {files.name(folder / name)}, which is not ours. Add the line `{line}` to it.")
    repository.run("config", "--local", "mdkc.python", _PYTHON)


def undo_hooks(files: SetupFiles, repository: Repository, with_pre_commit: bool) -> None:
    folder, script = _hooks(repository)
    if _OPT_IN not in script:  # other repositories may still use a shared one; without our setting it does nothing
        for name in ["pre-commit", *_MERGE_HOOKS] if with_pre_commit else _MERGE_HOOKS:
            files.remove(folder / name, script)
    repository.ask("config", "--local", "--unset", "mdkc.python")


def _hooks(repository: Repository) -> tuple[Path, bytes]:
    """The folder of hooks, and our script. Git knows the folder, which takes in core.hooksPath and worktrees."""
    folder = (repository.root / (repository.ask("rev-parse", "--git-path", "hooks") or "")).resolve()
    shipped = next(file for file in installed_files("mdkc-index") or () if file.match("hooks/pre-commit"))
    script = shipped.read_binary().replace(b"\r\n", b"\n")
    if not folder.is_relative_to(repository.root) and not folder.is_relative_to(repository.common_dir):
        script = script.replace(b"\n", b"\n" + _OPT_IN, 1)
    return folder, script


def _shared_attributes(index: Path, attributes: str = ATTRIBUTES) -> tuple[Path, bytes]:
    return index.parent / ".gitattributes", os.fsencode(f"/{_as_pattern(index.name)} {attributes}\n")


def _local_attributes(repository: Repository, index: Path) -> tuple[Path, bytes]:
    """A merge reads no `.gitattributes` that a sparse checkout leaves out, so the clone names the driver too."""
    pattern = _as_pattern(index.relative_to(repository.root).as_posix())
    if not index.name.lower().endswith(SUFFIX):
        pattern += f"/**/{OWN_FILES}"
    return repository.common_dir / "info" / "attributes", os.fsencode(f"/{pattern} merge=mdkc\n")


def _as_pattern(path: str) -> str:
    return re.sub(r"[][*?\\]", r"\\\g<0>", path).replace(" ", "[[:space:]]")
