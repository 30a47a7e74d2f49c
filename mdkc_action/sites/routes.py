"""The pieces that generators put their addresses together from."""

import posixpath
import re
from collections.abc import Iterable

from mdkc_action.readers.values import Value, alternatives

SCRIPTED_REDIRECT = r"location(?:\.href)?\s*+=[^=]|location\.(?:replace|assign)\("
"""Finds a script in a built page that sends its reader elsewhere."""
INDEX_NAMES = ("index", "_index", "readme", "page")
"""The names, in lower case, of a page that stands for its folder."""

_HOST = re.compile(r"https?://(?!(?:localhost|127\.0\.0\.1|0\.0\.0\.0)(?![-.\w]))[^\s/{}$<>]+(?:/[^\s{}$<>]*)?")


def public_url(value: Value) -> str | None:
    """Give the one public address that a value may be. One on the author's own machine is for previews."""
    texts = [Value(alternative).text() for alternative in alternatives(value.raw)]
    public = {text.rstrip("/") + "/" for text in texts if text and _HOST.fullmatch(text)}
    return public.pop() if len(public) == 1 and None not in texts else None


def as_prefix(*parts: str | None) -> str | None:
    """Join the parts of a path so that a route can follow them. If a part is unknown, so is the whole."""
    if None in parts:
        return None
    return "".join(f"{name}/" for part in parts for name in (part or "").split("/") if name not in ("", "."))


def site_address(host: str | None, base: str | None) -> str | None:
    """Put a site's base path after its host, unless the host is already written with it."""
    if host is None or base is None:
        return None
    return host if host.endswith("/" + base) else host + base


def as_folder(stem: str, *index_names: str) -> str:
    """Give the route of a page that is served as a folder. An index page is the folder that it is in."""
    folder, name = posixpath.split(stem)
    return f"{folder if name in index_names else stem}/".lstrip("/")


def as_file(stem: str, ending: str, *index_names: str) -> str:
    """Give the route of a page that is served as a file. An index page is the folder that it is in."""
    return as_folder(stem, *index_names) if posixpath.basename(stem) in index_names else stem + ending


def with_slash(route: str, wanted: bool | None) -> str:
    """Add or remove a route's last slash, or leave it if the site has no wish."""
    if wanted is None or not route:
        return route
    return route.rstrip("/") + "/" if wanted else route.rstrip("/")


def built_files(route: str) -> list[str]:
    """List the files of a built site that a web server may give for a route, in the order in which it tries them."""
    return [f"{route}index.html"] if route[-1:] in ("", "/") else [route, f"{route}.html", f"{route}/index.html"]


def home_page(files: Iterable[str]) -> str | None:
    """Give the built file that is nearest to the site's own address. At one depth, an index page comes first."""
    return min(files, key=lambda file: (file.count("/"), not f"/{file}".endswith("/index.html")), default=None)


def as_title(path: str) -> str:
    """Make `guide/2-getting-started` "Getting started"."""
    unnumbered = re.sub(r"^(?:\d{4}-\d\d-\d\d|\d+)[-_ ]+(?=[^\W\d])", "", posixpath.basename(path))
    words = " ".join(re.sub(r"[-_]", " ", unnumbered).split()).encode(errors="replace").decode()
    return words.capitalize() if words.islower() else words
