"""Links between pages that lead nowhere. Only those that name a Markdown file or a heading can be told from here."""

import posixpath
from collections.abc import Collection, Iterator
from urllib.parse import unquote

from mdkc_action.doctor.findings import Finding
from mdkc_action.doctor.pages import Examined
from mdkc_action.markdown.source import is_markdown
from mdkc_action.sites.site_map import SiteMap


def broken_links(files: dict[str, Examined], tracked: Collection[str], sites: SiteMap) -> Iterator[Finding]:
    for page in files.values():
        site = sites.site_of(page.path) if page.links else None
        has_plain_fragments = not (site and site.generator.traits.has_labels)
        for link in page.links:
            name, _, fragment = unquote(link).partition("#")
            if ":" in name or name.startswith(("/", "@")) or "{" in name or (name and not is_markdown(name)):
                continue
            target = next((path for path in _candidates(page.path, name, sites) if path in tracked), None)
            if target is None:
                yield Finding(page.path, "the file that it names is not tracked", unquote(link))
            elif (found := files.get(target)) and found.place.hidden and page.place.site:
                yield Finding(page.path, "the file that it names is left out", unquote(link))
            elif found and has_plain_fragments and _lacks(found, fragment):
                yield Finding(page.path, "the page has no heading with that id", unquote(link))


def _lacks(page: Examined, fragment: str) -> bool:
    return bool(fragment) and page.anchors is not None and fragment not in page.anchors


def _candidates(page: str, name: str, sites: SiteMap) -> Iterator[str]:
    """A translation may link to a page that only the original language has, and some sites start from their folder."""
    if not name:
        yield page
        return
    for start in (posixpath.dirname(page), *sites.folders_like(page)):
        yield posixpath.normpath(posixpath.join(start, name))
