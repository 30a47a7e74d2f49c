"""Our entry in `.pre-commit-config.yaml`. The file is edited as text, so its comments and layout stay."""

import textwrap
from typing import Any

import orjson
import yaml

from mdkc_action.errors import MdkcError
from mdkc_action.index.layout import SUFFIX
from mdkc_action.setup.files import SetupFiles
from mdkc_action.setup.origin import InstallSource
from mdkc_action.setup.pre_commit_exclude import pattern_for, with_exclusion, without_exclusion

NAME = ".pre-commit-config.yaml"
_ID = "mdkc-index"


def install(files: SetupFiles, origin: InstallSource, index: str | None) -> None:
    """`index` is the index's path, if it is in the repository."""
    url, revision = (orjson.dumps(value).decode() for value in origin)
    entry = f"- repo: {url}\n  rev: {revision}\n  hooks:\n    - id: {_ID}\n"
    file = files.root / NAME
    if not file.exists():
        exclusion = f"exclude: {pattern_for(index)}\n" if index else ""
        files.create(file, f"{exclusion}repos:\n{textwrap.indent(entry, '  ')}".encode())
    else:
        text, entries, node = _read(files)
        if any(_ID in _ids(one) for one in entries):
            return _exclude(files, index)
        newline = "\r\n" if "\r\n" in text else "\n"
        if entries:  # last, so that formatters run before us
            start = end = _end_of(node.value[-1], text)
            new = ("" if text[end - 1] == "\n" else "\n") + textwrap.indent(entry, " " * node.start_mark.column)
        else:
            start, end = len(text[: node.start_mark.index].rstrip()), node.end_mark.index
            new = "\n" + textwrap.indent(entry, "  ").rstrip("\n")
        _write(files, text[:start] + new.replace("\n", newline) + text[end:], entries + yaml.safe_load(entry))
        _exclude(files, index)
    files.lines.append("Next: commit it, and run `pre-commit install` or `prek install`.")


def undo(files: SetupFiles, index: str | None) -> None:
    if not (files.root / NAME).is_file():
        return
    text, entries, node = _read(files)
    for position, entry in enumerate(entries):
        if _ids(entry) == [_ID]:
            item, rest = node.value[position], entries[:position] + entries[position + 1 :]
            before, after = text[: text.rfind("\n", 0, item.start_mark.index) + 1], text[_end_of(item, text) :]
            left = before + ("" if rest else "  []\n") + after
            left = without_exclusion(left, pattern_for(index)) if index else left
            if left.split() == ["repos:", "[]"]:
                return files.remove(files.root / NAME)
            return _write(files, left, rest)


def _exclude(files: SetupFiles, index: str | None) -> None:
    if not index:
        return
    text, pattern = _read(files)[0], pattern_for(index)
    edited = with_exclusion(text, pattern, index if index.lower().endswith(SUFFIX) else f"{index}/page.md{SUFFIX}")
    if edited is None:
        files.lines.append(f"To keep other hooks off the index, add {pattern} to the top-level exclude in {NAME}.")
    elif edited != text:
        (files.root / NAME).write_bytes(edited.encode())
        files.lines.append(f"Excluded the index from the other hooks in {NAME}.")


def _read(files: SetupFiles) -> tuple[str, list[Any], Any]:
    try:
        text = (files.root / NAME).read_bytes().decode()
        top: Any = yaml.compose(text, yaml.SafeLoader)
        node = next(value for key, value in top.value if key.value == "repos")
        return text, list(yaml.safe_load(text)["repos"] or ()), node
    except (ValueError, yaml.YAMLError, AttributeError, TypeError, StopIteration):
        raise MdkcError(f"{NAME}: not UTF-8 YAML with a list of repos, so it was left alone. Mend it first.") from None


def _write(files: SetupFiles, text: str, expected: list[Any]) -> None:
    try:
        intact = yaml.safe_load(text)["repos"] == expected
    except yaml.YAMLError:
        intact = False
    if not intact:
        raise MdkcError(f"{NAME}: its layout is unusual, so it was left alone. Edit the hook `{_ID}` in by hand.")
    (files.root / NAME).write_bytes(text.encode())
    files.lines.append(f"Edited {NAME}.")


def _ids(entry: Any) -> list[Any]:
    hooks = entry.get("hooks") if isinstance(entry, dict) else None
    return [hook.get("id") for hook in hooks or () if isinstance(hook, dict)]


def _end_of(node: Any, text: str) -> int:
    """Just past the node's last line. A block's own end mark lies further on, past the comments that follow it."""
    while not isinstance(node, yaml.ScalarNode) and not node.flow_style:
        node = node.value[-1][1] if isinstance(node, yaml.MappingNode) else node.value[-1]
    return text.find("\n", node.end_mark.index - 1) + 1 or len(text)
