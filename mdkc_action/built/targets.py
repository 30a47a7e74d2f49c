"""Makes the target of a link absolute."""

from functools import lru_cache
from urllib.parse import urljoin

from mdkc_action.markdown.links import as_target


def absolute(base: str | None, target: str) -> str:
    if not base or not target or target.startswith(("https://", "http://")):
        return as_target(target)
    address, sign, fragment = target.partition("#")
    # Most targets depend only on the page's folder, so its other pages have asked for them already.
    start = base if address[:1] in ("", "?") or base.count("/") < 3 else base[: base.rfind("/") + 1]
    return as_target(_joined(start, address) + (sign + fragment if fragment else ""))


@lru_cache(maxsize=4096)
def _joined(base: str, address: str) -> str:
    try:
        return urljoin(base, address)
    except ValueError:
        return address
