"""Tells the pages that a generator adds for getting around a site from those that say something."""

import re

from selectolax.lexbor import LexborNode as Node

from mdkc_action.built.left_out import LeftOut
from mdkc_action.built.tree import is_mostly_links
from mdkc_action.sites.routes import SCRIPTED_REDIRECT

_PAGE = r"(?:/index)?\.html?$"
# These names mean the same on every site.
_BY_PATH = {
    LeftOut.ASSET: r"(?:^|/)(?:_static|site_libs|static\.files|node_modules)/",
    LeftOut.SOURCE_LISTING: r"(?:^|/)(?:_modules|src-html)/",
    LeftOut.PRINT_VIEW: r"(?:^|/)(?:_print|print_page)[/.]",
    LeftOut.INDEX_LIST: rf"(?:^|/)(?:genindex(?:-[^/]*)?|\w+-modindex){_PAGE}",
    LeftOut.SEARCH: r"(?:^|/)search/nomatches\.html$",
}
# These mean it only on the sites of one generator, which names itself in every page.
_BY_GENERATOR = {
    "doxygen": {
        LeftOut.SOURCE_LISTING: r"_source\.html$",
        LeftOut.SEARCH: r"(?:^|/)search/",
        LeftOut.INDEX_LIST: (
            r"-members\.html$|(?:^|/)(?:classes|graph_legend|doxygen_crawl|dir_\w+"
            r"|(?:functions|globals|namespacemembers)(?:_[^/]*)?)\.html$"
        ),
    },
    "javadoc": {
        LeftOut.SEARCH: r"(?:^|/)search\.html$",
        LeftOut.ASSET: r"(?:^|/)help-doc\.html$",
        LeftOut.INDEX_LIST: (
            r"(?:^|/)(?:class-use|index-files)/|(?:^|/)(?:index-all|all(?:classes|packages)[\w-]*"
            r"|(?:overview|package)-(?:tree|frame|use)|serialized-form)\.html$"
        ),
    },
    "rustdoc": {
        LeftOut.SOURCE_LISTING: r"\.rs\.html$",
        LeftOut.ASSET: r"(?:^|/)(?:help|settings|scrape-examples-help)\.html$",
        LeftOut.INDEX_LIST: r"(?:^|/)all\.html$",
    },
}
# A page of the docs may have one of these names too, so its content decides.
_ERROR = re.compile(rf"(?:^|/)(?:40[34]|500|_?not-found){_PAGE}")
_SEARCH = re.compile(rf"(?:^|/)search(?:-?results)?{_PAGE}")
_PRINT = re.compile(rf"(?:^|/)print{_PAGE}")
_LIST = re.compile(
    rf"(?:^|/)(?:(?:tags?|categor(?:y|ies)|authors|archives?|page/\d+)(?:/|{_PAGE})|(?:toc|sitemap|[\w-]+index){_PAGE})"
)
# A build copies the templates of a theme if they are among the docs.
_TEMPLATE = re.compile(rb"(?s)(?:\xef\xbb\xbf|\s|<!--.*?-->)*+\{[%#{]")
_SETS_LOCATION = re.compile(SCRIPTED_REDIRECT.encode())
_MOUNT_POINTS = (
    ":is(#app, #root, #__next, #___gatsby, #swagger-ui, #redoc, #redoc-container, .swagger-ui, app-root, redoc,"
    " rapi-doc, elements-api, #api-reference)"
)
_SEARCH_PARTS = ":is(input, :is(div, ul, ol):is([id*=search i], [class*=search i]))"
_FEW_CHARACTERS = 200


def left_out_by_name(path: str, generator: str) -> LeftOut | None:
    path = path.lower()
    own = next((patterns for name, patterns in _BY_GENERATOR.items() if name in generator.lower()), {})
    return next((reason for reason, pattern in (*_BY_PATH.items(), *own.items()) if re.search(pattern, path)), None)


def left_out_by_content(path: str, html: bytes, content: Node, needs_script: bool) -> LeftOut | None:
    """`content` has been cleaned. `needs_script` is what `has_mount_point` said before that."""
    path, text = path.lower(), content.text(strip=True)
    is_brief = len(text) < _FEW_CHARACTERS and not content.css_first("pre")
    if _TEMPLATE.match(html):
        return LeftOut.ASSET
    if _ERROR.search(path) and len(text) < 3 * _FEW_CHARACTERS and len(content.css(":is(h2, pre)")) < 2:
        return LeftOut.ERROR
    if _SEARCH.search(path) and is_brief and (needs_script or not content.css_first("p")):
        return LeftOut.SEARCH
    if _PRINT.search(path) and len(content.css("h1")) > 2:
        return LeftOut.PRINT_VIEW
    if _LIST.search(path) and _is_list(content):
        return LeftOut.INDEX_LIST
    if is_brief and (not text or "redirect" in text.lower()) and len(html) < 5000 and _SETS_LOCATION.search(html):
        return LeftOut.REDIRECT
    if (is_brief and needs_script) or (not text and content.tag == "body" and b"<script" in html):
        return LeftOut.NEEDS_JAVASCRIPT
    return None if text or content.css_first(":is(img, iframe, video)") else LeftOut.EMPTY


def has_mount_point(path: str, content: Node) -> bool:
    """Say whether there is an element that a script is meant to fill, with no more than "Loading..." in it."""
    selector = _SEARCH_PARTS if _SEARCH.search(path.lower()) else _MOUNT_POINTS
    return any(len(node.text(strip=True)) < 40 for node in content.css(selector))


def _is_list(content: Node) -> bool:
    """A list of pages is links, or teasers that each have a link as their heading."""
    headings = content.css(":is(h2, h3, h4, h5)")
    are_teasers = 2 * sum(bool(heading.css_first("a[href]:not([href^='#'])")) for heading in headings) > len(headings)
    return are_teasers or is_mostly_links(content)
