"""What the names of elements and components mean. Sites and themes use much the same few."""

import re
from functools import lru_cache

from mdkc_action.markdown.tags import EMPTY_ELEMENTS, Tag


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


BLOCK_ELEMENTS = _names("""
    address article aside blockquote body caption center dd details dialog div dl dt fieldset figcaption figure footer
    form h1 h2 h3 h4 h5 h6 header hgroup hr html legend li main menu nav ol p pre section summary table tbody td tfoot
    textarea th thead tr ul
""")
UNSEEN_ELEMENTS = _names("svg head script style noscript colgroup canvas map area base col input link meta param track")
HTML_ELEMENTS = (
    EMPTY_ELEMENTS
    | BLOCK_ELEMENTS
    | UNSEEN_ELEMENTS
    | _names("""
        a abbr acronym audio b bdi bdo big button cite code del dfn em font i iframe ins kbd label mark nobr object
        option picture q s samp select small span strike strong sub sup template time tt u var video
    """)
)
EMPHASIS = {"b": "**", "strong": "**", "i": "*", "em": "*", "del": "~~", "s": "~~", "strike": "~~"}
CODE_SPANS = _names("code kbd samp tt")

CALLOUT_KINDS = _names("note tip info warning warn caution danger important success check error")
CALLOUTS = CALLOUT_KINDS | _names("admonition alert aside banner callout hint notice pageinfo")
TABS = _names("tab tabitem tabpanel tabcontent tabscontent codetab codegroupitem")
PARAMETERS = _names("paramfield responsefield requestfield resfield parameter property field")
CODE_BLOCKS = _names("code codeblock dynamiccodeblock prism sourcecode syntaxhighlighter")
IMAGES = _names("img image picture figure imagezoom themedimage zoomimage")
MEDIA = _names("video audio iframe embed source")
VIDEO_HOSTS = {"youtube": "https://www.youtube.com/watch?v=", "vimeo": "https://vimeo.com/"}
LINKS = _names("a link routelink routerlink nuxtlink button linkbutton card linkcard contentref file tile")
LAYOUT = _names("""
    accordion accordions badge cardgrid cardgroup cardpane cards center codegroup codetabs collapse column columns
    container cover details expand expandable feature filetree folder grid icon lead markdown rawhtml section step
    stepper steps tabgroup tabpane tabs update updates
""")
TITLES = ("title", "label", "heading", "header", "summary", "tabname", "text", "name", "term", "question", "content")

CONDITIONS = ("if", "when", "condition", "showif", "show", "visible")
"""The properties by which a component is told whether to show its content."""
_WITHOUT_TEXT = r"icon|logo|badge|space|divid|break|button|feedback|toc|cardlist|children|video|player|redirect|since"

KNOWN_COMPONENTS = CALLOUTS | TABS | CODE_BLOCKS | IMAGES | MEDIA | LINKS | LAYOUT | VIDEO_HOSTS.keys()


@lru_cache(maxsize=1024)
def plain_name(name: str) -> str:
    """Give `TabItem`, `tab-item` and `Tabs.TabItem` the one name `tabitem`."""
    return name.replace("/", ".").rpartition(".")[2].replace("-", "").replace("_", "").lower()


def is_known_component(tag: Tag) -> bool:
    """Say whether what a shortcode or a `{% tag %}` shows can be told without its template."""
    return plain_name(tag.name) in KNOWN_COMPONENTS or "title" in tag.attributes or "text" in tag.attributes


def shows_no_text(name: str) -> bool:
    """Say whether a component that is empty is likely an ornament, a control or a list of other pages."""
    return name in KNOWN_COMPONENTS or bool(re.search(_WITHOUT_TEXT, name))
