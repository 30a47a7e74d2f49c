"""Where Hugo takes a page's dates from, which its `frontmatter` table can change."""

import posixpath
import re
from datetime import datetime

from mdkc_action.readers.values import Value
from mdkc_action.sites.dates import read_date, read_deciding_date
from mdkc_action.sites.generators.hugo.content import logical_path
from mdkc_action.sites.model import Page

DEFAULT_SOURCES = {
    "date": ["date", "publishdate", "pubdate", "published", "lastmod", "modified"],
    "publishdate": ["publishdate", "pubdate", "published", "date"],
    "expirydate": ["expirydate", "unpublishdate"],
}
_DATED = re.compile(r"(\d{4}-\d\d-\d\d)(?:-\d\d-\d\d-\d\d)?[-_ ]*(.*)")


def read_sources(config: Value) -> dict[str, list[str]]:
    """List, for each date, the keys of front matter that are tried in turn, and `:filename`."""
    found = {}
    for name, usual in DEFAULT_SOURCES.items():
        listed = [source.lower() for source in config["frontmatter"][name].texts()] or [":default"]
        found[name] = [one for source in listed for one in (usual if source == ":default" else [source])]
    return found


def date_of(page: Page, name: str) -> datetime | None:
    zone, dated = page.site.options.get("zone"), _DATED.fullmatch(posixpath.basename(logical_path(page)))
    for source in page.site.options.get("date_sources", DEFAULT_SOURCES)[name]:
        written = page.front[source].text()
        if source == ":filename" and dated:
            return read_date(dated[1], zone)
        if source == "date" and name != "date" and not written and _is_dated_by_name(page):
            return date_of(page, "date")
        # `published` is as often a flag, or the name of a journal.
        if written and (source != "published" or read_date(written)):
            return read_deciding_date(written, zone)
    return None


def slug_of(page: Page) -> str | None:
    """Where a date is taken from a file's name, the rest of the name is the slug."""
    dated = _DATED.fullmatch(posixpath.basename(logical_path(page)))
    return page.front["slug"].text() or (dated[2] if dated and _is_dated_by_name(page) else None)


def _is_dated_by_name(page: Page) -> bool:
    sources = page.site.options.get("date_sources", DEFAULT_SOURCES)["date"]
    return ":filename" in sources and not any(page.front[one].text() for one in sources[: sources.index(":filename")])
