"""What search knows of a page as a whole: its edition, its copies elsewhere, and what kind of page it is."""

import re
from collections.abc import Sequence
from itertools import takewhile
from operator import eq
from typing import NamedTuple
from urllib.parse import urlsplit

from mdkc_action.index.record import Record
from mdkc_action.search.names import is_reference
from mdkc_action.search.stems import base_language
from mdkc_action.sites.languages import language_tag

VERSION_NUMBER = re.compile(r"(?<![\w.])(?:v\d+|\d+\.(?:\d+|x))", re.I)

VERSION_FOLDER = re.compile(r"(?:version-|v)?\d+(?:[.-](?:\d+|x))*|next|current|latest|stable|dev|main", re.I)
_CHANGELOG = re.compile(r"change[-_ ]?logs?|release[-_ ]?notes|(?:doc|document|version|revision)[-_ ]history", re.I)
_RELEASE = re.compile(r"\W*(?:\w+ )?v?\d+\.\d+\.\d+", re.I)
_SECTION_NUMBER = re.compile(r"((?:\d+\.)*\d+)\.?\s+[^\W\d]")
_FOLDER_PAGES = ("index", "_index", "readme")
_LEAST_BOOST = 0.01


class Edition(NamedTuple):
    """One site's pages in one language and version."""

    site: str | None
    language: str | None
    version: str | None
    latest: bool


class PageTraits(NamedTuple):
    edition: Edition
    subject: str
    """The same for a page's copies in other languages and versions."""
    is_language_marked: bool
    """Whether its address names its language. A site's main language is often the one that is not named."""
    is_changelog: bool
    is_reference: bool
    name: str
    """Its file's name, with its folder's if it is that folder's own page."""
    boost: float
    """What its front matter gives as `search.boost`."""


def traits_of(path: str, records: list[Record]) -> PageTraits:
    first = records[0]
    edition = Edition(first["site"], first["language"], first["version"], first["latest"])
    folder, _, name = path.rpartition("/")
    steps = urlsplit(first["url"]).path.split("/") if first["url"] else [*folder.split("/"), *name.split(".")[:-1]]
    in_any_language = [step for step in steps if not _names_language(step, edition)]
    shared = [step for step in in_any_language if step and not _names_version(step, edition)]
    if not first["url"]:  # each edition's files may lie anywhere, so only the end of the path tells
        shared = shared[-2:] if "".join(shared[-1:]).lower() in _FOLDER_PAGES else shared[-1:]
    is_marked = in_any_language != steps
    kinds = _is_changelog(path, records), is_reference(records)
    own_name = "/".join(path.split("/")[-2:]) if name.partition(".")[0].lower() in _FOLDER_PAGES else name
    return PageTraits(edition, "/".join(shared), is_marked, *kinds, own_name, _boost(first))


def sibling_folders(path: str, other: str) -> tuple[str, str] | None:
    """Give the folder of each path, if they differ in one folder and in nothing else."""
    own, others = path.split("/"), other.split("/")
    if len(own) != len(others) or own[-1] != others[-1]:
        return None
    differing = [(one, another) for one, another in zip(own, others, strict=True) if one != another]
    return differing[0] if len(differing) == 1 else None


def shared_ending(one: Sequence[str], other: Sequence[str]) -> int:
    """In how many of their last steps two paths agree."""
    return len(list(takewhile(bool, map(eq, reversed(one), reversed(other)))))


def _boost(record: Record) -> float:
    search = record["metadata"].get("search")
    boost = search.get("boost") if isinstance(search, dict) else None
    return min(max(boost, _LEAST_BOOST), 1 / _LEAST_BOOST) if isinstance(boost, int | float) else 1.0


def _names_language(step: str, edition: Edition) -> bool:
    tag = language_tag(step)
    return bool(tag and edition.language) and base_language(tag) == base_language(edition.language)


def _names_version(step: str, edition: Edition) -> bool:
    return edition.version is not None and (step == edition.version or bool(VERSION_FOLDER.fullmatch(step)))


def _is_changelog(path: str, records: list[Record]) -> bool:
    """It is called one, or most of its main headings are the numbers of releases."""
    titles = [*re.split("[/.]", path), *records[0]["section_path"][:1]]
    if any(map(_CHANGELOG.fullmatch, titles)):
        return True
    headings = {heading for record in records for heading in record["section_path"][1:2]}
    releases = [heading for heading in headings if _RELEASE.match(heading) and not _is_numbered(heading, titles[-1])]
    return len(releases) >= 3 and 2 * len(releases) > len(headings)


def _is_numbered(heading: str, title: str) -> bool:
    """Say whether a heading's number continues that of its page, as "20.4.1. Memory" does in "20.4. Resources"."""
    own, above = _SECTION_NUMBER.match(heading), _SECTION_NUMBER.match(title)
    return bool(own and above and own[1].startswith(f"{above[1]}."))
