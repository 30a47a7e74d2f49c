"""Markdown that no known generator builds. It is read on GitHub, or some other site publishes it."""

from mdkc_action.expansion.filler import Filler
from mdkc_action.markdown.syntax import Extension, Syntax
from mdkc_action.sites.context import Context
from mdkc_action.sites.generators.docusaurus import SITE_MODULES
from mdkc_action.sites.generators.vitepress import VitePressAnchors
from mdkc_action.sites.model import Page
from mdkc_action.sites.routes import as_file
from mdkc_action.sites.rules import Generator

# On a site that is not known, these are as likely to be examples.
_ONLY_WHERE_KNOWN = (
    Extension.PERCENT_INCLUDES | Extension.PARTIAL_TAGS | Extension.TAG_INCLUDES | Extension.FENCE_INCLUDES
)


class GitHub(Generator):
    name = "github"
    has_partials = False
    has_every_page = True


class Plain(Generator):
    markdown = Syntax(~_ONLY_WHERE_KNOWN, is_guess=True, site_modules=SITE_MODULES, include_anchors=VitePressAnchors)
    has_every_page = True

    def route(self, page: Page, prefix: str) -> str | None:
        if permalink := page.front["permalink"].text():
            return prefix + permalink.lstrip("/")
        return prefix + as_file(page.stem, "", "index", "README")

    def filler(self, context: Context) -> Filler:
        """An unknown build may run anything, so only the names in the `variables` setting are filled in."""
        if context.page.path.endswith(".mdoc"):
            from mdkc_action.sites.templates.markdoc import MarkdocFiller

            return MarkdocFiller(context)
        if "{{" not in context.page.text or context.page.path.endswith(".mdx"):
            return super().filler(context)
        from mdkc_action.sites.templates.substitutions import Substitutions

        return Substitutions(context, context.variable)
