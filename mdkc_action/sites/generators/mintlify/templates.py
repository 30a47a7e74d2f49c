"""Mintlify's variables, which it fills in before it reads a page as MDX."""

import re
from contextlib import suppress
from typing import Any

from mdkc_action.expansion.files import IncludedFiles
from mdkc_action.expansion.filler import TextPass
from mdkc_action.markdown.edits import Edit
from mdkc_action.readers.template_values import UnresolvedError, as_short_text
from mdkc_action.sites.mdx import MdxFiller
from mdkc_action.sites.substitutions import BRACES


class MintlifyFiller(MdxFiller):
    def text_passes(self) -> list[TextPass]:
        return [self._fill_variables]

    def given_names(self, is_partial: bool) -> dict[str, Any]:
        """The index is for a reader who has not signed in."""
        return {"user": {}} | super().given_names(is_partial)

    def _fill_variables(self, text: str, start: int, files: IncludedFiles) -> list[Edit]:
        edits = []
        for found in re.compile(BRACES).finditer(text, start):
            with suppress(UnresolvedError):
                value = as_short_text(self.context.value("value", [found["name"]]))
                if files.count_chars(len(value)):
                    self.filled.append(found[0])
                    edits.append(Edit(*found.span(), value))
        return edits
