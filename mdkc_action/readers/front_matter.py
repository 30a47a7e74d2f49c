"""The few values that we need from a page's front matter, and whether they hide the page."""

from collections.abc import Collection
from typing import Any, NamedTuple

import orjson

from mdkc_action.errors import DocumentError

# Every record of a page repeats its metadata and its address, so these two keep the index in step with the page.
MAX_METADATA_BYTES = 2000
MAX_NAME = 1000

# Keys that name the page, which are read as written (`title: 1.10` is no number), and keys that hide it.
NAMES = frozenset({"title", "slug", "id", "url", "permalink"})
_HIDES_WHEN = {"draft": True, "mdkc": False, "published": False}
OWN_KEYS = NAMES | _HIDES_WHEN.keys()
_TRUTH = {"true": True, "yes": True, "on": True, "1": True, "false": False, "no": False, "off": False, "0": False}

INVISIBLE = " \t\xa0\xad\u200b\u200c\u200d\u200e\u200f\u202f\u2060\u3000\ufeff"


class FrontMatter(NamedTuple):
    end: int
    """Where the body starts."""
    values: dict[str, Any]
    """JSON values for the keys asked for, and for our own keys in lower case."""
    warning: str | None = None
    yaml: str = ""
    """Its source, if it is valid YAML."""

    def name(self, key: str) -> str:
        value = self.values.get(key)
        return " ".join(str(value).split())[:MAX_NAME] if isinstance(value, str | int | float) else ""

    def hides_page(self) -> bool:
        for key, hiding in _HIDES_WHEN.items():
            if (value := self.values.get(key)) is not None:
                written = str(value).lower().strip(INVISIBLE)
                if _TRUTH.get(written) is hiding:
                    return True
                # `published` is as often a date or a journal.
                if written not in _TRUTH and (key != "published" or _resembles_false(written)):
                    raise DocumentError(f"`{key}` in the front matter is {str(value)[:40]!r}. Make it true or false")
        return False

    def metadata(self, keys: Collection[str]) -> tuple[dict[str, Any], list[str]]:
        """The values of these keys, and a warning for each one that was too large to keep."""
        values = {key: self.values[key] for key in keys if key in self.values}
        large = [key for key, value in values.items() if len(orjson.dumps(value)) > MAX_METADATA_BYTES]
        return {key: value for key, value in values.items() if key not in large}, [
            f"`{key}` in the front matter is over {MAX_METADATA_BYTES:,} bytes, so it is not in `metadata`. Shorten it"
            for key in large
        ]


def _resembles_false(written: str) -> bool:
    from difflib import get_close_matches

    first_word = written[:20].replace("\n", " ").partition(" ")[0]
    return first_word in ("no", "not", "never") or bool(get_close_matches(first_word, ["false"], cutoff=0.75))
