"""Symbolic links that lead to tracked files. They are resolved among git's paths, so none leads out of those."""

import os
import posixpath
from bisect import bisect_left
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice
from typing import TypeVar

from mdkc_action.markdown.source import is_markdown
from mdkc_action.readers.files import ancestors, within
from mdkc_action.repo.git import Repository
from mdkc_action.repo.process import GitError
from mdkc_action.repo.source import GitSource, Source, is_blob

MAX_STEPS = 10
MAX_LINKED_FILES = 100_000

_Source = TypeVar("_Source", bound=GitSource)


def following_links(source: _Source, links: Mapping[str, str]) -> _Source:
    """Add the paths that lead through links. `links` has the blob of each."""
    if not links:
        return source
    targets = {link: _target(source.repository, link, blob) for link, blob in links.items()}
    paths, linked, dead = sorted([*source.files, *links]), dict[str, str](), []
    for link in links:
        found = dict(islice(_files_at(link, targets, paths, source), MAX_LINKED_FILES - len(linked)))
        linked |= found
        dead += [] if found else [link]
    files = source.files | {path: source.files[file] for path, file in linked.items()}
    return replace(source, files=files, linked=linked, dead_links=dead)


def linked_files(source: Source) -> Mapping[str, str]:
    return source.linked if isinstance(source, GitSource) else {}


def _target(repository: Repository, link: str, blob: str) -> str:
    """Give the path that a link holds, from the top of the repository. It is empty if git cannot give it."""
    written = b""
    with suppress(OSError):  # the working copy is quicker to read, and usually the same
        written = os.readlink(os.fsencode(repository.root / link))
    if not is_blob(written, blob):
        try:
            with repository.open_blob(blob) as content:
                written = content.read()
        except GitError:
            return ""
    return posixpath.normpath(posixpath.join(posixpath.dirname(link), os.fsdecode(written)))


def _resolved(path: str, targets: Mapping[str, str]) -> str:
    """Follow the links in a path. It is empty if they go round in a circle."""
    for _ in range(MAX_STEPS):
        link = next((step for step in (*reversed(ancestors(path)), path) if step in targets), None)
        if link is None:
            return path
        path = targets[link] + path[len(link) :]
    return ""


def _files_at(link: str, targets: Mapping[str, str], paths: list[str], source: GitSource) -> Iterator[tuple[str, str]]:
    """Yield each path at or under a link, with its file. A link to a folder inside a linked folder is not followed."""
    target = _resolved(link, targets)
    if within(link, target) is not None:
        return
    under = islice(paths, bisect_left(paths, f"{target}/"), bisect_left(paths, f"{target}0"))  # `0` follows `/`
    for inner in chain([target], under):
        path, file = link + inner[len(target) :], _resolved(inner, targets) if inner in targets else inner
        # Under another name, a file that may hold secrets would pass for a page or an example.
        is_disguised = (is_markdown(path) and not is_markdown(file)) or posixpath.basename(file).startswith(".")
        if file in source.files and not is_disguised and not file.endswith(".jsonl"):
            yield path, file
