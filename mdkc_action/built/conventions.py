"""What an element is for, going by the class names that themes and generators have in common."""

import re
from collections import defaultdict
from enum import Enum, auto
from functools import lru_cache

from selectolax.lexbor import LexborNode as Node

from mdkc_action.markdown.invisibility import HIDING_CLASS, SHOWING_CLASS


class Purpose(Enum):
    FORMULA = auto()
    TAB_PANEL = auto()
    SIGNATURE = auto()
    CODE = auto()
    """Code that is in no `pre`."""
    GUTTER = auto()
    """It is furniture if it only numbers lines or a notebook's cells."""
    FURNITURE = auto()
    """Controls, dates and the like, which a theme puts among the content."""
    NAVIGATION = auto()
    """It is furniture if it holds mostly links. A sidebar with prose in it is content."""
    UNSEEN = auto()
    CALLOUT = auto()
    CONTENT = auto()
    """It may be the element that holds the page's content."""
    TITLE = auto()
    LABEL = auto()
    """A line that names what follows it, and starts no section."""
    GRID = auto()
    """A table that is made of `div` elements."""


Found = defaultdict[Purpose, list[Node]]

CALLOUT_KINDS = "note tip info hint warning caution danger important attention success error deprecated"

_FURNITURE_WORDS = (
    "breadcrumbs?|pagination|pager|prev-next|feedback|last-?mod|last-?updated?|reading-time"
    "|nav-?(?:header|footer)|skip-(?:link|to-content|nav)|md-skip"
    "|edit-(?:this-)?(?:page|link)|page-(?:meta|actions)|copy-?(?:button|btn)|headerlink|hash-link|permalink"
    "|source-?link|viewcode-link|source-file|version-(?:banner|badge)|cookie-(?:banner|consent)"
)
_BOX = r"(?:div|aside|section|blockquote|details|p)"
# Each pattern is matched against `tag.class`, for every class of an element. The first purpose that fits wins.
_PATTERNS = {
    Purpose.TAB_PANEL: (
        r"(?:div|section)\.(?:(?:.*-)?tab-?pane(?:l)?|tabbed-block|sd-tab-content|tabs-content-item|code-group-item)"
        r"|div\.\w+-tabs-content-item"
    ),
    Purpose.UNSEEN: rf"\w+\.(?:{HIDING_CLASS}|[\w-]*-sr-only)",
    Purpose.FORMULA: r"\w+\.(?:katex|katex-display|arithmatex|math|math-container|formula-?(?:inl|dsp)|stemblock)",
    Purpose.GUTTER: r"div\.(?:prompt|[\w-]*(?:in|out)put-?prompt|line-numbers(?:-wrapper)?)",
    Purpose.SIGNATURE: (
        r"(?:div|h\d)\.(?:(?:\w+-)?signature|memproto|code-header)"
        r"|pre\.(?:item-decl|(?:\w+-)?signature)|dt\.sig|span\.structfield"
    ),
    Purpose.CODE: r"div\.(?:fragment|mermaid)",
    Purpose.FURNITURE: (
        rf"[\w-]+\.(?!has-|with-|no-)(?:[\w-]*-)?(?:{_FURNITURE_WORDS})(?:-[\w-]*)?"
        r"|\w+\.(?:d-print-none|print:hidden|no-?print|hide-?me|section-index|mkdocstrings-source|sphx-glr-timing)"
        r"|\w+\.(?:no-?search|robots-nocontent)|div\.improve|span\.lang|a\.src|img\.logo|p\.legal-copy"
        r"|\w+\.(?:material-icons|material-symbols)[\w-]*"
    ),
    Purpose.NAVIGATION: (
        r"(?:div|aside|section|[uo]l|details|header|table)\.(?!has-|with-|no-)(?:[\w-]*-)?"
        r"(?:toc|table-of-contents|sidebar|sphinxsidebar|nav|navbar|navigation|navpath|menu|footer|toolbar|related"
        r"|share|sharing|tags|taxonomy)(?:-[\w-]*)?"
    ),
    Purpose.CALLOUT: (
        rf"{_BOX}\.(?:(?:\w+-)?(?:admonition|callout|alert|notice)|admonitionblock|custom-block|hint-container"
        rf"|starlight-aside|{CALLOUT_KINDS.replace(' ', '|')})"
    ),
    Purpose.CONTENT: (
        r"(?:div|section)\.(?:(?:main-|page-|post-|docs?-|td-|col-)?content|contents|markdown(?:-body)?|\w+-doc|body)"
    ),
    Purpose.TITLE: r"div\.headertitle|h2\.title",
    Purpose.LABEL: r"div\.(?:title|caption)|p\.(?:rubric|topic-title|sidebar-title)|span\.doc-section-title",
    Purpose.GRID: r"div\.summary-table",
}
_PURPOSES = [(purpose, re.compile(pattern)) for purpose, pattern in _PATTERNS.items()]
_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])|[-_]+")


def find_purposes(content: Node) -> Found:
    """List the elements that have each purpose, in the page's order."""
    found: Found = defaultdict(list)
    for node in content.css("[class]"):
        if purpose := _purpose(node.tag, node.attrs["class"]):
            found[purpose].append(node)
    return found


def class_names(classes: str) -> list[str]:
    """Spell each class in one way, so that `codeBlockTitle` and `code_block__title` are `code-block-title`."""
    return [_WORD_BREAK.sub("-", name).lower() for name in classes.split()]


@lru_cache(maxsize=4096)
def _purpose(tag: str, classes: str | None) -> Purpose | None:
    names = [f"{tag}.{name[:100]}" for name in class_names(classes or "")]
    for purpose, pattern in _PURPOSES:
        if any(map(pattern.fullmatch, names)):
            return None if purpose is Purpose.UNSEEN and re.search(SHOWING_CLASS, classes or "") else purpose
    return None
