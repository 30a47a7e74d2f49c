"""Where Hugo takes a page's dates from, which its `frontmatter` table can change."""

import posixpath
import re
from datetime import datetime

from mdkc_action.readers.values import Value
from mdkc_action.sites.dates import read_date, read_deciding_date
from mdkc_action.sites.generators.hugo.configuration import DATE_SOURCES, HugoOptions
from mdkc_action.sites.generators.hugo.content import logical_path
from mdkc_action.sites.model import PageFile

_DATED = re.compile(r"(\d{4}-\d\d-\d\d)(?:-\d\d-\d\d-\d\d)?[-_ ]*(.*)")


def read_sources(config: Value) -> dict[str, list[str]]:
    found = {}
    for name, usual in DATE_SOURCES.items():
        listed = [source.lower() for source in config["frontmatter"][name].texts()] or [":default"]
        found[name] = [one for source in listed for one in (usual if source == ":default" else [source])]
    return found


def date_of(page: PageFile, name: str, options: HugoOptions) -> datetime | None:
    zone = options.zone
    for source in options.date_sources[name]:
        written = page.front[source].text()
        if source == ":filename" and (dated := _dated_name(page)):
            return read_date(dated[1], zone)
        if source == "date" and name != "date" and not written and _is_dated_by_name(page, options):
            return date_of(page, "date", options)
        # `published` is as often a flag, or the name of a journal.
        if written and (source != "published" or read_date(written)):
            return read_deciding_date(written, zone)
    return None


def slug_of(page: PageFile, options: HugoOptions) -> str | None:
    """Where a date is taken from a file's name, the rest of the name is the slug."""
    dated = _dated_name(page) if _is_dated_by_name(page, options) else None
    return page.front["slug"].text() or (dated[2] if dated else None)


def _dated_name(page: PageFile) -> re.Match[str] | None:
    return _DATED.fullmatch(posixpath.basename(logical_path(page)))


def _is_dated_by_name(page: PageFile, options: HugoOptions) -> bool:
    sources = options.date_sources["date"]
    return ":filename" in sources and not any(page.front[one].text() for one in sources[: sources.index(":filename")])
