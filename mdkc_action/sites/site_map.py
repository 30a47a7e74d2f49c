"""Says for any Markdown file whether it is a page, of which site, and where it is published."""

import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields
from datetime import datetime
from functools import cached_property
from operator import attrgetter
from typing import Any

import orjson

from mdkc_action.errors import DocumentError
from mdkc_action.markdown.syntax import Syntax
from mdkc_action.readers.files import Files, ancestors, join, within
from mdkc_action.readers.front_matter import FrontMatter
from mdkc_action.readers.values import Value, merged
from mdkc_action.sites import opt_outs
from mdkc_action.sites.addresses import address
from mdkc_action.sites.exclusions import Exclusion, Hidden
from mdkc_action.sites.model import NavigationEntry, PageFile, PageSet, Site
from mdkc_action.sites.patterns import Patterns, chooses, gitignore
from mdkc_action.sites.placement import Placement
from mdkc_action.sites.recognition import Fault
from mdkc_action.sites.registry import generator_class
from mdkc_action.sites.routes import INDEX_NAMES, as_title
from mdkc_action.sites.versions import Version

_OUTSIDE = "it is outside every site; name it in `include` to index it"
_ANY_FILE = r"[*/]*(?:\*\.[\w*]+)?"
_UNCLOSED_CHARS = 1000
_IN_DRAFTS = Hidden("it is in a `_drafts` folder")


@dataclass(frozen=True)
class SiteMap:
    sites: list[Site]
    """Of those that could claim a file, the first has it."""
    faults: list[Fault]
    include: Sequence[str]
    """The setting of that name. With it, a file outside every site may be a document."""
    skip_when: Mapping[str, Any]
    now: datetime
    declined: Sequence[Exclusion] = ()
    """What is left out by the configurations that are not taken for sites."""
    digest: str = ""
    """A hash of the sites and settings above, by which a run sees that none of them has changed."""
    included: frozenset[str] = frozenset()
    """The files that pages include whole."""
    files: Files = field(default_factory=lambda: Files((), {"": None}.get), compare=False)
    variables: Mapping[str, Any] = field(default_factory=dict)
    addresses: dict[str, str | None] = field(default_factory=dict, compare=False)
    """The address of each file that this run has looked up so far."""
    _claims: dict[str, PageFile | None] = field(default_factory=dict, compare=False, init=False)

    def key(self, settings_fingerprint: str) -> str:
        """Name everything but a page's own text that decides its records."""
        return self.digest + settings_fingerprint

    def is_unreadable(self, path: str) -> bool:
        """Say whether a file may be a page of a site that cannot be read, so that its records must stay as they are."""
        if not self.faults:
            return False
        page = self._claim(path)
        if page is None and self._has_every_page and not self.include:
            return True  # any file is a document only if the unreadable site turns out to be none
        nearest = len(page.page_set.folder) if page else 0
        folders = (folder for fault in self.faults for folder in fault.folders)
        return any(len(folder) >= nearest and within(path, folder) is not None for folder in folders)

    def hidden_by_path(self, path: str) -> str | None:
        """Say why a file is left out whatever it holds, unless it says `mdkc: true`."""
        hidden = next((one for one in self._path_reasons(path) if not one.is_in_doubt), None)
        return hidden.reason if hidden else None

    def withdrawn(self, path: str, front: FrontMatter) -> str | None:
        """Say why a file's text must not be shown at all, not even where another page includes it."""
        hidden = self._withdrawn(path, front)
        return hidden.reason if hidden and not Value(front.values)["mdkc"].flag() else None

    def hides_itself(self, path: str, front: FrontMatter) -> bool:
        """Say whether a file's own front matter leaves it out, whatever its site is."""
        values = Value(front.values)
        return bool(self._withdrawn(path, front) or opt_outs.opt_out(values)) and not values["mdkc"].flag()

    def place(self, path: str, text: str, front: FrontMatter) -> Placement:
        """Raises DocumentError if the page seems to hide itself in a way that cannot be obeyed."""
        if front.warning and (key := opt_outs.mentioned(text[: front.end or _UNCLOSED_CHARS], self.skip_when)):
            raise DocumentError(f"front matter cannot be read, and mentions `{key}`. Correct it, so that it is obeyed")
        own, page = _own_values(front), self.page_with_front(path, text, front)
        entry = page.site.generator.entry(page)
        at_any_time = list(self._reasons(page, entry))
        moments = (moment for reason in at_any_time for moment in (reason.until, reason.since))
        changes_at = min((moment for moment in moments if moment and moment > self.now), default=None)
        # What certainly hides a page comes before a doubt, which naming the page settles.
        reasons = sorted((one for one in at_any_time if one.applies(self.now)), key=attrgetter("is_in_doubt"))
        if reasons and reasons[-1].is_in_doubt and chooses(self._named_pages, path):
            reasons = [reason for reason in reasons if not reason.is_in_doubt]
        url = address(page) if all(reason.is_served for reason in reasons) else None
        is_forced = Value(own)["mdkc"].flag()
        if reasons and not is_forced:
            site = page.site.name if reasons[0].is_in_doubt else None
            return Placement(reasons[0].reason, changes_at, site, url=url, is_in_doubt=reasons[0].is_in_doubt)
        facts, version = entry or NavigationEntry(), _version(page)
        # An entry that gives only a language is not the navigation's.
        is_listed = entry == {} or "title" in facts or page.page_set.unlisted is not None
        syntax, style = next(syntax for site, syntax in self._syntaxes if site is page.site)
        return Placement(
            hidden=None,
            changes_at=changes_at,
            site=page.site.name,
            language=facts.get("language", page.page_set.language),
            version=facts.get("version", version["version"]),
            latest=facts.get("latest", version["latest"]),
            url=url,
            title=" ".join(facts.get("title", "").split()) or _title_from_name(page),
            stands_alone=is_listed or "title" in own or bool(is_forced),
            syntax=syntax,
            style=style,
        )

    def is_forced(self, path: str, text: str, front: FrontMatter) -> bool:
        """Say whether a file has the key `mdkc`, and would be left out without it."""
        unforced = {key: value for key, value in front.values.items() if key.lower() != "mdkc"}
        return unforced != front.values and bool(self.place(path, text, front._replace(values=unforced)).hidden)

    def page_with_front(self, path: str, text: str, front: FrontMatter) -> PageFile:
        """Give a file as its generator's rules see it, with its front matter over the site's defaults."""
        page = self.page_at(path)
        defaults = page.site.generator.defaults(page)
        return page._replace(front=Value(merged(defaults, _own_values(front))), text=text)

    def page_at(self, path: str) -> PageFile:
        """Give a file as its generator's rules see it, without its text."""
        return self._claim(path) or PageFile(
            path, self._no_site, self._no_site.page_sets[0], posixpath.splitext(path)[0]
        )

    def stands_for(self, page: str, file: str) -> bool:
        """Say whether a page that includes a file stands for it. One in another language or version does not."""
        owner = self._claim(file)
        if owner is None:
            return True
        includer = self._claim(page)
        return includer is not None and includer.page_set is owner.page_set

    def site_of(self, path: str) -> Site | None:
        page = self._claim(path)
        return page.site if page else None

    def folders_like(self, path: str) -> list[str]:
        """List the folder of a page's set, and the folders at the page's place in its site's other sets."""
        page = self._claim(path)
        if page is None:
            return []
        return [page.page_set.folder, *(join(page_set.folder, page.folder) for page_set in page.site.page_sets)]

    def _site_around(self, path: str) -> Site | None:
        """Give the site under whose folders a file is, whether or not it is a page."""
        return next((self._page_sets[folder][0][0] for folder in ancestors(path) if folder in self._page_sets), None)

    @cached_property
    def _page_sets(self) -> dict[str, list[tuple[Site, PageSet]]]:
        """The page sets of each folder, in the order in which they may claim a file."""
        found: dict[str, list[tuple[Site, PageSet]]] = {}
        for site in self.sites:
            for page_set in sorted(site.page_sets, key=lambda page_set: not page_set.suffix):
                found.setdefault(page_set.folder, []).append((site, page_set))
        return found

    @cached_property
    def _named_pages(self) -> Patterns:
        """The pages that `include` names. A pattern such as `*.md` names none."""
        written = (pattern.replace("\\", "/").removeprefix("./") for pattern in self.include)
        return gitignore(pattern for pattern in written if not re.fullmatch(_ANY_FILE, pattern))

    @cached_property
    def _has_every_page(self) -> bool:
        """Whether Markdown outside every site is indexed. It is unless each site has said where its pages are."""
        if self.include or not self.sites:
            return True
        is_guessed = not any(site.generator.traits.is_known for site in self.sites)
        return is_guessed and not all(site.docs_dir for site in self.sites)

    def _withdrawn(self, path: str, front: FrontMatter) -> Hidden | None:
        values = Value(front.values)
        if front.hides_page():
            return Hidden("its front matter says `mdkc: false`" if values["mdkc"].flag() is False else "it is a draft")
        return _IN_DRAFTS if _is_in_drafts(path) else opt_outs.skipped(values, self.skip_when)

    def _claim(self, path: str) -> PageFile | None:
        """Give the file in the nearest page set that it belongs to. Building one page asks this several times."""
        if path not in self._claims:
            self._claims[path] = self._find_claim(path)
        return self._claims[path]

    def _find_claim(self, path: str) -> PageFile | None:
        for folder in (path, *ancestors(path)):
            for site, page_set in self._page_sets.get(folder, ()):
                inner = within(path, folder) or posixpath.basename(path)
                stem = posixpath.splitext(inner)[0]
                has_suffix = stem.lower().endswith(page_set.suffix.lower())
                if has_suffix and (page_set.only is None or chooses(page_set.only, inner)):
                    page = PageFile(path, site, page_set, stem[: len(stem) - len(page_set.suffix)])
                    return None if self._is_in_inner_project(page) else page
        return None

    def _is_in_inner_project(self, page: PageFile) -> bool:
        """A site that takes a whole repository for its pages does not take the other files of a site inside it."""
        if page.page_set.folder != page.site.root or page.page_set.unlisted or not page.site.configuration:
            return False
        inner_roots = [site.root for site in self.sites if len(site.root) > len(page.site.root)]
        return any(within(page.path, root) is not None for root in inner_roots)

    @cached_property
    def _syntaxes(self) -> list[tuple[Site, tuple[Syntax, str]]]:
        outside = self._no_site, _syntax(self._no_site, None)
        return [*((site, _syntax(site, site.docs_dir or ".")) for site in self.sites), outside]

    @cached_property
    def _no_site(self) -> Site:
        return generator_class("").declare("", self.files)

    def _path_reasons(self, path: str) -> Iterator[Hidden]:
        page = self.page_at(path)
        if page.site is self._no_site:
            owner = self._site_around(path)
            # Where a site's folder is the whole repository, a file that it passes over is simply outside it.
            if owner and owner.docs_dir and owner.part is None:
                yield Hidden("its site's configuration does not count it among the pages")
            elif not self._has_every_page:
                yield Hidden(_OUTSIDE)
        traits, inner = page.site.generator.traits, page.stem + posixpath.splitext(path)[1]
        yield from (Hidden(reason) for pattern, reason in traits.not_pages.items() if re.search(pattern, inner))
        yield from filter(None, (exclusion.hides(path) for exclusion in page.page_set.exclusions))
        if page.stem == "404" and traits.is_known:
            yield Hidden("it is the site's page for an address that does not exist")
        for hidden in filter(None, (exclusion.hides(path) for exclusion in self.declined)):
            # If a site that is read has the page too, it cannot be told which of the two configurations is in use.
            yield hidden._replace(is_in_doubt=bool(page.site.configuration))
        if _is_in_drafts(path):
            yield _IN_DRAFTS

    def _reasons(self, page: PageFile, entry: NavigationEntry | None) -> Iterator[Hidden]:
        """Yield every reason to leave a file out."""
        yield from self._path_reasons(page.path)
        if withdrawn := self._withdrawn(page.path, FrontMatter(0, page.front.raw)):
            yield withdrawn
        if entry is None and page.page_set.unlisted:
            yield Hidden(page.page_set.unlisted)
        if entry and "hidden" in entry:
            yield Hidden(entry["hidden"], is_served=True)
        if entry and "doubt" in entry:
            yield Hidden(entry["doubt"], is_in_doubt=True)
        yield from page.site.generator.hides(page)
        if opted_out := opt_outs.opt_out(page.front, page.site.generator.traits.own_keys):
            yield opted_out


def _own_values(front: FrontMatter) -> dict[str, Any]:
    return {key.lower(): value for key, value in front.values.items()} | front.values


def _is_in_drafts(path: str) -> bool:
    return "/_drafts/" in f"/{path.lower()}"


def _version(page: PageFile) -> Version:
    """What a configuration or a setting says comes before the name of a folder."""
    page_set, folders = page.page_set, page.site.version_folders
    if folders and not page_set.version:
        for folder in ancestors(page.path):
            if found := folders.get(folder):
                return Version(version=found["version"], latest=found["latest"] and page_set.latest)
    return Version(version=page_set.version, latest=page_set.latest)


def _title_from_name(page: PageFile) -> str:
    """An index page is named after its folder."""
    return as_title(page.folder if page.name.lower() in INDEX_NAMES and page.folder else page.name)


def _syntax(site: Site, docs_dir: str | None) -> tuple[Syntax, str]:
    """Give how a site's pages are read, and a name that differs wherever one page would be read differently."""
    options = {one: getattr(site.generator, one.name) for one in fields(site.generator) if one.metadata}
    chosen = {one.name: value for one, value in options.items() if value != one.default}
    style = f"{site.generator.name}  {site.url or ''} {orjson.dumps(chosen).decode() if chosen else ''}"
    return site.generator.syntax()._replace(docs_dir=docs_dir), style.strip()
