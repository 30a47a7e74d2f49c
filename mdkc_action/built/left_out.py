"""Why a page of a built site stays out of the index."""

from enum import StrEnum


class LeftOut(StrEnum):
    """Each value completes the sentence "It is left out because ..."."""

    REDIRECT = "it is a redirect"
    NOINDEX = "it is marked noindex"
    SEARCH = "it is a search page"
    ERROR = "it is an error page"
    INDEX_LIST = "it only lists other pages or names"
    PRINT_VIEW = "it is a print view"
    SOURCE_LISTING = "it is a source listing"
    ASSET = "it is part of the site's theme"
    NEEDS_JAVASCRIPT = "it is empty until JavaScript runs"
    NOT_SELECTED = "nothing in it matches the selector of what to keep"
    EMPTY = "it has nothing to read"
