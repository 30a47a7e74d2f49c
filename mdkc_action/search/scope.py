"""Which documents a search looks at: those asked for, and of them by default one version in one language."""

from collections.abc import Callable, Collection, Sequence
from typing import Literal, NamedTuple

from mdkc_action.errors import MdkcError
from mdkc_action.search.catalog import Catalog
from mdkc_action.search.editions import Editions, latest_of
from mdkc_action.search.filing import Documents
from mdkc_action.search.pages import Edition
from mdkc_action.search.stems import base_language
from mdkc_action.sites.versions import version_order

ALL = "all"
_Facet = Literal["site", "language", "version"]


class FilterError(MdkcError):
    """No page has the path, site, language or version that was asked for."""


class Filters(NamedTuple):
    paths: Sequence[str] = ()
    """Gitignore patterns. A document's own path means just that document, whatever characters it has."""
    site: str | None = None
    language: str | None = None
    version: str | None = None


class SearchScope(NamedTuple):
    documents: Documents
    editions: set[Edition]
    preferred: set[Edition]
    """Those that the defaults would choose. They are all of them, unless a default was lifted."""
    left_out: set[Edition]
    """Those that only the defaults keep out."""
    language: str | None
    """The query's."""


def choose_scope(catalog: Catalog, filters: Filters, query: str) -> SearchScope:
    editions = Editions(catalog)
    by_path = _documents_matching(catalog, filters.paths) if filters.paths else None
    asked = _narrow(set(editions.pages if by_path is None else by_path.values()), filters)
    language = editions.query_language(query, asked)

    versions = asked if _given(filters.version) else latest_of(asked)
    chosen = versions if _given(filters.language) else _in_one_language(versions, language, editions)
    if by_path is None and chosen != editions.pages.keys():
        by_path = _documents(catalog)
    documents = None if by_path is None else [number for number, edition in by_path.items() if edition in chosen]
    preferred = _in_one_language(latest_of(chosen), language, editions)
    return SearchScope(documents, chosen, preferred, asked - chosen, language)


def choices(editions: Collection[Edition], facet: _Facet) -> list[str]:
    """What a filter may name, beside `all`."""
    values = {value for edition in editions if (value := getattr(edition, facet))}
    return sorted(values, key=version_order, reverse=True) if facet == "version" else sorted(values)


def _in_one_language(some: set[Edition], language: str | None, editions: Editions) -> set[Edition]:
    """Of each site and version, the pages in this language or else in the main one, and those that name none."""
    versions: dict[tuple[str | None, str | None], list[Edition]] = {}
    for edition in some:
        versions.setdefault((edition.site, edition.version), []).append(edition)
    chosen: set[Edition] = set()
    for translations in versions.values():
        is_translated = any(edition.language == language for edition in translations)
        best = language if is_translated and language else editions.main_language(translations)
        chosen.update(edition for edition in translations if edition.language in (None, best))
    return chosen


def _given(value: str | None) -> str:
    return (value or "").strip().casefold()


def _narrow(editions: set[Edition], filters: Filters) -> set[Edition]:
    is_like: dict[_Facet, Callable[[str, Edition], bool]] = {
        "site": lambda wanted, edition: False,
        "language": _is_like_language,
        "version": _is_like_version,
    }
    for facet, fits in is_like.items():
        if (wanted := _given(getattr(filters, facet))) in ("", ALL):
            continue
        exact = {edition for edition in editions if _given(getattr(edition, facet)) == wanted}
        if not (kept := exact or {edition for edition in editions if fits(wanted, edition)}):
            known = ", ".join(choices(editions, facet))
            fix = f"Choose from {known} and {ALL}." if known else f"None of them names a {facet}."
            raise FilterError(f"{facet}: none of the pages to search has {getattr(filters, facet)!r}. {fix}")
        editions = kept
    return editions


def _is_like_language(wanted: str, edition: Edition) -> bool:
    """`pt` stands for `pt-BR`, and `en-US` for `en`."""
    wanted, tag = wanted.replace("_", "-"), _given(edition.language)
    return bool(tag) and (f"{tag}-".startswith(f"{wanted}-") or tag == base_language(wanted) == wanted.split("-")[0])


def _is_like_version(wanted: str, edition: Edition) -> bool:
    """`v2` stands for `2` and `2.17`."""
    if wanted == "latest":
        return edition.latest
    version = _given(edition.version).removeprefix("v")
    return bool(version) and f"{version}.".startswith(f"{wanted.removeprefix('v')}.")


def _documents(catalog: Catalog) -> dict[int, Edition]:
    found = catalog.database.select("SELECT number, site, language, version, latest FROM documents")
    return {number: Edition(site, language, version, bool(latest)) for number, site, language, version, latest in found}


def _documents_matching(catalog: Catalog, patterns: Sequence[str]) -> dict[int, Edition]:
    from mdkc_action.repo.selection import matcher

    numbers, editions, named = catalog.documents(), _documents(catalog), set(patterns)
    matches = matcher([pattern for pattern in patterns if pattern not in numbers], "path")
    if found := {number: editions[number] for path, number in numbers.items() if path in named or matches(path)}:
        return found
    example = "".join(f", such as {path}" for path in list(numbers)[:1])
    raise FilterError(f"path: no indexed document matches {', '.join(patterns)}. Paths start at the root{example}.")
