"""DocFX's includes, which are written on file systems that ignore letter case."""

import posixpath

from mdkc_action.expansion.filler import Filler
from mdkc_action.sites.context import Context


class DocFXFiller(Filler):
    def __init__(self, context: Context) -> None:
        super().__init__(context.variable)
        self._context = context

    def paths_tried(self, paths: list[str]) -> list[str]:
        return [self._context.ask("file", f"path {posixpath.normpath(path)}") or path for path in paths]
