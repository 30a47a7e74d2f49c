"""What `doctor` needs to know of one file: its place, its links, and the template syntax left in it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mdkc_action.chunking.chunk import Chunk
from mdkc_action.config.settings import Settings
from mdkc_action.errors import DocumentError, UnavailableError
from mdkc_action.markdown import inline
from mdkc_action.markdown.links import target_of, without_targets
from mdkc_action.markdown.withheld import Withheld
from mdkc_action.pipeline.document import parse_source
from mdkc_action.repo.source import Source, read_text
from mdkc_action.sites.placement import Placement
from mdkc_action.sites.site_map import SiteMap

_TEMPLATE = r"(?m)\{\{[^{}\n]{1,200}+\}\}|\{%[^\n]{1,200}?%\}|\{\*[^\n]{1,200}?\*\}|--8<--.{0,200}|^<<< .{1,200}"
_MAX_SHOWN, _MAX_LISTED = 200, 1000
_PICTURE = rf"!\[[^][]*+{inline.LINK_END}"
_WRITTEN_ID = re.compile(r"""(?:\b(?:id|name)=["']?|[{:\[] *+#)([^\s"'<>{}\]]++)|^\(([^()\n]++)\)=""", re.M)


class Examined(NamedTuple):
    path: str
    place: Placement
    problem: str | None = None
    urls: tuple[str, ...] = ()
    """The deep links of its chunks."""
    anchors: frozenset[str] | None = None
    """Every id that a link to the page may name, or None if some cannot be known."""
    links: tuple[str, ...] = ()
    templates: tuple[str, ...] = ()
    is_page: bool = False
    withheld: tuple[Withheld, ...] = ()
    gap: str | None = None
    words: frozenset[str] = frozenset()
    """They are gathered only to be compared with a build's."""


def examine_file(source: Source, settings: Settings, sites: SiteMap, with_words: bool, path: str) -> Examined:
    try:
        page = parse_source(path, source, settings, sites).page
        if not page.chunks:
            gap = None if page.placement.hidden else page.gap
            place = page.placement._replace(hidden=page.placement.hidden or (None if gap else "it has no text"))
            return Examined(path, place, withheld=tuple(page.withheld), gap=gap)
        written_ids = {"".join(groups) for groups in _WRITTEN_ID.findall(read_text(source, path) or "")}
    except (DocumentError, UnavailableError) as error:
        return Examined(path, Placement(None), str(error))
    prose = [part for chunk in page.chunks for part in chunk.prose_and_code[::2]]
    seen = [found[0] for part in prose for found in inline.find(_TEMPLATE, part)]
    text = "\n".join(chunk.text for chunk in page.chunks)
    left = [syntax[:_MAX_SHOWN] for syntax in page.unresolved[:_MAX_LISTED] if syntax.partition("\n")[0] in text]
    titles = " ".join(title for chunk in page.chunks for title in chunk.section_path)
    templates = tuple(dict.fromkeys([*seen, *left]))
    return Examined(
        path,
        page.placement,
        urls=tuple(dict.fromkeys(chunk.url for chunk in page.chunks if chunk.url)),
        # A template may write headings of its own.
        anchors=None if templates or None in page.anchors else frozenset(filter(None, [*page.anchors, *written_ids])),
        links=tuple(dict.fromkeys(link for chunk in page.chunks for link in _links(chunk))),
        templates=templates,
        is_page=True,
        withheld=tuple(page.withheld),
        gap=page.gap,
        words=frozenset(plain_words(f"{page.borrowed_title} {titles} {text}") if with_words else ()),
    )


def plain_words(markdown: str) -> list[str]:
    """Chinese and Japanese have no spaces, so there each character is a word."""
    return re.findall(r"[\u3040-\u9fff]|[^\W_\u3040-\u9fff]++", without_targets(markdown).lower())


def _links(chunk: Chunk) -> Iterator[str]:
    for prose in chunk.prose_and_code[::2]:
        links = inline.find(inline.LINK_END, inline.replace(_PICTURE, "", prose))
        yield from filter(None, map(target_of, [*links, *inline.find(f"(?m)^{inline.DEFINITION}", prose)]))
