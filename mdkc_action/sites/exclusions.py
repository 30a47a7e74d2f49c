"""The files that a site leaves out by their paths, and why any page is left out."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from mdkc_action.readers.files import within
from mdkc_action.readers.values import Value, alternatives
from mdkc_action.sites.patterns import EVERYTHING, Patterns, all_but, globs, last_that_finds


class Hidden(NamedTuple):
    """Why a page is left out."""

    reason: str
    is_served: bool = False
    """True where the page has an address all the same, and is only kept out of search or listings."""
    is_in_doubt: bool = False
    """True where the site may or may not publish the page, so that the `include` setting can settle it."""
    until: datetime | None = None
    since: datetime | None = None

    def applies(self, now: datetime) -> bool:
        return not (self.until and self.until <= now) and not (self.since and self.since > now)


def embargo(until: datetime | None) -> list[Hidden]:
    return [Hidden(f"it is not published until {until:%Y-%m-%d}", until=until)] if until else []


@dataclass(frozen=True)
class Exclusion:
    """Hides the files under a folder that its patterns choose."""

    folder: str
    patterns: Patterns
    reason: str
    is_served: bool = False
    is_in_doubt: bool = False
    is_stated: bool = False
    """True where the site's authors wrote it, and it is no convention of the generator."""

    def hides(self, path: str) -> Hidden | None:
        inner = within(path, self.folder)
        try:
            is_chosen = inner is not None and last_that_finds(self.patterns, inner)
        except TimeoutError:
            return Hidden(
                "a pattern in its site's configuration takes too long to match. Simplify it", is_in_doubt=True
            )
        return Hidden(self.reason, self.is_served, self.is_in_doubt) if is_chosen else None


Translate = Callable[[list[str]], Patterns]


def excluded_by(option: str, value: Value, folder: str, translate: Translate = globs) -> list[Exclusion]:
    """Give the exclusions for an option that lists patterns. If one of them is unknown, any page is in doubt."""
    # A pattern that takes pages back counts only if it certainly applies.
    texts = [text for item in value.items() if (text := item.text()) and (item.is_certain or text[0] != "!")]
    reason = f"`{option}` in its site's configuration leaves it out"
    known = [Exclusion(folder, patterns, reason, is_stated=True)] if (patterns := translate(texts)) else []
    return known + doubts(option, value, folder)


def chosen_by(option: str, value: Value, folder: str, translate: Translate = globs) -> list[Exclusion]:
    """Give the exclusions for an option that lists the only pages. What it may or may not choose is in doubt."""
    lists = [one for one in map(Value, alternatives(value.raw)) if one.texts()]
    found = []
    for one in lists:
        certain = [text for item in one.items() if (text := item.text()) and (item.is_certain or text[0] == "!")]
        patterns = all_but(translate(certain))
        if len(alternatives(value.raw)) == 1 and len(certain) == len(one.items()):
            found.append(Exclusion(folder, patterns, f"its site's `{option}` leave it out", is_stated=True))
        else:
            found.append(in_doubt(f"whether `{option}` chooses it", folder, patterns))
    return found + doubts(option, value, folder)


def doubts(option: str, value: Value, folder: str) -> list[Exclusion]:
    """Put every page in doubt if an option that chooses pages is written, and holds something unknown."""
    is_unknown = any(item.is_in_doubt for item in value.items())
    return [in_doubt(f"what `{option}` holds", folder)] if is_unknown else []


def in_doubt(question: str, folder: str, patterns: Patterns = EVERYTHING) -> Exclusion:
    reason = f"only running its site's configuration would tell {question}; name the pages in `include`"
    return Exclusion(folder, patterns, reason, is_in_doubt=True)
