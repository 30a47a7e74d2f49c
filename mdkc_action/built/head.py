"""What a page says about itself in its head."""

import re
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser

_BODY = re.compile(rb"(?i)<body[\s>]")
_VERSION_TAGS = ("docsearch:version", "docusaurus_version", "readthedocs-version-slug", "version")
_NOINDEX = re.compile(r"(?i)\b(?:noindex|none)\b(?<!:none)")
_REFRESH_TO_ADDRESS = re.compile(r"[\d.]*+\s*[;,]?\s*[^\s;,]")
_DEVELOPMENT_SCRIPT = re.compile(r"livereload|/@vite/client|webpack-dev-server|/browser-sync/")


class HeadFacts(NamedTuple):
    title: str = ""
    """The text of `<title>`, which often ends in the site's name."""
    description: str = ""
    language: str | None = None
    canonical: str | None = None
    """The canonical link as it is written, which may be relative."""
    version: str | None = None
    is_development: bool = False
    """Whether a development server built the page. Such a build has drafts in it."""
    is_noindex: bool = False
    is_redirect: bool = False
    generator: str = ""
    base: str = ""
    """What `<base>` says that relative links start from."""


def read_head(html: bytes) -> HeadFacts:
    """Read a page's facts without parsing its body."""
    body = _BODY.search(html)
    return head_facts(LexborHTMLParser(html[: body.start()] if body else html, encoding=True))


def head_facts(tree: LexborHTMLParser) -> HeadFacts:
    assert tree.head and tree.root
    tags: dict[str, str] = {}
    for meta in tree.head.css("meta[content]"):
        attributes = meta.attributes
        name = attributes.get("name") or attributes.get("http-equiv") or ""
        value = " ".join((attributes["content"] or "").split())
        name = name.lower()
        tags[name] = f"{tags[name]}, {value}" if name == "robots" and name in tags else value
    title, canonical = tree.head.css_first("title"), tree.head.css_first("link[rel=canonical i][href]")
    return HeadFacts(
        title=" ".join(title.text().split()) if title else "",
        description=tags.get("description", ""),
        language=tree.root.attrs.sget("lang").strip() or None,
        canonical=canonical.attrs.sget("href").strip() or None if canonical else None,
        version=next((tags[name] for name in _VERSION_TAGS if tags.get(name)), None),
        is_development=any(_DEVELOPMENT_SCRIPT.search(one.attrs.sget("src")) for one in tree.head.css("script[src]")),
        is_noindex=bool(_NOINDEX.search(tags.get("robots", ""))),
        is_redirect=bool(_REFRESH_TO_ADDRESS.match(tags.get("refresh", ""))),
        generator=tags.get("generator", ""),
        base=base.attrs.sget("href") if (base := tree.head.css_first("base[href]")) else "",
    )
