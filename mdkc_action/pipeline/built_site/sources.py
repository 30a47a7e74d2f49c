"""What each source file says about the page that is built from it. It is kept until the file or its site changes."""

import posixpath
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from hashlib import sha256
from typing import Any, NamedTuple

import orjson

from mdkc_action import __version__
from mdkc_action.cache.database import Database
from mdkc_action.config.settings import Settings
from mdkc_action.errors import DocumentError, UnavailableError, page_errors
from mdkc_action.index.record import CHUNKER
from mdkc_action.markdown.source import is_markdown, normalise
from mdkc_action.markdown.withheld import may_mark_text
from mdkc_action.pipeline.document import parse_source
from mdkc_action.readers.files import within
from mdkc_action.readers.front_matter import FrontMatter, read_front_matter
from mdkc_action.repo.source import Source, read_text
from mdkc_action.sites.addresses import address
from mdkc_action.sites.model import PageFile
from mdkc_action.sites.site_map import SiteMap

_WITH_FRONT_MATTER = (".qmd", ".rmd", ".html", ".njk", ".liquid")
_OTHER_FORMATS = (".rst", ".ipynb", ".adoc", ".asciidoc", ".org")
_LONGEST_ROUTE = 1000


class SourceFacts(NamedTuple):
    """Its values are those of JSON, so that it can be cached."""

    path: str
    guessed_route: str
    """Where a generator that we do not know is likely to put it."""
    site: str | None = None
    """The name of its site, if the site's generator is known."""
    route: str | None = None
    """Its address after that of the site, even if it is hidden. None if that is not known."""
    url: str | None = None
    has_own_host: bool = False
    hidden: str | None = None
    is_in_doubt: bool = False
    is_forced: bool = False
    """Whether it is a page only because it says `mdkc: true`."""
    changes_at: float | None = None
    language: str | None = None
    version: str | None = None
    latest: bool = True
    metadata: dict[str, Any] | None = None
    is_withdrawn: bool = False
    """Whether its text may not be shown in another page either."""
    has_marks: bool = False
    """Whether it may mark a passage against assistants."""
    may_include: bool = False
    passages: list[str] | None = None
    """What readers of its page see and the index may not hold. None until the file has been searched for that."""


def is_page_source(path: str) -> bool:
    is_page = is_markdown(path) or path.lower().endswith(_WITH_FRONT_MATTER + _OTHER_FORMATS)
    return is_page and "node_modules/" not in path and path.isprintable()


def describe_sources(
    paths: list[str],
    source: Source,
    settings: Settings,
    sites: SiteMap,
    cache: Database | None = None,
    spread: Callable[[Callable[[Any], Any], list[Any]], Iterator[Any]] = map,
) -> list[SourceFacts]:
    context = _digest([__version__, str(CHUNKER), sites.key(settings.fingerprint()), ascii(settings.variables)])
    keys = {path: f"{context} {source.blob(path)}" for path in paths}
    rows = cache.select("SELECT path, inputs, marked, facts FROM source_facts") if cache else []
    kept = {
        path: (marked, SourceFacts(*orjson.loads(facts))) for path, key, marked, facts in rows if keys.get(path) == key
    }
    now = sites.now.timestamp()
    found = {path: facts for path, (_, facts) in kept.items() if (facts.changes_at or now + 1) > now}
    fresh = {facts.path: facts for facts in spread(partial(_describe, source, settings, sites), _without(paths, found))}
    found |= fresh

    # Parsing every file would take as long as indexing it, and few sites mark anything.
    marked = [path for path in paths if found[path].has_marks or found[path].is_withdrawn]
    marks = _digest(keys[path] + path for path in marked)
    unsure = [found[path] for path in paths if path in fresh or kept[path][0] != marks]
    to_search = [facts for facts in unsure if facts.has_marks or (marked and facts.may_include)]
    withdrawn = {path for path in marked if found[path].is_withdrawn}
    found |= {facts.path: facts._replace(passages=[]) for facts in unsure}
    found |= {facts.path: facts for facts in spread(partial(_search, source, settings, sites, withdrawn), to_search)}
    if cache:
        changed = ((one.path, keys[one.path], marks, orjson.dumps(tuple(found[one.path]))) for one in unsure)
        cache.write("REPLACE INTO source_facts VALUES (?, ?, ?, ?)", changed)
        cache.write("DELETE FROM source_facts WHERE path = ?", ([row[0]] for row in rows if row[0] not in keys))
    return [found[path] for path in paths]


def _without(paths: list[str], found: dict[str, SourceFacts]) -> list[str]:
    return [path for path in paths if path not in found]


def _digest(parts: Iterable[str]) -> str:
    return sha256("\0".join(parts).encode()).hexdigest()[:12]


def _describe(source: Source, settings: Settings, sites: SiteMap, path: str) -> SourceFacts:
    """A file that cannot be read may mean to hide its page, so it does."""
    facts = SourceFacts(path, posixpath.splitext(path)[0])
    try:
        with page_errors():
            facts = _routed(facts, sites.page_at(path))
            if not (is_markdown(path) or path.lower().endswith(_WITH_FRONT_MATTER)):
                return facts
            text = normalise(read_text(source, path) or "")
            front = read_front_matter(text)
            facts = _routed(facts, sites.page_with_front(path, text, front))
            facts = _placed(facts, text, front, sites)._replace(metadata=front.metadata(settings.metadata_keys)[0])
            orjson.dumps(tuple(facts))
            return facts
    except (DocumentError, UnavailableError) as error:
        return facts._replace(hidden=f"its source cannot be read: {error}", metadata=None, is_in_doubt=True)


def _routed(facts: SourceFacts, page: PageFile) -> SourceFacts:
    site, page_set, generator = page.site, page.page_set, page.site.generator
    named = next(filter(None, (page.front[key].text() for key in ("permalink", "slug"))), None)
    facts = facts._replace(guessed_route=named[:_LONGEST_ROUTE]) if named else facts
    if not generator.traits.is_known:
        return facts
    url, start = address(page), site.template_url or site.url
    route = None if page_set.prefix is None else generator.route(page, page_set.prefix)
    if site.url_template:
        route = url.removeprefix(start) if url and start and url.startswith(start) else None
    elif route is not None and page_set.url and page_set.language:
        route = f"{page_set.language}/{route}"  # each host's pages are built into a folder of their own
    return facts._replace(site=site.name, route=route, url=url, has_own_host=bool(page_set.url))


def _placed(facts: SourceFacts, text: str, front: FrontMatter, sites: SiteMap) -> SourceFacts:
    """Outside a known site, and in another format than Markdown, only a file's own front matter hides its page."""
    from mdkc_action.expansion.includes import may_include_markdown

    path, withdrawn = facts.path, sites.withdrawn(facts.path, front)
    if not is_markdown(path):
        return facts._replace(hidden=withdrawn or _opting_out(path, front, sites))
    place = sites.place(path, text, front)
    return facts._replace(
        hidden=place.hidden
        if facts.site or _is_in_a_site(path, sites)
        else withdrawn or _opting_out(path, front, sites),
        is_in_doubt=place.is_in_doubt,
        is_forced=not place.hidden and sites.is_forced(path, text, front),
        changes_at=place.changes_at.timestamp() if place.changes_at else None,
        language=place.language,
        version=place.version,
        latest=place.latest,
        is_withdrawn=bool(withdrawn),
        has_marks=may_mark_text(text),
        may_include=may_include_markdown(text),
    )


def _is_in_a_site(path: str, sites: SiteMap) -> bool:
    """A file in a site's folder of pages may be passed over, as when `docs_dir` names only a part of that folder."""
    known = (site for site in sites.sites if site.generator.traits.is_known)
    folders = (page_set.folder for site in known for page_set in site.page_sets if page_set.folder or site.part)
    return any(within(path, folder) is not None for folder in folders)


def _opting_out(path: str, front: FrontMatter, sites: SiteMap) -> str | None:
    return "its front matter keeps it out of search" if sites.hides_itself(path, front) else None


def _search(source: Source, settings: Settings, sites: SiteMap, withdrawn: set[str], facts: SourceFacts) -> SourceFacts:
    """Find the marked passages, and the hidden files that the site's build includes all the same."""
    if not facts.hidden:
        with suppress(DocumentError, UnavailableError):
            page = parse_source(facts.path, source, settings, sites).page
            texts = [normalise(read_text(source, path) or "") for path in page.includes if path in withdrawn]
            bodies = [text[read_front_matter(text).end :] for text in texts]
            if not (page.placement.hidden and facts.has_marks):  # outside every site, it was not parsed
                return facts._replace(passages=[*page.not_for_assistants, *bodies])
    return facts._replace(passages=None)
