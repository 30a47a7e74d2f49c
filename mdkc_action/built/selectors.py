"""The CSS selectors by which a user says what a page's content is."""

from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, SelectolaxError

from mdkc_action.errors import SettingsError


class Selectors(NamedTuple):
    keep: str | None = None
    drop: tuple[str, ...] = ()

    def check(self) -> None:
        """Raise SettingsError if one of them is not a CSS selector."""
        for selector in filter(None, (self.keep, *self.drop)):
            try:
                LexborHTMLParser("").css(selector)
            except SelectolaxError:
                raise SettingsError(f"{selector!r} is not a CSS selector. Write one such as 'div.content'") from None
