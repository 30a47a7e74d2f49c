"""The address at which each generator publishes a page."""

import posixpath
from collections.abc import Callable
from urllib.parse import quote

from mdkc_action.markdown.front_matter import FrontMatter
from mdkc_action.markdown.patterns import lazy
from mdkc_action.markdown.sites.anchors import Anchors
from mdkc_action.settings import Settings

# Where a generator's pages usually are, when `docs_dir` does not say.
USUAL_DOCS_DIRS: dict[str | None, tuple[str, ...]] = {
    "docusaurus": ("docs", "website/docs"),
    "hugo": ("content",),
    "mdbook": ("src",),
    "mkdocs": ("docs",),
    "sphinx": ("docs/source", "docs", "doc/source", "doc", "source", ""),
    "starlight": ("src/content/docs", "docs/src/content/docs"),
    "vitepress": ("docs", ""),
}

_SAFE = "/:@!$&'*+,;="
_NUMBER_PREFIX = lazy(r"^(?![0-9]+[-_.][0-9])[0-9]+\s*[-_.]+\s*(?=[^-_.\s])")
_NOT_IN_HUGO_PATH = lazy(r"[^-\w./+~#@\u0300-\u036f\u0900-\u0dff]")
_PLACEHOLDER = lazy(r"\{(site_url|path|stem|route|name|slug)\}")


def page_url(path: str, front: FrontMatter, settings: Settings) -> str | None:
    """None without `site_url` or `url_template`, and for a file that is not under the docs folder."""
    if not settings.site_url and not settings.url_template:
        return None
    inner = _within_docs(path, settings)
    if inner is None:
        return None
    stem, base = posixpath.splitext(inner)[0], (settings.site_url or "").rstrip("/")
    route = inner if settings.site == "github" else _ROUTES[settings.site](stem, front)
    if not settings.url_template:
        return f"{base}/{quote(route, _SAFE)}"
    name = posixpath.basename(stem)
    fields = {"path": inner, "stem": stem, "route": route, "name": name, "slug": front.name("slug").strip("/") or name}
    template = settings.url_template.removesuffix("#{anchor}")
    return _PLACEHOLDER.sub(lambda field: base if field[1] == "site_url" else quote(fields[field[1]], _SAFE), template)


def deep_link(url: str, anchor: str | None) -> str:
    return f"{url}#{quote(anchor, _SAFE + '?%')}" if anchor else url


def _within_docs(path: str, settings: Settings) -> str | None:
    chosen = settings.docs_dir
    for folder in USUAL_DOCS_DIRS.get(settings.site, ("",)) if chosen is None else (posixpath.normpath(chosen),):
        if folder in ("", "."):
            return path
        if path.startswith(folder + "/"):
            return path[len(folder) + 1 :]
    return None


def _folder(stem: str, *index_names: str) -> str:
    """The page as a folder, with its slash; an index page is its own folder."""
    folder, _, name = stem.rpartition("/")
    return f"{folder if name in index_names else stem}/".lstrip("/")


def _plain(stem: str, front: FrontMatter) -> str:
    if permalink := front.name("permalink"):
        return permalink.lstrip("/")
    return _folder(stem, "index", "README") if posixpath.basename(stem) in ("index", "README") else stem


def _docusaurus(stem: str, front: FrontMatter) -> str:
    *folders, name = stem.split("/")
    folder = "/".join(_NUMBER_PREFIX.sub("", part) for part in folders)
    if slug := front.name("slug"):
        return posixpath.normpath(posixpath.join("/", folder, slug)).lstrip("/")
    if name.lower() in ("index", "readme", *(part.lower() for part in folders[-1:])):
        return f"{folder}/".lstrip("/")
    return posixpath.join(folder, front.name("id") or _NUMBER_PREFIX.sub("", name))


def _starlight(stem: str, front: FrontMatter) -> str:
    slug = front.name("slug").strip("/") or "/".join(Anchors().slug(part, part) for part in stem.split("/"))
    return _folder(slug, "index")


def _hugo(stem: str, front: FrontMatter) -> str:
    if url := front.name("url").lstrip("/"):
        return url if "." in posixpath.basename(url) else url.rstrip("/") + "/"
    route = _folder(stem, "index", "_index")
    if (slug := front.name("slug")) and posixpath.basename(stem) != "_index":
        route = posixpath.join(posixpath.dirname(route.rstrip("/")), slug.strip("/"), "")
    return _NOT_IN_HUGO_PATH.sub("", "-".join(route.lower().split()))


def _mdbook(stem: str, front: FrontMatter) -> str:
    folder, name = posixpath.split(stem)
    return posixpath.join(folder, "index" if name.lower() == "readme" else name) + ".html"


def _vitepress(stem: str, front: FrontMatter) -> str:
    return _folder(stem, "index") if posixpath.basename(stem) == "index" else stem + ".html"


_ROUTES: dict[str | None, Callable[[str, FrontMatter], str]] = {
    None: _plain,
    "docusaurus": _docusaurus,
    "hugo": _hugo,
    "mdbook": _mdbook,
    "mkdocs": lambda stem, _: _folder(stem, "index", "README"),
    "sphinx": lambda stem, _: stem + ".html",
    "starlight": _starlight,
    "vitepress": _vitepress,
}
