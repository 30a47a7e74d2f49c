"""The folders of a build that each hold one version of the docs."""

import os
import posixpath
import re
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path

import orjson

from mdkc_action.errors import DocumentError, UnavailableError
from mdkc_action.pipeline.built_site.matching import VERSION_NAME
from mdkc_action.readers.values import Value
from mdkc_action.repo.source import FolderSource
from mdkc_action.sites.versions import Version, find_version_folders

_RELEASED = ("latest", "stable", "current")
_FEWEST_PAGES = 5


def find_versions(folder: Path, files: FolderSource, pages: Collection[str]) -> dict[str, Version]:
    """Apply the rule for source folders. If nothing says which version is served by default, all of them are."""
    names = sorted({name for parent in set(map(posixpath.dirname, pages)) for name in parent.split("/")})
    if not (versions := [name for name in names if re.fullmatch(VERSION_NAME, name)]):
        return {}

    def with_latest(named: list[str]) -> dict[str, Version]:
        return find_version_folders((("", page) for page in pages), {"latest": named})

    named = [*_named_latest(folder, files), *(name for name in names if name in _RELEASED)]
    unsure = {name: Version(version=one["version"], latest=True) for name, one in with_latest(versions).items()}
    return unsure | _beside_the_default(pages, set(versions) - set(_RELEASED)) | with_latest(named)


def _beside_the_default(pages: Collection[str], names: set[str]) -> dict[str, Version]:
    """Find the versions whose pages are also at an address with no version, which the site serves by default."""
    present, sizes, repeated = set(pages), Counter[str](), Counter[str]()
    for page in pages:
        steps = page.split("/")
        for place in (place for place, name in enumerate(steps[:-1]) if name in names):
            folder = "/".join(steps[: place + 1])
            # The versions may be gathered in a folder, such as `archive`.
            defaults = ("/".join([*steps[:start], *steps[place + 1 :]]) for start in (place, max(place - 1, 0)))
            sizes[folder] += 1
            repeated[folder] += not present.isdisjoint(defaults)
    copies = (folder for folder, count in repeated.items() if count >= _FEWEST_PAGES and 4 * count >= sizes[folder])
    return {folder: Version(version=posixpath.basename(folder), latest=False) for folder in sorted(copies)}


def _named_latest(folder: Path, files: FolderSource) -> Iterator[str]:
    """A symbolic link may name it, or the list that a theme's menu of versions is made from, or a redirect."""
    for link in files.links:
        if posixpath.basename(link) in _RELEASED:
            yield os.path.basename(os.path.realpath(folder / link))
    with suppress(DocumentError, UnavailableError, ValueError):
        for entry in Value(orjson.loads(files.read("versions.json")) if files.blob("versions.json") else None).walk():
            if entry["preferred"].flag() or set(entry["aliases"].texts()).intersection(_RELEASED):
                yield entry["version"].text() or ""
    with suppress(DocumentError, UnavailableError):
        home = files.read("index.html").decode(errors="replace") if files.blob("index.html") else ""
        if redirect := re.search(r"""(?i)content=["']?\d++; *+url=['"]?([^"'>\s]++)""", home):
            yield from redirect[1].split("/")
