"""Tells a repository's generator from its configuration file, which is searched as text and never run."""

import posixpath
import re
from collections.abc import Callable, Collection

from mdkc_action.settings import is_markdown

_Found = dict[str, str | None]
_Read = Callable[[str], str | None]


def recognise_site(paths: Collection[str], read: _Read) -> dict[str, str]:
    """The `site`, `site_url`, `docs_dir` and `url_template` settings that the repository's own files reveal.

    Of several sites, the one nearest the root is taken, provided that it has Markdown pages.
    """
    pages = [path for path in paths if is_markdown(path)]
    configs = [path for path in paths if _CONFIG.search(path) and "node_modules/" not in path]
    for path in sorted(configs, key=lambda path: (path.count("/"), "/en/" not in path, path)):
        name = _CONFIG.search(path)
        assert name and name.lastgroup
        text = _COMMENT_LINE.sub("", (read(path) or "").removeprefix("\ufeff").replace("\r", ""))
        found = _READERS[name.lastgroup](text)
        if found is None:
            continue
        docs_dir = posixpath.normpath(posixpath.join(path[: name.start()], found["docs_dir"] or ""))
        if docs_dir == "." or any(page.startswith(docs_dir + "/") for page in pages):
            found = {"site": name.lastgroup, **found, "docs_dir": docs_dir}
            return {key: value for key, value in found.items() if value}
    return {}


def _value(text: str, key: str, separator: str = "[:=]") -> str | None:
    """A key's first value, if it is a literal string: quoted, or bare at the top level of YAML."""
    found = re.search(
        rf"""(?<![-\w.])["']?{key}["']?[ \t]*{separator}\s*(["'`])([^\n"'`$]*)\1(?!\s*\+)"""
        rf"""|^{key}:[ \t]+([\w/.][^\s]*)(?:[ \t]+#.*)?[ \t]*$""",
        text,
        re.M | re.I,
    )
    return found and (found[3] or found[2])


def _address(host: str | None, *folders: str | None) -> str | None:
    if not host or not re.match(r"https?://", host):
        return None
    return "/".join([host.rstrip("/"), *filter(None, ((folder or "").strip("/") for folder in folders)), ""])


def _mkdocs(text: str) -> _Found:
    flat = re.search(r"^use_directory_urls\s*[:=]\s*false", text, re.M | re.I)
    address = _address(_value(text, "site_url"))
    return {
        "site_url": address,
        "docs_dir": _value(text, "docs_dir") or "docs",
        "url_template": "{site_url}/{stem}.html" if flat and address else None,
    }


def _docusaurus(text: str) -> _Found:
    # The blog and other plugins have options of the same names.
    options = re.search(r"\bdocs:\s*\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*)\}", text)
    docs = options[1] if options else ""
    route = _value(docs, "routeBasePath")
    return {
        "site_url": _address(_value(text, "url"), _value(text, "baseUrl"), "docs" if route is None else route),
        "docs_dir": _value(docs, "path") or "docs",
    }


def _vitepress(text: str) -> _Found:
    host, base = _value(text, "hostname"), _value(text, "base")
    if host and base and host.rstrip("/").endswith(base.rstrip("/")):
        base = None
    return {"site_url": _address(host, base), "docs_dir": _value(text, "srcDir")}


def _starlight(text: str) -> _Found | None:
    if "@astrojs/starlight" not in text:
        return None
    return {
        "site_url": _address(_value(text, "site"), _value(text, "base")),
        "docs_dir": posixpath.join(_value(text, "srcDir") or "src", "content/docs"),
    }


def _hugo(text: str) -> _Found | None:
    if not re.search(r"""^\W*(?:baseURL|languageCode|contentDir|theme)\W*[:=]""", text, re.M | re.I):
        return None
    return {"site_url": _address(_value(text, "baseURL")), "docs_dir": _value(text, "contentDir") or "content"}


def _mdbook(text: str) -> _Found:
    domain, folder = _value(text, "cname"), _value(text, "site-url")
    address = _address(folder) or _address(domain and f"https://{domain}", folder)
    return {"site_url": address, "docs_dir": _value(text, "src") or "src"}


def _sphinx(text: str) -> _Found | None:
    if not re.search(r"myst[_-](?:parser|nb)|recommonmark", text):
        return None
    return {"site_url": _address(_value(text, "html_baseurl")), "docs_dir": None}


_COMMENT_LINE = re.compile(r"^[ \t]*(?:#|//|/?\*).*", re.M)
_CONFIG = re.compile(
    r"(?<![^/])(?:(?P<mkdocs>mkdocs\.ya?ml|zensical\.toml)|(?P<docusaurus>docusaurus\.config\.[cm]?[jt]s)"
    r"|(?P<vitepress>\.vitepress/config(?:/index)?\.[cm]?[jt]s)|(?P<starlight>astro\.config\.[cm]?[jt]s)"
    r"|(?P<hugo>(?:config/_default/)?(?:hugo|config)\.(?:toml|ya?ml|json))|(?P<mdbook>book\.toml)|(?P<sphinx>conf\.py))\Z"
)
_READERS: dict[str, Callable[[str], _Found | None]] = {
    "docusaurus": _docusaurus,
    "hugo": _hugo,
    "mdbook": _mdbook,
    "mkdocs": _mkdocs,
    "sphinx": _sphinx,
    "starlight": _starlight,
    "vitepress": _vitepress,
}
