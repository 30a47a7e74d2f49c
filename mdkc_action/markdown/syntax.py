"""What a site's Markdown means where sites disagree. Every other syntax is read on any site."""

from collections.abc import Callable
from enum import Flag, auto
from typing import NamedTuple

from mdkc_action.markdown.anchors import Anchors

MakeAnchors = Callable[[list[str]], Anchors]
"""Starts the ids of one page, given those that its author chose."""


class Extension(Flag):
    """Syntaxes that some sites obey and others show as text."""

    NONE = 0
    SNIPPET_INCLUDES = auto()  # --8<-- "file"
    BRACE_INCLUDES = auto()  # {{#include file}}
    COMMENT_INCLUDES = auto()  # <!--@include: file-->
    ARROW_INCLUDES = auto()  # <<< file
    MYST_INCLUDES = auto()  # {include} and {literalinclude}
    MYST_COMMENTS = auto()  # lines that start with %
    ALERT_INCLUDES = auto()  # [!INCLUDE [title](file)] and [!code-csharp[](file)]
    AT_CODE_INCLUDES = auto()  # @[code](file)
    PERCENT_INCLUDES = auto()  # {% include "file" %}
    PARTIAL_TAGS = auto()  # {% partial file="file" /%}
    TAG_INCLUDES = auto()  # <include>file</include>
    FENCE_INCLUDES = auto()  # an empty code block with file=name
    SHORTCODES = auto()  # components between {{< and >}}
    PERCENT_TAGS = auto()  # components between {% and %}
    MDX_STATEMENTS = auto()  # import and export, in .md files too
    HIGHLIGHTER_COMMENTS = auto()  # highlight-next-line and [!code focus], which are taken out of code


class Syntax(NamedTuple):
    extensions: Extension = Extension.NONE
    anchors: MakeAnchors = Anchors
    is_guess: bool = False
    """If true, an extension that could be ordinary text is obeyed only where the page shows signs of using it."""
    site_modules: tuple[str, ...] = ()
    """Prefixes of module names. To import such a module is one of those signs."""
    include_anchors: MakeAnchors | None = None
    """How an include names a heading of another file, if not by `anchors`."""
    docs_dir: str | None = None
    """Where an include that starts from the site's root is looked for first."""
    has_bracket_ids: bool = False
    """Whether `[#id]` at the end of a heading gives it an id."""
    snippet_folders: tuple[str, ...] | None = None
    """Where `--8<--` looks for a file, if the site says."""
