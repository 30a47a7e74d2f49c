"""The address at which the built folder is served."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from html import unescape
from urllib.parse import unquote

from mdkc_action.built.head import HeadFacts
from mdkc_action.config.settings import Settings
from mdkc_action.errors import DocumentError, UnavailableError
from mdkc_action.pipeline.built_site.matching import Matches, Offset
from mdkc_action.readers.values import Value
from mdkc_action.repo.source import Source
from mdkc_action.sites.model import Site
from mdkc_action.sites.routes import built_files, public_url

_SITEMAPS = ("sitemap.xml", "sitemap-index.xml", "sitemap_index.xml")
_MOST_LINKS = 200


def find_base(
    files: Source,
    pages: Collection[str],
    heads: Mapping[str, HeadFacts],
    matches: Matches,
    site: Site | None,
    settings: Settings,
) -> str | None:
    """Give it with its last slash. `site` is the largest in the build, and `heads` are those of a few pages."""
    given = settings.site_url.rstrip("/") + "/" if settings.site_url else None
    if site and given in (None, site.template_url):
        own = (
            (page, one.url) for page, one in matches.by_page.items() if page in matches.exact and one.site == site.name
        )
        if base := _most_common(base_of(url, page) for page, url in own if url):
            return base
    return (
        given
        or (site.url if site and matches.sites[site.name or ""] == Offset() else None)
        or _public(base_of(head.canonical, page) for page, head in heads.items() if head.canonical)
        or _public(_from_sitemap(files))
        or _above_versions(site.url if site else None, pages)
    )


def base_of(url: str, page: str) -> str | None:
    """Give the folder's address, if a web server may answer this URL with this page."""
    steps = url.split("/")
    for count in (page.count("/") + 1, page.count("/")):
        if 0 < count < len(steps) and page in built_files(unquote("/".join(steps[-count:]))):
            return "/".join(steps[:-count]) + "/"
    return None


def _most_common(bases: Iterable[str | None]) -> str | None:
    return next((base for base, _ in Counter(filter(None, bases)).most_common(1)), None)


def _public(bases: Iterable[str | None]) -> str | None:
    return _most_common(public_url(Value(base)) for base in bases)


def _from_sitemap(files: Source) -> Iterator[str]:
    """Take from each link the shortest start that leaves the route of a file, which may be another sitemap."""
    with suppress(DocumentError, UnavailableError):
        text = "".join(files.read(name).decode(errors="replace") for name in _SITEMAPS if name in files.paths())
        for link in re.findall(r"<loc>\s*+([^<\s]{1,2000}+)", text)[:_MOST_LINKS]:
            steps = unescape(link).split("/")
            for count in range(3, len(steps)):
                if any(file in files.paths() for file in built_files(unquote("/".join(steps[count:])))):
                    yield "/".join(steps[:count]) + "/"
                    break


def _above_versions(url: str | None, pages: Collection[str]) -> str | None:
    """Where a build holds versions side by side, the configuration gives the address of one of them, or of all."""
    if url is None:
        return None
    above, _, last = url.rstrip("/").rpartition("/")
    is_version = last in ("latest", "stable") or any(page.startswith(f"{last}/") for page in pages)
    return f"{above}/" if is_version and above.count("/") > 1 else url
