"""What a site's templates do to one page."""

from typing import TYPE_CHECKING

from mdkc_action.markdown.edits import Edit
from mdkc_action.markdown.includes.files import IncludedFiles

if TYPE_CHECKING:  # a run with nothing to do never loads the parser
    from mdkc_action.markdown.state import State


class Filler:
    """This one fills in nothing. Edits are in order and apart, and `files.trail[-1]` is the file that they are for."""

    def __init__(self) -> None:
        self.filled: list[str] = []
        """The template syntax that was replaced."""
        self.unresolved: list[str] = []
        """The template syntax that was left as written."""

    def paths_tried(self, paths: list[str]) -> list[str]:
        """Give the paths at which the site looks for an included file, from those that its directive names."""
        return paths

    def fill_text(self, text: str, start: int, files: IncludedFiles) -> list[Edit]:
        """Fill in what the site fills in before it reads the page as Markdown, and so in code too."""
        return []

    def fill_parsed(self, state: "State", start: int, files: IncludedFiles) -> list[Edit]:
        """Fill in what the site fills in only outside code."""
        return []
