"""What a site's templates do to one page."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from mdkc_action.expansion.files import IncludedFiles
from mdkc_action.markdown.edits import Edit
from mdkc_action.markdown.withheld import Withheld, is_restricted, withheld_under
from mdkc_action.readers.template_values import ABSENT, UnresolvedError, known

if TYPE_CHECKING:  # a run with nothing to do never loads the parser
    from mdkc_action.markdown.state import State

Lookup = Callable[[Sequence[str]], Any]
"""Gives the value under a name and its keys, or ABSENT. Raises UnresolvedError if only the build would know."""

TextPass = Callable[[str, int, IncludedFiles], list[Edit]]
"""Gives the edits for a text, from an offset on."""

_ONE_NAME = r"(?P<negation>not |!)?(?:site\.)?(?P<name>[^\W\d][-\w.]*+)"


class Filler:
    """The base class fills in nothing. Edits are in order and apart, and are for the file `files.trail[-1]`."""

    def __init__(self, variables: Lookup = lambda keys: ABSENT) -> None:
        """`variables` looks in the setting of that name."""
        self._variables = variables
        self.filled: list[str] = []
        """The template syntax that was replaced."""
        self.unresolved: list[str] = []
        """The template syntax that was left as written."""
        self.withheld: list[Withheld] = []
        self.properties: Mapping[str, Any] = {}
        """What a component passes to the file that is being filled in."""

    def paths_tried(self, name: str, paths: list[str]) -> list[str]:
        """Give the paths at which the site looks for an included file, from its name and the usual paths."""
        return paths

    def text_passes(self) -> list[TextPass]:
        """List what the site fills in before it reads the page as Markdown, and so in code too."""
        return []

    def choose_parsed(self, state: "State", start: int, files: IncludedFiles) -> list[Edit]:
        """Decide the conditions outside code. It is asked again until it has no edits, since branches can nest."""
        return []

    def fill_parsed(self, state: "State", start: int, files: IncludedFiles) -> list[Edit]:
        """Fill in what the site fills in only outside code."""
        return []

    def variable(self, keys: Sequence[str]) -> Any:
        """Give a value that a condition names. One that nothing is known to set raises UnresolvedError."""
        found = self._variables(keys)
        if found is ABSENT:
            raise UnresolvedError(".".join(keys))
        return known(found)

    def holds(self, condition: str) -> bool:
        """Decide the condition of a tag. Where the engine is not known, only a name that is true or false can be."""
        if condition in ("true", "false"):
            return condition == "true"
        found = re.fullmatch(_ONE_NAME, condition)
        if not found or not isinstance(value := self.variable(found["name"].split(".")), bool):
            raise UnresolvedError
        return value != bool(found["negation"])

    def may_restrict(self, name: str) -> bool:
        """Say whether a component or a shortcode may keep its content from readers. By default, its name tells."""
        return is_restricted(name)

    def shows_blocks_called(self, name: str, written: str) -> bool:
        """A block that may be restricted is withheld, unless a variable of its name is true."""
        try:
            return not self.may_restrict(name) or self.variable([name]) is True
        except UnresolvedError as error:
            self.withhold(written, error)
            return False

    def withhold(self, construct: str, error: UnresolvedError) -> None:
        self.withheld.append(withheld_under(construct, error.variables))
