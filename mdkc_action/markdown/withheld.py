"""Text that is left out of a page because it cannot be told whether readers see it."""

from typing import NamedTuple


class Withheld(NamedTuple):
    construct: str
    """What the text stands under, as it is written, such as `{% if site.beta %}`. It never holds the text itself."""
    variables: tuple[str, ...] = ()
    """The names whose values would settle it, as the `variables` setting takes them. Empty if none would."""
