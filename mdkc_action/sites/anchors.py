"""Ways of making heading ids that several generators share."""

import re
import unicodedata

from mdkc_action.markdown.anchors import Anchors


class UntitledAnchors(Anchors):
    """GitHub's ids, for a site that gives none to a page's title or to a heading written as a tag."""

    names_tags = False

    def make(self, text: str, source: str, level: int, is_tag: bool) -> str | None:
        anchor = super().make(text, source, level, is_tag)
        return None if level == 1 else anchor


class MarkdownAnchors(Anchors):
    """GitHub's ids, for a site that gives none to a heading written as a tag."""

    names_tags = False


class UnknownAnchors(Anchors):
    """For a site that makes its ids with code of its own. Only the ids that an author wrote are known."""

    def make(self, text: str, source: str, level: int, is_tag: bool) -> str | None:
        return None


class VitePressAnchors(Anchors):
    """The ids of VitePress and VuePress, by which their includes also name a heading."""

    names_tags = False
    avoids_own_ids = True

    def slug(self, text: str, source: str) -> str:
        from html import unescape  # its table of entities is slow to load

        for entity in re.findall(r"&#?\w+;", source):
            text = text.replace(unescape(entity), entity, 1)  # VitePress reads `&amp;` as the word "amp"
        text = re.sub(r"[\u0300-\u036f\x00-\x1f]", "", unicodedata.normalize("NFKD", text))
        slug = re.sub(r"""[\s~`!@#$%^&*()\-_+=\[\]{}|\\;:"'“”‘’<>,.?/]+""", "-", text).strip("-").lower()
        return f"_{slug}" if "0" <= slug[:1] <= "9" else slug
