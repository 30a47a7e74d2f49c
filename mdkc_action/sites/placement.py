"""What a site says about one file."""

from datetime import datetime
from typing import NamedTuple

from mdkc_action.markdown.syntax import Syntax


class Placement(NamedTuple):
    hidden: str | None
    """Why the file is left out, or None for a page."""
    changes_at: datetime | None = None
    """When an embargo on the page ends, or when the page expires."""
    site: str | None = None
    language: str | None = None
    version: str | None = None
    latest: bool = True
    url: str | None = None
    title: str = ""
    """The title to give the page if it has none of its own."""
    stands_alone: bool = False
    """Whether it stays a page where another page includes it."""
    syntax: Syntax = Syntax()
    style: str = ""
    """A name for `syntax`, which differs wherever the same page would be read differently."""
    is_in_doubt: bool = False
    """Whether it is hidden only because its publication cannot be decided."""
