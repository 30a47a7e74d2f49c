"""Gives each built page its address, its site, its language and its version."""

import posixpath
from typing import NamedTuple
from urllib.parse import quote

from mdkc_action.built.head import HeadFacts
from mdkc_action.pipeline.built_site.addresses import base_of
from mdkc_action.pipeline.built_site.matching import Matches, steps_of
from mdkc_action.readers.files import ancestors
from mdkc_action.sites.addresses import MAX_ADDRESS
from mdkc_action.sites.languages import language_tag
from mdkc_action.sites.model import PageSet, Site
from mdkc_action.sites.placement import Placement
from mdkc_action.sites.versions import Version

_NO_SET = PageSet("")


class Places(NamedTuple):
    matches: Matches
    site: Site | None
    """The largest recognised site that is in the build."""
    base: str | None
    """The folder's address, with its last slash."""
    versions: dict[str, Version]

    def inputs(self) -> list[object]:
        """List what the places follow from, besides the sites and each page's own source."""
        return [self.site and self.site.name, self.base, self.versions, list(map(tuple, self.matches.sites.values()))]

    def address(self, path: str) -> str | None:
        """A page keeps the form of address that its site gives it, such as one without `.html`."""
        facts = self.matches.source_of(path)
        if facts.url and path in self.matches.exact and (facts.has_own_host or base_of(facts.url, path) == self.base):
            return facts.url
        route = path.removesuffix("index.html") if posixpath.basename(path) == "index.html" else path
        url = self.base and self.base + quote(route, "/:@!$&'*+,;=")
        return url if url and len(url) <= MAX_ADDRESS else None

    def place(self, path: str, url: str | None, head: HeadFacts) -> Placement:
        facts, is_exact = self.matches.source_of(path), path in self.matches.exact
        own_language = language_tag(head.language)
        # The settings may describe files that are in no known site.
        if is_exact or (facts.path and not facts.site):
            language, version = facts.language or own_language, Version(version=facts.version, latest=facts.latest)
        else:
            page_set = self._page_set(path)
            language = own_language or page_set.language
            version = Version(version=page_set.version, latest=page_set.latest)
        if not version["version"]:
            in_folder = next((self.versions[folder] for folder in ancestors(path) if folder in self.versions), None)
            version = in_folder or Version(version=head.version, latest=version["latest"])
        site = facts.site if is_exact else self.site.name if self.site else None
        name = next(reversed(steps_of(path)), "index")
        return Placement(None, None, site, language, version["version"], version["latest"], url, name)

    def _page_set(self, path: str) -> PageSet:
        """Find the part of the site among whose addresses a page with no source lies."""
        if not self.site:
            return _NO_SET
        folder, start = self.matches.sites[self.site.name or ""]
        route = "/".join([*start, *steps_of(path)[len(folder) :], ""])
        around = [one for one in self.site.page_sets if one.prefix is not None and route.startswith(one.prefix.lower())]
        return max(around, key=lambda one: len(one.prefix or ""), default=_NO_SET)
