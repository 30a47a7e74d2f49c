"""The order of versions, and those of a site whose generator has none, which it keeps in folders such as `docs/v1.2`.

Chapters and release notes are numbered too. So folders count only if they hold the same pages, and if the site's own
values name one of them as a version.
"""

import posixpath
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, TypedDict

from mdkc_action.readers.files import ancestors

_FEWEST_PAGES = 5
_RELEASED = ("latest", "stable", "current")
_UNRELEASED = ("main", "master", "next", "dev", "edge", "nightly")
_NAME = rf"v[0-9]{{1,9}}|v?[0-9]{{1,9}}(?:\.(?:[0-9]{{1,9}}|x))+|{'|'.join(_RELEASED + _UNRELEASED)}"
# The keys under which a site's values may name its latest version, with the surest first.
_KEYS = (r"latest|(?<!un)stable|current", r"^/version$", r"version")

_Series = dict[str, set[str]]
"""The folders that may be the versions of one set of docs, each with the paths of the pages inside it."""


class Version(TypedDict):
    """Which version of the docs some pages belong to."""

    version: str | None
    latest: bool


def version_numbers(version: str | None) -> list[int]:
    return [int(number) for number in re.findall("[0-9]{1,9}", version or "")]


def version_order(version: str | None) -> tuple[list[int], str]:
    return version_numbers(version), version or ""


def find_version_folders(pages: Iterable[tuple[str, str]], values: Any) -> dict[str, Version]:
    """`pages` gives each page's path after the folder of its page set, and `values` are the site's."""
    texts = list(_texts(values, ""))
    named = [{_bare(text) for keys, text in texts if re.search(pattern, keys)} for pattern in _KEYS]
    versions: dict[str, Version] = {}
    for series in _find_series(pages) if any(named) else ():
        if latest := _choose_latest(series, named):
            versions |= _versions(series, latest)
    return versions


def guess_version_folders(pages: Iterable[tuple[str, str]]) -> dict[str, Version]:
    """With no configuration to say that numbered folders are versions, their names must."""
    versions: dict[str, Version] = {}
    for series in _find_series(pages):
        names = set(map(posixpath.basename, series))
        released = set(map(_bare, names.difference(_UNRELEASED)))
        if not all(re.fullmatch("[0-9.]+", name) for name in names) and (latest := _choose_latest(series, [released])):
            versions |= _versions(series, latest)
    return versions


def _versions(series: _Series, latest: str) -> dict[str, Version]:
    return {folder: Version(version=posixpath.basename(folder), latest=folder == latest) for folder in sorted(series)}


def _texts(value: Any, keys: str) -> Iterator[tuple[str, str]]:
    """Yield each text or number in a site's values, after the keys that lead to it."""
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _texts(item, f"{keys}/{key.lower()}")
    elif isinstance(value, list):
        for item in value:
            yield from _texts(item, keys)
    elif type(value) in (str, int, float):
        yield keys, str(value)


def _find_series(pages: Iterable[tuple[str, str]]) -> list[_Series]:
    found: dict[str, _Series] = {}
    for parent, folders in sorted(_candidates(pages).items()):
        outer = next((found[above] for above in ancestors(parent) if above in found), {})
        if any(folder in outer for folder in (parent, *ancestors(parent))):
            continue
        if _is_archive_of(outer, folders):
            outer.update(folders)
        elif _repeat_each_other(folders):
            found[parent] = folders
    return list(found.values())


def _candidates(pages: Iterable[tuple[str, str]]) -> dict[str, _Series]:
    """Give the folders of the site's pages that are named like a version, by the folder that they are in."""
    name = re.compile(rf"/(?:{_NAME})(?=/)")
    found: dict[str, _Series] = {}
    for top, path in pages:
        for step in name.finditer(f"/{path}", len(top)):
            folder, page = path[: step.end() - 1], path[step.end() :]
            found.setdefault(folder.rpartition("/")[0], {}).setdefault(folder, set()).add(page)
    return found


def _repeat_each_other(folders: _Series) -> bool:
    counts = Counter(page for pages in folders.values() for page in pages)
    repeated = [count for count in counts.values() if count > 1]
    return len(repeated) >= _FEWEST_PAGES and 2 * sum(repeated) >= counts.total()


def _is_archive_of(series: _Series, folders: _Series) -> bool:
    """Old versions are often moved to a folder such as `docs/archive`. It has other versions of the same pages."""
    if not set(map(posixpath.basename, series)).isdisjoint(map(posixpath.basename, folders)):
        return False
    # Pages move over the years, so a quarter of them in common is enough.
    pages = set().union(*folders.values())
    shared = [page for page in pages if any(page in known for known in series.values())]
    return len(shared) >= _FEWEST_PAGES and 4 * len(shared) >= len(pages)


def _choose_latest(series: _Series, named: list[set[str]]) -> str | None:
    """Give None if the site names none of these folders. The highest number alone may be a version to come."""
    names = {folder: _bare(posixpath.basename(folder)) for folder in sorted(series)}
    for texts in named:
        if fitting := [folder for folder, name in names.items() if name in texts]:
            released = (folder for folder, name in names.items() if name in _RELEASED)
            return next(released, None) or max(fitting, key=lambda folder: version_numbers(names[folder]))
    return None


def _bare(name: str) -> str:
    return name.strip().lower().removeprefix("v")
