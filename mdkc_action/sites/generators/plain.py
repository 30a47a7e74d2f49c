"""Markdown that no known generator builds. It is read on GitHub, or some other site publishes it."""

import re
from dataclasses import dataclass

from mdkc_action.expansion.filler import Filler
from mdkc_action.markdown.syntax import Extension, Syntax
from mdkc_action.sites.anchors import VitePressAnchors
from mdkc_action.sites.context import Context
from mdkc_action.sites.gaps import FORMATS
from mdkc_action.sites.model import Generator, PageFile, Traits
from mdkc_action.sites.routes import as_file

_DOCUSAURUS = ("@theme/", "@site/", "@docusaurus/")
# A number and a dot before a name, as in `2.install`, only order the pages. `3.x` is a version.
_ORDER_PREFIX = r"(?:^|(?<=/))\d+\.(?=[^\W\d]{2})"
# On a site that is not known, these are as likely to be examples.
_ONLY_WHERE_KNOWN = (
    Extension.PERCENT_INCLUDES
    | Extension.PARTIAL_TAGS
    | Extension.TAG_INCLUDES
    | Extension.FENCE_INCLUDES
    | Extension.HIGHLIGHTER_COMMENTS
)


@dataclass(frozen=True)
class GitHub(Generator):
    name: str = "github"
    traits = Traits(not_pages={}, is_known=False)


@dataclass(frozen=True)
class Plain(Generator):
    traits = Traits(other_formats=tuple(FORMATS), is_known=False, has_version_folders=True)

    def syntax(self) -> Syntax:
        return Syntax(~_ONLY_WHERE_KNOWN, is_guess=True, site_modules=_DOCUSAURUS, include_anchors=VitePressAnchors)

    def route(self, page: PageFile, prefix: str) -> str | None:
        if permalink := page.front["permalink"].text():
            return prefix + permalink.lstrip("/")
        return prefix + as_file(re.sub(_ORDER_PREFIX, "", page.stem), "", "index", "README")

    def filler(self, context: Context) -> Filler:
        """An unknown build may run anything, so only the names in the `variables` setting are filled in."""
        if context.path.endswith(".mdoc"):
            from mdkc_action.sites.markdoc import MarkdocFiller

            return MarkdocFiller(context)
        if "{{" not in context.text or context.path.endswith(".mdx"):
            return super().filler(context)
        from mdkc_action.sites.substitutions import Substitutions

        return Substitutions(context)
