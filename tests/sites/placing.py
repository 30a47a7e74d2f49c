"""Short ways to place the pages of a small invented repository."""

from datetime import UTC, datetime

from mdkc_action.markdown.source import is_markdown, normalise
from mdkc_action.readers.files import Files
from mdkc_action.readers.front_matter import read_front_matter
from mdkc_action.sites.corrections import correct
from mdkc_action.sites.recognition import recognise
from mdkc_action.sites.settings import SiteSettings
from mdkc_action.sites.site_map import SiteMap

HOST = "https://garden.example/"
NOW = datetime(2030, 6, 1, tzinfo=UTC)


def page(*front):
    return "---\n" + "".join(f"{line}\n" for line in front) + "---\n\nWater daily.\n"


def files_of(texts):
    return Files(texts, lambda path: texts[path].encode() if path in texts else None)


def site_map(texts, now=NOW, sites=(), include=(), skip_when=None, **main):
    files = files_of(texts)
    found = recognise(files)
    corrected = correct(found, SiteSettings(**main), [SiteSettings(**site) for site in sites], files)
    return SiteMap(corrected.sites, corrected.faults, include, skip_when or {}, now, corrected.declined)


def placements(texts, now=NOW, **settings):
    return place_all(texts, site_map(texts, now, **settings))


def place_all(texts, sites):
    placed = {}
    for path in filter(is_markdown, texts):
        text = normalise(texts[path])
        placed[path] = sites.place(path, text, read_front_matter(text))
    return placed


def routes(texts, **settings):
    """Each page's address after HOST, by its path. Files that are left out are not there."""
    pages = {path: place.url for path, place in placements(texts, **settings).items() if not place.hidden}
    return {path: url and url.removeprefix(HOST) for path, url in pages.items()}
